//! `analyze`, and the scores of several moves.

use serde_json::Value;

use crate::harness::*;

/// A whole game between random players.
fn random_game(desk: &Desk, game: &str) -> Value {
    desk.text("match --games 1 --db a.db", &[game, "random", "random"]);
    desk.json("replay", &[game, "a.db"])
}

#[test]
fn the_last_moves_of_a_review_agree_with_the_solver() {
    let desk = Desk::new();
    let game = random_game(&desk, "othello");
    let result = desk.json("analyze othello a.db --depth 2", &[]);
    let review = result["review"].as_array().unwrap();
    assert_eq!(review.len(), game["moves"].as_array().unwrap().len());
    let exact = review.iter().position(|step| step["exact"] == true).unwrap();
    assert!(exact > 30 && review.len() - exact >= 18);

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
