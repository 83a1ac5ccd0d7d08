//! One turn as the matrix game that it is.

use tetrarch_search::{MAX_CHOICES, Matrix};

use crate::action::{FruitAction, Strategy};
use crate::board::FruitBoard;
use crate::material::{ActionList, ReducedState};

/// What is added to each of our steps' payoffs, to choose among them.
pub(crate) type RowBias = [f64; MAX_CHOICES];

/// Values run from -1 to 1.
#[derive(Debug, Clone)]
pub(crate) struct TurnMatrix {
    /// Ours for the rows, and theirs for the columns.
    pub steps: [ActionList; 2],
    pub matrix: Matrix,
}

impl TurnMatrix {
    /// Its value, and the strategies of a Nash equilibrium.
    pub fn solve(&self) -> (f64, [Strategy; 2]) {
        let solution = self.matrix.solve();
        let mut strategies = [Strategy::default(); 2];
        for (side, steps) in self.steps.iter().enumerate() {
            for (&step, probability) in steps.iter().zip(solution.chances[side]) {
                strategies[side][step as usize] = probability;
            }
        }
        (solution.value, strategies)
    }

    /// With nothing known of any entry.
    pub fn unknown(board: &FruitBoard, state: &ReducedState, estimate: f64) -> Self {
        let steps = [0, 1].map(|side| state.steps(board, side));
        Self { matrix: Matrix::from_fn(steps[0].len(), steps[1].len(), |_, _| estimate), steps }
    }

    /// Each of our steps' mean over the replies but the pass, which is the last.
    pub fn means(&self) -> RowBias {
        let replies = self.steps[1].len() - 1;
        let mean = |row| self.matrix.row(row)[..replies].iter().sum::<f64>() / replies as f64;
        std::array::from_fn(|row| if row < self.steps[0].len() { mean(row) } else { 0.0 })
    }

    pub fn biased(&self, row_bias: &RowBias) -> Self {
        let payoff = |row, column: usize| self.matrix.row(row)[column] + row_bias[row];
        let matrix = Matrix::from_fn(self.steps[0].len(), self.steps[1].len(), payoff);
        Self { steps: self.steps.clone(), matrix }
    }

    pub fn evaluate_all<E>(
        &mut self,
        values: impl FnOnce(&[[FruitAction; 2]]) -> Result<Vec<f64>, E>,
    ) -> Result<(), E> {
        let [ours, theirs] = &self.steps;
        let turns = ours.iter().flat_map(|&own| theirs.iter().map(move |&other| [own, other]));
        let values = values(&turns.collect::<Vec<_>>())?;
        self.matrix = Matrix::from_fn(ours.len(), theirs.len(), |row, column| {
            values[row * theirs.len() + column]
        });
        Ok(())
    }

    /// Double oracle: evaluates payoffs afresh until none is stale in a row or a column of the
    /// equilibrium's support. Until then the stale ones stand in.
    pub fn double_oracle<E>(
        &mut self,
        row_bias: impl Fn(&Self) -> RowBias,
        mut values: impl FnMut(&[[FruitAction; 2]]) -> Result<Vec<f64>, E>,
    ) -> Result<(), E> {
        let columns = self.steps[1].len();
        let mut stale: Vec<_> =
            (0..self.steps[0].len() * columns).map(|at| (at / columns, at % columns)).collect();
        loop {
            let [ours, theirs] = self.biased(&row_bias(self)).matrix.solve().chances;
            let supports = |&(row, column): &(usize, usize)| {
                u8::from(ours[row] > 0.0) + u8::from(theirs[column] > 0.0)
            };
            // The entries where both strategies meet come first, since they may change the
            // strategies.
            let Some(most @ 1..) = stale.iter().map(supports).max() else { return Ok(()) };
            let needed: Vec<_> = stale.extract_if(.., |entry| supports(entry) == most).collect();
            let turns =
                needed.iter().map(|&(row, column)| [self.steps[0][row], self.steps[1][column]]);
            for (&(row, column), value) in needed.iter().zip(values(&turns.collect::<Vec<_>>())?) {
                self.matrix.set(row, column, value);
            }
        }
    }
}
