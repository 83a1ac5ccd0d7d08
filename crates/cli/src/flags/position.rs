//! The flags that say where a game starts.

use std::path::PathBuf;

use clap::Args;
use tetrarch_core::{Error, History, Result, Rulebook, Setup, Simultaneous, Spectacle};
use tetrarch_records::Recorded;

use super::{RulesFlags, refuse_flags};
use crate::games::Games;
use crate::printing::names;

#[derive(Debug, Args)]
pub(crate) struct PositionFlags {
    /// The position to start from [default: the variant's start]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, conflicts_with = "variant")]
    position: Option<String>,

    /// Start where a recorded game ends: a file in any format, or - for standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "map"])]
    from: Option<PathBuf>,

    /// Which game of that file, if it holds several
    #[arg(long, value_name = "N", requires = "from")]
    id: Option<u64>,

    /// Start after only this many of its moves, passes included
    #[arg(long, value_name = "N", requires = "from")]
    ply: Option<usize>,

    /// Moves to play from there, such as f5d6c3, 'b1-b3 a2-c2' or 'EN TT'
    #[arg(long, value_name = "TEXT")]
    moves: Option<String>,

    /// The map to start from: for fruit a board's number or file; for capture a .lay file, RANDOM<seed>, harbour, cloister, orchard or yard
    #[arg(long, value_name = "MAP", conflicts_with = "position")]
    pub map: Option<String>,

    #[command(flatten)]
    pub rules: RulesFlags,
}

impl PositionFlags {
    pub fn is_set_up(&self) -> bool {
        self.position.is_some() || self.moves.is_some() || self.from.is_some()
    }

    /// The game from the place that these flags give, with A's seat as the one to be shown.
    pub fn on_map<G: Simultaneous>(&self) -> Result<(G, Box<dyn Spectacle>)> {
        refuse_flags(G::NAME, &[("--from", self.from.is_some())])?;
        let rulebook = self.rules.map_game::<G>(None)?;
        let map = self.map.as_deref().map(|name| rulebook.map(name)).transpose()?;
        let start =
            self.position.as_deref().or(map.as_deref().map(Setup::text)).unwrap_or_default();
        rulebook.after(start, "").map_err(|error| error.at("--position"))?;
        let game = rulebook.after(start, self.moves.as_deref().unwrap_or_default());
        Ok((rulebook, game.map_err(|error| error.at("--moves"))?))
    }

    pub fn refuse(&self, game: &str) -> Result<()> {
        let position = self.position.is_some();
        let moves = self.moves.is_some();
        refuse_flags(
            game,
            &[("--position", position), ("--moves", moves), ("--from", self.from.is_some())],
        )
    }

    /// The game before `--moves`.
    fn beginning<G: Recorded>(&self) -> Result<History<G>> {
        refuse_flags(G::NAME, &[("--map", self.map.is_some())])?;
        let rulebook = self.rules.rulebook::<G>()?;
        let Some(path) = &self.from else {
            let given = self.position.as_deref().map(|text| rulebook.parse_position(text));
            let start = given.transpose().map_err(|error| error.at("--position"))?;
            return Ok(History::new(start.unwrap_or_else(|| rulebook.start()), &[]));
        };
        let record = Games::new(path, &self.rules).one::<G>(self.id)?;
        let moves = record.moves().get(..self.ply.unwrap_or(record.moves().len()));
        let too_far =
            || Error::input(format!("--ply: the game has {} moves", record.moves().len()));
        // Play goes on under the command's rules, which a guest is told, and not under the file's.
        let start = G::under_rules(record.start().clone(), rulebook.rules());
        let history = History::parse(start, &names(moves.ok_or_else(too_far)?).join(" "));
        history.map_err(|error| error.at(format_args!("--from, under {} rules", rulebook.rules())))
    }

    pub fn history<G: Recorded>(&self) -> Result<History<G>> {
        let mut history = self.beginning::<G>()?;
        let played = G::play_moves(history.position(), self.moves.as_deref().unwrap_or_default());
        played
            .map_err(|error| error.at("--moves"))?
            .1
            .into_iter()
            .for_each(|step| history.play(step));
        Ok(history)
    }

    pub fn position<G: Recorded>(&self) -> Result<G::Position> {
        Ok(self.history::<G>()?.position().clone())
    }
}
