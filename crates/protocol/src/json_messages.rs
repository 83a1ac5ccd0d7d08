//! The messages of the JSON protocol, as we write them. Reading is more lenient.

use serde::Serialize;
use serde_json::{Map, Value};
use tetrarch_core::{Notes, Seat};

pub(crate) const JSON_VERSION: u32 = 1;

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum HostMessage<'a> {
    Hello {
        version: u32,
        game: &'a str,
        rules: &'a str,
        options: Map<String, Value>,
        /// Only our own hosts are ever sent this.
        #[serde(skip_serializing_if = "Option::is_none")]
        alarm_scale: Option<f64>,
    },
    NewGame {
        side: &'a str,
        seed: u32,
    },
    Briefing {
        id: u32,
        seat: Seat,
        r#final: bool,
        observation: Value,
        #[serde(skip_serializing_if = "Option::is_none")]
        alarm_scale: Option<f64>,
    },
    Turn {
        id: u32,
        seat: Seat,
        observation: Value,
        legal: Vec<String>,
        limit: TurnLimit,
    },
    GameOver {
        result: &'a str,
    },
}

#[derive(Serialize)]
pub(crate) struct TurnLimit {
    #[serde(flatten)]
    pub limit: LimitJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alarm_ms: Option<u64>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum LimitJson {
    Clock { remaining_ms: u64, increment_ms: u64, opponent_remaining_ms: u64 },
    Time { time_ms: u64 },
    Depth { depth: u8 },
    Nodes { nodes: u64 },
    Endless { until_stop: bool },
}

/// Each `id` is the host's own, whatever that is.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(crate) enum EngineMessage<'a> {
    Ready { version: u32, name: String, briefings: bool },
    Briefed { id: &'a Value },
    Info { id: &'a Value, notes: &'a Notes },
    Move { id: &'a Value, r#move: String, notes: Notes },
    Error { id: &'a Value, message: String },
}
