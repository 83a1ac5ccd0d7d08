//! The root of a search: its moves, and its answer.

use tetrarch_core::cpu::Portable;
use tetrarch_core::{Certainty, Choice, Request, Score};
use tetrarch_search::{GameTree, RootMove, SearchState};

use crate::board::LoaBoard;
use crate::connectivity::Connectivity;
use crate::draws::DrawDetector;
use crate::{LoaMove, LoaPosition};

/// Searches `tree`. `temperature` makes the choice vary, and `report` gives a score as it is to be
/// shown.
pub(crate) fn choose(
    state: &mut SearchState,
    tree: impl GameTree<Node = LoaBoard, Move = LoaMove>,
    position: &LoaPosition,
    request: &Request<LoaMove>,
    temperature: f32,
    report: impl Fn(Score) -> Score,
) -> Choice<LoaMove> {
    let is_tt_fresh = state.is_fresh();
    let shown = |choice: &Choice<LoaMove>| Choice {
        score: report(choice.score),
        certainty: certainty(choice, position, is_tt_fresh),
        ..completed(choice, position)
    };
    if let Some(score) = position.result() {
        return Choice::at_end(score);
    }
    state.choose(tree, &position.board, &position.legal_moves(), request, temperature, shown)
}

/// What a search's answer can claim, given the game's draws by repetition and by move limits.
pub(crate) fn certainty(
    choice: &Choice<LoaMove>,
    root: &LoaPosition,
    is_tt_fresh: bool,
) -> Certainty {
    match choice.score.plies_to_end() {
        Some(plies) if !DrawDetector::new(root).upholds_proof(&root.board, plies, is_tt_fresh) => {
            Certainty::Heuristic
        }
        _ => choice.certainty,
    }
}

pub(crate) fn root_moves(position: &LoaPosition) -> Vec<RootMove<LoaMove>> {
    position.legal_moves().into_iter().map(RootMove::new).collect()
}

/// A search's answer with its captures marked, and with its line cut off where the game ends. A
/// search may see a winning move without playing it, so that is added.
pub(crate) fn completed(choice: &Choice<LoaMove>, root: &LoaPosition) -> Choice<LoaMove> {
    let mut position = root.clone();
    let mut line = Vec::new();
    let mut searched = choice.line.iter().copied();
    while position.result().is_none() {
        let board = &position.board;
        let winning = || {
            let targets = board.own_targets(Portable);
            let mv = Connectivity::of(board.own).winning_move(board, &targets, &position.rules);
            mv.filter(|_| choice.score.is_decisive())
        };
        let Some(mv) = searched.next().or_else(winning) else { break };
        line.push(mv.marked(board.other));
        position = position.play(mv);
    }
    Choice { line, ..*choice }
}
