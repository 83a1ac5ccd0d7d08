//! Problem files: on each line a position, and perhaps the exact scores of its moves.

use tetrarch_core::{Error, Game, Problem, Result, Score, quoted};

use crate::{Move, Othello, Position};

pub(crate) fn parse_line(line: &str) -> Result<Problem<Othello>> {
    let line = line.split(['%', '#']).next().unwrap_or_default();
    let mut fields = line.split(';').map(str::trim);
    let position = fields.next().unwrap_or_default().parse()?;
    let scored = fields.filter(|field| !field.is_empty());
    let known_scores: Vec<_> =
        scored.map(|field| parse_scored_move(&position, field)).collect::<Result<_>>()?;
    let known_score = known_scores.iter().map(|&(_, score)| score).max();
    Ok(Problem { position, known_score, known_scores })
}

fn parse_scored_move(position: &Position, field: &str) -> Result<(Move, Score)> {
    let (step, score) = field.split_once(':').ok_or_else(|| {
        Error::input(format!("expected a move and its score, as in A2:+38, not {}", quoted(field)))
    })?;
    let discs = score.trim().replace('\u{2212}', "-").parse().ok();
    let discs = discs.filter(|discs| (-64..=64).contains(discs)).ok_or_else(|| {
        Error::input(format!("the score in {} is no whole number from -64 to 64", quoted(field)))
    })?;
    let step = match Othello::parse_move(step) {
        // Some collections give a finished game's score as that of a pass.
        Some(Move::Pass) if position.outcome().is_some() => Move::Pass,
        _ => Othello::parse_legal_move(position, step.trim())?,
    };
    Ok((step, Score::from_units(discs)))
}
