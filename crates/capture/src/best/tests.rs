use tetrarch_core::Observation;
use tetrarch_core::cpu::Portable;

use super::commitment::Commitment;
use super::rollout_policy::RolloutPolicy;
use super::*;
use crate::attacker::{Attacker, AttackerSettings};
use crate::direction::Direction::{East, West};
use crate::maze::catalogue;
use crate::maze::random::Flavour;
use crate::referee::CaptureReferee;
use crate::rules::{CaptureRules, CaptureState};
use crate::test_position::TestPosition;

fn best(kernel: InstructionSet) -> PuctTeam {
    PuctTeam::from_options(&mut Options::default(), kernel).unwrap()
}

/// The action and the notes of a fresh team that sees only this view.
fn answer(view: &AgentView, kernel: InstructionSet) -> (Direction, Notes) {
    let mut team = best(kernel);
    let decision = team.decide(view, Limit::Nodes(3000), &StopSignal::default());
    (decision.action, team.notes(view, &decision))
}

#[test]
fn moving_a_hidden_opponent_changes_nothing() {
    let maze = catalogue::find("harbour").unwrap().1;
    let stop = StopSignal::default();
    // Blue's agent 1 walks the other way, or not at all. Its own sonar reading is kept the same.
    let mut referees = [(); 2]
        .map(|()| CaptureReferee::new(Arc::clone(&maze), CaptureRules::default(), 1200, Seed(2)));
    let mut teams = [(); 2].map(|()| best(InstructionSet::fastest()));
    for team in teams.iter_mut() {
        team.observe(referees[0].reveal(0));
    }
    let mut times_apart = 0;
    for ply in 0..60 {
        let views = referees.each_mut().map(|referee| referee.observe_mover().clone());
        if views[0].side() == Side::Second {
            referees[0].play(Direction::Stop);
            referees[1].play(if views[1].agent == 1 && ply < 16 {
                Direction::South
            } else {
                Direction::Stop
            });
            continue;
        }
        times_apart += u32::from(referees[0].true_state != referees[1].true_state);
        let views = [&views[0], &AgentView { sonar: views[0].sonar, ..views[1].clone() }];
        assert_eq!(views[0].to_json(), views[1].to_json());
        let answers = [0, 1].map(|world| {
            let decision = teams[world].decide(views[world], Limit::Nodes(2000), &stop);
            (decision.action, teams[world].notes(views[world], &decision))
        });
        assert_eq!(answers[0], answers[1]);
        for referee in referees.iter_mut() {
            referee.play(answers[0].0);
        }
    }
    assert!(times_apart > 25);
}

#[test]
fn every_kernel_finds_the_same() {
    let maze = catalogue::find("orchard").unwrap().1;
    let stop = StopSignal::default();
    let mut referee = CaptureReferee::new(maze, CaptureRules::default(), 300, Seed(4));
    let mut teams = [(); 2].map(|()| best(InstructionSet::fastest()));
    while !referee.true_state.is_over {
        let view = referee.observe_mover();
        if view.state.moves_left.is_multiple_of(50) {
            let expected = answer(view, InstructionSet::Portable(Portable));
            for it in InstructionSet::available() {
                assert_eq!(answer(view, it), expected);
            }
        }
        let action = teams[view.side().index()].decide(view, Limit::Depth(1), &stop).action;
        referee.play(action);
    }
}

#[test]
fn it_leaves_a_dot_in_a_dead_end_while_it_still_can() {
    let position = |ghost: &str| {
        let mut position = TestPosition::new(&format!(
            "%%%%%%%%%%%%%%%%%%%%%%%%
             %.....       {ghost}%
             %.%%%%%%%%% % %%%%%%%% %
             %.........% % a..%%%%% %
             %.%%%%%%%%% %%%%%%%%%% %
             %13.....       ......24%
             %%%%%%%%%%%%%%%%%%%%%%%%"
        ));
        position.state.agents[0].carrying = 6;
        position
    };
    assert_eq!(
        answer(position("    b.....").referee().observe_mover(), InstructionSet::fastest()).0,
        West
    );
    let mut scared = position("    b.....");
    scared.state.agents[1].scared = 35;
    scared.state.agents[3].scared = 35;
    assert_eq!(answer(scared.referee().observe_mover(), InstructionSet::fastest()).0, East);
}

#[test]
fn it_banks_a_winning_dot_on_its_last_move() {
    let mut position =
        TestPosition::new("%%%%%%%%%%%%%%%%%%%%\n%13.......a......24%\n%%%%%%%%%%%%%%%%%%%%");
    position.state.agents[0].carrying = 1;
    position.state.moves_left = 3;
    assert_eq!(answer(position.referee().observe_mover(), InstructionSet::fastest()).0, West);
}

/// Calls `check` with each position of some games of a reckless team against the policy, and the
/// move that is then played.
fn for_each_move(mut check: impl FnMut(&mut CaptureReferee, Direction)) {
    let mut options = "attackers=2,alert=off,load=8".parse().unwrap();
    let settings = AttackerSettings::from_options(&mut options).unwrap();
    for seed in 1..=8 {
        let maze = Arc::new(Flavour::Rmit.maze(&[seed]));
        let mut referee = CaptureReferee::new(maze, CaptureRules::default(), 800, Seed(1));
        let mut attacker = Attacker::new(settings, Seed(1));
        let mut team = best(InstructionSet::fastest());
        while !referee.true_state.is_over {
            let view = referee.observe_mover();
            let action = match view.side() {
                Side::First => team.decide(view, Limit::Depth(1), &StopSignal::default()).action,
                Side::Second => attacker.plan(view).action(view),
            };
            check(&mut referee, action);
            referee.play(action);
        }
    }
}

fn item_index(view: &AgentView) -> ItemIndex {
    ItemIndex::new(Arc::new(MazeTables::new(Arc::clone(&view.maze))), view.rules)
}

#[test]
fn the_searchs_world_follows_the_referee_and_keeps_as_many_dots() {
    let mut followed: Option<(ItemIndex, SearchWorld)> = None;
    let mut has_dropped = false;
    let mut drops = 0;
    for_each_move(|referee, action| {
        let view = referee.reveal(0);
        if !view.has_last_move {
            let mut index = item_index(view);
            let world = index.world(view, view.state);
            followed = (index.unlisted == [0; 2]).then_some((index, world));
            has_dropped = false;
        }
        // Dropped dots land on other cells than the referee's, so the two then part.
        let Some((index, world)) = followed.as_mut().filter(|_| !has_dropped) else { return };
        assert_eq!(world.state, view.state);
        for side in Side::BOTH {
            let dots = world.gone[side.index()].iter().filter(|&&gone| gone == 0).count();
            assert_eq!(dots, view.dots_for(side).count());
        }
        has_dropped = !view.items.changes.dropped.is_empty();
        drops += u32::from(has_dropped);
        index.play(world, action);
    });
    assert!(drops > 0);
}

#[test]
fn cached_priors_are_near_the_policys_own() {
    let kernel = Portable;
    let parameters = PuctParameters::default();
    let mut current = None;
    let (mut hits, mut error) = (0, 0.0);
    for_each_move(|referee, _| {
        let view = referee.reveal(0);
        if !view.has_last_move {
            let networks = PolicyValueNetworks::built_in();
            let evaluator = PolicyValueEvaluator::new(item_index(view), networks);
            current = Some((evaluator, RolloutPolicy::default()));
        }
        let (evaluator, policy) = current.as_mut().unwrap();
        let world = evaluator.item_index.world(view, view.state);
        // Each successor is looked up in turn, so a far agent's step is answered from the cache.
        for &action in view.maze.legal(world.state.agents[world.state.mover()].cell) {
            let next = evaluator.item_index.after(&world, action);
            policy.restart_count(0);
            let cached = policy.priors(kernel, evaluator, &parameters, &next, None);
            let exact =
                move_probabilities(kernel, evaluator, &next, parameters.inverse_temperature);
            assert!(cached[exact.len()..].iter().all(|&prior| prior == 0.0));
            let distance: f32 = exact.iter().zip(cached).map(|(a, b)| (a - b).abs() / 2.0).sum();
            if policy.nodes() == 0 {
                hits += 1;
                error += distance;
            } else {
                assert_eq!(distance, 0.0);
            }
        }
    });
    assert!(hits > 1000 && error < 0.1 * hits as f32, "{error} in {hits}");
}

#[test]
fn a_commitment_leads_on_until_its_steps_are_used() {
    let position =
        TestPosition::new("%%%%%%%%%%%%%%%%%%%%\n%13 a  .........24 %\n%%%%%%%%%%%%%%%%%%%%");
    let maze = &position.maze;
    let tables = MazeTables::new(Arc::clone(maze));
    let here = position.state.agents[0].cell;
    let after = CaptureState { mover: 1, moves_left: 1203, ..position.state };
    let place = |action| maze.legal(here).iter().position(|&it| it == action).unwrap();
    for (max_steps, leads_on) in [(0, false), (1, true)] {
        let mut priors = [0.0; 5];
        priors[place(West)] = 1.0;
        let commitment = Commitment::new(maze.step(here, West), &after, max_steps);
        commitment.bias(&tables, &position.state, &mut priors);
        assert_eq!(priors[place(East)] > priors[place(West)], leads_on);
    }
}

#[test]
fn the_policy_sharpens_the_belief() {
    let maze = catalogue::find("orchard").unwrap().1;
    let mut referee = CaptureReferee::new(maze, CaptureRules::default(), 400, Seed(3));
    let mut teams = [(); 2].map(|()| best(InstructionSet::fastest()));
    let mut rough = Belief::default();
    teams[0].observe(referee.reveal(0));
    rough.update(referee.reveal(0));
    let mut errors = [0.0; 2];
    while !referee.true_state.is_over {
        let truth = referee.true_state.agents[1].cell;
        let view = referee.observe_mover();
        let team = &mut teams[view.side().index()];
        let action = team.decide(view, Limit::Depth(1), &StopSignal::default()).action;
        if view.side() == Side::First {
            rough.update(view);
            rough.chosen = Some(action);
            for (error, belief) in errors.iter_mut().zip([&team.belief, &rough]) {
                let cells = belief.distribution(1);
                assert!(cells.iter().any(|&(cell, _)| cell == truth));
                for &(cell, probability) in cells {
                    *error += probability * f32::from(view.maze.distance(cell, truth));
                }
            }
        }
        referee.play(action);
    }
    assert!(errors[0] < errors[1], "{errors:?}");
}
