//! Random numbers that are a function of their arguments, for work done in any order.

/// Scrambles a key and an index into 64 even bits, with the finaliser of SplitMix64.
#[inline]
pub fn mix(key: u64, index: u64) -> u64 {
    let mut bits = key.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// As [`mix`], in 32 bits, which vectorises.
#[inline(always)]
pub fn mix_narrow(key: u64, index: u32) -> u32 {
    let mut bits = (index ^ key as u32).wrapping_mul(0x9e37_79b9);
    bits = (bits ^ (bits >> 16) ^ (key >> 32) as u32).wrapping_mul(0x85eb_ca6b);
    bits = (bits ^ (bits >> 13)).wrapping_mul(0xc2b2_ae35);
    bits ^ (bits >> 16)
}

/// Even between 0 and 1, and below 1.
#[inline]
pub fn unit(key: u64, index: u64) -> f32 {
    (mix(key, index) >> 40) as f32 / (1 << 24) as f32
}

/// Nearly normal, with mean 0 and deviation 1: the sum of four even draws.
#[inline]
pub fn normal(key: u64, index: u64) -> f32 {
    let bits = mix(key, index);
    let sum: u64 = [0, 16, 32, 48].iter().map(|shift| (bits >> shift) & 0xffff).sum();
    (sum as f32 / 65_535.0 - 2.0) * 3.0_f32.sqrt()
}
