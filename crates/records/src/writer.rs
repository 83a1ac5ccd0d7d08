//! Writing games one at a time, with a count of what the format could not hold.

use std::collections::BTreeMap;

use tetrarch_core::{GameRecord, Result};

use crate::losses::Losses;
use crate::{Format, Recorded, TypedRecord, ggf, lines, pgn, sgf, wthor};

/// A file could have endlessly many different tags.
const MAX_KINDS_OF_LOSS: usize = 40;

/// Turns games into the bytes of one file: its [`header`](Self::header), and then each game's.
pub struct Writer {
    format: Format,
    archive: Option<wthor::WthorWriter>,
    lost: BTreeMap<String, u64>,
    unread: BTreeMap<&'static str, u64>,
}

impl Writer {
    /// A writer of one of the game's [formats](Recorded::FORMATS).
    pub fn new(format: Format) -> Self {
        let archive = (format == Format::Wthor).then(wthor::WthorWriter::new);
        Self { format, archive, lost: BTreeMap::new(), unread: BTreeMap::new() }
    }

    /// The bytes of one game, or why the format cannot hold it at all.
    pub fn add<G: Recorded>(&mut self, record: &GameRecord) -> Result<Vec<u8>> {
        let mut losses = Losses::new(self.format);
        let mut notes = record.moves.iter().filter_map(|played| played.notes.as_ref());
        losses.when(
            notes.any(|notes| notes.keys().any(|key| key != "score")),
            "players' notes besides scores",
        );
        losses.when(
            record.logs.iter().any(|log| !log.errors.is_empty() || !log.stdout.is_empty()),
            "players' logs",
        );
        losses.when(
            record.result.fault().is_some_and(|fault| !fault.forfeit.detail.is_empty()),
            "what a player did wrong",
        );
        let record = &TypedRecord::<G>::from_record(record)?;
        let bytes = match (&mut self.archive, self.format) {
            (Some(archive), _) => archive.add(record, &mut losses)?,
            (_, Format::Obf | Format::Fen) => {
                lines::write_position(record, self.format, &mut losses).into()
            }
            (_, Format::Pgn) => pgn::write(record, &mut losses).into(),
            (_, Format::Sgf | Format::SgfSquares) => {
                sgf::write(record, self.format, &mut losses).into()
            }
            (_, Format::Ggf) => ggf::write(record, &mut losses).into(),
            (_, Format::Moves | Format::Wthor) => lines::write_moves(record, &mut losses).into(),
        };
        for what in losses.lost {
            let has_room = self.lost.len() < MAX_KINDS_OF_LOSS || self.lost.contains_key(&what);
            let is_named = has_room || !what.starts_with("the tag ");
            *self
                .lost
                .entry(if is_named { what } else { "further tags".to_owned() })
                .or_default() += 1;
        }
        record.details.unread.iter().for_each(|what| *self.unread.entry(what).or_default() += 1);
        Ok(bytes)
    }

    /// What stands before the games so far. Its length never changes, and in text it is empty.
    pub fn header(&self) -> Vec<u8> {
        self.archive.as_ref().map(wthor::WthorWriter::header).unwrap_or_default()
    }

    /// The files that belong beside this one, each with its extension.
    pub fn name_files(&self) -> Vec<(&'static str, Vec<u8>)> {
        self.archive.as_ref().map(wthor::WthorWriter::name_files).unwrap_or_default()
    }

    /// What the format could not hold, each with the number of games that lost it.
    pub fn lost(&self) -> impl Iterator<Item = (&str, u64)> {
        self.lost.iter().map(|(what, &games)| (what.as_str(), games))
    }

    /// The same for what is never read, such as komi.
    pub fn unread(&self) -> impl Iterator<Item = (&str, u64)> {
        self.unread.iter().map(|(&what, &games)| (what, games))
    }
}
