//! `analyze`, and the scores of several moves.

use serde_json::Value;

use crate::harness::*;

/// A whole game between random players.
fn random_game(desk: &Desk, game: &str) -> Value {
    desk.text("match --games 1 --db a.db", &[game, "random", "random"]);
    desk.json("replay", &[game, "a.db"])
}

/// Checks that each move's score is the value of the next position, and returns the rows.
fn consistent_rows(result: &Value) -> &[Value] {
    let rows = result["review"].as_array().unwrap();
    for (row, next) in rows.iter().zip(&rows[1..]) {
        let [score, reply] = [&row["score"], &next["best_score"]].map(|it| it.as_f64().unwrap());
        // A forced result is one ply further off.
        let delay = if reply.abs() > 9990.0 { 0.01 * reply.signum() } else { 0.0 };
        assert!((score + reply - delay).abs() < 1e-6, "{row} {next}");
        assert_eq!(row["certainty"], next["best_certainty"], "{row} {next}");
    }
    assert!(rows.iter().all(|row| row["best_score"].as_f64() >= row["score"].as_f64()));
    rows
}

fn review_of(game: &str, flags: &str, moves: &str) -> Value {
    let command = command(&format!("--json analyze {game} - {flags}"), &[]);
    parse_lines(&success(feed(command, moves))).remove(0)
}

#[test]
fn a_default_review_is_the_same_on_any_number_of_threads() {
    let [one, other] =
        ["--threads 1", "--threads 3 --hash 32"].map(|flags| review_of("loa", flags, "d1-b3"));
    assert_eq!(one, other);
    assert_eq!(consistent_rows(&one)[0]["certainty"], "heuristic");
}

#[test]
fn mirror_images_get_one_review() {
    let numbers = |result: &Value| -> Vec<_> {
        let of_row = |row: &Value| ["score", "best_score", "loss"].map(|key| row[key].as_f64());
        consistent_rows(result).iter().map(of_row).collect()
    };
    for (game, images) in [
        ("othello", &["f5f4e3f2", "e6d6c5b6", "d3e3f4g3", "c4c5d6c7"][..]),
        ("loa", &["b1-h1 a2-c2", "g1-a1 h2-f2", "b8-h8 a7-c7"]),
        ("loa --variant 6x6", &["b1-f1 a2-c2", "e6-a6 f5-d5"]),
    ] {
        let review_on = |(threads, moves): (u8, &&str)| {
            review_of(game, &format!("--nodes 5000 --threads {threads}"), moves)
        };
        let reviews: Vec<_> = (1..).zip(images).map(review_on).collect();
        for (review, moves) in reviews.iter().zip(images) {
            assert_eq!(numbers(review), numbers(&reviews[0]), "{moves}");
            // Each better line is legal the way round that its game was played.
            let (rows, mut earlier) = (consistent_rows(review), String::new());
            for row in rows {
                let line = row["line"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
                let line = format!("{earlier} {}", line.collect::<Vec<_>>().join(" "));
                text(&format!("perft {game} --depth 1 --moves"), &[&line]);
                earlier += &format!(" {}", row["move"].as_str().unwrap());
            }
            assert!(rows.iter().any(|row| row["best"] != row["move"]));
            assert!(game != "othello" || rows[0]["best"] == rows[0]["move"]);
        }
    }
}

#[test]
fn tournament_games_are_lost_at_the_move_that_the_solver_blames() {
    let Some(path) = corpus("othello/wthor/WTH_2021.wtb") else { return };
    for (id, scores, verdict) in [
        (144, [2, 0], "move 41, Black's c2, loses 2 discs and turns a win into a draw (exact)."),
        (162, [0, -6], "lost the game at move 41, h6; g8 was better."),
    ] {
        let line = format!("analyze othello --nodes 2000 --id {id}");
        let result = json(&line, &[path.to_str().unwrap()]);
        let rows = consistent_rows(&result);
        assert!(rows[38..].iter().all(|row| row["exact"] == true));
        assert_eq!([&rows[40]["best_score"], &rows[40]["score"]], scores);
        assert!(result["verdict"].as_str().unwrap().ends_with(verdict), "{}", result["verdict"]);
    }
}

#[test]
fn a_forced_result_names_its_winner() {
    let Some(path) = corpus("loa/games/mona.sgf") else { return };
    let table = text("analyze loa --id 4 --nodes 10000", &[path.to_str().unwrap()]);
    let row = |number: &str| table.lines().find(|row| row.starts_with(number)).unwrap();
    assert!(row("42  White").contains("Black wins in 2  proved"), "{table}");
    assert!(!table.contains("White wins") && !table.contains(" win in"), "{table}");
}

#[test]
fn a_verdict_follows_the_table() {
    let resigned =
        format!("(;GM[Othello]BO[8 {START}]RE[-64:r]B[F5]W[F4]B[E3];)").replace('X', "*");
    for (moves, verdict) in [
        (resigned.as_str(), "Black was not behind when the game ended."),
        (
            "OX-------------------------------------------------------------- O c1",
            "Black was lost from the start.",
        ),
    ] {
        assert_eq!(review_of("othello", "--depth 6", moves)["verdict"], verdict);
    }
}

#[test]
fn the_last_moves_of_a_review_agree_with_the_solver() {
    let desk = Desk::new();
    let game = random_game(&desk, "othello");
    let result = desk.json("analyze othello a.db --depth 2", &[]);
    let review = consistent_rows(&result);
    assert_eq!(review.len(), game["moves"].as_array().unwrap().len());
    let exact = review.iter().position(|step| step["exact"] == true).unwrap();
    assert!(exact >= 38 && review.len() - exact >= 22);

    let ply = review.len() - 12;
    let solved = desk.json("solve othello --all-moves --from a.db --ply", &[&ply.to_string()]);
    let played =
        solved["moves"].as_array().unwrap().iter().find(|it| it["move"] == review[ply]["move"]);
    assert_eq!(
        [&solved["score"], &played.unwrap()["score"]],
        [&review[ply]["best_score"], &review[ply]["score"]]
    );

    // Perfect play and the losses since then add up to the result.
    let for_black = |step: &Value, key| {
        step[key].as_f64().unwrap() * if step["side"] == "black" { 1.0 } else { -1.0 }
    };
    let lost: f64 = review[exact..].iter().map(|step| for_black(step, "loss")).sum();
    assert_eq!(for_black(&review[exact], "best_score") - lost, game["score"].as_f64().unwrap());
    let blacks =
        review.iter().filter(|step| step["side"] == "black").map(|step| for_black(step, "loss"));
    assert!((blacks.sum::<f64>() - result["total_loss"]["black"].as_f64().unwrap()).abs() < 0.01);
}

#[test]
fn a_review_finds_the_blunder_and_writes_a_record_and_a_page() {
    let desk = Desk::new();
    desk.write("game.pgn", format!("[White \"<img>\"]\n{WIPE_OUT}"));
    let text = desk.text("analyze othello game.pgn --depth 6 --html a.html --output a.sgf", &[]);
    assert!(
        text.contains("f5??") && text.contains("better line") && text.contains("total loss"),
        "{text}"
    );
    let page = desk.read("a.html");
    assert!(page.matches("<svg").count() >= 3 && page.contains("&lt;img&gt;"));
    assert!(["<img", "<script", "<link", "src=", "href="].iter().all(|mark| !page.contains(mark)));
    assert!(desk.read("a.sgf").contains("f5?? loses"));
    assert_eq!(desk.text("convert othello a.sgf --to moves", &[]).trim(), WIPE_OUT);
    desk.refused("analyze othello game.pgn --html a.html", &[], &["already exists"]);
}

#[test]
fn a_missed_win_is_a_turning_point_in_lines_of_action() {
    // The first move could connect Black's two pieces, and instead lets White connect.
    let game = "b7/2b5/8/8/8/8/5w2/7w b c7-c8 h1-g1";
    let result =
        &parse_lines(&success(feed(command("--json analyze loa - --depth 4", &[]), game)))[0];
    assert_eq!(result["turning_points"], serde_json::json!([1]));
    assert_eq!(
        (&result["review"][0]["mark"], &result["total_loss"]["white"]),
        (&"??".into(), &0.0.into())
    );
    assert!(result["verdict"].as_str().unwrap().contains("Black lost the game at move 1"));
}

#[test]
fn several_moves_are_ranked_under_any_limit() {
    for line in
        ["othello --moves f5d6 --depth 4", "othello --moves f5d6 --nodes 3000", "loa --time 20ms"]
    {
        let ranking = json_lines(&format!("best {line} --multipv 3"), &[]);
        let ranks: Vec<_> = ranking.iter().map(|it| it["rank"].as_u64().unwrap()).collect();
        assert_eq!(ranks, [1, 2, 3]);
        assert!(ranking.is_sorted_by_key(|it| -it["score"].as_f64().unwrap()));
        assert_ne!(ranking[0]["move"], ranking[1]["move"]);
    }
}

#[test]
fn the_outcome_alone_agrees_with_the_score_and_takes_fewer_nodes() {
    let desk = Desk::new();
    random_game(&desk, "othello");
    let mut nodes = [0; 2];
    for ply in 44..54 {
        let solve = |flag| {
            desk.json(
                &format!("solve othello --threads 1 --all-moves --from a.db --ply {ply} {flag}"),
                &[],
            )
        };
        let (scores, outcomes) = (solve(""), solve("--wld"));
        for scored in scores["moves"].as_array().unwrap() {
            let outcome = outcomes["moves"]
                .as_array()
                .unwrap()
                .iter()
                .find(|it| it["move"] == scored["move"])
                .unwrap();
            let sign = scored["score"].as_i64().unwrap().signum();
            assert_eq!(outcome["result"], ["loss", "draw", "win"][(sign + 1) as usize]);
        }
        assert!(outcomes["score"].is_null() && outcomes["result"] == scores["result"]);
        nodes = [
            nodes[0] + outcomes["nodes"].as_u64().unwrap(),
            nodes[1] + scores["nodes"].as_u64().unwrap(),
        ];
    }
    assert!(nodes[0] < nodes[1], "{nodes:?}");
}

#[test]
fn every_move_of_ffo_1_to_19_has_its_published_score() {
    let Some(path) = corpus("othello/problems/fforum-1-19.obf") else { return };
    let answers = json_lines("solve othello --all-moves", &[path.to_str().unwrap()]);
    let problems = std::fs::read_to_string(path).unwrap().to_lowercase();
    assert_eq!(answers.len(), 19);
    for (answer, problem) in answers.iter().zip(problems.lines()) {
        let moves = answer["moves"].as_array().unwrap();
        assert_eq!(moves.len(), problem.matches(':').count());
        for step in moves {
            let scored =
                format!("{}:{:+}", step["move"].as_str().unwrap(), step["score"].as_i64().unwrap());
            assert!(problem.split(';').any(|field| field.trim() == scored), "{scored} {problem}");
        }
    }
}
