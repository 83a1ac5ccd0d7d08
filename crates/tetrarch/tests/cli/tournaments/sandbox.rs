//! What a guest can reach under bubblewrap, beside what it can without.

use std::net::TcpListener;
use std::process::Command;

use super::*;
use crate::bots::{signal, wait_until};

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
    desk.hold(&format!("{CLASS}{keys}"), &["greedy"])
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
        ("environment", "import os; os.environ['CARGO_MANIFEST_DIR']".to_owned()),
    ];
    for (name, attempt) in &attempts {
        desk.write(&format!("entries/{name}.py"), format!("{attempt}\n{}", bot(0, "pass")));
    }
    let marks = desk.0.path().join("marks");
    desk.write("entries/writes.py", format!("open({marks:?}, 'w')\n{}", bot(0, "pass")));
    let scratch = "import tempfile; open('data'); open('notes', 'x'); open(tempfile.gettempdir() + '/tetrarch-test', 'x')";
    let free = desk.hold(&format!("{CLASS}sandbox = false\nformat = 'swiss'\nrounds = 1"), &[]);
    desk.write("entries/tidy/bot.py", format!("{scratch}\n{}", bot(0, "pass")));
    desk.write("entries/tidy/data", "");
    std::fs::remove_file(&marks).unwrap();
    let held = hold_in_sandbox(&desk, "");
    assert!(!marks.exists());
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
    desk.write("entries/folder.py", bot(0, "open('x', 'wb').write(bytes(70 << 20))"));
    let result = hold_in_sandbox(&desk, "memory = 200\nprocesses = 16");
    assert!(why_broken(&result, "memory").contains("memory"), "{result}");
    assert!(
        ["processes", "BlockingIOError"]
            .iter()
            .any(|it| why_broken(&result, "processes").contains(it)),
        "{result}"
    );
    for name in ["scratch", "folder"] {
        assert!(why_broken(&result, name).contains("No space"), "{result}");
    }
}

#[test]
fn the_contests_bots_play_within_it() {
    for (game, keys) in [("capture", "move_limit = 40"), ("fruit", "maps = [1]")]
        .into_iter()
        .filter(|_| can_sandbox())
    {
        let desk = Desk::new();
        desk.text(&format!("new-bot {game} --language contest --output entries/a"), &[]);
        let result =
            desk.hold(&format!("game = '{game}'\nsubmissions = 'entries'\n{keys}"), &["random"]);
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

#[test]
fn a_refusal_gives_the_remedy_and_the_line_that_opts_out() {
    use std::os::unix::fs::PermissionsExt;
    for (complaint, remedy) in [
        ("bwrap: Unknown option --disable-userns", "older than 0.8"),
        ("bwrap: setting up uid map: Permission denied", "AppArmor"),
    ] {
        let desk = Desk::new();
        desk.write("entries/a.py", bot(0, "pass"));
        desk.write("t.toml", CLASS.to_owned() + &players(&["greedy"]));
        desk.write("bin/bwrap", format!("#!/bin/sh\necho '{complaint}' >&2\nexit 1\n"));
        let mock = desk.0.path().join("bin/bwrap");
        std::fs::set_permissions(&mock, PermissionsExt::from_mode(0o755)).unwrap();
        let mut command = desk.command("tournament t.toml", &[]);
        command.env("PATH", mock.parent().unwrap());
        assert_refused(feed(command, ""), &[complaint, remedy, "sandbox = false"]);
    }
}

#[test]
fn a_listed_folder_is_sandboxed_by_default_and_a_listed_command_sees_no_other_entry() {
    if !can_sandbox() {
        return;
    }
    let desk = Desk::new();
    desk.write(
        "team/bot.py",
        format!("open({:?})\n{}", desk.0.path().join("t.toml"), bot(0, "pass")),
    );
    let result = desk.hold(OTHELLO, &["team=./team", "greedy"]);
    assert!(why_broken(&result, "team").contains("FileNotFoundError"), "{result}");

    let looks = "assert sorted(os.listdir('.')) == ['a.py', 'table']";
    desk.write("a.py", bot(0, looks));
    desk.write("b.py", bot(0, "pass"));
    desk.write("table", "");
    desk.write(".netrc", "");
    let entries = ["a=json:python3 a.py", "b=json:python3 b.py", "team=./team"];
    let result = desk.hold(&format!("{OTHELLO}sandbox = true"), &entries);
    assert_eq!(line(&result, "a")["faults"], 0, "{result}");
}

#[test]
fn a_kill_from_outside_in_the_sandbox_loses_no_game() {
    if !can_sandbox() {
        return;
    }
    let desk = Desk::new();
    // It waits to be killed, under a name by which we can find it, for as long as the flag is there.
    let name = format!("t{}", std::process::id());
    let flag = desk.0.path().join("flags/wait");
    let waits = format!(
        "len(message['observation']['moves']) < 30 or not os.path.exists({flag:?}) \
        or (open('/proc/self/comm', 'w').write('{name}'), __import__('time').sleep(600))"
    );
    desk.write("entries/a.py", bot(0, &waits));
    desk.write("flags/wait", "");
    desk.write("t.toml", format!("{CLASS}readable = ['flags']\n{}", players(&["greedy"])));
    let mut run = desk.command("--json tournament t.toml --jobs 1", &[]);
    let run = run.stdout(std::process::Stdio::piped()).spawn().unwrap();
    let waiting = || {
        let is_ours = |id: &u32| {
            std::fs::read_to_string(format!("/proc/{id}/comm")).is_ok_and(|it| it.trim() == name)
        };
        let ids = std::fs::read_dir("/proc").unwrap().flatten();
        ids.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).find(is_ours)
    };
    wait_until("the bot wait", || waiting().is_some());
    std::fs::remove_file(flag).unwrap();
    signal("-KILL", waiting().unwrap());
    let result = parse_lines(&success(run.wait_with_output().unwrap())).pop().unwrap();
    assert_eq!((counts(&result), &line(&result, "a")["faults"]), ([2, 2], &0.into()), "{result}");
}

#[test]
fn a_match_can_try_the_same_conditions() {
    if !can_sandbox() {
        return;
    }
    let desk = Desk::new();
    desk.write("secret", "");
    let secret = desk.0.path().join("secret");
    let checks = format!(
        "import getpass, os, pwd\nopen('log', 'x')\nassert not os.path.exists({secret:?})\n\
        assert getpass.getuser() == pwd.getpwuid(os.getuid()).pw_name == 'player'\n"
    );
    desk.write("mine/bot.py", checks.clone() + &bot(0, "pass"));
    desk.write(
        "team/myTeam.py",
        format!("from baselineTeam import createTeam\n{checks}").replace("'x'", "'a'"),
    );
    desk.write("mine.zip", archive(&[("bot.py", desk.read("mine/bot.py").as_bytes())]));
    desk.write("function/f.py", checks + "def choose_move(it): return it.legal_moves()[0]");
    for (game, spec) in [
        ("othello", "mine/bot.py"),
        ("othello", "function/f.py"),
        ("othello", "json,cwd=mine:python3 bot.py"),
        ("othello", "mine.zip"),
        ("capture --move-limit 40", "./team"),
    ] {
        let name = game.split(' ').next().unwrap();
        let words = format!("match {game} --sandbox --games 4 --margin 20s --db {name}.db");
        assert_eq!(desk.json(&words, &[spec, "random"])["faults"]["a"], 0, "{spec}");
        assert_eq!(desk.json(&words, &[spec, "random"])["played_now"], 0, "{spec}");
    }
    assert!(!desk.0.path().join("mine/log").exists());
    desk.refused("match othello mine/bot.py random --jobs 1", &[], &["AssertionError"]);
}
