//! Published answers, read from the folder that `TETRARCH_CORPUS` names.

use std::fs;

use crate::harness::*;

#[test]
fn ffo_1_to_44_are_exact() {
    for (file, count) in [("1-19", 19), ("20-39", 20), ("40-59", 5)] {
        let Some(path) = corpus(&format!("othello/problems/fforum-{file}.obf")) else { continue };
        let text = fs::read_to_string(path).unwrap();
        let problems: Vec<_> = text.lines().take(count).collect();
        let output = feed(command("solve othello - --json", &[]), problems.join("\n"));
        let answers = parse_lines(&success(output));
        assert_eq!(answers.len(), count);
        for (problem, answer) in problems.iter().zip(answers) {
            let score = format!(":{:+}", answer["score"].as_i64().unwrap());
            let scored: Vec<_> =
                problem.split(';').skip(1).map(|field| field.trim().to_lowercase()).collect();
            assert!(scored[0].ends_with(&score), "{problem} {answer}");
            assert!(
                scored.contains(&format!("{}{score}", answer["move"].as_str().unwrap())),
                "{problem} {answer}"
            );
        }
    }
}

#[test]
fn tournament_games_replay_to_their_results() {
    let Some(path) = corpus("othello/wthor/WTH_1977.expected.tsv") else { return };
    let table = fs::read_to_string(path).unwrap();
    let mut rows = table.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let header = rows.next().unwrap();
    let column = |name| header.iter().position(|&title| title == name).unwrap();
    let mut games = 0;
    for row in rows {
        let game = json("play othello --moves", &[row[column("moves")]]);
        assert_eq!(game["position"].as_str().unwrap()[..64], row[column("final_board")][..64]);
        let passes =
            game["moves"].as_array().unwrap().iter().filter(|step| *step == "pass").count();
        assert_eq!(passes.to_string(), row[column("passes")]);
        games += 1;
    }
    assert_eq!(games, 12);
}

#[test]
fn xot_openings_load() {
    let Some(path) = corpus("othello/openings/xot-large.txt") else { return };
    let result =
        json("match othello greedy random --games 20 --openings", &[path.to_str().unwrap()]);
    assert_eq!(result["games"], 20);
}
