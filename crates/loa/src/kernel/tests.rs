//! Every kernel against the plain rules, and against the portable network.

use tetrarch_core::cpu::{InstructionSet, Portable};
use tetrarch_core::{Score, with_cpu};
use tetrarch_search::MoveList;

use super::Kernel;
use crate::best::Scratch;
use crate::board::Board;
use crate::network::{Accumulator, Networks};
use crate::position::connection_result;
use crate::reference::{self, boards};
use crate::rules::Rules;
use crate::shape::{Shape, is_connected};

fn check_moves(kernel: impl Kernel, board: &Board) {
    let mut moves = MoveList::new();
    board.list_moves(kernel, &mut moves);
    moves.sort_by_key(|step| step.index());
    assert_eq!(moves[..], reference::moves(board), "{board:x?}");
    for step in moves {
        let child = board.play(kernel, step);
        let mut afresh = Board::new(child.own, child.other, board.mover.other(), board.size);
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
        let (shape, groups) = (Shape::of(pieces), reference::groups(pieces));
        assert_eq!(usize::from(shape.groups), groups.len(), "{pieces:x}");
        assert_eq!(is_connected(pieces), groups.len() == 1);
        let largest = groups.into_iter().filter(|&size| size > 1).max().unwrap_or(0);
        assert_eq!((pieces ^ shape.stragglers).count_ones() as usize, largest);
    }
}

#[test]
fn a_winning_move_is_found_exactly_when_there_is_one() {
    let mut found = 0;
    for board in
        boards(20_000).filter(|board| !is_connected(board.own) && !is_connected(board.other))
    {
        for rules in &Rules::ALL[..2] {
            let wins = |step| {
                let child = board.play(Portable, step);
                connection_result(is_connected(child.own), is_connected(child.other), rules)
                    == Some(-Score::WIN)
            };
            let step = Shape::of(board.own).winning_move(&board, &board.own_reach(Portable), rules);
            assert_eq!(
                step.is_some(),
                reference::moves(&board).into_iter().any(wins),
                "{board:x?}"
            );
            assert!(step.is_none_or(wins));
            found += usize::from(step.is_some());
        }
    }
    assert!(found > 1000, "only {found} cases");
}

#[test]
fn the_updated_network_equals_the_portable_one_computed_afresh() {
    let (networks, mut scratch) = (Networks::built_in(), Scratch::default());
    for set in InstructionSet::available() {
        let mut last = <[Accumulator; 2]>::default();
        for board in boards(2000) {
            let (network, sides) =
                (networks.for_size(board.size), scratch.survey(Portable, &board));
            let last = &mut last[board.size as usize];
            let updated = with_cpu!(set, kernel => network.evaluate(kernel, last, &sides));
            assert_eq!(updated, network.evaluate(Portable, &mut Accumulator::default(), &sides));
        }
    }
}
