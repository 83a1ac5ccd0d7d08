//! The Elo ratings that best explain the points of many meetings (the Bradley-Terry model).

use super::{Estimate, Z_95};

const ELO: f64 = 400.0 / std::f64::consts::LN_10;
const MAX_SWEEPS: usize = 1000;
const TOLERANCE: f64 = 1e-6;
/// Each player is given this many drawn games against an average one, so that a perfect score has
/// a finite rating.
const PRIOR_GAMES: f64 = 1.0;

/// For each player, its opponents, each with the points that it took and that the opponent did.
/// The ratings average 0. An error takes the opponents' ratings as known.
pub(crate) fn ratings(meetings: &[Vec<(usize, [f64; 2])>]) -> Vec<Option<Estimate>> {
    let rated = Vec::from_iter((0..meetings.len()).filter(|&player| !meetings[player].is_empty()));
    let mut strengths = vec![0.0_f64; meetings.len()];
    // By how much a player's points exceed those expected, and the variance of those.
    let surplus = |strengths: &[f64], player: usize| {
        let met = meetings[player].iter().map(|&(opponent, points)| (strengths[opponent], points));
        let all = met.chain([(0.0, [PRIOR_GAMES / 2.0; 2])]);
        all.fold((0.0, 0.0), |(surplus, variance), (other, [own, conceded]): (f64, [f64; 2])| {
            let (share, games) =
                (1.0 / (1.0 + libm::exp(other - strengths[player])), own + conceded);
            (surplus + own - games * share, variance + games * share * (1.0 - share))
        })
    };
    for _ in 0..MAX_SWEEPS {
        let before = strengths.clone();
        for &player in &rated {
            let (surplus, variance) = surplus(&strengths, player);
            strengths[player] += (surplus / variance).clamp(-1.0, 1.0);
        }
        let mean = strengths.iter().sum::<f64>() / rated.len() as f64;
        rated.iter().for_each(|&player| strengths[player] -= mean);
        if before.iter().zip(&strengths).all(|(old, new)| (old - new).abs() < TOLERANCE) {
            break;
        }
    }
    let estimate = |player: usize| Estimate {
        value: ELO * strengths[player],
        error: ELO * Z_95 / surplus(&strengths, player).1.sqrt(),
    };
    (0..meetings.len())
        .map(|player| (!meetings[player].is_empty()).then(|| estimate(player)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A round robin in which everyone takes exactly the expected points.
    fn expected(truth: &[f64], games: f64) -> Vec<Vec<(usize, [f64; 2])>> {
        let meet = |player: usize, other: usize| {
            let share = 1.0 / (1.0 + 10_f64.powf((truth[other] - truth[player]) / 400.0));
            (other, [games * share, games * (1.0 - share)])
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
            let (few, many) = (few.unwrap(), many.unwrap());
            assert!((many.value - truth).abs() < 0.1, "{many:?}");
            assert!((few.error / many.error - 10.0).abs() < 0.1);
        }
    }

    #[test]
    fn a_perfect_score_is_finite_and_no_games_give_no_rating() {
        let found = ratings(&[vec![(1, [10.0, 0.0])], vec![(0, [0.0, 10.0])], Vec::new()]);
        let [winner, loser] = [0, 1].map(|player| found[player].unwrap().value);
        assert!((100.0..600.0).contains(&winner) && (winner + loser).abs() < 1e-6);
        assert_eq!(found[2], None);
    }
}
