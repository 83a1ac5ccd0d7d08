//! What a player can do in a turn.

/// In the order of the contest's constants, which run from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FruitAction {
    East,
    North,
    West,
    South,
    Take,
    Pass,
    /// A value that is no action.
    Invalid,
}

/// A mixed strategy: the probability of each of [`FruitAction::LEGAL`].
pub(crate) type Strategy = [f64; 6];

impl FruitAction {
    pub const ALL: [Self; 7] =
        [Self::East, Self::North, Self::West, Self::South, Self::Take, Self::Pass, Self::Invalid];
    pub const LEGAL: &[Self] = Self::ALL.split_at(6).0;
    pub const WORDS: [&str; 6] = ["east", "north", "west", "south", "take", "pass"];

    pub fn letter(self) -> &'static str {
        ["E", "N", "W", "S", "T", "P", "X"][self as usize]
    }

    /// Reads a letter or a word, in either case.
    pub fn parse(text: &str) -> Option<Self> {
        let word = Self::WORDS.iter().position(|word| word.eq_ignore_ascii_case(text));
        let letter = || Self::ALL.iter().position(|step| step.letter().eq_ignore_ascii_case(text));
        word.or_else(letter).map(|index| Self::ALL[index])
    }

    #[inline(always)]
    pub fn offset(self) -> [i8; 2] {
        [[1, 0], [0, -1], [-1, 0], [0, 1], [0, 0], [0, 0], [0, 0]][self as usize]
    }

    pub fn pure_strategy(self) -> Strategy {
        std::array::from_fn(|index| f64::from(index == self as usize))
    }
}

/// The support of a strategy, by letter, with the likeliest first.
pub(crate) fn support(strategy: &Strategy) -> Vec<(String, f64)> {
    let rounded =
        |&step: &FruitAction| (step.letter().into(), (strategy[step as usize] * 1e6).round() / 1e6);
    let mut support: Vec<_> =
        FruitAction::LEGAL.iter().map(rounded).filter(|it| it.1 > 0.0).collect();
    support.sort_by(|left, right| right.1.total_cmp(&left.1));
    support
}
