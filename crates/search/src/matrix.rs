//! Small zero-sum games in which both players choose at once.

use arrayvec::ArrayVec;

/// The most choices that a player of a [`Matrix`] can have.
pub const MAX_CHOICES: usize = 6;
/// Smaller numbers in a tableau are rounding errors.
const TINY: f64 = 1e-13;
/// How far apart what the two strategies guarantee may be.
const TOLERANCE: f64 = 1e-9;

/// What the player who picks the row wins from the one who picks the column.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Matrix {
    rows: usize,
    columns: usize,
    payoffs: [[f64; MAX_CHOICES]; MAX_CHOICES],
}

/// A Nash equilibrium of a [`Matrix`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Minimax {
    /// What the row player can expect.
    pub value: f64,
    /// The probability of each row, and of each column.
    pub chances: [[f64; MAX_CHOICES]; 2],
}

impl Matrix {
    /// The game with those finite payoffs. Each player has from 1 to [`MAX_CHOICES`] choices.
    #[inline]
    pub fn from_fn(
        rows: usize,
        columns: usize,
        mut payoff: impl FnMut(usize, usize) -> f64,
    ) -> Self {
        let mut payoffs = [[0.0; MAX_CHOICES]; MAX_CHOICES];
        for (row, entries) in payoffs[..rows].iter_mut().enumerate() {
            for (column, entry) in entries[..columns].iter_mut().enumerate() {
                *entry = payoff(row, column);
            }
        }
        Self { rows, columns, payoffs }
    }

    /// The payoffs of one row.
    pub fn row(&self, row: usize) -> &[f64] {
        &self.payoffs[row][..self.columns]
    }

    /// Changes one payoff.
    pub fn set(&mut self, row: usize, column: usize, payoff: f64) {
        self.payoffs[row][column] = payoff;
    }

    /// An optimal strategy for each player: a pure one if both have one, and then the first.
    #[inline]
    pub fn solve(&self) -> Minimax {
        // A saddle point is where the row player's maximin meets the column player's minimax.
        let mut column_maxima = [f64::NEG_INFINITY; MAX_CHOICES];
        let mut maximin = f64::NEG_INFINITY;
        let mut best_row = 0;
        for row in 0..self.rows {
            let mut minimum = f64::INFINITY;
            for (&payoff, maximum) in self.row(row).iter().zip(&mut column_maxima) {
                minimum = if payoff < minimum { payoff } else { minimum };
                *maximum = if payoff > *maximum { payoff } else { *maximum };
            }
            if minimum > maximin {
                maximin = minimum;
                best_row = row;
            }
        }
        let least = |best: usize, column: usize| {
            if column_maxima[column] < column_maxima[best] { column } else { best }
        };
        let best_column = (1..self.columns).fold(0, least);
        // Adding zero turns -0 into 0.
        let minimax = column_maxima[best_column] + 0.0;
        if minimax - maximin > TINY {
            return self.mixed();
        }
        let pure = |choice| std::array::from_fn(|index| f64::from(index == choice));
        Minimax { value: minimax, chances: [pure(best_row), pure(best_column)] }
    }

    /// Nearly equal payoffs can force pivots so small that rounding spoils the answer. So each is
    /// checked, and another path is tried if need be.
    fn mixed(&self) -> Minimax {
        let mut best = Minimax { value: 0.0, chances: Default::default() };
        let mut best_gap = f64::INFINITY;
        for first in 0..self.rows + self.columns {
            let chances = self.by_simplex(first);
            let mut gains = [0.0; MAX_CHOICES];
            let mut upper_bound = f64::NEG_INFINITY;
            for row in 0..self.rows {
                let mut mean = 0.0;
                for (column, &payoff) in self.row(row).iter().enumerate() {
                    gains[column] += chances[0][row] * payoff;
                    mean += chances[1][column] * payoff;
                }
                upper_bound = upper_bound.max(mean);
            }
            let lower_bound = gains[..self.columns].iter().copied().fold(f64::INFINITY, f64::min);
            if (upper_bound - lower_bound).abs() < best_gap {
                best_gap = upper_bound - lower_bound;
                best = Minimax { value: (lower_bound + upper_bound) / 2.0, chances };
            }
            if best_gap < TOLERANCE {
                break;
            }
        }
        best
    }

    /// The column player's linear program, whose dual is the row player's. `first` decides the
    /// order in which choices are preferred as pivots.
    fn by_simplex(&self, first: usize) -> [[f64; MAX_CHOICES]; 2] {
        let (rows, columns) = (self.rows, self.columns);
        let all = (0..rows).flat_map(|row| self.row(row)).copied();
        let shift = 1.0 - all.fold(f64::INFINITY, f64::min);
        // The last column holds the bounds, and the last row the objective.
        let mut tableau = [[1.0; MAX_CHOICES + 1]; MAX_CHOICES + 1];
        for (row, line) in tableau[..rows].iter_mut().enumerate() {
            line.iter_mut().zip(self.row(row)).for_each(|(entry, payoff)| *entry = payoff + shift);
        }
        tableau[rows] = [-1.0; MAX_CHOICES + 1];
        tableau[rows][columns] = 0.0;
        // Which player's choice each row and column of the tableau stands for.
        let labels = |player, count| {
            ArrayVec::<_, MAX_CHOICES>::from_iter((0..count).map(|at| (player, at)))
        };
        let (mut basic, mut free) = (labels(0, rows), labels(1, columns));

        let rank = |(player, choice): (usize, usize)| {
            (player * rows + choice + columns + first) % (rows + columns)
        };
        // Bland's rule cannot cycle, but rounding might.
        for _ in 0..100 {
            let improving = (0..columns).filter(|&column| tableau[rows][column] < -TINY);
            let Some(column) = improving.min_by_key(|&column| rank(free[column])) else { break };
            let ratio = |row: usize| tableau[row][columns].max(0.0) / tableau[row][column];
            let limiting = (0..rows).filter(|&row| tableau[row][column] > 1e3 * TINY);
            let tighter = |a: &usize, b: &usize| {
                ratio(*a).total_cmp(&ratio(*b)).then(rank(basic[*a]).cmp(&rank(basic[*b])))
            };
            let Some(row) = limiting.min_by(tighter) else { break };
            pivot(&mut tableau[..=rows], row, column);
            std::mem::swap(&mut basic[row], &mut free[column]);
        }
        let mut chances = [[0.0; MAX_CHOICES]; 2];
        for (column, &(_, choice)) in free.iter().enumerate().filter(|(_, label)| label.0 == 0) {
            chances[0][choice] = tableau[rows][column].max(0.0);
        }
        for (row, &(_, choice)) in basic.iter().enumerate().filter(|(_, label)| label.0 == 1) {
            chances[1][choice] = tableau[row][columns].max(0.0);
        }
        chances.map(|weights| {
            let total: f64 = weights.iter().sum();
            weights.map(|weight| weight / total)
        })
    }
}

fn pivot(tableau: &mut [[f64; MAX_CHOICES + 1]], row: usize, column: usize) {
    let inverse = 1.0 / tableau[row][column];
    let mut scaled = tableau[row].map(|entry| entry * inverse);
    scaled[column] = inverse;
    for line in tableau.iter_mut() {
        let factor = std::mem::take(&mut line[column]);
        line.iter_mut().zip(scaled).for_each(|(entry, scaled)| *entry -= factor * scaled);
    }
    tableau[row] = scaled;
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use tetrarch_core::Seed;

    use super::*;

    #[test]
    fn no_reply_to_either_strategy_beats_the_value() {
        let mut random = Seed(1).random();
        for round in 0..200_000 {
            let [rows, columns] = [(); 2].map(|()| random.random_range(1..=MAX_CHOICES));
            // Few levels make degenerate games, and a little noise nearly degenerate ones.
            let noise = [0.0, 1e-7, 1e-3, 1.0][round % 4];
            let matrix = Matrix::from_fn(rows, columns, |_, _| {
                f64::from(random.random_range(-1..=1))
                    + noise * f64::from(random.random_range(0..9))
            });
            let Minimax { value, chances: [ours, theirs] } = matrix.solve();
            for column in 0..columns {
                let mean: f64 = (0..rows).map(|row| ours[row] * matrix.row(row)[column]).sum();
                assert!(mean > value - 1e-7, "{matrix:?}");
            }
            for row in 0..rows {
                let mean: f64 =
                    matrix.row(row).iter().zip(theirs).map(|(it, chance)| it * chance).sum();
                assert!(mean < value + 1e-7, "{matrix:?}");
            }
        }
    }

    #[test]
    fn lopsided_pennies_are_mixed_unevenly() {
        let found =
            Matrix::from_fn(2, 2, |row, column| [[3.0, 0.0], [0.0, 1.0]][row][column]).solve();
        assert!((found.value - 0.75).abs() < 1e-12 && (found.chances[0][0] - 0.25).abs() < 1e-12);
    }
}
