//! What a guest can reach under bubblewrap, beside what it can without.

use std::net::TcpListener;
use std::process::Command;

use super::*;

const CLASS: &str = "game = 'othello'\ntime = '10s'\nsubmissions = 'entries'\n";

fn can_sandbox() -> bool {
    let trial =
        Command::new("bwrap").args(["--unshare-all", "--ro-bind", "/", "/", "true"]).output();
    let works = trial.is_ok_and(|output| output.status.success());
    if !works {
        writeln!(std::io::stderr(), "skipped: bubblewrap is missing, or cannot work here").ok();
    }
    works
}

fn hold_in_sandbox(desk: &Desk, keys: &str) -> Value {
    desk.hold(&format!("{CLASS}sandbox = true\n{keys}"), &["greedy"])
}

#[test]
fn a_guest_reads_its_own_folder_writes_its_scratch_and_reaches_nothing_else() {
    if !can_sandbox() {
        return;
    }
    let (desk, server) = (Desk::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (port, secret) = (server.local_addr().unwrap().port(), desk.0.path().join("t.toml"));
    let attempts = [
        ("network", format!("import socket; socket.create_connection(('127.0.0.1', {port}))")),
        ("reads", format!("open({secret:?})")),
        ("writes", "open('notes', 'w')".to_owned()),
        ("environment", "import os; os.environ['CARGO_MANIFEST_DIR']".to_owned()),
    ];
    for (name, attempt) in &attempts {
        desk.write(&format!("entries/{name}.py"), format!("{attempt}\n{}", bot(0, "pass")));
    }
    let scratch =
        "import tempfile; open('data'); open(tempfile.gettempdir() + '/tetrarch-test', 'x')";
    let free = desk.hold(&format!("{CLASS}format = 'swiss'\nrounds = 1"), &[]);
    desk.write("entries/tidy/bot.py", format!("{scratch}\n{}", bot(0, "pass")));
    desk.write("entries/tidy/data", "");
    let held = hold_in_sandbox(&desk, "");
    for (name, _) in attempts {
        assert!(
            why_broken(&free, name).is_empty() && !why_broken(&held, name).is_empty(),
            "{name}: {held}"
        );
    }
    assert_eq!(line(&held, "tidy")["faults"], 0, "{held}");
}

#[test]
fn memory_processes_and_scratch_are_limited() {
    if !can_sandbox() {
        return;
    }
    let desk = Desk::new();
    let family = "import subprocess, time; [subprocess.Popen(['sleep', '9']) for _ in range(40)]; time.sleep(9)";
    desk.write("entries/memory.py", bot(0, "import time; x = b'x' * (400 << 20); time.sleep(9)"));
    desk.write("entries/processes.py", bot(0, family));
    desk.write("entries/scratch.py", bot(0, "open('/tmp/x', 'wb').write(bytes(70 << 20))"));
    let result = hold_in_sandbox(&desk, "memory = 200\nprocesses = 16");
    assert!(why_broken(&result, "memory").contains("memory"), "{result}");
    assert!(
        ["processes", "BlockingIOError"]
            .iter()
            .any(|it| why_broken(&result, "processes").contains(it)),
        "{result}"
    );
    assert!(why_broken(&result, "scratch").contains("No space"), "{result}");
}

#[test]
fn the_contests_bots_play_within_it() {
    for (game, keys) in [("capture", "move_limit = 40"), ("fruit", "maps = [1]")]
        .into_iter()
        .filter(|_| can_sandbox())
    {
        let desk = Desk::new();
        desk.text(&format!("new-bot {game} --language contest --output entries/a"), &[]);
        let result = desk.hold(
            &format!("game = '{game}'\nsubmissions = 'entries'\nsandbox = true\n{keys}"),
            &["random"],
        );
        assert_eq!(
            (counts(&result), &line(&result, "a")["faults"]),
            ([2, 2], &0.into()),
            "{result}"
        );
    }
}

#[test]
fn without_bubblewrap_nothing_is_played() {
    let desk = Desk::new();
    desk.write("t.toml", format!("{OTHELLO}sandbox = true\n{}", players(&["greedy", "random"])));
    let mut command = desk.command("tournament t.toml", &[]);
    command.env("PATH", desk.0.path());
    assert_refused(feed(command, ""), &["line 3", "sandbox cannot work", "bubblewrap"]);
    assert_eq!(desk.files(), ["t.toml"]);
}
