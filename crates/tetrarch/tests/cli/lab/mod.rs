//! `tune`, `ablate`, and their reports.

mod ablating;
mod bad_input;
#[cfg(target_os = "linux")]
mod guests;
mod tuning;

use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::harness::*;

/// An empty folder to run commands in, since these write files.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn command(&self, line: &str, more: &[&str]) -> Command {
        let mut command = command(line, more);
        command.current_dir(self.0.path());
        command
    }

    fn text(&self, line: &str, more: &[&str]) -> String {
        success(feed(self.command(line, more), ""))
    }

    fn json(&self, line: &str, more: &[&str]) -> Value {
        parse_lines(&self.text(&format!("--json {line}"), more)).pop().unwrap()
    }

    fn refused(&self, line: &str, more: &[&str], causes: &[&str]) {
        assert_refused(feed(self.command(line, more), ""), causes);
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        write(self.0.path(), name, contents);
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn files(&self) -> Vec<String> {
        let entries = self.0.path().read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

#[test]
fn a_match_writes_a_page_that_needs_nothing_else_and_keeps_names_as_text() {
    let desk = Desk::new();
    desk.write("<img>.toml", "reply = true");
    let line = "match othello net-flips:weights=<img>.toml greedy --games 200 --html match.html";
    desk.text(line, &[]);
    let page = desk.read("match.html");
    assert_eq!(page.matches("<svg").count(), 2);
    assert!(page.contains("&lt;img&gt;.toml"));
    assert!(["<img", "<script", "<link", "src=", "href="].iter().all(|mark| !page.contains(mark)));
    desk.refused(line, &[], &["match.html", "--force"]);
    desk.refused("match othello greedy random --html ./x --db x --force", &[], &["the same file"]);
    desk.text(line, &["--force", "--seed=1"]);
    assert_ne!(desk.read("match.html"), page);
}

#[test]
fn every_players_printed_weights_load_back() {
    let desk = Desk::new();
    for (game, player) in [
        ("othello", "best"),
        ("othello", "net-flips"),
        ("loa", "best"),
        ("loa", "classic"),
        ("capture", "best"),
        ("capture", "attacker"),
        ("fruit", "best"),
        ("fruit", "paranoid"),
    ] {
        let printed = desk.text(&format!("weights {game} --player {player}"), &[]);
        desk.write("mine.toml", &printed);
        assert_eq!(
            desk.text(&format!("weights {game} --player {player}:weights=mine.toml"), &[]),
            printed
        );
    }
}
