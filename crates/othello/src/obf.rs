//! Problem files: on each line a position, and perhaps the exact scores of its moves.

use tetrarch_core::{Error, Game, Problem, Result, Score, quoted};

use crate::{Othello, OthelloMove, OthelloPosition};

pub(crate) fn parse_line(line: &str) -> Result<Problem<Othello>> {
    let line = line.split(['%', '#']).next().unwrap_or_default();
    let mut fields = line.split(';').map(str::trim);
    let position = fields.next().unwrap_or_default().parse()?;
    // Edax ends a list with a move that is none.
    let scored = fields.filter(|field| !field.is_empty() && !field.ends_with(":-127"));
    let known_scores: Vec<_> =
        scored.map(|field| parse_scored_move(&position, field)).collect::<Result<_>>()?;
    let known_score = known_scores.iter().map(|&(_, score)| score).max();
    Ok(Problem { position, known_score, known_scores })
}

fn parse_scored_move(position: &OthelloPosition, field: &str) -> Result<(OthelloMove, Score)> {
    let (mv, score) = field.split_once(':').ok_or_else(|| {
        Error::input(format!("expected a move and its score, as in A2:+38, not {}", quoted(field)))
    })?;
    let discs = score.trim().replace('\u{2212}', "-").parse().ok();
    let discs = discs.filter(|discs| (-64..=64).contains(discs)).ok_or_else(|| {
        Error::input(format!("the score in {} is no whole number from -64 to 64", quoted(field)))
    })?;
    let mv = match Othello::parse_move(mv) {
        // Some collections give a finished game's score as that of a pass.
        Some(OthelloMove::Pass) if position.outcome().is_some() => OthelloMove::Pass,
        _ => Othello::parse_legal_move(position, mv.trim())?,
    };
    Ok((mv, Score::from_units(discs)))
}
