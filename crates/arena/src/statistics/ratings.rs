//! The Elo ratings that best explain the points of many meetings (the Bradley-Terry model).

use super::Estimate;
use super::scales::{ELO_SCALE, Z_95};

const MAX_SWEEPS: usize = 1000;
const TOLERANCE: f64 = 1e-6;
/// Each player is given this many drawn games against an average one, so that a perfect score has
/// a finite rating.
const PRIOR_GAMES: f64 = 1.0;

/// A player's games against one opponent.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Encounter {
    pub opponent: usize,
    /// The points that the player took, and those that the opponent did.
    pub points: [f64; 2],
    /// How many of the games tell as much as one independent game would.
    pub design_effect: f64,
}

/// How a player's points compare with those that the strengths predict.
#[derive(Default)]
struct RatingFit {
    /// The points beyond those expected.
    surplus: f64,
    /// How fast the expected points grow with the player's strength.
    slope: f64,
    /// The variance of the points, which equals the slope if all games are independent.
    variance: f64,
}

impl RatingFit {
    fn of(player: usize, encounters: &[Encounter], strengths: &[f64]) -> Self {
        let mut fit = Self::default();
        for Encounter { opponent, points, design_effect } in encounters {
            fit.add(strengths[player] - strengths[*opponent], *points, *design_effect);
        }
        fit.add(strengths[player], [PRIOR_GAMES / 2.0; 2], 1.0);
        fit
    }

    fn add(&mut self, lead: f64, [own, conceded]: [f64; 2], design_effect: f64) {
        let share = 1.0 / (1.0 + libm::exp(-lead));
        let games = own + conceded;
        let slope = games * share * (1.0 - share);
        self.surplus += own - games * share;
        self.slope += slope;
        self.variance += slope * design_effect;
    }
}

/// A rating for each player that has met another. They average 0. An error takes the opponents'
/// ratings as known.
pub(crate) fn ratings(meetings: &[Vec<Encounter>]) -> Vec<Option<Estimate>> {
    let rated = Vec::from_iter((0..meetings.len()).filter(|&player| !meetings[player].is_empty()));
    let mut strengths = vec![0.0_f64; meetings.len()];
    for _ in 0..MAX_SWEEPS {
        let before = strengths.clone();
        for &player in &rated {
            let fit = RatingFit::of(player, &meetings[player], &strengths);
            strengths[player] += (fit.surplus / fit.slope).clamp(-1.0, 1.0);
        }
        let mean = strengths.iter().sum::<f64>() / rated.len() as f64;
        rated.iter().for_each(|&player| strengths[player] -= mean);
        if before.iter().zip(&strengths).all(|(old, new)| (old - new).abs() < TOLERANCE) {
            break;
        }
    }
    let estimate = |player: usize| {
        let fit = RatingFit::of(player, &meetings[player], &strengths);
        let error = Z_95 * fit.variance.sqrt() / fit.slope;
        Estimate { value: ELO_SCALE * strengths[player], error: ELO_SCALE * error }
    };
    (0..meetings.len())
        .map(|player| (!meetings[player].is_empty()).then(|| estimate(player)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn encounter(opponent: usize, points: [f64; 2]) -> Encounter {
        Encounter { opponent, points, design_effect: 1.0 }
    }

    /// A round robin in which everyone takes exactly the expected points.
    fn expected(truth: &[f64], games: f64) -> Vec<Vec<Encounter>> {
        let meet = |player: usize, other: usize| {
            let share = 1.0 / (1.0 + 10_f64.powf((truth[other] - truth[player]) / 400.0));
            encounter(other, [games * share, games * (1.0 - share)])
        };
        let others = |player| (0..truth.len()).filter(move |&other| other != player);
        (0..truth.len())
            .map(|player| others(player).map(|other| meet(player, other)).collect())
            .collect()
    }

    #[test]
    fn known_strengths_are_found_and_errors_shrink_with_the_root_of_the_games() {
        let truth = [-450.0, -100.0, 0.0, 150.0, 400.0];
        let [few, many] = [1000.0, 100_000.0].map(|games| ratings(&expected(&truth, games)));
        for ((truth, few), many) in truth.iter().zip(few).zip(many) {
            let few = few.unwrap();
            let many = many.unwrap();
            assert!((many.value - truth).abs() < 0.1, "{many:?}");
            assert!((few.error / many.error - 10.0).abs() < 0.1);
        }
    }

    #[test]
    fn a_perfect_score_is_finite_and_no_games_give_no_rating() {
        let found = ratings(&[
            vec![encounter(1, [10.0, 0.0])],
            vec![encounter(0, [0.0, 10.0])],
            Vec::new(),
        ]);
        let [winner, loser] = [0, 1].map(|player| found[player].unwrap().value);
        assert!((100.0..600.0).contains(&winner) && (winner + loser).abs() < 1e-6);
        assert_eq!(found[2], None);
    }
}
