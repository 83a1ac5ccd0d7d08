//! `explore`, the filters, and the names of openings.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::{BUFFALO, TIGER, club};
use crate::harness::*;

fn counts(value: &Value) -> [u64; 4] {
    ["games", "wins", "draws", "losses"].map(|key| value[key].as_u64().unwrap())
}

fn moves(found: &Value) -> Vec<(&str, [u64; 4])> {
    let moves = found["moves"].as_array().unwrap();
    moves.iter().map(|it| (it["move"].as_str().unwrap(), counts(it))).collect()
}

fn indexes(desk: &Desk) -> Vec<PathBuf> {
    let folder = desk.1.path().join("tetrarch/indexes");
    folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn it_knows_symmetries_and_transpositions() {
    let desk = club();
    let found = desk.json("explore othello club.pgn --moves", &[TIGER]);
    assert_eq!((counts(&found), &found["opening"]), ([3, 1, 1, 1], &json!("Tiger")));
    assert_eq!(moves(&found), [("f4", [2, 1, 0, 1]), ("b5", [1, 0, 1, 0])]);
    assert!(found["moves"][0]["score"].is_number());
    assert_eq!(found["latest"][0]["id"], 3);
    let mirrored = desk.json("explore othello club.pgn --moves c4e3f6e6f5", &[]);
    assert_eq!(moves(&mirrored)[0], ("c5", [2, 1, 0, 1]));
    assert_eq!(moves(&desk.json("explore othello club.pgn", &[])), [("f5", [4, 1, 1, 1])]);
    let last = desk.json("explore othello club.pgn --moves", &[BUFFALO]);
    assert_eq!((counts(&last), moves(&last)), ([1, 0, 0, 0], vec![]));
}

#[test]
fn the_same_filters_work_in_every_command() {
    let desk = club();
    for (flags, ids) in [
        (&["--player", "fox, red"][..], &[1, 2, 3, 4][..]),
        (&["--player", "fox", "--colour", "white"], &[2, 4]),
        (&["--player", "herisson"], &[4]),
        (&["--event", "spring"], &[1, 2]),
        (&["--year", "2020-", "--player", "grey"], &[2]),
    ] {
        let found = desk.json("explore othello club.pgn", flags);
        let latest = found["latest"].as_array().unwrap().iter().rev();
        assert_eq!(Vec::from_iter(latest.map(|it| it["id"].as_u64().unwrap())), ids);
        let listed = parse_lines(&desk.text("--json replay othello club.pgn", flags));
        assert_eq!(Vec::from_iter(listed.iter().map(|it| it["id"].as_u64().unwrap())), ids);
        let piped = desk.command("convert othello - --to moves", flags);
        assert_eq!(success(feed(piped, desk.read("club.pgn"))).lines().count(), ids.len());
        assert_eq!(desk.json("analyze othello club.pgn --depth 1", flags)["games"], ids.len());
    }
    for command in ["explore", "replay", "analyze", "convert --to pgn"] {
        let line = format!("{command} othello club.pgn --player");
        desk.refused(&line, &["Red Fix"], &["no player", "the nearest are 'Red Fox'"]);
        desk.refused(&line, &["owl"], &["fits 2 players", "Brown Owl", "Grey Owl"]);
    }
    desk.write("bad.txt", "f5a1");
    desk.refused("explore othello bad.txt --player fox", &[], &["bad.txt", "illegal"]);
    desk.refused("replay othello bad.txt --player fox", &[], &["bad.txt", "illegal"]);
    desk.refused("replay othello club.pgn --year 1990", &[], &["leaves none of 4 games"]);
    desk.refused("explore othello club.pgn --side black", &[], &["--player"]);
}

#[test]
fn a_changed_file_is_indexed_again_and_a_damaged_index_is_rebuilt() {
    let desk = club();
    let tigers = || desk.json("explore othello club.pgn --moves", &[TIGER])["games"].clone();
    assert_eq!(tigers(), 3);
    let [index] = &indexes(&desk)[..] else { panic!("no one index") };
    let made = || index.metadata().unwrap().modified().unwrap();
    let (whole, first) = (fs::read(index).unwrap(), made());
    assert_eq!((tigers(), made()), (json!(3), first));
    for at in (0..whole.len()).step_by(whole.len() / 12).chain(0..3).chain([whole.len() - 1]) {
        let mut bytes = whole.clone();
        bytes[at..(at + 600).min(whole.len())].iter_mut().for_each(|byte| *byte ^= 0x55);
        fs::write(index, if at % 3 == 2 { &whole[..at] } else { &bytes }).unwrap();
        assert_eq!(tigers(), 3, "damage at {at}");
    }
    desk.write("club.pgn", desk.read("club.pgn").replace("c4 d3 c3 b5", "c4 d3 c5 b5"));
    assert_eq!(tigers(), 2);
    assert_eq!(desk.files(), ["club.pgn"]);
}

#[test]
fn a_folder_is_read_whole_and_a_damaged_game_loses_no_other() {
    let desk = club();
    desk.write("all/club.pgn", desk.read("club.pgn"));
    desk.write("all/more/lines.txt", format!("{TIGER}\nf5a1\n{TIGER}f4\n"));
    desk.write("all/other.txt", "b1-b3 a2-c2\n");
    desk.write("all/photo.jpg", [0xff, 0xd8, 0]);
    for _ in 0..2 {
        let output = desk.run(&format!("--json explore othello all --moves {TIGER}"));
        let errors = String::from_utf8(output.stderr).unwrap();
        assert!(
            errors.contains("lines.txt: game 2, line 2") && errors.contains("1 error"),
            "{errors}"
        );
        assert!(errors.contains("other.txt: holds no game of Othello"), "{errors}");
        assert_eq!(output.status.code(), Some(2));
        assert_eq!(parse_lines(&String::from_utf8(output.stdout).unwrap())[0]["games"], 5);
    }
    assert_eq!(moves(&desk.json("explore loa all", &[])), [("b1-b3", [1, 0, 0, 0])]);
    assert_eq!(desk.json("replay othello all --id 7", &[])["moves"][5], "f4");
    desk.refused("convert othello all --force --output all/club.pgn", &[], &["being read"]);
    desk.refused("explore othello nowhere", &[], &["nowhere", "cannot be read"]);
}

#[test]
fn a_game_that_comes_back_to_a_position_counts_once() {
    let desk = Desk::new();
    let line = "b1-b3 h2-f2 b3-b1 f2-h2 c1-c3";
    let found = success(feed(desk.command("--json explore loa -", &[]), line));
    assert_eq!(moves(&parse_lines(&found)[0]), [("b1-b3", [1, 0, 0, 0])]);
}

/// The least of a board's eight images, and then its mover.
fn plain_key(position: &str) -> Vec<u8> {
    let image = |kind: usize| {
        Vec::from_iter((0..64).map(|square| {
            let [x, y] = [square % 8, square / 8];
            let [x, y] = if kind & 4 > 0 { [y, x] } else { [x, y] };
            position.as_bytes()[(x ^ (7 * (kind & 1))) + 8 * (y ^ (7 * (kind >> 1 & 1)))]
        }))
    };
    [(0..8).map(image).min().unwrap(), position[64..].into()].concat()
}

#[test]
fn its_counts_equal_a_plain_scan() {
    let Some(file) = corpus("othello/wthor/WTH_2021.wtb") else { return };
    let (desk, file) = (Desk::new(), file.to_str().unwrap());
    let othello = &tetrarch::games()[0];
    let mut games = Vec::new();
    for game in json_lines("replay othello", &[file]) {
        let mut state = othello.position(None, "").unwrap();
        let mut positions = vec![state.position()];
        for name in game["moves"].as_array().unwrap() {
            state.play_text(name.as_str().unwrap()).unwrap();
            positions.push(state.position());
        }
        let keys = Vec::from_iter(positions.iter().map(|position| plain_key(position)));
        games.push((positions, keys, game["result"].as_str().unwrap().to_owned()));
    }
    let samples = games.iter().step_by(23).zip([0, 1, 2, 4, 6, 8, 11, 14, 30, 59].iter().cycle());
    let samples = BTreeSet::from_iter(samples.filter_map(|(game, &ply)| game.0.get(ply)));
    for position in samples {
        let (key, mover) =
            (plain_key(position), if position.ends_with('X') { "black" } else { "white" });
        let mut expected = BTreeMap::<_, [u64; 4]>::new();
        for (_, keys, result) in &games {
            let Some(ply) = keys.iter().position(|it| *it == key) else { continue };
            let counts = expected.entry(keys.get(ply + 1).cloned()).or_default();
            counts[0] += 1;
            counts[if result == mover { 1 } else { 2 + usize::from(result != "draw") }] += 1;
        }
        let found = desk.json("explore othello --position", &[position, file]);
        assert_eq!(found["games"], expected.values().map(|counts| counts[0]).sum::<u64>());
        expected.remove(&None);
        let after =
            |name| Some(plain_key(&othello.position(Some(position), name).unwrap().position()));
        let found = moves(&found).into_iter().map(|(name, counts)| (after(name), counts));
        assert_eq!(BTreeMap::from_iter(found), expected, "{position}");
    }
}

#[test]
fn an_opening_is_named_wherever_a_game_is_shown() {
    let desk = club();
    for line in [
        "replay othello club.pgn",
        "replay othello club.pgn --id 4",
        "analyze othello club.pgn --id 4 --depth 1",
        &format!("best othello --depth 1 --moves {BUFFALO}"),
        &format!("play othello --side white --moves {BUFFALO}"),
    ] {
        assert!(desk.text(line, &[]).contains("Buffalo"), "{line}");
    }
}
