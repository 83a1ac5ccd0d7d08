//! The flags of `match`, and the match that they describe.

use std::path::PathBuf;

use tetrarch_arena::{EloModel, Match, Sprt};
use tetrarch_core::{Error, Result};
use tetrarch_protocol::Entry;

use crate::console::Console;
use crate::flags::matches::{MatchFlags, MatchGame};
use crate::flags::{GameName, MAX_GAMES, game_count};

const EXAMPLES: &str = "\
A player is built in, as best or best:level=3, or is any program, as in
  'ugi:./engine --flag'   'json:python3 bot.py'   'gtp,time=1s:gtp-rhino'
  'nboard,depth=14,cwd=FOLDER,option.NAME=VALUE:./ntest x'
or is a bot's file, folder or archive, as in bot.py, team.zip, path/myTeam.py
or path/mybot.js:runtime=node.
With no limit, players take 100ms a move, and a contest's bots get its clocks.
Built-in players use one thread.";

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Model {
    Logistic,
    Normalized,
}

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("one_game").args(["from", "debug"]).multiple(true)
    .conflicts_with_all(["games", "sprt", "html", "cluster", "no_notes"]))]
pub(crate) struct MatchArguments {
    #[command(flatten)]
    game: GameName,

    /// The player to be judged; the score is told from its side
    pub(super) a: Entry,

    /// Its opponent. With --from, recorded or none repeats that side's moves
    #[arg(required_unless_present = "from")]
    pub(super) b: Option<Entry>,

    /// Games to play, in pairs that swap sides [default: 100, or as many as --sprt needs]
    #[arg(long, value_name = "N", value_parser = game_count())]
    games: Option<u64>,

    /// Keep every game in this SQLite file, and play only those that it lacks
    #[arg(long, value_name = "FILE")]
    pub(super) db: Option<PathBuf>,

    /// Keep each player's notes on its moves too, such as its score and line [default on maps]
    #[arg(long, requires = "db")]
    notes: bool,

    /// Keep no notes
    #[arg(long, requires = "db", conflicts_with = "notes")]
    no_notes: bool,

    /// Write the result, with plots, as one page
    #[arg(long, value_name = "FILE")]
    pub(super) html: Option<PathBuf>,

    /// Replace that page if it exists
    #[arg(long, requires = "html")]
    pub(super) force: bool,

    /// Play a game of this database or file again, and say where it first departs
    #[arg(long, value_name = "FILE", help_heading = "One game")]
    #[arg(conflicts_with_all = ["names", "openings", "move_limit", "seed"])]
    pub(super) from: Option<PathBuf>,

    /// That game's number, as replay lists them
    #[arg(long, value_name = "N", help_heading = "One game", requires = "from")]
    pub(super) id: Option<u64>,

    /// Play one game with no clocks, with guests' prints shown, and breakpoint() and pdb working
    #[arg(long, help_heading = "One game", conflicts_with = "sandbox")]
    pub(super) debug: bool,

    /// A's side [default: the one that it had, or the first]
    #[arg(long, value_name = "NAME", help_heading = "One game", requires = "one_game")]
    pub(super) side: Option<String>,

    /// Play until it is clear whether A's lead is nearer ELO0 or ELO1 [default: 0,10]
    #[arg(long, value_name = "ELO0,ELO1", help_heading = "Sequential test")]
    #[arg(num_args = 0..=1, default_missing_value = "0,10", value_parser = parse_bounds)]
    sprt: Option<[f64; 2]>,

    /// The kind of Elo that the bounds are in
    #[arg(long, value_name = "MODEL", help_heading = "Sequential test", requires = "sprt")]
    #[arg(value_enum, ignore_case = true, default_value = "logistic")]
    sprt_model: Model,

    /// The chance of accepting ELO1 wrongly
    #[arg(long, help_heading = "Sequential test", requires = "sprt", default_value_t = 0.05)]
    alpha: f64,

    /// The chance of accepting ELO0 wrongly
    #[arg(long, help_heading = "Sequential test", requires = "sprt", default_value_t = 0.05)]
    beta: f64,

    #[command(flatten)]
    pub flags: MatchFlags,
}

fn parse_bounds(text: &str) -> Result<[f64; 2]> {
    let bounds = text.trim().trim_matches(['[', ']']).split_once(',');
    let bounds =
        bounds.and_then(|(low, high)| Some([low.trim().parse().ok()?, high.trim().parse().ok()?]));
    bounds.ok_or_else(|| Error::input("write two numbers of Elo, as in 0,20"))
}

impl MatchArguments {
    pub(super) fn players(&self) -> [Entry; 2] {
        [self.a.clone(), self.b.clone().expect("only --from needs no opponent")]
    }

    pub(super) fn to_match<'a>(
        &self,
        match_game: &'a MatchGame,
        console: &Console,
    ) -> Result<Match<'a>> {
        let model = match self.sprt_model {
            Model::Logistic => EloModel::Logistic,
            Model::Normalized => EloModel::Normalized,
        };
        let sprt = self.sprt.map(|bounds| Sprt::new(model, bounds, self.alpha, self.beta));

        let mut matchup = self.flags.run.to_match(match_game, self.players(), console)?;
        matchup.sprt = sprt.transpose().map_err(|error| error.at("--sprt"))?;
        matchup.games = self.games.or(self.sprt.and(Some(MAX_GAMES))).unwrap_or(matchup.games);
        matchup.keeps_notes =
            self.notes || match_game.game.profile().maps.is_some() && !self.no_notes;
        Ok(matchup)
    }
}
