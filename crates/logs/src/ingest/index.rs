//! Finds rows by hash. A library table waits for memory twice in each lookup, and cannot be asked to
//! start early; in a large log those waits are most of the cost of a session.

/// Open addressing. A slot holds a hash above its row plus one, or zero.
#[derive(Clone, Debug)]
pub(super) struct Index(Vec<u64>);

impl Default for Index {
    fn default() -> Self {
        Self(vec![0; 16])
    }
}

impl Index {
    #[inline(always)]
    fn home(&self, hash: u32) -> usize {
        hash as usize & (self.0.len() - 1)
    }

    /// Brings the slots for these hashes into the cache, all at once.
    #[inline]
    pub fn warm(&self, hashes: impl Iterator<Item = u32>) {
        std::hint::black_box(hashes.fold(0, |any, hash| any | self.0[self.home(hash)]));
    }

    /// The row that `is_it`, or else the free slot for it.
    #[inline(always)]
    pub fn find(&self, hash: u32, is_it: impl Fn(usize) -> bool) -> Result<usize, usize> {
        let mut at = self.home(hash);
        loop {
            match self.0[at] {
                0 => return Err(at),
                slot if (slot >> 32) as u32 == hash && is_it(slot as u32 as usize - 1) => {
                    return Ok(slot as u32 as usize - 1);
                }
                _ => at = self.home(at as u32 + 1),
            }
        }
    }

    /// Rows must come in order, from 0.
    #[inline(always)]
    pub fn fill(&mut self, slot: usize, hash: u32, row: usize) {
        self.0[slot] = u64::from(hash) << 32 | (row as u64 + 1);
        if row * 8 > self.0.len() * 5 {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        let larger = Self(vec![0; 2 * self.0.len()]);
        for slot in std::mem::replace(self, larger).0.into_iter().filter(|&slot| slot != 0) {
            let (Ok(free) | Err(free)) = self.find((slot >> 32) as u32, |_| false);
            self.0[free] = slot;
        }
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }
}
