//! What the transposition table holds for a race.

/// The depth of an entry that owes nothing to the evaluation or to pruning.
pub(super) const SOLVED_DEPTH: u8 = u8::MAX;

#[derive(Clone, Copy)]
pub(super) struct RaceTtEntry {
    /// Bounds on the value, one of which may be infinite.
    pub lower: i16,
    pub upper: i16,
    pub depth: u8,
    /// The TT move.
    pub target: u8,
}

impl RaceTtEntry {
    #[inline(always)]
    pub fn pack(self) -> u64 {
        let Self { lower, upper, depth, target } = self;
        u64::from(lower as u16)
            | u64::from(upper as u16) << 16
            | u64::from(depth) << 32
            | u64::from(target) << 40
    }

    #[inline(always)]
    pub fn unpack(bits: u64) -> Self {
        Self {
            lower: bits as i16,
            upper: (bits >> 16) as i16,
            depth: (bits >> 32) as u8,
            target: (bits >> 40) as u8,
        }
    }
}
