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
