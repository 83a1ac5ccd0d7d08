//! The calls by which games are watched.

mod commentary;
mod contest;
mod listing;
mod shelf;

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
pub(crate) use shelf::Shelf;
use tetrarch_core::{Error, Result};

use crate::call::{Call, parse, unknown, upload};
use crate::script::Script;
use crate::venue::Venue;
use crate::{Hall, play};

#[derive(Deserialize)]
struct File {
    game: String,
    name: String,
    bytes: String,
}

/// One game: a shelf's by its number, or else one that was played here.
#[derive(Deserialize)]
struct Source {
    shelf: Option<String>,
    number: Option<i64>,
    played: Option<String>,
}

impl Source {
    fn script(&self, hall: &Hall) -> Result<(Arc<dyn Venue>, Script)> {
        if let Some(id) = &self.played {
            return play::script(hall, id);
        }
        let shelf = find(hall, self.shelf.as_deref().unwrap_or_default())?;
        Ok((Arc::clone(&shelf.venue), shelf.script(self.number.unwrap_or(1))?))
    }
}

/// Databases go by their place on the command line, so that a link outlives the server.
fn databases(hall: &Hall) -> impl Iterator<Item = (String, Arc<Shelf>)> {
    (1..).zip(&hall.databases).map(|(number, shelf)| (format!("db{number}"), Arc::clone(shelf)))
}

fn find(hall: &Hall, id: &str) -> Result<Arc<Shelf>> {
    let database = databases(hall).find(|(known, _)| known == id).map(|(_, shelf)| shelf);
    database
        .or_else(|| hall.shelves.get(id))
        .ok_or_else(|| Error::input("these games are no longer open"))
}

fn summary(id: &str, shelf: &Shelf) -> Value {
    json!({ "id": id, "game": shelf.venue.profile().name, "title": shelf.title, "kind": shelf.kind() })
}

/// Reads a file as the chosen game's, or failing that as any other's.
fn open(hall: &Hall, file: &File, call: &Call) -> Result<Value> {
    let _place = hall.searches.take()?;
    let name: String = file.name.chars().take(200).collect();
    let bytes: Arc<[u8]> = upload(&file.bytes).map_err(|error| error.at(&name))?.into();
    let read = |venue: &Arc<dyn Venue>| Shelf::of_file(venue, &name, &bytes, &call.stop);
    let shelf = read(&hall.venue(&file.game)?).or_else(|error| {
        let mut others = hall.venues().iter().filter(|venue| venue.profile().name != file.game);
        others.find_map(|venue| read(venue).ok()).ok_or(error.at(&name))
    })?;
    let mut summary = summary("", &shelf);
    summary["is_single"] = shelf.is_single().into();
    summary["id"] = hall.shelves.add(shelf).into();
    Ok(summary)
}

pub(crate) fn answer(hall: &Hall, verb: &str, arguments: Value, call: &Call) -> Result<Value> {
    let shelf = || find(hall, arguments["shelf"].as_str().unwrap_or_default());
    match verb {
        "shelves" => Ok(databases(hall)
            .chain(hall.shelves.all())
            .map(|(id, it)| summary(&id, &it))
            .collect()),
        "open" => open(hall, &parse(arguments)?, call),
        "plan" => Ok(hall.shelves.add(Shelf::of_match(hall, parse(arguments)?)?).into()),
        "run" => shelf()?.run(hall, call).map(|()| Value::Null),
        "list" => listing::list(&*shelf()?, &parse(arguments)?, call),
        "replay" => {
            let (venue, script) = parse::<Source>(arguments)?.script(hall)?;
            script.replay(venue.profile())
        }
        "comment" => {
            let (venue, script) = parse::<Source>(arguments)?.script(hall)?;
            commentary::comment(hall, &*venue, script, call)
        }
        _ => Err(unknown(verb)),
    }
}
