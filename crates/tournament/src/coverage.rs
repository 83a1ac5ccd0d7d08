//! The maps or openings of a tournament, and whether a meeting is long enough for all of them.

use std::collections::HashSet;
use std::sync::Arc;

use tetrarch_arena::Schedule;
use tetrarch_core::{Result, Rulebook, Seed, Setup, Setups};

use crate::TournamentConfig;

const SHOWN_MAPS: usize = 20;
/// Sets the seeds of the random maps apart from those of the games.
const RANDOM_MAPS_STREAM: u64 = u64::MAX - 1;

/// Where a tournament's games start, as its file says.
pub enum Starts {
    /// On these maps, each with its name, and on as many random ones as it asks for.
    Maps(Vec<(String, Arc<dyn Setup>)>),
    /// From its openings, or wherever the game's matches do.
    Other(Setups),
}

/// The same once the seed is known.
pub(crate) struct Coverage {
    pub setups: Setups,
    /// One for each of those, if they are maps that the file asks for.
    names: Vec<String>,
    /// How many different ones it lists.
    listed: usize,
}

impl Coverage {
    pub fn new(
        config: &TournamentConfig,
        rulebook: &dyn Rulebook,
        starts: Starts,
        seed: Seed,
    ) -> Result<Self> {
        let (names, setups) = match starts {
            Starts::Other(setups) => (Vec::new(), setups),
            Starts::Maps(mut maps) => {
                let fresh =
                    Schedule::new(&rulebook.default_setups()?, seed.child(RANDOM_MAPS_STREAM));
                maps.extend((0..config.random_maps.into()).map(|number: u64| {
                    (format!("random map {}", number + 1), fresh.scheduled(2 * number).setup)
                }));
                let (names, list) = maps.into_iter().unzip();
                (names, Setups::Listed(list))
            }
        };
        let listed = match &setups {
            Setups::Listed(list) if config.has_maps() || config.openings.is_some() => {
                HashSet::<_>::from_iter(list.iter().map(|setup| setup.text())).len()
            }
            _ => 0,
        };
        Ok(Self { setups, names, listed })
    }

    /// The file's own number, or else both sides of every listed map.
    pub fn games_per_pair(&self, config: &TournamentConfig) -> u32 {
        let maps = if config.has_maps() { self.listed } else { 1 };
        config.games_per_pair.unwrap_or(2 * maps as u32)
    }

    /// Tells what is listed and will not be played. The seed decides that, if it is settled.
    pub fn notice(&self, games_per_pair: u32, seed: Option<Seed>) -> Option<String> {
        let Self { setups, names, listed } = self;
        let covered = games_per_pair as usize / 2;
        let Setups::Listed(list) = setups else { return None };
        if covered >= *listed {
            return None;
        }
        let kind = if names.is_empty() { "openings" } else { "maps" };
        let left_out = match seed {
            _ if names.is_empty() => String::new(),
            None => ", and the first run will draw which".to_owned(),
            Some(seed) => {
                let schedule = Schedule::new(setups, seed);
                let played = |game| schedule.scheduled(game).setup.text().to_owned();
                let played: HashSet<_> = (0..games_per_pair.into()).map(played).collect();
                let unplayed = names.iter().zip(list).filter(|(_, it)| !played.contains(it.text()));
                let mut names = Vec::from_iter(unplayed.map(|(name, _)| name.as_str()));
                if names.len() > SHOWN_MAPS {
                    names.splice(SHOWN_MAPS.., ["others"]);
                }
                format!(", and these are left out: {}", names.join(", "))
            }
        };
        Some(format!(
            "{games_per_pair} games for each pair cover only {covered} of the {listed} {kind}{left_out}; \
            games_per_pair = {} would cover all",
            2 * listed
        ))
    }
}
