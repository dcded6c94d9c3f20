//! Random streams that derive from a seed and an identity, never from a thread or the clock.

use rand::SeedableRng;

pub type Stream = rand_pcg::Pcg64Mcg;

/// One well-mixed number from several, the same on every platform (SplitMix64's finaliser).
pub fn mix(parts: impl IntoIterator<Item = u64>) -> u64 {
    parts.into_iter().fold(0, |state: u64, part| {
        let z = (state ^ part).wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    })
}

/// A number that stands for a name.
pub fn identity(name: &str) -> u64 {
    mix(name.bytes().map(u64::from))
}

pub fn stream(parts: impl IntoIterator<Item = u64>) -> Stream {
    Stream::seed_from_u64(mix(parts))
}
