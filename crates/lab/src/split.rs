//! Keeping some openings or maps out of tuning, so that the check is on unseen ones.

use std::collections::BTreeSet;
use std::sync::Arc;

use tetrarch_core::{Result, Rulebook, Seed, Setup, Setups};

const HELD_OUT_EVERY: usize = 3;
/// A generator with a single set-up must still give something.
const MAX_DRAWS: u64 = 200;

fn hash(text: &str) -> u32 {
    crc32fast::hash(text.as_bytes())
}

/// The set-ups to tune on, and those to check on. A lone set-up is checked on the game's usual ones.
pub(crate) fn split(rulebook: &dyn Rulebook, setups: &Setups) -> Result<[Setups; 2]> {
    let Setups::Listed(list) = setups else {
        let is_held = |text: &str| (hash(text) as usize).is_multiple_of(HELD_OUT_EVERY);
        return Ok([keep(setups, move |text| !is_held(text)), keep(setups, is_held)]);
    };
    let texts: BTreeSet<_> =
        list.iter().map(|it| (hash(it.text()), it.text().to_owned())).collect();
    let is_alone = texts.len() == 1;
    let held: Arc<BTreeSet<_>> =
        Arc::new(texts.into_iter().step_by(HELD_OUT_EVERY).map(|(_, text)| text).collect());
    let [is_held, is_free] = [true, false].map(|wanted| {
        let held = Arc::clone(&held);
        move |text: &str| held.contains(text) == wanted
    });
    Ok(match is_alone {
        true => [setups.clone(), keep(&rulebook.default_setups()?, is_free)],
        false => [keep(setups, is_free), keep(setups, is_held)],
    })
}

fn keep(setups: &Setups, is_kept: impl Fn(&str) -> bool + Send + Sync + 'static) -> Setups {
    match setups.clone() {
        Setups::Listed(mut list) => {
            list.retain(|setup| is_kept(setup.text()));
            Setups::Listed(list)
        }
        Setups::Generated(generate) => Setups::Generated(Arc::new(move |seed| {
            let mut drawn = (0..MAX_DRAWS).map(|draw| generate(seed.child(draw)));
            drawn.find(|setup| is_kept(setup.text())).unwrap_or_else(|| generate(seed))
        })),
    }
}

/// `games`, or fewer if players that never vary would repeat themselves, which would make the error
/// bars look smaller than they are. A short list is taken to be meant for players that do vary.
pub(crate) fn without_repeats(games: u64, setups: &Setups) -> u64 {
    const SHORT_LIST: u64 = 100;
    match setups {
        Setups::Listed(list) => games.min(2 * (list.len() as u64).max(SHORT_LIST)),
        Setups::Generated(_) => games,
    }
}

/// Any one of the set-ups.
pub(crate) fn draw(setups: &Setups, seed: Seed) -> Arc<dyn Setup> {
    match setups {
        Setups::Listed(list) => Arc::clone(&list[(seed.child(0).0 % list.len() as u64) as usize]),
        Setups::Generated(generate) => generate(seed),
    }
}

/// A number that tells one collection of set-ups from another.
pub(crate) fn fingerprint(setups: &Setups) -> u32 {
    match setups {
        Setups::Listed(list) => {
            list.iter().fold(0, |sum, setup| sum.rotate_left(1) ^ hash(setup.text()))
        }
        Setups::Generated(generate) => hash(generate(Seed(0)).text()),
    }
}
