//! Every kernel against the plain rules, and against the portable network.

use tetrarch_core::cpu::{InstructionSet, Portable};
use tetrarch_core::{Score, with_cpu};
use tetrarch_search::MoveList;

use super::LoaKernel;
use crate::best::NnueThreadData;
use crate::board::LoaBoard;
use crate::connectivity::{Connectivity, is_connected};
use crate::nnue::{NnueAccumulator, NnueSet};
use crate::position::connection_result;
use crate::reference::{self, boards};
use crate::rules::LoaRules;

fn check_moves(kernel: impl LoaKernel, board: &LoaBoard) {
    let mut moves = MoveList::new();
    board.list_moves(kernel, &mut moves);
    moves.sort_by_key(|mv| mv.index());
    assert_eq!(moves[..], reference::moves(board), "{board:x?}");
    for mv in moves {
        let child = board.play(kernel, mv);
        let mut afresh = LoaBoard::new(child.own, child.other, board.mover.other(), board.size);
        afresh.quiet_plies = (child.own == board.other).into();
        assert_eq!(child, afresh);
    }
}

#[test]
fn moves_and_line_counts_equal_the_plain_ones() {
    for set in InstructionSet::available() {
        boards(2000).for_each(|board| with_cpu!(set, kernel => check_moves(kernel, &board)));
    }
}

#[test]
fn groups_equal_a_plain_count() {
    for pieces in boards(5000).map(|board| board.own) {
        let connectivity = Connectivity::of(pieces);
        let groups = reference::groups(pieces);
        assert_eq!(usize::from(connectivity.groups), groups.len(), "{pieces:x?}");
        assert_eq!(is_connected(pieces), groups.len() == 1);
        let largest = groups.into_iter().filter(|&size| size > 1).max().unwrap_or(0);
        assert_eq!((pieces ^ connectivity.stragglers).count() as usize, largest);
    }
}

#[test]
fn a_winning_move_is_found_exactly_when_there_is_one() {
    let mut found = 0;
    for board in
        boards(20_000).filter(|board| !is_connected(board.own) && !is_connected(board.other))
    {
        for rules in &LoaRules::ALL[..2] {
            let wins = |mv| {
                let child = board.play(Portable, mv);
                connection_result(is_connected(child.own), is_connected(child.other), rules)
                    == Some(-Score::WIN)
            };
            let mv = Connectivity::of(board.own).winning_move(
                &board,
                &board.own_targets(Portable),
                rules,
            );
            assert_eq!(mv.is_some(), reference::moves(&board).into_iter().any(wins), "{board:x?}");
            assert!(mv.is_none_or(wins));
            found += usize::from(mv.is_some());
        }
    }
    assert!(found > 1000, "only {found} cases");
}

#[test]
fn the_updated_network_equals_the_portable_one_computed_afresh() {
    let networks = NnueSet::built_in();
    let mut data = NnueThreadData::default();
    for set in InstructionSet::available() {
        let mut last = <[NnueAccumulator; 2]>::default();
        for board in boards(2000) {
            let network = networks.for_size(board.size);
            let sides = data.side_features(Portable, &board);
            let last = &mut last[board.size.weights_index()];
            let updated = with_cpu!(set, kernel => network.evaluate(kernel, last, &sides));
            assert_eq!(
                updated,
                network.evaluate(Portable, &mut NnueAccumulator::default(), &sides)
            );
        }
    }
}

#[test]
fn the_policy_equals_the_portable_one() {
    let (networks, mut data) = (NnueSet::built_in(), NnueThreadData::default());
    for board in boards(2000) {
        let (policy, sides) =
            (&networks.for_size(board.size).policy, data.side_features(Portable, &board));
        let moves = reference::moves(&board);
        let (mut expected, mut found) = (vec![0; moves.len()], vec![0; moves.len()]);
        policy.logits(Portable, &board, &sides, &moves, &mut expected);
        for set in InstructionSet::available() {
            with_cpu!(set, kernel => policy.logits(kernel, &board, &sides, &moves, &mut found));
            assert_eq!(found, expected, "{set}: {board:x?}");
        }
    }
}
