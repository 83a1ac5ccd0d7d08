//! `puzzles` and `practice`.

use serde_json::{Value, json};

use super::pgn;
use crate::harness::*;

/// The standard output of a session in which these lines are typed.
fn practise(desk: &Desk, flags: &str, typed: &str) -> String {
    success(feed(desk.command(&format!("practice {flags}"), &[]), typed.to_owned()))
}

fn text_of(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn fresh_puzzles_agree_with_solve() {
    for (game, count) in [("othello", 12), ("loa", 4)] {
        let desk = Desk::new();
        let line = format!("puzzles {game} --seed 5 --count {count}");
        desk.write("set.txt", desk.text(&line, &[]));
        let solved = desk.json_lines(&format!("solve {game} set.txt"));
        let puzzles = desk.json_lines(&line);
        assert_eq!((puzzles.len(), solved.len()), (count, count));
        for (puzzle, solved) in puzzles.iter().zip(solved) {
            assert!(puzzle["solutions"].as_array().unwrap().contains(&solved["move"]), "{puzzle}");
            assert_eq!((&puzzle["score"], &puzzle["exact"]), (&solved["score"], &json!(true)));
            assert!(puzzle["second_score"].as_f64().unwrap() <= 0.0, "{puzzle}");
        }
    }
}

#[test]
fn the_next_best_move_is_as_the_puzzle_says_at_each_difficulty() {
    for difficulty in 1..=5 {
        let puzzle =
            json(&format!("puzzles othello --seed 1 --count 1 --difficulty {difficulty}"), &[]);
        let solved = json("solve othello --all-moves --position", &[text_of(&puzzle["position"])]);
        assert_eq!(puzzle["second_score"], solved["moves"][1]["score"], "{puzzle}");
        assert_eq!(puzzle["difficulty"], difficulty);
    }
}

#[test]
fn a_puzzle_is_played_out_against_perfect_defence() {
    for game in ["othello", "loa"] {
        let desk = Desk::new();
        let puzzle = json(&format!("puzzles {game} --seed 2 --count 1 --difficulty 3"), &[]);
        let shown = practise(
            &desk,
            &format!("{game} --seed 2 --count 1 --difficulty 3"),
            &"answer\n".repeat(20),
        );
        let said = shown.lines().filter(|line| line.contains(" is right."));
        let moves =
            said.map(|line| line.replace(" is right.", "").replace("Then ", "").replace('.', ""));
        let moves = Vec::from_iter(moves).join(" ");
        let end = json(
            &format!("best {game} --position"),
            &[text_of(&puzzle["position"]), "--moves", &moves],
        );
        assert!(end["move"].is_null(), "{shown}");
        let plies = moves.split_whitespace().count() as f64;
        let last = end["score"].as_f64().unwrap() * if plies % 2.0 == 0.0 { 1.0 } else { -1.0 };
        let delay = if game == "loa" { plies / 100.0 } else { 0.0 };
        assert!((last - delay - puzzle["score"].as_f64().unwrap()).abs() < 0.001, "{shown}");
    }
}

#[test]
fn a_wrong_move_is_told_at_once_and_the_puzzle_comes_back() {
    let desk = Desk::new();
    let puzzle = json("puzzles othello --seed 3 --count 1 --difficulty 1", &[]);
    let position = text_of(&puzzle["position"]);
    desk.write("one.obf", position);
    let solved = json("solve othello --all-moves --position", &[position]);
    let wrong = text_of(&solved["moves"][1]["move"]);
    let shown = practise(&desk, "othello --problems one.obf", &format!("z9\n{wrong}\nquit\n"));
    assert!(
        shown.contains("is no move") && shown.contains(", where the best move wins by"),
        "{shown}"
    );

    // It comes first among fresh puzzles, and is solved by moves that another session has revealed.
    let revealed =
        practise(&desk, "othello --problems one.obf --progress other.json", &"answer\n".repeat(9));
    let right = revealed
        .lines()
        .filter_map(|line| Some(line.split_once(" is right.")?.0.to_owned() + "\n"));
    let shown = practise(&desk, "othello --count 1", &String::from_iter(right));
    assert!(shown.contains("one.obf, problem 1") && shown.contains("Solved."), "{shown}");
    assert!(practise(&desk, "othello --problems one.obf", "").contains("no more puzzles"));

    desk.text("practice othello --export progress.csv", &[]);
    let table = desk.read("progress.csv");
    assert!(table.contains(position) && table.contains(",1,2,1,1,20"), "{table}");
    desk.refused("practice othello --export progress.csv", &[], &["--force"]);
    desk.refused("practice loa --progress other.json", &[], &["other.json", "progress in othello"]);
    desk.write("other.json", "{\"version\": 1, \"cards\": [");
    desk.refused("practice othello --progress other.json", &[], &["other.json", "line 1"]);
}

#[test]
fn progress_of_version_1_opens_whole() {
    let desk = Desk::new();
    desk.write("old.json", include_str!("../../stored/othello-progress-1.json"));
    let counts = desk.json("practice othello --progress old.json --export new.json", &[]);
    assert_eq!(counts, json!({ "tried": 1, "solved": 0, "due": 1 }));
    assert_eq!(desk.read("new.json"), desk.read("old.json"));
}

#[test]
fn a_players_mistakes_become_puzzles() {
    let desk = Desk::new();
    let game = ["Red Fox", "Grey Owl", "2020", "", "64-0", WIPE_OUT];
    desk.write("games.pgn", pgn(game));
    let puzzles = |player| {
        desk.json_lines(&format!(
            "puzzles othello --mistakes games.pgn --depth 6 --player {player}"
        ))
    };
    let found = [puzzles("fox"), puzzles("owl")];
    assert!(found.iter().all(|puzzles| !puzzles.is_empty()));
    for (puzzles, mover) in found.iter().zip(["X", "O"]) {
        for puzzle in puzzles {
            let gap = puzzle["score"].as_f64().unwrap() - puzzle["second_score"].as_f64().unwrap();
            assert!(text_of(&puzzle["position"]).ends_with(mover) && gap >= 4.0, "{puzzle}");
            assert!(text_of(&puzzle["origin"]).starts_with("Red Fox v Grey Owl, 2020, move"));
        }
    }
}
