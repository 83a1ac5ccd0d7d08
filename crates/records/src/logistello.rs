//! Logistello's archive: `+f5-f6…: -12 10`, with each move's side and then Black's lead.

use tetrarch_core::Side;

use crate::draft::{Draft, Token};
use crate::{EndReason, FileResult, Recorded};

pub(crate) fn read<G: Recorded>(line: &str) -> Option<Draft> {
    if !matches!(line.as_bytes(), [b'+', _, _, b'-', ..]) {
        return None;
    }
    let (moves, rest) = line.split_once(':').unwrap_or((line, ""));
    let mut draft = Draft::of_format("logistello");
    for signed in moves.trim_end().as_bytes().chunks(3) {
        let side = match signed[0] {
            b'+' => Side::First,
            b'-' => Side::Second,
            _ => return None,
        };
        draft.tokens.push(Token::new_move(str::from_utf8(&signed[1..]).ok()?, Some(side)));
    }
    let lead = rest.split_whitespace().next().and_then(|lead| lead.parse::<i32>().ok());
    let lead = lead.filter(|lead| G::POINTS.is_some_and(|points| lead.unsigned_abs() <= points));
    draft.stated = lead.map(|lead| FileResult::by_lead(lead, EndReason::Stated));
    Some(draft)
}
