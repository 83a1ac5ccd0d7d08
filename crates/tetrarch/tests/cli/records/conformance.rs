//! Real files, from the folder that `TETRARCH_CORPUS` names.

use std::fs;
use std::path::Path;

use super::*;

fn games(game: &str, path: &Path) -> Vec<Value> {
    json_lines("replay", &[game, path.to_str().unwrap()])
}

fn rows(path: &Path) -> Vec<Vec<String>> {
    let table = fs::read_to_string(path).unwrap();
    table.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
}

#[test]
fn the_games_of_1977_are_the_same_in_every_format() {
    let Some(folder) = corpus("othello") else { return };
    let expected = rows(&folder.join("wthor/WTH_1977.expected.tsv"));
    for (file, count, has_names) in [
        ("wthor/WTH_1977.wtb", 12, true),
        ("pgn/WTH_1977.pgn", 12, true),
        ("transcripts/WTH_1977.txt", 12, false),
        ("pgn/edax-export.pgn", 1, false),
        ("sgf/edax-export.sgf", 1, false),
        ("sgf/letter-pairs.sgf", 1, true),
    ] {
        let games = games("othello", &folder.join(file));
        assert_eq!(games.len(), count, "{file}");
        for (game, row) in games.iter().zip(&expected) {
            let moves = moves_of(game);
            assert_eq!(moves.replace("pass", "").replace(' ', ""), row[7], "{file}");
            assert_eq!(moves.matches("pass").count().to_string(), row[5], "{file}");
            assert_eq!(game["position"].as_str().unwrap()[..64], row[6], "{file}");
            assert_eq!(game["score"], 2 * row[3].parse::<i64>().unwrap() - 64, "{file}");
            if has_names {
                assert_eq!([name(game, "black"), name(game, "white")], row[1..3], "{file}");
            }
            if game["format"] == "wthor" {
                assert_eq!([&game["event"], &game["tags"]["TheoreticalScore"]], [&row[0], &row[4]]);
            }
        }
    }
}

#[test]
fn every_other_othello_sample_is_read() {
    let Some(folder) = corpus("othello") else { return };
    for (file, count, result) in [
        ("wthor/WTH_1980.wtb", 160, None),
        ("wthor/WTH_2021.wtb", 680, None),
        ("ggf/ggs-archive.ggf", 12, Some("draw")),
        ("ggf/ggs-one-game.ggf", 1, Some("draw")),
        ("pgn/playok_normal.pgn", 1, Some("black")),
        ("pgn/playok_xot.pgn", 1, Some("black")),
        ("pgn/flyordie_2025.pgn", 1, Some("unfinished")),
        ("problems/fforum-40-59.obf", 20, Some("unfinished")),
        ("openings/xot-large.txt", 10_784, Some("unfinished")),
    ] {
        let games = games("othello", &folder.join(file));
        assert_eq!(games.len(), count, "{file}");
        assert!(result.is_none_or(|result| games[0]["result"] == result), "{file}");
    }
    let variants = folder.join("ggf/ggs-variants.ggf");
    let output = feed(command("--json replay othello", &[variants.to_str().unwrap()]), "");
    assert!(errors(&output).contains("game 1, line 1: unsupported variant '4x4'"));
    let scores: Vec<_> = parse_lines(str::from_utf8(&output.stdout).unwrap())
        .iter()
        .map(|it| it["score"].clone())
        .collect();
    assert_eq!((scores, output.status.code()), (vec![(-26).into(), 0.into()], Some(2)));
}

#[test]
fn lines_of_action_records_equal_their_table() {
    let Some(folder) = corpus("loa/games") else { return };
    let expected = rows(&folder.join("expected.tsv"));
    assert_eq!(expected.len(), 12);
    for row in expected {
        let games = games("loa", &folder.join(&row[0]));
        let game = games.iter().find(|game| game["title"] == row[1]).unwrap();
        assert_eq!([&game["start"], &game["position"]], [&row[2], &row[4]]);
        assert_eq!(moves_of(game), row[7]);
        assert!(game["result"].as_str().unwrap().starts_with(&row[5]), "{game}");
        assert_eq!(game["reason"] == "resigned", row[6] == "resignation");
    }
}
