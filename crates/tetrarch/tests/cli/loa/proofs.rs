//! `solve --any`, `verify`, the small boards, and symmetric moves.

use serde_json::{Value, json};

use super::BLOCKED;
use crate::harness::*;

/// Black wins, by a proof of some hundred thousand nodes.
const HARD: &str = "loa --variant 6x6 --moves b6-b4,a5-b6";

#[test]
fn the_two_smallest_boards_are_solved_and_verified_under_every_set_of_rules() {
    let desk = Desk::new();
    for variant in ["4x4", "5x5"] {
        for rules in ["standard", "olympiad", "openspiel", "playstrategy"] {
            let line = format!("solve loa --variant {variant} --rules {rules} --proof p --force");
            let solved = desk.json(&line, &[]);
            assert_eq!((&solved["result"], &solved["exact"]), (&json!("win"), &json!(true)));
            let verified = desk.json("verify loa p", &[]);
            assert_eq!((&verified["winner"], &verified["rules"]), (&json!("Black"), &json!(rules)));
            assert!(verified["plies"].as_u64() <= solved["plies"].as_u64());
        }
    }
    assert_eq!(desk.json("solve loa --variant 4x4", &[])["plies"], 3);
    desk.text("solve loa --variant 5x5 --moves b1-b3 --proof lost", &[]);
    assert!(desk.text("verify loa lost", &[]).contains("Black wins in at most"));
}

#[test]
fn a_certificate_replaces_no_file_and_is_refused_once_damaged() {
    let desk = Desk::new();
    desk.write("p", "mine");
    desk.refused("solve loa --variant 5x5 --proof p", &[], &["p: ", "--force"]);
    desk.refused(
        "solve loa --variant 5x5 --checkpoint p",
        &[],
        &["p: ", "not a Tetrarch proof checkpoint"],
    );
    desk.refused("verify loa p", &[], &["p: ", "not a Tetrarch loa proof"]);
    assert_eq!(desk.read("p"), "mine");
    desk.text("solve loa --variant 5x5 --proof q", &[]);
    let mut bytes = std::fs::read(desk.0.path().join("q")).unwrap();
    bytes[100] ^= 4;
    desk.write("q", bytes);
    desk.refused("verify loa q", &[], &["q: ", "checksum"]);
}

#[test]
fn only_a_win_or_a_loss_has_a_certificate() {
    let desk = Desk::new();
    for more in [&["--nodes", "2000"][..], &["--position", BLOCKED, "--rules", "playstrategy"]] {
        let output = feed(desk.command("solve loa --proof p", more), "");
        assert!(String::from_utf8_lossy(&output.stderr).contains("no certificate"), "{output:?}");
        assert!(desk.files().is_empty());
    }
    desk.refused("solve loa --any --depth 5", &[], &["no depth"]);
    desk.refused("solve othello --any", &[], &["--any"]);
    desk.refused("verify othello p", &[], &["no certificates"]);
}

#[test]
fn a_proof_resumes_from_its_checkpoint_with_another_table() {
    let desk = Desk::new();
    let first = desk.json(&format!("solve {HARD} --checkpoint c --nodes 50000 --hash 8"), &[]);
    assert_eq!(first["result"], "unknown");
    desk.refused("solve loa --checkpoint c", &[], &["c: ", "another proof"]);
    let again = desk.json(&format!("solve {HARD} --checkpoint c --nodes 1000"), &[]);
    assert!(again["nodes"].as_u64() > first["nodes"].as_u64());
    assert_eq!(desk.json(&format!("solve {HARD} --checkpoint c --proof p"), &[])["result"], "win");
    assert_eq!(desk.files(), ["p"]);
    assert_eq!(desk.json("verify loa p", &[])["winner"], "Black");
}

#[test]
fn the_files_of_version_1_still_serve() {
    let desk = Desk::new();
    desk.write("p", include_bytes!("../../stored/loa-1.proof"));
    assert_eq!(desk.json("verify loa p", &[])["position"], "1bbb1/w3w/w3w/w3w/1bbb1 b");
    // It was saved just short of the end of a proof of thousands of nodes.
    desk.write("c", include_bytes!("../../stored/loa-proof-checkpoint-1.bin"));
    let line = "solve loa --variant 5x5 --nodes 3000 --threads 1";
    assert_eq!(desk.json(line, &["--any"])["result"], "unknown");
    assert_eq!(desk.json(line, &["--checkpoint", "c"])["result"], "win");
}

#[test]
fn the_wins_of_mona_and_yl_are_proved_13_plies_from_the_end() {
    let Some(path) = corpus("loa/games/mona.sgf") else { return };
    let (desk, path) = (Desk::new(), path.display().to_string());
    for (id, plies) in [(2, 39), (3, 54), (4, 43), (5, 44)] {
        let line = format!("solve loa --id {id} --ply {} --nodes 5000000 --from", plies - 13);
        assert_eq!(desk.json(&line, &[&path, "--proof", "p", "--force"])["result"], "win");
        desk.text("verify loa p", &[]);
        // Without --any the fastest is out of reach, but the win is known.
        let bound = desk.json(&line.replace("5000000", "400000"), &[&path]);
        assert_eq!(bound["result"], "win", "{bound}");
    }
}

#[test]
fn mirror_images_fill_one_rank_and_have_one_score() {
    let ranking = json_lines("best loa --depth 4 --multipv 36", &[]);
    assert_eq!(ranking.len(), 9);
    assert!(ranking.iter().all(|rank| rank["same_as"].as_array().unwrap().len() == 3));
    // A board of the game's that may not come back is not its own mirror image, until a capture.
    let after = "best loa --depth 2 --multipv 99 --moves b1-b3,a2-c2,b3-b1,c2-a2";
    assert_eq!(json_lines(after, &[]).len(), 33);

    let solved = json("solve loa --variant 4x4 --all-moves", &[]);
    let moves = solved["moves"].as_array().unwrap();
    let searched = moves.iter().filter(|it| it["nodes"] != 0).count();
    assert_eq!(4 * searched, moves.len());
    for answer in moves {
        let line: Vec<_> =
            answer["pv"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
        text("eval loa --variant 4x4 --moves", &[&line.join(" ")]);
    }
}

#[test]
fn best_plays_6x6_from_its_proof_when_it_has_a_time() {
    let book = json("best loa --variant 6x6 --time 10ms", &[]);
    assert_eq!((&book["certainty"], &book["nodes"]), (&json!("proved"), &json!(0)));
    for flags in
        ["--depth 3", "--time 10ms --player best:book=off", "--time 10ms --rules openspiel"]
    {
        assert_eq!(json(&format!("best loa --variant 6x6 {flags}"), &[])["certainty"], "heuristic");
    }
}

#[test]
fn every_board_is_played_sensibly_recorded_and_reviewed() {
    let desk = Desk::new();
    for variant in ["4x4", "5x5", "7x7"] {
        let line = format!("match loa --variant {variant} --nodes 2000 --games 40");
        // On the smallest boards the opening often decides the game.
        let least = if variant == "7x7" { 0.7 } else { 0.5 };
        assert!(
            desk.json(&line, &["best", "classic"])["score"].as_f64() >= Some(least),
            "{variant}"
        );
        let played = desk.json(&line, &["best", "random", "--db", variant]);
        assert!(played["score"].as_f64() > Some(least + 0.1), "{variant}: {played}");
        let stored = desk.json(&format!("replay loa {variant} --id 1"), &[]);
        for format in ["sgf", "pgn"] {
            desk.text(&format!("convert loa {variant} --id 1 --output {variant}.{format}"), &[]);
            let reviewed = desk.json(&format!("analyze loa {variant}.{format} --nodes 2000"), &[]);
            assert_eq!(reviewed["moves"], stored["moves"]);
        }
        desk.text(&format!("explore loa {variant}.sgf --variant {variant}"), &[]);
        assert_eq!(desk.json_lines(&format!("puzzles loa --variant {variant} --count 2")).len(), 2);
    }
}

#[test]
fn a_review_proves_wins_that_its_search_only_estimates() {
    let desk = Desk::new();
    desk.write("game", "1bbbb1/w4w/w4w/w4w/w4w/1bbbb1 b b6-b4 a2-a6 b1-b3 f2-f6");
    let proved = |engine: &str| {
        let review = desk.json("analyze loa game --nodes 60000 --engine", &[engine]);
        let moves = review["review"].as_array().unwrap().iter();
        moves.filter(|step| step["certainty"] == "proved").count()
    };
    // A level searches as `best` does, and seeks no proof.
    assert!(proved("best") > proved("best:level=10"));
}
