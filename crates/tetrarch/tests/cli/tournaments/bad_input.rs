//! Files that are wrong, or merely unusual.

use super::*;

#[test]
fn each_mistake_gets_its_line_and_its_cause_before_anything_is_written() {
    let (desk, two) = (Desk::new(), players(&["greedy", "random"]));
    let cases: [(&str, &str, &[&str]); 16] = [
        ("game = 'othello'\ngames_per_par = 2", "", &["line 2", "did you mean games_per_pair?"]),
        ("game = 'othello'", "[[players]]\nspek = 'best'", &["line 9", "did you mean spec?"]),
        ("game = 'othello'", "seed = 1", &["line 8", "above the first [[players]]"]),
        ("game = 'otello'", "", &["line 1", "did you mean othello?"]),
        ("seed = 1", "", &["game"]),
        ("game = 'othello", "", &["line 1"]),
        ("game = 'othello'\nversion = 2", "", &["line 2", "version 1"]),
        ("game = 'othello'\ngames_per_pair = 3", "", &["line 2", "even"]),
        ("game = 'othello'\ngames_per_pair = -2", "", &["line 2", "whole number"]),
        ("game = 'othello'\ntime = 5", "", &["line 2", "write a unit"]),
        ("game = 'othello'\ntime = '1s'\ndepth = 2", "", &["one of"]),
        ("game = 'othello'\nmaps = ['x']", "", &["line 2", "does not apply"]),
        ("game = 'othello'\nformat = 'gauntlet'", "", &["staff"]),
        ("game = 'othello'\nsubmissions = 'nowhere'", "", &["line 2", "nowhere"]),
        (
            "game = 'othello'",
            "[[players]]\nname = 'Greedy'\nspec = 'best'",
            &["line 8", "duplicate", "line 2"],
        ),
        ("game = 'othello'", "[[players]]\nspec = 'bets'", &["line 8", "did you mean best?"]),
    ];
    for (before, after, causes) in cases {
        desk.write("t.toml", format!("{before}\n{two}{after}"));
        desk.refused("tournament t.toml", &[], &[&["t.toml"], causes].concat());
        assert_eq!(desk.files(), ["t.toml"], "{before}");
    }
}

#[test]
fn a_submission_cannot_take_a_listed_name() {
    let desk = Desk::new();
    desk.write("entries/greedy.py", "");
    desk.write("t.toml", format!("{OTHELLO}submissions = 'entries'\n{}", players(&["greedy"])));
    desk.refused("tournament t.toml", &[], &["greedy.py", "duplicate name"]);
}

#[test]
fn a_database_of_another_game_or_a_newer_version_is_left_as_it_is() {
    let (desk, two) = (Desk::new(), ["a=random", "b=random"]);
    desk.hold("game = 'loa'", &two);
    let bytes = || std::fs::read(desk.0.path().join("t.db")).unwrap();
    desk.write("t.toml", OTHELLO.to_owned() + &players(&two));
    for (change, cause) in [("", "not of othello"), ("PRAGMA user_version = 2", "version 2")] {
        rusqlite::Connection::open(desk.0.path().join("t.db"))
            .unwrap()
            .execute_batch(change)
            .unwrap();
        let before = bytes();
        desk.refused("tournament t.toml", &[], &["t.db", cause]);
        assert!(bytes() == before);
    }
}

#[test]
fn a_file_as_another_editor_saves_it_is_the_same_tournament() {
    let desk = Desk::new();
    desk.hold(OTHELLO, &["greedy", "random"]);
    let text = desk
        .read("t.toml")
        .replace('\n', " \r\n\r\n")
        .replace("game = 'othello'", "Game='Othello'");
    let wide = [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{text}").into_bytes(), wide] {
        desk.write("t.toml", bytes);
        assert_eq!(counts(&desk.json("tournament t.toml", &[])), [2, 0]);
    }
}

#[test]
fn a_cluster_without_python_is_refused_with_advice() {
    let desk = Desk::new();
    desk.write("t.toml", OTHELLO.to_owned() + &players(&["greedy", "random"]));
    let mut command = desk.command("tournament t.toml --cluster local", &[]);
    command.env("TETRARCH_PYTHON", "./no-python");
    assert_refused(feed(command, ""), &["a cluster needs Python", "no-python"]);
}
