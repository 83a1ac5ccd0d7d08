//! A match's games as records.

use std::ops::ControlFlow;
use std::path::Path;

use tetrarch_arena::{Database, GameRecord, Selection};
use tetrarch_core::{Alternating, Error, Game, History, Reason, Referee, Result};
use tetrarch_records::{EndReason, Ending, ReadItem, Record, Recorded};

/// A stored game with its opening, as the rules replay it.
pub(crate) fn replay_stored<G: Game>(stored: &GameRecord) -> Result<History<G>> {
    let rulebook = Alternating::<G>::default().under_rules(&stored.rules)?;
    let mut history = rulebook.parse_opening(&stored.setup)?;
    for (number, step) in (history.moves().len() + 1..).zip(&stored.moves) {
        let step = G::parse_legal_move(history.position(), &step.name);
        history.play(step.map_err(|error| error.at(format!("move {number}")))?);
    }
    let outcome = history.outcome().map(|outcome| (outcome.winner, Some(outcome.score)));
    if stored.result.forfeit.is_none()
        && outcome != Some((stored.result.winner, stored.result.score))
    {
        return Err(Error::input("its moves do not give its result"));
    }
    Ok(history)
}

fn record<G: Game>(id: u64, stored: GameRecord) -> Result<Record<G>> {
    let history = replay_stored::<G>(&stored)?;
    let mut record = Record::new(history.start().clone(), history.moves().to_vec(), &stored.rules);
    let manner = match stored.result.forfeit.as_ref().map(|fault| fault.forfeit.reason) {
        None => EndReason::Stated,
        Some(Reason::Resigned) => EndReason::Resigned,
        Some(Reason::Time) => EndReason::Time,
        Some(_) => EndReason::Forfeit,
    };
    if !stored.result.is_void() {
        record.ending.get_or_insert(Ending::new(stored.result.winner, manner));
    }
    record.id = id;
    record.details.players = stored.players;
    record.details.date = stored.date;
    Ok(record)
}

pub(super) fn scan<G: Recorded>(
    path: &Path,
    id: Option<u64>,
    visit: &mut dyn FnMut(ReadItem<G>) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let selection = id.map_or(Selection::All, |id| Selection::One(id.cast_signed()));
    // Only an error ends the database's walk early.
    let mut is_broken_off = false;
    let walked = Database::open(path, G::NAME)?.for_each_game(selection, |id, stored| {
        let id = id.cast_unsigned();
        let damaged =
            |error: Error| ReadItem::Damaged(Some(id), error.at(format_args!("game {id}")));
        is_broken_off = visit(record(id, stored).map_or_else(damaged, ReadItem::Game))?.is_break();
        if is_broken_off { Err(Error::input("broken off")) } else { Ok(()) }
    });
    if is_broken_off { Ok(()) } else { walked }
}
