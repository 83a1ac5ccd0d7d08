//! Where each pair of games starts.

use rand::seq::{IndexedRandom, SliceRandom};
use tetrarch_core::{Error, Game, Result, Seed};

const RANDOM_PLIES: usize = 6;

/// The starting positions of a match.
pub struct Openings<G: Game>(Vec<G::Position>);

impl<G: Game> Openings<G> {
    /// A few random moves for each pair.
    pub fn random() -> Self {
        Self(Vec::new())
    }

    /// The standard start for every game.
    pub fn none() -> Self {
        Self(vec![G::start()])
    }

    /// A list of moves on each line, used in an order drawn from `seed`. Blank lines, and those
    /// that start with `#` or `%`, are skipped.
    pub fn parse(text: &str, seed: Seed) -> Result<Self> {
        let mut positions = Vec::new();
        for (number, line) in tetrarch_core::files::content_lines(text) {
            let at_line = |error: Error| error.at(format!("line {number}"));
            let (position, _) = G::play_moves(&G::start(), line).map_err(at_line)?;
            if G::outcome(&position).is_some() {
                return Err(at_line(Error::input("the game is over, so this is no opening")));
            }
            positions.push(position);
        }
        if positions.is_empty() {
            return Err(Error::input("holds no openings"));
        }
        positions.shuffle(&mut seed.random());
        Ok(Self(positions))
    }

    pub(crate) fn for_pair(&self, pair: u64, seed: Seed) -> G::Position {
        if !self.0.is_empty() {
            return self.0[(pair % self.0.len() as u64) as usize].clone();
        }
        let mut random = seed.random();
        (0..RANDOM_PLIES).fold(G::start(), |position, _| {
            G::legal_moves(&position)
                .choose(&mut random)
                .map_or_else(|| position.clone(), |&step| G::play(&position, step))
        })
    }
}
