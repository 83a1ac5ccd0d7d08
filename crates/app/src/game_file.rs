//! The games in a file that a user names: records in any format, or a database.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tetrarch_core::text::counted;
use tetrarch_core::{Details, Error, GameRecord, Result, StopSignal};
use tetrarch_files as files;
use tetrarch_records::ReadItem;

use crate::entry::GameEntry;
use crate::filter::{GameFilter, GameSelection, normal_form, year_of};
use crate::sources::{SourceReader, find_sources, is_database};

/// A file that is no record would otherwise fill the screen.
const MAX_NOTES: u64 = 10;
const MAX_ERRORS: u64 = 100;

/// Hears a line for the user, which starts with `note:` or `error:`. It may hold a file's own text.
pub type Notify<'a> = &'a dyn Fn(&str);

/// A file or a folder of games, or standard input for `-`. Every game that it gives is checked, has its
/// [start](GameRecord::start), and has its opening among its moves.
#[derive(Clone)]
#[non_exhaustive]
pub struct GameFile<'a> {
    game: GameEntry,
    pub(crate) paths: Vec<PathBuf>,
    notify: Notify<'a>,
    /// What a pipe held, if it has had to be read ahead.
    contents: Option<Arc<[u8]>>,
    selection: Option<GameSelection>,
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
    /// The good games that a filter has left out.
    passed_over: u64,
    name: String,
    /// Whether each error and note names a file of its own.
    has_several_files: bool,
    notify: Notify<'a>,
    notes: u64,
    /// The latest error is held back, since a lone one is the caller's own.
    last_error: Option<Error>,
}

impl ReadReport<'_> {
    pub(crate) fn note(&mut self, note: &str) {
        self.notes += 1;
        if self.notes <= MAX_NOTES {
            let place = if self.has_several_files { "" } else { &format!("{}: ", self.name) };
            (self.notify)(&format!("note: {place}{note}"));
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
        self.last_error = Some(if self.has_several_files { error } else { error.at(&self.name) });
    }

    /// Fails unless there were games, and all were good.
    pub fn conclude(mut self) -> Result<()> {
        if self.refused == 0 && self.done == 0 {
            let cause = match self.passed_over {
                0 => "holds no games".to_owned(),
                games => format!("the filter leaves none of {}", counted(games, "game")),
            };
            return Err(Error::input(cause).at(&self.name));
        } else if self.refused == 0 || self.refused == 1 && self.done == 0 {
            return self.last_error.map_or(Ok(()), Err);
        }
        self.show_last_error();
        let done = counted(self.done, "game");
        let refused = counted(self.refused, "error");
        Err(Error::input(format!("{done} done, and {refused}")).at(&self.name))
    }
}

impl<'a> GameFile<'a> {
    /// Nothing is read yet.
    pub fn new(game: &GameEntry, path: &Path, notify: Notify<'a>) -> Self {
        Self::of_paths(game, &[path.to_owned()], notify)
    }

    /// The games of several files and folders, which are numbered straight through.
    pub fn of_paths(game: &GameEntry, paths: &[PathBuf], notify: Notify<'a>) -> Self {
        Self {
            game: game.clone(),
            paths: paths.to_vec(),
            notify,
            contents: None,
            selection: None,
            overrides_rules: false,
            skips_moves: false,
            selects_faults: false,
        }
    }

    /// Its one file, unless it has several or is a folder.
    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.paths[..] {
            [path] if !path.is_dir() || self.game.profile().has_traces() => Some(path),
            _ => None,
        }
    }

    /// What messages call it.
    pub fn name(&self) -> String {
        match &self.paths[..] {
            [path] => files::input_name(path),
            paths => counted(paths.len() as u64, "file"),
        }
    }

    /// Whether it is a match's or a tournament's database.
    pub fn is_database(&self) -> bool {
        self.path().is_some_and(is_database)
    }

    /// Fails if the command writes one of its files, and keeps it from claiming any.
    pub fn mark_as_input(&self) -> Result<()> {
        let mut sources = find_sources(&self.paths)?.into_iter().filter(|it| it.path != *"-");
        sources.try_for_each(|source| files::add_input(&source.path))
    }

    pub(crate) fn reader(&self) -> SourceReader {
        SourceReader {
            game: self.game.clone(),
            overrides_rules: self.overrides_rules,
            skips_moves: self.skips_moves,
            selects_faults: self.selects_faults,
            contents: self.contents.clone(),
        }
    }

    /// All that it holds. An error means that no more can be read. `id` is only a hint.
    pub fn items(&self, id: Option<u64>) -> Result<Box<dyn Iterator<Item = Result<ReadItem>>>> {
        match self.path() {
            Some(path) => self.reader().items(path, id),
            None => Ok(self.reader().chained(find_sources(&self.paths)?)),
        }
    }

    /// The details of all its good games, which can then be read again.
    fn details(&mut self) -> Result<impl Iterator<Item = Details> + use<>> {
        if let Some(path) = self.path().filter(|path| *path == "-" || !path.is_file())
            && self.contents.is_none()
        {
            let bytes = files::read_stream(files::open_input(path)?, files::MAX_INPUT_MEGABYTES);
            self.contents = Some(bytes.map_err(|error| error.at(self.name()))?.into());
        } else if self.path().is_none() && self.paths.iter().any(|it| !it.is_file() && !it.is_dir())
        {
            find_sources(&self.paths)?;
            return Err(Error::input("a pipe can be read here only if it is the only input"));
        }
        let items = Self { skips_moves: true, ..self.clone() }.items(None)?;
        Ok(items.map_while(Result::ok).filter_map(|item| match item {
            ReadItem::Game(record) => Some(record.details),
            _ => None,
        }))
    }

    /// From now on [`each`](Self::each) hands over only the games that pass.
    pub fn select(&mut self, filter: &GameFilter) -> Result<()> {
        let [mut players, mut events] = [BTreeSet::new(), BTreeSet::new()];
        if filter.has_names() {
            for details in self.details()? {
                players.extend(details.players.0);
                events.insert(details.event);
            }
            // What is wrong with the games then says more than that no name fits.
            if players.is_empty() {
                return Ok(());
            }
        }
        let forms =
            [&players, &events].map(|it| Vec::from_iter(it.iter().map(|it| normal_form(it))));
        let [players, events] =
            [(&forms[0], &players), (&forms[1], &events)].map(|(forms, names)| {
                Vec::from_iter(forms.iter().zip(names).map(|(form, name)| (&**form, &**name)))
            });
        let selection = filter.select(&players, &events).map_err(|error| error.at(self.name()))?;
        self.selection = (!filter.is_empty()).then_some(selection);
        Ok(())
    }

    /// What [`select`](Self::select) has made of its filter.
    pub fn selection(&self) -> GameSelection {
        self.selection.clone().unwrap_or_default()
    }

    /// Whether it has more than one good game.
    pub fn has_several_games(&mut self) -> Result<bool> {
        Ok(self.details()?.nth(1).is_some())
    }

    /// The good games that pass.
    pub fn count(&mut self) -> Result<u64> {
        let selection = self.selection.clone();
        let passes =
            |details: &Details| selection.as_ref().is_none_or(|it| it.admits_details(details));
        Ok(self.details()?.filter(passes).count() as u64)
    }

    /// The `most` latest games that pass, the latest first.
    pub fn latest(
        &self,
        most: usize,
        stop: &StopSignal,
    ) -> Result<(Vec<GameRecord>, ReadReport<'a>)> {
        let mut records = BTreeMap::new();
        let report = self.each(None, &mut |record| {
            let date = &record.details.date;
            records.insert((year_of(date), date.clone(), record.id), record);
            if records.len() > most {
                records.pop_first();
            }
            Ok(if stop.is_raised() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        Ok((records.into_values().rev().collect(), report))
    }

    pub(crate) fn new_report(&self) -> ReadReport<'a> {
        ReadReport {
            done: 0,
            refused: 0,
            passed_over: 0,
            name: self.name(),
            has_several_files: self.path().is_none(),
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
                ReadItem::Game(record)
                    if self
                        .selection
                        .as_ref()
                        .is_some_and(|it| !it.admits_details(&record.details)) =>
                {
                    report.passed_over += 1;
                }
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
