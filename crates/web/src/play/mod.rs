//! The calls by which a person plays.

mod clocks;
mod session;
mod terms;

use std::sync::{Arc, Mutex};

use serde::Deserialize;
use serde_json::{Value, json};
pub(crate) use session::PlaySession;
use terms::SessionSettings;
use tetrarch_core::{Error, Result};

use crate::AppState;
use crate::adapter::GameAdapter;
use crate::call::{Call, parse, unknown};
use crate::replay::GameReplay;

#[derive(Deserialize)]
struct PlayCommand {
    id: String,
    /// The turn that the tab shows. Another tab may have moved on.
    turn: Option<usize>,
    action: Option<String>,
}

pub(crate) fn answer(app: &AppState, verb: &str, arguments: Value, call: &Call) -> Result<Value> {
    match verb {
        "preview" => return preview(app, &parse(arguments)?),
        "start" => {
            let session = PlaySession::new(app, parse(arguments)?, &call.stop)?;
            return Ok(app.sessions.add(Mutex::new(session)).into());
        }
        _ => {}
    }
    let order: PlayCommand = parse(arguments)?;
    let session = app.sessions.get(&order.id);
    // A panic may have left a game half changed. The tab then starts it again from its moves.
    let Some(Ok(mut session)) = session.as_deref().map(Mutex::lock) else {
        return Ok(json!({ "is_closed": true }));
    };
    session.check_clock();
    let is_current = order.turn == Some(session.turn());
    match (verb, order.action) {
        ("act", Some(action)) if is_current => session.choose(&action)?,
        ("undo", _) => session.undo(),
        ("resign", _) => session.resign(),
        ("hint", _) => return session.hint(&call.stop),
        ("act" | "follow", _) => {}
        _ => return Err(unknown(verb)),
    }
    session.advance(call).map(|()| Value::Null)
}

/// The first scene of a game on those terms.
fn preview(app: &AppState, terms: &SessionSettings) -> Result<Value> {
    let adapter = app.adapter(&terms.game)?;
    let (configured, setup) = terms.configured(&*adapter)?;
    let stage = adapter.stage(configured.rulebook.rules(), &setup, terms.referee_seed())?;
    Ok(json!({ "scenery": stage.scenery(), "scene": stage.scene(None) }))
}

/// A game that has been played here.
pub(crate) fn script(app: &AppState, id: &str) -> Result<(Arc<dyn GameAdapter>, GameReplay)> {
    let session = app.sessions.get(id);
    let Some(Ok(session)) = session.as_deref().map(Mutex::lock) else {
        return Err(Error::input("that game is no longer open"));
    };
    Ok((Arc::clone(&session.adapter), session.script()?))
}
