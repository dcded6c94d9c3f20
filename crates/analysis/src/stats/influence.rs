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

    #[inline]
    pub fn each(&self, mut visit: impl FnMut(u32, Influence)) {
        match &self.users {
            Some(users) => {
                for (&user, &part) in users.iter().zip(&self.parts) {
                    visit(user, part);
                }
            }
            None => {
                for (user, &part) in (0..).zip(&self.parts) {
                    visit(user, part);
                }
            }
        }
    }

    /// The same, laid out so that any user's part is found at once.
    pub fn by_number(&self) -> Self {
        let end = self.parts.len().checked_sub(1).map_or(0, |last| self.user_at(last) as usize + 1);
        let mut parts = vec![Influence::default(); end];
        self.each(|user, part| parts[user as usize] = part);
        Self { users: None, parts }
    }

    /// The sums of the products of the two estimates' parts, over the users that they share.
    pub fn overlap(&self, other: &Self) -> Influence {
        let mut sum = Influence::default();
        let mut add = |first: Influence, second: Influence| {
            sum.deviation += first.deviation * second.deviation;
            sum.weight += first.weight * second.weight;
        };
        match (&self.users, &other.users) {
            (_, None) => self.each(|user, part| add(part, other.part_at(user as usize))),
            (None, _) => other.each(|user, part| add(part, self.part_at(user as usize))),
            _ => self.each_pair(other, |_, first, second| add(first, second)),
        }
        sum
    }

    /// The parts of `factor` times this estimate, plus `other_factor` times the other.
    pub fn combine(&self, factor: f64, other: &Self, other_factor: f64) -> Self {
        let is_sparse = self.users.is_some() || other.users.is_some();
        let mut users = Vec::new();
        let mut parts = Vec::with_capacity(self.parts.len().max(other.parts.len()));
        self.each_pair(other, |user, first, second| {
            if is_sparse {
                users.push(user);
            }
            parts.push(Influence {
                deviation: factor * first.deviation + other_factor * second.deviation,
                weight: factor.abs() * first.weight + other_factor.abs() * second.weight,
            });
        });
        Self { users: is_sparse.then_some(users), parts }
    }

    /// Visits each user of either estimate with their parts in both, which are zero where they have none.
    #[inline]
    fn each_pair(&self, other: &Self, mut visit: impl FnMut(u32, Influence, Influence)) {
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
