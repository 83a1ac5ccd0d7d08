//! `play`, from a pipe.

use crate::harness::*;

fn play(flags: &str, typed: &str) -> String {
    success(feed(command(&format!("play othello --seed 1 --depth 2 {flags}"), &[]), typed))
}

fn transcript(session: &str) -> &str {
    session.lines().last().unwrap().strip_prefix("Transcript:").unwrap().trim()
}

#[test]
fn the_board_marks_legal_moves_the_last_move_and_the_score() {
    let session = play("--moves f5", "");
    for line in [
        " 4  .  .  .  O  X  *  .  .",
        " 5  .  .  .  X  X (X) .  .",
        "X  Black  4",
        "O  White  1  you",
    ] {
        assert!(session.contains(line), "{session}");
    }
    assert!(!session.contains('\x1b'));
    assert!(play("--color always", "").contains("\x1b[48;5;"));
}

#[test]
fn a_whole_game_ends_with_its_result_and_a_transcript_that_replays() {
    // Trying every square in turn makes some legal move each time.
    let squares: String = ('1'..='8')
        .flat_map(|row| ('A'..='H').map(move |file| format!("{file}{row}\r\n")))
        .collect();
    for (side, winner) in [("black", "White wins"), ("white", "Black wins")] {
        let session = play(&format!("--side {side}"), &squares.repeat(60));
        assert!(session.contains(winner), "{session}");
        assert!(text("best othello --moves", &[transcript(&session)]).contains("The game is over"));
    }
}

#[test]
fn hint_undo_and_resign() {
    let session = play("", "undo\nhint\na1\nf5\nundo\nd3\nresign\n");
    for said in [
        "no move to take back",
        "Hint: ",
        "'a1' is illegal",
        "Took back f5",
        "You resign. White wins.",
    ] {
        assert!(session.contains(said), "{session}");
    }
    assert_eq!((&transcript(&session)[..2], transcript(&session).len()), ("d3", 4));
}

#[test]
fn passes_are_automatic_and_announced_and_undo_goes_back_over_them() {
    for side in ["black", "white"] {
        let session = play(&format!("--side {side} --moves {BLACK_MUST_PASS}"), "quit\n");
        assert!(session.contains("Black has no legal move and passes."), "{session}");
    }
    let session = play(&format!("--side black --moves {BLACK_MUST_PASS}"), "undo\n");
    assert_eq!(transcript(&session), &BLACK_MUST_PASS[..12]);
}

#[test]
fn with_json_the_output_is_only_the_game() {
    let game = parse_lines(&play(&format!("--json --moves {}", &WIPE_OUT[..16]), "c5\n"));
    assert_eq!(game.len(), 1);
    assert_eq!(
        (game[0]["winner"].as_str(), game[0]["transcript"].as_str()),
        (Some("black"), Some(WIPE_OUT))
    );
}

#[test]
fn help_offers_only_what_works_for_the_game() {
    let help = |line: &str| success(command(&format!("{line} --help"), &[]).output().unwrap());
    assert!(["play othello", "play capture"].iter().all(|it| help(it).contains("best:level=1")));
    assert!(
        help("play capture").contains("--move-limit")
            && !help("play fruit").contains("--move-limit")
    );
    assert!(help("best").contains("fruit") && !help("best").contains("capture"));
    assert!(help("solve othello").contains("--wld") && !help("solve loa").contains("--wld"));
}
