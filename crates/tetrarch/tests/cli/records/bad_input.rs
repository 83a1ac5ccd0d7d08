//! Damaged files.

use super::*;

#[test]
fn an_error_names_the_file_the_game_the_move_and_the_cause() {
    let desk = Desk::new();
    for (game, file, causes) in [
        ("othello", "f5d6a1", &["f: game 1, line 1: move 3: 'a1' is illegal"][..]),
        (
            "othello",
            "\n1. f5 d6\n2. c3 zz\n3. c4 f4\n",
            &["game 1, line 2: move 4: 'zz' is no move"],
        ),
        ("othello", "x5d6c3d3", &["move 1", "no move"]),
        ("othello", "f5pad6", &["move 2", "illegal"]),
        ("othello", "(;B[f5];B[d6])", &["move 2", "out of turn"]),
        ("othello", ";B[fe];W[df])", &["game 1"]),
        ("othello", &START[1..], &["63 squares"]),
        ("othello", "(;GM[2]SZ[10])", &["unsupported variant '10x10'"]),
        ("othello", "(;GM[Othello]TY[8a];)", &["unsupported variant 'anti"]),
        ("othello", "(;GM[9];B[b1-b3])", &["not of Othello"]),
        ("othello", "", &["holds no games"]),
        ("othello", &"(;".repeat(30_000), &["limit of 20000"]),
        ("othello", &format!("(;C[{}])", "a".repeat(5 << 20)), &["limit of 4 MB"]),
        ("loa", "(;GM[9]SU[Gemma])", &["unsupported variant 'Gemma'"]),
        ("loa", "[P1 \"a\"]\n1. Lb3 *", &["move 1", "could be b1-b3 or d1-b3"]),
        ("loa", "b1-b4", &["wrong distance"]),
    ] {
        desk.write("f", file);
        desk.refused("replay", &[game, "f"], causes);
    }
}

#[test]
fn one_bad_game_loses_no_other() {
    let desk = Desk::new();
    for damaged in [
        "f5a1",
        "(;GM[2];B[f5];W[d6",
        "(;GM[2];B[f5];W[d6]",
        "(;GM[2];B[f5]?;W[d6])",
        "[Event \"a]\n1. f5 *",
        "[Event \"a\"]\n1. f5 {open",
    ] {
        desk.write("in", format!("{WIPE_OUT}\n{damaged}\n(;GM[2];B[c4])\n[Event \"b\"]\n1. d3 *"));
        let output = desk.run("convert othello in --output out.txt --force");
        assert_eq!(output.status.code(), Some(2), "{damaged}");
        assert!(errors(&output).contains("in: game 2, line 2"), "{}", errors(&output));
        assert_eq!(desk.read("out.txt"), format!("{WIPE_OUT}\nc4\nd3\n"), "{damaged}");
    }
}

#[test]
fn stray_text_is_skipped_with_a_note() {
    let output =
        feed(command("replay othello -", &[]), format!("Game 12, <b>Ann\u{1b}\n{WIPE_OUT}"));
    assert!(
        errors(&output).contains("line 1: skipped 'Game 12") && !errors(&output).contains('\u{1b}')
    );
    assert!(success(output).contains("Black wins 64-0"));
    let endless = feed(command("replay othello -", &[]), "y\n".repeat(20_000));
    assert!(
        errors(&endless).contains("limit of 10000 lines") && errors(&endless).lines().count() == 12
    );
}

#[test]
fn a_file_of_games_names_the_one_that_is_meant() {
    let desk = Desk::new();
    desk.write("two", "f5d6\nf5f6");
    desk.refused("replay othello two --boards", &[], &["several games", "--id"]);
    desk.refused("replay othello two --id 3", &[], &["no game 3"]);
    desk.refused("best othello --from two --id 1 --ply 3", &[], &["--ply", "2 moves"]);
    desk.refused("convert othello two --output ./two --to pgn --force", &[], &["being read"]);
    desk.refused("convert othello two --to fen", &[], &["unknown format 'fen'", "wthor"]);
    desk.refused("convert othello two --to wthor", &[], &["--output"]);
    assert_eq!(desk.files(), ["two"]);
}
