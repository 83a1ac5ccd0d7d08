//! The games in a file that a user names: records in any format, or a database.

use std::ops::ControlFlow;
use std::path::Path;

use tetrarch_arena::{Database, Selection};
use tetrarch_core::text::counted;
use tetrarch_core::{Error, GameRecord, Result};
use tetrarch_files as files;
use tetrarch_records::ReadItem;

use crate::adapter::ReadOptions;
use crate::entry::GameEntry;

/// A file that is no record would otherwise fill the screen.
const MAX_NOTES: u64 = 10;
const MAX_ERRORS: u64 = 100;

/// Hears a line for the user, which starts with `note:` or `error:`. It may hold a file's own text.
pub type Notify<'a> = &'a dyn Fn(&str);

/// A file of games, or standard input for `-`. Every game that it gives is checked, has its
/// [start](GameRecord::start), and has its opening among its moves.
#[derive(Clone)]
#[non_exhaustive]
pub struct GameFile<'a> {
    game: GameEntry,
    path: &'a Path,
    notify: Notify<'a>,
    /// Whether its records are played under the game's rules, whatever they say.
    pub overrides_rules: bool,
    /// Whether only results and details are wanted. Then a record may lack its start and moves.
    pub skips_moves: bool,
    /// Whether only the games of a database that were lost by a fault are wanted.
    pub selects_faults: bool,
}

/// What became of a file's games.
pub struct ReadReport<'a> {
    /// The games that were handed over.
    pub done: u64,
    /// The games, and other parts, that were damaged or refused.
    pub refused: u64,
    name: String,
    notify: Notify<'a>,
    notes: u64,
    /// The latest error is held back, since a lone one is the caller's own.
    last_error: Option<Error>,
}

impl ReadReport<'_> {
    pub(crate) fn note(&mut self, note: &str) {
        self.notes += 1;
        if self.notes <= MAX_NOTES {
            (self.notify)(&format!("note: {}: {note}", self.name));
        } else if self.notes == MAX_NOTES + 1 {
            (self.notify)("note: further notes are left out");
        }
    }

    fn show_last_error(&mut self) {
        if let Some(error) = self.last_error.take().filter(|_| self.refused <= MAX_ERRORS) {
            (self.notify)(&format!("error: {error}"));
        }
    }

    fn refuse(&mut self, error: Error) {
        self.show_last_error();
        self.refused += 1;
        self.last_error = Some(error.at(&self.name));
    }

    /// Fails unless there were games, and all were good.
    pub fn conclude(mut self) -> Result<()> {
        if self.refused == 0 && self.done == 0 {
            return Err(Error::input("holds no games").at(&self.name));
        } else if self.refused == 0 || self.refused == 1 && self.done == 0 {
            return self.last_error.map_or(Ok(()), Err);
        }
        self.show_last_error();
        let done = counted(self.done, "game");
        let refused = counted(self.refused, "error");
        Err(Error::input(format!("{done} done, and {refused}")).at(&self.name))
    }
}

/// Gives a game that no reader has checked its start, its opening and its result.
fn checked(game: &GameEntry, mut record: GameRecord) -> ReadItem {
    let id = record.id;
    let completed = game.start_of(&record).and_then(|mut start| {
        if let Some((beginning, opening)) = start.history() {
            start = beginning;
            let marks = record.logs.0.iter_mut().flat_map(|log| &mut log.marks);
            marks
                .filter_map(|mark| mark.on_move.as_mut())
                .for_each(|index| *index += opening.len());
            record.moves.splice(..0, opening);
        }
        record.start = Some(start.into());
        record.result = game.check(&record)?.result;
        Ok(record)
    });
    completed.map_or_else(|error| damaged(id, error), ReadItem::Game)
}

fn damaged(id: u64, error: Error) -> ReadItem {
    ReadItem::Damaged(Some(id), error.at(format_args!("game {id}")))
}

impl<'a> GameFile<'a> {
    /// Nothing is read yet.
    pub fn new(game: &GameEntry, path: &'a Path, notify: Notify<'a>) -> Self {
        Self {
            game: game.clone(),
            path,
            notify,
            overrides_rules: false,
            skips_moves: false,
            selects_faults: false,
        }
    }

    /// What messages call it.
    pub fn name(&self) -> String {
        files::input_name(self.path)
    }

    /// Whether it is a match's or a tournament's database.
    pub fn is_database(&self) -> bool {
        self.path != "-" && Database::is_at(self.path)
    }

    /// All that it holds. An error means that no more can be read. `id` is only a hint.
    pub fn items(&self, id: Option<u64>) -> Result<Box<dyn Iterator<Item = Result<ReadItem>>>> {
        let game = self.game.clone();
        if self.is_database() {
            files::add_input(self.path)?;
            let selection = match id {
                Some(id) => Selection::One(id.cast_signed()),
                None if self.selects_faults => Selection::Faults,
                None => Selection::All,
            };
            let games = Database::open(self.path, game.name())?.into_games(selection);
            return Ok(Box::new(games.map(move |found| match found? {
                (_, Ok(record)) => Ok(checked(&game, record)),
                (id, Err(error)) => Ok(damaged(id.cast_unsigned(), error)),
            })));
        }
        let options = ReadOptions {
            path: Some(self.path).filter(|path| *path != "-"),
            beside: &[],
            overrides_rules: self.overrides_rules,
            skips_moves: self.skips_moves,
        };
        let items = game.read(files::open_input(self.path)?, options);
        let items = items.map_err(|error| error.at(self.name()))?;
        let has_traces = game.profile().has_traces();
        Ok(Box::new(items.map(move |item| match item {
            ReadItem::Game(record) if has_traces && id.is_none_or(|id| id == record.id) => {
                Ok(checked(&game, record))
            }
            item => Ok(item),
        })))
    }

    pub(crate) fn new_report(&self) -> ReadReport<'a> {
        ReadReport {
            done: 0,
            refused: 0,
            name: self.name(),
            notify: self.notify,
            notes: 0,
            last_error: None,
        }
    }

    /// Hands over each good game, or the one numbered `id`. One that `visit` calls bad input is
    /// reported like a damaged one.
    pub fn each(
        &self,
        id: Option<u64>,
        visit: &mut dyn FnMut(GameRecord) -> Result<ControlFlow<()>>,
    ) -> Result<ReadReport<'a>> {
        let mut report = self.new_report();
        let is_wanted = |found: Option<u64>| id.is_none() || found.is_none() || found == id;
        for item in self.items(id)? {
            match item? {
                ReadItem::Game(record) if is_wanted(Some(record.id)) => {
                    let number = record.id;
                    match visit(record) {
                        Err(error @ Error::Input(_)) => {
                            report.refuse(error.at(format_args!("game {number}")))
                        }
                        visited => {
                            report.done += 1;
                            if visited?.is_break() {
                                break;
                            }
                        }
                    }
                }
                ReadItem::Damaged(game, error) | ReadItem::Unsupported(game, error)
                    if is_wanted(game) =>
                {
                    report.refuse(error)
                }
                ReadItem::Note(note) if id.is_none() => report.note(&note),
                _ => {}
            }
            if id.is_some() && report.done + report.refused > 0 {
                break;
            }
        }
        if let Some(id) = id.filter(|_| report.done + report.refused == 0) {
            report.refuse(Error::input(format!("there is no game {id}")));
        }
        Ok(report)
    }

    /// The game numbered `id`, or the file's only one.
    pub fn one(&self, id: Option<u64>) -> Result<GameRecord> {
        let mut records = Vec::new();
        let report = self.each(id, &mut |record| {
            records.push(record);
            Ok(if records.len() > 1 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        if records.len() > 1 {
            let cause = "holds several games; choose one with --id, as replay numbers them";
            return Err(Error::input(cause).at(self.name()));
        }
        report.conclude().map(|()| records.remove(0))
    }
}
