//! What the selective search may call proved.

use tetrarch_core::{Certainty, Game, Limit, Solver, StopSignal};

use super::*;
use crate::reference;
use crate::solver::LoaSolver;

fn engine() -> LoaEngine {
    LoaEngine::new(&mut Options::default(), &Resources::default()).unwrap()
}

#[test]
fn the_solver_confirms_every_proof_wherever_the_search_is_cut_short() {
    let mut engine = engine();
    let stop = StopSignal::default();
    let mut solver = LoaSolver::new(&mut Options::default(), &Resources::default()).unwrap();
    let mut proofs = 0;
    for position in reference::small_positions(120) {
        let mut claims = Vec::new();
        for step in 1..50 {
            engine.new_game(Seed(0));
            let choice = engine.choose(&position, &Request::new(Limit::Nodes(step * step), &stop));
            if choice.certainty == Certainty::Proved && !claims.contains(&choice.score) {
                claims.push(choice.score);
            }
        }
        for claim in claims {
            let plies = claim.plies_to_end().unwrap();
            let truth = solver.solve(&position, &Request::new(Limit::Depth(plies as u8), &stop));
            let is_as_soon = truth.score.plies_to_end().is_some_and(|soonest| soonest <= plies);
            assert!(is_as_soon && truth.score.is_win() == claim.is_win(), "{position}: {claim}");
            proofs += usize::from(plies > 2);
        }
    }
    assert!(proofs > 20, "only {proofs} cases");
}

#[test]
fn a_win_that_a_draw_by_the_way_could_spoil_is_not_called_proved() {
    let problems = include_str!("../../bench/wins.txt");
    let problem = problems.lines().find(|line| !line.starts_with('#')).unwrap();
    let position: LoaPosition = problem.split('\t').next().unwrap().parse().unwrap();
    let stop = StopSignal::default();
    for (rules, certainty) in [("standard", Certainty::Proved), ("openspiel", Certainty::Heuristic)]
    {
        let position = LinesOfAction::under_rules(position.clone(), rules);
        let choice = engine().choose(&position, &Request::new(Limit::Nodes(200_000), &stop));
        assert_eq!((choice.score.is_win(), choice.certainty), (true, certainty), "{rules}");
    }
}
