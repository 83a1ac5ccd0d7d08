//! The rare cases on which rule sets part ways.

/// No rule set has a longer game, which bounds the history that a position carries.
const MAX_PLIES: u16 = 10_000;

/// What becomes of a side with no legal move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Blocked {
    Passes,
    Loses,
    Draws,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct LoaRules {
    /// Its place in [`NAMES`](Self::NAMES).
    pub index: u8,
    /// If not, a move that connects both sides wins.
    pub double_connection_draws: bool,
    pub blocked: Blocked,
    /// The occurrence of a position that draws.
    pub drawing_occurrence: usize,
    /// Whether a board that comes back with the other side to move is an occurrence too.
    pub repeats_with_either_mover: bool,
    pub max_plies: u16,
    /// The most plies in a row without a capture.
    pub max_quiet_plies: u16,
}

impl LoaRules {
    pub const NAMES: &[&str] = &["standard", "olympiad", "openspiel", "playstrategy"];

    pub const STANDARD: Self = Self {
        index: 0,
        double_connection_draws: false,
        blocked: Blocked::Passes,
        drawing_occurrence: 3,
        repeats_with_either_mover: false,
        max_plies: MAX_PLIES,
        max_quiet_plies: MAX_PLIES,
    };

    pub const ALL: [Self; 4] = [
        Self::STANDARD,
        Self { index: 1, double_connection_draws: true, ..Self::STANDARD },
        Self {
            index: 2,
            blocked: Blocked::Loses,
            drawing_occurrence: 2,
            repeats_with_either_mover: true,
            max_plies: 1000,
            ..Self::STANDARD
        },
        // There a third occurrence only lets a player claim the draw.
        Self {
            index: 3,
            double_connection_draws: true,
            blocked: Blocked::Draws,
            drawing_occurrence: 5,
            max_quiet_plies: 100,
            ..Self::STANDARD
        },
    ];

    /// The plies between two boards that can count as one position.
    #[inline(always)]
    pub fn repetition_period(&self) -> usize {
        if self.repeats_with_either_mover { 1 } else { 2 }
    }

    pub fn name(&self) -> &'static str {
        Self::NAMES[usize::from(self.index)]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().position(|&known| known == name).map(|index| Self::ALL[index])
    }
}
