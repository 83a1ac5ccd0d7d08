//! `match`, `play` and `engine`.

use std::collections::HashSet;

use rand::seq::SliceRandom;
use serde_json::json;
use tetrarch_core::Seed;

use crate::harness::*;

#[test]
fn each_player_beats_the_one_below_it() {
    for (players, least) in [
        ("best:depth=4 paranoid:depth=6", 0.65),
        ("paranoid:depth=6 nearest", 0.65),
        ("best:level=7 best:level=2", 0.8),
        ("nearest random", 0.95),
    ] {
        let result = json(&format!("match fruit {players} --games 60"), &[]);
        assert!(result["score"].as_f64().unwrap() >= least, "{players}: {result}");
    }
}

#[test]
fn best_holds_up_on_boards_unlike_the_kits() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Seed(1).random());
    for (side, fruit) in
        [(10, "1".repeat(15)), (12, "123456".repeat(6)), (40, "1223334444".repeat(2))]
    {
        let board = |_| {
            let mut marks: Vec<_> = format!("@{fruit:.<0$}", side * side - 1).chars().collect();
            marks.shuffle(&mut random);
            marks.chunks(side).map(String::from_iter).collect::<Vec<_>>().join("/") + "\n"
        };
        let boards = write(folder.path(), "boards", (0..15).map(board).collect::<String>());
        let result = json("match fruit best:depth=3 nearest --games 30 --openings", &[&boards]);
        assert!(result["score"].as_f64() > Some(0.65), "{fruit}: {result}");
    }
}

#[test]
fn a_match_repeats_whatever_the_jobs_and_has_a_board_for_each_game() {
    let line = "match fruit best:nodes=2000 paranoid:nodes=5000 --games 8 --seed 5 --jobs";
    assert_eq!(untimed(line, &["1"]), untimed(line, &["3"]));
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("games.db");
    json(line, &["2", "--db", database.to_str().unwrap()]);
    let games = json_lines("replay fruit", &[database.to_str().unwrap()]);
    assert_eq!(
        games.iter().map(|game| game["board_number"].as_u64()).collect::<HashSet<_>>().len(),
        8
    );
}

#[test]
fn a_person_plays_by_words_or_letters_and_the_game_is_recorded() {
    let folder = tempfile::tempdir().unwrap();
    let record = folder.path().join("game.jsonl");
    let line = "play fruit --player nearest --side b --position";
    let more = ["1.... a=4,0 b=2,0", "--record", record.to_str().unwrap()];
    let shown = success(feed(command(line, &more), "jump\nWest\nw\ntake\n"));
    assert!(
        shown.contains("you can only choose") && shown.ends_with("Result: B wins 1-0.\n"),
        "{shown}"
    );
    assert!(shown.contains("Last turn: A west, B west.") && !shown.contains("suggests"), "{shown}");
    let trace = json("replay fruit", &[record.to_str().unwrap()]);
    assert_eq!((&trace["turns"][2]["m"], &trace["result"]), (&json!("WT"), &json!("b")));
}

#[test]
fn the_opponents_move_does_not_depend_on_the_persons() {
    let reply = |own: &str| {
        let shown = success(feed(command("play fruit --seed 3 --depth 3 --threads 1", &[]), own));
        shown
            .lines()
            .find_map(|line| line.strip_prefix("Last turn: A ")?.split_once(','))
            .unwrap()
            .1
            .to_owned()
    };
    assert_eq!(["n", "s", "e", "w", "t"].map(reply), ["p"; 5].map(reply));
}

#[test]
fn our_engine_plays_as_a_guest_just_as_it_does_built_in() {
    let engine = format!(
        "json:{} engine fruit --player paranoid",
        shell_words::quote(env!("CARGO_BIN_EXE_tetrarch"))
    );
    let [guest, built_in] = [&engine, "paranoid"]
        .map(|it| untimed("match fruit --depth 5 --games 6", &[it, "nearest"]));
    assert_eq!(guest, built_in);
}
