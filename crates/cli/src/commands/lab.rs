//! What `tune` and `ablate` share.

use std::path::PathBuf;
use std::time::Duration;

use tetrarch_arena::Match;
use tetrarch_core::{Limit, Result};
use tetrarch_lab::{Budget, TunedPlayer};
use tetrarch_protocol::Entry;

use crate::console::Console;
use crate::flags::matches::{MatchFlags, MatchGame, add_inputs_of};

#[derive(Debug, clap::Args)]
pub(crate) struct Experiment {
    /// The player, built in or a guest, named as in match
    #[arg(long, value_name = "SPEC", default_value = "best")]
    player: Entry,

    /// Only these, between commas; a name may end in *
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub parameters: Vec<String>,

    /// A file that lists a guest's parameters, with lines such as: NAME = { min = 0, max = 10, start = 3, off = 0 }
    #[arg(long, value_name = "FILE")]
    ranges: Option<PathBuf>,

    /// About how long it may take in all, such as 30s, 10m or 1h [default: 8m]
    #[arg(long, value_name = "TIME", conflicts_with = "games", value_parser = Limit::parse_positive_time)]
    budget: Option<Duration>,

    /// Replace the files of an earlier run
    #[arg(long)]
    pub force: bool,
}

const DEFAULT_BUDGET: Duration = Duration::from_secs(8 * 60);

impl Experiment {
    pub fn budget(&self, games: Option<u64>) -> Budget {
        games.map_or(Budget::Time(self.budget.unwrap_or(DEFAULT_BUDGET)), Budget::Games)
    }

    /// The player, and a match like those that it and any opponent play.
    pub fn prepare<'a>(
        &self,
        match_game: &'a MatchGame,
        flags: &MatchFlags,
        opponent: Option<&Entry>,
        console: &Console,
    ) -> Result<(TunedPlayer, Match<'a>)> {
        let rulebook = match_game.game.rulebook();
        let subject = TunedPlayer::new(rulebook, self.player.clone(), self.ranges.as_deref())?;
        opponent.map_or(Ok(()), add_inputs_of)?;
        let opponent =
            opponent.map(|entry| TunedPlayer::new(rulebook, entry.clone(), None)).transpose()?;
        let mut template =
            flags.run.to_match(match_game, [self.player.clone(), self.player.clone()], console)?;
        // A guest may know no limit but time.
        if subject.is_built_in && opponent.is_none_or(|opponent| opponent.is_built_in) {
            template.conditions.default_limit = Limit::Nodes(rulebook.few_nodes());
        }
        Ok((subject, template))
    }

    /// A name for files, such as `loa-classic-tuned`.
    pub fn stem(&self, match_game: &MatchGame, what: &str) -> String {
        let name = self.player.built_in().map_or("bot", |spec| spec.name());
        format!("{}-{name}-{what}", match_game.game.rulebook().game())
    }
}

/// Ctrl-C can fail a player that is starting, and that is no error.
pub(crate) fn unless_interrupted(result: Result<()>, console: &Console) -> Result<()> {
    if console.was_interrupted() { Ok(()) } else { result }
}
