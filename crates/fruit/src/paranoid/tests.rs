use super::*;
use crate::{notation, samples};

fn paranoid(options: &str) -> Paranoid {
    Paranoid::from_options(&mut options.parse().unwrap()).unwrap()
}

fn decide(position: &str, limit: Limit) -> Decision {
    paranoid("").decide(&notation::parse(position).unwrap(), limit, &StopSignal::default())
}

fn candidates(position: &Position, side: usize) -> Vec<Step> {
    use Step::*;
    let (board, square) = (&position.board, position.squares[side]);
    let steps = match position.last[side] {
        last @ (East | West) => vec![North, South, last],
        last @ (North | South) => vec![last],
        _ => vec![North, South, East, West],
    };
    let steps = steps.into_iter().filter(|&step| board.after(square, step) != square);
    board.fruit_at(square, position.left).map(|_| Take).into_iter().chain(steps).collect()
}

fn score(scorer: &scorer::Scorer, position: &Position) -> f64 {
    let Position { board, left, halves, squares, .. } = position;
    scorer.score(board, &scorer.types(board, *left, halves), *squares)
}

/// The search as its description has it, on the referee's positions.
fn plain(scorer: &scorer::Scorer, position: &Position, depth: u8, count: &mut u64) -> (Step, f64) {
    let (ours, mut theirs) = (candidates(position, 0), candidates(position, 1));
    theirs.extend(theirs.is_empty().then_some(Step::Pass));
    let mut best = (ours.first().copied().unwrap_or(Step::Pass), f64::NEG_INFINITY);
    for own in ours {
        let mut worst = f64::INFINITY;
        for &other in &theirs {
            let mut next = position.clone();
            next.play([own, other]);
            let mut worth = score(scorer, &next);
            if depth > 1 {
                worth =
                    plain(scorer, &next, depth - 1, count).1 + libm::pow(0.1, depth.into()) * worth;
            }
            (worst, *count) = (worst.min(worth), *count + 1);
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
        let (depth, mut nodes) = (1 + index as u8 % 5, 0);
        let (left, last) = (fruit_at_root(&position), [position.last[0], Step::Pass]);
        let root = Position { left, last, ..position.clone() };
        let (step, value) = plain(player.0.scorer_for(&root.board), &root, depth, &mut nodes);
        let found = player.decide(&position, Limit::Depth(depth), &StopSignal::default());
        assert_eq!(found, Decision { step, value: Some(value), depth, nodes }, "{position}");
    }
}

#[test]
fn the_terms_add_up_to_the_score() {
    let mut player = paranoid("won=2,lead=0.7,distance=3,reach=2,need=0.5,gap=0,damping=1");
    for position in (0..12).flat_map(samples::game) {
        let score = score(player.0.scorer_for(&position.board), &position);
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
    assert_eq!(decide(stuck, Limit::Nodes(100_000)).step, Step::Pass);
}

#[test]
fn deepening_starts_at_five_and_ends_at_a_win() {
    let won = decide("1..../...../...../...../..... a=1,0 b=4,4", Limit::None);
    assert_eq!((won.step, won.value, won.depth), (Step::West, Some(f64::INFINITY), 5));
    let hurried = decide("1.2../..2../...../.2.../....@", Limit::Nodes(10));
    assert_eq!((hurried.step, hurried.value), (Step::Pass, None));
}
