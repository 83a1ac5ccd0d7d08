//! Guests for the tests, and watching the processes that they leave.

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use tempfile::TempDir;

pub const PROTOCOLS: [&str; 4] = ["ugi", "nboard", "gtp", "json"];
pub const BINARY: &str = env!("CARGO_BIN_EXE_tetrarch");
pub const AWKWARD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bots/awkward.py");

/// A bot of the JSON protocol that takes the legal move at `PLACE`, after `BEFORE`.
const JSON_BOT: &str = r#"import json, os, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello":
        print(json.dumps({"type": "ready", "version": 1}), flush=True)
    elif message["type"] == "turn":
        BEFORE
        move = message["legal"][PLACE]
        print(json.dumps({"type": "move", "id": message["id"], "move": move}), flush=True)
"#;

pub fn json_bot(place: i32, before: &str) -> String {
    JSON_BOT.replace("PLACE", &place.to_string()).replace("BEFORE", before)
}

/// The protocol with a limit that it can express, and that no busy machine makes it miss.
pub fn unhurried(protocol: &str) -> String {
    format!("{protocol},{}", if protocol == "gtp" { "time=60s" } else { "depth=1" })
}

/// Our own engine as a guest.
pub fn ours(head: &str, player: &str) -> String {
    let protocol = head.split(',').next().unwrap();
    let words = [BINARY, "engine", "othello", "--protocol", protocol, "--player", player];
    format!("{head}:{}", shell_words::join(words))
}

pub fn path_text(path: &Path) -> &str {
    path.to_str().unwrap()
}

pub fn wait_until(what: &str, mut is_true: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_true() {
        assert!(started.elapsed() < Duration::from_secs(120), "never saw {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn signal(name: &str, process: u32) {
    assert!(Command::new("kill").args([name, &process.to_string()]).status().unwrap().success());
}

/// A folder in which awkward bots register their processes.
pub struct Registry(TempDir);

impl Registry {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn bot(&self, head: &str, habit: &str) -> String {
        let protocol = head.split(',').next().unwrap();
        let words = ["python3", AWKWARD, protocol, habit, BINARY, path_text(self.0.path())];
        format!("{head}:{}", shell_words::join(words))
    }

    pub fn wait_for_a_hang(&self) {
        wait_until("the bot hang", || self.0.path().join("hanging").exists());
    }

    pub fn processes(&self) -> Vec<u32> {
        let files = std::fs::read_dir(self.0.path()).unwrap();
        files.filter_map(|file| file.unwrap().file_name().to_str()?.parse().ok()).collect()
    }

    /// A letter for each of the processes that still exists: `Z` if it is dead, but not reaped.
    pub fn states(&self) -> String {
        assert!(!self.processes().is_empty());
        let state = |process: u32| {
            let stat = std::fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
            stat.rsplit_once(") ")?.1.chars().next()
        };
        self.processes().into_iter().filter_map(state).collect()
    }
}
