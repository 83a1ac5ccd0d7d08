//! The contest's bots, in every runtime.

use std::io::Write;
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::*;

/// It throws unless the API is as the kit's, and otherwise plays as `nearest` would on one row.
const CHECKER: &str = r#"
function check(holds, what) { if (!holds) throw new Error(what); }
var turns = 0, first;
function new_game() { check(turns === 0 && WIDTH === 5 && HEIGHT === 1, "a fresh scope"); first = get_board(); }
function make_move() {
  undeclared = turns++;
  with (Math) check(abs(-010) === 8, "sloppy mode");
  check(get_board() === first && first[4][0] === 2, "one array, and a copy");
  first[4][0] = get_my_x() < 4 ? 0 : 2;
  check([EAST, NORTH, WEST, SOUTH, TAKE, PASS].join("") === "123456", "constants");
  check(get_my_item_count(0) === undefined && get_total_item_count(3) === undefined, "undefined");
  check(get_total_item_count("2") === 3 && get_number_of_item_types() === 2, "totals");
  check(has_item(2) === true && has_item(0) === false && get_opponent_y() === 0, "has_item");
  check(get_opponent_item_count(1) === (turns > 2 ? 0.5 : 0) && get_opponent_x() === get_my_x(), "halves");
  check([typeof require, typeof process, typeof std, typeof os, typeof fetch].join("") === "undefined".repeat(5), "no files");
  trace({ turn: turns }); console.log(window === this);
  return has_item(first[get_my_x()][get_my_y()]) ? "5" : EAST;
}"#;
const PYTHON_CHECKER: &str = "import math
turns = []
def new_game():
    assert not turns and (WIDTH, HEIGHT) == (5, 1)
def make_move():
    turns.append(1)
    print('noise')
    trace(len(turns))
    assert get_total_item_count(2) == 3 and get_my_item_count(0) is None and list(xrange(1)) == [0]
    assert get_opponent_item_count(1) == (0.5 if len(turns) > 2 else 0)
    return TAKE if has_item(get_board()[get_my_x()][get_my_y()]) else EAST
";

fn is_installed(program: &str) -> bool {
    let runs = Command::new(program).arg("--version").output().is_ok_and(|it| it.status.success());
    if !runs {
        writeln!(std::io::stderr(), "skipped: a test under {program}").ok();
    }
    runs
}

fn runtimes() -> Vec<&'static str> {
    ["quickjs"].into_iter().chain(is_installed("node").then_some("node")).collect()
}

/// Two games against `nearest`, on a board where equal play ties.
fn play(file: &str, source: &str, options: &str, flags: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    let (bot, board) = (write(folder.path(), file, source), write(folder.path(), "board", "@1222"));
    let line = format!("match fruit --games 2 --jobs 1 {flags} --map");
    json(&line, &[&board, &format!("{bot}:{options}"), "nearest"])
}

fn assert_forfeits(result: &Value, reasons: &[&str], causes: &[&str]) {
    let fault = &result["fault_reasons"]["a"][0];
    assert_eq!((&result["losses"], &fault["games"]), (&json!(2), &json!(2)), "{result}");
    assert!(reasons.contains(&fault["reason"].as_str().unwrap()), "{result}");
    assert!(
        causes.iter().all(|cause| fault["detail"].as_str().unwrap().contains(cause)),
        "{result}"
    );
}

#[test]
fn every_host_has_the_contests_api() {
    for runtime in runtimes() {
        let result = play("mybot.js", CHECKER, &format!("runtime={runtime}"), "");
        assert_eq!((&result["draws"], &result["notices"]), (&json!(2), &json!([])), "{result}");
    }
    for python in ["python3"].into_iter().chain(python_2()) {
        let result = play("mybot.py", PYTHON_CHECKER, &format!("python={python}"), "");
        assert_eq!(result["draws"], 2, "{result}");
        assert_eq!(result["notices"].to_string().contains("under Python 3"), python == "python3");
    }
}

#[test]
fn a_runaway_bot_loses_each_game_and_harms_nothing_else() {
    let script = |body: &str| format!("var hoard = [];\nfunction make_move() {{\n{body}\n}}");
    for runtime in runtimes() {
        let run =
            |body, more| play("mybot.js", &script(body), &format!("runtime={runtime},{more}"), "");
        assert_forfeits(&run("missing();", ""), &["crash"], &["ReferenceError", "mybot.js:3"]);
        assert_forfeits(&run("return 1 + make_move();", ""), &["crash"], &["stack", "mybot.js:"]);
        assert_forfeits(
            &run("for (;;) try { for (;;); } catch (e) {}", "time=50ms"),
            &["time"],
            &["still running"],
        );
        let greedy = run("for (;;) hoard.push(new Array(1e5).fill(1.5));", "memory=32");
        assert_forfeits(&greedy, if runtime == "node" { &["crash"] } else { &["memory"] }, &[]);
    }
    let run = |body, more| {
        play(
            "mybot.py",
            &format!("def make_move():\n    {body}"),
            &format!("python=python3,{more}"),
            "",
        )
    };
    assert_forfeits(&run("return 1 // 0", ""), &["crash"], &["ZeroDivisionError", "mybot.py:2"]);
    assert_forfeits(&run("return make_move()", ""), &["crash"], &["RecursionError"]);
    assert_forfeits(&run("while True: pass", "time=50ms"), &["time"], &["still running"]);
}

#[test]
fn a_value_that_is_no_action_passes_or_under_the_servers_rules_loses() {
    for (value, shown) in [("", "undefined"), ("'east'", "east"), ("7", "7")] {
        let source = format!("function make_move() {{ return {value}; }}");
        let passed = play("mybot.js", &source, "clocks=off", "");
        assert_eq!((&passed["losses"], &passed["faults"]["a"]), (&json!(2), &json!(0)));
        let lost = play("mybot.js", &source, "clocks=off", "--rules server");
        assert_forfeits(&lost, &["illegal"], &[&format!("returned {shown}")]);
    }
}

#[test]
fn a_bot_that_cannot_play_refuses_the_match() {
    let folder = tempfile::tempdir().unwrap();
    let refuse = |file, source: &str, options: &str, causes: &[&str]| {
        refused(
            "match fruit nearest",
            &[&format!("{}:{options}", write(folder.path(), file, source))],
            causes,
        );
    };
    for runtime in runtimes().into_iter().map(|runtime| format!("runtime={runtime}")) {
        refuse("a.js", "var a;\nvar = 1;", &runtime, &["SyntaxError", "a.js:2"]);
        refuse("a.js", "function makeMove() {}", &runtime, &["no function make_move"]);
    }
    refuse("a.py", "\nprint 'old'", "python=python3", &["a.py:2", "python=PATH"]);
    refuse("a.py", "", "python=python3", &["no function make_move"]);
    refuse("a.js", "", "runtime=deno", &["quickjs or node"]);
    refused("match fruit nearest ./absent.js", &[], &["absent.js", "cannot be read"]);
}

#[test]
fn a_faster_date_shortens_a_bots_thinking_and_is_reported() {
    let source = "function make_move() {
        var start = new Date();
        while (Date.now() - start < 20000 || new Date().getTime() - start < 20000);
        return new Date(5) instanceof Date && new Date(5).getTime() === 5 ? PASS : missing; }";
    for runtime in runtimes() {
        let result = play("mybot.js", source, &format!("runtime={runtime},date_speed=5000"), "");
        assert_eq!(result["faults"]["a"], 0, "{result}");
        assert!(result["notices"][0].as_str().unwrap().contains("5000 times as fast"));
    }
}

#[test]
fn a_bot_may_be_a_folder_a_kit_or_a_list() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, path) = (folder.path(), folder.path().to_str().unwrap());
    let helper = write(folder, "z helper.js", "\u{feff}var WAY = SOUTH;\r\n");
    let main = write(folder, "mybot.js", "var way = WAY; const make_move = () => way;");
    let ask = |bot: &str| assert_eq!(json("best fruit --player", &[bot])["move"], "S");
    ask(path);
    ask(&format!("{helper},{main}"));
    write(folder, "assets/js/board.js", "this is the kit's");
    write(folder, "unused.js", "this is broken");
    write(
        folder,
        "game.html",
        r#"<script src="assets/js/board.js"></script><script src="z helper.js"></script><script src="mybot.js"></script>"#,
    );
    ask(path);
}

#[test]
fn a_seed_decides_a_bots_chance_in_either_runtime() {
    let folder = tempfile::tempdir().unwrap();
    let bot = write(
        folder.path(),
        "mybot.js",
        "function make_move() { return 1 + Math.floor(5 * Math.random()); }",
    );
    let results =
        |runtime| untimed("match fruit random --games 30", &[&format!("{bot}:runtime={runtime}")]);
    let first = results("quickjs");
    assert!(
        first["wins"] != 0
            && first["losses"] != 0
            && runtimes().into_iter().all(|it| results(it) == first)
    );
}

#[test]
fn the_starter_bots_play() {
    for (language, least) in [("contest", 0.9), ("python", 0.0)] {
        let folder = tempfile::tempdir().unwrap();
        let made = json(
            "new-bot fruit --language",
            &[language, "--output", folder.path().to_str().unwrap()],
        );
        let result = json("match fruit --games 6", &[made["spec"].as_str().unwrap(), "random"]);
        assert!(
            result["faults"]["a"] == 0 && result["score"].as_f64().unwrap() >= least,
            "{result}"
        );
    }
}
