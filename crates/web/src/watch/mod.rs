//! The calls by which games are watched.

mod collection;
mod commentary;
mod contest;
mod listing;

use std::sync::Arc;

pub(crate) use collection::GameCollection;
use serde::Deserialize;
use serde_json::{Value, json};
use tetrarch_core::{Error, Result};

use crate::adapter::GameAdapter;
use crate::call::{Call, parse, unknown, upload};
use crate::replay::GameReplay;
use crate::{AppState, play};

#[derive(Deserialize)]
struct File {
    game: String,
    name: String,
    bytes: String,
}

/// One game: a collection's by its number, or else one that was played here.
#[derive(Deserialize)]
struct Source {
    collection: Option<String>,
    number: Option<i64>,
    played: Option<String>,
}

impl Source {
    fn script(&self, app: &AppState) -> Result<(Arc<dyn GameAdapter>, GameReplay)> {
        if let Some(id) = &self.played {
            return play::script(app, id);
        }
        let collection = find(app, self.collection.as_deref().unwrap_or_default())?;
        Ok((Arc::clone(&collection.adapter), collection.script(self.number.unwrap_or(1))?))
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

fn summary(id: &str, collection: &GameCollection) -> Value {
    json!({ "id": id, "game": collection.adapter.profile().name, "title": collection.title, "kind": collection.kind() })
}

/// Reads a file as the chosen game's, or failing that as any other's.
fn open(app: &AppState, file: &File, call: &Call) -> Result<Value> {
    let _place = app.searches.take()?;
    let name: String = file.name.chars().take(200).collect();
    let bytes: Arc<[u8]> = upload(&file.bytes).map_err(|error| error.at(&name))?.into();
    let read = |adapter: &Arc<dyn GameAdapter>| {
        GameCollection::of_file(adapter, &name, &bytes, &call.stop)
    };
    let collection = read(&app.adapter(&file.game)?).or_else(|error| {
        let mut others =
            app.adapters().iter().filter(|adapter| adapter.profile().name != file.game);
        others.find_map(|adapter| read(adapter).ok()).ok_or(error.at(&name))
    })?;
    let mut summary = summary("", &collection);
    summary["is_single"] = collection.is_single().into();
    summary["id"] = app.collections.add(collection).into();
    Ok(summary)
}

pub(crate) fn answer(app: &AppState, verb: &str, arguments: Value, call: &Call) -> Result<Value> {
    let collection = || find(app, arguments["collection"].as_str().unwrap_or_default());
    match verb {
        "collections" => Ok(databases(app)
            .chain(app.collections.all())
            .map(|(id, it)| summary(&id, &it))
            .collect()),
        "open" => open(app, &parse(arguments)?, call),
        "plan" => Ok(app.collections.add(GameCollection::of_match(app, parse(arguments)?)?).into()),
        "run" => collection()?.run(app, call).map(|()| Value::Null),
        "list" => listing::list(&*collection()?, &parse(arguments)?, call),
        "replay" => {
            let (adapter, script) = parse::<Source>(arguments)?.script(app)?;
            script.replay(adapter.profile())
        }
        "comment" => {
            let (adapter, script) = parse::<Source>(arguments)?.script(app)?;
            commentary::comment(app, &*adapter, script, call)
        }
        _ => Err(unknown(verb)),
    }
}
