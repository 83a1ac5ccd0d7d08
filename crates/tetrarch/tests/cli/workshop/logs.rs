//! A guest's prints and times.

use serde_json::json;

use super::{PATIENT, desk_with_team};
use crate::harness::*;

#[test]
fn each_of_1200_moves_keeps_its_own_line() {
    let desk =
        desk_with_team(&["print('agent %d thinks about turn %d' % (self.index, turn) + '.' * 60)"]);
    desk.json(
        &format!("match capture team.py team.py --map yard --games 1 --db g.db {PATIENT}"),
        &[],
    );
    let trace = desk.json_lines("replay capture g.db --id 1");
    let logs = Vec::from_iter(trace.iter().filter_map(|line| line["log"].as_str()));
    assert_eq!(logs.len(), 1200);
    for (index, log) in logs.iter().enumerate() {
        assert!(log.contains(&format!("about turn {}.", index / 4 + 1)), "{index}: {log}");
        assert_eq!(log.lines().count(), 1);
    }
}

#[test]
fn a_crash_shows_its_agent_and_what_it_printed_on_that_move() {
    let desk =
        desk_with_team(&["print('turn %d' % turn)", "if self.index == 2 and turn == 3: 1 / 0"]);
    desk.json(
        &format!("match capture team.py random --map yard --games 1 --db g.db {PATIENT}"),
        &[],
    );
    let shown = desk.text("replay capture g.db --id 1 --boards", &[]);
    let (_, last) = shown.split_once("agent 2 printed on the move that failed:").expect(&shown);
    assert!(
        last.trim_start().starts_with("| turn 3") && last.contains("ZeroDivisionError"),
        "{last}"
    );
}

#[test]
fn a_log_that_is_cut_says_so() {
    let desk = desk_with_team(&["print('x' * 50000)"]);
    desk.json(
        &format!(
            "match capture team.py random --map yard --move-limit 100 --games 1 --db g.db {PATIENT}"
        ),
        &[],
    );
    let shown = desk.text("replay capture g.db --id 1", &[]);
    assert!(shown.contains("bytes of the log are cut here") && shown.len() < 400_000);
}

#[test]
fn a_log_follows_its_move_after_an_opening() {
    let desk = Desk::new();
    desk.write(
        "bot.py",
        "import json, sys
for line in sys.stdin:
    said = json.loads(line)
    if said['type'] == 'hello':
        print(json.dumps({'type': 'ready', 'version': 1}), flush=True)
    if said['type'] == 'turn':
        print(said['legal'][0], file=sys.stderr, flush=True)
        print(json.dumps({'type': 'move', 'id': said['id'], 'move': said['legal'][0]}), flush=True)
",
    );
    desk.json(&format!("match othello bot.py random --games 1 --db g.db {PATIENT}"), &[]);
    let game = desk.json("replay othello g.db --id 1", &[]);
    let pairs = game["logs"].as_array().unwrap().iter().zip(game["moves"].as_array().unwrap());
    let logged = Vec::from_iter(pairs.filter_map(|(log, name)| Some((log.as_str()?.trim(), name))));
    assert!(logged.len() > 10 && logged.iter().all(|(log, name)| log == name), "{logged:?}");
}

#[test]
fn slow_moves_short_of_a_forfeit_are_reported_also_from_a_database() {
    let desk = desk_with_team(&["import time", "if self.index == 0 and turn < 3: time.sleep(1.6)"]);
    let line =
        "match capture team.py random --map yard --move-limit 20 --games 1 --startup 60s --db g.db";
    for played_now in [1, 0] {
        let result = desk.json(line, &[]);
        assert_eq!(
            (&result["played_now"], &result["faults"]["a"]),
            (&json!(played_now), &json!(0))
        );
        assert_eq!(result["warnings"]["a"], 2);
        assert!(result["slowest_move_seconds"]["a"].as_f64().unwrap() > 1.1, "{result}");
        assert!(
            result["startup_seconds"]["a"].is_f64() && result["startup_seconds"]["b"].is_null()
        );
    }
    assert!(desk.text(line, &[]).contains("2 warnings"));
}
