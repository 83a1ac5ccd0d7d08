//! Each spelling of a game gives that game.

use std::io::Write;

use super::*;

/// Black passes before the last move.
const MOVES: &str = "d3 c3 b3 b2 f5 a3 a1 c1 pass e3";
const PGN: &str = "[Event \"Café \\\"Noir\\\"\"]\n[Black \"Zoë\"]\n[Date \"2021.03.??\"]\n[Result \"*\"]\n\n\
    1. d3 c3 {a (comment} 2. b3 (2. c4 e3) b2 3. f5\na3 4. a1!? c1 $2 5. -- e3 *\n";

#[test]
fn othello_is_read_in_every_spelling() {
    let board = "-------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *";
    for file in [
        "d3c3b3b2f5a3a1c1e3",
        "D3C3B3B2F5A3A1C1PAE3\r\n",
        "My game, 12 March\n\n1. d3 c3, 2. b3 b2\n3. f5 a3\n\n4. a1 c1\n5. ps e3\n",
        "d3\nc3\nb3\nb2\nf5\na3\na1\nc1\ne3\n",
        "d3c3b3b2\nf5a3a1c1\ne3",
        "D3-C3-B3-B2-F5-A3-A1-C1-PA-E3",
        &format!("{START} d3c3b3b2f5a3a1c1e3"),
        PGN,
        "[FEN \"8/8/8/3pP3/3Pp3/8/8/8 b - - 0 1\"]\n1. D3 C3 2. B3 B2 3. F5 A3 4. A1 C1 5. E3",
        &format!(
            "1 (;GM[Othello]RE[?]TY[8]BO[8 {board}]B[d3//0.1]W[C3/2.5]B[b3]W[b2]B[f5]W[a3]B[a1]W[c1]B[PA]W[e3];)"
        ),
        "(;GM[2]SZ[8]AB[ed][de]AW[dd][ee]PL[B];B[dc];W[cc](;B[bc];W[bb];B[fe];W[ac];B[aa];W[ca];W[ec])(;B[cd]))",
        "(;gm[2]C[\\] (;GM[2\\]]\nB[d3];W[c3];B[b3];W[b2];B[f5];W[a3];B[a1];W[c1];B[PA];W[e3];\n)",
    ] {
        let games = replayed("othello", file);
        assert_eq!(games.iter().map(moves_of).collect::<Vec<_>>(), [MOVES], "{file}");
        assert_eq!([&games[0]["start"], &games[0]["result"]], [START, "unfinished"], "{file}");
    }
}

#[test]
fn encodings_and_compression_change_nothing() {
    let clean = replayed("othello", PGN);
    assert_eq!([name(&clean[0], "black"), clean[0]["date"].as_str().unwrap()], ["Zoë", "2021-03"]);
    assert_eq!(clean[0]["event"], "Café \"Noir\"");
    let marked = format!("\u{feff}{}", PGN.replace('\n', "\r\n"));
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(PGN.as_bytes()).unwrap();
    for file in [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        PGN.replace('\n', "\r").chars().map(|letter| letter as u8).collect(),
        format!("From the club\n{}See you there\n", PGN.replace('\n', " \n\n")).into_bytes(),
        marked.into_bytes(),
        packed.finish().unwrap(),
    ] {
        assert_eq!(replayed("othello", file), clean);
    }
}

#[test]
fn a_file_may_hold_several_games_in_several_formats() {
    let games = replayed(
        "othello",
        format!("f5d6\nf5f6\nc4e3\n{PGN}{ONE_MOVE}; C1:+64;\n{WIPE_OUT}\n(;B[f5];W[Resign])"),
    );
    let results: Vec<_> = games.iter().map(|game| game["result"].as_str().unwrap()).collect();
    assert_eq!(results, [&["unfinished"; 5][..], &["black"; 2]].concat());
    assert_eq!(
        [&games[4]["start"], &games[4]["format"], &games[6]["reason"]],
        [ONE_MOVE, "obf", "resigned"]
    );
}

#[test]
fn a_result_is_taken_only_where_it_is_certain() {
    for (file, result, score) in [
        ("[Result \"0-1\"]\n1. f5 d6 0-1", "unfinished", None),
        ("[Result \"20-40\"]\n1. f5 d6 20-40", "white", Some(-24)),
        (&format!("[Result \"0-1\"]\n{WIPE_OUT} 0-1"), "black", Some(64)),
        ("f5d6 +4", "black", Some(4)),
        ("(;GM[Othello]RE[-64.00:t]B[f5];)", "white", None),
        (
            &format!("(;RE[W+2];B[e6];W[f4];B[e3];W[f6];B[g5];W[d6];B[e7];W[f5];B[c5]) {WIPE_OUT}"),
            "black",
            Some(64),
        ),
    ] {
        let game = &replayed("othello", file)[0];
        assert_eq!(
            (game["result"].as_str().unwrap(), game["score"].as_i64()),
            (result, score),
            "{file}"
        );
    }
}

#[test]
fn lines_of_action_is_read_in_every_spelling() {
    let fen = "1LLLLLL1/l6l/l6l/l6l/l6l/l6l/l6l/1LLLLLL1 w - - 0 1";
    for file in [
        "b1-b3 a2-c2 c1xa3",
        "1. B1B3 A2C2\n2. C1:A3",
        &format!("{fen} b1-b3 a2-c2 c1-a3"),
        "[Variant \"Lines Of Action\"]\n[P1 \"a\"]\n\n1. Lbb3 Lac2 2. Lxa3 *",
        &format!("[FEN \"{fen}\"]\n1. Lb1b3 L2c2 2. Lcxa3"),
        " (;\nGM[9] SU[LOA]\n; B[B1-B3   ]\n; W[A2-C2]\n; B[C1:A3++]\n;\nPB[time 0:27:31 ]\n)",
        "(; GaMe [9] SiZe [8] SetUp [Standard];B [ b1 b3];C[]\nW [a2 c2];;B[c1 a3])",
    ] {
        let games = replayed("loa", file);
        assert_eq!(games.iter().map(moves_of).collect::<Vec<_>>(), ["b1-b3 a2-c2 c1xa3"], "{file}");
    }
    let eggs = &replayed("loa", "(;SETUP[Scrambled]PB[a];B[F1:H3];W[Forfeit];PB[0:10])")[0];
    assert_eq!(
        [&eggs["result"], &eggs["reason"], &eggs["players"]["black"]["name"]],
        ["black", "forfeit", "a"]
    );
    assert_eq!(json("perft loa --depth 2 --position", &[fen])["nodes"], 1244);
}
