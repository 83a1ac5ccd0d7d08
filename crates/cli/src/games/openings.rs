//! A file of games as the openings of a match.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;

use tetrarch_core::{Alternating, Error, Result, Rulebook, Setups};
use tetrarch_records::{ReadItem, Recorded};

use super::{Games, ReadReport};
use crate::printing::counted;

const MAX_OPENINGS: usize = 1_000_000;
/// How much of a whole game is its opening.
const USUAL_PLIES: usize = 8;

/// Unlike other commands, a match does not start on a file with a damaged game: it would be
/// another match than was meant.
pub(crate) fn openings<G: Recorded>(
    path: &Path,
    rulebook: Alternating<G>,
    plies: Option<usize>,
) -> Result<Setups> {
    let games = Games { path, rules: None, variant: Some(rulebook.variant().name) };
    let mut account = ReadReport { name: games.name(), ..ReadReport::default() };
    let mut setups = BTreeMap::new();
    let mut shortened = 0;
    let refused = |error: Error| error.at(games.name());
    games.scan::<G>(None, &mut |found| {
        match found {
            ReadItem::Game(mut record) => {
                let is_whole = plies.is_none() && record.ending.is_some();
                shortened += u64::from(is_whole);
                let usual = USUAL_PLIES.min(record.moves().len().saturating_sub(1));
                record.truncate(plies.unwrap_or(if is_whole { usual } else { usize::MAX }));
                let is_usual_start = record.start().to_string() == rulebook.variant().start;
                let text = if is_usual_start {
                    G::transcript(record.moves())
                } else {
                    record.position().to_string()
                };
                let setup = rulebook.parse_setup(&text);
                let setup =
                    setup.map_err(|error| refused(error.at(format_args!("game {}", record.id))))?;
                setups.insert(setup.text().to_owned(), setup);
            }
            ReadItem::Damaged(_, error) => return Err(refused(error)),
            ReadItem::Unsupported(_, error) => account.note(&format!("{error}, so it is left out")),
            ReadItem::Note(note) => account.note(&note),
        }
        let too_many = || refused(Error::input(format!("holds more than {MAX_OPENINGS} openings")));
        (setups.len() <= MAX_OPENINGS).then_some(ControlFlow::Continue(())).ok_or_else(too_many)
    })?;
    if shortened > 0 {
        let games = counted(shortened, "whole game");
        account.note(&format!("{games} cut to {USUAL_PLIES} plies; --opening-plies changes that"));
    }
    if setups.is_empty() {
        return Err(refused(Error::input("holds no openings")));
    }
    Ok(Setups::Listed(setups.into_values().collect()))
}
