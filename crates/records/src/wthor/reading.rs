//! Reading a file of games.

use std::path::Path;

use tetrarch_core::{BySide, Details, Error, Result};

use super::names::{PLAYERS, TOURNAMENTS};
use super::{GAME_BYTES, HEADER_BYTES, Header, THEORETICAL_EMPTIES, THEORETICAL_SCORE};
use crate::draft::ReadError;
use crate::replayer::Checked;
use crate::source::TextSource;
use crate::{EndReason, FileResult, Format, Recorded, TypedRecord};

pub(crate) struct WthorGames<'a, G: Recorded> {
    pub source: TextSource<'a>,
    /// Why names are shown as numbers.
    pub notes: Vec<String>,
    players: Vec<String>,
    tournaments: Vec<String>,
    header: Header,
    start: G::Position,
    /// The header's year and its solved empties, as text.
    year: String,
    empties: String,
    /// How many of the header's games have been read.
    done: u32,
    /// The move that each byte stands for.
    moves: [Option<G::Move>; 256],
}

fn square_name(code: u8) -> Option<String> {
    let row = code / 10;
    let column = code % 10;
    ((1..=8).contains(&row) && (1..=8).contains(&column))
        .then(|| format!("{}{row}", char::from(b'a' + column - 1)))
}

impl<'a, G: Recorded> WthorGames<'a, G> {
    pub fn new(source: TextSource<'a>, path: Option<&Path>, beside: &[(String, Vec<u8>)]) -> Self {
        let mut notes = Vec::new();
        let [players, tournaments] =
            [(PLAYERS, "players"), (TOURNAMENTS, "tournaments")].map(|(kind, what)| {
                let note =
                    |error| notes.push(format!("{error}, so {what} are known by their numbers"));
                kind.read(path, beside).map_err(note).unwrap_or_default()
            });
        let moves = std::array::from_fn(|code| G::parse_move(&square_name(code as u8)?));
        Self {
            source,
            notes,
            players,
            tournaments,
            header: Default::default(),
            year: Default::default(),
            empties: Default::default(),
            start: G::start(),
            done: 0,
            moves,
        }
    }

    /// Files that were joined have a header each.
    fn read_header(&mut self) -> Result<(), ReadError> {
        let is_first = self.empties.is_empty();
        let header = Header::read(self.source.ahead(HEADER_BYTES)).ok_or_else(|| {
            let cause = if is_first {
                "is truncated within its header"
            } else {
                "holds more than its header counts"
            };
            Error::input(cause)
        })?;
        if !G::FORMATS.contains(&Format::Wthor) {
            return Err(
                Error::input(format!("is WTHOR, which holds no games of {}", G::TITLE)).into()
            );
        } else if header.games == 0 && header.names > 0 {
            return Err(
                Error::input("is a WTHOR file of names; the games are in a .wtb file").into()
            );
        } else if header.is_solitaire {
            return Err(ReadError::variant("solitaire"));
        } else if ![0, 8].contains(&header.size) {
            return Err(ReadError::variant(&format!("{0}x{0}", header.size)));
        }
        self.source.skip(HEADER_BYTES);
        self.year = if header.year == 0 { String::new() } else { format!("{:04}", header.year) };
        self.header = header;
        self.empties = header.solved_empties.to_string();
        self.done = 0;
        Ok(())
    }

    /// The next game's bytes. After an error there are no more.
    pub fn next_bytes(&mut self) -> Result<Option<[u8; GAME_BYTES]>, ReadError> {
        while self.done == self.header.games {
            if self.source.ahead(1).is_empty() {
                return Ok(None);
            }
            self.read_header()?;
        }
        let bytes = self.source.ahead(GAME_BYTES).try_into().map_err(|_| {
            Error::input(format!(
                "is truncated after {} of its {} games",
                self.done, self.header.games
            ))
        })?;
        self.source.skip(GAME_BYTES);
        self.done += 1;
        Ok(Some(bytes))
    }

    fn play(&self, position: &mut G::Position, moves: &mut Vec<G::Move>, code: u8) -> Result<()> {
        let no_square = || Error::input(format!("the byte {code} is no square"));
        let step = self.moves[usize::from(code)].ok_or_else(no_square)?;
        *position = match G::try_play(position, step) {
            Some(next) => next,
            None => {
                if let Some(pass) = G::PASS.filter(|&pass| G::legal_moves(position) == [pass]) {
                    *position = G::play(position, pass);
                    moves.push(pass);
                }
                let checked = || {
                    G::parse_legal_move(position, &step.to_string()).map(|it| G::play(position, it))
                };
                G::try_play(position, step).map_or_else(checked, Ok)?
            }
        };
        moves.push(step);
        Ok(())
    }

    pub fn check(&self, bytes: &[u8; GAME_BYTES]) -> Result<Checked<G>> {
        let mut position = self.start.clone();
        let mut moves = Vec::with_capacity(GAME_BYTES);
        let length = bytes[8..].iter().rposition(|&code| code != 0).map_or(0, |last| last + 1);
        for (number, &code) in (1..).zip(&bytes[8..8 + length]) {
            self.play(&mut position, &mut moves, code)
                .map_err(|it| it.at(format_args!("move {number}")))?;
        }
        let points = G::POINTS.unwrap_or(0);
        if u32::from(bytes[6]) > points {
            return Err(Error::input(format!("its score of {} is over {points}", bytes[6])));
        }
        let name = |names: &[String], at: usize| match usize::from(u16::from_le_bytes([
            bytes[at],
            bytes[at + 1],
        ])) {
            0 if names.is_empty() => String::new(),
            place => names.get(place).cloned().unwrap_or_else(|| format!("#{place}")),
        };
        let mut record = TypedRecord::ending_in(position, self.start.clone(), moves, G::RULES[0]);
        record.details = Details {
            players: BySide([name(&self.players, 2), name(&self.players, 4)]),
            event: name(&self.tournaments, 0),
            date: self.year.clone(),
            format: Some(Format::Wthor.name()),
            ..Details::default()
        };
        if self.header.solved_empties > 0 {
            record.details.tags = vec![
                (THEORETICAL_SCORE.to_owned(), bytes[7].to_string()),
                (THEORETICAL_EMPTIES.to_owned(), self.empties.clone()),
            ];
        }
        let remark = record.settle(FileResult::by_lead(
            2 * i32::from(bytes[6]) - points as i32,
            EndReason::Stated,
        ));
        Ok((record, remark.into_iter().collect()))
    }
}
