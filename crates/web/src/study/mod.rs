//! The calls by which a game is studied. The page holds the game, and sends a line with each.

mod about;
mod exchange;
mod line;
mod searching;
mod tree;

use serde_json::Value;
use tetrarch_core::{Error, Result, to_json};

pub(crate) use self::line::{MAX_PLIES, StudyLine};
pub(crate) use self::searching::HASH_MEGABYTES;
pub(crate) use self::tree::StudyTree;
use crate::app::AppState;
use crate::call::{Call, parse, unknown};

pub(crate) fn answer(app: &AppState, verb: &str, arguments: Value, call: &Call) -> Result<Value> {
    let game = app.game_in(&arguments)?;
    let title = game.profile().title;
    let analysis =
        game.analysis().ok_or_else(|| Error::input(format!("{title} cannot be studied")))?;
    Ok(match verb {
        "walk" => to_json(&parse::<StudyLine>(arguments)?.walk(game)?),
        "tree" => to_json(&parse::<StudyTree>(arguments)?.walk(game)?),
        "analyse" => to_json(&searching::analyse(app, game, analysis, &parse(arguments)?, call)?),
        "review" => to_json(&searching::review(app, game, analysis, &parse(arguments)?, call)?),
        "features" => to_json(&searching::features(app, game, analysis, &parse(arguments)?)?),
        "read" => to_json(&exchange::read(game, &parse(arguments)?, call)?),
        "write" => to_json(&exchange::write(game, parse(arguments)?)?),
        _ => return Err(unknown(verb)),
    })
}
