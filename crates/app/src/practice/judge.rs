//! Judging a person's moves in a puzzle, and defending perfectly.

use tetrarch_core::{
    Certainty, Choice, Error, History, Limit, Request, Result, Score, Solvable, StopSignal,
};

use super::maker::{PuzzleMaker, is_played_out};
use super::{Puzzle, PuzzleKind, Verdict};

/// The score that the person must keep, if the puzzle is played to the end of the game.
fn target<G: Solvable>(puzzle: &Puzzle, earlier: &[String]) -> Result<Option<Score>> {
    let start = puzzle.source.line.history::<G>()?;
    let score = puzzle.score.filter(|_| puzzle.certainty == Some(Certainty::Exact));
    let score = score.filter(|&score| is_played_out::<G>(start.position(), score));
    Ok(score.map(|score| score.delayed(-(earlier.len() as i32))))
}

/// Such as `wins by 2`.
fn outcome_text(score: Score) -> String {
    match (score.plies_to_end(), score.units()) {
        (Some(plies), _) if score.is_win() => format!("wins in {plies} plies"),
        (Some(plies), _) => format!("loses in {plies} plies"),
        (None, lead) if lead > 0.0 => format!("wins by {lead}"),
        (None, lead) if lead < 0.0 => format!("loses by {}", -lead),
        (None, _) => "draws".to_owned(),
    }
}

fn wrong(text: String) -> Verdict {
    Verdict { is_right: false, text, moves: Vec::new(), is_solved: false }
}

/// The verdict on a puzzle of one move.
fn judge_by_solutions(puzzle: &Puzzle, name: String) -> Verdict {
    let Puzzle { source, solutions, pv, .. } = puzzle;
    if solutions.contains(&name) {
        let mut text = format!("{name} is right.");
        if pv.len() > 1 && pv[0] == name {
            text += &format!(" Play may go on {}.", pv[1..pv.len().min(7)].join(" "));
        }
        return Verdict { is_right: true, text, moves: vec![name], is_solved: true };
    }
    wrong(match source.known_scores.iter().find(|known| known.0 == name) {
        _ if source.kind == PuzzleKind::Repertoire => format!("{name} is not in your repertoire."),
        Some(&(_, score)) => format!("{name} is not the best move: it {}.", outcome_text(score)),
        None if source.played.as_ref() == Some(&name) => format!("{name} was the game's mistake."),
        None if source.known_scores.is_empty() => format!("{name} is not the best move."),
        None => format!("{name} is not the move that the file gives."),
    })
}

impl<G: Solvable> PuzzleMaker<G> {
    /// Perfect play. Without margins, it finds only a result that comes no later than `target`.
    fn solve(&mut self, game: &History<G>, target: Score, stop: &StopSignal) -> Choice<G::Move> {
        let position = game.position();
        match target.plies_to_end() {
            Some(plies) if G::outcome(position).is_none() => {
                let depth = plies.clamp(2, G::PUZZLE_PLIES[2]) as u8 - 1;
                self.solver.solve(position, &Request::new(Limit::Depth(depth), stop))
            }
            _ => self.search(position, &[], 0, stop),
        }
    }

    pub(super) fn judge_move(
        &mut self,
        puzzle: &Puzzle,
        earlier: &[String],
        name: &str,
        stop: &StopSignal,
    ) -> Result<Verdict> {
        let mut game = puzzle.source.line.extended(earlier).history::<G>()?;
        let step = G::parse_legal_move(game.position(), name)?;
        let name = step.to_string();
        let Some(target) = target::<G>(puzzle, earlier)? else {
            return Ok(judge_by_solutions(puzzle, name));
        };
        let (person, first) = (game.mover(), game.moves().len());
        game.play(step);
        let reply = self.solve(&game, target.delayed(-1), stop);
        let (score, is_certain) =
            (reply.score.before_the_move(), reply.certainty.settles_outcome());
        if score < target || !is_certain {
            let best = outcome_text(target);
            return Ok(wrong(if reply.certainty.is_exact() {
                format!("{name} {}, where the best move {best}.", outcome_text(score))
            } else if is_certain {
                let result = if score > Score::ZERO { "wins more slowly" } else { "loses" };
                format!("{name} {result}, where the best move {best}.")
            } else {
                format!("{name} is not it: the best move {best}, and {name} does not.")
            }));
        }
        let mut defence = reply.best_move();
        while !game.legal_moves().is_empty() && (game.mover() != person || game.must_pass()) {
            let left = target.delayed(first as i32 - game.moves().len() as i32);
            let step = defence.take().or_else(|| self.solve(&game, left, stop).best_move());
            game.play(step.unwrap_or(game.legal_moves()[0]));
        }
        let moves = Vec::from_iter(game.moves()[first..].iter().map(ToString::to_string));
        let mut text = format!("{name} is right.");
        if moves.len() > 1 {
            text += &format!(" Then {}.", moves[1..].join(" "));
        }
        Ok(Verdict { is_right: true, text, moves, is_solved: game.legal_moves().is_empty() })
    }

    pub(super) fn right_move(
        &mut self,
        puzzle: &Puzzle,
        earlier: &[String],
        stop: &StopSignal,
    ) -> Result<String> {
        let game = puzzle.source.line.extended(earlier).history::<G>()?;
        let name = match target::<G>(puzzle, earlier)? {
            Some(target) if !earlier.is_empty() => {
                self.solve(&game, target, stop).best_move().map(|step| step.to_string())
            }
            _ => puzzle.solutions.first().cloned(),
        };
        name.ok_or_else(|| Error::input("the game is over"))
    }
}
