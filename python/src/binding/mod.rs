//! What differs between the shapes of game.

mod alternating;
mod on_maps;

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;
use tetrarch_core::{
    Action, Encoding, Error, Limit, Observation, PlayerSpec, Resources, Result, Rulebook, Seed,
    Setup, Setups, StopSignal,
};
use tetrarch_files::Claim;

use crate::records::{Games, Losses, Recorded};
use crate::state::State;

pub(crate) use alternating::AlternatingBinding;
pub(crate) use on_maps::MapBinding;

/// A file that Python's caller names is replaced, as `open(path, "w")` would.
fn claim_named(path: &Path) -> Result<Claim> {
    let mut claim = Claim::in_place(path)?;
    claim.allow_any();
    Ok(claim)
}

#[derive(Clone, Copy, Default)]
pub(crate) struct GameSettings<'a> {
    pub rules: Option<&'a str>,
    pub variant: Option<&'a str>,
    pub move_limit: Option<u32>,
}

/// A game's [`Encoding`].
#[derive(Clone, Copy)]
pub(crate) struct Codec {
    pub seats: usize,
    pub actions: usize,
    pub shape: fn(&dyn Observation) -> [usize; 3],
    pub encode: fn(&dyn Observation, &mut [f32]),
    /// Appends the numbers of the legal actions, in their order.
    pub list: fn(&dyn Observation, &mut Vec<u16>),
}

impl Codec {
    fn of<E: Encoding>() -> Self {
        let list = |observation: &dyn Observation, numbers: &mut Vec<u16>| {
            let actions = (0..observation.action_count() as u16).map(Action);
            numbers.extend(actions.map(|action| E::number(observation, action) as u16));
        };
        Self { seats: E::SEATS, actions: E::ACTIONS, shape: E::shape, encode: E::encode, list }
    }
}

pub(crate) struct SolveLimits<'a> {
    pub player: &'a PlayerSpec,
    pub limit: Limit,
    pub resources: &'a Resources,
    pub stop: &'a StopSignal,
}

/// A game under one set of rules.
pub(crate) trait GameBinding: Send + Sync {
    fn rulebook(&self) -> &dyn Rulebook;

    fn codec(&self) -> Codec;

    /// A game from a position or on a map, or else from its usual start.
    fn start(
        self: Arc<Self>,
        position: Option<&str>,
        map: Option<&str>,
        seed: Seed,
    ) -> Result<State>;

    /// The start that has this [origin](crate::state::Stage::origin).
    fn restore(self: Arc<Self>, origin: &str, seed: Seed) -> Result<State> {
        self.start(Some(origin), None, seed)
    }

    /// A stored game before its moves.
    fn stored(&self, rules: &str, setup: &str, seed: Seed) -> Result<State>;

    /// The whole game behind a seat's observation, unless something is hidden from it.
    fn behind(self: Arc<Self>, observation: &dyn Observation) -> Option<State>;

    /// Where games start in a batch that is given no set-ups.
    fn usual_starts(self: Arc<Self>) -> Result<Setups>;

    fn map(&self, name: &str) -> Result<Arc<dyn Setup>>;

    fn solve(&self, state: &State, effort: SolveLimits) -> Result<Value>;

    /// `rules` overrides the file's own.
    fn read(self: Arc<Self>, path: &Path, rules: Option<&str>) -> Result<Games>;

    fn write(&self, path: &Path, format: Option<&str>, games: &[Recorded]) -> Result<Losses>;

    /// The maps and openings that are named, if any are.
    fn setups(&self, maps: &[String], openings: &[String]) -> Result<Option<Setups>> {
        let opening = |(number, text): (usize, &String)| {
            self.rulebook().parse_setup(text).map_err(|it| it.at(format!("opening {number}")))
        };
        let all = maps.iter().map(|name| self.map(name)).chain((1..).zip(openings).map(opening));
        let all: Vec<_> = all.collect::<Result<_>>()?;
        Ok((!all.is_empty()).then_some(Setups::Listed(all)))
    }
}

fn refuse(game: &str, what: &str, is_given: bool) -> Result<()> {
    if is_given { Err(Error::input(format!("{what} does not apply to {game}"))) } else { Ok(()) }
}
