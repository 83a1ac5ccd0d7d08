//! `match --debug`.

use super::desk_with_team;
use crate::harness::*;

const DEBUG: &str = "--json match capture team.py random --map yard --move-limit 20 --debug";

/// The report, and what was shown on the way.
fn debug(desk: &Desk, flags: &str, typed: &str) -> (serde_json::Value, String) {
    let output = feed(desk.command(&format!("{DEBUG} {flags}"), &[]), typed);
    let shown = String::from_utf8(output.stderr.clone()).unwrap();
    (parse_lines(&success(output)).remove(0), shown)
}

#[test]
fn a_breakpoint_reads_what_the_user_types_and_the_game_goes_on() {
    let desk = desk_with_team(&[
        "print('on turn %d' % turn)",
        "if turn == 2 and self.index == 1: breakpoint()",
    ]);
    let (result, shown) = debug(&desk, "--side blue", "p turn * 1111\nc\n");
    assert!(shown.contains("(Pdb) 2222") && shown.contains("on turn 5"), "{shown}");
    assert_eq!([&result["reason"], &result["side"]], ["finished", "blue"]);
}

#[test]
fn an_exception_opens_the_debugger_where_it_was_raised() {
    let desk = desk_with_team(&["secret = 'abc'", "if turn == 2: raise ValueError('oops')"]);
    let (result, shown) = debug(&desk, "", "p secret.upper()\nc\n");
    assert!(shown.contains("ValueError: oops") && shown.contains("'ABC'"), "{shown}");
    assert_eq!(result["reason"], "crash");
}

#[test]
fn there_are_no_clocks() {
    let desk =
        desk_with_team(&["import time", "if turn == 1 and self.index == 0: time.sleep(3.3)"]);
    assert_eq!(debug(&desk, "--time 10ms", "").0["reason"], "finished");
}

#[test]
fn a_fruitbot_is_debugged_too() {
    let desk = Desk::new();
    desk.write("bot.py", "def make_move():\n    secret = 'abc'\n    return 1 / 0\n");
    let output =
        feed(desk.command("match fruit bot.py random --debug", &[]), "p secret.upper()\nc\n");
    let shown = String::from_utf8(output.stderr).unwrap();
    assert!(shown.contains("'ABC'"), "{shown}");
}

#[test]
fn it_is_one_game() {
    refused("match othello random random --debug --games 5", &[], &["--games", "--debug"]);
    refused("match othello random random --debug --side red", &[], &["black or white"]);
}
