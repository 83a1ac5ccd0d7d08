//! The one interface through which the arena sees a game of any shape.
//!
//! Turns may alternate or be simultaneous, a side may have several seats, and a seat need not see
//! everything. A player is given nothing but its seat's [`Observation`].

use std::any::Any;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    Agent, ContestBots, Error, Hosting, Options, Outcome, Parameter, PlayerSpec, Protocol,
    Resources, Result, Seed, Side, quoted,
};

/// A place from which one agent acts. The even seats are the first side's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seat(pub u8);

impl Seat {
    /// A side's first seat, which in most games is its only one.
    pub const fn of(side: Side) -> Self {
        Self(side as u8)
    }

    /// The side that this seat plays for.
    pub const fn side(self) -> Side {
        Side::BOTH[self.0 as usize % 2]
    }
}

/// A legal action, as its place among those of an [`Observation`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Action(pub u16);

/// A game with alternating turns and nothing hidden, in its own notation.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OpenGame {
    /// The position before the moves, unless that is the standard start.
    pub start: Option<String>,
    /// Each move since, passes included, with the side that made it.
    pub moves: Vec<(Side, String)>,
    /// The position now.
    pub position: String,
}

/// All that one seat knows when it must act. A built-in player downcasts it to its game's type.
pub trait Observation: Any {
    /// How many legal actions there are.
    fn action_count(&self) -> usize;

    /// An action in the game's notation.
    fn action_name(&self, action: Action) -> String;

    /// Reads an action. The error says why it is not legal.
    fn parse_action(&self, text: &str) -> Result<Action>;

    /// The same for a person, who must name one of the listed actions. A referee may let a
    /// bot's nonsense pass, as its contest did.
    fn parse_listed_action(&self, text: &str) -> Result<Action> {
        let action = self.parse_action(text)?;
        if usize::from(action.0) >= self.action_count() {
            return Err(Error::input(format!("{} is no action", quoted(text))));
        }
        Ok(action)
    }

    /// The names of the legal actions.
    fn action_names(&self) -> Vec<String> {
        (0..self.action_count() as u16).map(|index| self.action_name(Action(index))).collect()
    }

    /// The action that is taken without asking, such as a forced pass.
    fn automatic_action(&self) -> Option<Action> {
        None
    }

    /// What a bot is sent. [`Rulebook::parse_observation`] reads it back.
    fn to_json(&self) -> Value;

    /// The text of the position, in a game on a map that hides nothing.
    fn whole_position(&self) -> Option<String> {
        None
    }

    /// The whole game so far, if it is of the shape that UGI, NBoard and GTP can express.
    fn open_game(&self) -> Option<OpenGame> {
        None
    }
}

/// One game in progress.
pub trait Referee: Send {
    /// The seats that must act now: several in a simultaneous turn, and none at the end.
    fn seats_to_act(&self) -> &'static [Seat];

    /// What one of those seats may see.
    fn observe(&mut self, seat: Seat) -> &dyn Observation;

    /// What a seat is told before the first turn and after the last, in a game that tells
    /// anything. `None` past the last seat.
    fn briefing(&mut self, _seat: Seat) -> Option<&dyn Observation> {
        None
    }

    /// Plays a turn: an action for each of the [`seats_to_act`](Self::seats_to_act), in order.
    fn apply(&mut self, actions: &[Action]);

    /// How the game ended, if it has.
    fn outcome(&self) -> Option<Outcome>;

    /// The true state, for reports. No player is shown it.
    fn position(&self) -> String;
}

/// An opening or a map.
pub trait Setup: Send + Sync {
    /// Text that no different set-up has. [`Rulebook::parse_setup`] reads it back.
    fn text(&self) -> &str;

    /// Whether it is reached by moves from the standard start, which is all that GTP can express.
    fn is_played_from_start(&self) -> bool {
        false
    }

    /// Whether neither side has any edge, so that playing it again from the other side shows nothing.
    fn is_symmetric(&self) -> bool {
        false
    }

    /// Starts a game. `seed` decides the game's own chance, and is kept from the players.
    fn start(&self, seed: Seed) -> Box<dyn Referee>;
}

/// Where the games of a match start.
#[derive(Clone)]
pub enum Setups {
    /// These, of which there is at least one.
    Listed(Vec<Arc<dyn Setup>>),
    /// A fresh one for each seed.
    Generated(Arc<dyn Fn(Seed) -> Arc<dyn Setup> + Send + Sync>),
}

/// A game under one set of rules.
pub trait Rulebook: Send + Sync {
    /// The game's name on the command line.
    fn game(&self) -> &'static str;

    /// Its name in prose.
    fn title(&self) -> &'static str;

    /// The name of the rules.
    fn rules(&self) -> &str;

    /// The same game under the rules of that name.
    fn with_rules(&self, name: &str) -> Result<Box<dyn Rulebook>>;

    /// What a side is called, such as `Black`.
    fn side_name(&self, side: Side) -> &'static str;

    /// The protocols that can express the game.
    fn protocols(&self) -> &'static [Protocol];

    /// The set-ups of a match that is given no others.
    fn default_setups(&self) -> Result<Setups>;

    /// Reads a set-up. Empty text is the standard start.
    fn parse_setup(&self, text: &str) -> Result<Arc<dyn Setup>>;

    /// Reads what [`Observation::to_json`] wrote.
    fn parse_observation(&self, json: &Value) -> Result<Box<dyn Observation>>;

    /// Makes a built-in player.
    fn agent(&self, spec: &PlayerSpec, resources: &Resources) -> Result<Box<dyn Agent>>;

    /// The parameters of a built-in player, with its values.
    fn parameters(&self, _spec: &PlayerSpec) -> Result<Vec<Parameter>> {
        Ok(Vec::new())
    }

    /// The nodes for a move in the lab: few, but enough for every built-in player to play sensibly.
    fn few_nodes(&self) -> u64 {
        3000
    }

    /// The player whose weights are printed by default.
    fn adjustable_player(&self) -> &'static str {
        "best"
    }

    /// How the bots of its contest are recognised.
    fn contest_bots(&self) -> ContestBots {
        ContestBots::default()
    }

    /// How to run `name` with those options, if it is a bot of the game's contest.
    fn host(&self, _name: &str, _options: Options) -> Result<Option<Hosting>> {
        Ok(None)
    }
}
