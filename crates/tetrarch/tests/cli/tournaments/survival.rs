//! Kills, rivals and full disks.

use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::*;

const MANY: &str =
    "game = 'othello'\nseed = 0\nnodes = 1000\ngames_per_pair = 60\nformat = 'swiss'\nrounds = 2\n";
const FOUR: [&str; 4] = ["best", "a=best:nodes=900", "b=best:nodes=800", "c=best:nodes=700"];

fn start(desk: &Desk) -> Child {
    desk.command("tournament t.toml", &[])
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

fn stored(desk: &Desk) -> i64 {
    let flags = rusqlite::OpenFlags::SQLITE_OPEN_READ_WRITE;
    let database = rusqlite::Connection::open_with_flags(desk.0.path().join("t.db"), flags);
    let count =
        |it: rusqlite::Connection| it.query_one("SELECT count(*) FROM games", [], |row| row.get(0));
    database.and_then(count).unwrap_or(0)
}

/// Returns false if the run ends first.
fn wait_until(run: &mut Child, is_done: impl Fn() -> bool) -> bool {
    while !is_done() {
        if run.try_wait().unwrap().is_some() {
            return false;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    true
}

#[test]
fn kills_lose_no_stored_game_and_change_no_standing() {
    let (desk, unbroken) = (Desk::new(), Desk::new().hold(MANY, &FOUR));
    desk.write("t.toml", MANY.to_owned() + &players(&FOUR));
    let mut before = 0;
    for kill in 0..8 {
        let mut run = start(&desk);
        // Some fall in its start, and some just after it has stored games.
        match kill % 2 {
            0 => std::thread::sleep(Duration::from_millis(10 * kill)),
            _ => _ = wait_until(&mut run, || stored(&desk) > before),
        }
        run.kill().and_then(|()| run.wait()).unwrap();
        assert!(stored(&desk) >= before);
        before = stored(&desk);
    }
    let result = desk.json("tournament t.toml", &[]);
    assert_eq!(result["standings"], unbroken["standings"]);
    assert_eq!((counts(&result), stored(&desk)), ([240, 240 - before as u64], 240));
    assert_eq!(desk.files(), ["t.db", "t.toml"]);
}

#[test]
fn a_second_run_is_refused_until_the_first_has_died() {
    let desk = Desk::new();
    desk.write(
        "t.toml",
        "game = 'othello'\ntime = '1h'\n".to_owned() + &players(&["best", "greedy"]),
    );
    let mut run = start(&desk);
    assert!(wait_until(&mut run, || desk.0.path().join("t.db").exists()));
    desk.write(
        "other.toml",
        format!("{OTHELLO}database = './t.db'\n{}", players(&["random", "greedy"])),
    );
    desk.refused("tournament other.toml", &[], &["t.db", "another tournament"]);
    run.kill().and_then(|()| run.wait()).unwrap();
    assert_eq!(counts(&desk.json("tournament other.toml", &[])), [2, 2]);
}

#[test]
fn a_full_disk_is_an_error_that_leaves_the_games_whole() {
    let (desk, entries) = (Desk::new(), ["greedy", "net-flips", "random"]);
    desk.hold(OTHELLO, &entries);
    desk.write("t.toml", format!("{OTHELLO}seed = 0\ngames_per_pair = 400\n{}", players(&entries)));
    let mut limited = Command::new("sh");
    limited.current_dir(desk.0.path());
    limited.args([
        "-c",
        "ulimit -f 400; exec \"$0\" tournament t.toml",
        env!("CARGO_BIN_EXE_tetrarch"),
    ]);
    let output = feed(limited, "");
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1) && error.contains("t.db") && error.contains("disk full"),
        "{error}"
    );
    let kept = stored(&desk) as u64;
    assert_eq!(desk.count("SELECT integrity_check = 'ok' FROM pragma_integrity_check"), 1);
    assert!(kept >= 6 && counts(&desk.json("tournament t.toml", &[])) == [1200, 1200 - kept]);
}

#[test]
fn a_guest_that_is_killed_from_outside_plays_that_game_again() {
    let desk = Desk::new();
    let once = "len(message['observation']['moves']) < 30 or os.path.exists('x') or (open('x', 'w'), os.kill(os.getpid(), 9))";
    desk.write("a.py", bot(0, once));
    let result = desk.hold(OTHELLO, &["a=json:python3 a.py", "greedy"]);
    assert!(desk.0.path().join("x").exists() && line(&result, "a")["faults"] == 0, "{result}");
}
