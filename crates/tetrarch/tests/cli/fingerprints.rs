//! A bot that has changed plays again, and one that has only written its log does not.

use std::process::Stdio;

use serde_json::Value;

use crate::bots::*;
use crate::harness::*;

const MATCH: &str = "match othello --games 2 --depth 1 --db games.db";
const BOT: &str = "json:python3 bot.py";

fn play(desk: &Desk, bot: &str) -> Value {
    desk.json(MATCH, &[bot, "random"])
}

fn played(desk: &Desk, bot: &str) -> u64 {
    play(desk, bot)["played_now"].as_u64().unwrap()
}

/// Checks that writing `file` plays the games again and is named, and that undoing it does not.
fn assert_counts(desk: &Desk, line: &str, bot: &str, file: &str) {
    let run = || desk.json(line, &[bot, "random"]);
    let original = desk.read(file);
    assert_eq!(run()["faults"]["a"], 0, "{bot}");
    desk.write(file, original.clone() + "\n");
    let result = run();
    let name = file.rsplit('/').next().unwrap();
    assert_eq!(result["played_now"], 2, "{bot}: {file}");
    assert!(result["notices"].to_string().contains(&format!("{name} has changed")), "{result}");
    desk.write(file, original);
    assert_eq!(run()["played_now"], 0, "{bot}: {file}");
}

#[test]
fn every_file_around_a_bot_counts_whatever_its_name() {
    let desk = Desk::new();
    for file in ["bot.py", "pack/__main__.py", "mine/bot.py"] {
        desk.write(file, json_bot(0, "pass"));
    }
    for file in ["helper.py", "weights", "pack/deep/model.pkl", "mine/table.txt"] {
        desk.write(file, "1");
    }
    assert_counts(&desk, MATCH, BOT, "helper.py");
    assert_counts(&desk, MATCH, "json:python3 -m bot", "bot.py");
    assert_counts(&desk, MATCH, "json:python3 -m pack", "pack/deep/model.pkl");
    assert_counts(&desk, MATCH, "json:python3 mine/bot.py", "mine/table.txt");
    // It runs in our folder, and may read from there.
    assert_counts(&desk, MATCH, "json:python3 mine/bot.py", "weights");
    desk.write("missing_module.py", "");
    assert!(play(&desk, BOT)["notices"].to_string().contains("missing_module.py is new"));
}

#[test]
fn a_contests_bot_is_known_by_its_folder_and_takes_a_version() {
    let desk = Desk::new();
    desk.text("new-bot capture --language contest --output team", &[]);
    desk.write("team/search/minimax.py", "");
    let line = "match capture --games 2 --map yard --move-limit 8 --db capture.db";
    assert_counts(&desk, line, "team/myTeam.py", "team/search/minimax.py");
    let result = desk.json(line, &["team/myTeam.py:version=2", "random"]);
    assert_eq!((&result["played_now"], &result["faults"]["a"]), (&2.into(), &0.into()));

    desk.write("fruit/mybot.js", "function make_move() { return PASS; }");
    let line = "match fruit --games 2 --db fruit.db";
    assert_counts(&desk, line, "fruit/mybot.js:version=2", "fruit/mybot.js");
}

#[test]
fn a_bots_logs_do_not_stop_a_resume() {
    let late = "len(message['observation']['moves']) < 50 or open('bot.log', 'a').write('x')";
    let named =
        "import uuid; os.makedirs('logs', exist_ok=True); open(f'logs/{uuid.uuid4()}', 'w')";
    for (start, each_move) in [
        ("open('bot.log', 'a').write('started')", "pass"),
        ("import os; open('bot.log', 'w').write(str(os.getpid()))", "pass"),
        ("import os; open(f'{os.getpid()}.log', 'w')", "pass"),
        ("", "open('bot.log', 'w').write(line + str(os.getpid()))"),
        ("", "open('bot.log', 'a').write(line)"),
        ("", named),
        ("", &format!("{late}; import time; time.sleep(0.01)")),
    ] {
        for is_there_before in [false, true] {
            let desk = Desk::new();
            desk.write("bot.py", format!("{start}\n{}", json_bot(0, each_move)));
            if is_there_before {
                desk.write("bot.log", "from another day");
            }
            let run = |games: &str| {
                let line = MATCH.replace("--games 2", games) + " --restart --jobs 1";
                desk.json(&line, &[BOT, "random"])["played_now"].clone()
            };
            let counts = [run("--games 3"), run("--games 4")];
            assert_eq!(counts, [3, 1], "{start}{each_move} {is_there_before}");
        }
    }
}

#[test]
fn a_file_that_the_bot_writes_counts_when_someone_else_edits_it() {
    let desk = Desk::new();
    desk.write("weights", "1");
    desk.write("bot.py", json_bot(0, "open('weights', 'w').write(line + str(os.getpid()))"));
    assert_eq!([played(&desk, BOT), played(&desk, BOT)], [2, 0]);
    desk.write("weights", "better ones");
    assert_eq!([played(&desk, BOT), played(&desk, BOT)], [2, 0]);
}

#[test]
fn our_own_outputs_and_litter_do_not_stop_a_resume() {
    let desk = Desk::new();
    desk.write("bot.py", json_bot(0, "pass"));
    let mut first = desk.command(&format!("{MATCH} --html first.html"), &[BOT, "random"]);
    let report = std::fs::File::create(desk.0.path().join("report.txt")).unwrap();
    assert!(first.stdout(report).status().unwrap().success());
    desk.text("match othello random greedy --games 2 --db other.db --html other.html", &[]);
    for litter in [".git/index", "__pycache__/bot.pyc", ".bot.py.swp", "target/CACHEDIR.TAG"] {
        desk.write(litter, "");
    }
    assert_eq!(played(&desk, BOT), 0);
}

#[test]
fn a_bot_that_is_saved_during_a_match_leaves_no_game_of_the_mixture() {
    let waits = "open('.state/asked', 'w'); import time\n        \
        while not os.path.exists('.state/saved'): time.sleep(0.01)";
    for (flag, status) in [("--restart", 1), ("", 0)] {
        let desk = Desk::new();
        desk.write(".state/made", "");
        desk.write("bot.py", format!("import helper\n{}", json_bot(0, waits)));
        desk.write("helper.py", "SIGN = +1");
        let line = format!("{MATCH} --jobs 1 --timeout 1h {flag}");
        let mut run = desk.command(&line, &[BOT, "random"]);
        let run = run.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        wait_until("a turn", || desk.0.path().join(".state/asked").exists());
        desk.write("helper.py", "SIGN = -1");
        desk.write(".state/saved", "");
        let output = run.wait_with_output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert_eq!(output.status.code(), Some(status), "{said}");
        assert!(said.contains("helper.py changed during"), "{said}");
        for sign in ["+1", "-1"] {
            desk.write("helper.py", format!("SIGN = {sign}"));
            assert_eq!(desk.json(&line, &[BOT, "random"])["played_now"], 2, "{flag} {sign}");
        }
    }
}

#[test]
fn a_killed_run_resumes_in_spite_of_its_log() {
    let desk = Desk::new();
    desk.write("bot.py", json_bot(0, "open('bot.log', 'w').write(line + str(os.getpid()))"));
    let line = MATCH.replace("--games 2", "--games 100000");
    let mut run = desk.command(&line, &[BOT, "random"]).spawn().unwrap();
    wait_until("stored games", || {
        let listed = desk.run("replay othello games.db");
        String::from_utf8_lossy(&listed.stdout).lines().count() > 20
    });
    run.kill().and_then(|()| run.wait()).unwrap();
    assert_eq!(played(&desk, BOT), 0);
}
