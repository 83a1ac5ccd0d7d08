//! Tasks and their games as JSON, between builds of one version. Nothing stores this form.

use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tetrarch_arena::{Fault, GameResult, PlayedGame, PlayedMove};
use tetrarch_core::{
    Error, Notes, PlayerLog, Reason, Result, Rulebook, Score, Seat, Side, StopSignal, quoted,
};
use tetrarch_protocol::{Conditions, CoreShare};

use crate::task::{Task, WorkerContext};

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize, Deserialize)]
pub(crate) struct GameMessage {
    is_first_winner: Option<bool>,
    hundredths: Option<i32>,
    /// The reason, the detail, the position and the standard error.
    forfeit: Option<[String; 4]>,
    cpu: [Duration; 2],
    move_hash: u64,
    moves: Vec<(u8, String, u64, Option<Notes>)>,
    /// Each side's standard error and stray output.
    logs: [[String; 2]; 2],
}

impl From<PlayedGame> for GameMessage {
    fn from(PlayedGame { result, moves, logs }: PlayedGame) -> Self {
        let step =
            |step: PlayedMove| (step.seat.0, step.name, step.time.as_micros() as u64, step.notes);
        Self {
            is_first_winner: result.winner.map(|side| side == Side::First),
            hundredths: result.score.map(Score::hundredths),
            forfeit: result.forfeit.map(|it| {
                [it.forfeit.reason.name().into(), it.forfeit.detail, it.position, it.errors]
            }),
            cpu: result.cpu,
            move_hash: result.move_hash,
            moves: moves.into_iter().map(step).collect(),
            logs: logs.map(|it| [it.errors, it.stdout]),
        }
    }
}

impl From<GameMessage> for PlayedGame {
    fn from(game: GameMessage) -> Self {
        let fault = |[reason, detail, position, errors]: [String; 4]| {
            let reason = Reason::ALL
                .into_iter()
                .find(|known| known.name() == reason)
                .unwrap_or(Reason::Crash);
            Box::new(Fault { forfeit: reason.because(detail), position, errors })
        };
        let step = |(seat, name, time, notes)| PlayedMove {
            seat: Seat(seat),
            name,
            time: Duration::from_micros(time),
            notes,
        };
        Self {
            result: GameResult {
                winner: game.is_first_winner.map(|is_first| Side::BOTH[usize::from(!is_first)]),
                score: game.hundredths.map(Score::from_hundredths),
                forfeit: game.forfeit.map(fault),
                cpu: game.cpu,
                move_hash: game.move_hash,
            },
            moves: game.moves.into_iter().map(step).collect(),
            logs: game.logs.map(|[errors, stdout]| PlayerLog {
                errors,
                stdout,
                ..PlayerLog::default()
            }),
        }
    }
}

pub(crate) fn write_task(task: &Task) -> Result<String> {
    let task = serde_json::to_value(task)
        .map_err(|error| Error::input(format!("a task cannot be sent: {error}")))?;
    Ok(json!({ "version": VERSION, "task": task }).to_string())
}

/// Does a task that a tournament has sent to a cluster, and returns its games as JSON. Copies of its
/// players' files go into `scratch`. `rulebook_of` is given the names of the game and its rules.
pub fn work(
    task: &str,
    bundles: &[Vec<u8>],
    scratch: &Path,
    rulebook_of: impl FnOnce(&str, &str) -> Result<Box<dyn Rulebook>>,
    stop: &StopSignal,
) -> Result<String> {
    let damaged = |error| Error::input(format!("not a task: {error}"));
    let mut sent: Value = serde_json::from_str(task).map_err(damaged)?;
    if sent["version"] != VERSION {
        let other = quoted(sent["version"].as_str().unwrap_or_default());
        return Err(Error::input(format!(
            "a worker has version {VERSION} of tetrarch, and the tournament {other}"
        )));
    }
    let task: Task = serde_json::from_value(sent["task"].take()).map_err(damaged)?;
    if task.players.iter().any(|launch| launch.is_sandboxed) {
        task.terms.sandbox.probe()?;
    }
    let rulebook = &*rulebook_of(&task.terms.game, &task.terms.rules)?;
    let mut games = Vec::new();
    // A worker has one core for each of its threads, and knows nothing of the others.
    let share = Some(CoreShare { job: 0, cores: 1 });
    let usual = Conditions { share, ..Conditions::default() };
    let context = WorkerContext { rulebook, bundles, scratch, usual, stop };
    task.perform(&context, |_, played| games.push(GameMessage::from(played)))?;
    Ok(json!(games).to_string())
}
