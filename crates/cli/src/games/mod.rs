//! The games with alternating turns in a file that a user names: records, or a match's database.

mod describing;
mod openings;
mod stored;

use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;

use tetrarch_arena::Database;
use tetrarch_core::{Error, Result};
use tetrarch_files as files;
use tetrarch_records::{ReadItem, Reader, Record, Recorded};
use tetrarch_report::sanitize;

use crate::console;
use crate::flags::RulesFlags;
use crate::printing::counted;

pub(crate) use describing::{ending_text, facts, player_name, record_json};
pub(crate) use openings::openings;
pub(crate) use stored::replay_stored;

/// A file that is no record would otherwise fill the screen.
const MAX_NOTES: u64 = 10;
const MAX_ERRORS: u64 = 100;

#[derive(Clone, Copy)]
pub(crate) struct Games<'a> {
    path: &'a Path,
    rules: Option<&'a str>,
    variant: Option<&'a str>,
}

/// What became of a file's games.
#[derive(Default)]
pub(crate) struct ReadReport {
    name: String,
    pub done: u64,
    pub refused: u64,
    notes: u64,
    /// The latest error is held back, since a lone one is the command's own.
    last_error: Option<Error>,
}

impl ReadReport {
    fn note(&mut self, note: &str) {
        self.notes += 1;
        match self.notes {
            ..=MAX_NOTES => console::note(sanitize(&format!("note: {}: {note}", self.name))),
            _ if self.notes == MAX_NOTES + 1 => console::note("note: further notes are left out"),
            _ => {}
        }
    }

    fn show_last_error(&mut self) {
        if let Some(error) = self.last_error.take().filter(|_| self.refused <= MAX_ERRORS) {
            console::note(sanitize(&format!("error: {error}")));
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

impl<'a> Games<'a> {
    pub fn new(path: &'a Path, rules: &'a RulesFlags) -> Self {
        Self { path, rules: rules.rules.as_deref(), variant: rules.variant.as_deref() }
    }

    fn is_standard_input(self) -> bool {
        self.path == "-"
    }

    pub fn name(self) -> String {
        if self.is_standard_input() {
            "standard input".into()
        } else {
            self.path.display().to_string()
        }
    }

    /// Hands over all that the file holds, until `visit` breaks off. `id` is only a hint.
    fn scan<G: Recorded>(
        self,
        id: Option<u64>,
        visit: &mut dyn FnMut(ReadItem<G>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        if !self.is_standard_input() && Database::is_at(self.path) {
            files::add_input(self.path)?;
            return stored::scan(self.path, id, visit);
        }
        let input: Box<dyn Read> = if self.is_standard_input() {
            Box::new(std::io::stdin().lock())
        } else {
            Box::new(files::open(self.path)?)
        };
        let mut reader = Reader::new(input, Some(self.path).filter(|_| !self.is_standard_input()));
        if let Some(name) = self.rules {
            reader = reader.under_rules(name).map_err(|error| error.at("--rules"))?;
        }
        if let Some(name) = self.variant {
            reader = reader.in_variant(name).map_err(|error| error.at("--variant"))?;
        }
        for found in reader {
            if visit(found)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Hands over each good game, or the one numbered `id`. One that `visit` calls bad input is
    /// reported like a damaged one.
    pub fn each<G: Recorded>(
        self,
        id: Option<u64>,
        visit: &mut dyn FnMut(Record<G>) -> Result<ControlFlow<()>>,
    ) -> Result<ReadReport> {
        let mut account = ReadReport { name: self.name(), ..ReadReport::default() };
        let is_wanted = |found: Option<u64>| id.is_none() || found.is_none() || found == id;
        self.scan(id, &mut |found| {
            let mut flow = ControlFlow::Continue(());
            match found {
                ReadItem::Game(record) if is_wanted(Some(record.id)) => {
                    let place = record.id;
                    match visit(record) {
                        Err(error @ Error::Input(_)) => {
                            account.refuse(error.at(format_args!("game {place}")))
                        }
                        visited => (flow, account.done) = (visited?, account.done + 1),
                    }
                }
                ReadItem::Damaged(game, error) | ReadItem::Unsupported(game, error)
                    if is_wanted(game) =>
                {
                    account.refuse(error)
                }
                ReadItem::Note(note) if id.is_none() => account.note(&note),
                _ => {}
            }
            Ok(if id.is_some() && account.done + account.refused > 0 {
                ControlFlow::Break(())
            } else {
                flow
            })
        })?;
        if let Some(id) = id.filter(|_| account.done + account.refused == 0) {
            account.refuse(Error::input(format!("there is no game {id}")));
        }
        Ok(account)
    }

    /// The game numbered `id`, or the file's only one.
    pub fn one<G: Recorded>(self, id: Option<u64>) -> Result<Record<G>> {
        let mut records = Vec::new();
        let account = self.each(id, &mut |record| {
            records.push(record);
            Ok(if records.len() > 1 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        if records.len() > 1 {
            let cause = "holds several games; choose one with --id, as replay numbers them";
            return Err(Error::input(cause).at(self.name()));
        }
        account.conclude().map(|()| records.remove(0))
    }
}
