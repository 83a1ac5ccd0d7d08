//! The ends of a search: its first moves, and its answer.

use tetrarch_core::cpu::Portable;
use tetrarch_core::{Certainty, Choice, Request, Score};
use tetrarch_search::{RootMove, Thinker, Tree};

use crate::board::Board;
use crate::judge::Judge;
use crate::shape::Shape;
use crate::{Move, Position};

/// Searches `tree`. `temperature` makes the choice vary, and `report` gives a score as it is to be shown.
pub(crate) fn choose(
    thinker: &mut Thinker,
    tree: impl Tree<Node = Board, Move = Move>,
    position: &Position,
    request: &Request<Move>,
    temperature: f32,
    report: impl Fn(Score) -> Score,
) -> Choice<Move> {
    let is_table_fresh = thinker.is_fresh();
    let shown = |choice: &Choice<Move>| Choice {
        score: report(choice.score),
        certainty: certainty(choice, position, is_table_fresh),
        ..completed(choice, position)
    };
    position.result().map(Choice::at_end).unwrap_or_else(|| {
        let root = (&position.board, &position.legal_moves()[..]);
        thinker.choose(tree, root, request, temperature, shown)
    })
}

/// What a search's answer can claim, given the game's draws by repetition and by move limits.
pub(crate) fn certainty(choice: &Choice<Move>, root: &Position, is_table_fresh: bool) -> Certainty {
    match choice.score.plies_to_end() {
        Some(plies) if !Judge::new(root).upholds_proof(&root.board, plies, is_table_fresh) => {
            Certainty::Heuristic
        }
        _ => choice.certainty,
    }
}

pub(crate) fn root_moves(position: &Position) -> Vec<RootMove<Move>> {
    position.legal_moves().into_iter().map(|step| RootMove { step, bonus: Score::ZERO }).collect()
}

/// A search's answer with its captures marked, and with its line cut off where the game ends. A
/// search may see a winning move without playing it, so that is added.
pub(crate) fn completed(choice: &Choice<Move>, root: &Position) -> Choice<Move> {
    let (mut position, mut line) = (root.clone(), Vec::new());
    let mut searched = choice.line.iter().copied();
    while position.result().is_none() {
        let board = &position.board;
        let winning = || {
            let reach = board.own_reach(Portable);
            let step = Shape::of(board.own).winning_move(board, &reach, &position.rules);
            step.filter(|_| choice.score.is_decisive())
        };
        let Some(step) = searched.next().or_else(winning) else { break };
        line.push(step.marked(board.other));
        position = position.play(step);
    }
    Choice { line, ..*choice }
}
