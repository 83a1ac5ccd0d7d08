//! Playing by our own protocol, which `docs/protocols.md` defines. It serves any game.

use std::cell::Cell;
use std::time::Duration;

use serde_json::Value;
use tetrarch_core::{
    Agent, Briefing, Clock, Error, Limit, Notes, Observation, Result, Rulebook, Seat, Seed, Side,
    StopSignal, Turn, to_json,
};

use super::inbox::{LineKind, Responder, wait_for};
use super::settings::{EngineOutput, EngineSettings, NAME, VERSION};
use crate::json_messages::{EngineMessage, JSON_VERSION};

pub(super) struct JsonEngine<'a> {
    rulebook: Box<dyn Rulebook>,
    settings: EngineSettings,
    agent: Box<dyn Agent>,
    output: EngineOutput<'a>,
}

fn is_endless(message: &Value) -> bool {
    message["limit"]["until_stop"] == true
}

fn seat_in(message: &Value) -> Seat {
    Seat(message["seat"].as_u64().unwrap_or_default() as u8)
}

/// The limit that a turn gives, if it gives one.
fn limit_in(message: &Value) -> Result<Option<Limit>> {
    let number = |key: &str| match &message["limit"][key] {
        Value::Null => Ok(None),
        value => value.as_u64().map(|number| Some(number.min(1 << 50))).ok_or_else(|| {
            Error::input(format!("limit: {key} must be a whole number, and not negative"))
        }),
    };
    let time = |key| number(key).map(|millis| millis.map(Duration::from_millis));
    let increment = time("increment_ms")?.unwrap_or_default();
    let limits = [
        is_endless(message).then_some(Limit::None),
        time("time_ms")?.map(Limit::Time),
        time("remaining_ms")?.map(|remaining| Limit::Clock(Clock { remaining, increment })),
        number("nodes")?.map(Limit::Nodes),
        number("depth")?.map(|depth| Limit::Depth(depth.clamp(1, Limit::MAX_DEPTH.into()) as u8)),
    ];
    Ok(limits.into_iter().flatten().next())
}

impl<'a> JsonEngine<'a> {
    pub fn new(
        rulebook: Box<dyn Rulebook>,
        settings: EngineSettings,
        output: EngineOutput<'a>,
    ) -> Result<Self> {
        let agent = rulebook.agent(&settings.player, &settings.resources)?;
        Ok(Self { rulebook, settings, agent, output })
    }

    fn greet(&mut self, hello: &Value) -> Result<Value> {
        let game = self.rulebook.game();
        if !hello["game"].is_null() && hello["game"] != game {
            return Err(Error::input(format!("game: this engine plays only {game}")));
        }
        if let Some(rules) = hello["rules"].as_str().filter(|&rules| rules != self.rulebook.rules())
        {
            self.rulebook = self.rulebook.with_rules(rules)?;
        }
        let mut player = self.settings.player.clone();
        for (name, value) in hello["options"].as_object().into_iter().flatten() {
            player = player.with_option(
                name,
                &value.as_str().map_or_else(|| value.to_string(), String::from),
            )?;
        }
        self.agent = self.rulebook.agent(&player, &self.settings.resources)?;
        self.settings.player = player;
        let name = format!("{NAME} {VERSION}");
        Ok(to_json(&EngineMessage::Ready { version: JSON_VERSION, name, briefings: true }))
    }

    fn new_game(&mut self, message: &Value, stop: &StopSignal) -> Result<()> {
        let is_named =
            |&side: &Side| message["side"] == self.rulebook.side_name(side).to_lowercase();
        let side = Side::BOTH.into_iter().find(is_named).unwrap_or(Side::First);
        let seed = message["seed"].as_u64().map_or(self.settings.seed, Seed);
        self.agent.new_game(side, seed, stop).map_err(|forfeit| Error::Failure(forfeit.detail))
    }

    fn observation_in(&self, message: &Value) -> Result<Box<dyn Observation>> {
        self.rulebook.parse_observation(&message["observation"]).map_err(|it| it.at("observation"))
    }

    fn take_briefing(&mut self, message: &Value, stop: &StopSignal) -> Result<Value> {
        let observation = &*self.observation_in(message)?;
        let is_final = message["final"] == true;
        let briefing = Briefing { seat: seat_in(message), observation, is_final, stop };
        self.agent.brief(&briefing).map_err(|forfeit| Error::Failure(forfeit.detail))?;
        Ok(to_json(&EngineMessage::Briefed { id: &message["id"] }))
    }

    fn take_turn(&mut self, message: &Value, stop: &StopSignal) -> Result<Value> {
        let observation = &*self.observation_in(message)?;
        if observation.action_count() == 0 {
            return Err(Error::input("the game is over"));
        }
        let limit =
            &self.settings.player.limit().or(limit_in(message)?).unwrap_or(self.settings.limit);
        let id = &message["id"];
        let output = self.output;
        let latest = Cell::new(Notes::new());
        let report = |notes: Notes| {
            output(&to_json(&EngineMessage::Info { id, notes: &notes }).to_string());
            latest.set(notes);
        };
        let turn = Turn {
            seat: seat_in(message),
            observation,
            limit,
            opponents_limit: limit,
            stop,
            on_notes: Some(&report),
        };
        let action = self.agent.act(&turn).map_err(|forfeit| Error::Failure(forfeit.detail))?;
        if is_endless(message) {
            wait_for(stop);
        }
        let name = observation.action_name(action);
        Ok(to_json(&EngineMessage::Move { id, r#move: name, notes: latest.take() }))
    }
}

impl Responder for JsonEngine<'_> {
    fn kind_of(line: &str) -> LineKind {
        let message: Value = serde_json::from_str(line).unwrap_or_default();
        match message["type"].as_str() {
            Some("turn") if is_endless(&message) => LineKind::EndlessSearch,
            Some("turn") => LineKind::Search,
            Some("stop") => LineKind::Stop,
            Some("quit") => LineKind::Quit,
            _ => LineKind::Plain,
        }
    }

    fn obey(&mut self, line: &str, stop: &StopSignal) {
        let parsed = serde_json::from_str::<Value>(line);
        let message = parsed.as_ref().unwrap_or(&Value::Null);
        let answer = match (message["type"].as_str(), &parsed) {
            (Some("hello"), _) => self.greet(message).map(Some),
            (Some("new_game"), _) => self.new_game(message, stop).map(|()| None),
            (Some("briefing"), _) => self.take_briefing(message, stop).map(Some),
            (Some("turn"), _) => self.take_turn(message, stop).map(Some),
            (Some(_), _) => Ok(None),
            (None, _) if line.is_empty() => Ok(None),
            (None, Ok(_)) => Err(Error::input("a message is an object with a type")),
            (None, Err(error)) => Err(Error::input(format!("not JSON: {error}"))),
        };
        let complaint = |error: Error| {
            Some(to_json(&EngineMessage::Error { id: &message["id"], message: error.to_string() }))
        };
        if let Some(answer) = answer.unwrap_or_else(complaint) {
            (self.output)(&answer.to_string());
        }
    }
}
