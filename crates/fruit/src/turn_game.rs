//! One turn as the matrix game that it is.

use tetrarch_search::{MAX_CHOICES, Matrix};

use crate::board::Board;
use crate::stakes::{Scene, Steps};
use crate::step::{Step, Strategy};

/// What is added to each of our steps' payoffs, to choose among them.
pub(crate) type Tilt = [f64; MAX_CHOICES];

/// Values run from -1 to 1.
#[derive(Debug, Clone)]
pub(crate) struct TurnGame {
    /// Ours for the rows, and theirs for the columns.
    pub steps: [Steps; 2],
    pub matrix: Matrix,
}

impl TurnGame {
    /// Its value, and each player's optimal strategy.
    pub fn solve(&self) -> (f64, [Strategy; 2]) {
        let (solution, mut strategies) = (self.matrix.solve(), [Strategy::default(); 2]);
        for (side, steps) in self.steps.iter().enumerate() {
            for (&step, chance) in steps.iter().zip(solution.chances[side]) {
                strategies[side][step as usize] = chance;
            }
        }
        (solution.value, strategies)
    }

    /// With nothing known of any entry.
    pub fn unknown(board: &Board, scene: &Scene, guess: f64) -> Self {
        let steps = [0, 1].map(|side| scene.steps(board, side));
        Self { matrix: Matrix::from_fn(steps[0].len(), steps[1].len(), |_, _| guess), steps }
    }

    /// Each of our steps' mean over the replies but the pass, which is the last.
    pub fn means(&self) -> Tilt {
        let replies = self.steps[1].len() - 1;
        let mean = |row| self.matrix.row(row)[..replies].iter().sum::<f64>() / replies as f64;
        std::array::from_fn(|row| if row < self.steps[0].len() { mean(row) } else { 0.0 })
    }

    pub fn tilted(&self, tilt: &Tilt) -> Self {
        let payoff = |row, column: usize| self.matrix.row(row)[column] + tilt[row];
        let matrix = Matrix::from_fn(self.steps[0].len(), self.steps[1].len(), payoff);
        Self { steps: self.steps.clone(), matrix }
    }

    pub fn renew_all<E>(
        &mut self,
        values: impl FnOnce(&[[Step; 2]]) -> Result<Vec<f64>, E>,
    ) -> Result<(), E> {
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
    pub fn renew<E>(
        &mut self,
        tilt: impl Fn(&Self) -> Tilt,
        mut values: impl FnMut(&[[Step; 2]]) -> Result<Vec<f64>, E>,
    ) -> Result<(), E> {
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
