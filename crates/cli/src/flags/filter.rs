//! The flags that choose among games.

use clap::Args;
use tetrarch_app::{GameEntry, GameFilter, Years};
use tetrarch_core::{Error, Result, Side, quoted};

#[derive(Debug, Args)]
#[command(next_help_heading = "Choosing games")]
pub(crate) struct FilterFlags {
    /// Only this player's games, by the name or a part of it
    #[arg(long, value_name = "NAME")]
    pub player: Option<String>,

    /// The player's colour
    #[arg(long, visible_alias = "colour", value_name = "SIDE")]
    side: Option<String>,

    /// Only the games of events with this name, or with this in their names
    #[arg(long, value_name = "NAME")]
    event: Option<String>,

    /// Only the games of a year, or of years such as 2015-2021 or 2015-
    #[arg(long, alias = "years", value_name = "YEARS", allow_hyphen_values = true)]
    year: Option<Years>,
}

/// A side by its name, or by the start of that.
fn parse_side(game: &GameEntry, text: &str) -> Result<Side> {
    let sides = game.profile().sides;
    let typed = text.trim().to_lowercase();
    let is_it = |&side: &Side| !typed.is_empty() && sides[side].to_lowercase().starts_with(&typed);
    Side::BOTH.into_iter().find(is_it).ok_or_else(|| {
        let names = sides.join(" or ").to_lowercase();
        Error::input(format!("--side: expected {names}, not {}", quoted(text)))
    })
}

impl FilterFlags {
    pub fn side(&self, game: &GameEntry) -> Result<Option<Side>> {
        self.side.as_deref().map(|text| parse_side(game, text)).transpose()
    }

    /// Each flag but `--player`, and whether it was given.
    pub fn given(&self) -> [(&'static str, bool); 3] {
        let Self { side, event, year, .. } = self;
        [("--side", side.is_some()), ("--event", event.is_some()), ("--year", year.is_some())]
    }

    /// For a command in which a side means something by itself: whose moves count.
    pub fn filter_with_any_side(&self, game: &GameEntry) -> Result<GameFilter> {
        Ok(GameFilter {
            player: self.player.clone(),
            side: self.side(game)?,
            event: self.event.clone(),
            years: self.year.clone(),
        })
    }

    pub fn filter(&self, game: &GameEntry) -> Result<GameFilter> {
        if self.side.is_some() && self.player.is_none() {
            return Err(Error::input(
                "--side is one player's colour; name that player with --player",
            ));
        }
        self.filter_with_any_side(game)
    }
}
