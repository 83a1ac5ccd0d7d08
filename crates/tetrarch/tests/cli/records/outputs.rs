//! What every command does with the files that it writes.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;

use super::*;

const GAMES: &str = "f5d6\nf5f6\n";

#[test]
fn an_input_is_never_an_output_by_any_name() {
    let desk = Desk::new();
    let path = |name| desk.0.path().join(name);
    desk.write("in.csv", GAMES);
    symlink("in.csv", path("link")).unwrap();
    fs::hard_link(path("in.csv"), path("twin")).unwrap();
    desk.write("t.toml", "game = 'othello'\nopenings = 'in.csv'\n");
    desk.write("bot.py", "pass");
    desk.write("w.toml", "reply = true");
    desk.text("match othello greedy random --games 2 --db g.db", &[]);
    desk.text("book othello --output b.book --depth 2 --positions 1", &[]);
    let contents =
        || Vec::from_iter(desk.files().iter().map(|it| fs::read(desk.0.path().join(it)).unwrap()));
    let before = contents();

    for line in [
        "convert othello in.csv --to pgn --output link",
        "convert othello link --to pgn --output twin",
        "convert othello g.db --to pgn --output g.db",
        "analyze othello in.csv --id 1 --html twin",
        "match othello greedy random --openings in.csv --html link",
        "match othello greedy random --openings g.db --opening-plies 2 --html g.db",
        "match othello net-flips:weights=w.toml random --html w.toml",
        "match othello best:book=b.book random --html b.book",
        "match othello json:./bot.py random --html bot.py",
        "ablate othello --player net-flips --openings in.csv --output in",
        "tune othello --player net-flips --openings in.csv --output in.toml",
    ] {
        desk.refused(line, &["--force"], &["being read"]);
    }
    desk.refused("tournament t.toml --csv twin", &["--force"], &["the tournament's own files"]);
    desk.refused("book othello --output b.book --learn b.book", &[], &["being read"]);
    for line in [
        "convert othello - --to pgn --output in.csv",
        "analyze othello - --id 1 --html link",
        "match othello greedy random --openings - --html twin",
    ] {
        let mut command = desk.command(line, &["--force"]);
        let output = command.stdin(File::open(path("in.csv")).unwrap()).output().unwrap();
        assert_refused(output, &["being read"]);
    }
    let appended = File::options().append(true).open(path("in.csv")).unwrap();
    let output = desk.command("convert othello in.csv --to moves", &[]).stdout(appended).output();
    assert_refused(output.unwrap(), &["being read"]);
    assert!(contents() == before, "{:?}", desk.files());
}

#[test]
fn a_replaced_file_keeps_its_mode_and_its_link_and_its_neighbours() {
    let desk = Desk::new();
    let path = |name| desk.0.path().join(name);
    desk.write("in", GAMES);
    desk.write("out.partial", "mine");
    symlink("far/real", path("out")).unwrap();
    let mode = |name| path(name).metadata().unwrap().permissions().mode() & 0o777;
    for (line, old_mode) in [
        ("convert othello in --to pgn --output out", 0o600),
        ("match othello greedy random --games 2 --html out", 0o664),
        ("train fruit --rounds 1 --games 2 --depth 1 --output out", 0o640),
    ] {
        desk.write("far/real", "old");
        fs::set_permissions(path("far/real"), fs::Permissions::from_mode(old_mode)).unwrap();
        desk.text(line, &["--force"]);
        assert_ne!(fs::read(path("far/real")).unwrap(), b"old");
        assert!(path("out").is_symlink());
        assert_eq!(mode("far/real"), old_mode);
    }
    assert_eq!(desk.read("out.partial"), "mine");
    assert_eq!(desk.files(), ["far", "in", "out", "out.partial"]);
    assert_eq!(path("far").read_dir().unwrap().count(), 1);
    desk.text("convert othello in --output new.pgn", &[]);
    assert_eq!(mode("new.pgn"), mode("in"));
}

#[test]
fn a_second_run_on_one_output_is_refused_and_a_killed_one_is_in_nobodys_way() {
    let desk = Desk::new();
    desk.write("in", GAMES);
    symlink("out.toml", desk.0.path().join("link.toml")).unwrap();
    let start = || {
        let mut command = desk.command("convert othello - --to moves --output out.toml", &[]);
        let command = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut run = command.spawn().unwrap();
        // More than a pipe holds, so that the run has begun to read.
        let game = format!("{WIPE_OUT}{}\n", " ".repeat(1000));
        run.stdin.as_mut().unwrap().write_all(game.repeat(2000).as_bytes()).unwrap();
        run
    };

    let mut killed = start();
    killed.kill().and_then(|()| killed.wait()).unwrap();
    let mut first = start();
    for line in [
        "convert othello in --to pgn --force --output out.toml",
        "convert othello in --to pgn --force --output link.toml",
        "book othello --learn in --output out.toml",
        "train fruit --force --output out.toml",
        "tune othello --player net-flips --force --output out.toml",
        "match othello greedy random --force --html out.toml",
        "play fruit --watch --record out.toml",
    ] {
        desk.refused(line, &[], &["another run is writing it"]);
    }
    assert!(first.wait().unwrap().success());
    assert_eq!(desk.read("out.toml").lines().count(), 2000);
    assert_eq!(desk.files(), ["in", "link.toml", "out.toml"]);
}

#[test]
fn a_closed_pipe_leaves_no_lock() {
    let desk = Desk::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = desk.command("match othello greedy random --games 2 --html a.html", &[]);
    assert!(command.stdout(writer).status().unwrap().success());
    assert!(desk.files().iter().all(|name| name == "a.html"), "{:?}", desk.files());
}

#[cfg(target_os = "linux")]
#[test]
fn a_stopped_ablation_leaves_the_whole_report_of_an_earlier_one() {
    const STALLING: &str = r#"import json, sys, time
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        stalls = str(message["options"].get("x")) == "2"
        print(json.dumps({"type": "ready", "version": 1}), flush=True)
    elif message["type"] == "turn":
        if stalls:
            open(sys.argv[1] + "/stalled", "w").close()
            time.sleep(600)
        move = message["legal"][0]
        print(json.dumps({"type": "move", "id": message["id"], "move": move}), flush=True)
"#;
    let desk = Desk::new();
    desk.write("bot/bot.py", STALLING);
    desk.write("ranges.toml", "x = { min = 0, max = 2, start = 0 }");
    desk.write("worth.csv", "whole");
    let line = "ablate othello --ranges ranges.toml --sweep x=1,2 --games 2 --jobs 1 --time 10m \
        --output worth --force --json --player";
    let signals = tempfile::tempdir().unwrap();
    let player = format!("json:python3 bot/bot.py '{}'", signals.path().display());
    let run = desk.command(line, &[&player]).stdout(Stdio::piped()).spawn().unwrap();
    crate::bots::wait_until("the second variant", || signals.path().join("stalled").exists());
    crate::bots::signal("-INT", run.id());
    let report = String::from_utf8(run.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(parse_lines(&report)[0].get("csv"), Some(&Value::Null), "{report}");
    assert_eq!(desk.read("worth.csv"), "whole");
    assert_eq!(desk.files(), ["bot", "ranges.toml", "worth.csv"]);
}
