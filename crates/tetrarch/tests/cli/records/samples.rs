//! Files as other programs and people write them, each with its right value.

use super::*;

const SHORT: &str = "f5 f6 c4 g5 g6 c5 g4 h6";

fn sample(name: &str) -> String {
    format!("{}/tests/records/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn games_in(name: &str) -> Vec<Value> {
    json_lines("replay othello", &[&sample(name)])
}

fn names(game: &Value) -> [&str; 2] {
    [name(game, "black"), name(game, "white")]
}

#[test]
fn each_form_gives_its_names_and_moves() {
    for (file, players, moves) in [
        ("names-windows-1252.pgn", ["Šárka O’Hara", "Zoé Lebœuf"], SHORT),
        ("names-shift-jis.sgf", ["山田太郎", "鈴木花子"], SHORT),
        ("names-shift-jis-5c.sgf", ["山田能", "鈴木花子"], SHORT),
        ("comment-shift-jis-5c.sgf", ["", ""], "f5 d6 c3"),
        ("label-before-moves.txt", ["", ""], SHORT),
        ("full-width.txt", ["", ""], SHORT),
        ("quest.json", ["Ann", "Bob"], SHORT),
        ("bitboard-history.json", ["Ann", "Bob"], "f5"),
        ("drop-notation.txt", ["", ""], SHORT),
        ("pocket.fen", ["", ""], ""),
        ("mirrored-start.txt", ["", ""], SHORT),
        ("result-not-repeated.pgn", ["Ann", "Bob"], SHORT),
        ("disc-count-result.pgn", ["Ann", "Bob"], SHORT),
    ] {
        let [game] = &games_in(file)[..] else { panic!("{file} holds one game") };
        assert_eq!((names(game), moves_of(game).as_str()), (players, moves), "{file}");
        assert_eq!([&game["start"], &game["result"]], [START, "unfinished"], "{file}");
    }
    let mirrored = feed(command("replay othello", &[&sample("mirrored-start.txt")]), "");
    assert!(errors(&mirrored).contains("mirrored"));
    assert!(
        text("convert othello --to pgn", &[&sample("comment-shift-jis-5c.sgf")]).contains("{可能}")
    );
}

#[test]
fn tables_and_archives_give_every_result() {
    for (file, leads) in [
        ("winner-column.csv", &[Some(10), Some(-12), Some(20), Some(4)][..]),
        ("numbered-rows-after-unfinished.csv", &[None, Some(20), Some(-12), Some(4)]),
        ("names-columns.csv", &[Some(10)]),
        ("key-value-names.txt", &[Some(10)]),
        ("signed-moves.gam", &[Some(-12)]),
        ("xboard-pass.sgf", &[Some(20)]),
    ] {
        let found = Vec::from_iter(games_in(file).iter().map(|game| game["score"].as_i64()));
        assert_eq!(found, leads, "{file}");
    }
    let row = &games_in("names-columns.csv")[0];
    assert_eq!((names(row), &row["date"]), (["Ann Lee", "Bob Roy"], &"2024-03-04".into()));
    let sensei = &games_in("key-value-names.txt")[0];
    assert_eq!(names(sensei), ["Ann", "Bob"]);
    assert_eq!([&sensei["event"], &sensei["date"]], ["Club night", "2024"]);
}

#[test]
fn every_row_of_a_table_is_read_or_reported() {
    for separator in [",", ";", "\t"] {
        let table = "Club games\n\nBlack|Moves\n\"Lee, A\"|f5d6\nBo|f5a1\nCy|\nDi|c4\n";
        let output = feed(command("--json replay othello -", &[]), table.replace('|', separator));
        let games = parse_lines(&String::from_utf8_lossy(&output.stdout));
        assert_eq!(Vec::from_iter(games.iter().map(|it| name(it, "black"))), ["Lee, A", "Di"]);
        assert!(errors(&output).contains("game 2, line 5: move 2"), "{}", errors(&output));
        assert!(errors(&output).contains("game 3, line 6"), "{}", errors(&output));
    }
}

#[test]
fn a_date_that_is_not_understood_stays_as_written() {
    for (written, read) in [("Marathon 2021", "Marathon 2021"), ("March 4, 2021", "2021-03-04")] {
        assert_eq!(replayed("othello", format!("[Date \"{written}\"]\n1. f5 *"))[0]["date"], read);
    }
}

#[test]
fn a_tree_survives_sgf_and_pgn() {
    let desk = Desk::new();
    for (from, to) in
        [(sample("variations.pgn").as_str(), "1.pgn"), ("1.pgn", "2.sgf"), ("2.sgf", "3.pgn")]
    {
        assert_eq!(desk.json("convert othello", &[from, "-o", to])["lost"], serde_json::json!({}));
    }
    let written = desk.read("3.pgn");
    assert_eq!(written, desk.read("1.pgn"));
    for part in [
        "[Date \"2020.05.03\"]",
        "[BlackElo \"1810\"]",
        "1. f5! d6!? (1... f6 2. e6 (2. c4) 2... f4) (1... f4 {see [Note \"x\"] here}",
    ] {
        assert!(written.contains(part), "{written}");
    }
    let lost = &desk.json("convert othello 3.pgn -o 4.ggf", &[])["lost"];
    assert!(["variations", "marks"].iter().all(|what| lost[what] == 1), "{lost}");
}

#[test]
fn named_openings_boards_and_problems_are_read() {
    let openings = sample("named-openings.txt");
    let lengths =
        games_in("named-openings.txt").into_iter().map(|it| it["moves"].as_array().unwrap().len());
    assert_eq!(Vec::from_iter(lengths), [8, 6]);
    assert_eq!(
        json("match othello random random --games 4 --openings", &[&openings])["openings"],
        2
    );

    let board = std::fs::read_to_string(sample("board-eight-lines.txt")).unwrap();
    let pasted = games_in("board-eight-lines.txt")[0]["position"].as_str().unwrap().to_owned();
    let nodes = |position: &str| {
        json("perft othello --depth 4", &[&format!("--position={position}")])["nodes"].clone()
    };
    assert_eq!(nodes(&pasted), nodes(&board));

    let loa = json("replay loa", &[&sample("loa-trailing-x.txt")]);
    assert_eq!(loa["position"], "1bbbbbb1/w6w/w6w/w6w/w6w/w6b/2w4w/1bbbb1b1 b");
    for file in ["some-scores.obf", "end-marker.obf"] {
        let solved = text("solve othello", &[&sample(file)]);
        assert!(solved.contains(" -2 ") && solved.contains("h3") && !solved.contains("DIFFERS"));
    }
    refused("solve fruit --map", &[&sample("spaces-for-empty.board")], &["row 2", "write ."]);
}

#[test]
fn tournament_files_from_windows_play_or_say_what_to_do() {
    let desk = Desk::new();
    for file in ["cup-windows-1251.toml", "windows-path.toml"] {
        desk.write(file, std::fs::read(sample(file)).unwrap());
    }
    desk.refused("tournament cup-windows-1251.toml", &[], &["line 3", "save the file as UTF-8"]);
    let latin_1 =
        b"game = 'othello'\nplayers = [{name = 'Zo\xeb', spec = 'random'}, {spec = 'greedy'}]";
    desk.write("latin-1.toml", latin_1);
    assert!(desk.text("tournament latin-1.toml", &[]).contains("Zoë"));
    desk.refused("tournament windows-path.toml", &[], &["line 2", "Windows path in single quotes"]);
}
