//! Every kernel that this CPU has, against the slow, obvious versions.

use rand::{Rng, RngExt};
use tetrarch_core::cpu::{InstructionSet, Portable};
use tetrarch_core::memory::HugeBox;
use tetrarch_core::{Seed, with_cpu};

use super::{Breadth, Kernel, LANES, reference};
use crate::board::Board;
use crate::network::{Inputs, Network};
use crate::square::{Square, Squares};

fn boards() -> Vec<Board> {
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
            for square in Squares(board.empty()) {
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
        let square = Square::first_of(board.empty());
        for set in InstructionSet::available() {
            let expected =
                [board, board.passed()].map(|side| reference::flips(side, square).count_ones());
            assert_eq!(
                with_cpu!(set, cpu => cpu.last_flip_counts(board, square)),
                expected,
                "{set} {board:x?}"
            );
        }
    }
}

#[test]
fn expanding_equals_making_each_move() {
    let breadth = Breadth {
        squares: std::array::from_fn(|square| square as u8),
        even_quadrant: 11,
        open_region: 7,
        counts: [31, 17, 5],
    };
    for board in boards() {
        let moves = reference::moves(board);
        let portable = Portable.expand(board, moves, 0xf0f0_f0f0, &breadth);
        for set in InstructionSet::available() {
            let batch = with_cpu!(set, cpu => cpu.expand(board, moves, 0xf0f0_f0f0, &breadth));
            assert_eq!(batch.keys, portable.keys, "{set} {board:x?}");
            let mut floor = 0;
            let mut sorted = batch.keys;
            sorted.sort();
            for key in sorted.into_iter().filter(|&key| key != u16::MAX) {
                assert_eq!(with_cpu!(set, cpu => cpu.least_from(batch.keys, floor)), key);
                floor = key + 1;
            }
            for (lane, square) in Squares(moves).take(LANES).enumerate() {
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
    let mut noise = HugeBox::<Network>::zeroed();
    Seed(3).random().fill_bytes(bytemuck::bytes_of_mut(&mut *noise));
    for network in [&*noise, &**Network::built_in()] {
        for board in boards() {
            let inputs = Inputs::new(Portable, board);
            for set in InstructionSet::available() {
                let output = with_cpu!(set, cpu => cpu.forward(network, inputs));
                assert_eq!(output, network.forward(inputs), "{set} {board:x?}");
            }
        }
    }
}

#[test]
fn a_mirrored_or_transposed_board_has_the_same_value() {
    let network = Network::built_in();
    let transposed =
        |set: u64| (0..64).fold(0, |sum, at| sum | (set >> at & 1) << (at % 8 * 8 + at / 8));
    for board in boards() {
        for turn in [u64::swap_bytes, transposed] {
            let turned = Board { mover: turn(board.mover), opponent: turn(board.opponent) };
            assert_eq!(network.evaluate(Portable, turned), network.evaluate(Portable, board));
        }
    }
}
