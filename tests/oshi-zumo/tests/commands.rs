//! The commands that Oshi-Zumo gets. The page and Python have their tests of it too.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

fn run(folder: &Path, line: &str, input: &str) -> Output {
    fs::write(folder.join("input"), input).unwrap();
    let mut program = Command::new(env!("CARGO_BIN_EXE_oshi-zumo"));
    program.current_dir(folder).args(line.split(' '));
    program.stdin(File::open(folder.join("input")).unwrap()).output().unwrap()
}

fn text(folder: &Path, line: &str, input: &str) -> String {
    let output = run(folder, line, input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn json(folder: &Path, line: &str) -> Vec<Value> {
    let lines = text(folder, &format!("{line} --json"), "");
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_match_is_stored_and_replayed() {
    let folder = tempfile::tempdir().unwrap();
    let summary = &json(folder.path(), "match oshi-zumo best random --games 10 --db g.db")[0];
    let games = json(folder.path(), "replay oshi-zumo g.db");
    let is_won =
        |game: &&Value| game["players"][game["result"].as_str().unwrap()]["name"] == "best";
    assert_eq!(games.len(), 10);
    assert_eq!(summary["wins"], games.iter().filter(is_won).count());
    let trace = json(folder.path(), "replay oshi-zumo g.db --id 1");
    let pictures = text(folder.path(), "replay oshi-zumo g.db --id 1 --boards", "");
    assert_eq!(pictures.matches("Left has").count(), trace.len() - 1);
}

#[test]
fn a_tournament_has_guests_and_a_site() {
    let folder = tempfile::tempdir().unwrap();
    let guest =
        format!("json:'{}' engine oshi-zumo --player random", env!("CARGO_BIN_EXE_oshi-zumo"));
    let players =
        format!("[[players]]\nspec = 'best'\n[[players]]\nname = 'guest'\nspec = {guest:?}");
    let file = format!("game = 'oshi-zumo'\ngames_per_pair = 4\ntime = '10s'\n{players}");
    fs::write(folder.path().join("cup.toml"), file).unwrap();
    let result = &json(folder.path(), "tournament cup.toml --site site")[0];
    let standings = result["standings"].as_array().unwrap();
    assert_eq!(standings.iter().map(|line| line["points"].as_f64().unwrap()).sum::<f64>(), 4.0);
    assert!(standings.iter().all(|line| line["faults"] == 0), "{result}");
    assert_eq!(folder.path().join("site/games").read_dir().unwrap().count(), 4);
}

#[test]
fn a_person_can_play_and_take_back() {
    let folder = tempfile::tempdir().unwrap();
    let output = text(folder.path(), "play oshi-zumo --map 4", "3\nundo\n7\n1\n2\n1\n");
    for part in ["Took back 3.", "is no bid", "Result: Left wins."] {
        assert!(output.contains(part), "{output}");
    }
}

#[test]
fn what_it_lacks_is_neither_offered_nor_run() {
    let folder = tempfile::tempdir().unwrap();
    assert!(!text(folder.path(), "solve --help", "").contains("possible values: oshi-zumo"));
    let refusal = run(folder.path(), "solve oshi-zumo", "");
    assert_eq!(refusal.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("oshi-zumo has no solver"));
}
