//! What `best` would have noted in each seat of a recorded game.

use std::cell::Cell;
use std::time::{Duration, Instant};

use serde_json::Value;
use tetrarch_core::{Briefing, Limit, Result, Seat, Seed, Side, Staged, Turn};

use crate::AppState;
use crate::adapter::GameAdapter;
use crate::call::Call;
use crate::replay::GameReplay;

/// The time for the whole game.
const TIME: Duration = Duration::from_secs(4);
const REPORTING_INTERVAL: Duration = Duration::from_millis(100);

/// Returns the notes for each action in order, and meanwhile sends the share that is done.
pub(super) fn comment(
    app: &AppState,
    adapter: &dyn GameAdapter,
    mut script: GameReplay,
    call: &Call,
) -> Result<Value> {
    let _place = app.searches.take()?;
    let stop = &call.stop;
    call.step_back();
    let rulebook = adapter.configured(Some(&script.rules), None)?.rulebook;
    let spec = "best".parse()?;
    let mut resources = app.modest_conditions().resources;
    resources.book = false;
    // Each side has its own, which is shown only what that side saw.
    let mut agents = [rulebook.agent(&spec, &resources)?, rulebook.agent(&spec, &resources)?];
    for (side, agent) in Side::BOTH.into_iter().zip(&mut agents) {
        agent.new_game(side, Seed::default(), stop).ok();
    }
    for seat in (0..=u8::MAX).map(Seat) {
        let Some(observation) = script.stage.briefing(seat) else { break };
        agents[seat.side().index()]
            .brief(&Briefing { seat, observation, is_final: false, stop })
            .ok();
    }
    let count = script.moves.len();
    let limit = &Limit::Time(TIME / count.max(20) as u32);
    let mut all_notes = Vec::new();
    let mut reported = Instant::now();
    let mut consider = |stage: &mut dyn Staged| {
        for &seat in stage.seats_to_act() {
            let observation = stage.observe(seat);
            let notes = Cell::new(Value::Null);
            let keep = |latest| notes.set(Value::Object(latest));
            let turn = Turn {
                seat,
                observation,
                limit,
                opponents_limit: limit,
                stop,
                on_notes: Some(&keep),
            };
            agents[seat.side().index()].act(&turn).ok();
            all_notes.push(notes.take());
        }
        if reported.elapsed() >= REPORTING_INTERVAL {
            call.update(&(all_notes.len() as f64 / count as f64).into());
            reported = Instant::now();
        }
        !stop.is_raised()
    };
    consider(&mut *script.stage);
    script.perform(adapter.profile(), |stage, _| Ok(consider(stage)))?;
    Ok(all_notes.into())
}
