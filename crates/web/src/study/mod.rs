//! The calls by which a game is studied. The page holds the game, and sends a line with each.

mod exchange;
mod searching;

use serde::Deserialize;
use serde_json::{Value, json};
use tetrarch_core::{Alternating, Error, Game, History, Result, Staged};
use tetrarch_records::Recorded;

use crate::AppState;
use crate::adapter::GameProfile;
use crate::call::{Call, parse, unknown};

const MAX_PLIES: usize = 2000;

#[derive(Deserialize)]
struct Line {
    rules: Option<String>,
    /// A position, or a variant's name.
    start: Option<String>,
    moves: Vec<String>,
    /// The moves before this one are of no interest.
    #[serde(default)]
    from: usize,
}

impl Line {
    fn rules<G: Game>(&self) -> &str {
        self.rules.as_deref().unwrap_or(G::RULES[0])
    }

    fn history<G: Game>(&self) -> Result<History<G>> {
        if self.moves.len() > MAX_PLIES {
            return Err(Error::input(format!("the page studies games of up to {MAX_PLIES} moves")));
        }
        let rulebook = Alternating::<G>::default().under_rules(self.rules::<G>())?;
        let start = match self.start.as_deref().map(|text| (rulebook.in_variant(text), text)) {
            None => rulebook.start(),
            Some((Ok(variant), _)) => variant.start(),
            Some((_, text)) => {
                rulebook.parse_position(text).map_err(|error| error.at("the position"))?
            }
        };
        History::parse(start, &self.moves.join(" "))
    }

    /// The part from `from` on.
    fn rest<G: Game>(&self) -> Result<History<G>> {
        let whole = self.history::<G>()?;
        let (earlier, later) = whole.moves().split_at(self.from.min(whole.moves().len()));
        Ok(History::new(
            History::<G>::new(whole.start().clone(), earlier).position().clone(),
            later,
        ))
    }
}

fn names<M: ToString>(moves: &[M]) -> Value {
    moves.iter().map(ToString::to_string).collect()
}

/// The scene before the moves and after each.
fn walk<G: Game>(profile: &GameProfile, game: &History<G>) -> Value {
    let mut stage = History::<G>::new(game.start().clone(), &[]);
    let place = |stage: &History<G>, step: Option<&G::Move>| {
        let ending = G::outcome(stage.position()).and_then(|_| profile.ending(stage));
        json!({ "move": step.map(ToString::to_string), "scene": stage.scene(None), "ending": ending })
    };
    let mut places = vec![place(&stage, None)];
    for step in game.moves() {
        stage.play(*step);
        places.push(place(&stage, Some(step)));
    }
    json!({ "scenery": stage.scenery(), "places": places })
}

pub(crate) fn answer<G: Recorded>(
    app: &AppState,
    profile: &GameProfile,
    verb: &str,
    arguments: Value,
    call: &Call,
) -> Result<Value> {
    match verb {
        "walk" => Ok(walk(profile, &parse::<Line>(arguments)?.rest::<G>()?)),
        "analyse" => searching::analyse::<G>(app, &parse(arguments)?, call),
        "review" => searching::review::<G>(app, &parse(arguments)?, call),
        "features" => searching::features::<G>(&parse(arguments)?),
        "read" => exchange::read::<G>(&parse(arguments)?, call),
        "write" => exchange::write::<G>(parse(arguments)?),
        _ => Err(unknown(verb)),
    }
}
