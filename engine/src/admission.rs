//! An admission filter, which tells what comes again and again from what comes once, before a cache makes room for it.

/// The hashes that were seen lately, in `N` slots.
pub(crate) struct AdmissionFilter<const N: usize> {
    marks: [u16; N],
    dice: u32,
}

impl<const N: usize> Default for AdmissionFilter<N> {
    fn default() -> Self {
        Self { marks: [0; N], dice: 1 }
    }
}

impl<const N: usize> AdmissionFilter<N> {
    /// Notes `hash`, and says whether it was probably seen lately.
    pub fn is_repeated(&mut self, hash: u64) -> bool {
        let (slot, mark) = (&mut self.marks[(hash >> 48) as usize % N], (hash >> 32) as u16 | 1);
        let is_repeated = *slot == mark;
        // Two that share a slot and take turns would otherwise drive each other out for ever.
        self.dice = self.dice.wrapping_mul(0x2C92_77B5).wrapping_add(1);
        if *slot == 0 || self.dice >> 30 != 0 {
            *slot = mark;
        }
        is_repeated
    }
}

#[test]
fn hashes_that_take_turns_in_one_slot_are_each_found_to_repeat() {
    let (mut seen, hashes) = (AdmissionFilter::<1>::default(), [2 << 32, 4 << 32, 6 << 32]);
    assert!(!hashes.iter().any(|&hash| seen.is_repeated(hash)));
    let mut waiting = hashes.to_vec();
    (0..100).for_each(|_| waiting.retain(|&hash| !seen.is_repeated(hash)));
    assert_eq!(waiting, []);
}
