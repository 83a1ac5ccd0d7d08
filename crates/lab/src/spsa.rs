//! Simultaneous perturbation: every parameter is nudged both ways at once, the two players that
//! result play a pair of games, and all the parameters move towards the winner.

use rand::RngExt;
use serde::{Deserialize, Serialize};
use tetrarch_core::{Kind, Parameter, Seed};

/// A pair that is won moves each parameter by `RATE / sqrt(pairs + PATIENCE)` of its step.
const RATE: f64 = 0.7;
const PATIENCE: f64 = 200.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Spsa {
    centre: Vec<f64>,
    /// The mean of the centres so far, the later ones counting more. It is the less noisy.
    pub values: Vec<f64>,
    pairs: u64,
}

pub(crate) struct Trial {
    signs: Vec<f64>,
    /// The values of the two players.
    pub sides: [Vec<f64>; 2],
}

impl Spsa {
    pub fn new(parameters: &[Parameter]) -> Self {
        let start: Vec<_> = parameters.iter().map(|parameter| parameter.value).collect();
        Self { centre: start.clone(), values: start, pairs: 0 }
    }

    pub fn is_for(&self, count: usize) -> bool {
        self.centre.len() == count && self.values.len() == count
    }

    pub fn propose(&self, parameters: &[Parameter], seed: Seed) -> Trial {
        let mut random = seed.random();
        let mut trial = Trial { signs: Vec::new(), sides: Default::default() };
        for (parameter, centre) in parameters.iter().zip(&self.centre) {
            let sign = if random.random() { 1.0 } else { -1.0 };
            // Rounding at random lets the fraction of a whole parameter count.
            let dither =
                if parameter.kind == Kind::Real { 0.0 } else { random.random::<f64>() - 0.5 };
            for (side, towards) in trial.sides.iter_mut().zip([sign, -sign]) {
                side.push(parameter.nearest(centre + towards * parameter.step + dither));
            }
            trial.signs.push(sign);
        }
        trial
    }

    /// `lead` is that of the trial's first player, from -1 to 1.
    pub fn learn(&mut self, parameters: &[Parameter], trial: &Trial, lead: f64) {
        self.pairs += 1;
        let pairs = self.pairs as f64;
        let rate = RATE / (pairs + PATIENCE).sqrt();
        let share = 3.0 / (pairs + 2.0);
        for (index, Parameter { step, range, .. }) in parameters.iter().enumerate() {
            let moved = self.centre[index] + rate * lead * trial.signs[index] * step;
            self.centre[index] = moved.clamp(*range.start(), *range.end());
            self.values[index] += share * (self.centre[index] - self.values[index]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_optimum_of_a_noisy_problem() {
        let parameters = [
            Parameter::new("small", 0.02, 0.0..=1.0).step(0.02),
            Parameter::new("large", 900.0, 0.0..=1000.0).step(100.0),
            Parameter::new("whole", 2.0, 0.0..=20.0).whole().step(1.5),
            Parameter::new("at_its_edge", 0.5, 0.0..=1.0).step(0.2),
            Parameter::switch("switch", false, ["off", "on"]),
        ];
        let optimum = [0.1, 450.0, 7.0, 1.0, 1.0];
        // A step from the optimum costs 8 Elo, and each game is a toss of a biased coin.
        let elo = |values: &[f64]| -> f64 {
            (0..5).map(|at| -8.0 * ((values[at] - optimum[at]) / parameters[at].step).powi(2)).sum()
        };
        for seed in (0..5).map(Seed) {
            let mut spsa = Spsa::new(&parameters);
            let mut random = seed.random();
            for pair in 0..10_000 {
                let trial = spsa.propose(&parameters, seed.child(pair));
                let chance =
                    1.0 / (1.0 + 10f64.powf((elo(&trial.sides[1]) - elo(&trial.sides[0])) / 400.0));
                let wins = (0..2).filter(|_| random.random_bool(chance)).count();
                spsa.learn(&parameters, &trial, wins as f64 - 1.0);
            }
            for (at, parameter) in parameters.iter().enumerate() {
                let found = parameter.nearest(spsa.values[at]);
                assert!(
                    (found - optimum[at]).abs() < 0.5 * parameter.step,
                    "{}: {found}",
                    parameter.name
                );
            }
        }
    }
}
