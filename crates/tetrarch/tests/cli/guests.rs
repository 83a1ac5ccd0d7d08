//! Hosting programs that behave, in each protocol.

use serde_json::{Value, json};

use crate::bots::*;
use crate::harness::*;

#[test]
fn every_protocol_plays_whole_games_with_passes_on_both_sides() {
    let folder = tempfile::tempdir().unwrap();
    let openings = folder.path().join("openings.txt");
    std::fs::write(&openings, format!("f5d6\n{BLACK_MUST_PASS}\n{BLACK_MUST_PASS}e3")).unwrap();
    for protocol in PROTOCOLS {
        let guest = ours(&unhurried(protocol), "best:depth=4");
        let result =
            json("match othello --games 12 --openings", &[path_text(&openings), &guest, "random"]);
        assert_eq!(result["faults"], json!({ "a": 0, "b": 0 }), "{result}");
        assert!(result["wins"].as_u64() >= Some(8), "{result}");
    }
}

#[test]
fn every_protocol_plays_on_a_clock() {
    for protocol in PROTOCOLS {
        let guest = ours(protocol, "best:level=3");
        let result = json("match othello --games 2 --clock 10m+1s", &[&guest, "greedy"]);
        assert_eq!((&result["games"], &result["faults"]["a"]), (&json!(2), &json!(0)), "{result}");
    }
}

#[test]
fn a_set_position_is_an_opening_where_the_protocol_can_express_it() {
    let play = |protocol| {
        let guest = ours(&unhurried(protocol), "best");
        feed(command("--json match othello --games 2 --openings -", &[&guest, "random"]), ONE_MOVE)
    };
    for protocol in ["ugi", "nboard", "json"] {
        let result = parse_lines(&success(play(protocol))).pop().unwrap();
        assert_eq!(
            (&result["pairs"], &result["faults"]["a"]),
            (&json!([0, 0, 1, 0, 0]), &json!(0))
        );
    }
    assert_refused(play("gtp"), &["GTP cannot express a set position"]);
}

#[test]
fn a_limit_that_a_protocol_cannot_express_is_refused_with_the_remedy() {
    for (protocol, limit, remedy) in [
        ("nboard", "", "nboard,depth=12:COMMAND"),
        ("nboard", "--nodes 9", "nboard,depth=12:COMMAND"),
        ("gtp", "--depth 3", "gtp,time=1s:COMMAND"),
        ("gtp", "--time 50ms", "gtp,time=1s:COMMAND"),
    ] {
        refused(
            &format!("match othello {limit} best"),
            &[&ours(protocol, "best")],
            &["cannot express", remedy],
        );
    }
}

#[test]
fn a_guest_gets_its_options_and_its_limit() {
    let ask = |head| json("best othello --moves f5d6 --depth 9 --player", &[&ours(head, "best")]);
    assert_eq!(ask("ugi")["depth"], 9);
    assert_eq!(ask("ugi,depth=5")["depth"], 5);
    assert_eq!(ask("json,depth=5")["depth"], 5);
    // Level 4 looks two plies ahead.
    assert_eq!(ask("ugi,option.level=4")["depth"], 2);
    assert_eq!(ask("json,option.level=4")["depth"], 2);
    assert!(ask("nboard,option.level=4")["nodes"].as_u64() < ask("nboard")["nodes"].as_u64());
    for head in ["json,option.lvl=4", "gtp,time=1s,option.lvl=4"] {
        refused("best othello --player", &[&ours(head, "best")], &["cannot start", "lvl"]);
    }
    let output =
        feed(command("best othello --depth 1 --player", &[&ours("ugi,option.Hush=1", "best")]), "");
    assert!(String::from_utf8_lossy(&output.stderr).contains("announces no option 'Hush'"));
}

#[test]
fn a_person_can_play_a_guest_and_take_moves_back() {
    for protocol in PROTOCOLS {
        let play =
            command("--json play othello --player", &[&ours(&unhurried(protocol), "best:depth=2")]);
        let game = parse_lines(&success(feed(play, "f5\nundo\nd3\nquit\n"))).pop().unwrap();
        assert!(["d3c3", "d3e3", "d3c5"].map(Value::from).contains(&game["transcript"]), "{game}");
    }
}

#[test]
fn a_new_bot_plays_in_each_language_by_the_command_that_is_printed() {
    let folder = tempfile::tempdir().unwrap();
    let binaries = std::path::Path::new(BINARY).parent().unwrap().display();
    for (language, runtime) in [("python", "python3"), ("javascript", "node"), ("rust", "cargo")] {
        if std::process::Command::new(runtime).arg("--version").output().is_err() {
            eprintln!("skipped the {language} bot: there is no {runtime}");
            continue;
        }
        let output = folder.path().join("my bot's $HOME");
        let write = format!("new-bot othello --language {language} --output");
        let printed = text(&write, &[path_text(&output)]);
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &format!("{} --json --time 60s", printed.lines().last().unwrap())]);
        shell.env("PATH", format!("{binaries}:{}", std::env::var("PATH").unwrap()));
        shell.env("CARGO_NET_OFFLINE", "true").env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0");
        let result = parse_lines(&success(feed(shell, ""))).pop().unwrap();
        assert_eq!(
            (&result["games"], &result["faults"]["a"]),
            (&json!(100), &json!(0)),
            "{result}"
        );
        refused(&write, &[path_text(&output)], &["exists already"]);
    }
}

/// Named as sweeps name their runs. `depth` is also an option of every player.
const SWEEP: &str = "lr=0.1,depth=3,b";

#[test]
fn a_contests_bot_may_lie_under_a_path_with_separators() {
    let desk = Desk::new();
    for file in [format!("{SWEEP}/bot.js"), "v=2.js".to_owned()] {
        desk.write(&file, "function make_move() { return PASS; }");
        for bot in [file.clone(), format!("{file}:time=60s")] {
            let result = desk.json("match fruit --games 2 nearest", &[&bot]);
            assert_eq!((&result["wins"], &result["faults"]["b"]), (&json!(2), &json!(0)), "{bot}");
        }
        desk.refused("match fruit nearest --force --html", &[&file, &file], &[&file]);
    }
}

#[test]
fn a_guests_script_folder_and_weights_may_lie_under_a_path_with_separators() {
    let desk = Desk::new();
    desk.write(&format!("{SWEEP}/bot.py"), json_bot(0, "pass"));
    desk.write(&format!("{SWEEP}/w.toml"), "effort = 2");
    for guest in [
        format!("json,depth=1:python3 {SWEEP}/bot.py"),
        format!("json,cwd={SWEEP},weights={SWEEP}/w.toml,depth=1:python3 bot.py"),
        format!("json,cwd=\"{SWEEP}\",depth=1:python3 bot.py"),
    ] {
        let result = desk.json("match othello --games 2 random", &[&guest]);
        assert_eq!((&result["games"], &result["faults"]["b"]), (&json!(2), &json!(0)), "{guest}");
    }
}

#[test]
fn a_tournament_finds_paths_with_separators_from_its_own_folder() {
    let desk = Desk::new();
    desk.write(&format!("a=1,b/{SWEEP}/bot.py"), json_bot(0, "pass"));
    desk.write(&format!("a=1,b/{SWEEP}/w.toml"), "level = 2");
    let players = [
        format!("json,cwd={SWEEP},depth=1:python3 bot.py"),
        format!("json,depth=1:python3 {SWEEP}/bot.py"),
        format!("best:weights={SWEEP}/w.toml,depth=1"),
    ];
    let tables = players.map(|spec| format!("[[players]]\nspec = {spec:?}\n")).concat();
    desk.write("a=1,b/t.toml", format!("game = 'othello'\nseed = 0\n{tables}"));
    let result = desk.json("tournament a=1,b/t.toml", &[]);
    let standings = result["standings"].as_array().unwrap();
    assert_eq!(standings.len(), 3, "{result}");
    assert!(standings.iter().all(|row| row["games"] == 4 && row["faults"] == 0), "{result}");
}

#[test]
fn weights_and_a_book_may_lie_under_a_path_with_separators() {
    let desk = Desk::new();
    let start = "piece_square = -0.07\ndensity = -2\n";
    desk.write(&format!("{SWEEP}/w.toml"), start);
    let tune = format!(
        "tune loa --player classic:weights={SWEEP}/w.toml --depth 1 --games 4 --check-games 2 \
        --force --output {SWEEP}/w.toml"
    );
    let result = desk.json(&tune, &[]);
    assert_eq!(desk.read(&format!("{SWEEP}/w.toml")), start);
    let tuned = format!("classic:weights=\"{SWEEP}/w.rejected.toml\"");
    assert_eq!(result["player"], tuned);
    assert_eq!(desk.json("match loa --games 2 --depth 1 random", &[&tuned])["games"], 2);

    desk.write(&format!("{SWEEP}/my.book"), "no book");
    let player = format!("best:book={SWEEP}/my.book,depth=1");
    desk.refused("best othello --player", &[&player], &[&format!("{SWEEP}/my.book: ")]);
}
