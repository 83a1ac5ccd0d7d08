//! Whether a meeting is long enough for the maps or openings that a tournament's file lists.

use std::collections::HashSet;

use tetrarch_arena::Schedule;
use tetrarch_core::{Seed, Setups};

use crate::TournamentConfig;

const SHOWN_MAPS: usize = 20;

/// How many different set-ups the file itself lists.
fn listed_count(config: &TournamentConfig, setups: &Setups) -> usize {
    match setups {
        Setups::Listed(list) if !config.maps.is_empty() || config.openings.is_some() => {
            HashSet::<_>::from_iter(list.iter().map(|setup| setup.text())).len()
        }
        _ => 0,
    }
}

/// The file's own number, or else both sides of every listed map.
pub(crate) fn games_per_pair(config: &TournamentConfig, setups: &Setups) -> u32 {
    let maps = if config.maps.is_empty() { 1 } else { listed_count(config, setups) };
    config.games_per_pair.unwrap_or(2 * maps as u32)
}

/// Tells what is listed and will not be played. The seed decides that, if it is settled.
pub(crate) fn notice(
    config: &TournamentConfig,
    setups: &Setups,
    games_per_pair: u32,
    seed: Option<Seed>,
) -> Option<String> {
    let covered = games_per_pair as usize / 2;
    let listed = listed_count(config, setups);
    let Setups::Listed(list) = setups else { return None };
    if covered >= listed {
        return None;
    }
    let kind = if config.maps.is_empty() { "openings" } else { "maps" };
    let left_out = match seed {
        _ if config.maps.is_empty() => String::new(),
        None => ", and the first run will draw which".to_owned(),
        Some(seed) => {
            let schedule = Schedule::new(setups, seed);
            let played = |game| schedule.scheduled(game).setup.text().to_owned();
            let played: HashSet<_> = (0..games_per_pair.into()).map(played).collect();
            let unplayed =
                config.maps.iter().zip(list).filter(|(_, it)| !played.contains(it.text()));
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
