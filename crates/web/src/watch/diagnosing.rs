//! The call that diagnoses one game, or all of a player's.

use serde::Deserialize;
use serde_json::Value;
use tetrarch_app::{ChosenGames, DiagnosisSettings, GameEntry};
use tetrarch_core::text::grouped;
use tetrarch_core::{DiagnosisLimits, Result, to_json};

use super::{PlayedGameName, find};
use crate::app::AppState;
use crate::call::Call;
use crate::diagnosis::DiagnosisJson;

/// More would keep a person waiting for minutes.
const MAX_GAMES: usize = 500;

#[derive(Deserialize)]
pub(super) struct Request {
    #[serde(flatten)]
    source: PlayedGameName,
    /// Whose games, if the source is a whole collection.
    name: Option<String>,
}

/// Meanwhile it sends the share that is done.
fn answer(app: &AppState, game: &GameEntry, mut chosen: ChosenGames, call: &Call) -> Result<Value> {
    let _place = app.searches.take()?;
    call.step_back();
    let all = chosen.count();
    chosen.keep_latest(MAX_GAMES);
    let kernel = app.modest_conditions().resources.kernel;
    let settings = DiagnosisSettings {
        limits: DiagnosisLimits { nodes: None, kernel, stop: &call.stop },
        threads: 1,
        on_progress: &|done| call.update(&(done as f64 / chosen.count() as f64)),
    };
    let Some(report) = game.diagnose(&chosen, &settings)? else { return Ok(Value::Null) };
    let mut json = DiagnosisJson::new(game, &report);
    if all > MAX_GAMES {
        let all = grouped(all as u64);
        json.notes.push(format!(
            "These are the last {MAX_GAMES} of {all} games. tetrarch analyze takes all."
        ));
    }
    Ok(to_json(&json))
}

pub(super) fn diagnose(
    app: &AppState,
    Request { source, name }: Request,
    call: &Call,
) -> Result<Value> {
    if source.played.is_some() || source.number.is_some() {
        let (game, mut record) = source.record(app)?;
        record.id = source.number.unwrap_or(1).cast_unsigned();
        return answer(app, &game, ChosenGames::of_records(&game, vec![record], None)?, call);
    }
    let collection = find(app, source.collection.as_deref().unwrap_or_default())?;
    let read = |id: u64| {
        collection.record(id.cast_signed()).map_err(|error| error.at(format_args!("game {id}")))
    };
    let chosen = ChosenGames::of_index(&collection.game_index(u32::MAX)?.0, name.as_deref(), read)?;
    answer(app, collection.current_game(&app.games)?, chosen, call)
}
