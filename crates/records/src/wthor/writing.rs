//! Writing a file of games, and the two of their names.

use tetrarch_core::{Error, Result};

use super::names::{NameTable, PLAYERS, TOURNAMENTS};
use super::{GAME_BYTES, Header, THEORETICAL_EMPTIES, THEORETICAL_SCORE};
use crate::dialect::variant_starting;
use crate::losses::{Losses, Part};
use crate::{EndReason, FileResult, Recorded, TypedRecord, date};

pub(crate) struct WthorWriter {
    header: Header,
    players: NameTable,
    tournaments: NameTable,
}

/// Black's count. Every game must have one.
fn score<G: Recorded>(record: &TypedRecord<G>, losses: &mut Losses) -> u8 {
    let points = G::POINTS.unwrap_or(0);
    let Some(ending) = record.ending else {
        losses.when(true, "the lack of a result (Black's discs so far stand for one)");
        return G::standing(record.position())[0] as u8;
    };
    let counts = ending.counts(points);
    losses.when(
        counts.is_none() || !matches!(ending.manner, EndReason::Finished | EndReason::Stated),
        "how games ended",
    );
    counts
        .or(FileResult { margin: Some(points), ..ending }.counts(points))
        .map_or(0, |it| it[0] as u8)
}

impl WthorWriter {
    pub fn new() -> Self {
        let header = Header { size: 8, ..Header::default() };
        Self { header, players: NameTable::new(PLAYERS), tournaments: NameTable::new(TOURNAMENTS) }
    }

    pub fn add<G: Recorded>(
        &mut self,
        record: &TypedRecord<G>,
        losses: &mut Losses,
    ) -> Result<Vec<u8>> {
        if variant_starting::<G>(record.start()).is_none() {
            return Err(Error::input("WTHOR cannot hold a game from a set position"));
        }
        let details = &record.details;
        losses.details(details, &[Part::Names, Part::Date, Part::Event]);
        losses.annotations(record, &[]);
        let tag = |key| {
            losses.own_tags(details).find(|it| it.0 == key).and_then(|it| it.1.parse::<u8>().ok())
        };
        let theory = tag(THEORETICAL_SCORE);
        let empties = tag(THEORETICAL_EMPTIES).unwrap_or(0);
        let year = date::year(&details.date).unwrap_or(0);
        if self.header.games == 0 {
            self.header.year = year;
            self.header.solved_empties = empties;
        }
        let is_held = year == self.header.year
            && (details.date.is_empty() || year > 0 && details.date.len() == 4);
        losses.when(!is_held, "dates (the first game's year stands for all)");
        losses
            .when(empties != self.header.solved_empties, "theoretical scores of different depths");
        self.header.games =
            self.header.games.checked_add(1).ok_or_else(|| Error::input("WTHOR is full"))?;

        let mut bytes = self.tournaments.place(&details.event, losses).to_le_bytes().to_vec();
        bytes.extend(
            details.players.iter().flat_map(|name| self.players.place(name, losses).to_le_bytes()),
        );
        let score = score(record, losses);
        bytes.extend([score, theory.unwrap_or(score)]);
        let squares = G::transcript(record.moves());
        bytes.extend(
            squares.as_bytes().chunks(2).map(|name| 10 * (name[1] - b'0') + (name[0] - b'a' + 1)),
        );
        bytes.resize(GAME_BYTES, 0);
        Ok(bytes)
    }

    pub fn header(&self) -> Vec<u8> {
        self.header.bytes()
    }

    pub fn name_files(&self) -> Vec<(&'static str, Vec<u8>)> {
        [&self.players, &self.tournaments].map(|names| (names.kind.extension, names.file())).into()
    }
}
