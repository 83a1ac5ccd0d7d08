//! `replay`: traces, the contest's replays, and stored games.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::{TESTS, files_in, own_traces, unzip};
use crate::harness::*;

fn replay(input: impl Into<Vec<u8>>) -> std::process::Output {
    feed(command("replay capture - --json", &[]), input)
}

/// The trace comes back whole, from its set-up and its actions alone.
fn check_trace(path: &Path) {
    let expected = parse_lines(&unzip(path));
    assert!(json_lines("replay capture", &[path.to_str().unwrap()]) == expected, "{path:?}");
    let actions =
        expected[1..].iter().map(|line| format!("\r\n{}", json!({ "action": line["action"] })));
    let bare = format!("\u{feff}{}\r\n{}", expected[0], actions.collect::<String>());
    assert!(parse_lines(&success(replay(bare))) == expected, "{path:?}");
}

#[test]
fn our_own_traces_are_reproduced() {
    assert_eq!(own_traces().iter().inspect(|path| check_trace(path)).count(), 10);
}

#[test]
fn all_the_traces_are_reproduced() {
    let Some(folder) = corpus("capture/traces") else { return };
    assert_eq!(files_in(&folder).iter().inspect(|path| check_trace(path)).count(), 27);
}

fn assert_fails(output: std::process::Output, causes: &[&str]) {
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2), "{error}");
    assert!(causes.iter().all(|cause| error.contains(cause)), "{error}");
}

#[test]
fn a_bad_trace_names_its_move() {
    let header = r#"{"layout":["%%%%%%","%1324%","%%%%%%"],"starter":1,"move_limit":2}"#;
    let stop = r#"{"action":"stop"}"#;
    for (rest, causes) in [
        (
            format!("{stop}\n{{\"action\":\"North\"}}"),
            ["move 2", "North from (2, 1) is into a wall"],
        ),
        (r#"{"action":"Up"}"#.into(), ["move 1", "'Up' is not"]),
        (r#"{"agent":0,"action":"Stop"}"#.into(), ["move 1", "turn of agent 1"]),
        (format!("{stop}\n{stop}\n{stop}"), ["move 3", "already over"]),
        (format!("\n{stop}\n{{\"action\":"), ["line 4, move 2", "not JSON"]),
        ("[".repeat(100_000), ["move 1", "not JSON"]),
    ] {
        assert_fails(replay(format!("{header}\n{rest}")), &causes);
    }
    assert_refused(replay(header.replace("1324", "132")), &["line 1", "layout", "row 2"]);
    assert_refused(replay(header.replace("\"starter\":1", "\"version\":2")), &["version"]);
    assert_refused(replay(""), &["neither a trace"]);
    let zipped = std::fs::read(&own_traces()[0]).unwrap();
    assert_refused(replay(&zipped[..zipped.len() / 2]), &["gzip"]);
}

fn pickled(trace: &Path, protocol: u8, spelling: &str) -> Vec<u8> {
    let mut python = Command::new("python3");
    python
        .arg(format!("{TESTS}/teams/record.py"))
        .arg(trace)
        .args([&protocol.to_string(), spelling]);
    python.output().unwrap().stdout
}

#[test]
fn a_contests_replay_is_read_in_every_protocol_and_nothing_in_it_is_run() {
    let (trace, folder) = (&own_traces()[0], tempfile::tempdir().unwrap());
    for protocol in 0..=5 {
        let bytes = pickled(trace, protocol, ["camel", "snake"][usize::from(protocol % 2)]);
        let run = |flags| {
            let mut command = command("replay capture -", flags);
            command.current_dir(folder.path());
            success(feed(command, bytes.clone()))
        };
        assert!(
            parse_lines(&run(&["--json"])) == parse_lines(&unzip(trace)),
            "protocol {protocol}"
        );
        assert!(run(&[]).contains("Red      Rouge é"));
    }
    assert!(files_in(folder.path()).is_empty());
}

/// As Python 2 writes it. Its last action is into a wall.
const OLD_REPLAY: &str = "(dp1\nS'layout'\np2\n(ilayout\nLayout\np3\n(dp4\nS'layoutText'\n(lS'%%%%%%'\np5\n\
    aS'%1324%'\nag5\nasbsS'length'\nI1200\nsS'actions'\n(l(I1\nS'West'\nta(I2\nS'North'\ntas.";

#[test]
fn python_2_wrote_berkeleys_rules_and_a_last_illegal_action_is_a_forfeit() {
    let output = replay(OLD_REPLAY.replace('\n', "\r\n"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("agent 2 forfeited at move 2"));
    let lines = parse_lines(&success(output));
    assert_eq!(
        (lines.len(), &lines[0]["rules"], &lines[0]["starter"]),
        (2, &json!("berkeley"), &json!(1))
    );
    assert_fails(replay(OLD_REPLAY.replace("West", "South")), &["move 1"]);
    assert_refused(replay(OLD_REPLAY.replace("(I2", "(I7")), &["move 2"]);
    assert_refused(replay(OLD_REPLAY.replace("layoutText", "other")), &["no layout"]);
}

#[test]
fn a_damaged_replay_is_refused_without_a_panic() {
    for length in (1..OLD_REPLAY.len()).step_by(5) {
        assert_refused(replay(&OLD_REPLAY[..length]), &["damaged replay", "byte"]);
    }
    // Each list holds the one before it twice, or lies within the next.
    let doubling: String =
        (0..200).map(|key| format!("(g{key}\ng{key}\nlp{}\n", key + 1)).collect();
    assert_refused(replay(format!("(lp0\n{doubling}.")), &["no layout"]);
    assert_refused(
        replay(format!("{}{}.", "(".repeat(500_000), "l".repeat(500_000))),
        &["no layout"],
    );
}

#[test]
fn a_stored_game_comes_back_as_a_trace_with_its_notes() {
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("games.db");
    let database = database.to_str().unwrap();
    let line = "match capture attacker best:nodes=100 --games 4 --jobs 1 --rules berkeley --move-limit 301 --db";
    assert_eq!([0, 1].map(|_| json(line, &[database])["played_now"].clone()), [4, 0]);
    let games = json_lines("replay capture", &[database]);
    assert_eq!(
        (&games[0]["layout"], &games[0]["starter"]),
        (&games[1]["layout"], &games[1]["starter"])
    );
    assert_ne!(games[0]["layout"], games[2]["layout"]);
    assert_eq!(
        json("maze --map", &[games[2]["map"].as_str().unwrap()])["layout"],
        games[2]["layout"]
    );

    let trace = json_lines("replay capture --id 1", &[database]);
    assert_eq!((trace.len(), trace[301]["score"].as_f64()), (302, games[0]["score"].as_f64()));
    let notes_of =
        |agent: u8| &trace[1..].iter().rfind(|line| line["agent"] == agent).unwrap()["notes"];
    assert!(
        notes_of(0)["mode"].is_string()
            && notes_of(0)["path"].is_array()
            && notes_of(1)["beliefs"].is_array()
    );
    let saved = write(
        folder.path(),
        "game.jsonl",
        trace.iter().map(|it| format!("{it}\n")).collect::<String>(),
    );
    assert!(json_lines("replay capture", &[&saved])[1..] == trace[1..]);
    let boards = text("replay capture --id 1 --boards", &[database]);
    assert!(["mode normal  goal food", "X.", "+ ", "? "].iter().all(|part| boards.contains(part)));
    assert_eq!(boards.matches("moves left").count(), 301);
    assert_eq!(games[0]["players"]["red"]["spec"], Value::from("attacker"));
}
