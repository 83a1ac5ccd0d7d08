//! A player's notes.

use serde_json::{Map, Value};

/// What a player says of its move: `score`, `line`, `depth`, `nodes`, or anything of its own.
pub type Notes = Map<String, Value>;
