//! What a player can do in a turn.

use serde_json::Value;

/// In the order of the contest's constants, which run from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Step {
    East,
    North,
    West,
    South,
    Take,
    Pass,
    /// A value that is no action.
    Invalid,
}

/// The chance of each of [`Step::LEGAL`].
pub(crate) type Strategy = [f64; 6];

impl Step {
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

    pub fn surely(self) -> Strategy {
        std::array::from_fn(|index| f64::from(index == self as usize))
    }
}

/// The steps that have a chance, by their letters, with the likeliest first.
pub(crate) fn chances(strategy: &Strategy) -> Vec<(String, f64)> {
    let rounded =
        |&step: &Step| (step.letter().into(), (strategy[step as usize] * 1e6).round() / 1e6);
    let mut chances: Vec<_> = Step::LEGAL.iter().map(rounded).filter(|it| it.1 > 0.0).collect();
    chances.sort_by(|left, right| right.1.total_cmp(&left.1));
    chances
}

pub(crate) fn strategy_json(strategy: &Strategy) -> Value {
    Value::from_iter(chances(strategy))
}
