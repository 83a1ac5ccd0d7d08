//! `replay`, and boards from files.

use serde_json::{Value, json};

use crate::harness::*;

const GAME: &str =
    r#"{"board":[[0],[1],[2],[2],[2]],"start":[0,0],"turns":["EE","TT","EX","TN","EP","TT"]}"#;

fn replay(flags: &str, input: &str) -> std::process::Output {
    feed(command(&format!("replay fruit - {flags}"), &[]), input)
}

#[test]
fn a_trace_is_worked_out_afresh_and_reads_back() {
    let text = success(replay("--json", GAME));
    let trace: Value = serde_json::from_str(&text).unwrap();
    assert_eq!(
        trace["turns"][1],
        json!({ "m": "TT", "p": [1, 0, 1, 0], "a": [0.5, 0], "b": [0.5, 0] })
    );
    assert_eq!(
        [&trace["verdict"], &trace["result"], &trace["fruit_left"]],
        [&json!(1), &json!("a"), &json!(1)]
    );
    assert_eq!(
        success(replay("--json", &format!("\u{feff}{}\r\n", text.replace("EX", "ex")))),
        text
    );
}

#[test]
fn a_damaged_game_is_named_and_loses_no_other() {
    let lines = [
        GAME,
        &GAME.replace("EX", "EQ"),
        &GAME[..40],
        &GAME.replace("\"TT\"]", "\"TT\",\"PP\"]"),
        GAME,
    ];
    let output = replay("", &lines.join("\n"));
    let (listed, errors) =
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    assert_eq!((output.status.code(), listed.matches("A wins 1-0").count()), (Some(2), 2));
    for cause in [
        "line 2: move 3: 'EQ' is no turn",
        "line 3: not JSON",
        "move 7: the game is already over",
        "2 games done, and 3 errors",
    ] {
        assert!(errors.contains(cause), "{errors}");
    }
    assert!(success(replay("--id 5 --boards", &lines.join("\n"))).contains("Move 6: B, T"));
    assert_refused(replay("--rules server", GAME), &["move 3", "illegal action of B"]);
    assert_refused(replay("", &GAME.replace("[0,0]", "[1,0]")), &["start: 1,0 holds a fruit"]);
    assert_refused(replay("", r#"{"version":2,"board_number":1,"turns":[]}"#), &["version 2"]);
}

#[test]
fn a_stored_game_replays_with_its_notes_and_its_stall() {
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("games.db");
    let database = database.to_str().unwrap();
    let board = write(folder.path(), "corner.txt", "# two cannot both win\r\n@ . 1\r\n2 2 2\r\n");
    // It never finishes its first search, and so passes.
    let idle = "paranoid:nodes=1";
    json(&format!("match fruit {idle} {idle} --games 1 --map"), &[&board, "--db", database]);
    json("match fruit best:depth=2 nearest --games 1 --db", &[database]);
    let stalled = json("replay fruit --id 1", &[database]);
    assert_eq!(
        (stalled["turns"].as_array().unwrap().len(), &stalled["result"]),
        (10, &json!("tie"))
    );
    assert_eq!(stalled["tags"], json!(["pass", "stalled"]));
    let noted = json("replay fruit --id 2", &[database]);
    assert!(noted["turns"][0]["notes"][0]["strategy"].is_object(), "{noted}");
    for trace in [stalled, noted] {
        let again = parse_lines(&success(replay("--json", &trace.to_string()))).remove(0);
        assert_eq!((&again["turns"], &again["verdict"]), (&trace["turns"], &trace["verdict"]));
    }
}

#[test]
fn an_impossible_board_is_refused_by_file_and_cause() {
    let folder = tempfile::tempdir().unwrap();
    for (contents, cause) in [
        ("@1\n...", "row 2: has 3 squares"),
        ("@.\n..", "no fruit"),
        ("", "holds no board"),
        ("@2 held=1,2/0,0", "already over"),
        (r#"{"board":[[1],[0,0]],"start":[1,0]}"#, "column 1"),
    ] {
        let board = write(folder.path(), "bad.txt", contents);
        refused("match fruit best nearest --map", &[&board], &["bad.txt", cause]);
    }
    refused("best fruit --map 99999999999999999999", &[], &["--map", "too large"]);
    refused("best fruit --moves ENT", &[], &["--moves: turn 2"]);
    refused("match fruit best best --move-limit 5", &[], &["--move-limit does not apply"]);
    refused("best othello --map 5", &[], &["--map does not apply"]);
}
