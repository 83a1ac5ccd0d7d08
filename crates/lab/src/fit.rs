//! Logistic regression of games' results on an evaluation, a round of games at a time.
//!
//! The mover's expected result is `logistic(scale * evaluation + tempo)`. Each round is fitted by
//! Gauss-Newton, and earlier rounds live on only as a quadratic penalty, so memory stays flat.

use serde::{Deserialize, Serialize};
use tetrarch_core::Parameter;

const ITERATIONS: usize = 6;
/// The penalties on moving a weight by a step, and on changing the scale's logarithm or the tempo by
/// one, in a round. Weights that multiply each other are linear only nearby.
const DAMPING: f64 = 4.0;
const SCALE_DAMPING: f64 = 10.0;
/// A round counts as this power of its number, since the later ones are the better played.
const RECENCY: f64 = 2.0;
/// A game has one result, so its positions together count as only this many.
const EVIDENCE_IN_A_GAME: f64 = 4.0;

/// One position.
pub(crate) struct Sample {
    pub evaluation: f64,
    /// What a step of each weight adds to that.
    pub slopes: Vec<f64>,
    /// The mover's, from 0 to 1.
    pub result: f64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Fit {
    pub values: Vec<f64>,
    log_scale: f64,
    tempo: f64,
    /// What earlier rounds say, over the weights in steps, the scale's logarithm and the tempo.
    information: Vec<Vec<f64>>,
    rounds: u32,
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

fn add(sum: &mut [f64], factor: f64, template: &[f64]) {
    sum.iter_mut().zip(template).for_each(|(sum, term)| *sum += factor * term);
}

/// Solves a positive definite system by elimination.
fn solve(mut matrix: Vec<Vec<f64>>, mut right: Vec<f64>) -> Vec<f64> {
    for pivot in 0..right.len() {
        let row = matrix[pivot].clone();
        for other in (0..right.len()).filter(|&other| other != pivot) {
            let factor = -matrix[other][pivot] / row[pivot];
            add(&mut matrix[other], factor, &row);
            right[other] += factor * right[pivot];
        }
    }
    right.iter().enumerate().map(|(at, value)| value / matrix[at][at]).collect()
}

impl Fit {
    pub fn new(parameters: &[Parameter]) -> Self {
        let size = parameters.len() + 2;
        let values = parameters.iter().map(|parameter| parameter.value).collect();
        Self {
            values,
            log_scale: 0.0,
            tempo: 0.0,
            information: vec![vec![0.0; size]; size],
            rounds: 0,
        }
    }

    pub fn is_for(&self, count: usize) -> bool {
        let mut lengths = self.information.iter().map(Vec::len).chain([self.information.len()]);
        self.values.len() == count && lengths.all(|length| length == count + 2)
    }

    /// Takes in games whose samples were made with the present values.
    pub fn learn(&mut self, parameters: &[Parameter], games: &[Vec<Sample>]) {
        if self.rounds == 0 {
            let square = |it: &Sample| it.evaluation.powi(2) + dot(&it.slopes, &it.slopes);
            let squares: Vec<_> = games.iter().flatten().map(square).collect();
            let mean = squares.iter().sum::<f64>() / squares.len().max(1) as f64;
            self.log_scale = -libm::log(mean.max(1e-12)) / 2.0;
        }
        let kept = libm::pow(f64::from(self.rounds) / f64::from(self.rounds + 1), RECENCY);
        self.information.iter_mut().flatten().for_each(|entry| *entry *= kept);
        self.rounds += 1;

        let count = parameters.len();
        let mut shift = vec![0.0; count + 2];
        for _ in 0..ITERATIONS {
            let (mut curvature, mut gradient) = self.derivatives(games, &shift);
            for (at, row) in curvature.iter_mut().enumerate() {
                let damping = if at < count { DAMPING } else { SCALE_DAMPING };
                row[at] += damping;
                gradient[at] -= damping * shift[at];
            }
            let change = solve(curvature, gradient);
            let longest = change.iter().fold(1.0, |longest, it| it.abs().max(longest));
            add(&mut shift, 1.0 / longest, &change);
        }
        if !shift.iter().all(|it| it.is_finite()) {
            return;
        }
        self.information = self.derivatives(games, &shift).0;
        for ((value, Parameter { step, range, .. }), shift) in
            self.values.iter_mut().zip(parameters).zip(&shift)
        {
            *value = (*value + shift * step).clamp(*range.start(), *range.end());
        }
        self.log_scale += shift[count];
        self.tempo += shift[count + 1];
    }

    /// The curvature and the gradient of the likelihood of all rounds, at `shift` from the present values.
    fn derivatives(&self, games: &[Vec<Sample>], shift: &[f64]) -> (Vec<Vec<f64>>, Vec<f64>) {
        let count = self.values.len();
        let scale = libm::exp(self.log_scale + shift[count]);
        let tempo = self.tempo + shift[count + 1];
        let mut curvature = self.information.clone();
        let mut gradient: Vec<_> = curvature.iter().map(|row| -dot(row, shift)).collect();
        for game in games {
            let evidence = EVIDENCE_IN_A_GAME / game.len() as f64;
            for Sample { evaluation, slopes, result } in game {
                let odds = scale * (evaluation + dot(slopes, shift));
                let expected = 1.0 / (1.0 + libm::exp(-odds - tempo));
                let row: Vec<_> =
                    slopes.iter().map(|slope| scale * slope).chain([odds, 1.0]).collect();
                add(&mut gradient, evidence * (result - expected), &row);
                for (sums, entry) in curvature.iter_mut().zip(&row) {
                    add(sums, evidence * expected * (1.0 - expected) * entry, &row);
                }
            }
        }
        (curvature, gradient)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use tetrarch_core::Seed;

    use super::*;

    #[test]
    fn it_finds_the_weights_behind_noisy_results() {
        let truth = [2.0, -1.0, 0.02, 0.0];
        let spreads = [1.0, 1.0, 50.0, 1.0];
        for start in [1.0, 0.0, -1.0] {
            let parameters = [0; 4].map(|_| Parameter::new("", start, -100.0..=100.0).step(0.3));
            let mut fit = Fit::new(&parameters);
            let mut random = Seed(1).random();
            for _ in 0..100 {
                let mut game = || {
                    let features = spreads.map(|spread| random.random_range(-spread..spread));
                    let is_won = random.random_bool(1.0 / (1.0 + (-dot(&truth, &features)).exp()));
                    let slopes = features.iter().map(|feature| 0.3 * feature).collect();
                    vec![Sample {
                        evaluation: dot(&fit.values, &features),
                        slopes,
                        result: is_won.into(),
                    }]
                };
                let games: Vec<_> = (0..200).map(|_| game()).collect();
                fit.learn(&parameters, &games);
            }
            for at in 0..4 {
                let found = fit.values[at] * fit.log_scale.exp();
                assert!((found - truth[at]).abs() * spreads[at] < 0.15, "from {start}: {fit:?}");
            }
        }
    }
}
