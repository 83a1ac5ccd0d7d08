use std::collections::HashMap;
use std::rc::Rc;

use tetrarch_core::{Limit, StopSignal};
use tetrarch_search::Matrix;

use super::*;
use crate::action::Strategy;
use crate::board::Coord;
use crate::position::{FruitPosition, Holdings};
use crate::{notation, samples};

fn solve_within(
    position: &FruitPosition,
    kernel: InstructionSet,
    nodes: u64,
    megabytes: usize,
) -> Result<TurnMatrix, SolverAbort> {
    let budget = SearchBudget::new(Limit::None, 1, &StopSignal::default());
    solve(
        &position.board,
        &ReducedState::of(position),
        kernel,
        SolverBudget::new(&budget, nodes, megabytes),
    )
}

fn solved(position: &FruitPosition) -> TurnMatrix {
    solve_within(position, InstructionSet::fastest(), u64::MAX, 100).unwrap()
}

fn bounds(position: &FruitPosition) -> [i8; 2] {
    let state = ReducedState::of(position);
    let budget = SearchBudget::new(Limit::None, 1, &StopSignal::default());
    let solver_budget = SolverBudget::new(&budget, u64::MAX, 100);
    EquilibriumSolver::new(&position.board, &state, InstructionSet::fastest(), solver_budget)
        .bounds(&state)
        .unwrap()
}

type ValueTable = HashMap<[Coord; 2], f64>;

/// Value iteration over every placement and all six actions, on the referee's own positions.
#[derive(Default)]
struct PlainSolver(HashMap<(u64, Holdings), Rc<ValueTable>>);

impl PlainSolver {
    fn value(&mut self, position: &FruitPosition) -> f64 {
        if let Some(verdict) = position.verdict() {
            return verdict.signum().into();
        } else if !self.0.contains_key(&(position.left, position.halves)) {
            let values = self.value_iteration(position);
            self.0.insert((position.left, position.halves), Rc::new(values));
        }
        self.0[&(position.left, position.halves)][&position.squares]
    }

    fn value_iteration(&mut self, position: &FruitPosition) -> ValueTable {
        let width = position.board.width;
        let height = position.board.height;
        let squares = || (0..width).flat_map(|x| (0..height).map(move |y| Coord { x, y }));
        let placements: Vec<_> = squares().flat_map(|a| squares().map(move |b| [a, b])).collect();
        let mut turns = Vec::new();
        for (&squares, index) in placements.iter().flat_map(|it| (0..36).map(move |at| (it, at))) {
            let mut next = FruitPosition { squares, ..position.clone() };
            next.play([FruitAction::LEGAL[index / 6], FruitAction::LEGAL[index % 6]]);
            let place = |it: Coord| usize::from(it.x * height + it.y);
            let same =
                place(next.squares[0]) * usize::from(width * height) + place(next.squares[1]);
            turns.push(if next.left == position.left { Err(same) } else { Ok(self.value(&next)) });
        }
        let mut values = vec![f64::from(position.standing().signum()); placements.len()];
        loop {
            let backed_up = |turn: &[Result<f64, usize>]| {
                let payoff = |row: usize, column: usize| {
                    turn[6 * row + column].unwrap_or_else(|at| values[at])
                };
                Matrix::from_fn(6, 6, payoff).solve().value
            };
            let next: Vec<_> = turns.chunks(36).map(backed_up).collect();
            if next.iter().zip(&values).all(|(new, old)| (new - old).abs() < 1e-7) {
                return placements.into_iter().zip(next).collect();
            }
            values = next;
        }
    }

    /// What A's strategy gets against the best reply.
    fn guarantee(&mut self, position: &FruitPosition, strategy: &Strategy, sign: f64) -> f64 {
        let mut against = |reply: FruitAction| {
            let outcome = |&step: &FruitAction| {
                let mut next = position.clone();
                next.play(if sign > 0.0 { [step, reply] } else { [reply, step] });
                strategy[step as usize] * sign * self.value(&next)
            };
            FruitAction::LEGAL.iter().map(outcome).sum::<f64>()
        };
        FruitAction::LEGAL.iter().map(|&reply| against(reply)).fold(1.0, f64::min)
    }
}

#[test]
fn values_and_strategies_agree_with_plain_value_iteration() {
    let mut mixed = 0;
    for seed in 0..24 {
        let size = [[4, 3], [3, 4], [6, 2]][seed as usize % 3];
        let position = samples::small(seed, size, 5);
        let mut plain = PlainSolver::default();
        plain.value(&position);
        let mut values: Vec<_> =
            plain.0[&(position.left, position.halves)].iter().map(|(at, it)| (*at, *it)).collect();
        values.sort_by_key(|(squares, _)| squares.map(Coord::pair));
        for (squares, expected) in values {
            let position = FruitPosition { squares, ..position.clone() };
            let turn = solved(&position);
            let [lower, upper] = bounds(&position);
            let (value, [ours, theirs]) = turn.solve();
            assert!((value - expected).abs() < 2e-3, "{position}: {value}, not {expected}");
            assert!(
                (f64::from(lower) - 1e-4..f64::from(upper) + 1e-4).contains(&value),
                "{position}"
            );
            assert!(plain.guarantee(&position, &ours, 1.0) > expected - 2e-3, "{position}");
            assert!(plain.guarantee(&position, &theirs, -1.0) > -expected - 2e-3, "{position}");
            mixed += usize::from((value - value.round()).abs() > 0.01);
        }
    }
    assert!(mixed > 30, "only {mixed} positions needed mixing");
}

#[test]
fn wide_bounding_boxes_and_every_kernel_agree() {
    for seed in 0..6 {
        let position = samples::small(seed, [19, 2], 3);
        let position =
            FruitPosition { squares: [Coord { x: 0, y: 0 }, Coord { x: 18, y: 1 }], ..position };
        let expected = PlainSolver::default().value(&position);
        for kernel in InstructionSet::available() {
            let (value, _) = solve_within(&position, kernel, u64::MAX, 100).unwrap().solve();
            assert!((value - expected).abs() < 2e-3, "{position}, {kernel}");
        }
    }
}

#[test]
fn a_win_is_collected_from_an_opponent_that_only_waits() {
    let wins = (0..200).map(|seed| samples::small(seed, [7, 6], 4));
    let wins: Vec<_> = wins.filter(|it| it.standing() <= 0 && bounds(it)[0] == 1).collect();
    assert!(wins.len() > 5);
    for mut position in wins {
        while position.verdict().is_none() && position.standing() <= 0 {
            let (_, [strategy, _]) = solved(&position).solve();
            let step =
                FruitAction::LEGAL.iter().find(|&&step| strategy[step as usize] > 0.2).unwrap();
            position.play([*step, FruitAction::Pass]);
            assert!(position.idle < position.board.stall_limit(), "{position}");
        }
        assert!(position.standing() > 0, "{position}");
    }
}

#[test]
fn it_gives_up_at_either_limit() {
    let position = notation::parse("1.2.3.2.3/3...@...3/2.......3").unwrap();
    let kernel = InstructionSet::fastest();
    assert_eq!(solve_within(&position, kernel, 100, 100).unwrap_err(), SolverAbort::Limit);
    assert_eq!(solve_within(&position, kernel, u64::MAX, 0).unwrap_err(), SolverAbort::Memory);
    assert!(solved(&position).solve().0.abs() < 1e-3);
}
