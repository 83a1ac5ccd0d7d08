//! The corners of the rules, each in a small scene.

use super::*;
use crate::direction::Direction::{East, Stop, West};
use crate::scene::Scene;

/// Red has columns 1 to 5, and Blue 6 to 10. There are eleven dots, and those in `middle`.
fn scene(middle: &str) -> Scene {
    Scene::new(&format!("%%%%%%%%%%%%\n%1........2%\n%{middle}%\n%3..     .4%\n%%%%%%%%%%%%"))
}

impl Scene {
    fn play(&mut self, agent: u8, action: Direction) -> [Pawn; 4] {
        self.pieces.mover = agent;
        self.stock.forget_changes();
        self.pieces.play(&self.maze, self.rules, &mut self.stock, action);
        self.pieces.pawns
    }

    fn at_start(&self) -> [bool; 4] {
        std::array::from_fn(|agent| self.pieces.pawns[agent].cell == self.maze.starts[agent])
    }

    fn join(&mut self, agent: usize, other: usize) {
        self.put(agent, self.pieces.pawns[other].cell);
    }

    fn dropped(&self) -> Vec<[u8; 2]> {
        self.stock.changes.dropped.iter().map(|&cell| self.maze.place(cell)).collect()
    }
}

#[test]
fn dots_count_once_they_are_home_and_enough_end_the_game() {
    let mut scene = scene("    a.    ");
    assert_eq!(scene.play(0, East)[0].carrying, 1);
    assert_eq!((scene.play(0, Stop)[0].facing, scene.pieces.lead(Side::First)), (East, 0));
    assert_eq!((scene.play(0, West)[0].returned, scene.pieces.lead(Side::First)), (1, 1));
    for (returned, is_over) in [(3, false), (4, true)] {
        scene.play(0, East);
        scene.pieces.pawns[0].carrying = if returned == 3 { 2 } else { 1 };
        assert_eq!((scene.play(0, West)[0].returned, scene.pieces.is_over), (returned, is_over));
    }
}

#[test]
fn the_last_move_ends_the_game_and_a_load_counts_for_nothing() {
    let mut scene = scene("    a.    ");
    scene.pieces.moves_left = 1;
    scene.play(0, East);
    assert_eq!((scene.pieces.is_over, scene.pieces.lead(Side::First)), (true, 0));
}

#[test]
fn a_capsule_is_eaten_before_the_ghost_on_it_and_sets_both_timers() {
    let mut scene = scene("     ao   ");
    scene.put(1, scene.marked('o').unwrap());
    scene.pieces.pawns[3].scared = 7;
    assert_eq!(scene.play(0, East).map(|pawn| pawn.scared), [0, 0, 0, 40]);
    assert_eq!(scene.at_start(), [false, true, true, true]);
    assert_eq!((scene.play(2, Stop)[3].scared, scene.play(3, Stop)[3].scared), (40, 39));
}

#[test]
fn two_ghosts_are_met_in_the_order_of_their_indices() {
    for (timers, at_start) in [
        ([0, 9], [true, false, true, false]),
        ([9, 0], [true, true, true, false]),
        ([9, 9], [false, true, true, true]),
    ] {
        let mut scene = scene("     ab   ");
        scene.join(3, 1);
        [scene.pieces.pawns[1].scared, scene.pieces.pawns[3].scared] = timers;
        scene.play(0, East);
        assert_eq!(scene.at_start(), at_start, "{timers:?}");
    }
}

#[test]
fn a_ghost_kills_two_or_with_timer_one_is_eaten_once() {
    for (timer, at_start) in [(0, [true, false, true, true]), (1, [false, true, false, true])] {
        let mut scene = scene("     ab   ");
        scene.join(2, 0);
        scene.pieces.pawns[1].scared = timer;
        scene.play(1, West);
        assert_eq!(scene.at_start(), at_start);
    }
}

#[test]
fn a_ghost_that_respawns_on_its_own_move_kills_whoever_comes_later_in_the_order() {
    for (eater, squatter, is_killed) in [(0, 2, true), (2, 0, false)] {
        let mut scene = scene("     xb   ");
        scene.put(eater, scene.marked('x').unwrap());
        scene.put(squatter, scene.maze.starts[1]);
        scene.pieces.pawns[1].scared = 5;
        scene.play(1, West);
        assert_eq!(scene.at_start()[squatter], is_killed);
        scene.play(1, Stop);
        assert!(scene.at_start()[squatter]);
    }
}

#[test]
fn a_scared_carrier_deposits_before_it_is_eaten() {
    let mut scene = scene("    ba    ");
    (scene.pieces.pawns[0].carrying, scene.pieces.pawns[0].scared) = (2, 9);
    let pawn = scene.play(0, West)[0];
    assert_eq!((pawn.returned, pawn.scared, scene.at_start()[0]), (2, 0, true));
}

#[test]
fn dropped_dots_pass_over_the_other_half_and_whatever_is_there() {
    let mut scene = scene("    a.od  ");
    scene.put(1, scene.maze.cell_at(6, 2).unwrap());
    (scene.pieces.pawns[0].carrying, scene.pieces.pawns[0].scared) = (2, 9);
    let pawn = scene.play(0, East)[0];
    assert_eq!((pawn.carrying, pawn.scared, pawn.is_pacman, pawn.facing), (0, 0, false, Stop));
    assert_eq!(scene.dropped(), [[6, 1], [7, 1], [8, 1]]);
}

#[test]
fn dots_without_room_leave_the_game() {
    let mut scene = Scene::new("%%%%%%%%%%\n%13..ab24%\n%%%%%%%%%%");
    scene.pieces.pawns[0].carrying = 5;
    assert_eq!(scene.play(0, East)[0].carrying, 0);
    assert_eq!(scene.dropped(), [[5, 1], [7, 1]]);
}

#[test]
fn under_berkeley_rules_a_deposit_eats_at_home_while_agent_3_is_a_pacman() {
    for (rules, invader, carrying) in
        [(Rules::Berkeley, 3, 1), (Rules::Berkeley, 1, 0), (Rules::Maintained, 3, 0)]
    {
        let mut scene = scene("x   .a    ");
        scene.put(invader, scene.marked('x').unwrap());
        (scene.rules, scene.pieces.pawns[0].carrying) = (rules, 1);
        assert_eq!(scene.play(0, West)[0].carrying, carrying);
        assert_eq!(scene.play(0, Stop)[0].returned, 1 + carrying);
    }
}

#[test]
fn under_berkeley_rules_a_capsule_on_blues_first_column_is_reds_and_the_threshold_rounds_down() {
    for (rules, timer, threshold) in [(Rules::Maintained, 40, 4), (Rules::Berkeley, 0, 3)] {
        let mut scene = scene("    ao    ");
        scene.rules = rules;
        assert_eq!(
            (scene.play(0, East)[1].scared, rules.threshold(&scene.maze)),
            (timer, threshold)
        );
    }
}
