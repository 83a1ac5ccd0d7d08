//! A file of games, positions or maps as the set-ups of a match.

use std::collections::BTreeMap;
use std::path::Path;

use tetrarch_arena::parse_setups;
use tetrarch_core::text::counted;
use tetrarch_core::{Error, GameRecord, Result, Setups};
use tetrarch_files as files;
use tetrarch_records::ReadItem;

use crate::entry::GameEntry;
use crate::game_file::{GameFile, Notify};

const MAX_OPENINGS: usize = 1_000_000;
/// How much of a whole game is its opening.
const USUAL_PLIES: usize = 8;

impl GameEntry {
    /// The set-ups in a file, of whose games `plies` are used. The path `none` means the usual start.
    ///
    /// A damaged game is an error, since without it the match would be another than was meant.
    pub fn read_setups(&self, path: &Path, plies: Option<usize>, notify: Notify) -> Result<Setups> {
        if path == "none" {
            return Ok(Setups::Listed(vec![self.rulebook().parse_setup("")?]));
        } else if self.profile().maps.is_some() {
            return files::parse_input(path, |text| parse_setups(self.rulebook(), text));
        }
        let file = GameFile::new(self, path, notify);
        let refused = |error: Error| error.at(file.name());
        let usual_start = self.position(None, "")?.position();
        let mut report = file.new_report();
        let mut setups = BTreeMap::new();
        let mut shortened = 0;
        for item in file.items(None)? {
            match item? {
                ReadItem::Game(mut record) => {
                    if let Some(plies) = plies {
                        record.truncate(plies);
                    } else if record.result.is_finished() {
                        shortened += 1;
                        record.truncate(USUAL_PLIES.min(record.moves.len().saturating_sub(1)));
                    }
                    let text = self.opening_text(&record, &usual_start);
                    let setup = text.and_then(|text| self.rulebook().parse_setup(&text));
                    let setup = setup
                        .map_err(|error| refused(error.at(format_args!("game {}", record.id))))?;
                    setups.insert(setup.text().to_owned(), setup);
                }
                ReadItem::Damaged(_, error) => return Err(refused(error)),
                ReadItem::Unsupported(_, error) => {
                    report.note(&format!("{error}, so it is left out"))
                }
                ReadItem::Note(note) => report.note(&note),
            }
            if setups.len() > MAX_OPENINGS {
                return Err(refused(Error::input(format!(
                    "holds more than {MAX_OPENINGS} openings"
                ))));
            }
        }
        if shortened > 0 {
            let games = counted(shortened, "whole game");
            report
                .note(&format!("{games} cut to {USUAL_PLIES} plies; --opening-plies changes that"));
        }
        if setups.is_empty() {
            return Err(refused(Error::input("holds no openings")));
        }
        Ok(Setups::Listed(setups.into_values().collect()))
    }

    /// Its moves if they are from the usual start, and otherwise its last position.
    fn opening_text(&self, record: &GameRecord, usual_start: &str) -> Result<String> {
        if record.start.as_ref().is_some_and(|start| start.position() == usual_start) {
            return Ok(record.move_names().join(" "));
        }
        Ok(self.check(record)?.state.position())
    }
}
