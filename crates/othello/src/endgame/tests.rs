//! The solver, through the engine that users call, against plain alpha-beta.

use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{
    Bitboard, Choice, Game, Limit, Request, Resources, Score, Seed, Side, Solvable, Solver,
    StopSignal,
};

use super::stability::stable_opponents;
use crate::board::OthelloBoard;
use crate::kernel::reference;
use crate::{Othello, OthelloMove, OthelloPosition};

/// Every layer, and sharing between threads, begins as near the end as it can.
const CRAMPED: &str = "best:deep_empties=8,lookahead_empties=8,\
    search_empties=12,probcut_empties=8,split_empties=10,stability_offset=-64";

fn solver(spec: &str, threads: usize, kernel: InstructionSet) -> Box<dyn Solver<Othello>> {
    Othello::solver(
        &spec.parse().unwrap(),
        &Resources { threads, hash_megabytes: 1, kernel, book: false },
    )
    .unwrap()
}

/// Solves a board, and checks that the line is legal and ends the game at the score given.
fn solve(solver: &mut dyn Solver<Othello>, board: OthelloBoard) -> Choice<OthelloMove> {
    let mut position = OthelloPosition { board, mover: Side::First };
    let choice = solver.solve(&position, &Request::new(Limit::None, &StopSignal::default()));
    assert!(choice.certainty.is_exact());
    for &mv in &choice.line {
        assert!(Othello::legal_moves(&position).contains(&mv), "{board:x?}");
        position = position.play(mv);
    }
    assert_eq!(position.outcome().map(|outcome| outcome.score), Some(choice.score), "{board:x?}");
    choice
}

#[test]
fn scores_and_moves_equal_plain_alpha_beta_on_every_kernel() {
    let mut random = Seed(1).random();
    let sets = InstructionSet::available().into_iter();
    let mut solvers: Vec<_> =
        sets.flat_map(|set| ["best", CRAMPED].map(|spec| solver(spec, 1, set))).collect();
    for (empties, count) in
        (0..=8).map(|empties| (empties, 300)).chain([(9, 60), (10, 30), (12, 10), (13, 4)])
    {
        for _ in 0..count {
            let board = reference::any_board(empties, &mut random);
            let exact = reference::solve(board, -64, 64);
            let answers: Vec<_> =
                solvers.iter_mut().map(|solver| solve(&mut **solver, board)).collect();
            for (index, choice) in answers.iter().enumerate() {
                assert_eq!(choice.score, Score::from_units(exact), "{board:x?}");
                assert_eq!(choice, &answers[index % 2], "kernels differ on {board:x?}");
            }
            if let Some(mv) = answers[0].best_move() {
                let child = OthelloPosition { board, mover: Side::First }.play(mv).board;
                assert_eq!(-reference::solve(child, -64, 64), exact, "{board:x?}");
            }
        }
    }
}

#[test]
fn threads_and_selective_passes_do_not_change_the_score() {
    let mut random = Seed(2).random();
    let kernel = InstructionSet::fastest();
    let mut plain =
        solver("best:probcut_empties=64,search_empties=64,stability_offset=64", 1, kernel);
    let mut parallel_solvers = [solver(CRAMPED, 4, kernel), solver("best", 2, kernel)];
    for _ in 0..40 {
        let board = reference::any_board(18, &mut random);
        let expected = solve(&mut *plain, board).score;
        for pool in &mut parallel_solvers {
            assert_eq!(solve(&mut **pool, board).score, expected, "{board:x?}");
        }
    }
}

/// The discs that some sequence of placements, by either side in any order, turns over.
fn ever_flipped(board: OthelloBoard) -> Bitboard {
    let mut flipped = Bitboard::EMPTY;
    for board in [board, board.passed()] {
        for square in crate::square::squares_of(board.empty()) {
            let flips = reference::flips(board, square);
            flipped |= flips | ever_flipped(board.after(square, flips));
        }
    }
    flipped
}

#[test]
fn stable_discs_are_never_flipped() {
    let mut random = Seed(3).random();
    let mut found = 0;
    for _ in 0..300 {
        let board = reference::any_board(5, &mut random);
        let stable = stable_opponents(board, 64);
        assert_eq!(stable & (ever_flipped(board) | !board.opponent), Bitboard::EMPTY, "{board:x?}");
        found += stable.count();
    }
    assert!(found > 300 * 8, "only {found} stable discs were found");
}
