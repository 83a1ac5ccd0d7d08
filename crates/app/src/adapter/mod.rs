//! A game of any shape behind one object-safe trait.

pub(crate) mod alternating;
pub(crate) mod maps;

use std::io::{BufRead, Read};
use std::path::Path;
use std::sync::Arc;

use tetrarch_core::{
    BenchPart, Error, GameRecord, GameState, Limit, Observation, PlayerSpec, Protocol, Resources,
    Result, Rulebook, Seed, Setup, StopSignal,
};
use tetrarch_protocol::engine::{EngineOutput, EngineSettings};
use tetrarch_records::{Format, ReadItem, Writer};

use crate::analysis::Analysis;
use crate::profile::GameProfile;

/// The games of a file, with what is wrong with its other parts.
pub type ReadItems<'a> = Box<dyn Iterator<Item = ReadItem> + 'a>;

/// How to read a file.
#[derive(Debug, Clone, Copy, Default)]
pub struct ReadOptions<'a> {
    /// Where it lies, for the files that belong beside it.
    pub path: Option<&'a Path>,
    /// Those files themselves, each with its name, where there is no folder to look in.
    pub beside: &'a [(String, Vec<u8>)],
    /// Whether games are played under the adapter's rules, whatever the file says.
    pub overrides_rules: bool,
    /// Whether only results and details are wanted, so that moves may be left out.
    pub skips_moves: bool,
}

/// What `bench` measures.
#[derive(Clone, Copy)]
pub struct BenchSettings<'a> {
    /// Who searches.
    pub player: &'a PlayerSpec,
    /// With what.
    pub resources: Resources,
    /// How far, in a game whose benchmark has a depth.
    pub limit: Limit,
    /// Ends the work early.
    pub stop: &'a StopSignal,
}

/// A game under one set of rules, in one variant. The states that it is given must be its own.
pub trait GameAdapter: Send + Sync {
    /// What is the same under all rules.
    fn profile(&self) -> &GameProfile;

    /// What matches and tournaments need of it.
    fn rulebook(&self) -> &dyn Rulebook;

    /// The same under the rules of that name.
    fn under_rules(&self, name: &str) -> Result<Arc<dyn GameAdapter>>;

    /// The same in the variant of that name.
    fn in_variant(&self, _name: &str) -> Result<Arc<dyn GameAdapter>> {
        Err(does_not_apply(self.profile()))
    }

    /// The same with that many moves at most.
    fn within_moves(&self, _limit: u32) -> Result<Arc<dyn GameAdapter>> {
        Err(does_not_apply(self.profile()))
    }

    /// The map that a user names: a file, or a name of the game's own.
    fn map(&self, _name: &str) -> Result<Arc<dyn Setup>> {
        Err(Error::input(format!("a map does not apply to {}", self.profile().name)))
    }

    /// Where a single game starts if nobody says.
    fn usual_setup(&self, seed: Seed) -> Result<Arc<dyn Setup>>;

    /// A new game from a set-up's text. `seed` decides the game's own chance.
    fn new_state(&self, setup: &str, seed: Seed) -> Result<Box<dyn GameState>>;

    /// The game after some moves from a position, or from the usual start.
    fn position(&self, position: Option<&str>, moves: &str) -> Result<Box<dyn GameState>>;

    /// The whole game behind a seat's observation, unless something is hidden from it.
    fn state_behind(&self, observation: &dyn Observation) -> Option<Box<dyn GameState>>;

    /// The games of a file. Those of a trace are [yet to be checked](crate::GameEntry::check).
    fn read<'a>(&self, input: Box<dyn Read + 'a>, options: ReadOptions) -> Result<ReadItems<'a>>;

    /// The one of its [formats](GameProfile::formats) that has this name or extension.
    fn format(&self, _name: &str) -> Result<Format> {
        Err(Error::input(format!("{} has no format but trace", self.profile().name)))
    }

    /// The bytes of one game in one of those formats.
    fn write(&self, _writer: &mut Writer, _record: &GameRecord) -> Result<Vec<u8>> {
        Err(does_not_apply(self.profile()))
    }

    /// Plays as the engine of another program, until that quits.
    fn serve_engine(
        &self,
        protocol: Protocol,
        settings: EngineSettings,
        input: Box<dyn BufRead + Send>,
        output: EngineOutput,
    ) -> Result<()>;

    /// Runs a contest's bot in this process, on standard input and output.
    fn serve_bot(&self) -> Result<()> {
        Err(Error::input(format!("{} has no contest", self.profile().name)))
    }

    /// The parts of its benchmark.
    fn bench<'a>(&self, settings: BenchSettings<'a>) -> Result<Vec<BenchPart<'a>>>;

    /// Searches and reviews, in a game with alternating turns and nothing hidden.
    fn analysis(&self) -> Option<&dyn Analysis> {
        None
    }
}

fn does_not_apply(profile: &GameProfile) -> Error {
    Error::input(format!("does not apply to {}", profile.name))
}
