//! A host's first line of input. A database knows a bot by this line too, so any change to it, or
//! to `api.js`, makes every bot a new player there.

use serde::{Deserialize, Serialize};

/// What the hosts of both languages are told.
#[derive(Serialize, Deserialize)]
pub(super) struct CommonHostConfig {
    /// An observation, as JSON text, on which to try the scripts.
    pub sample: String,
    /// The time for loading the scripts, and again for `new_game`. `None` with the clocks off.
    pub setup_ms: Option<u64>,
}

#[derive(Serialize)]
pub(super) struct PythonHostConfig {
    #[serde(flatten)]
    pub common: CommonHostConfig,
    pub files: Vec<String>,
}

/// For QuickJS, and for Node.
#[derive(Serialize, Deserialize)]
pub(super) struct JsHostConfig {
    #[serde(flatten)]
    pub common: CommonHostConfig,
    pub scripts: Vec<JsScript>,
    /// The source of the contest's API.
    pub api: String,
    pub calls: JsCalls,
    pub date_speed: f64,
    /// The limit on the heap.
    pub megabytes: u32,
    /// Lines for the match's report.
    pub notices: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct JsScript {
    pub name: String,
    pub source: String,
}

/// Code that calls the bot. It is evaluated, since `let` and `const` make no property of the scope.
#[derive(Serialize, Deserialize)]
pub(super) struct JsCalls {
    pub check: String,
    pub begin: String,
    #[serde(rename = "move")]
    pub make_move: String,
}

impl Default for JsCalls {
    fn default() -> Self {
        Self {
            check: "typeof make_move === 'function'".to_owned(),
            begin: "if (typeof new_game === 'function') new_game();".to_owned(),
            make_move: "make_move()".to_owned(),
        }
    }
}
