//! The expected values are those of Fishtest (ratios) and fastchess (the rest).

use tetrarch_core::{GameResult, Side};

use super::EloModel::{Logistic, Normalized};
use super::*;
use crate::ordered_tally::{FinishedGame, OrderedTally};

/// A game from which A takes `half_points`.
pub(super) fn entry(game: u64, opening: u64, move_hash: u64, half_points: usize) -> FinishedGame {
    let side_of_a = Side::BOTH[game as usize % 2];
    let winner = [Some(side_of_a.other()), None, Some(side_of_a)][half_points];
    let result = GameResult { winner, move_hash, ..GameResult::default() };
    FinishedGame { opening, result, was_stored: false }
}

/// So many pairs of each kind, on an opening each, and then all of them again as they were.
fn repeated(pairs: [u64; 5], rounds: usize) -> Tally {
    let kinds = [[0, 0], [0, 1], [2, 0], [1, 2], [2, 2]].into_iter().zip(pairs);
    let games = kinds.flat_map(|(kind, count)| std::iter::repeat_n(kind, count as usize)).flatten();
    let round: Vec<_> = (0..).zip(games).collect();
    let mut ordered_tally = OrderedTally::new(u64::MAX, None, None);
    for (game, (move_hash, half_points)) in (0..).zip(round.repeat(rounds)) {
        ordered_tally.enter(game, entry(game, move_hash / 2, move_hash, half_points));
    }
    ordered_tally.close()
}

fn tally_of(pairs: [u64; 5]) -> Tally {
    let tally = repeated(pairs, 1);
    assert_eq!(tally.pairs, Pairs(pairs));
    tally
}

fn ratio(pairs: [u64; 5], model: EloModel, bounds: [f64; 2]) -> f64 {
    Sprt::new(model, bounds, 0.05, 0.05).unwrap().independent_ratio(Pairs(pairs))
}

#[test]
fn estimates_and_ratios_match_the_test_vectors() {
    #[rustfmt::skip]
    let vectors = [
        ([365, 16618, 36229, 16974, 390], Normalized, [0.0, 2.0], [0.999, 0.923, 1.962, 1.813, 98.308, 2.2504]),
        ([127, 4883, 10712, 5150, 104], Normalized, [-1.75, 0.25], [1.830, 1.699, 3.582, 3.325, 98.264, 3.0102]),
        ([223, 9863, 21279, 10037, 246], Logistic, [0.5, 2.5], [0.918, 1.206, 1.795, 2.359, 93.200, -3.0741]),
        ([34, 54, 63, 64, 75], Normalized, [0.0, 5.0], [55.580, 27.653, 57.936, 28.275, 99.997, 1.3014]),
        ([332, 433, 498, 333, 334], Normalized, [0.0, 5.0], [-8.643, 10.334, -9.173, 10.960, 5.047, -1.8638]),
        ([177, 1629, 3083, 1780, 221], Normalized, [0.0, 3.0], [6.027, 3.493, 10.011, 5.801, 99.964, 2.9129]),
        ([40, 0, 110, 0, 50], Normalized, [0.0, 5.0], [17.386, 32.386, 18.363, 34.048, 85.475, 0.2620]),
    ];
    for (pairs, model, bounds, expected) in vectors {
        let tally = tally_of(pairs);
        let found = tally.comparison(None);
        let sprt = Sprt::new(model, bounds, 0.05, 0.05).unwrap();
        let [elo, elo_error, nelo, nelo_error, los, llr]: [f64; 6] = expected;
        // Those programs make no allowance for small samples, which fades with the pairs.
        let allowance = 4.0 / tally.pairs.count() as f64;
        for (found, expected, tolerance) in [
            (found.elo, elo, 0.0),
            (found.elo_error, elo_error, allowance * elo_error),
            (found.nelo, nelo, 0.0),
            (found.nelo_error, nelo_error, allowance * nelo_error),
            (found.los.map(|los| 100.0 * los), los, 20.0 * allowance),
            (Some(sprt.log_likelihood_ratio(&tally)), llr, 0.0),
        ] {
            assert!((found.unwrap() - expected).abs() < 0.001 + tolerance, "{found:?} {pairs:?}");
        }
    }
}

#[test]
fn copies_of_games_change_no_estimate() {
    let sprt = Sprt::new(Logistic, [0.0, 10.0], 0.05, 0.05).unwrap();
    let [once, often] = [1, 7].map(|rounds| {
        let tally = repeated([3, 1, 9, 2, 5], rounds);
        let found = tally.comparison(None);
        let llr = Some(sprt.log_likelihood_ratio(&tally));
        [found.elo, found.elo_error, found.nelo, found.nelo_error, found.los, llr]
    });
    for (once, often) in once.into_iter().zip(often) {
        assert!((once.unwrap() - often.unwrap()).abs() < 1e-6, "{once:?} {often:?}");
    }
}

#[test]
fn a_verdict_claims_no_more_than_the_games_show() {
    for (pairs, rounds, expected) in [
        ([34, 54, 63, 64, 75], 1, "A is stronger than B, by 28 to 83 Elo."),
        ([75, 64, 63, 54, 34], 3, "A is weaker than B, by 28 to 83 Elo."),
        ([332, 433, 498, 333, 334], 1, "No clear difference: A's lead is between -19 and +2"),
        ([3, 0, 10, 0, 7], 9, "More openings or maps would narrow that."),
        ([0, 0, 0, 0, 6], 1, "A is stronger than B, by more than"),
        ([0, 0, 0, 0, 5], 1, "Too few pairs"),
        ([0, 0, 0, 0, 5], 9, "No verdict: only 10 of"),
        ([0, 0, 0, 0, 1], 50, "No verdict: only 2 of"),
        ([0, 0, 0, 1, 3], 1, "No clear difference"),
        ([0, 0, 50, 0, 0], 1, "No difference was seen"),
        ([0, 0, 0, 0, 0], 1, "no game was finished"),
    ] {
        let found = repeated(pairs, rounds).comparison(None).verdict;
        assert!(found.contains(expected), "{found}");
    }
}

#[test]
fn pairs_that_all_went_alike_have_a_ratio_but_no_error_bar() {
    for (pairs, elo, expected) in
        [([0, 0, 0, 0, 5550], None, 111.7976), ([0, 0, 50, 0, 0], Some(0.0), -0.0176)]
    {
        let found = tally_of(pairs).comparison(None);
        assert_eq!((found.elo, found.elo_error, found.nelo, found.los), (elo, None, None, None));
        assert!((ratio(pairs, Normalized, [0.0, 5.0]) - expected).abs() < 0.001);
    }
}

#[test]
fn the_ratio_is_finite_for_lopsided_counts_at_the_widest_bounds() {
    for choice in 0..3usize.pow(5) {
        let pairs = [1, 3, 9, 27, 81].map(|place| [0, 1, 500_000_000][choice / place % 3]);
        for (model, most) in [(Logistic, 1000.0), (Normalized, 200.0)] {
            assert!(ratio(pairs, model, [-most, most]).is_finite(), "{pairs:?} {model:?}");
        }
    }
}

#[test]
fn the_thresholds_follow_the_error_rates() {
    let sprt = Sprt::new(Normalized, [-1.75, 0.25], 0.05, 0.05).unwrap();
    assert!((sprt.thresholds[1] - 2.9444).abs() < 1e-4 && sprt.thresholds[0] < -2.944);
    assert_eq!(sprt.decide(&tally_of([127, 4883, 10712, 5150, 104])), Some(Decision::H1));
    assert_eq!(sprt.decide(&tally_of([104, 5150, 10712, 4883, 0])), Some(Decision::H0));
    assert_eq!(sprt.decide(&tally_of([1, 48, 107, 51, 1])), None);
    for (bounds, alpha) in [([5.0, 0.0], 0.05), ([0.0, f64::NAN], 0.05), ([0.0, 5.0], 0.0)] {
        assert!(Sprt::new(Logistic, bounds, alpha, 0.05).is_err());
    }
}
