//! A repertoire from a file of games.

use tetrarch_core::{Error, Repertoire, Result};

use crate::{ReadItem, Reader, Recorded};

/// Reads every game with its variations. Any damage is an error, since a player would silently
/// leave the lines that were lost.
pub fn read_repertoire<G: Recorded>(bytes: &[u8]) -> Result<Repertoire> {
    let mut repertoire = Repertoire::default();
    for item in Reader::<G>::new(bytes, None) {
        match item {
            ReadItem::Game(record) => repertoire.add::<G>(&record, &mut |_| {})?,
            ReadItem::Damaged(_, error) | ReadItem::Unsupported(_, error) => return Err(error),
            ReadItem::Note(_) => {}
        }
    }
    if repertoire.is_empty() {
        return Err(Error::input(format!("holds no moves of {}", G::TITLE)));
    }
    Ok(repertoire)
}
