//! `score`: any player on a file of problems.

use serde_json::json;

use crate::harness::{Desk, ONE_MOVE, START, command, feed};

/// Black takes every disc with c1. The last two lines give wrong scores, which are believed.
fn desk() -> Desk {
    let desk = Desk::new();
    let two_moves = format!("-OXOO---{} X", "-".repeat(56));
    let lines = [
        format!("{ONE_MOVE}; C1:+64;"),
        format!("{ONE_MOVE}; C1:+58;"),
        format!("{two_moves}; A1:+10; F1:+6;"),
    ];
    desk.write("set.obf", lines.join("\n"));
    desk.write("partial.obf", format!("{two_moves}; A1:+10;"));
    desk.write("forced.obf", lines[..2].join("\n"));
    desk
}

#[test]
fn a_move_is_charged_what_the_file_says_it_loses() {
    let desk = desk();
    let lines = desk.json_lines("score othello set.obf --player greedy");
    let fields = ["problem", "move", "best", "loss", "expected"].map(|key| &lines[2][key]);
    assert_eq!(json!(fields), json!([3, "f1", false, 4, 10]));
    let fields = ["problems", "best_moves", "unlisted", "mean_loss"].map(|key| &lines[3][key]);
    assert_eq!(json!(fields), json!([3, 2, 0, 4.0 / 3.0]));
    let text = desk.text("score othello set.obf --player greedy", &[]);
    assert!(text.contains("best move   2 of 3 (66.7%)\nmean loss   1.33"), "{text}");

    let summary = desk.json("score othello partial.obf --player greedy", &[]);
    let fields = ["best_moves", "unlisted", "mean_loss"].map(|key| &summary[key]);
    assert_eq!(json!(fields), json!([0, 1, null]));
}

#[test]
fn a_guest_is_scored_like_a_built_in_player() {
    let desk = desk();
    let guest = format!("ugi:'{}' engine othello", env!("CARGO_BIN_EXE_tetrarch"));
    for player in ["best", &guest] {
        let summary = desk.json("score othello forced.obf --nodes 1000 --player", &[player]);
        let fields = ["best_moves", "mean_loss", "mean_error"].map(|key| &summary[key]);
        assert_eq!(json!(fields), json!([2, 0.0, 3.0]), "{player}");
    }
    let summary = desk.json("score othello forced.obf --player random", &[]);
    assert!(summary["mean_error"].is_null());
}

#[test]
fn problems_that_cannot_be_scored_are_refused() {
    let desk = desk();
    desk.write("bare.obf", format!("% a comment\n{ONE_MOVE}; C1:+64;\n{START}\n"));
    desk.refused("score othello bare.obf", &[], &["bare.obf", "line 3", "no move has a score"]);
    desk.write("over.obf", format!("X{} X; PA:+64;", "-".repeat(63)));
    desk.refused("score othello over.obf", &[], &["over.obf", "line 1", "the game is over"]);
    desk.write("empty.obf", "");
    desk.refused("score othello empty.obf", &[], &["empty.obf", "holds no positions"]);
    desk.refused("score loa set.obf", &[], &["every command but", "score"]);
}

#[test]
fn a_guest_that_fails_ends_the_run() {
    let guest = format!("ugi:'{}' --version", env!("CARGO_BIN_EXE_tetrarch"));
    let output =
        feed(command("score othello - --player", &[&guest]), format!("{ONE_MOVE}; C1:+64"));
    assert!(!output.status.success());
    assert!(!String::from_utf8_lossy(&output.stdout).contains("best move"));
}
