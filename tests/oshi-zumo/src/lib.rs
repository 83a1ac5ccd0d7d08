//! Oshi-Zumo, against the public traits alone. Both sides bid coins at once, and the higher bid
//! pushes the wrestler a step. Whoever has pushed him further at the end wins.

mod state;

use std::any::Any;
use std::sync::Arc;

use serde_json::Value;
use tetrarch_cli::GameEntry;
use tetrarch_core::{
    Action, Agent, Encoding, Error, Forfeit, GameState, Maker, MapGame, Observation, PlayerSpec,
    Protocol, RandomAgent, Referee, Resources, Result, Roster, Rulebook, Seed, Setup, Setups, Side,
    StopSignal, Turn,
};

use crate::state::{EDGE, MAX_BID, MAX_COINS, Ring};

/// The list that the command and the Python module are given.
pub fn games() -> Vec<GameEntry> {
    vec![GameEntry::on_maps::<OshiZumo>().with_encoding::<OshiZumo>()]
}

#[derive(Default)]
struct OshiZumo;

/// A set-up is the number of coins.
struct Purse {
    text: String,
    coins: u8,
}

impl Purse {
    fn parse(text: &str) -> Result<Self> {
        let coins = if text.is_empty() { Some(12) } else { text.parse().ok() };
        let coins = coins.filter(|coins| (1..=MAX_COINS).contains(coins));
        let coins =
            coins.ok_or_else(|| Error::input(format!("a map is 1 to {MAX_COINS} coins")))?;
        Ok(Self { text: coins.to_string(), coins })
    }
}

impl Setup for Purse {
    fn text(&self) -> &str {
        &self.text
    }

    fn start(&self, _: Seed) -> Box<dyn Referee> {
        Box::new(Ring::new(self.coins))
    }
}

/// Always bids all that it may.
struct HighestBidder;

impl Agent for HighestBidder {
    fn new_game(&mut self, _: Side, _: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        Ok(())
    }

    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit> {
        Ok(Action(turn.observation.action_count() as u16 - 1))
    }
}

impl Rulebook for OshiZumo {
    fn game(&self) -> &'static str {
        Self::NAME
    }

    fn title(&self) -> &'static str {
        "Oshi-Zumo"
    }

    fn rules(&self) -> &str {
        Self::RULES[0]
    }

    fn with_rules(&self, name: &str) -> Result<Box<dyn Rulebook>> {
        Ok(Box::new(Self::configured(Some(name), None)?))
    }

    fn side_name(&self, side: Side) -> &'static str {
        ["Left", "Right"][side.index()]
    }

    fn protocols(&self) -> &'static [Protocol] {
        &[Protocol::Json]
    }

    fn default_setups(&self) -> Result<Setups> {
        let setups = (6..=MAX_COINS).map(|coins| self.parse_setup(&coins.to_string()));
        setups.collect::<Result<_>>().map(Setups::Listed)
    }

    fn parse_setup(&self, text: &str) -> Result<Arc<dyn Setup>> {
        Ok(Arc::new(Purse::parse(text)?))
    }

    fn parse_observation(&self, json: &Value) -> Result<Box<dyn Observation>> {
        let (coins, wrestler, viewer) =
            serde_json::from_value(json.clone()).map_err(Error::input)?;
        Ok(Box::new(Ring { coins, wrestler, viewer }))
    }

    fn agent(&self, spec: &PlayerSpec, resources: &Resources) -> Result<Box<dyn Agent>> {
        let makers: &[(_, Maker<dyn Agent>)] = &[
            ("best", |_, _| Ok(Box::new(HighestBidder))),
            ("random", |_, _| Ok(Box::new(RandomAgent::default()))),
        ];
        let (agent, _) =
            Roster { title: self.title(), makers, others: &[] }.make(spec, resources)?;
        Ok(agent)
    }
}

impl MapGame for OshiZumo {
    const NAME: &'static str = "oshi-zumo";

    fn configured(rules: Option<&str>, _: Option<u32>) -> Result<Self> {
        match rules {
            None | Some("standard") => Ok(Self),
            Some(_) => Err(Error::input("there are only the standard rules")),
        }
    }

    fn new_state(&self, setup: &str, _: Seed) -> Result<Box<dyn GameState>> {
        Ok(Box::new(Ring::new(Purse::parse(setup)?.coins)))
    }
}

fn ring(observation: &dyn Observation) -> &Ring {
    (observation as &dyn Any).downcast_ref().expect("it is this game's")
}

impl Encoding for OshiZumo {
    const ACTIONS: usize = MAX_BID as usize + 1;

    fn shape(_: &dyn Observation) -> [usize; 3] {
        [1, 1, 3]
    }

    fn encode(observation: &dyn Observation, values: &mut [f32]) {
        let &Ring { coins, wrestler, viewer } = ring(observation);
        let lead = if viewer == Side::First { wrestler } else { -wrestler };
        values[0] = f32::from(coins[viewer]) / f32::from(MAX_COINS);
        values[1] = f32::from(coins[viewer.other()]) / f32::from(MAX_COINS);
        values[2] = f32::from(lead + EDGE) / f32::from(2 * EDGE);
    }

    fn number(observation: &dyn Observation, action: Action) -> usize {
        let ring = ring(observation);
        ring.bids(ring.viewer)[usize::from(action.0)].into()
    }
}
