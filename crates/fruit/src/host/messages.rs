//! The parts of the JSON protocol that the QuickJS host uses. `docs/protocols.md` defines them.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Deserialize)]
pub(super) struct BotRequest {
    #[serde(rename = "type", default)]
    pub kind: BotRequestKind,
    pub id: Option<u64>,
    #[serde(default)]
    pub seed: u32,
    /// The host passes it on to the bot's scope, unread.
    #[serde(default)]
    pub observation: Value,
    #[serde(default)]
    pub limit: BotTimeout,
    /// By how much to stretch the time for set-up, on a busy machine.
    pub alarm_scale: Option<f64>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum BotRequestKind {
    Hello,
    NewGame,
    Briefing,
    Turn,
    Quit,
    #[default]
    #[serde(other)]
    Other,
}

#[derive(Default, Deserialize)]
pub(super) struct BotTimeout {
    /// When to interrupt the move.
    pub alarm_ms: Option<u64>,
}

#[derive(Serialize)]
pub(super) struct BotResponse<'a> {
    #[serde(flatten)]
    pub body: BotResponseBody<'a>,
    pub id: Option<u64>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub(super) enum BotResponseBody<'a> {
    Ready {
        version: u32,
        briefings: bool,
        notices: &'a [String],
    },
    Briefed,
    Move {
        #[serde(rename = "move")]
        action: String,
    },
    Error {
        reason: &'static str,
        message: String,
    },
}
