//! Where each game of a match starts, and with what seed. Nothing is laid out in advance.

use std::sync::Arc;

use tetrarch_core::{Error, Result, Rulebook, Seed, Setup, Setups, Side, text};
use tetrarch_protocol::{identify, number};

const MAX_SETUPS: usize = 1_000_000;
/// A game's seed fits in the numbers of both SQLite and JavaScript.
const SEED_BITS: u32 = 53;

/// Reads a set-up from each line. Blank lines, and those that start with `#` or `%`, are skipped.
pub fn parse_setups(rulebook: &dyn Rulebook, text: &str) -> Result<Setups> {
    match text::content_lines(text).count() {
        0 => return Err(Error::input("holds no openings")),
        1..=MAX_SETUPS => {}
        _ => return Err(Error::input(format!("holds more than {MAX_SETUPS} openings"))),
    }
    let setups = text::content_lines(text).map(|(number, line)| {
        rulebook.parse_setup(line).map_err(|error| error.at(format!("line {number}")))
    });
    setups.collect::<Result<_>>().map(Setups::Listed)
}

/// A set opening is there to test the players, and not their books.
pub fn allows_books(setups: &Setups) -> bool {
    matches!(setups, Setups::Listed(list) if list.iter().all(|setup| setup.text().is_empty()))
}

/// The number by which an opening or map is known.
pub(crate) fn opening_key(text: &str) -> u64 {
    number(identify(&[text.as_bytes()]))
}

/// One game of a match.
pub struct ScheduledGame {
    /// Its opening or map.
    pub setup: Arc<dyn Setup>,
    /// The same for both games of a pair, unless each has a fresh symmetric set-up.
    pub seed: Seed,
    /// The side that A plays.
    pub side_of_a: Side,
}

impl ScheduledGame {
    /// Turns something held for A and B into the same for the first and second side, or back.
    pub fn swap<T>(&self, mut both: [T; 2]) -> [T; 2] {
        both.swap(0, self.side_of_a.index());
        both
    }
}

/// The games of a match, in order.
pub enum Schedule {
    /// An opening's place and seeds come from its text, so reordering a file changes no game.
    Listed(Vec<(Seed, Arc<dyn Setup>)>),
    /// A fresh set-up for each pair, from a seed.
    Generated(Arc<dyn Fn(Seed) -> Arc<dyn Setup> + Send + Sync>, Seed),
}

impl Schedule {
    /// The same set-ups and seed always give the same games.
    pub fn new(setups: &Setups, seed: Seed) -> Self {
        match setups {
            Setups::Generated(generate) => Self::Generated(Arc::clone(generate), seed),
            Setups::Listed(list) => {
                let seeded = |setup: &Arc<dyn Setup>| {
                    (seed.child(opening_key(setup.text())), Arc::clone(setup))
                };
                let mut list: Vec<_> = list.iter().map(seeded).collect();
                list.sort_by_key(|(seed, _)| seed.0);
                list.dedup_by_key(|(seed, _)| seed.0);
                Self::Listed(list)
            }
        }
    }

    /// The number of different openings, unless they never come round again.
    pub fn openings(&self) -> Option<usize> {
        match self {
            Self::Listed(list) => Some(list.len()),
            Self::Generated(..) => None,
        }
    }

    /// The game numbered `game`, from 0.
    pub fn scheduled(&self, game: u64) -> ScheduledGame {
        let pair = game / 2;
        let (setup, seed) = match self {
            Self::Listed(list) => {
                let count = list.len() as u64;
                let (seed, setup) = &list[(pair % count) as usize];
                (Arc::clone(setup), seed.child(pair / count))
            }
            Self::Generated(generate, seed) => {
                let setup = generate(seed.child(2 * pair));
                let shared = seed.child(2 * pair + 1);
                if game % 2 == 1 && setup.is_symmetric() {
                    (generate(shared.child(0)), shared.child(1))
                } else {
                    (setup, shared)
                }
            }
        };
        let seed = Seed(seed.0 >> (u64::BITS - SEED_BITS));
        ScheduledGame { setup, seed, side_of_a: Side::BOTH[(game % 2) as usize] }
    }
}
