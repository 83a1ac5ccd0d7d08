//! Each behaviour in a scene, with its switch on and off.

use super::*;
use crate::direction::Direction::{East, North, South, Stop, West};
use crate::scene::Scene;

/// The mode, the goal and the action of the scene's mover.
fn decide(scene: &Scene, options: &str) -> (&'static str, &'static str, Direction) {
    let mut team =
        Attacker::new(Settings::from_options(&mut options.parse().unwrap()).unwrap(), Seed(3));
    let mut contest = scene.contest();
    let view = contest.look();
    let plan = team.plan(view);
    (plan.mode, plan.goal, plan.action(view))
}

/// Blue's half is a ring, with a dead end in the middle. `ring` holds its rows.
fn ring(rows: [&str; 5]) -> Scene {
    let [top, upper, middle, lower, bottom] = rows;
    Scene::new(&format!(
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
    let scene = ring([" . a     . ", WALLS, "%%%% %%%%% ", CLOSED, STARTS]);
    assert_eq!(decide(&scene, ""), ("normal", "food", West));
    assert_eq!(decide(&scene, "order=farthest"), ("normal", "food", East));
}

#[test]
fn a_star_goes_round_a_wall_that_a_straight_line_runs_into() {
    let scene = ring(["  a        ", WALLS, "%.   %%%%% ", CLOSED, STARTS]);
    assert_eq!(decide(&scene, "").2, East);
    assert_eq!(decide(&scene, "a_star=off").2, West);
}

#[test]
fn it_banks_a_full_load_and_a_last_one() {
    let mut scene = ring(["   a.      ", CLOSED, CLOSED, CLOSED, STARTS]);
    scene.pieces.pawns[0].carrying = 4;
    assert_eq!(decide(&scene, ""), ("normal", "food", East));
    assert_eq!(decide(&scene, "load=4"), ("normal", "home", West));
    assert_eq!(decide(&scene, "load=4,bank=off"), ("normal", "food", East));
    scene.pieces.moves_left = 4 * 8;
    assert_eq!(decide(&scene, ""), ("normal", "home", West));
    assert_eq!(decide(&scene, "bank=off"), ("normal", "food", East));
}

#[test]
fn only_an_unscared_ghost_in_sight_raises_the_alert() {
    let mut scene = ring([" .  a    b ", WALLS, "%%%%.%%%%% ", CLOSED, STARTS]);
    assert_eq!(decide(&scene, ""), ("alert", "food", West));
    assert_eq!(decide(&scene, "alert=off"), ("normal", "food", South));
    scene.pieces.pawns[1].scared = 5;
    assert_eq!(decide(&scene, ""), ("normal", "food", South));
    let far = ring([" .  a     b", WALLS, "%%%%.%%%%% ", CLOSED, STARTS]);
    assert_eq!(decide(&far, ""), ("normal", "food", South));
}

#[test]
fn on_alert_it_eats_only_safe_food_and_goes_no_deeper() {
    let scene = ring([".    a    b", WALLS, "%%%%.%%%%% ", CLOSED, STARTS]);
    let target = |options: &str| {
        let settings = Settings::from_options(&mut options.parse().unwrap()).unwrap();
        let plan = Attacker::new(settings, Seed(3)).plan(scene.contest().look());
        scene.maze.place(plan.target.unwrap())
    };
    assert_eq!((target(""), target("safe_food=off")), ([12, 5], [16, 3]));

    let at_the_mouth = ring([".   a    b ", WALLS, "%%%%.%%%%% ", CLOSED, STARTS]);
    assert_eq!(decide(&at_the_mouth, "safe_food=off").2, West);
    assert_eq!(decide(&at_the_mouth, "dead_ends=off").2, South);
}

#[test]
fn it_drops_steps_that_end_next_to_the_ghost() {
    let scene = ring(["   a.b     ", CLOSED, CLOSED, CLOSED, STARTS]);
    assert_eq!(decide(&scene, "").2, West);
    assert_eq!(decide(&scene, "avoid=off"), ("alert", "food", East));
}

#[test]
fn it_plans_around_the_ghost() {
    let scene = ring(["  a   b   .", CLOSED, CLOSED, CLOSED, STARTS]);
    assert_eq!(decide(&scene, ""), ("alert", "food", West));
    assert_eq!(decide(&scene, "detour=off"), ("alert", "food", East));
}

#[test]
fn without_safe_food_it_goes_home_or_else_to_a_capsule_or_else_runs() {
    let mut scene = ring(["    a    b ", WALLS, "%.  o%%%%% ", CLOSED, STARTS]);
    assert_eq!(decide(&scene, ""), ("alert", "capsule", South));
    assert_eq!(decide(&scene, "capsules=off"), ("alert", "flee", West));
    assert_eq!(decide(&scene, "capsules=off,flee=off"), ("alert", "wait", Stop));
    scene.pieces.pawns[0].carrying = 1;
    assert_eq!(decide(&scene, ""), ("alert", "home", West));
}

#[test]
fn it_leaves_a_capsule_in_a_dead_end_that_the_ghost_reaches_first() {
    let mut scene = ring(["  a        ", WALLS, "%o   b%%%% ", CLOSED, STARTS]);
    assert_eq!(decide(&scene, "detour=off").1, "flee");
    scene.put(1, scene.maze.cell_at(19, 5).unwrap());
    assert_eq!(decide(&scene, "detour=off").1, "capsule");
}

#[test]
fn with_every_action_dropped_it_runs_for_its_life() {
    let mut scene = ring([".   b      ", "%%%%a%%%%% ", "%%%% %%%%% ", CLOSED, STARTS]);
    scene.pieces.pawns[0].carrying = 1;
    assert_eq!(decide(&scene, ""), ("alert", "flee", South));
}

#[test]
fn the_defender_patrols_chases_and_keeps_its_distance_when_scared() {
    let mut scene = ring(["           ", CLOSED, CLOSED, CLOSED, STARTS]);
    scene.pieces.mover = 2;
    scene.put(2, scene.maze.cell_at(11, 1).unwrap());
    assert_eq!(decide(&scene, ""), ("defence", "patrol", North));
    scene.put(2, scene.maze.cell_at(11, 5).unwrap());
    assert_eq!((decide(&scene, "").2, decide(&scene, "patrol=off").2), (South, Stop));
    scene.put(1, scene.maze.cell_at(9, 5).unwrap());
    assert_eq!(decide(&scene, ""), ("defence", "chase", West));
    assert_eq!(decide(&scene, "chase=off").1, "patrol");
    scene.pieces.pawns[2].scared = 9;
    assert_eq!(decide(&scene, ""), ("defence", "shadow", Stop));
}

#[test]
fn notes_hold_the_mode_the_target_and_the_path() {
    let scene = ring(["  a .      ", CLOSED, CLOSED, CLOSED, STARTS]);
    let mut team = Attacker::new(Settings::from_options(&mut Default::default()).unwrap(), Seed(0));
    let notes = team.plan(scene.contest().look()).notes(&scene.maze);
    let expected = r#"{"mode":"normal","goal":"food","target":[16,5],"path":[[15,5],[16,5]]}"#;
    assert_eq!(serde_json::Value::from(notes).to_string(), expected);
}
