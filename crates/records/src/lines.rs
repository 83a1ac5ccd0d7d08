//! Games as plain lines: moves, a position, or both. One game may run over several lines.

use tetrarch_core::{Error, Result};

use crate::dialect::variant_starting;
use crate::draft::Draft;
use crate::losses::Losses;
use crate::movetext::{Movetext, resembles_moves};
use crate::replayer::{Assumptions, Replayer};
use crate::scanner::Scanner;
use crate::{Format, Recorded, TypedRecord, pgn};

/// The tag that holds what a problem file says after a position.
const ANSWERS: &str = "answers";

type Line = (u64, String);

pub(crate) struct Lines<'s, 'a, G> {
    pub scanner: &'s mut Scanner<'a>,
    pub assumptions: &'s Assumptions<G>,
}

fn parse<G: Recorded>(text: &str) -> Result<Movetext> {
    Movetext::parse(text, false, G::split_moves)
}

impl<G: Recorded> Lines<'_, '_, G> {
    /// The game that begins with this line, or nothing if the line cannot be one.
    pub fn read(&mut self, (number, line): &Line) -> Option<Result<Draft>> {
        let (start, rest) = line.split_at(G::position_length(line).unwrap_or(0));
        let mut draft = Draft::new(Format::Moves);
        draft.start = Some(start.to_owned()).filter(|start| !start.is_empty());
        if draft.start.is_some() && rest.trim_start_matches(' ').starts_with([';', '\t', '%', '#'])
        {
            let is_for_positions = |format: &Format| matches!(format, Format::Obf | Format::Fen);
            draft.details.format = G::FORMATS
                .iter()
                .copied()
                .find(is_for_positions)
                .map(Format::name)
                .or(draft.details.format);
            draft.keep(ANSWERS, rest.trim_start().trim_start_matches(';'));
            return Some(Ok(draft));
        }
        let mut game = match Replayer::new(self.assumptions.rulebook, draft.start.as_deref()) {
            Ok(game) => game,
            Err(error) => return Some(Err(error)),
        };
        let text = parse::<G>(rest).and_then(|text| game.play_all(&text.moves).map(|()| text));
        if draft.start.is_none() && game.read == 0 && !resembles_moves(line) {
            return None;
        }
        let whole = match text {
            Ok(text) if text.moves.is_empty() && draft.start.is_none() => return None,
            Ok(text) => self.continued(text, game, *number),
            Err(error) => Err(self.skip_remains(error, false)),
        };
        Some(whole.map(|text| {
            draft.stated = text.closing.as_deref().and_then(pgn::read_result::<G>);
            pgn::add_movetext(&mut draft, text);
            draft
        }))
    }

    /// Whether these moves are legal from the start.
    fn stands_alone(&self, text: &Movetext) -> bool {
        text.is_beginning != Some(false)
            && Replayer::new(self.assumptions.rulebook, None)
                .is_ok_and(|mut game| game.play_all(&text.moves).is_ok())
    }

    /// The next line with its moves, unless it plainly begins something else.
    fn next_moves(&mut self) -> Option<(Line, Movetext)> {
        let line = self.scanner.next_line()?;
        let text = parse::<G>(&line.1).ok().filter(|_| G::position_length(&line.1).is_none());
        match text.filter(|text| text.is_beginning != Some(true)) {
            Some(text) => return Some((line, text)),
            None => self.scanner.put_back(line),
        }
        None
    }

    /// Adds the lines that go on with a game, unless every one of them is a game by itself.
    fn continued(
        &mut self,
        mut text: Movetext,
        mut game: Replayer<G>,
        mut last: u64,
    ) -> Result<Movetext> {
        let mut taken = Vec::new();
        let mut is_one_game = false;
        let mut spacing = None;
        let mut is_closed = text.closing.is_some() || text.resigns;
        while !is_closed && !game.is_over() {
            let Some((line, more)) = self.next_moves() else { break };
            let gap = line.0 - std::mem::replace(&mut last, line.0);
            let is_set_off = gap > *spacing.get_or_insert(gap);
            is_closed = more.closing.is_some() || more.resigns;
            let read = game.read;
            match game.play_all(&more.moves) {
                Ok(()) if more.moves.is_empty() && is_closed => is_one_game |= taken.is_empty(),
                Ok(()) if !(more.moves.is_empty() || is_set_off && self.stands_alone(&more)) => {
                    is_one_game = is_one_game || !self.stands_alone(&more);
                }
                Err(error)
                    if (is_one_game || more.is_beginning.is_some())
                        && (game.read > read || resembles_moves(&line.1))
                        && !self.stands_alone(&more) =>
                {
                    return Err(self.skip_remains(error, true));
                }
                _ => {
                    self.scanner.put_back(line);
                    break;
                }
            }
            taken.push((line, more));
        }
        if !is_one_game {
            taken.drain(..).rev().for_each(|(line, _)| self.scanner.put_back(line));
        }
        for (_, more) in taken {
            text.moves.extend(more.moves);
            text.has_variations |= more.has_variations;
            text.closing = more.closing;
            text.resigns = more.resigns;
        }
        Ok(text)
    }

    /// Passes over the rest of a damaged game, so that it is reported once.
    fn skip_remains(&mut self, error: Error, is_wrapped: bool) -> Error {
        while let Some((line, more)) = self.next_moves() {
            let is_part = more.is_beginning.is_some() || is_wrapped || line.1.contains('[');
            if !is_part || !resembles_moves(&line.1) || self.stands_alone(&more) {
                self.scanner.put_back(line);
                break;
            }
        }
        error
    }
}

fn lose_all_but_moves<G: Recorded>(record: &TypedRecord<G>, losses: &mut Losses) {
    losses.details(&record.details, &[]);
    losses.annotations(record, &[]);
    losses.when(record.ending.is_some_and(|it| it.manner != crate::EndReason::Finished), "results");
    losses.when(record.rules != G::RULES[0], "the rules");
}

pub(crate) fn write_moves<G: Recorded>(record: &TypedRecord<G>, losses: &mut Losses) -> String {
    lose_all_but_moves(record, losses);
    let is_usual = variant_starting::<G>(record.start()) == G::VARIANTS.first();
    let moves = G::transcript(record.moves());
    if is_usual && !moves.is_empty() {
        return moves + "\n";
    }
    format!("{} {moves}", record.start()).trim_end().to_owned() + "\n"
}

pub(crate) fn write_position<G: Recorded>(
    record: &TypedRecord<G>,
    format: Format,
    losses: &mut Losses,
) -> String {
    lose_all_but_moves(record, losses);
    losses.when(!record.moves().is_empty(), "moves (the last position stands for them)");
    if format == Format::Fen {
        losses.when(losses.own_tags(&record.details).next().is_some(), ANSWERS);
        return G::fen(record.position()) + "\n";
    }
    let answers: String =
        losses.own_tags(&record.details).map(|(_, it)| format!(" {it}")).collect();
    format!("{};{answers}\n", record.position())
}
