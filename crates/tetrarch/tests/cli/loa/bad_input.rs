//! Each mistake gets one line with its place and cause.

use std::fs;

use crate::harness::*;

#[test]
fn positions() {
    for (position, cause) in [
        ("8/8/8/8/8/8/8/8 b", "Black has no pieces"),
        ("b6b/8/8/8/8/8/8/8 b", "White has no pieces"),
        ("b6b/8/8/7/8/8/8/w6w b", "rank 5: '7' has 7 squares, not 8"),
        ("b6b/8/8/8/8/8/8/w99999999w b", "rank 1"),
        ("b6b/8/w6w b", "4 to 8 ranks"),
        ("b4b/6/6/6/8/w4w b", "not 6"),
        ("b6b/8/8/8/8/8/8/w6é b", "'é'"),
        ("b6b/8/8/8/8/8/8/w6w", "side to move"),
        ("bbbbbbbb/bbbbbbbb/b7/8/8/8/8/w6w b", "the limit is 16"),
        ("", "4 to 8 ranks"),
    ] {
        refused("best loa --position", &[position], &["--position", cause]);
    }
    let file = "# problems\n1bbbb1/w4w/w4w/w4w/w4w/1bbbb1 b soon\n";
    assert_refused(feed(command("solve loa -", &[]), file), &["line 2", "'soon'"]);
}

#[test]
fn moves() {
    for (moves, cause) in [
        ("b1-b4", "wrong distance: the pieces on that line make it 2, not 3"),
        ("b1-b3 a3-d3", "the enemy piece on b3 is in the way"),
        ("a2-c2", "Black has no piece on a2"),
        ("b1-c3", "not on one rank, file or diagonal"),
        ("pass", "may not pass"),
        ("b1-b9", "is no move"),
    ] {
        refused("best loa --moves", &[moves], &["--moves", cause]);
    }
    let two_on_a_file = "7w/8/7w/8/1b6/8/1b6/8 b";
    refused("best loa --moves b4-b2 --position", &[two_on_a_file], &["Black's own piece is on b2"]);
    refused("best loa --variant 6x6 --moves b1-b7", &[], &["b7 is off the board"]);
}

#[test]
fn names() {
    refused("best loa --rules chess", &[], &["--rules", "olympiad"]);
    refused("match loa best best --variant 9x9", &[], &["--variant", "scrambled-eggs"]);
    refused("best othello --rules olympiad", &[], &["Othello has standard"]);
    refused("best loa --player greedy", &[], &["classic"]);
    refused("solve loa --player classic", &[], &["only the player best"]);
    refused("engine loa --protocol gtp", &[], &["ugi, json"]);
    refused("weights othello --player greedy", &[], &["no weights to edit"]);
}

#[test]
fn options_of_classic() {
    for (options, cause) in [
        ("quads=nan", "option quads: expected a finite number"),
        ("area=inf", "finite"),
        ("area=1e999", "finite"),
        ("area=much", "finite"),
        ("combine=product", "sum or average"),
        ("only=area+luck", "unknown feature 'luck'"),
        ("only=area,area=0,combine=average", "sum to zero"),
        ("only=area+quads+density,area=0.1,quads=0.2,density=-0.3,combine=average", "sum to zero"),
        ("weights=missing.toml", "missing.toml"),
    ] {
        refused("eval loa --player", &[&format!("classic:{options}")], &["player classic", cause]);
    }
}

#[test]
fn files_of_classic() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine");
    let deep = format!("area = {}", "[".repeat(100_000));
    for (option, contents, cause) in [
        ("weights", "\nquads = nan", "line 2: 'quads': expected a finite number"),
        ("weights", "area = 1\nquods = 1", "line 2: 'quods': unknown key"),
        ("weights", "area = 1\narea = ", "line 2"),
        ("weights", "table_8x8 = [1, 2, 3]", "8 rows of 8 numbers, but there are 3"),
        ("weights", "table_6x6 = [[1, 2, 3, 4, 5, 6], [1]]", "row 2 has 1"),
        ("weights", "newer = 1\nversion = 2", "reads version 1"),
        ("weights", &deep, "line 1"),
        ("table", "1 2 3", "64 numbers, or 36 for 6x6, not 3"),
        ("table", "1 2\n3 inf", "line 2"),
    ] {
        fs::write(&path, contents).unwrap();
        refused(
            "eval loa --player",
            &[&format!("classic:{option}={}", path.display())],
            &["mine", cause],
        );
    }
    let spec = format!("best:weights={}", path.display());
    refused("eval loa --player", &[&spec], &["mine", "line 1: not TOML"]);
}
