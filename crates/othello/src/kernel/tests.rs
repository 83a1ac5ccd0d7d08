//! Every kernel that this CPU has, against the slow, obvious versions.

use rand::{Rng, RngExt};
use tetrarch_core::cpu::{InstructionSet, Portable};
use tetrarch_core::{Bitboard, Seed, with_cpu};

use super::{LANES, OrderingWeights, OthelloKernel, reference};
use crate::board::OthelloBoard;
use crate::network::{PatternInputs, PatternNetwork};
use crate::square::{OthelloSquare, squares_of};

fn boards() -> Vec<OthelloBoard> {
    let mut random = Seed(1).random();
    (0..6000).map(|_| reference::any_board(random.random_range(0..=64), &mut random)).collect()
}

#[test]
fn moves_and_flips_equal_a_walk_in_each_direction() {
    for board in boards() {
        for set in InstructionSet::available() {
            assert_eq!(
                with_cpu!(set, cpu => cpu.moves(board)),
                reference::moves(board),
                "{set} {board:x?}"
            );
            for square in squares_of(board.empty()) {
                let flips = with_cpu!(set, cpu => cpu.flips(board, square));
                assert_eq!(flips, reference::flips(board, square), "{set} {board:x?} {square}");
            }
        }
    }
}

#[test]
fn last_flips_are_counted_on_every_square() {
    let mut random = Seed(2).random();
    for _ in 0..20_000 {
        let board = reference::scattered_board(1, &mut random);
        let square = OthelloSquare::first_of(board.empty());
        for set in InstructionSet::available() {
            let expected =
                [board, board.passed()].map(|side| reference::flips(side, square).count());
            assert_eq!(
                with_cpu!(set, cpu => cpu.last_flip_counts(board, square)),
                expected,
                "{set} {board:x?}"
            );
        }
    }
}

#[test]
fn a_batch_equals_making_each_move() {
    let ordering = OrderingWeights {
        squares: std::array::from_fn(|square| square as u8),
        even_quadrant: 11,
        open_region: 7,
        mobility: [31, 17, 5],
    };
    for board in boards() {
        let moves = reference::moves(board);
        let odd = Bitboard(0xf0f0_f0f0);
        let portable = Portable.make_moves(board, moves, odd, &ordering);
        for set in InstructionSet::available() {
            let batch = with_cpu!(set, cpu => cpu.make_moves(board, moves, odd, &ordering));
            assert_eq!(batch.keys, portable.keys, "{set} {board:x?}");
            let mut floor = 0;
            let mut sorted = batch.keys;
            sorted.sort();
            for key in sorted.into_iter().filter(|&key| key != u16::MAX) {
                assert_eq!(with_cpu!(set, cpu => cpu.min_key_from(batch.keys, floor)), key);
                floor = key + 1;
            }
            for (lane, square) in squares_of(moves).take(LANES).enumerate() {
                let flips = reference::flips(board, square);
                let replies = reference::moves(board.after(square, flips));
                assert_eq!(
                    (usize::from(batch.squares[lane]), batch.flips[lane], batch.replies[lane]),
                    (square.index(), flips, replies),
                    "{set} {board:x?}"
                );
            }
        }
    }
}

#[test]
fn the_network_gives_one_answer_even_with_overflowing_weights() {
    let mut noise = bytemuck::zeroed_box::<PatternNetwork>();
    Seed(3).random().fill_bytes(bytemuck::bytes_of_mut(&mut *noise));
    for network in [&*noise, &**PatternNetwork::built_in()] {
        for board in boards() {
            let inputs = PatternInputs::new(Portable, board);
            for set in InstructionSet::available() {
                let output = with_cpu!(set, cpu => cpu.forward(network, inputs));
                assert_eq!(output, network.forward(inputs), "{set} {board:x?}");
            }
        }
    }
}

#[test]
fn a_mirrored_or_transposed_board_has_the_same_value() {
    let network = PatternNetwork::built_in();

    for board in boards() {
        for turn in [Bitboard::flip_vertical, Bitboard::transpose] {
            let turned = OthelloBoard { mover: turn(board.mover), opponent: turn(board.opponent) };
            assert_eq!(network.evaluate(Portable, turned), network.evaluate(Portable, board));
        }
    }
}
