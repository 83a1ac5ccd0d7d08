//! The corners of the rules, each in a small position.

use super::*;
use crate::direction::Direction::{East, Stop, West};
use crate::test_position::TestPosition;

/// Red has columns 1 to 5, and Blue 6 to 10. There are eleven dots, and those in `middle`.
fn position(middle: &str) -> TestPosition {
    TestPosition::new(&format!(
        "%%%%%%%%%%%%\n%1........2%\n%{middle}%\n%3..     .4%\n%%%%%%%%%%%%"
    ))
}

impl TestPosition {
    fn play(&mut self, agent: u8, action: Direction) -> [AgentState; 4] {
        self.state.mover = agent;
        self.items.forget_changes();
        self.state.play(&self.maze, self.rules, &mut self.items, action);
        self.state.agents
    }

    fn at_start(&self) -> [bool; 4] {
        std::array::from_fn(|agent| self.state.agents[agent].cell == self.maze.starts[agent])
    }

    fn join(&mut self, agent: usize, other: usize) {
        self.put(agent, self.state.agents[other].cell);
    }

    fn dropped(&self) -> Vec<[u8; 2]> {
        self.items.changes.dropped.iter().map(|&cell| self.maze.place(cell)).collect()
    }
}

#[test]
fn dots_count_once_they_are_home_and_enough_end_the_game() {
    let mut position = position("    a.    ");
    assert_eq!(position.play(0, East)[0].carrying, 1);
    assert_eq!((position.play(0, Stop)[0].facing, position.state.lead(Side::First)), (East, 0));
    assert_eq!((position.play(0, West)[0].returned, position.state.lead(Side::First)), (1, 1));
    for (returned, is_over) in [(3, false), (4, true)] {
        position.play(0, East);
        position.state.agents[0].carrying = if returned == 3 { 2 } else { 1 };
        assert_eq!(
            (position.play(0, West)[0].returned, position.state.is_over),
            (returned, is_over)
        );
    }
}

#[test]
fn the_last_move_ends_the_game_and_a_load_counts_for_nothing() {
    let mut position = position("    a.    ");
    position.state.moves_left = 1;
    position.play(0, East);
    assert_eq!((position.state.is_over, position.state.lead(Side::First)), (true, 0));
}

#[test]
fn a_capsule_is_eaten_before_the_ghost_on_it_and_sets_both_timers() {
    let mut position = position("     ao   ");
    position.put(1, position.marked('o').unwrap());
    position.state.agents[3].scared = 7;
    assert_eq!(position.play(0, East).map(|agent_state| agent_state.scared), [0, 0, 0, 40]);
    assert_eq!(position.at_start(), [false, true, true, true]);
    assert_eq!((position.play(2, Stop)[3].scared, position.play(3, Stop)[3].scared), (40, 39));
}

#[test]
fn two_ghosts_are_met_in_the_order_of_their_indices() {
    for (timers, at_start) in [
        ([0, 9], [true, false, true, false]),
        ([9, 0], [true, true, true, false]),
        ([9, 9], [false, true, true, true]),
    ] {
        let mut position = position("     ab   ");
        position.join(3, 1);
        [position.state.agents[1].scared, position.state.agents[3].scared] = timers;
        position.play(0, East);
        assert_eq!(position.at_start(), at_start, "{timers:?}");
    }
}

#[test]
fn a_ghost_kills_two_or_with_timer_one_is_eaten_once() {
    for (timer, at_start) in [(0, [true, false, true, true]), (1, [false, true, false, true])] {
        let mut position = position("     ab   ");
        position.join(2, 0);
        position.state.agents[1].scared = timer;
        position.play(1, West);
        assert_eq!(position.at_start(), at_start);
    }
}

#[test]
fn a_ghost_that_respawns_on_its_own_move_kills_whoever_comes_later_in_the_order() {
    for (eater, squatter, is_killed) in [(0, 2, true), (2, 0, false)] {
        let mut position = position("     xb   ");
        position.put(eater, position.marked('x').unwrap());
        position.put(squatter, position.maze.starts[1]);
        position.state.agents[1].scared = 5;
        position.play(1, West);
        assert_eq!(position.at_start()[squatter], is_killed);
        position.play(1, Stop);
        assert!(position.at_start()[squatter]);
    }
}

#[test]
fn a_scared_carrier_deposits_before_it_is_eaten() {
    let mut position = position("    ba    ");
    position.state.agents[0].carrying = 2;
    position.state.agents[0].scared = 9;
    let agent_state = position.play(0, West)[0];
    assert_eq!((agent_state.returned, agent_state.scared, position.at_start()[0]), (2, 0, true));
}

#[test]
fn dropped_dots_pass_over_the_other_half_and_whatever_is_there() {
    let mut position = position("    a.od  ");
    position.put(1, position.maze.cell_at(6, 2).unwrap());
    position.state.agents[0].carrying = 2;
    position.state.agents[0].scared = 9;
    let agent_state = position.play(0, East)[0];
    assert_eq!(
        (agent_state.carrying, agent_state.scared, agent_state.is_pacman, agent_state.facing),
        (0, 0, false, Stop)
    );
    assert_eq!(position.dropped(), [[6, 1], [7, 1], [8, 1]]);
}

#[test]
fn dots_without_room_leave_the_game() {
    let mut position = TestPosition::new("%%%%%%%%%%\n%13..ab24%\n%%%%%%%%%%");
    position.state.agents[0].carrying = 5;
    assert_eq!(position.play(0, East)[0].carrying, 0);
    assert_eq!(position.dropped(), [[5, 1], [7, 1]]);
}

#[test]
fn under_berkeley_rules_a_deposit_eats_at_home_while_agent_3_is_a_pacman() {
    for (rules, invader, carrying) in [
        (CaptureRules::BERKELEY, 3, 1),
        (CaptureRules::BERKELEY, 1, 0),
        (CaptureRules::MAINTAINED, 3, 0),
    ] {
        let mut position = position("x   .a    ");
        position.put(invader, position.marked('x').unwrap());
        position.rules = rules;
        position.state.agents[0].carrying = 1;
        assert_eq!(position.play(0, West)[0].carrying, carrying);
        assert_eq!(position.play(0, Stop)[0].returned, 1 + carrying);
    }
}

#[test]
fn under_berkeley_rules_a_capsule_on_blues_first_column_is_reds_and_the_threshold_rounds_down() {
    for (rules, timer, threshold) in
        [(CaptureRules::MAINTAINED, 40, 4), (CaptureRules::BERKELEY, 0, 3)]
    {
        let mut position = position("    ao    ");
        position.rules = rules;
        assert_eq!(
            (position.play(0, East)[1].scared, rules.threshold(&position.maze)),
            (timer, threshold)
        );
    }
}

#[test]
fn a_courses_rules_have_one_name_however_they_are_written() {
    for (written, name) in [
        (" Berkeley ", "berkeley"),
        ("sight=5, drop=on", "maintained"),
        ("scared=20,SIGHT=Full", "maintained,sight=full,scared=20"),
        ("berkeley:drop=off, kill=3,sight=3", "berkeley,sight=3,kill=3,drop=off"),
    ] {
        let rules = CaptureRules::named(written).unwrap();
        assert_eq!((rules.to_string().as_str(), CaptureRules::named(name)), (name, Ok(rules)));
    }
    for (written, cause) in [("sight=far", "'far'"), ("kil=3", "kill"), ("rmit", "berkeley")] {
        let error = CaptureRules::named(written).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_kill_scores_for_the_killer_and_a_load_that_is_not_dropped_is_banked_from_the_start() {
    let mut position = position("     ao   ");
    position.rules = CaptureRules::named("kill=3,drop=off,scared=7").unwrap();
    position.put(1, position.marked('o').unwrap());
    assert_eq!((position.play(0, East)[3].scared, position.state.lead(Side::First)), (7, 3));

    position.state.agents[0].carrying = 2;
    position.join(1, 0);
    assert_eq!((position.play(1, Stop)[0].carrying, position.state.lead(Side::First)), (2, 0));
    assert!(position.at_start()[0] && position.dropped().is_empty());
    assert_eq!((position.play(0, Stop)[0].returned, position.state.lead(Side::First)), (2, 2));
}
