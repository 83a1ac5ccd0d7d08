//! The right answers in the folder that `TETRARCH_CORPUS` names.

use crate::harness::*;

fn rows(file: &str) -> Vec<Vec<String>> {
    let Some(path) = corpus(&format!("loa/{file}")) else { return Vec::new() };
    let table = std::fs::read_to_string(path).unwrap();
    let fields = |line: &str| line.split('\t').map(String::from).collect();
    let rows: Vec<_> = table.lines().skip(1).map(fields).collect();
    assert!(rows.len() > 10, "{file} is cut short");
    rows
}

#[test]
fn every_perft_count_is_right() {
    for row in rows("perft.tsv") {
        let counted = json("perft loa --depth", &[&row[1], "--position", &row[0]]);
        assert_eq!(counted["nodes"].to_string(), row[2], "{row:?}");
    }
}

#[test]
fn every_ending_has_its_winner_under_both_rules() {
    for row in rows("endings.tsv") {
        for (rules, winner) in [("standard", &row[3]), ("olympiad", &row[4])] {
            let game =
                json("play loa --rules", &[rules, "--position", &row[0], "--moves", &row[1]]);
            assert_eq!(
                (&game["ending"], &game["position"]),
                (&"finished".into(), &row[2][..].into())
            );
            assert_eq!(game["winner"].as_str().map_or("draw", |name| &name[..1]), winner);
        }
    }
}

#[test]
fn every_forced_win_is_found_by_the_solver_and_both_players() {
    let (rows, Some(path)) = (rows("wins.tsv"), corpus("loa/wins.tsv")) else { return };
    let is_listed = |row: &[String], answer: &serde_json::Value| {
        row[2].split(' ').any(|step| answer["move"] == step)
    };
    for rules in ["standard", "olympiad", "openspiel", "playstrategy"] {
        let answers = json_lines("solve loa --rules", &[rules, path.to_str().unwrap()]);
        assert_eq!(answers.len(), 41);
        for (row, answer) in rows.iter().zip(answers) {
            assert!(answer["result"] == "win" && is_listed(row, &answer), "{row:?} {answer}");
            assert_eq!(answer["plies"].to_string(), row[1]);
        }
    }
    for row in &rows {
        for player in ["best:depth=24", &format!("classic:depth={}", row[1])] {
            let answer = json("best loa --threads 1 --player", &[player, "--position", &row[0]]);
            assert!(is_listed(row, &answer), "{player} {row:?} {answer}");
        }
    }
}

#[test]
fn real_games_replay_to_their_final_positions() {
    for row in rows("games/expected.tsv") {
        let game = json("play loa --position", &[&row[2], "--moves", &row[7]]);
        assert_eq!(
            (&game["position"], &game["transcript"]),
            (&row[4][..].into(), &row[7][..].into())
        );
        let winner = game["winner"].as_str().map(|name| &name[..1]);
        assert_eq!(winner, row[6].contains("connect").then_some(&row[5][..]), "{row:?}");
    }
}
