//! What a score shows, in plain words.

use tetrarch_arena::{Decision, EloModel, Sprt, Tally};

/// With fewer pairs that are not even, winning them all is still no surprise at the 95% level.
const LEAST_DECISIVE_PAIRS: u64 = 6;

/// Whether so many games were repeats that the statistics mean little.
pub(crate) fn is_repetitive(tally: &Tally) -> bool {
    tally.repeats > 0 && 2 * tally.repeats >= tally.games()
}

/// Whether there were enough different and decisive games to show anything.
pub(crate) fn is_telling(tally: &Tally) -> bool {
    !is_repetitive(tally) && tally.pairs.count() - tally.pairs.0[2] >= LEAST_DECISIVE_PAIRS
}

/// Whether the games show, at the 95% level, that one player is the stronger.
pub(crate) fn is_clear(tally: &Tally) -> bool {
    let chance = tally.pairs.likelihood_of_superiority();
    is_telling(tally) && chance.is_none_or(|chance| (chance - 0.5).abs() >= 0.475)
}

pub(super) fn units(sprt: &Sprt) -> &'static str {
    if sprt.model == EloModel::Logistic { "Elo" } else { "normalized Elo" }
}

pub(super) fn verdict(tally: &Tally, sprt: Option<&Sprt>) -> String {
    if tally.games() == 0 {
        return "No verdict: no game was finished.".to_owned();
    } else if is_repetitive(tally) {
        let different = tally.games() - tally.repeats;
        return format!("No verdict: only {different} of the games were different.");
    }
    let finding = match (sprt, tally.decision) {
        (Some(sprt), Some(decision)) => by_test(sprt, decision),
        (Some(_), None) => {
            "No verdict: the sequential test has not decided, and needs more games.".to_owned()
        }
        (None, _) => by_interval(tally),
    };
    match tally.fault_counts().iter().sum() {
        0 => finding,
        1 => format!("{finding} One game was lost by a fault, and not by play."),
        faults => format!("{finding} {faults} games were lost by faults, and not by play."),
    }
}

fn by_test(sprt: &Sprt, decision: Decision) -> String {
    let ([low, high], units) = (sprt.bounds, units(sprt));
    match decision {
        Decision::H1 if low == 0.0 => "The test passed: A is stronger than B.".to_owned(),
        Decision::H1 => format!("The test passed: A's lead is more than {low} {units}."),
        Decision::H0 => format!("The test failed: A's lead, if any, is less than {high} {units}."),
    }
}

fn by_interval(tally: &Tally) -> String {
    let pairs = tally.pairs;
    let decisive = pairs.count() - pairs.0[2];
    if decisive == 0 && pairs.count() >= LEAST_DECISIVE_PAIRS {
        return "No difference was seen: every pair was split evenly.".to_owned();
    } else if decisive < LEAST_DECISIVE_PAIRS {
        return "Too few pairs were decisive to tell which is stronger; play more games."
            .to_owned();
    }
    let order =
        if tally.wins > tally.losses { "A is stronger than B" } else { "A is weaker than B" };
    match (is_clear(tally), pairs.elo_interval()) {
        (true, Some([low, high])) => {
            let (least, most) = (low.abs().min(high.abs()), low.abs().max(high.abs()));
            format!("{order}, by {least:.0} to {most:.0} Elo.")
        }
        (true, None) => format!("{order}, by more than these games can measure."),
        (false, Some([low, high])) => format!(
            "No clear difference: A's lead is between {low:+.0} and {high:+.0} Elo. More games would narrow that."
        ),
        (false, None) => "No clear difference; play more games.".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use tetrarch_arena::Pairs;

    use super::*;

    #[test]
    fn a_verdict_claims_no_more_than_the_pairs_show() {
        for (pairs, repeats, expected) in [
            ([34, 54, 63, 64, 75], 0, "A is stronger than B, by 28 to 84 Elo."),
            ([75, 64, 63, 54, 34], 0, "A is weaker than B, by 28 to 84 Elo."),
            ([332, 433, 498, 333, 334], 0, "No clear difference: A's lead is between -19 and +2"),
            ([0, 0, 0, 0, 50], 0, "A is stronger than B, by more than"),
            ([0, 0, 0, 0, 50], 98, "No verdict: only 2 of"),
            ([0, 0, 0, 1, 3], 0, "Too few pairs"),
            ([0, 0, 50, 0, 0], 0, "No difference was seen"),
        ] {
            let mut tally = Tally::default();
            (tally.pairs, tally.repeats) = (Pairs(pairs), repeats);
            tally.wins = pairs[2] + pairs[3] + 2 * pairs[4];
            tally.losses = pairs[2] + pairs[1] + 2 * pairs[0];
            tally.draws = pairs[1] + pairs[3];
            let found = verdict(&tally, None);
            assert!(found.starts_with(expected), "{found}");
        }
    }
}
