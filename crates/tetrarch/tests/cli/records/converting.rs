//! `convert`, and files as places to start from.

use super::*;

#[test]
fn names_dates_and_results_go_through_every_format_that_holds_them() {
    let desk = Desk::new();
    desk.write(
        "0.pgn",
        format!("[Black \"Zoë\"][White \"Bo\"][Date \"1999\"][BlackElo \"1500\"]\n{WIPE_OUT}\n"),
    );
    for (line, lost) in [
        ("0.pgn -o 1.sgf", None),
        ("1.sgf -o 2.ggf", None),
        ("2.ggf -o 3.wtb", Some("ratings")),
        ("3.wtb -o 4 --to sgf-squares", None),
        ("4 -o 5.PGN", None),
    ] {
        assert_eq!(
            desk.json(&format!("convert othello {line}"), &[])["lost"],
            Value::from_iter(lost.map(|what| (what, 1)))
        );
    }
    let game = desk.json("replay othello 5.PGN", &[]);
    assert_eq!([name(&game, "black"), name(&game, "white")], ["Zoë", "Bo"]);
    assert_eq!((&game["date"], &game["score"]), (&"1999".into(), &64.into()));
    let output = desk.run("convert othello 5.PGN --to moves");
    assert!(errors(&output).contains("dates (1 game), names (1 game)"));
    assert_eq!(success(output).trim(), WIPE_OUT);
    desk.refused("convert othello 4 -o 5.PGN", &[], &["already exists"]);

    let file = |name| desk.0.path().join(name);
    std::fs::rename(file("3.jou"), file("WTHOR.JOU")).unwrap();
    assert_eq!(name(&desk.json("replay othello 3.wtb", &[]), "black"), "Zoë");
    std::fs::remove_file(file("WTHOR.JOU")).unwrap();
    let output = desk.run("replay othello 3.wtb");
    assert!(errors(&output).contains("no WTHOR.JOU") && success(output).contains("#1  v  #2"));
}

#[test]
fn a_databases_scores_and_times_are_written_or_reported() {
    let desk = Desk::new();
    desk.text("match othello best best --games 2 --depth 1 --openings none --notes --db a.db", &[]);
    let lost = |output| desk.json("convert othello a.db --id 1 -o", &[output])["lost"].clone();
    assert!(lost("a.ggf")["scores and times of moves"].is_null());
    assert_eq!(lost("a.txt")["scores and times of moves"], 1);

    let stored = desk.json("replay othello a.db --id 1", &[]);
    let ggf = desk.read("a.ggf");
    let first_move = ggf.split_once("]B[").and_then(|(_, rest)| rest.split_once(']')).unwrap().0;
    let numbers: Vec<f64> = first_move.split('/').skip(1).map(|it| it.parse().unwrap()).collect();
    assert_eq!(numbers.len(), 2, "{first_move}");
    assert!((numbers[0] - stored["notes"][0]["score"].as_f64().unwrap()).abs() < 0.01);
    assert!((numbers[1] - stored["seconds"][0].as_f64().unwrap()).abs() < 0.01);
}

#[test]
fn a_conversion_that_gives_nothing_leaves_the_old_file() {
    let desk = Desk::new();
    desk.write("in", ONE_MOVE);
    desk.write("old.wtb", "old");
    desk.refused("convert othello in -o old.wtb --force", &[], &["game 1", "set position"]);
    assert_eq!(
        (desk.read("old.wtb"), desk.files()),
        ("old".into(), vec!["in".into(), "old.wtb".into()])
    );
}

#[test]
fn arena_games_export_and_serve_as_openings() {
    for game in ["othello", "loa"] {
        let desk = Desk::new();
        desk.text("match --games 4 --depth 1 --db a.db", &[game, "best", "random"]);
        desk.text("convert --output a.pgn", &[game, "a.db"]);
        let [stored, exported] =
            ["a.db", "a.pgn"].map(|file| desk.json_lines(&format!("replay {game} {file}")));
        assert_eq!(exported.len(), 4);
        for (stored, exported) in stored.iter().zip(&exported) {
            assert!(
                ["moves", "result", "date", "rules"]
                    .iter()
                    .all(|&key| stored[key] == exported[key])
            );
            assert_eq!(name(stored, "black"), name(exported, "black"));
        }
        desk.text(
            "match --games 2 --db b.db --openings a.pgn --opening-plies 3",
            &[game, "random", "random"],
        );
        let played = desk.json("replay", &[game, "b.db"]);
        let opening = |game: &Value| game["moves"].as_array().unwrap()[..3].to_vec();
        assert!(exported.iter().any(|game| opening(game) == opening(&played)));
        assert!(played["seconds"][2].is_null() && played["seconds"][3].is_number());
        assert!(
            errors(&desk.run(&format!("match {game} random random --games 2 --openings a.db")))
                .contains("4 whole games cut")
        );
    }
}

#[test]
fn a_game_can_be_stepped_through_and_started_from() {
    let desk = Desk::new();
    desk.write("games", format!("f5\n{WIPE_OUT}"));
    assert_eq!(
        desk.text("replay othello games --id 2 --boards", &[]).matches("Last move").count(),
        9
    );
    assert_eq!(desk.json("replay othello games --check", &[])["games"], 2);
    let found = desk.json("best othello --depth 2 --from games --id 2 --ply 7 --moves f5", &[]);
    assert_eq!((&found["move"], &found["score"]), (&"c5".into(), &64.into()));
}
