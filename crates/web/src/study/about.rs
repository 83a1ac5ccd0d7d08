//! What a record says besides its moves, as the page keeps it.

use serde::{Deserialize, Serialize};
use tetrarch_app::GameEntry;
use tetrarch_core::{BySide, Details, GameRecord, GameResult, Reason, Side, Termination};

use crate::replay::ending;

/// No game has a greater one, and a score could not hold it.
const MAX_MARGIN: u32 = 8999;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct About {
    players: BySide<String>,
    ratings: BySide<String>,
    date: String,
    event: String,
    site: String,
    round: String,
    title: String,
    /// The format that the tags belong to.
    format: Option<String>,
    tags: Vec<(String, String)>,
    pub result: Option<StatedResult>,
}

/// A result that the board does not show.
#[derive(Serialize, Deserialize)]
pub(super) struct StatedResult {
    /// The side's index, or none for a draw.
    winner: Option<usize>,
    margin: Option<u32>,
    reason: String,
    /// In words, for the page to show.
    text: Option<String>,
}

impl About {
    pub fn of(game: &GameEntry, record: &GameRecord) -> Self {
        let details = record.details.clone();
        Self {
            players: details.players,
            ratings: details.ratings,
            date: details.date,
            event: details.event,
            site: details.site,
            round: details.round,
            title: details.title,
            format: details.format.map(str::to_owned),
            tags: details.tags,
            result: StatedResult::of(game, &record.result),
        }
    }

    pub fn into_details(self, game: &GameEntry) -> Details {
        let format = self.format.and_then(|name| game.format(&name).ok());
        Details {
            players: self.players,
            ratings: self.ratings,
            date: self.date,
            event: self.event,
            site: self.site,
            round: self.round,
            title: self.title,
            format: format.map(|format| format.name()),
            tags: self.tags,
            ..Details::default()
        }
    }
}

impl StatedResult {
    fn of(game: &GameEntry, result: &GameResult) -> Option<Self> {
        (result.termination == Termination::Stated).then(|| Self {
            winner: result.winner.map(Side::index),
            margin: result.winner.and(result.lead()).map(i32::unsigned_abs),
            reason: result.reason().to_owned(),
            text: ending(game, result),
        })
    }

    pub fn result(&self) -> GameResult {
        const FORFEITS: [Reason; 3] = [Reason::Resigned, Reason::Time, Reason::Unspecified];
        let winner = self.winner.and_then(|index| Side::BOTH.get(index).copied());
        let sign = if winner == Some(Side::Second) { -1 } else { 1 };
        let margin = self.margin.filter(|&margin| margin <= MAX_MARGIN);
        let forfeit = FORFEITS.into_iter().find(|known| known.name() == self.reason);
        GameResult::stated(winner, margin.map(|margin| sign * margin.cast_signed()), forfeit)
    }
}
