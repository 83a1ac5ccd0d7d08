//! The recipes of the built-in weights, and those that users write.

use std::fs;

use serde_json::Value;

use super::bytes;
use crate::harness::*;

fn mean_error(round: &Value) -> f64 {
    let errors = round["held_out_error"].as_object().unwrap();
    errors.values().map(|error| error.as_f64().unwrap()).sum::<f64>() / errors.len() as f64
}

/// Runs each recipe of a game with few games, and with the built-in weights for those it names.
/// From random weights, the held-out error must fall to `share` of what it was.
fn each_recipe_learns(game: &str, flags: &str, share: f64) {
    let folder = format!("{}/../{game}/recipes", env!("CARGO_MANIFEST_DIR"));
    let recipes: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    assert!(recipes.iter().any(|path| path.ends_with("built-in.toml")));
    for path in recipes.iter().filter(|path| path.extension().is_some_and(|it| it == "toml")) {
        let desk = Desk::new();
        let text = fs::read_to_string(path).unwrap();
        // A rate that keeps a teacher's weights as they are does not suit random ones.
        let line = |line| match str::split_once(line, " =") {
            Some(("league", _)) => "league = ['built-in']",
            Some(("sparse_rate", _)) => "",
            _ => line,
        };
        desk.write("recipe.toml", text.lines().map(line).collect::<Vec<_>>().join("\n"));
        desk.text(
            &format!("selfplay {game} --recipe recipe.toml --from built-in --data data {flags}"),
            &[],
        );
        let rounds = desk.json_lines(&format!(
            "fit {game} data --recipe recipe.toml --from random --rate 1 --epochs 3"
        ));
        let (before, after) = (mean_error(&rounds[0]), mean_error(&rounds[3]));
        assert!(after < share * before, "{}: from {before} to {after}", path.display());
    }
}

#[test]
fn the_recipes_of_othello_learn() {
    each_recipe_learns("othello", "--games 600 --depth 2", 0.75);
}

#[test]
fn the_recipes_of_lines_of_action_learn() {
    each_recipe_learns("loa", "--games 1000 --depth 2", 0.8);
}

#[test]
fn the_recipes_of_capture_the_flag_learn() {
    each_recipe_learns("capture", "--games 144", 0.9);
}

#[test]
fn the_recipes_of_fruitbots_learn() {
    each_recipe_learns("fruit", "--games 1000 --depth 1", 0.75);
}

#[test]
fn a_league_changes_the_games() {
    let desk = Desk::new();
    for (name, league) in [("alone", "[]"), ("league", "['random']")] {
        desk.write(
            "r.toml",
            format!("teacher = 'built-in'\nleague = {league}\nself_play.league_share = 1"),
        );
        desk.text("train capture --recipe r.toml --rounds 1 --games 4 --output", &[name]);
    }
    assert!(bytes(&desk, "alone") != bytes(&desk, "league"));
}

#[test]
fn a_fault_in_a_recipe_is_named() {
    let desk = Desk::new();
    desk.text("train fruit --rounds 1 --games 2 --depth 1 --output other", &[]);
    for (text, causes) in [
        ("[fit]\nepoch = 3", ["r.toml", "`epoch`"]),
        ("[fit]\nbatch = 0", ["r.toml", "fit.batch: 0 is not from 2"]),
        ("[fit]\nsparse_rate = nan", ["r.toml", "fit.sparse_rate"]),
        ("[self_play]\ngames = 'many'", ["r.toml", "self_play.games"]),
        ("seed = 1\n[fit", ["r.toml", "line 2"]),
        ("game = 'loa'", ["r.toml", "for 'loa'"]),
        ("# Nothing.", ["r.toml", "is empty"]),
        ("version = 2", ["r.toml", "version"]),
        ("league = ['built-in']", ["r.toml", "plays only itself"]),
        ("teacher = 'missing'", ["missing", "cannot be read"]),
        ("teacher = 'other'\nteacher_checksum = '00'", ["other", "the recipe's teacher has '00'"]),
    ] {
        desk.write("r.toml", text);
        desk.refused("train fruit --recipe r.toml", &[], &causes);
    }
}
