//! `analyze`, on traces and on a database.

use serde_json::{Value, json};

use crate::harness::Desk;

/// A walks off the only fruit, and B takes it.
const THROWN_AWAY: &str = r#"{"position":"..1... a=2,0 b=3,0","turns":[{"m":"WW"},{"m":"ET"}]}"#;

#[test]
fn a_trace_gets_its_costliest_turn_and_a_damaged_one_loses_no_other() {
    let desk = Desk::new();
    desk.write("one.jsonl", THROWN_AWAY);
    let report = desk.json("analyze fruit one.jsonl", &[]);
    let turn = &report["costly_turns"][0];
    let fields = ["move", "side", "better", "cost", "certainty"].map(|name| &turn[name]);
    assert_eq!(json!(fields), json!([1, "a", "T", 1.0, "exact"]));
    assert_eq!(report["types_given_away"][0]["type"], 1);
    assert!(desk.text("analyze fruit one.jsonl --player a", &[]).contains("walks off fruit"));

    let too_long = THROWN_AWAY.replace("]}", r#",{"m":"PP"}]}"#);
    desk.write("three.jsonl", [THROWN_AWAY, &too_long, THROWN_AWAY].join("\n"));
    let output = desk.run("analyze fruit three.jsonl --json");
    let report: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &report["players"][0]["losses"]), (Some(2), &json!(2)));
    assert!(report["skipped"][0].as_str().unwrap().contains("game 2: move 3"), "{report}");
}

#[test]
fn the_weaker_player_of_a_database_has_the_costlier_habits_on_every_run() {
    let desk = Desk::new();
    desk.text("match fruit random nearest --games 3 --seed 1 --db games.db", &[]);
    let report = desk.json("analyze fruit games.db --nodes 500 --threads 1", &[]);
    assert_eq!(report, desk.json("analyze fruit games.db --nodes 500 --threads 2", &[]));
    let cost = |player: usize| {
        let habits = report["players"][player]["habits"].as_array().unwrap();
        habits.iter().map(|habit| habit["cost"].as_f64().unwrap()).sum::<f64>()
    };
    assert!(cost(0) > cost(1), "{report}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_crash_is_a_finding_at_its_turn() {
    let desk = Desk::new();
    desk.write(
        "mybot.js",
        "var n = 0; function make_move() { if (++n == 3) oops(); return PASS; }",
    );
    desk.text("match fruit ./mybot.js nearest --games 1 --map 1 --db games.db", &[]);
    let report = desk.json("analyze fruit games.db --player mybot --nodes 500", &[]);
    assert_eq!(report["players"][0]["habits"][0]["name"], "forfeits");
    assert_eq!(report["forfeits"][0]["move"], 3);
    assert!(report["forfeits"][0]["text"].as_str().unwrap().contains("oops"), "{report}");
}
