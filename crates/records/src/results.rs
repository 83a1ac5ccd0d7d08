//! Results as PGN and plain text write them.

use crate::{EndReason, FileResult, Recorded};

/// The two counts of a result such as `34-30` or `1-0`.
pub(crate) fn counts(word: &str) -> Option<[u32; 2]> {
    let (first, second) = word.split_once(['-', ':'])?;
    Some([first.trim().parse::<u8>().ok()?.into(), second.trim().parse::<u8>().ok()?.into()])
}

/// The first side's lead, in a result such as `+4`.
fn lead(word: &str) -> Option<i32> {
    word.parse::<i8>().ok().filter(|_| word.starts_with(['+', '-'])).map(i32::from)
}

fn is_draw(word: &str) -> bool {
    matches!(word, "1/2-1/2" | "½-½" | "0.5-0.5")
}

pub(crate) fn is_result(word: &str) -> bool {
    word == "*" || lead(word).is_some() || is_draw(word) || counts(word).is_some()
}

/// What a result says for certain.
pub(crate) fn read<G: Recorded>(text: &str) -> Option<FileResult> {
    if is_draw(text) {
        return Some(FileResult::new(None, EndReason::Stated));
    } else if let Some(lead) = self::lead(text) {
        let is_possible = G::POINTS.is_some_and(|points| lead.unsigned_abs() <= points);
        return is_possible.then(|| FileResult::by_lead(lead, EndReason::Stated));
    }
    let [first, second] = counts(text)?.map(u32::cast_signed);
    let lead = first - second;
    match G::POINTS.map(u32::cast_signed) {
        _ if first + second == 0 => None,
        _ if first + second == 1 => {
            let ending =
                FileResult { margin: None, ..FileResult::by_lead(lead, EndReason::Stated) };
            G::TRUSTS_CHESS_RESULTS.then_some(ending)
        }
        // What is left over goes to the winner.
        Some(points) if first + second <= points => Some(FileResult::by_lead(
            lead + lead.signum() * (points - first - second),
            EndReason::Stated,
        )),
        _ => None,
    }
}
