//! `play`, `match`, `replay`, `engine` and `new-bot`.

use super::{DOUBLE, VARIANTS};
use crate::harness::*;

#[test]
fn a_person_is_told_why_a_move_is_illegal_and_how_the_game_ended() {
    let typed = "b4-b3\nmoves\nhint\nB4B2\n";
    let shown = success(feed(command("play loa --depth 2 --position", &[DOUBLE]), typed));
    for part in ["wrong distance", "Hint: b4xb2, a win in 1", "Black wins by a double connection."]
    {
        assert!(shown.contains(part), "no {part} in: {shown}");
    }
    let game = success(feed(command("play loa --variant 6x6 --depth 2 --json", &[]), "b1-b3\n"));
    assert_eq!(parse_lines(&game)[0]["moves"].as_array().unwrap().len(), 2);
}

#[test]
fn on_every_board_best_beats_classic_and_classic_beats_random() {
    for variant in VARIANTS {
        for (players, least) in [("best classic", 0.8), ("classic random", 0.9)] {
            let line = format!("match loa {players} --nodes 2000 --games 40 --variant {variant}");
            let result = json(&line, &[]);
            assert!(
                result["score"].as_f64() > Some(least) && result["repeats"] == 0,
                "{line}: {result}"
            );
        }
    }
}

#[test]
fn stored_games_replay_under_their_own_rules_and_board() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.db").display().to_string();
    for flags in ["", "--rules openspiel", "--variant 6x6", "--variant 6x6 --openings none"] {
        let result = json(&format!("match loa random random --games 20 {flags} --db"), &[&path]);
        assert!(result["played_now"].as_u64() >= Some(10), "{flags}");
    }
    let games = json_lines("replay loa", &[&path]);
    let is_small =
        |game: &serde_json::Value| game["start"].as_str().unwrap().split('/').count() == 6;
    assert!(games.iter().any(|game| game["rules"] == "openspiel" && game["result"] == "draw"));
    assert_eq!(games.iter().filter(|game| is_small(game)).count(), games.len() / 2);
}

#[test]
fn ugi_takes_rules_and_a_variant_and_announces_a_win() {
    let script = format!(
        "ugi\nposition fen {DOUBLE}\ngo depth 2\nsetoption name Rules value olympiad\n\
        position fen {DOUBLE} moves b4b2\nquery result\nsetoption name Variant value 6x6\n\
        position startpos moves b1-b3 f2-d2\nquery p1turn\n"
    );
    let answers = success(feed(command("engine loa", &[]), script));
    for part in
        ["var playstrategy", "score mate 1", "bestmove b4xb2", "response draw\nresponse true"]
    {
        assert!(answers.contains(part), "no {part} in: {answers}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn guests_play_whole_games_on_the_small_board_under_other_rules() {
    let folder = tempfile::tempdir().unwrap();
    let bot = json("new-bot loa --output", &[folder.path().to_str().unwrap()]);
    let engine = shell_words::quote(env!("CARGO_BIN_EXE_tetrarch"));
    for guest in ["ugi:{} engine loa --rules openspiel", "json:{} engine loa --protocol json"] {
        let players = [&guest.replace("{}", &engine), bot["spec"].as_str().unwrap()];
        let result =
            json("match loa --games 4 --depth 3 --variant 6x6 --rules openspiel", &players);
        assert_eq!((&result["wins"], &result["faults"]["b"]), (&4.into(), &0.into()), "{result}");
    }
}
