//! `tune`, `ablate`, and their reports.

mod ablating;
mod bad_input;
#[cfg(target_os = "linux")]
mod guests;
mod tuning;

use crate::harness::*;

#[test]
fn a_match_writes_a_page_that_needs_nothing_else_and_keeps_names_as_text() {
    let desk = Desk::new();
    desk.write("<img>.toml", "reply = true");
    let line = "match othello net-flips:weights=<img>.toml greedy --games 200 --html match.html";
    desk.text(line, &[]);
    let page = desk.read("match.html");
    assert_eq!(page.matches("<svg").count(), 4);
    assert!(page.contains("&lt;img&gt;.toml"));
    assert!(["<img", "<script", "<link", "src=", "href="].iter().all(|mark| !page.contains(mark)));
    desk.refused(line, &[], &["match.html", "--force"]);
    desk.refused("match othello greedy random --html ./x --db x --force", &[], &["the same file"]);
    desk.text(line, &["--force", "--seed=1"]);
    assert_ne!(desk.read("match.html"), page);
}

const PLAYERS_WITH_OPTIONS: [(&str, &str); 9] = [
    ("othello", "best"),
    ("othello", "net-flips"),
    ("othello", "classic"),
    ("loa", "best"),
    ("loa", "classic"),
    ("capture", "best"),
    ("capture", "attacker"),
    ("fruit", "best"),
    ("fruit", "paranoid"),
];

#[test]
fn every_players_printed_weights_load_back() {
    let desk = Desk::new();
    for (game, player) in PLAYERS_WITH_OPTIONS {
        let printed = desk.text(&format!("weights {game} --player {player}"), &[]);
        desk.write("mine.toml", &printed);
        assert_eq!(
            desk.text(&format!("weights {game} --player {player}:weights=mine.toml"), &[]),
            printed
        );
    }
}

#[test]
fn every_option_of_version_1_still_loads() {
    let desk = Desk::new();
    for (game, player) in PLAYERS_WITH_OPTIONS {
        let path = format!("{}/tests/stored/{game}-{player}-1.toml", env!("CARGO_MANIFEST_DIR"));
        let stored = std::fs::read_to_string(path).unwrap();
        desk.write("old.toml", &stored);
        let printed = desk.text(&format!("weights {game} --player {player}:weights=old.toml"), &[]);
        let settings: Vec<_> =
            printed.lines().filter_map(|line| line.split('#').next()).map(str::trim_end).collect();
        for line in stored.lines() {
            assert!(settings.contains(&line), "{game} {player} lost {line}");
        }
    }
}
