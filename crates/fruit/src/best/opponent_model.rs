//! What the iterations so far say of the opponent's mistakes, by which one step is preferred to
//! another of nearly the same value.

use tetrarch_search::MAX_CHOICES;

use super::parameters::RaceParameters;
use crate::turn_matrix::{RowBias, TurnMatrix};

/// The weight of what a shallow search thinks of a step. Where a deep one sees no difference, the
/// opponent may yet see less.
const SHALLOW_WEIGHT: f64 = 0.002;
/// A reply that seems to lose this much more is *e* times less likely.
const TEMPERATURE: f64 = 0.1;
/// The share of our play that the opponent takes for random.
const DOUBT: f64 = 0.3;
/// The share of the model that each iteration replaces. Nobody knows how deep the opponent sees.
const RENEWAL: f64 = 0.3;

#[derive(Default)]
pub(super) struct OpponentModel {
    shallow_means: RowBias,
    /// The probability of each reply.
    replies: Option<[f64; MAX_CHOICES]>,
}

impl OpponentModel {
    /// Takes in an iteration, which is shallow if it has searched every entry.
    pub fn update(&mut self, game: &TurnMatrix, is_shallow: bool) {
        if is_shallow {
            self.shallow_means = game.means();
        }
        let found = quantal_response(game);
        for (reply, found) in self.replies.get_or_insert(found).iter_mut().zip(found) {
            *reply += RENEWAL * (found - *reply);
        }
    }

    /// For each of our steps, how much it profits from mistakes.
    pub fn row_bias(&self, game: &TurnMatrix, parameters: &RaceParameters) -> RowBias {
        let (means, mut bias) = (game.means(), RowBias::default());
        for (row, bias) in bias.iter_mut().enumerate().take(game.steps[0].len()) {
            let payoffs = game.matrix.row(row).iter().zip(self.replies.unwrap_or_default());
            let expected: f64 = payoffs.map(|(payoff, chance)| payoff * chance).sum();
            *bias = f64::from(parameters.uniform_reply_weight) * means[row]
                + f64::from(parameters.likely_reply_weight) * expected
                + SHALLOW_WEIGHT * self.shallow_means[row];
        }
        bias
    }
}

/// The softmax of the opponent's payoffs against our equilibrium strategy.
fn quantal_response(game: &TurnMatrix) -> [f64; MAX_CHOICES] {
    let ([ours, _], rows) = (game.matrix.solve().chances, game.steps[0].len());
    let chance = |row: usize| (1.0 - DOUBT) * ours[row] + DOUBT / rows as f64;
    let mut odds = [0.0; MAX_CHOICES];
    for (column, odds) in odds.iter_mut().enumerate().take(game.steps[1].len()) {
        let payoff: f64 = (0..rows).map(|row| chance(row) * game.matrix.row(row)[column]).sum();
        *odds = libm::exp(-payoff / TEMPERATURE);
    }
    let total: f64 = odds.iter().sum();
    odds.map(|it| it / total)
}
