//! What is said when a person's game has ended, or has been left.

use serde::Serialize;
use tetrarch_app::Session;
use tetrarch_core::{Error, GameRecord, GameResult, Reason, Result, Score, Seat, Seed};
use tetrarch_report::sanitize;

use crate::console::{self, Console};
use crate::printing::last_lines;

/// Of a game that `--moves` can resume.
#[derive(Serialize)]
struct TranscriptJson<'a> {
    ending: &'static str,
    winner: Option<String>,
    start: String,
    moves: Vec<&'a str>,
    transcript: &'a str,
    position: String,
    seed: u64,
}

#[derive(Serialize)]
struct EndingJson {
    ending: &'static str,
    winner: Option<String>,
    score: Option<Score>,
    moves: usize,
    position: String,
    seed: u64,
}

pub(super) fn report(session: &Session, seed: Seed, console: &Console) -> Result<()> {
    let mut record = session.record();
    let sides = session.game().profile().sides;
    let fault = record.result.fault().zip(record.result.winner).map(|(fault, winner)| {
        last_lines(&record.logs[winner.other()].errors).for_each(console::note);
        (winner, sanitize(&format!("{} {}", session.names()[winner.other()], fault.forfeit.detail)))
    });
    if let Some(transcript) = session.state().transcript() {
        // The game can be resumed with a player that works.
        if fault.is_some() {
            record.result = GameResult::unfinished();
        }
        report_transcript(session, &record, &transcript, seed, console)?;
        return fault.map_or(Ok(()), |(_, cause)| Err(Error::Failure(cause)));
    }
    let result = &record.result;
    let text = match fault {
        Some((winner, cause)) => format!("{} wins: {cause}", sides[winner]),
        None => result.text(sides).unwrap_or("unfinished".to_owned()),
    };
    let json = EndingJson {
        ending: result.reason(),
        winner: result.winner.map(|side| sides[side].to_lowercase()),
        score: result.score,
        moves: session.turns(),
        position: session.state().position(),
        seed: seed.0,
    };
    console.report(&json, format_args!("Result: {text}."))
}

fn report_transcript(
    session: &Session,
    record: &GameRecord,
    transcript: &str,
    seed: Seed,
    console: &Console,
) -> Result<()> {
    let game = session.game();
    let profile = game.profile();
    let result = &record.result;
    let mut text = match result.winner {
        _ if !result.is_finished() => {
            "The game is unfinished; --moves with the transcript resumes it.".to_owned()
        }
        Some(winner) if result.forfeit_reason() == Some(Reason::Resigned) => {
            let has_won = session.person().map(Seat::side) == Some(winner);
            let who = if has_won { "Your opponent resigns" } else { "You resign" };
            format!("{who}. {} wins.", profile.sides[winner])
        }
        Some(winner) => format!("{} wins {}.", profile.sides[winner], result.manner),
        None => format!("The game is a draw, {}.", result.manner),
    };
    let start = game.start_of(record)?.position();
    if start != game.new_state("", seed)?.position() {
        text += &format!("\nStart: {start}");
    }
    let json = TranscriptJson {
        ending: result.reason(),
        winner: result.winner.map(|side| profile.sides[side].to_lowercase()),
        start,
        moves: record.move_names(),
        transcript,
        position: session.state().position(),
        seed: seed.0,
    };
    console.report(&json, format_args!("{text}\nTranscript: {transcript}"))
}
