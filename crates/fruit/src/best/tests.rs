use bytemuck::Zeroable;
use tetrarch_search::NodeCounter;

use super::search::RaceSearcher;
use super::*;
use crate::board::{FruitBoard, set_bits};
use crate::material::Material;
use crate::solver::{self, SolverBudget};
use crate::{bench, generator, notation, samples};

fn best(options: &str) -> RacePlayer {
    RacePlayer::from_options(&mut options.parse().unwrap(), &Resources::default()).unwrap()
}

fn decide(player: &mut RacePlayer, position: &FruitPosition, depth: u8) -> TurnDecision {
    player.decide(position, Limit::Depth(depth), &StopSignal::default())
}

fn endgames(games: u64, fruit: u32) -> impl Iterator<Item = FruitPosition> {
    let is_late = move |position: &FruitPosition| Material::of(position).live.count_ones() <= fruit;
    (0..games).filter_map(move |number| samples::game(number).into_iter().find(is_late))
}

/// Every target to the end, with no table and no pruning.
fn plain(board: &FruitBoard, race: &Race, reaction_lag: u8) -> i8 {
    let follow = |fruit| {
        let transition = race.after(board, fruit, reaction_lag);
        plain(board, &transition.race, reaction_lag) * if transition.is_swapped { -1 } else { 1 }
    };
    race.material.result().or_else(|| set_bits(race.material.live).map(follow).max()).unwrap()
}

#[test]
fn a_search_that_has_used_no_heuristic_equals_the_plain_one() {
    let network = RaceNetwork::built_in();
    let parameters = RaceParameters::default();
    let mut seen = [0; 3];
    let budget = SearchBudget::new(Limit::None, 1, &StopSignal::default());
    for position in endgames(300, 7) {
        let extractor = &FeatureExtractor::new(&position.board);
        let table = &TranspositionTable::new(1).unwrap();
        let cache = &EvalCache::new(8);
        let context =
            RaceContext { extractor, network: &network, cache, table, parameters: &parameters };
        let race = Race::of(&ReducedState::of(&position));
        let mut history = TargetHistory::zeroed();
        let mut searcher =
            RaceSearcher::new(Portable, context, &mut history, NodeCounter::new(&budget));
        let found = (1..30).find_map(|depth| {
            searcher.heuristic_count = 0;
            Some(searcher.value(&race, depth).unwrap()).filter(|_| searcher.heuristic_count == 0)
        });
        let expected = plain(&position.board, &race, parameters.reaction_lag as u8);
        assert_eq!(found.unwrap().clamp(-1.0, 1.0), f64::from(expected), "{position}");
        seen[(expected + 1) as usize] += 1;
    }
    assert!(seen.iter().all(|&count| count > 10), "{seen:?}");
}

#[test]
fn a_contested_fruit_is_split_stolen_or_conceded() {
    for (places, lead) in [("a=0,0 b=4,0", 0), ("a=0,0 b=3,0", -1), ("a=1,0 b=4,0", 1)] {
        let position = notation::parse(&format!("..1../1...1 {places}")).unwrap();
        let board = &position.board;
        let start = Race::of(&ReducedState::of(&position));
        let first = start.after(board, 1, 0);
        let transition =
            if first.race.material.is_live(1) { first.race.after(board, 1, 0) } else { first };
        let is_ours = (first.race == transition.race) != transition.is_swapped;
        let material =
            if is_ours { transition.race.material.swapped() } else { transition.race.material };
        assert_eq!((material.is_live(1), -material.leads[0]), (false, lead), "{places}");
    }
}

#[test]
fn it_mixes_as_the_solver_does_where_it_could_be_out_guessed() {
    let mut player = best("");
    let mut mixed = 0;
    let budget = SearchBudget::new(Limit::None, 1, &StopSignal::default());
    for position in (0..1500).map(|seed| samples::small(seed, [5, 4], 5)) {
        let solver_budget = SolverBudget::new(&budget, u64::MAX, 100);
        let turn = solver::solve(
            &position.board,
            &ReducedState::of(&position),
            player.kernel,
            solver_budget,
        )
        .unwrap();
        let (value, _) = turn.solve();
        if (value - value.round()).abs() < 0.1 {
            continue;
        }
        let decision = decide(&mut player, &position, 12);
        for column in 0..turn.steps[1].len() {
            let payoff = |(row, &step): (usize, &FruitAction)| {
                decision.strategy[step as usize] * turn.matrix.row(row)[column]
            };
            assert!(
                turn.steps[0].iter().enumerate().map(payoff).sum::<f64>() > value - 0.01,
                "{position}"
            );
        }
        mixed += usize::from(decision.strategy.iter().all(|&probability| probability < 0.95));
    }
    assert!(mixed >= 4, "it mixed in {mixed}");
}

#[test]
fn it_beats_an_opponent_that_waits_and_seldom_lets_the_game_stall() {
    let mut player = best("");
    let mut stalled = 0;
    for mut position in (0..40).map(generator::numbered) {
        player.new_game(Side::First, Seed(1), &StopSignal::default()).unwrap();
        while position.verdict().is_none() && position.idle < position.board.stall_limit() {
            let decision = decide(&mut player, &position, 3);
            position.play([player.sample_action(&position, &decision), FruitAction::Pass]);
        }
        assert!(position.verdict().unwrap_or(position.standing()) > 0, "{position}");
        stalled += usize::from(position.verdict().is_none());
    }
    assert!(stalled <= 3, "{stalled} games stalled");
}

#[test]
fn it_takes_anything_before_a_stall_loses_the_game() {
    let position = |idle| {
        notation::parse(&format!("2..../...../...../....1 a=1,0 b=0,0 held=0,0/0,2 idle={idle}"))
            .unwrap()
    };
    assert_eq!(decide(&mut best(""), &position(0), 5).strategy[FruitAction::West as usize], 0.0);
    assert_eq!(decide(&mut best(""), &position(15), 5).strategy, FruitAction::West.pure_strategy());
}

#[test]
fn every_kernel_decides_alike_and_threads_agree_on_a_solved_race() {
    let with = |resources| {
        RacePlayer::from_options(&mut "solving=0".parse().unwrap(), &resources).unwrap()
    };
    for position in samples::game(7).into_iter().step_by(6) {
        let on =
            |kernel| decide(&mut with(Resources { kernel, ..Resources::default() }), &position, 4);
        let decisions: Vec<_> = InstructionSet::available().into_iter().map(on).collect();
        assert!(decisions.iter().all(|decision| *decision == decisions[0]), "{position}");
    }
    for position in endgames(20, 6) {
        let on = |threads| {
            decide(&mut with(Resources { threads, ..Resources::default() }), &position, 40)
        };
        assert!((on(1).value - on(3).value).abs() < 0.1, "{position}");
    }
}

#[test]
fn the_edition_is_that_of_the_search() {
    let stop = StopSignal::default();
    let parts = bench::parts(&"best".parse().unwrap(), &Resources::default(), &stop).unwrap();
    let (_, mut search) = parts.into_iter().find(|(name, _)| *name == "search").unwrap();
    assert_eq!(search(), BENCH_NODES, "the search has changed, so BENCH_NODES must");
}
