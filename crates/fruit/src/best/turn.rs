//! One turn as the matrix game that it is. Its entries are valued by races, and only as needed.

use std::thread;

use tetrarch_core::floats::FloatKernel;
use tetrarch_search::{Halted, MAX_CHOICES, Matrix};

use super::race::Race;
use super::search::Searcher;
use crate::board::Board;
use crate::solver::TurnGame;
use crate::stakes::Scene;
use crate::step::Step;

/// What is added to each of our steps' payoffs, to choose among them.
pub(super) type Tilt = [f64; MAX_CHOICES];

impl TurnGame {
    /// With nothing known of any entry.
    pub(super) fn unknown(board: &Board, scene: &Scene, guess: f64) -> Self {
        let steps = [0, 1].map(|side| scene.steps(board, side));
        Self { matrix: Matrix::from_fn(steps[0].len(), steps[1].len(), |_, _| guess), steps }
    }

    /// Each of our steps' mean over the replies but the pass, which is the last.
    pub(super) fn means(&self) -> Tilt {
        let replies = self.steps[1].len() - 1;
        let mean = |row| self.matrix.row(row)[..replies].iter().sum::<f64>() / replies as f64;
        std::array::from_fn(|row| if row < self.steps[0].len() { mean(row) } else { 0.0 })
    }

    pub(super) fn tilted(&self, tilt: &Tilt) -> Self {
        let payoff = |row, column: usize| self.matrix.row(row)[column] + tilt[row];
        let matrix = Matrix::from_fn(self.steps[0].len(), self.steps[1].len(), payoff);
        Self { steps: self.steps.clone(), matrix }
    }

    pub(super) fn renew_all(
        &mut self,
        values: impl FnOnce(&[[Step; 2]]) -> Result<Vec<f64>, Halted>,
    ) -> Result<(), Halted> {
        let [ours, theirs] = &self.steps;
        let turns = ours.iter().flat_map(|&own| theirs.iter().map(move |&other| [own, other]));
        let values = values(&turns.collect::<Vec<_>>())?;
        self.matrix = Matrix::from_fn(ours.len(), theirs.len(), |row, column| {
            values[row * theirs.len() + column]
        });
        Ok(())
    }

    /// Double oracle: renews entries until all are new that either player's optimal strategy can
    /// meet. Until then the old ones stand in.
    pub(super) fn renew(
        &mut self,
        tilt: impl Fn(&Self) -> Tilt,
        mut values: impl FnMut(&[[Step; 2]]) -> Result<Vec<f64>, Halted>,
    ) -> Result<(), Halted> {
        let columns = self.steps[1].len();
        let mut old: Vec<_> =
            (0..self.steps[0].len() * columns).map(|at| (at / columns, at % columns)).collect();
        loop {
            let [ours, theirs] = self.tilted(&tilt(self)).matrix.solve().chances;
            let uses = |&(row, column): &(usize, usize)| {
                u8::from(ours[row] > 0.0) + u8::from(theirs[column] > 0.0)
            };
            // The entries where both strategies meet come first, since they may change the strategies.
            let Some(most @ 1..) = old.iter().map(uses).max() else { return Ok(()) };
            let needed: Vec<_> = old.extract_if(.., |entry| uses(entry) == most).collect();
            let turns =
                needed.iter().map(|&(row, column)| [self.steps[0][row], self.steps[1][column]]);
            for (&(row, column), value) in needed.iter().zip(values(&turns.collect::<Vec<_>>())?) {
                self.matrix.set(row, column, value);
            }
        }
    }
}

/// The value after each of `turns`, with the work shared among the searchers.
pub(super) fn values_after<K: FloatKernel>(
    searchers: &mut [Searcher<K>],
    scene: &Scene,
    turns: &[[Step; 2]],
    depth: u8,
    matrices: u8,
) -> Result<Vec<f64>, Halted> {
    let each = |searcher: &mut Searcher<K>, turns: &[[Step; 2]]| -> Result<Vec<_>, _> {
        let board = &searcher.knowledge.terrain.board;
        turns
            .iter()
            .map(|&turn| value(searcher, &scene.after(board, turn), depth, matrices))
            .collect()
    };
    // Starting a thread costs more than a shallow search.
    if searchers.len() == 1 || turns.len() == 1 || depth < 4 {
        return each(&mut searchers[0], turns);
    }
    let shares = turns.chunks(turns.len().div_ceil(searchers.len()));
    thread::scope(|scope| {
        let jobs = searchers
            .iter_mut()
            .zip(shares)
            .map(|(it, share)| scope.spawn(move || each(it, share)));
        let found =
            jobs.collect::<Vec<_>>().into_iter().map(|job| job.join().expect("it does not panic"));
        Ok(found.collect::<Result<Vec<_>, _>>()?.concat())
    })
}

/// Between the serialized bounds: the values if we must commit first, and if they must. Where
/// those lie far apart the route matters, and up to `matrices` more turns are solved step by step.
fn value<K: FloatKernel>(
    searcher: &mut Searcher<K>,
    scene: &Scene,
    depth: u8,
    matrices: u8,
) -> Result<f64, Halted> {
    let (board, tuning) = (&searcher.knowledge.terrain.board, searcher.knowledge.tuning);
    let lower = searcher.value(&Race::of(scene), depth)?;
    let upper = -searcher.value(&Race::of(&scene.swapped()), depth)?;
    let between = upper + f64::from(tuning.caution) * (lower - upper);
    if matrices == 0 || (upper - lower).abs() <= f64::from(tuning.gap) {
        return Ok(between);
    }
    let (mut game, alone) =
        (TurnGame::unknown(board, scene, between), std::slice::from_mut(searcher));
    game.renew(
        |_| Tilt::default(),
        |turns| values_after(alone, scene, turns, depth, matrices - 1),
    )?;
    Ok(game.matrix.solve().value)
}
