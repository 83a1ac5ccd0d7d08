use super::*;
use crate::{notation, samples};

fn paranoid(options: &str) -> Paranoid {
    Paranoid::from_options(&mut options.parse().unwrap()).unwrap()
}

fn decide(position: &str, limit: Limit) -> ParanoidDecision {
    paranoid("").decide(&notation::parse(position).unwrap(), limit, &StopSignal::default())
}

fn candidates(position: &FruitPosition, side: usize) -> Vec<FruitAction> {
    use FruitAction::*;
    let board = &position.board;
    let square = position.squares[side];
    let steps = match position.last[side] {
        last @ (East | West) => vec![North, South, last],
        last @ (North | South) => vec![last],
        _ => vec![North, South, East, West],
    };
    let steps = steps.into_iter().filter(|&step| board.after(square, step) != square);
    board.fruit_at(square, position.left).map(|_| Take).into_iter().chain(steps).collect()
}

fn score(evaluator: &evaluator::ParanoidEvaluator, position: &FruitPosition) -> f64 {
    let FruitPosition { board, left, halves, squares, .. } = position;
    evaluator.score(board, &evaluator.types(board, *left, halves), *squares)
}

/// The search as its description has it, on the referee's positions.
fn plain(
    evaluator: &evaluator::ParanoidEvaluator,
    position: &FruitPosition,
    depth: u8,
    count: &mut u64,
) -> (FruitAction, f64) {
    let ours = candidates(position, 0);
    let mut theirs = candidates(position, 1);
    theirs.extend(theirs.is_empty().then_some(FruitAction::Pass));
    let mut best = (ours.first().copied().unwrap_or(FruitAction::Pass), f64::NEG_INFINITY);
    for own in ours {
        let mut worst = f64::INFINITY;
        for &other in &theirs {
            let mut next = position.clone();
            next.play([own, other]);
            let mut value = score(evaluator, &next);
            if depth > 1 {
                value = plain(evaluator, &next, depth - 1, count).1
                    + libm::pow(0.1, depth.into()) * value;
            }
            worst = worst.min(value);
            *count += 1;
            if worst <= best.1 {
                break;
            }
        }
        if worst > best.1 {
            best = (own, worst);
        }
    }
    best
}

#[test]
fn the_search_equals_the_plain_one() {
    let mut player = paranoid("");
    for (index, position) in (0..12).flat_map(samples::game).enumerate() {
        let depth = 1 + index as u8 % 5;
        let mut nodes = 0;
        let left = fruit_at_root(&position);
        let last = [position.last[0], FruitAction::Pass];
        let root = FruitPosition { left, last, ..position.clone() };
        let (step, value) = plain(player.0.evaluator_for(&root.board), &root, depth, &mut nodes);
        let found = player.decide(&position, Limit::Depth(depth), &StopSignal::default());
        assert_eq!(
            found,
            ParanoidDecision { step, value: Some(value), depth, nodes },
            "{position}"
        );
    }
}

#[test]
fn the_terms_add_up_to_the_score() {
    let mut player = paranoid("won=2,lead=0.7,distance=3,reach=2,need=0.5,gap=0,damping=1");
    for position in (0..12).flat_map(samples::game) {
        let score = score(player.0.evaluator_for(&position.board), &position);
        assert!((player.evaluation(&position).score() - score).abs() < 1e-12, "{position}");
    }
}

#[test]
fn a_score_is_the_formula() {
    let position = notation::parse("2...3 a=1,0 b=4,0 held=1,1,0.5/0,1,0.5").unwrap();
    let expected = 1.0 + 0.5 * (1.0 / 2.0 - 1.0 / 5.0) / 3.0 + 0.5 * (1.0 / 4.0 - 1.0) / 3.0;
    assert!((paranoid("").evaluation(&position).score() - expected).abs() < 1e-12);
}

#[test]
fn a_run_that_has_met_the_wall_passes() {
    let stuck = "@..../...../1.222 last=NP";
    assert_eq!(decide(stuck, Limit::Depth(5)).value, Some(f64::NEG_INFINITY));
    assert_eq!(decide(stuck, Limit::Nodes(100_000)).step, FruitAction::Pass);
}

#[test]
fn deepening_starts_at_five_and_ends_at_a_win() {
    let won = decide("1..../...../...../...../..... a=1,0 b=4,4", Limit::None);
    assert_eq!((won.step, won.value, won.depth), (FruitAction::West, Some(f64::INFINITY), 5));
    let hurried = decide("1.2../..2../...../.2.../....@", Limit::Nodes(10));
    assert_eq!((hurried.step, hurried.value), (FruitAction::Pass, None));
}
