use tetrarch_core::cpu::Portable;

use super::*;
use crate::direction::Direction::{East, West};
use crate::maze::catalogue;
use crate::referee::Contest;
use crate::rules::Rules;
use crate::scene::Scene;

fn best(kernel: InstructionSet) -> Best {
    Best::from_options(&mut Options::default(), kernel).unwrap()
}

/// The action and the notes of a fresh team that sees only this view.
fn answer(view: &View, kernel: InstructionSet) -> (Direction, Notes) {
    let mut team = best(kernel);
    let decision = team.decide(view, Limit::Nodes(3000), &StopSignal::default());
    (decision.action, team.notes(view, &decision))
}

#[test]
fn moving_a_hidden_opponent_changes_nothing() {
    let (maze, stop) = (catalogue::find("harbour").unwrap().1, StopSignal::default());
    // Blue's agent 1 walks the other way, or not at all. Its own sonar reading is kept the same.
    let mut contests =
        [(); 2].map(|()| Contest::new(Arc::clone(&maze), Rules::default(), 1200, Seed(2)));
    let mut teams = [(); 2].map(|()| best(InstructionSet::fastest()));
    teams.iter_mut().for_each(|team| team.take_in(contests[0].reveal(0)));
    let mut times_apart = 0;
    for ply in 0..60 {
        let views = contests.each_mut().map(|contest| contest.look().clone());
        if views[0].side() == Side::Second {
            contests[0].play(Direction::Stop);
            contests[1].play(if views[1].agent == 1 && ply < 16 {
                Direction::South
            } else {
                Direction::Stop
            });
            continue;
        }
        times_apart += u32::from(contests[0].truth != contests[1].truth);
        let views = [&views[0], &View { sonar: views[0].sonar, ..views[1].clone() }];
        assert_eq!(crate::json::write_view(views[0]), crate::json::write_view(views[1]));
        let answers = [0, 1].map(|world| {
            let decision = teams[world].decide(views[world], Limit::Nodes(2000), &stop);
            (decision.action, teams[world].notes(views[world], &decision))
        });
        assert_eq!(answers[0], answers[1]);
        contests.iter_mut().for_each(|contest| contest.play(answers[0].0));
    }
    assert!(times_apart > 25);
}

#[test]
fn every_kernel_finds_the_same() {
    let (maze, stop) = (catalogue::find("orchard").unwrap().1, StopSignal::default());
    let mut contest = Contest::new(maze, Rules::default(), 300, Seed(4));
    let mut teams = [(); 2].map(|()| best(InstructionSet::fastest()));
    while !contest.truth.is_over {
        let view = contest.look();
        if view.pieces.moves_left.is_multiple_of(50) {
            let expected = answer(view, InstructionSet::Portable(Portable));
            InstructionSet::available()
                .into_iter()
                .for_each(|it| assert_eq!(answer(view, it), expected));
        }
        let action = teams[view.side().index()].decide(view, Limit::Depth(1), &stop).action;
        contest.play(action);
    }
}

#[test]
fn it_leaves_a_dot_in_a_dead_end_while_it_still_can() {
    let scene = |ghost: &str| {
        let mut scene = Scene::new(&format!(
            "%%%%%%%%%%%%%%%%%%%%%%%%
             %.....       {ghost}%
             %.%%%%%%%%% % %%%%%%%% %
             %.........% % a..%%%%% %
             %.%%%%%%%%% %%%%%%%%%% %
             %13.....       ......24%
             %%%%%%%%%%%%%%%%%%%%%%%%"
        ));
        scene.pieces.pawns[0].carrying = 6;
        scene
    };
    assert_eq!(answer(scene("    b.....").contest().look(), InstructionSet::fastest()).0, West);
    let mut scared = scene("    b.....");
    (scared.pieces.pawns[1].scared, scared.pieces.pawns[3].scared) = (35, 35);
    assert_eq!(answer(scared.contest().look(), InstructionSet::fastest()).0, East);
}

#[test]
fn it_banks_a_winning_dot_on_its_last_move() {
    let mut scene = Scene::new("%%%%%%%%%%%%%%%%%%%%\n%13.......a......24%\n%%%%%%%%%%%%%%%%%%%%");
    (scene.pieces.pawns[0].carrying, scene.pieces.moves_left) = (1, 3);
    assert_eq!(answer(scene.contest().look(), InstructionSet::fastest()).0, West);
}
