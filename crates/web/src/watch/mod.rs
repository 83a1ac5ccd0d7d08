//! The calls by which games are watched.

mod commentary;
mod diagnosing;
mod listing;
mod page_match;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tetrarch_app::GameEntry;
use tetrarch_arena::Progress;
use tetrarch_core::{Error, GameRecord, Result, to_json};

use crate::app::AppState;
use crate::call::{BesideFile, Call, parse, unknown, upload, upload_beside};
use crate::collection::{GameCollection, PageMatch, Upload};
use crate::play;
use crate::replay::ReplayJson;

#[derive(Deserialize)]
struct DroppedFile {
    game: String,
    name: String,
    bytes: String,
    #[serde(default)]
    beside: Vec<BesideFile>,
}

#[derive(Deserialize)]
struct CollectionName {
    collection: String,
}

#[derive(Serialize)]
struct CollectionSummary {
    id: String,
    game: &'static str,
    title: String,
    kind: &'static str,
    /// Whether it is a file of one game, which can be shown at once.
    is_single: bool,
    progress: Option<Progress>,
}

/// One game: a collection's by its number, or else one that was played here.
#[derive(Deserialize)]
struct PlayedGameName {
    collection: Option<String>,
    number: Option<i64>,
    played: Option<String>,
}

impl PlayedGameName {
    fn record(&self, app: &AppState) -> Result<(GameEntry, GameRecord)> {
        if let Some(id) = &self.played {
            return play::record(app, id);
        }
        let collection = find(app, self.collection.as_deref().unwrap_or_default())?;
        let game = collection.current_game(&app.games)?.clone();
        Ok((game, collection.record(self.number.unwrap_or(1))?))
    }
}

/// Databases go by their place on the command line, so that a link outlives the server.
fn databases(app: &AppState) -> impl Iterator<Item = (String, Arc<GameCollection>)> {
    (1..)
        .zip(&app.databases)
        .map(|(number, collection)| (format!("db{number}"), Arc::clone(collection)))
}

fn find(app: &AppState, id: &str) -> Result<Arc<GameCollection>> {
    let database = databases(app).find(|(known, _)| known == id).map(|(_, collection)| collection);
    database
        .or_else(|| app.collections.get(id))
        .ok_or_else(|| Error::input("these games are no longer open"))
}

/// A database that cannot be read is still listed, and its own view says why.
fn summary(app: &AppState, id: String, collection: &GameCollection) -> CollectionSummary {
    CollectionSummary {
        id,
        game: collection.current_game(&app.games).unwrap_or(&collection.game).name(),
        title: collection.title.clone(),
        kind: collection.kind(),
        is_single: false,
        progress: collection.progress().unwrap_or_default(),
    }
}

/// Reads a file as the chosen game's, or failing that as any other's.
fn open(app: &AppState, file: &DroppedFile, call: &Call) -> Result<CollectionSummary> {
    let _place = app.searches.take()?;
    let name: String = file.name.chars().take(200).collect();
    let bytes = upload(&file.bytes).map_err(|error| error.at(&name))?;
    let upload = Arc::new(Upload { bytes, beside: upload_beside(&file.beside)? });
    let read = |game: &GameEntry| GameCollection::of_file(game, &name, &upload, &call.stop);
    let collection = read(app.game(&file.game)?).or_else(|error| {
        let mut others = app.games.iter().filter(|game| game.name() != file.game);
        others.find_map(|game| read(game).ok()).ok_or(error.at(&name))
    })?;
    let mut summary = summary(app, String::new(), &collection);
    summary.is_single = collection.is_single();
    summary.id = app.collections.add(collection);
    Ok(summary)
}

pub(crate) fn answer(app: &AppState, verb: &str, arguments: Value, call: &Call) -> Result<Value> {
    let collection = || find(app, &parse::<CollectionName>(arguments.clone())?.collection);
    match verb {
        "collections" => {
            let all = databases(app).chain(app.collections.all());
            Ok(to_json(&Vec::from_iter(all.map(|(id, collection)| summary(app, id, &collection)))))
        }
        "open" => Ok(to_json(&open(app, &parse(arguments)?, call)?)),
        "plan" => {
            let page_match = PageMatch::new(app, parse(arguments)?)?;
            let game = app.game(&page_match.plan.game)?;
            Ok(app.collections.add(GameCollection::of_match(game, page_match)?).into())
        }
        "run" => {
            let collection = collection()?;
            let page_match = collection.page_match.as_ref();
            page_match.ok_or_else(|| Error::input("that is no match"))?.run(app, call)?;
            Ok(Value::Null)
        }
        "list" => listing::list(app, &*collection()?, &parse(arguments)?, call),
        "replay" => {
            let (game, record) = parse::<PlayedGameName>(arguments)?.record(app)?;
            Ok(to_json(&ReplayJson::new(&game, &record)?))
        }
        "diagnose" => diagnosing::diagnose(app, parse(arguments)?, call),
        "comment" => {
            let (game, record) = parse::<PlayedGameName>(arguments)?.record(app)?;
            Ok(to_json(&commentary::comment(app, &game, &record, call)?))
        }
        _ => Err(unknown(verb)),
    }
}
