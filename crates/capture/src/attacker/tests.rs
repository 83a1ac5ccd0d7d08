//! Each behaviour in a position, with its switch on and off.

use super::*;
use crate::direction::Direction;
use crate::direction::Direction::{East, North, South, Stop, West};
use crate::test_position::TestPosition;

/// The mode, the goal and the action of the position's mover.
fn decide(position: &TestPosition, options: &str) -> (&'static str, &'static str, Direction) {
    let mut team = Attacker::new(
        AttackerSettings::from_options(&mut options.parse().unwrap()).unwrap(),
        Seed(3),
    );
    let mut referee = position.referee();
    let view = referee.observe_mover();
    let plan = team.plan(view);
    (plan.mode, plan.goal, plan.action(view))
}

/// Blue's half is a ring, with a dead end in the middle. `ring` holds its rows.
fn ring(rows: [&str; 5]) -> TestPosition {
    let [top, upper, middle, lower, bottom] = rows;
    TestPosition::new(&format!(
        "%%%%%%%%%%%%%%%%%%%%%%%%
         %...........{top}%
         %.%%%%%%%%% {upper}%
         %.........% {middle}%
         %.%%%%%%%%% {lower}%
         %13.........{bottom}%
         %%%%%%%%%%%%%%%%%%%%%%%%"
    ))
}

const WALLS: &str = "%%%% %%%%% ";
const CLOSED: &str = "%%%%%%%%%% ";
const STARTS: &str = "         24";

#[test]
fn it_eats_the_nearest_dot_or_the_farthest() {
    let position = ring([" . a     . ", WALLS, "%%%% %%%%% ", CLOSED, STARTS]);
    assert_eq!(decide(&position, ""), ("normal", "food", West));
    assert_eq!(decide(&position, "order=farthest"), ("normal", "food", East));
}

#[test]
fn a_star_goes_round_a_wall_that_a_straight_line_runs_into() {
    let position = ring(["  a        ", WALLS, "%.   %%%%% ", CLOSED, STARTS]);
    assert_eq!(decide(&position, "").2, East);
    assert_eq!(decide(&position, "a_star=off").2, West);
}

#[test]
fn it_banks_a_full_load_and_a_last_one() {
    let mut position = ring(["   a.      ", CLOSED, CLOSED, CLOSED, STARTS]);
    position.state.agents[0].carrying = 4;
    assert_eq!(decide(&position, ""), ("normal", "food", East));
    assert_eq!(decide(&position, "load=4"), ("normal", "home", West));
    assert_eq!(decide(&position, "load=4,bank=off"), ("normal", "food", East));
    position.state.moves_left = 4 * 8;
    assert_eq!(decide(&position, ""), ("normal", "home", West));
    assert_eq!(decide(&position, "bank=off"), ("normal", "food", East));
}

#[test]
fn only_an_unscared_ghost_in_sight_raises_the_alert() {
    let mut position = ring([" .  a    b ", WALLS, "%%%%.%%%%% ", CLOSED, STARTS]);
    assert_eq!(decide(&position, ""), ("alert", "food", West));
    assert_eq!(decide(&position, "alert=off"), ("normal", "food", South));
    position.state.agents[1].scared = 5;
    assert_eq!(decide(&position, ""), ("normal", "food", South));
    let far = ring([" .  a     b", WALLS, "%%%%.%%%%% ", CLOSED, STARTS]);
    assert_eq!(decide(&far, ""), ("normal", "food", South));
}

#[test]
fn on_alert_it_eats_only_safe_food_and_goes_no_deeper() {
    let position = ring([".    a    b", WALLS, "%%%%.%%%%% ", CLOSED, STARTS]);
    let target = |options: &str| {
        let settings = AttackerSettings::from_options(&mut options.parse().unwrap()).unwrap();
        let plan = Attacker::new(settings, Seed(3)).plan(position.referee().observe_mover());
        position.maze.place(plan.target.unwrap())
    };
    assert_eq!((target(""), target("safe_food=off")), ([12, 5], [16, 3]));

    let at_the_mouth = ring([".   a    b ", WALLS, "%%%%.%%%%% ", CLOSED, STARTS]);
    assert_eq!(decide(&at_the_mouth, "safe_food=off").2, West);
    assert_eq!(decide(&at_the_mouth, "dead_ends=off").2, South);
}

#[test]
fn it_drops_steps_that_end_next_to_the_ghost() {
    let position = ring(["   a.b     ", CLOSED, CLOSED, CLOSED, STARTS]);
    assert_eq!(decide(&position, "").2, West);
    assert_eq!(decide(&position, "avoid=off"), ("alert", "food", East));
}

#[test]
fn it_plans_around_the_ghost() {
    let position = ring(["  a   b   .", CLOSED, CLOSED, CLOSED, STARTS]);
    assert_eq!(decide(&position, ""), ("alert", "food", West));
    assert_eq!(decide(&position, "detour=off"), ("alert", "food", East));
}

#[test]
fn without_safe_food_it_goes_home_or_else_to_a_capsule_or_else_runs() {
    let mut position = ring(["    a    b ", WALLS, "%.  o%%%%% ", CLOSED, STARTS]);
    assert_eq!(decide(&position, ""), ("alert", "capsule", South));
    assert_eq!(decide(&position, "capsules=off"), ("alert", "flee", West));
    assert_eq!(decide(&position, "capsules=off,flee=off"), ("alert", "wait", Stop));
    position.state.agents[0].carrying = 1;
    assert_eq!(decide(&position, ""), ("alert", "home", West));
}

#[test]
fn it_leaves_a_capsule_in_a_dead_end_that_the_ghost_reaches_first() {
    let mut position = ring(["  a        ", WALLS, "%o   b%%%% ", CLOSED, STARTS]);
    assert_eq!(decide(&position, "detour=off").1, "flee");
    position.put(1, position.maze.cell_at(19, 5).unwrap());
    assert_eq!(decide(&position, "detour=off").1, "capsule");
}

#[test]
fn with_every_action_dropped_it_runs_for_its_life() {
    let mut position = ring([".   b      ", "%%%%a%%%%% ", "%%%% %%%%% ", CLOSED, STARTS]);
    position.state.agents[0].carrying = 1;
    assert_eq!(decide(&position, ""), ("alert", "flee", South));
}

#[test]
fn the_defender_patrols_chases_and_keeps_its_distance_when_scared() {
    let mut position = ring(["           ", CLOSED, CLOSED, CLOSED, STARTS]);
    position.state.mover = 2;
    position.put(2, position.maze.cell_at(11, 1).unwrap());
    assert_eq!(decide(&position, ""), ("defence", "patrol", North));
    position.put(2, position.maze.cell_at(11, 5).unwrap());
    assert_eq!((decide(&position, "").2, decide(&position, "patrol=off").2), (South, Stop));
    position.put(1, position.maze.cell_at(9, 5).unwrap());
    assert_eq!(decide(&position, ""), ("defence", "chase", West));
    assert_eq!(decide(&position, "chase=off").1, "patrol");
    position.state.agents[2].scared = 9;
    assert_eq!(decide(&position, ""), ("defence", "shadow", Stop));
}

#[test]
fn notes_hold_the_mode_the_target_and_the_path() {
    let position = ring(["  a .      ", CLOSED, CLOSED, CLOSED, STARTS]);
    let mut team =
        Attacker::new(AttackerSettings::from_options(&mut Default::default()).unwrap(), Seed(0));
    let notes = team.plan(position.referee().observe_mover()).notes(&position.maze);
    let expected = r#"{"mode":"normal","goal":"food","target":[16,5],"path":[[15,5],[16,5]]}"#;
    assert_eq!(serde_json::Value::from(notes).to_string(), expected);
}

#[test]
fn a_capsule_run_takes_the_capsule_first_and_stays_while_ghosts_are_scared() {
    let mut position = ring([" . a     o ", CLOSED, CLOSED, CLOSED, STARTS]);
    assert_eq!(decide(&position, ""), ("normal", "food", West));
    assert_eq!(decide(&position, "capsule_run=on"), ("normal", "capsule", East));
    position.state.agents[0].carrying = 5;
    for ghost in [1, 3] {
        position.state.agents[ghost].scared = 30;
    }
    assert_eq!(decide(&position, "").1, "home");
    assert_eq!(decide(&position, "capsule_run=on").1, "food");
}

#[test]
fn split_attackers_keep_to_their_own_rows() {
    let position = ring(["   a.      ", CLOSED, CLOSED, CLOSED, ".        24"]);
    assert_eq!(decide(&position, "attackers=2").2, East);
    assert_eq!(decide(&position, "attackers=2,split=on").2, West);
}

/// Red's agent 2 is to move, and Blue's agent 1 has invaded.
fn invaded() -> TestPosition {
    let mut position = TestPosition::new(
        "%%%%%%%%%%%%%%%%%%%%%%%%
         %1o ..  c  b   ......24%
         %3%%%%%%%%%%%%%%%%%%%%%%
         %%%%%%%%%%%%%%%%%%%%%%%%",
    );
    position.state.mover = 2;
    position
}

#[test]
fn a_camper_keeps_to_its_capsule() {
    assert_eq!(decide(&invaded(), ""), ("defence", "chase", East));
    assert_eq!(decide(&invaded(), "camp=on"), ("defence", "camp", West));
}

#[test]
fn an_ambush_waits_for_a_load() {
    let mut position = invaded();
    assert_eq!(decide(&position, "ambush=2"), ("defence", "ambush", West));
    position.state.agents[1].carrying = 2;
    assert_eq!(decide(&position, "ambush=2"), ("defence", "chase", East));
}

#[test]
fn a_tracker_heads_for_the_dot_that_was_eaten() {
    let mut position = invaded();
    let cell = position.maze.cell_at(11, 2).unwrap();
    position.put(2, position.maze.starts[2]);
    position.items.changes.dot_eaten = Some(cell);
    assert_eq!(decide(&position, "").1, "patrol");
    assert_eq!(decide(&position, "track=on").1, "track");
}

#[test]
fn an_attacker_holds_a_lead() {
    let mut position = invaded();
    position.state.mover = 0;
    position.state.agents[0].returned = 1;
    assert_eq!(decide(&position, "hold=2").0, "normal");
    assert_eq!(decide(&position, "hold=1").0, "defence");
}
