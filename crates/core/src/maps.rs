//! Games that are played on a map and recorded as traces, whatever their turns and secrets.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use crate::{
    Error, Notes, RecordedMove, Resources, Result, Rulebook, Seat, Seed, Setup, Side, Staged,
    StopSignal,
};

/// What a [`Tile`] shows, which decides its colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ink {
    /// Floor, or a label.
    Plain,
    /// A wall of that side.
    Wall(Side),
    /// Something to collect.
    Item,
    /// A piece.
    Piece(Side),
    /// A piece on the other side's ground.
    Raider(Side),
    /// A piece that can be taken.
    Exposed(Side),
    /// What that side's player has drawn.
    Note(Side),
}

/// One cell of a [`Picture`], two characters wide.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tile {
    /// Enough to tell what it is without colour.
    pub text: [char; 2],
    /// What it is.
    pub ink: Ink,
}

/// A map for a terminal to draw.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Picture {
    /// The rows from the top.
    pub rows: Vec<Vec<Tile>>,
    /// Lines to put beneath.
    pub captions: Vec<String>,
}

/// A game in progress that can be shown.
pub trait Spectacle: Staged + Sync {
    /// A game that goes on from here by itself.
    fn duplicate(&self) -> Box<dyn Spectacle>;

    /// What its trace says of the set-up.
    fn header(&self) -> Value;

    /// What its trace says of the last turn.
    fn last_turn(&self) -> Value;

    /// The lines of its trace, given the header and every turn so far.
    fn trace(&self, header: Value, turns: Vec<Value>) -> Vec<Value> {
        std::iter::once(header).chain(turns).collect()
    }

    /// What `viewer` may see, or with none everything, and what a seat has noted.
    fn picture(&self, viewer: Option<Side>, notes: Option<(Seat, &Notes)>) -> Picture;
}

/// A game from a file, not yet checked against the rules.
pub struct Record {
    /// The game before its first move.
    pub game: Box<dyn Spectacle>,
    /// The actions. Those of a simultaneous turn are in the order of their seats.
    pub moves: Vec<RecordedMove>,
    /// The players' names, if the file has them.
    pub players: Option<[String; 2]>,
    /// Whether the format ends a forfeited game with its illegal action.
    pub may_end_illegally: bool,
}

/// The games of a file. One that is damaged loses no other.
pub type Records = Box<dyn Iterator<Item = Result<Record>>>;

/// A named piece of fixed work, which returns its count of nodes.
pub type BenchPart<'a> = (&'static str, Box<dyn FnMut() -> u64 + 'a>);

/// A command that draws one of a game's maps.
#[derive(Debug, Clone, Copy)]
pub struct MapCommand {
    /// Its name.
    pub name: &'static str,
    /// A line of help.
    pub about: &'static str,
    /// Describes the map of that name, or the standard one, for programs and for people.
    pub describe: fn(Option<&str>) -> Result<(Value, Picture)>,
}

/// The contest for which a game's bots were written.
#[derive(Debug, Clone, Copy)]
pub struct ContestTemplate {
    /// The name that the contest gives a bot's file.
    pub file: &'static str,
    /// A small working bot.
    pub source: &'static str,
    /// The function to improve.
    pub hook: &'static str,
}

/// A game that is played on maps.
pub trait MapGame: Rulebook + Default {
    /// Its name on the command line.
    const NAME: &'static str;
    /// The command that draws its maps, if it has one.
    const MAP_COMMAND: Option<MapCommand>;
    /// What `new-bot` writes for its contest.
    const TEMPLATE: ContestTemplate;
    /// The actions for the keys up, down, right, left and space, and then any others. Each also
    /// goes by its initial.
    const STEERING: &'static [&'static str];
    /// Whether a side has more than one seat.
    const HAS_TEAMS: bool;
    /// The time for which a turn is shown to someone who watches.
    const PACE: Duration;
    /// How to read its pictures.
    const LEGEND: &'static str;
    /// Its rules, in a few sentences.
    const GUIDE: &'static [&'static str];
    /// The built-in players that the page offers, the strongest first.
    const OPPONENTS: &'static [&'static str];
    /// The highest `level` of `best`, or 0 if it has no levels.
    const LEVELS: u8;
    /// The names of its built-in maps.
    const MAPS: &'static [&'static str];

    /// The game under the rules of that name, and with that many moves at most.
    fn configured(rules: Option<&str>, move_limit: Option<u32>) -> Result<Self>;

    /// The map that a user names: a file, or a name of the game's own.
    fn map(&self, name: &str) -> Result<Arc<dyn Setup>>;

    /// The map for a single game whose players name none.
    fn any_map(&self, _seed: Seed) -> Result<Arc<dyn Setup>> {
        self.parse_setup("")
    }

    /// The game that [`Setup::start`] gives for the set-up of that text.
    fn spectacle(&self, setup: &str, seed: Seed) -> Result<Box<dyn Spectacle>>;

    /// Reads a trace, or a record of the game's contest. `rules` overrides the file's own.
    fn read_records(bytes: &[u8], rules: Option<&str>) -> Result<Records>;

    /// Runs a contest's bot in this process, on standard input and output. The hidden command
    /// `host GAME` calls it, so that a [`Hosting`](crate::Hosting) can name our own program.
    fn serve_bot() -> Result<()> {
        Err(Error::input(format!("{} has no host of its own", Self::NAME)))
    }

    /// The work of `bench` for that player. Its counts are the same on every CPU.
    fn bench<'a>(
        player: &crate::PlayerSpec,
        resources: &Resources,
        stop: &'a StopSignal,
    ) -> Result<Vec<BenchPart<'a>>>;
}
