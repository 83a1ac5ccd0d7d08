//! Hosting programs that misbehave.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::bots::*;
use crate::harness::*;

/// Two games of an awkward bot against `random`, which must leave no process.
fn play(head: &str, habit: &str, flags: &str) -> Value {
    let registry = Registry::new();
    let line = format!("match othello --games 2 --startup 60s {flags}");
    let result = json(&line, &[&registry.bot(head, habit), "random"]);
    assert_eq!(registry.states(), "", "{head} {habit}");
    result
}

/// Checks that both games were forfeited for `reason`, and returns the first fault.
fn forfeits(head: &str, habit: &str, flags: &str, reason: &str, detail: &str) -> Value {
    let result = play(head, habit, flags);
    let fault = result["fault_reasons"]["a"][0].clone();
    let found = [&result["losses"], &result["faults"], &fault["reason"], &fault["games"]];
    assert_eq!(
        found,
        [&json!(2), &json!({ "a": 2, "b": 0 }), &json!(reason), &json!(2)],
        "{result}"
    );
    assert!(fault["detail"].as_str().unwrap().contains(detail), "{result}");
    fault
}

fn is_tolerated(head: &str, habit: &str, flags: &str) -> Value {
    let result = play(head, habit, flags);
    assert_eq!((&result["games"], &result["faults"]["a"]), (&json!(2), &json!(0)), "{result}");
    result
}

#[test]
fn a_player_that_cannot_start_refuses_the_match() {
    let registry = Registry::new();
    for protocol in PROTOCOLS {
        let bot = registry.bot(&unhurried(protocol), "no-start");
        refused(
            "match othello best",
            &[&bot],
            &["cannot start", "exit status: 1", "missing weights"],
        );
    }
    for player in ["bots/mine", "uci:./engine"] {
        refused("match othello best", &[player], &["needs its protocol"]);
    }
    refused("match othello best ugi:no-such-engine", &[], &["no-such-engine was not found"]);
    refused(
        "match othello best",
        &[&format!("ugi:{}", shell_words::quote(AWKWARD))],
        &["not executable"],
    );
    refused("match othello best ugi,cwd=no-such-folder:sh", &[], &["no-such-folder is no folder"]);
    assert_eq!(registry.states(), "");
}

#[test]
fn starting_has_a_deadline_of_its_own() {
    let bot = Registry::new();
    refused(
        "match othello --startup 200ms best",
        &[&bot.bot("ugi", "slow-start")],
        &["no ugiok", "--startup"],
    );
    is_tolerated("ugi,clock=500ms+500ms", "slow-start", "--margin 400ms");
}

#[test]
fn a_death_is_noticed_without_a_clock_and_reported_with_its_last_words() {
    for protocol in PROTOCOLS {
        let fault =
            forfeits(&unhurried(protocol), "crash", "--timeout 1h", "crash", "exit status: 3");
        assert!(fault["stderr"].as_str().unwrap().ends_with("last words\n"), "{fault}");
    }
}

#[test]
fn a_fault_is_shown_to_people_without_the_bots_control_characters() {
    let registry = Registry::new();
    let output = feed(
        command("match othello --games 3 --depth 1 random", &[&registry.bot("ugi", "crash")]),
        "",
    );
    let errors = String::from_utf8(output.stderr.clone()).unwrap();
    assert_eq!(errors.matches("fault (crash): B").count(), 1, "{errors}");
    assert!(errors.contains("last words") && !errors.contains('\x1b'), "{errors}");
    assert!(success(output).contains("faults   A none, B 3 crash"));
}

#[test]
fn a_death_is_noticed_while_a_child_holds_the_pipes() {
    forfeits("ugi,depth=1", "orphan", "--timeout 1h", "crash", "exit status: 3");
}

#[test]
fn a_fresh_process_plays_the_game_after_a_fault() {
    let fault = forfeits("json,depth=1", "second-move", "--jobs 1", "crash", "exit status: 3");
    assert!(fault["position"].as_str().unwrap().matches('-').count() < 50);
}

#[test]
fn silence_loses_under_every_kind_of_limit() {
    for head in [
        "ugi,time=50ms",
        "ugi,clock=50ms",
        "ugi,nodes=9",
        "nboard,depth=1",
        "gtp,time=1s",
        "json,depth=1",
    ] {
        forfeits(head, "hang", "--timeout 200ms", "time", "within");
    }
}

#[test]
fn endless_output_does_not_put_off_the_deadline() {
    forfeits("ugi,time=500ms", "endless-line", "", "time", "sent no");
    forfeits("ugi,time=500ms", "endless-info", "", "time", "sent no");
}

#[test]
fn a_bot_that_forgets_to_flush_is_told_so() {
    let registry = Registry::new();
    let bot = registry.bot("json", "buffered");
    let mut buffered = command("match othello --startup 1s best", &[&bot]);
    buffered.env_remove("PYTHONUNBUFFERED");
    assert_refused(feed(buffered, ""), &["does it flush"]);
    forfeits("json,time=50ms", "hang", "", "time", "does it flush");
}

#[test]
fn closed_pipes_are_survived() {
    forfeits("json,depth=1", "closes-input", "", "crash", "closed its input");
    forfeits("json,depth=1", "closes-output", "", "crash", "closed its output");
}

#[test]
fn a_bot_that_stops_reading_cannot_block_the_host() {
    // The option is more than a pipe holds.
    let bot = format!("json,option.padding={}:sleep 600", "x".repeat(100_000));
    refused("match othello --startup 200ms best", &[&bot], &["did not read its input"]);
}

#[test]
fn an_illegal_malformed_or_missing_move_is_recorded_with_its_line_and_position() {
    for protocol in PROTOCOLS {
        for (habit, detail) in
            [("a1", "'a1' is illegal"), ("zz", "'zz' is no move"), ("missing", "names no move")]
        {
            let fault = forfeits(&unhurried(protocol), habit, "--openings none", "illegal", detail);
            assert_eq!(fault["position"], START);
            assert!(fault["detail"].as_str().unwrap().starts_with("answered '"));
        }
    }
}

#[test]
fn resigning_loses_but_is_no_fault() {
    assert_eq!(is_tolerated("gtp,time=60s", "resign", "")["losses"], 2);
}

#[test]
fn noise_floods_second_answers_and_false_claims_change_no_game() {
    for protocol in PROTOCOLS {
        let games = |habit| {
            let (folder, head) = (tempfile::tempdir().unwrap(), unhurried(protocol));
            let database = folder.path().join("games.db");
            is_tolerated(&head, habit, &format!("--jobs 1 --db {}", database.display()));
            json_lines("replay othello", &[path_text(&database)])
        };
        let courses = |games: &[Value]| -> Vec<_> {
            games.iter().map(|game| json!([game["moves"], game["result"]])).collect()
        };
        let plain = courses(&games("none"));
        for habit in ["noisy", "twice", "boasts"] {
            assert_eq!(courses(&games(habit)), plain, "{protocol} {habit}");
        }
        let flooded = games("flood");
        let log = flooded[0]["players"]["black"]["stderr"].as_str().unwrap();
        assert_eq!(courses(&flooded), plain);
        assert!(
            log.len() <= 300 << 10 && log.contains("end of flood") && log.contains("are cut here")
        );
    }
}

#[test]
fn a_late_answer_loses_unless_the_margin_covers_it() {
    forfeits("ugi,time=50ms", "late", "--jobs 1", "time", "--margin");
    let registry = Registry::new();
    let late = [&registry.bot("ugi,time=50ms", "late"), "random"];
    let play = command("--json match othello --games 1 --margin 60s --openings -", &late);
    assert_eq!(parse_lines(&success(feed(play, ONE_MOVE)))[0]["wins"], 1);
}

#[test]
fn children_are_ended_even_if_they_ignore_quit_or_leave_the_group() {
    is_tolerated("ugi,depth=1", "family", "");
}

#[test]
fn a_bot_may_live_at_a_path_with_spaces_and_have_its_own_folder() {
    let folder = tempfile::Builder::new().prefix("my bots; ").tempdir().unwrap();
    std::os::unix::fs::symlink(BINARY, folder.path().join("an engine")).unwrap();
    std::fs::copy(AWKWARD, folder.path().join("a bot.py")).unwrap();
    let cwd = path_text(folder.path());
    let players = [
        format!("ugi,cwd={cwd}:'./an engine' engine othello"),
        format!("ugi,cwd={cwd}:python3 a\\ bot.py ugi none \"./an engine\""),
    ];
    let result = json("match othello --games 2 --depth 1", &[&players[0], &players[1]]);
    assert_eq!(result["faults"], json!({ "a": 0, "b": 0 }));
}

#[test]
fn players_that_announce_one_name_are_kept_apart() {
    let result =
        json("match othello --games 20 --depth 4", &[&ours("ugi", "best"), &ours("ugi", "random")]);
    assert!(result["wins"].as_u64() >= Some(18), "{result}");
}

#[test]
fn restart_gives_each_game_its_own_process() {
    for (flag, starts) in [("", 1), ("--restart", 4)] {
        let registry = Registry::new();
        json(
            &format!("match othello --games 4 --jobs 1 --depth 1 {flag} random"),
            &[&registry.bot("ugi", "none")],
        );
        // The bot and its engine.
        assert_eq!((registry.processes().len(), registry.states()), (2 * starts, String::new()));
    }
}

#[test]
fn too_much_memory_loses() {
    forfeits("ugi,depth=1", "hog", "--memory 200 --timeout 1h", "memory", "--memory allows 200");
}

#[test]
fn thinking_on_the_opponents_time_is_counted_and_can_be_prevented() {
    let (ponderer, opponent) = (Registry::new(), Registry::new());
    let players = [ponderer.bot("ugi", "ponders"), opponent.bot("ugi", "hang")];
    let line = "--json match othello --games 1 --depth 1 --timeout 3s";
    let result = parse_lines(&success(feed(command(line, &[&players[0], &players[1]]), "")));
    assert!(result[0]["cpu_seconds"]["a"].as_f64() > result[0]["cpu_seconds"]["b"].as_f64());

    let (ponderer, opponent) = (Registry::new(), Registry::new());
    let players = [ponderer.bot("ugi", "ponders"), opponent.bot("ugi", "hang")];
    let mut run = command(
        "match othello --games 1 --depth 1 --timeout 1h --suspend",
        &[&players[0], &players[1]],
    );
    let mut run = run.stdout(Stdio::null()).spawn().unwrap();
    opponent.wait_for_a_hang();
    wait_until("the bot suspended", || ponderer.states() == "TT");
    signal("-INT", run.id());
    run.wait().unwrap();
    assert_eq!(ponderer.states(), "");
}

#[test]
fn no_guest_outlives_a_run_that_is_killed() {
    for name in ["-KILL", "-TERM", "-HUP"] {
        let registry = Registry::new();
        let bot = registry.bot("ugi", "hang");
        let mut run =
            command("match othello --jobs 1 --time 1h --suspend random", &[&bot]).spawn().unwrap();
        registry.wait_for_a_hang();
        signal(name, run.id());
        run.wait().unwrap();
        wait_until("the guests die", || registry.states().replace('Z', "").is_empty());
    }
}
