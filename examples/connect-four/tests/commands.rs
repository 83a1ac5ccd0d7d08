//! The commands that the example gets from the library, end to end.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

fn run(folder: &Path, line: &str, input: &str) -> Output {
    fs::write(folder.join("input"), input).unwrap();
    let (command, rest) = line.split_once(' ').unwrap();
    let mut program = Command::new(env!("CARGO_BIN_EXE_connect-four"));
    program.current_dir(folder).args([command, "connect-four"]).args(rest.split(' '));
    program.stdin(File::open(folder.join("input")).unwrap()).output().unwrap()
}

fn json_in(folder: &Path, line: &str) -> Value {
    let output = run(folder, &format!("{line} --json"), "");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_str(String::from_utf8_lossy(&output.stdout).lines().last().unwrap()).unwrap()
}

fn json(line: &str) -> Value {
    json_in(tempfile::tempdir().unwrap().path(), line)
}

#[test]
fn the_move_tree_has_its_known_size() {
    assert_eq!(json("perft --depth 7")["nodes"], 823_536);
    assert_eq!(json("perft --depth 8")["nodes"], 5_673_234);
}

#[test]
fn the_search_wins_and_defends() {
    assert_eq!(json("best --moves a,b,a,b,a,b --depth 4")["move"], "a");
    assert_eq!(json("best --moves a,d,a,d,g,d --depth 4")["move"], "d");
    let diagonal = json("best --moves a,b,b,c,c,d,c,d,d,g --depth 2");
    assert!(diagonal["move"] == "d" && diagonal["score"].as_f64() > Some(9000.0), "{diagonal}");
}

#[test]
fn solve_finds_the_fastest_win_any_win_and_a_draw() {
    let fastest = json("solve --moves d,d,c,c");
    assert_eq!((&fastest["result"], &fastest["plies"]), (&"win".into(), &3.into()));
    assert_eq!(json("solve --moves d,d,c,c,e")["result"], "loss");
    let early = json("solve --any --moves d,a,d,a");
    assert_eq!((&early["result"], &early["certainty"]), (&"win".into(), &"proved".into()));
    let last_row_empty = "-------XOXOXOXXOXOXOXOXOXOXOOXOXOXOXOXOXOX";
    assert_eq!(json(&format!("solve --position={last_row_empty}"))["result"], "draw");
}

#[test]
fn threats_are_counted_for_their_side() {
    let features = &json("eval --moves b,b,c,c,d")["features"];
    assert_eq!(
        (&features["threats"]["mover"], &features["threats"]["opponent"]),
        (&0.0.into(), &2.0.into())
    );
    assert_eq!(features["timely_threats"]["opponent"], 2.0);
}

#[test]
fn a_person_can_play_to_the_end() {
    let folder = tempfile::tempdir().unwrap();
    let output = run(folder.path(), "play --moves a,b,a,b,a,b --depth 2", "A\n");
    assert!(String::from_utf8_lossy(&output.stdout).contains("with four in a row"), "{output:?}");
}

#[test]
fn impossible_positions_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    for position in
        ["X".to_owned(), format!("X{}", "-".repeat(41)), format!("{}XX", "-".repeat(40))]
    {
        let output = run(folder.path(), &format!("best --depth 1 --position={position}"), "");
        assert_eq!(output.status.code(), Some(2), "{position}");
    }
}

#[test]
fn best_beats_random() {
    assert!(json("match best random --nodes 500 --games 20")["wins"].as_u64().unwrap() >= 19);
}

#[test]
fn tuning_mends_bad_weights() {
    let folder = tempfile::tempdir().unwrap();
    let tuned =
        json_in(folder.path(), "tune --player best:centre=-1,threats=-1 --nodes 200 --games 2000");
    assert_eq!((&tuned["method"], &tuned["gained"]), (&"fit".into(), &true.into()), "{tuned}");
    let line = format!("eval --player {}", tuned["player"].as_str().unwrap());
    assert!(json_in(folder.path(), &line)["features"]["centre"]["weight"].as_f64().unwrap() > 0.0);
}
