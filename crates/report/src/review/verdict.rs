//! Where a game was lost, read from the rows of its review and from nothing else.

use tetrarch_app::ReviewedMove;
use tetrarch_core::{Advantage, Certainty, Scale, Score, Side};

/// The value of each position for `side`: at the start, and after each move.
fn values(moves: &[ReviewedMove], side: Side) -> Vec<(Score, Certainty)> {
    let for_side =
        |step: &ReviewedMove, score: Score| if step.side == side { score } else { -score };
    let start = moves.first().map(|step| (for_side(step, step.best_score), step.best_certainty));
    let later = moves.iter().map(|step| (for_side(step, step.score), step.certainty));
    start.into_iter().chain(later).collect()
}

/// The number of moves after which every value passes `test`, if the last one does.
fn lasting_from(
    values: &[(Score, Certainty)],
    test: impl Fn(Score, Certainty) -> bool,
) -> Option<usize> {
    let passing = values.iter().rev().take_while(|&&(score, certainty)| test(score, certainty));
    Some(values.len() - passing.count()).filter(|&first| first < values.len())
}

/// Words that can follow the loser's name.
pub(super) fn how_lost(moves: &[ReviewedMove], loser: Side, scale: Scale) -> String {
    let values = values(moves, loser);
    let Some(behind_from) = lasting_from(&values, |score, _| score < Score::ZERO) else {
        return "was not behind when the game ended".to_owned();
    };
    let lost_from = lasting_from(&values, |score, certainty| {
        score < Score::ZERO && certainty.settles_outcome()
    });
    let own = || (1..).zip(moves).filter(|(_, step)| step.side == loser);

    let last_turn = own().filter(|&(number, step)| number >= behind_from && step.turn.is_some());
    if let Some((number, step)) = last_turn.last() {
        let played = &step.name;
        let better = &step.better[0];
        let doubt = match step.loss_certainty() {
            certainty if certainty.settles_outcome() => String::new(),
            certainty => format!(" ({certainty})"),
        };
        return format!("lost the game at move {number}, {played}; {better} was better{doubt}");
    }

    let (start, certainty) = values[0];
    let mut text = match lost_from {
        Some(0) => return "was lost from the start".to_owned(),
        _ if behind_from == 0 && scale.advantage(start, certainty) == Advantage::Behind => {
            "was behind from the start".to_owned()
        }
        _ => "fell behind gradually".to_owned(),
    };
    if let Some(number) = lost_from {
        text += &format!(", and was certainly lost after move {number}");
    }
    // What is given away in a lost position does not lose the game.
    let errors = own().filter(|&(number, step)| {
        step.loss > 0.0 && lost_from.is_none_or(|lost_from| number <= lost_from)
    });
    if let Some((number, step)) = errors.max_by(|left, right| left.1.loss.total_cmp(&right.1.loss))
    {
        let until = if lost_from.is_some() { " until then" } else { "" };
        let certainty = step.loss_certainty();
        text += &format!(". The costliest move{until} was {number}, {} ({certainty})", step.name);
    }
    text
}
