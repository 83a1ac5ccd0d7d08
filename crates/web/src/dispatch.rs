//! Which call goes where.

use std::any::Any;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use serde::Serialize;
use serde_json::Value;
use tetrarch_app::GameEntry;
use tetrarch_core::{Error, Result, to_json};

use crate::app::AppState;
use crate::call::{Call, unknown};
use crate::profile::PageProfile;
use crate::{library, play, practice, study, watch};

#[derive(Serialize)]
struct OfferedGame {
    #[serde(flatten)]
    profile: PageProfile,
    bots: Vec<String>,
    has_database: bool,
    has_library: bool,
}

#[derive(Serialize)]
struct ServerLoad {
    searches: usize,
    matches: usize,
}

impl Call {
    /// Answers it on a thread of its own. A panic there fails this call alone.
    pub fn start(
        self,
        app: Arc<AppState>,
        name: String,
        arguments: Value,
    ) -> io::Result<JoinHandle<()>> {
        thread::Builder::new().spawn(move || {
            let answer = catch_unwind(AssertUnwindSafe(|| answer(&app, &name, arguments, &self)));
            self.finish(answer.unwrap_or_else(|panic| Err(bug(&*panic))));
        })
    }
}

fn bug(panic: &(dyn Any + Send)) -> Error {
    // A user's feature fails so.
    if let Some(error) = panic.downcast_ref::<Error>() {
        return error.clone();
    }
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic");
    Error::Failure(format!(
        "a bug in Tetrarch ended this request ({cause}); its terminal says more"
    ))
}

fn answer(app: &AppState, name: &str, arguments: Value, call: &Call) -> Result<Value> {
    let offered = |game: &GameEntry| OfferedGame {
        profile: PageProfile::of(game),
        bots: app.bots_of(game).map(ToString::to_string).collect(),
        has_database: app.databases.iter().any(|database| database.game.name() == game.name()),
        has_library: !app.library.paths.is_empty(),
    };
    let (topic, verb) = name.split_once('.').unwrap_or((name, ""));
    match topic {
        "games" => Ok(to_json(&Vec::from_iter(app.games.iter().map(offered)))),
        "load" => Ok(to_json(&ServerLoad {
            searches: app.searches.taken(),
            matches: app.matches.taken(),
        })),
        "play" => play::answer(app, verb, arguments, call),
        "watch" => watch::answer(app, verb, arguments, call),
        "study" => study::answer(app, verb, arguments, call),
        "library" => library::answer(app, verb, arguments, call),
        "practice" => practice::answer(app, verb, arguments, call),
        _ => Err(unknown(name)),
    }
}
