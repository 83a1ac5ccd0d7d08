//! Games that are played on a map and recorded as traces, whatever their turns and secrets.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;

use crate::{
    Error, GameRecord, GameState, Picture, Resources, Result, Rulebook, Seed, Setup, StopSignal,
};

/// The games of a file. One that is damaged loses no other.
pub type Records = Box<dyn Iterator<Item = Result<GameRecord>>>;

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

/// A game that is played on maps. Only its name, [`configured`](Self::configured) and
/// [`new_state`](Self::new_state) are required.
pub trait MapGame: Rulebook + Default + 'static {
    /// Its name on the command line.
    const NAME: &'static str;
    /// The names of its sets of rules, the default first.
    const RULES: &'static [&'static str] = &["standard"];
    /// The options that may follow such a name, as words for help.
    const RULE_OPTIONS: Option<&'static str> = None;
    /// The moves after which a game ends by default, if users can choose that.
    const MOVE_LIMIT: Option<u32> = None;
    /// Whether a side has more than one seat.
    const HAS_TEAMS: bool = false;
    /// Whether the text of a position is the whole game, so that play can start from it.
    const HAS_POSITIONS: bool = false;
    /// Whether it has a [`bench`](Self::bench).
    const HAS_BENCHMARK: bool = false;
    /// The names of its built-in maps.
    const MAPS: &'static [&'static str] = &[];
    /// What names a map, as words for help.
    const MAP_HELP: &'static str = "a map's name";
    /// How the files of its maps end, so that others in a folder of them are passed over.
    const MAP_EXTENSION: Option<&'static str> = None;
    /// The command that draws its maps, if it has one.
    const MAP_COMMAND: Option<MapCommand> = None;
    /// What `new-bot` writes for its contest, if it has one.
    const TEMPLATE: Option<ContestTemplate> = None;
    /// The actions for the keys up, down, right, left and space, and then any others. Each also
    /// goes by its initial. With none, a person types the name of each action.
    const STEERING: &'static [&'static str] = &[];
    /// The time for which a turn is shown to someone who watches.
    const PACE: Duration = Duration::from_millis(250);
    /// How to read its pictures.
    const LEGEND: &'static str = "";
    /// Its rules, in a few sentences.
    const GUIDE: &'static [&'static str] = &[];
    /// The built-in players that the page offers, the strongest first.
    const OPPONENTS: &'static [&'static str] = &["best", "random"];
    /// The highest `level` of `best`, or 0 if it has no levels.
    const LEVELS: u8 = 0;

    /// The game under the rules of that name, and with that many moves at most.
    fn configured(rules: Option<&str>, move_limit: Option<u32>) -> Result<Self>;

    /// The game that [`Setup::start`] gives for the set-up of that text.
    fn new_state(&self, setup: &str, seed: Seed) -> Result<Box<dyn GameState>>;

    /// The game from where `turns` lead. `start` is a position, or a set-up's text.
    fn after(&self, start: &str, turns: &str) -> Result<Box<dyn GameState>> {
        let mut state = self.new_state(start, Seed::default())?;
        state.play_text(turns)?;
        Ok(state)
    }

    /// The map that a user names: a file, or a name of the game's own.
    fn map(&self, name: &str) -> Result<Arc<dyn Setup>> {
        self.parse_setup(name)
    }

    /// The map for a single game whose players name none.
    fn any_map(&self, _seed: Seed) -> Result<Arc<dyn Setup>> {
        self.parse_setup("")
    }

    /// Reads a trace, or a record of the game's contest. `rules` overrides the file's own.
    fn read_records(_bytes: &[u8], _rules: Option<&str>) -> Result<Records> {
        Err(Error::input(format!("is no database, and {} has no other records", Self::NAME)))
    }

    /// Runs a contest's bot in this process, on standard input and output. The hidden command
    /// `host GAME` calls it, so that a [`Hosting`](crate::Hosting) can name our own program.
    fn serve_bot() -> Result<()> {
        Err(Error::input(format!("{} has no host of its own", Self::NAME)))
    }

    /// The work of `bench` for that player. Its counts are the same on every CPU.
    fn bench<'a>(
        _player: &crate::PlayerSpec,
        _resources: &Resources,
        _stop: &'a StopSignal,
    ) -> Result<Vec<BenchPart<'a>>> {
        Err(Error::input(format!("{} has no benchmark", Self::NAME)))
    }
}
