//! The rules, and the openings or maps, that a tournament's file names.

use std::path::Path;

use tetrarch_arena::parse_setups;
use tetrarch_core::{Alternating, Error, MapGame, Result, Rulebook, Setups};
use tetrarch_records::Recorded;
use tetrarch_tournament::TournamentConfig;
use tetrarch_web::PageGame;

use crate::games;
use crate::input_files::parse_file;

pub(crate) type ConfigureGame = fn(&TournamentConfig) -> Result<TournamentGame>;

/// What a tournament needs of a game that its file may name.
pub(crate) struct TournamentSupport {
    pub name: &'static str,
    pub configure: ConfigureGame,
    pub page_game: fn() -> PageGame,
}

pub(crate) struct TournamentGame {
    pub rulebook: Box<dyn Rulebook>,
    pub setups: Setups,
}

fn refuse(config: &TournamentConfig, keys: &[(&str, bool)]) -> Result<()> {
    let given = keys.iter().find(|(_, is_given)| *is_given);
    given.map_or(Ok(()), |(key, _)| {
        Err(config.blame(key, Error::input(format!("does not apply to {}", config.game))))
    })
}

/// The set-ups of `openings`, where `read` reads a file.
fn openings(
    config: &TournamentConfig,
    rulebook: &dyn Rulebook,
    read: impl FnOnce(&Path) -> Result<Setups>,
) -> Result<Setups> {
    match &config.openings {
        None => rulebook.default_setups(),
        Some(path) if path == "none" => Ok(Setups::Listed(vec![rulebook.parse_setup("")?])),
        Some(path) => {
            read(&Path::new(".").join(path)).map_err(|error| config.blame("openings", error))
        }
    }
}

impl TournamentGame {
    pub fn alternating<G: Recorded>(config: &TournamentConfig) -> Result<Self> {
        refuse(
            config,
            &[("maps", !config.maps.is_empty()), ("move_limit", config.move_limit.is_some())],
        )?;
        let mut rulebook = Alternating::<G>::default();
        if let Some(name) = &config.rules {
            rulebook = rulebook.under_rules(name).map_err(|error| config.blame("rules", error))?;
        }
        if let Some(name) = &config.variant {
            rulebook = rulebook.in_variant(name).map_err(|error| config.blame("variant", error))?;
        }
        let setups = openings(config, &rulebook, |path| {
            games::openings(path, rulebook, config.opening_plies)
        })?;
        Ok(Self { rulebook: Box::new(rulebook), setups })
    }

    pub fn on_maps<G: MapGame + 'static>(config: &TournamentConfig) -> Result<Self> {
        refuse(
            config,
            &[
                ("variant", config.variant.is_some()),
                ("opening_plies", config.opening_plies.is_some()),
            ],
        )?;
        G::configured(config.rules.as_deref(), None)
            .map_err(|error| config.blame("rules", error))?;
        let game = G::configured(config.rules.as_deref(), config.move_limit)
            .map_err(|it| config.blame("move_limit", it))?;
        let setups = if config.maps.is_empty() {
            openings(config, &game, |path| parse_file(path, |text| parse_setups(&game, text)))?
        } else {
            let maps = config.maps.iter().map(|name| game.map(name)).collect::<Result<_>>();
            Setups::Listed(maps.map_err(|error| config.blame("maps", error))?)
        };
        Ok(Self { rulebook: Box::new(game), setups })
    }
}
