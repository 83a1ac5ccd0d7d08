//! The opening book: where it is used, and building one.

use crate::harness::*;

#[test]
fn the_book_is_for_timed_play_at_full_strength() {
    for (flags, is_from_book) in [
        ("--time 10ms", true),
        ("--time 10ms --player best:level=10", true),
        ("--depth 2 --player best:book=on", true),
        ("--time 10ms --player best:book=off", false),
        ("--time 10ms --player best:level=3", false),
        ("--time 10ms --multipv 2", false),
        ("--depth 2", false),
        ("--nodes 100", false),
    ] {
        let found = json(&format!("best othello --moves f5d6 {flags}"), &[]);
        assert_eq!(found["nodes"] == 0, is_from_book, "{flags}");
    }
    assert_ne!(json("solve othello --time 10ms", &[])["nodes"], 0);
}

#[test]
fn a_match_uses_it_only_from_the_start() {
    for (openings, is_from_book) in [("none", true), ("set", false)] {
        let desk = Desk::new();
        desk.write("set", "f5d6");
        desk.text(
            "match othello best best --games 1 --time 1ms --margin 1m --notes --db a.db --openings",
            &[openings],
        );
        assert_eq!(desk.json("replay othello a.db", &[])["notes"][2]["nodes"] == 0, is_from_book);
    }
}

#[test]
fn a_book_is_built_extended_and_taught() {
    let desk = Desk::new();
    let build = |flags: &str| desk.json(&format!("book othello --output my.book {flags}"), &[]);
    assert_eq!(build("--depth 4 --positions 20")["positions"], 20);
    assert_eq!([&build("--positions 50")["added"], &build("--positions 50")["added"]], [30, 0]);

    let ask = || {
        desk.json(
            "best othello --depth 1 --player best:book=my.book,book_margin=64 --moves",
            &[&WIPE_OUT[..12]],
        )
    };
    assert_ne!(ask()["nodes"], 0);
    desk.write("games", WIPE_OUT);
    assert!(build("--learn games")["added"].as_u64() > Some(0));
    assert_eq!((&ask()["nodes"], &ask()["move"]), (&0.into(), &"e7".into()));

    desk.refused("book othello --output my.book --depth 6", &[], &["my.book", "depth is 4"]);
    desk.refused("book othello --output games", &[], &["games", "not a Tetrarch othello book"]);
    desk.refused(
        "best othello --player best:book=games",
        &[],
        &["games", "not a Tetrarch othello book"],
    );
    desk.refused("book loa --output loa.book", &[], &["no opening book"]);
    assert_eq!(desk.read("games"), WIPE_OUT);
}

#[cfg(target_os = "linux")]
#[test]
fn a_growing_book_is_held_against_a_second_run() {
    let desk = Desk::new();
    desk.write("games", WIPE_OUT);
    let mut growing = desk.command("book othello --output my.book --depth 4 --jobs 1", &[]);
    let mut growing = growing.spawn().unwrap();
    crate::bots::wait_until("the book", || desk.0.path().join("my.book").exists());
    let learn = "book othello --output my.book --learn games";
    let second = desk.run(learn);
    growing.kill().and_then(|()| growing.wait()).unwrap();
    assert_refused(second, &["my.book", "another run"]);
    assert!(desk.json(learn, &[])["added"].as_u64() > Some(0));
    assert_eq!(desk.files(), ["games", "my.book"]);
}
