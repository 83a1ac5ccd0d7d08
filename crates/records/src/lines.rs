//! Games as plain lines: moves, a position, or both. One game may run over several lines.

use tetrarch_core::{Error, Result};

use crate::dialect::variant_starting;
use crate::draft::{Draft, fill};
use crate::losses::Losses;
use crate::movetext::{Movetext, resembles_moves};
use crate::replayer::{Assumptions, Checked, Replayer};
use crate::scanner::Scanner;
use crate::{Format, Recorded, TypedRecord, key_values, logistello, pasted};

/// The tag that holds what a problem file says after a position.
const ANSWERS: &str = "answers";
/// A board with a line for the side to move, or the lines that say who played.
const MAX_GROUPED_LINES: usize = 16;
/// So many moves that are legal from the start are a game, whatever number stands before them.
const SURELY_A_GAME: usize = 5;

type Line = (u64, String);

pub(crate) struct Lines<'s, 'a, G: Recorded> {
    pub scanner: &'s mut Scanner<'a>,
    pub assumptions: &'s Assumptions<G>,
}

/// A line's moves, played as far as they are legal.
struct PlayedLine<G: Recorded> {
    game: Replayer<G>,
    text: Result<Movetext>,
}

impl<G: Recorded> Lines<'_, '_, G> {
    /// The game that begins with this line, or nothing if the line cannot be one.
    pub fn read(&mut self, line: &Line) -> Option<Result<Checked<G>>> {
        if let Some(draft) = logistello::read::<G>(&line.1) {
            return Some(Replayer::check(draft, self.assumptions));
        }
        let mut draft = Draft::new(Format::Moves);
        if let Some(board) = self.board_over_lines(line) {
            draft.start = Some(board);
            return Some(Replayer::check(draft, self.assumptions));
        } else if key_values::parse::<G>(&line.1).is_none() {
            return self.read_moves(line, draft, true);
        }
        let mut lines = self.key_value_lines();
        for (field, key, value) in
            [line].into_iter().chain(&lines).filter_map(|(_, text)| key_values::parse::<G>(text))
        {
            field.set::<G>(&mut draft, key, value);
        }
        if let Some(next) = self.scanner.next_line() {
            if let Some(game) = self.read_moves(&next, draft, false) {
                return Some(game);
            }
            lines.push(next);
        }
        self.put_back(lines);
        None
    }

    fn put_back(&mut self, lines: Vec<Line>) {
        lines.into_iter().rev().for_each(|line| self.scanner.put_back(line));
    }

    /// The coming lines that are such as `Black: Ann`.
    fn key_value_lines(&mut self) -> Vec<Line> {
        let mut lines = Vec::new();
        while lines.len() < MAX_GROUPED_LINES
            && let Some(line) = self.scanner.next_line()
        {
            if key_values::parse::<G>(&line.1).is_none() {
                self.scanner.put_back(line);
                break;
            }
            lines.push(line);
        }
        lines
    }

    /// The position whose first row this is, if it is one.
    fn board_over_lines(&mut self, (_, first): &Line) -> Option<String> {
        let mut text = G::is_board_row(first).then(|| first.clone())?;
        let mut lines = Vec::new();
        while lines.len() < MAX_GROUPED_LINES
            && let Some(line) = self.scanner.next_line()
        {
            text.extend(["\n", &line.1]);
            lines.push(line);
            if G::parse_position(&text).is_ok() {
                return Some(text);
            }
        }
        self.put_back(lines);
        None
    }

    fn play(&self, start: Option<&str>, moves: &str) -> Result<PlayedLine<G>> {
        let mut game = Replayer::new(self.assumptions, None, start)?;
        let text = Movetext::parse::<G>(moves, false).and_then(|text| {
            if let Err(error) = game.play_all(&text.tokens) {
                let may_be_mirrored = game.read == 0 && start.is_none();
                game = may_be_mirrored
                    .then(|| Replayer::mirrored(self.assumptions, &text.tokens))
                    .flatten()
                    .ok_or(error)?;
            }
            Ok(text)
        });
        Ok(PlayedLine { game, text })
    }

    /// The moves of a line that has a label before them or a name after them, and that title.
    fn play_pasted<'t>(&self, line: &'t str) -> Option<(PlayedLine<G>, &'t str)> {
        [("", pasted::undecorated(line))].into_iter().chain(pasted::after_labels(line)).find_map(
            |(label, rest)| {
                // One square in a sentence is no game.
                let least = if label.is_empty() { 1 } else { 2 };
                let legal = |moves| {
                    self.play(None, moves)
                        .ok()
                        .filter(|played| played.text.is_ok() && played.game.read >= least)
                };
                if let Some(played) = legal(rest) {
                    return Some((played, pasted::title(label)));
                }
                // A sentence that mentions moves is no game either.
                let (moves, name) = pasted::before_name(rest).filter(|_| {
                    !label.ends_with(' ')
                        || label.trim_end().ends_with(|mark: char| !mark.is_alphabetic())
                })?;
                Some((legal(moves)?, name))
            },
        )
    }

    /// With `takes_details`, lines such as `Black: Ann` that follow the moves belong to them.
    fn read_moves(
        &mut self,
        (number, line): &Line,
        mut draft: Draft,
        takes_details: bool,
    ) -> Option<Result<Checked<G>>> {
        let (start, rest) = line.split_at(G::position_length(line).unwrap_or(0));
        draft.start = Some(start.to_owned()).filter(|start| !start.is_empty()).or(draft.start);
        if !start.is_empty() && rest.trim_start_matches(' ').starts_with([';', '\t', '%', '#']) {
            let is_for_positions = |format: &&Format| matches!(format, Format::Obf | Format::Fen);
            let format = G::FORMATS.iter().find(is_for_positions);
            draft.details.format = format.map(|format| format.name()).or(draft.details.format);
            draft.keep(ANSWERS, rest.trim_start().trim_start_matches(';'));
            return Some(Replayer::check(draft, self.assumptions));
        }
        let mut played = match self.play(draft.start.as_deref(), rest) {
            Ok(played) => played,
            Err(error) => return Some(Err(error)),
        };
        let is_unread = played.text.is_err() || played.game.read == 0;
        if is_unread
            && start.is_empty()
            && let Some((pasted, title)) = self.play_pasted(line)
        {
            played = pasted;
            fill(&mut draft.details.title, title);
        }
        let PlayedLine { game, text } = played;
        if start.is_empty()
            && game.read == 0
            && (text.is_ok() || !resembles_moves(&pasted::plain(line)))
        {
            return None;
        }
        Some(text.map_err(|error| self.skip_remains(error, false)).and_then(|text| {
            let (text, game) = self.continued(text, game, *number)?;
            if takes_details {
                for (field, key, value) in self
                    .key_value_lines()
                    .iter()
                    .filter_map(|(_, text)| key_values::parse::<G>(text))
                {
                    field.set::<G>(&mut draft, key, value);
                }
            }
            if let Some(closing) = &text.closing {
                draft.set_result::<G>(closing);
            }
            let draft = Draft { tokens: text.tokens, resigns: text.resigns, ..draft };
            match game {
                Some(game) => game.finish(draft),
                None => Replayer::check(draft, self.assumptions),
            }
        }))
    }

    /// Whether these moves are legal from the start.
    fn stands_alone(&self, text: &Movetext) -> bool {
        (text.is_beginning != Some(false) || text.moves >= SURELY_A_GAME)
            && Replayer::new(self.assumptions, None, None)
                .is_ok_and(|mut game| game.play_all(&text.tokens).is_ok())
    }

    /// The next line with its moves, unless it plainly begins something else.
    fn next_moves(&mut self) -> Option<(Line, Movetext)> {
        let line = self.scanner.next_line()?;
        let text = Movetext::parse::<G>(&line.1, false)
            .ok()
            .filter(|_| G::position_length(&line.1).is_none());
        match text.filter(|text| text.is_beginning != Some(true)) {
            Some(text) => return Some((line, text)),
            None => self.scanner.put_back(line),
        }
        None
    }

    /// Adds the lines that go on with a game, unless every one of them is a game by itself. The
    /// game is given back if no further line has been tried on it.
    fn continued(
        &mut self,
        mut text: Movetext,
        mut game: Replayer<G>,
        mut last: u64,
    ) -> Result<(Movetext, Option<Replayer<G>>)> {
        let mut taken = Vec::new();
        let mut is_one_game = false;
        let mut spacing = None;
        let mut is_closed = text.closing.is_some() || text.resigns;
        if is_closed || game.is_over() {
            return Ok((text, Some(game)));
        }
        while !is_closed && !game.is_over() {
            let Some((line, more)) = self.next_moves() else { break };
            let gap = line.0 - std::mem::replace(&mut last, line.0);
            let is_set_off = gap > *spacing.get_or_insert(gap);
            is_closed = more.closing.is_some() || more.resigns;
            let read = game.read;
            match game.play_all(&more.tokens) {
                Ok(()) if more.moves == 0 && is_closed => is_one_game |= taken.is_empty(),
                Ok(()) if !(more.moves == 0 || is_set_off && self.stands_alone(&more)) => {
                    is_one_game = is_one_game || !self.stands_alone(&more);
                }
                Err(error)
                    if (is_one_game || more.is_beginning.is_some())
                        && (game.read > read || resembles_moves(&line.1))
                        && !self.begins_game(&line, &more) =>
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
            self.put_back(taken.drain(..).map(|(line, _)| line).collect());
        }
        for (_, more) in taken {
            text.tokens.extend(more.tokens);
            text.closing = more.closing;
            text.resigns = more.resigns;
        }
        Ok((text, None))
    }

    fn begins_game(&self, (_, line): &Line, text: &Movetext) -> bool {
        self.stands_alone(text)
            || self.play_pasted(line).is_some_and(|(played, _)| played.game.read >= SURELY_A_GAME)
    }

    /// Passes over the rest of a damaged game, so that it is reported once.
    fn skip_remains(&mut self, error: Error, is_wrapped: bool) -> Error {
        let mut last = None;
        while let Some((line, more)) = self.next_moves() {
            let is_part = more.is_beginning.is_some() || is_wrapped || line.1.contains('[');
            if !is_part || !resembles_moves(&line.1) || self.begins_game(&line, &more) {
                self.scanner.put_back(line);
                break;
            }
            last = Some(line.0);
        }
        match last {
            Some(line) => Error::input(format!(
                "{error}; the lines up to {line} are taken for the rest of it"
            )),
            None => error,
        }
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
