//! Drilling and following a repertoire, and a book as a tree.

use serde_json::json;

use super::BUFFALO;
use crate::harness::*;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write(
        "mine.pgn",
        "[Event \"Mine\"]\n\n1. f5 f6 (1... d6 2. c5) 2. e6 d6 3. c3 (3. g7? f4) *\n",
    );
    desk
}

#[test]
fn a_player_follows_it_in_any_orientation() {
    let desk = desk();
    for player in ["best:", "best:level=1,", "greedy:", "random:"] {
        for (moves, wanted) in [("", "f5"), ("f5f6e6d6", "c3"), ("c4c3d3c5", "f6"), ("f5d6", "c5")]
        {
            let spec = format!("{player}repertoire=mine.pgn");
            let found = desk.json("best othello --player", &[&spec, "--moves", moves]);
            assert_eq!(found["move"], wanted, "{spec} after {moves}");
        }
    }
    desk.text("match othello random:repertoire=mine.pgn best:repertoire=mine.pgn --openings none --games 6 --depth 1 --db g.db", &[]);
    let reached = |moves| desk.json("explore othello g.db --moves", &[moves]);
    let [buffalo, other, all] =
        [BUFFALO, "f5d6c5", ""].map(|it| reached(it)["games"].as_u64().unwrap());
    assert_eq!(buffalo + other, all);
    desk.write("loa.txt", "g1-g3 a2-c2 f1-f3");
    let found = desk.json("best loa --player best:repertoire=loa.txt --moves", &["b1-b3 h2-f2"]);
    assert_eq!(found["move"], "c1-c3");
    desk.refused("best othello --player best:repertoire=loa.txt", &[], &["loa.txt"]);
}

#[test]
fn a_drill_asks_each_position_and_brings_back_what_was_missed() {
    let desk = desk();
    let drill = |typed| {
        let command =
            desk.command("--json practice othello --repertoire mine.pgn --side black", &[]);
        parse_lines(&success(feed(command, typed)))
    };
    let lines = drill("d3\ne6\ng7\nc3\nc5\nc3\n");
    let solved = Vec::from_iter(lines.iter().filter_map(|line| line["solved"].as_bool()));
    assert_eq!(solved, [true, true, false, true, true]);
    assert_eq!(lines[5]["progress"], json!({ "tried": 4, "solved": 4, "due": 0 }));
}

#[test]
fn a_book_is_listed_and_exported_as_a_tree() {
    let desk = desk();
    desk.write("line.txt", BUFFALO);
    desk.text("book othello --output mine.book --depth 2 --learn line.txt", &[]);
    let lines = desk.json_lines("book othello --book mine.book --list");
    assert_eq!((lines.len(), &lines[4]["opening"]), (5, &json!("Buffalo")));
    assert_eq!(lines[2]["moves"], json!(["f5", "f6", "e6"]));

    let listed = desk.json_lines("book othello --list --moves f5d6 --plies 6");
    assert_eq!(
        desk.json("book othello --export tree.sgf --moves f5d6 --plies 6", &[])["moves"],
        listed.len()
    );
    desk.text("convert othello tree.sgf --output tree.pgn", &[]);
    let tree = desk.read("tree.pgn");
    assert!(tree.contains("Tiger") && tree.matches('{').count() == listed.len(), "{tree}");
    desk.text("book othello --export whole.pgn", &[]);
    assert_eq!(desk.json("replay othello whole.pgn --check", &[])["games"], 1);
    desk.refused(
        "book othello --book mine.book --export mine.book --to pgn --force",
        &[],
        &["being read"],
    );
}
