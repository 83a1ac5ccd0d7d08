//! What the selective search may call proved.

use tetrarch_core::{Certainty, Game, Limit, Score, Solver, StopSignal};
use tetrarch_search::LmrTree;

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

#[test]
fn only_moves_that_lose_at_once_are_dropped() {
    let (engine, mut data, mut dropped) = (engine(), NnueThreadData::default(), 0);
    for position in reference::small_positions(6000) {
        let (board, draws) = (&position.board, &DrawDetector::new(&position));
        let LoaEngine { networks, cache, selectivity, .. } = &engine;
        let network = networks.for_size(board.size);
        let tree = NnueTree { kernel: Portable, network, cache, draws, selectivity };
        let value = |&mv: &LoaMove| -reference::minimax(&position.play(mv), 1, &|_| Score::ZERO);
        let (all, mut kept) = (position.legal_moves(), position.legal_moves());
        // The search ends at a win in one, before it lists any moves.
        if certain_result(Portable, &mut data.connectivity_cache, board, &draws.rules, None)
            .is_some()
        {
            continue;
        }
        tree.drop_losing_moves(&mut data, board, 0, &mut kept);
        assert_eq!(kept.iter().map(value).max(), all.iter().map(value).max(), "{position}");
        for mv in all.iter().filter(|mv| !kept.contains(mv)) {
            assert!(value(mv).is_loss(), "{position}: {mv}");
            dropped += 1;
        }
    }
    assert!(dropped > 1000, "only {dropped} cases");
}
