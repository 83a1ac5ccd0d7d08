use tetrarch_core::Observation;
use tetrarch_core::cpu::Portable;

use super::*;
use crate::direction::Direction::{East, West};
use crate::maze::catalogue;
use crate::referee::CaptureReferee;
use crate::rules::CaptureRules;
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
