//! Hosting a bot that speaks our own protocol, which `docs/protocols.md` defines.

use std::time::Duration;

use serde_json::{Map, Value};
use tetrarch_core::{Briefing, Forfeit, Limit, Reason, Rulebook, Seed, Side, Turn, quoted};

use super::exchange::Exchange;
use super::host::{HostProtocol, MoveReply};
use crate::json_messages::{HostMessage, JSON_VERSION, LimitJson, TurnLimit};

/// Notes are stored for every move, so larger ones are left out.
const MAX_NOTE_BYTES: usize = 64 << 10;
const MAX_NOTICES: usize = 8;

pub(super) struct JsonHost {
    game: &'static str,
    rules: String,
    side_names: [String; 2],
    side: Side,
    turns: u32,
    wants_briefings: bool,
    /// The fields of the game's last observation, if the guest wants only those that change.
    known_fields: Option<Map<String, Value>>,
    /// When the host of a contest's bot should interrupt a move.
    alarm: Option<Duration>,
}

impl JsonHost {
    pub fn new(rulebook: &dyn Rulebook, alarm: Option<Duration>) -> Self {
        Self {
            game: rulebook.game(),
            rules: rulebook.rules().to_owned(),
            side_names: Side::BOTH.map(|side| rulebook.side_name(side).to_lowercase()),
            side: Side::First,
            turns: 0,
            wants_briefings: false,
            known_fields: None,
            alarm,
        }
    }

    fn observation_json(&mut self, mut observation: Value) -> Value {
        if let (Some(known), Value::Object(fields)) = (&mut self.known_fields, &mut observation) {
            fields.retain(|name, value| known.get(name) != Some(value));
            known.extend(fields.clone());
        }
        observation
    }

    fn next_id(&mut self) -> u32 {
        self.turns = self.turns % 1_000_000_000 + 1;
        self.turns
    }
}

fn send(exchange: &mut Exchange, message: &HostMessage) -> Result<(), Forfeit> {
    let mut line = serde_json::to_string(message).expect("a value has only string keys");
    line.push('\n');
    exchange.send(&line)
}

fn alarm_scale(exchange: &Exchange) -> Option<f64> {
    Some(exchange.alarm_scale).filter(|&scale| scale > 1.0)
}

/// The next line, and the message in it, which is null if it holds none.
fn receive(exchange: &mut Exchange, awaited: &str) -> Result<(String, Value), Forfeit> {
    let line = exchange.receive(awaited)?;
    let message = serde_json::from_str(&line).unwrap_or_default();
    Ok((line, message))
}

fn limit_json(turn: &Turn) -> LimitJson {
    let millis = |time: Duration| time.as_millis() as u64;
    if let Some(clocks) = turn.clocks() {
        let side = turn.seat.side();
        return LimitJson::Clock {
            remaining_ms: millis(clocks[side.index()].remaining),
            increment_ms: millis(clocks[side.index()].increment),
            opponent_remaining_ms: millis(clocks[side.other().index()].remaining),
        };
    }
    match *turn.limit {
        Limit::Time(time) => LimitJson::Time { time_ms: millis(time) },
        Limit::Depth(depth) => LimitJson::Depth { depth },
        Limit::Nodes(nodes) => LimitJson::Nodes { nodes },
        _ => LimitJson::Endless { until_stop: true },
    }
}

impl HostProtocol for JsonHost {
    fn greet(
        &mut self,
        exchange: &mut Exchange,
        options: &[(String, String)],
    ) -> Result<Vec<String>, Forfeit> {
        let options: Map<_, _> =
            options.iter().map(|(name, value)| (name.clone(), value.as_str().into())).collect();
        let hello = HostMessage::Hello {
            version: JSON_VERSION,
            game: self.game,
            rules: &self.rules,
            options,
            alarm_scale: alarm_scale(exchange),
        };
        send(exchange, &hello)?;
        loop {
            let (line, message) = receive(exchange, "ready message")?;
            let refusal = match message["type"].as_str() {
                Some("ready") if message["version"] == JSON_VERSION => {
                    self.wants_briefings = message["briefings"] == true;
                    self.known_fields = (message["changes"] == true).then(Map::new);
                    let notices = message["notices"].as_array().into_iter().flatten();
                    return Ok(notices
                        .filter_map(Value::as_str)
                        .take(MAX_NOTICES)
                        .map(cut_short)
                        .collect());
                }
                Some("ready") => {
                    format!(
                        "answered {}, but this build speaks version {JSON_VERSION}",
                        quoted(&line)
                    )
                }
                Some("error") => complaint(&message).detail,
                _ => {
                    exchange.ignore(line);
                    continue;
                }
            };
            return Err(Reason::Start.because(refusal));
        }
    }

    fn new_game(&mut self, exchange: &mut Exchange, side: Side, seed: Seed) -> Result<(), Forfeit> {
        self.side = side;
        if let Some(known) = &mut self.known_fields {
            known.clear();
        }
        // Any language holds 32 bits exactly, and they do not give the game's own seed away.
        let side = &self.side_names[side.index()];
        let seed = seed.0 as u32;
        send(exchange, &HostMessage::NewGame { side, seed })
    }

    fn brief(&mut self, exchange: &mut Exchange, briefing: &Briefing) -> Result<(), Forfeit> {
        if !self.wants_briefings {
            return Ok(());
        }
        let id = self.next_id();
        let request = HostMessage::Briefing {
            id,
            seat: briefing.seat,
            r#final: briefing.is_final,
            observation: self.observation_json(briefing.observation.to_json()),
            alarm_scale: alarm_scale(exchange),
        };
        send(exchange, &request)?;
        loop {
            let (line, message) = receive(exchange, "answer to its briefing")?;
            match message["type"].as_str().filter(|_| message["id"] == id) {
                Some("briefed") => return Ok(()),
                Some("error") => return Err(complaint(&message)),
                _ => exchange.ignore(line),
            }
        }
    }

    fn ask(&mut self, exchange: &mut Exchange, turn: &Turn) -> Result<MoveReply, Forfeit> {
        let id = self.next_id();
        let observation = turn.observation;
        let alarm_ms =
            self.alarm.map(|alarm| alarm.mul_f64(exchange.alarm_scale).as_millis() as u64);
        let request = HostMessage::Turn {
            id,
            seat: turn.seat,
            observation: self.observation_json(observation.to_json()),
            legal: observation.action_names(),
            limit: TurnLimit { limit: limit_json(turn), alarm_ms },
        };
        send(exchange, &request)?;
        loop {
            let (line, message) = receive(exchange, "move")?;
            let kind = message["type"].as_str();
            let is_current = message["id"] == id;
            if is_current
                && line.len() <= MAX_NOTE_BYTES
                && let Some((hear, notes)) = turn.on_notes.zip(message["notes"].as_object())
            {
                hear(notes.clone());
            }
            match kind {
                Some("move") if is_current => {
                    return Ok(MoveReply {
                        name: message["move"].as_str().unwrap_or_default().into(),
                        line,
                    });
                }
                Some("move") if !message["id"].is_u64() => {
                    let detail = format!("answered {}, without the id of its turn", quoted(&line));
                    return Err(Reason::Illegal.because(detail));
                }
                Some("error") if is_current => return Err(complaint(&message)),
                Some("info") => {}
                _ => exchange.ignore(line),
            }
        }
    }

    fn end_game(&mut self, exchange: &mut Exchange, winner: Option<Side>) -> Result<(), Forfeit> {
        let result =
            winner.map_or("draw", |winner| if winner == self.side { "win" } else { "loss" });
        send(exchange, &HostMessage::GameOver { result })
    }

    fn quit_command(&self) -> &'static str {
        r#"{"type":"quit"}"#
    }
}

fn cut_short(text: &str) -> String {
    text.chars().take(400).collect()
}

fn complaint(error: &Value) -> Forfeit {
    let message = cut_short(error["message"].as_str().unwrap_or_default());
    let reasons = [Reason::Crash, Reason::Time, Reason::Illegal, Reason::Memory];
    match reasons.into_iter().find(|reason| error["reason"] == reason.name()) {
        Some(reason) => reason.because(message),
        None => Reason::Illegal.because(format!("reported an error: {message}")),
    }
}
