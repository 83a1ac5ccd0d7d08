//! What `best` would have played and noted in each seat of a recorded game.

use std::time::{Duration, Instant};

use serde::Serialize;
use tetrarch_app::{GameEntry, players};
use tetrarch_core::{BySide, GameRecord, GameState, Limit, Notes, Result, Seed, Side};

use crate::app::AppState;
use crate::call::Call;

/// The time for the whole game.
const TIME: Duration = Duration::from_secs(4);
const REPORTING_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Serialize)]
pub(super) struct BestMove {
    name: String,
    notes: Option<Notes>,
}

#[derive(Serialize)]
pub(super) struct Comment<'a> {
    /// The recorded action, by which the page knows that this is still the game that it shows.
    played: &'a str,
    best: Option<BestMove>,
}

/// Returns a comment for each action in order, and meanwhile sends the share that is done.
pub(super) fn comment<'a>(
    app: &AppState,
    game: &GameEntry,
    record: &'a GameRecord,
    call: &Call,
) -> Result<Vec<Comment<'a>>> {
    let _place = app.searches.take()?;
    let stop = &call.stop;
    call.step_back();
    let game = game.with_rules(Some(&record.rules))?;
    let mut start = game.start_of(record)?;
    let spec = "best".parse()?;
    let mut resources = app.modest_conditions().resources;
    resources.book = false;
    // Each side has its own, which is shown only what that side saw.
    let make = || game.rulebook().agent(&spec, &resources);
    let mut agents = BySide([make()?, make()?]);
    for side in Side::BOTH {
        players::new_game(&mut *agents[side], side, &*start, Seed::default(), stop).ok();
    }
    let count = record.moves.len();
    let limit = Limit::Time(TIME / count.max(20) as u32);
    let mut answers = Vec::new();
    let mut reported = Instant::now();
    let mut consider = |state: &mut dyn GameState| {
        for &seat in state.seats_to_act() {
            let answer =
                players::ask(&mut *agents[seat.side()], seat, state.observe(seat), limit, stop);
            answers.push(answer.ok().map(|(_, it)| BestMove { name: it.name, notes: it.notes }));
        }
        if reported.elapsed() >= REPORTING_INTERVAL {
            call.update(&(answers.len() as f64 / count as f64));
            reported = Instant::now();
        }
        !stop.is_raised()
    };
    consider(&mut *start);
    game.replay(record, &mut |state, _| Ok(consider(state)))?;
    let comments = record.moves.iter().zip(answers);
    Ok(comments.map(|(played, best)| Comment { played: &played.name, best }).collect())
}
