//! `analyze` of many games.

use serde_json::json;

use super::pgn;
use crate::harness::*;

/// Red Fox plays the X-square in two orientations, and avoids it once.
fn desk() -> Desk {
    let desk = Desk::new();
    let games = [
        ["Red Fox", "Grey Owl", "2019", "", "20-44", "f5f6e6d6g7f4"],
        ["Red Fox", "Brown Owl", "2021", "", "30-34", "c4c3d3c5b2e3"],
        ["Red Fox", "Grey Owl", "2020", "", "40-24", "f5f6e6d6c5e3"],
        ["Grey Owl", "Brown Owl", "2018", "", "40-24", "f5f6e6d6g7"],
    ];
    desk.write("games.pgn", games.map(pgn).concat());
    desk
}

#[test]
fn many_games_get_the_reviews_that_each_would_get_alone() {
    let desk = desk();
    let lines = desk.json_lines("analyze othello games.pgn --depth 4 --player fox");
    let [games @ .., summary] = &lines[..] else { panic!("no lines") };
    for (id, game) in (1..).zip(games) {
        assert_eq!(
            *game,
            desk.json(&format!("analyze othello games.pgn --depth 4 --id {id}"), &[])
        );
    }
    assert_eq!((games.len(), &summary["wins"], &summary["losses"]), (3, &json!(1), &json!(2)));
    let lost: f64 = games.iter().map(|game| game["total_loss"]["black"].as_f64().unwrap()).sum();
    let opening = &summary["phases"][0];
    assert!(opening["moves"] == 9 && (opening["loss"].as_f64().unwrap() - lost).abs() < 0.01);
    let commonest = &summary["openings"][0];
    assert_eq!(
        (&commonest["opening"], &commonest["losses"]),
        (&json!("X-square Opening"), &json!(2))
    );
    let repeated = &summary["repeated_mistakes"][0];
    assert_eq!((&repeated["reached"], &repeated["wrong"]), (&json!(3), &json!(2)), "{summary}");
    assert_eq!(repeated["played"], json!([{ "move": "g7", "games": 2 }]));
}

#[test]
fn a_second_run_takes_the_first_ones_reviews() {
    let desk = desk();
    let line = "analyze othello games.pgn --depth 3";
    desk.text(line, &["--latest", "2"]);
    let kept = || {
        let entries = desk.1.path().join("tetrarch/reviews").read_dir().unwrap().flatten();
        Vec::from_iter(entries.map(|it| (it.path(), it.metadata().unwrap().modified().unwrap())))
    };
    let first = kept();
    let whole = desk.text(line, &["--threads", "1"]);
    assert!(first.len() == 2 && kept().len() == 4 && first.iter().all(|it| kept().contains(it)));
    std::fs::write(&first[0].0, "damaged").unwrap();
    assert_eq!(desk.text(line, &[]), whole);
    assert_ne!(desk.text("analyze othello games.pgn --depth 1", &[]), whole);
}

#[test]
fn many_reviews_become_a_page_and_a_record() {
    let desk = desk();
    desk.write("games.pgn", desk.read("games.pgn").replace("Red Fox", "<i>Fox"));
    desk.text(
        "analyze othello games.pgn --depth 4 --player fox --html all.html --output all.sgf",
        &[],
    );
    let page = desk.read("all.html");
    assert!(page.contains("&lt;i&gt;Fox") && !page.contains("<i>") && page.contains("<svg"));
    assert_eq!(desk.json("replay othello all.sgf --check", &[])["games"], 3);
    assert!(desk.read("all.sgf").contains("[Review: "));
}
