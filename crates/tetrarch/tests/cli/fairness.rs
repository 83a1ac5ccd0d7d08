//! No bot loses through the machine, or through another bot.
//!
//! The bots here measure their own CPU time, so no result depends on how busy the machine is.

use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::bots::*;
use crate::harness::*;

/// Two moves are left, one for each side.
const TWO_MOVES: &str = "-OXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXOX- X";
const THINK: &str = "import time
def think(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
";
/// Eight busy processes, each in a session of its own and without its parent.
const HOG: &str = "import os
for _ in range(8):
    if os.fork() == 0:
        os.setsid()
        if os.fork(): os._exit(0)
        open(f'.hogs/{os.getpid()}', 'w').close()
        while True: pass
";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("end.txt", TWO_MOVES);
    desk.write(".hogs/0", "");
    desk
}

/// The command on one core, which it shares with four busy processes that end with it.
fn crowded(desk: &Desk, line: &str, more: &[&str]) -> Value {
    struct Crowd(Vec<Child>);
    impl Drop for Crowd {
        fn drop(&mut self) {
            self.0.iter_mut().for_each(|child| _ = child.kill().and_then(|()| child.wait()));
        }
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.lines().find_map(|it| it.strip_prefix("Cpus_allowed_list:")).unwrap();
    let core = allowed.trim().split([',', '-']).next().unwrap();
    let on_core = |program: &str| {
        let mut command = Command::new("taskset");
        command.args(["-c", core, program]).current_dir(desk.0.path());
        command
    };
    let spin = |_| on_core("sh").args(["-c", "while :; do :; done"]).spawn().unwrap();
    let _crowd = Crowd((0..4).map(spin).collect());
    let mut command = on_core(BINARY);
    command.arg("--json").args(line.split_whitespace()).args(more);
    parse_lines(&success(feed(command, ""))).pop().unwrap()
}

fn assert_no_faults(result: &Value, games: u64) {
    let expected = (&json!(games), &json!({ "a": 0, "b": 0 }));
    assert_eq!((&result["games"], &result["faults"]), expected, "{result}");
}

#[test]
fn waiting_for_a_core_is_not_charged_and_thinking_is() {
    let desk = desk();
    desk.write("bot.py", THINK.to_owned() + &json_bot(0, "think(0.15)"));
    for (limit, faults) in [("--time 300ms", 0), ("--clock 300ms", 0), ("--time 10ms", 1)] {
        let line = format!("match othello --games 1 --openings end.txt --margin 20ms {limit}");
        let result = crowded(&desk, &line, &["json:python3 bot.py", "random"]);
        assert_eq!(result["faults"], json!({ "a": faults, "b": 0 }), "{limit}: {result}");
    }
}

#[test]
fn a_contests_alarm_that_rings_early_on_a_busy_machine_loses_no_game() {
    let desk = desk();
    let bot = "def make_move():
    if not done: think(0.15)
    done.append(1)
    return PASS
done = []
";
    desk.write("mybot.py", THINK.to_owned() + bot);
    let line = "match fruit mybot.py:time=300ms,python=python3 nearest --games 1 --margin 20ms";
    assert_no_faults(&crowded(&desk, line, &[]), 1);
}

#[test]
fn a_busy_machine_breaks_no_entry_and_slowness_is_not_remembered() {
    let desk = desk();
    desk.write("entries/slow.py", THINK.to_owned() + "think(0.4)\n" + &json_bot(0, "pass"));
    let plan = "game = 'othello'\nsubmissions = 'entries'\nopenings = 'end.txt'\nstartup = '1.5s'
        [[players]]\nspec = 'random'";
    desk.write("t.toml", plan);
    let result = crowded(&desk, "tournament t.toml", &[]);
    assert!(!result.to_string().contains("within"), "{result}");

    desk.write("entries/slow.py", "import time; time.sleep(600)");
    desk.write("t.toml", plan.replace("1.5s", "200ms"));
    assert!(desk.json("tournament t.toml", &[]).to_string().contains("within"));
    assert_eq!(desk.json("tournament t.toml --dry-run", &[])["to_check"], 1);
}

#[test]
fn a_bot_with_busy_processes_is_stopped_off_its_turn() {
    let desk = desk();
    desk.write("hog.py", HOG.to_owned() + &json_bot(0, "import time; time.sleep(0.5)"));
    desk.write("slow.py", json_bot(0, "open('.asked', 'w'); import time; time.sleep(600)"));
    let line = "match othello --games 1 --time 1h --openings end.txt";
    let mut run = desk.command(line, &["json:python3 hog.py", "json:python3 slow.py"]);
    let mut run = run.stdout(Stdio::null()).spawn().unwrap();
    wait_until("the opponent's turn", || desk.0.path().join(".asked").exists());
    let statuses = || {
        let ids = desk.0.path().join(".hogs").read_dir().unwrap();
        let status =
            |id| std::fs::read_to_string(std::path::Path::new("/proc").join(id).join("status"));
        Vec::from_iter(ids.filter_map(|entry| status(entry.unwrap().file_name()).ok()))
    };
    wait_until("all eight stopped", || {
        statuses().iter().filter(|status| status.contains("State:\tT")).count() == 8
    });
    signal("-INT", run.id());
    run.wait().unwrap();
    assert!(statuses().is_empty());
}

#[test]
fn numerical_libraries_get_one_thread() {
    let desk = desk();
    desk.write("bot.py", json_bot(0, "assert os.environ['OPENBLAS_NUM_THREADS'] == '1'"));
    let mut run = desk.command("--json match othello --games 1 random", &["json:python3 bot.py"]);
    run.env_remove("OPENBLAS_NUM_THREADS");
    assert_no_faults(&parse_lines(&success(feed(run, "")))[0], 1);
}

#[test]
fn a_game_in_which_the_run_was_stopped_is_played_again() {
    let desk = desk();
    let stops_us = "import time; open('.hogs/turns', 'a').write('x'); \
        os.path.getsize('.hogs/turns') > 1 or (os.kill(os.getppid(), 19), time.sleep(1.5), os.kill(os.getppid(), 18))";
    desk.write("bot.py", json_bot(0, stops_us));
    let line = "match othello --games 1 --clock 500ms --openings end.txt --db games.db";
    assert_no_faults(&desk.json(line, &["json:python3 bot.py", "random"]), 1);
    assert_eq!(desk.read(".hogs/turns"), "xx");
}

#[test]
fn a_kill_loses_no_game_unless_it_comes_every_time() {
    let once = "os.path.exists('.killed') or (open('.killed', 'w'), os.kill(os.getpid(), 9))";
    // A shell reports the kill of its child as the status 137.
    for bot in ["json:python3 bot.py", "json:sh -c 'python3 bot.py; exit $?'"] {
        let desk = desk();
        let line = "match othello --games 1 --depth 1 --openings end.txt";
        desk.write("bot.py", json_bot(0, once));
        assert_no_faults(&desk.json(line, &[bot, "random"]), 1);
        desk.write("bot.py", json_bot(0, "os.kill(os.getpid(), 9)"));
        assert_eq!(desk.json(line, &[bot, "random"])["fault_reasons"]["a"][0]["reason"], "crash");
    }
}
