//! Each user's part in an estimate, kept so that estimates with users in common can be combined.

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Influence {
    /// The squares of these sum to the estimate's variance.
    pub deviation: f64,
    /// The user's share of the weight.
    pub weight: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Influences {
    /// The users' numbers, rising. Where most users are present this is `None`, and the parts go by number.
    pub users: Option<Vec<u32>>,
    pub parts: Vec<Influence>,
}

impl Influences {
    fn part_at(&self, position: usize) -> Influence {
        self.parts.get(position).copied().unwrap_or_default()
    }

    /// Past the end, a number above every user's.
    fn user_at(&self, position: usize) -> u32 {
        match &self.users {
            _ if position == self.parts.len() => u32::MAX,
            Some(users) => users[position],
            None => position as u32,
        }
    }

    /// Visits each user of either estimate with their parts in both, which are zero where they have none.
    #[inline]
    pub fn each_pair(&self, other: &Self, mut visit: impl FnMut(u32, Influence, Influence)) {
        if self.users.is_none() && other.users.is_none() {
            for user in 0..self.parts.len().max(other.parts.len()) {
                visit(user as u32, self.part_at(user), other.part_at(user));
            }
            return;
        }
        let part_if = |is_present, part| std::hint::select_unpredictable(is_present, part, Influence::default());
        let mut left = 0;
        let mut right = 0;
        while left < self.parts.len() || right < other.parts.len() {
            let user = self.user_at(left).min(other.user_at(right));
            let is_left = self.user_at(left) == user;
            let is_right = other.user_at(right) == user;
            visit(user, part_if(is_left, self.part_at(left)), part_if(is_right, other.part_at(right)));
            left += usize::from(is_left);
            right += usize::from(is_right);
        }
    }
}
