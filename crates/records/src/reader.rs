//! Reading games one at a time, from a file of any format and any length.

use std::collections::VecDeque;
use std::io::Read;
use std::path::Path;

use tetrarch_core::{Alternating, Error, GameRecord, Result, quoted};

use crate::draft::ReadError;
use crate::lines::Lines;
use crate::replayer::{Assumptions, Checked, Replayer};
use crate::scanner::{Piece, Scanner};
use crate::source::TextSource;
use crate::table::{TableHeader, TableRows};
use crate::{Recorded, ggf, json, pgn, sgf, wthor};

const MAX_STRAY_LINES: u32 = 10_000;

/// What comes next in a file. Errors and notes name their place in it, but not the file.
#[expect(clippy::large_enum_variant, reason = "nearly all that is found is games")]
pub enum ReadItem {
    /// A legal game.
    Game(GameRecord),
    /// A damaged game with its number, or with none, damage to the file. Other games may follow.
    Damaged(Option<u64>, Error),
    /// The same for a variant that is not played here.
    Unsupported(Option<u64>, Error),
    /// Something that the user should know, such as that a line of text was skipped.
    Note(String),
}

enum ReaderInput<'a, G: Recorded> {
    Text(Scanner<'a>),
    Table(Box<TableRows<'a>>),
    Wthor(Box<wthor::WthorGames<'a, G>>),
    Ended,
}

/// The games of a stream, each recognised by its content and checked by the rules.
pub struct Reader<'a, G: Recorded> {
    input: ReaderInput<'a, G>,
    assumptions: Assumptions<G>,
    games: u64,
    /// The lines skipped since the last game.
    stray_lines: u32,
    notes: VecDeque<String>,
}

impl ReadItem {
    fn refused(id: Option<u64>, refusal: ReadError, place: impl Fn(Error) -> Error) -> Self {
        match refusal {
            ReadError::Damaged(error) => Self::Damaged(id, place(error)),
            ReadError::Unsupported(error) => Self::Unsupported(id, place(error)),
        }
    }
}

impl<'a, G: Recorded> Reader<'a, G> {
    /// Reads `input`. If that is the file at `path`, WTHOR's names are looked for beside it.
    pub fn new(input: impl Read + 'a, path: Option<&Path>) -> Self {
        Self::with_files(input, path, &[])
    }

    /// The same, where the files that belong beside it are given, each with its name.
    pub fn with_files(
        input: impl Read + 'a,
        path: Option<&Path>,
        beside: &[(String, Vec<u8>)],
    ) -> Self {
        let mut source = TextSource::new(input);
        let input = if wthor::begins(source.ahead(16)) {
            ReaderInput::Wthor(Box::new(wthor::WthorGames::new(source, path, beside)))
        } else {
            ReaderInput::Text(Scanner::new(source.into_text()))
        };
        let assumptions = Assumptions {
            rulebook: Alternating::default(),
            start: G::start(),
            overrides_rules: false,
            skips_annotations: false,
        };
        Self { input, assumptions, games: 0, stray_lines: 0, notes: VecDeque::new() }
    }

    /// Plays every game under these rules, whatever its file says.
    pub fn under_rules(mut self, name: &str) -> Result<Self> {
        self.assumptions.rulebook = self.assumptions.rulebook.under_rules(name)?;
        self.assumptions.overrides_rules = true;
        Ok(self)
    }

    /// Still checks each game, but leaves out the start and the moves of one that has a result.
    /// That makes a list of an archive much quicker.
    #[must_use]
    pub fn skipping_moves(mut self) -> Self {
        self.assumptions.skips_annotations = true;
        self
    }

    /// Starts games from this variant, unless their file says where they start.
    pub fn in_variant(mut self, name: &str) -> Result<Self> {
        self.assumptions.rulebook = self.assumptions.rulebook.in_variant(name)?;
        self.assumptions.start = self.assumptions.rulebook.start();
        Ok(self)
    }

    fn numbered(&mut self, line: Option<u64>, game: Result<Checked<G>, ReadError>) -> ReadItem {
        self.games += 1;
        self.stray_lines = 0;
        let id = self.games;
        let place = || {
            format!("game {id}{}", line.map(|line| format!(", line {line}")).unwrap_or_default())
        };
        match game {
            Ok((record, remarks)) => {
                self.notes.extend(remarks.iter().map(|remark| format!("{}: {remark}", place())));
                ReadItem::Game(if self.assumptions.skips_annotations {
                    record.into_summary(id)
                } else {
                    record.into_record(id)
                })
            }
            Err(refusal) => ReadItem::refused(Some(id), refusal, |error| error.at(place())),
        }
    }

    fn skip(&mut self, (number, text): (u64, String)) -> Option<ReadItem> {
        self.stray_lines += 1;
        if self.stray_lines > MAX_STRAY_LINES {
            let cause = format!(
                "line {number}: no game begins within the limit of {MAX_STRAY_LINES} lines"
            );
            return self.end(Some(Error::input(cause).into()));
        }
        Some(ReadItem::Note(format!("line {number}: skipped {}", quoted(&text))))
    }

    fn end(&mut self, failure: Option<ReadError>) -> Option<ReadItem> {
        self.input = ReaderInput::Ended;
        failure.map(|refusal| ReadItem::refused(None, refusal, |error| error))
    }
}

impl<G: Recorded> Iterator for Reader<'_, G> {
    type Item = ReadItem;

    fn next(&mut self) -> Option<ReadItem> {
        if let Some(note) = self.notes.pop_front() {
            return Some(ReadItem::Note(note));
        }
        let scanner = match &mut self.input {
            ReaderInput::Text(scanner) => scanner,
            ReaderInput::Ended => return None,
            ReaderInput::Table(rows) => {
                let Some((line, draft)) = rows.next::<G>() else {
                    let failure = rows.source().failure.take();
                    return self.end(failure.map(ReadError::from));
                };
                let game = draft.and_then(|draft| Replayer::check(draft, &self.assumptions));
                return Some(self.numbered(Some(line), game.map_err(ReadError::from)));
            }
            ReaderInput::Wthor(games) => {
                let bytes = games.next_bytes();
                let Ok(Some(bytes)) = bytes else {
                    let failure = bytes.err().or(games.source.failure.take().map(ReadError::from));
                    return self.end(failure);
                };
                let game = games.check(&bytes).map_err(ReadError::from);
                self.notes.extend(games.notes.drain(..));
                return Some(self.numbered(None, game));
            }
        };
        let Some((line, piece)) = scanner.next() else {
            let failure = scanner.source.failure.take();
            return self.end(failure.map(ReadError::from));
        };
        let draft = match piece {
            Piece::Tree(Ok(tree)) if ggf::is_ggf(&tree) => ggf::read::<G>(tree),
            Piece::Tree(tree) => tree.map_err(ReadError::from).and_then(sgf::read::<G>),
            Piece::Tagged(game) => game.map_err(ReadError::from).and_then(pgn::read::<G>),
            Piece::Json(game) => game.map_err(ReadError::from).and_then(json::read::<G>),
            Piece::Line(text) => {
                if let Some(header) = TableHeader::parse::<G>(&text)
                    && let Some(source) = scanner.take_source()
                {
                    self.input = ReaderInput::Table(Box::new(TableRows::new(header, source)));
                    return self.next();
                }
                let line = (line, text);
                let Some(game) = (Lines { scanner, assumptions: &self.assumptions }).read(&line)
                else {
                    return self.skip(line);
                };
                scanner.source.end_record();
                return Some(self.numbered(Some(line.0), game.map_err(ReadError::from)));
            }
        };
        scanner.source.end_record();
        let game = draft.and_then(|draft| Ok(Replayer::check(draft, &self.assumptions)?));
        Some(self.numbered(Some(line), game))
    }
}
