//! The calls by which a person plays.

mod clocks;
mod sitting;
mod terms;

use std::sync::{Arc, Mutex};

use serde::Deserialize;
use serde_json::{Value, json};
pub(crate) use sitting::Sitting;
use terms::Terms;
use tetrarch_core::{Error, Result};

use crate::Hall;
use crate::call::{Call, parse, unknown};
use crate::script::Script;
use crate::venue::Venue;

#[derive(Deserialize)]
struct Order {
    id: String,
    /// The turn that the tab shows. Another tab may have moved on.
    turn: Option<usize>,
    action: Option<String>,
}

pub(crate) fn answer(hall: &Hall, verb: &str, arguments: Value, call: &Call) -> Result<Value> {
    match verb {
        "preview" => return preview(hall, &parse(arguments)?),
        "start" => {
            let sitting = Sitting::new(hall, parse(arguments)?, &call.stop)?;
            return Ok(hall.sittings.add(Mutex::new(sitting)).into());
        }
        _ => {}
    }
    let order: Order = parse(arguments)?;
    let sitting = hall.sittings.get(&order.id);
    // A panic may have left a game half changed. The tab then starts it again from its moves.
    let Some(Ok(mut sitting)) = sitting.as_deref().map(Mutex::lock) else {
        return Ok(json!({ "is_closed": true }));
    };
    sitting.check_clock();
    let is_current = order.turn == Some(sitting.turn());
    match (verb, order.action) {
        ("act", Some(action)) if is_current => sitting.choose(&action)?,
        ("undo", _) => sitting.undo(),
        ("resign", _) => sitting.resign(),
        ("hint", _) => return sitting.hint(&call.stop),
        ("act" | "follow", _) => {}
        _ => return Err(unknown(verb)),
    }
    sitting.advance(call).map(|()| Value::Null)
}

/// The first scene of a game on those terms.
fn preview(hall: &Hall, terms: &Terms) -> Result<Value> {
    let venue = hall.venue(&terms.game)?;
    let (ground, setup) = terms.ground(&*venue)?;
    let stage = venue.stage(ground.rulebook.rules(), &setup, terms.referee_seed())?;
    Ok(json!({ "scenery": stage.scenery(), "scene": stage.scene(None) }))
}

/// A game that has been played here.
pub(crate) fn script(hall: &Hall, id: &str) -> Result<(Arc<dyn Venue>, Script)> {
    let sitting = hall.sittings.get(id);
    let Some(Ok(sitting)) = sitting.as_deref().map(Mutex::lock) else {
        return Err(Error::input("that game is no longer open"));
    };
    Ok((Arc::clone(&sitting.venue), sitting.script()?))
}
