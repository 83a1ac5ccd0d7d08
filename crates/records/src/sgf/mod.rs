//! The Smart Game Format.

mod setup;

use tetrarch_core::{Error, Side, quoted};

use crate::draft::{Draft, ReadError, Written, fill};
use crate::losses::{Losses, Part};
use crate::tree::PropertyTree;
use crate::{EndReason, FileResult, Format, Recorded, TypedRecord};

const COLOURS: [&str; 2] = ["B", "W"];
const REASONS: [(EndReason, &str); 3] =
    [(EndReason::Resigned, "Resign"), (EndReason::Time, "Time"), (EndReason::Forfeit, "Forfeit")];

fn side_of(colour: &str) -> Option<Side> {
    Side::BOTH.into_iter().find(|side| COLOURS[side.index()].eq_ignore_ascii_case(colour.trim()))
}

fn read_result<G: Recorded>(text: &str) -> Option<FileResult> {
    if ["0", "draw", "jigo"].contains(&text.trim().to_lowercase().as_str()) {
        return Some(FileResult::new(None, EndReason::Stated));
    }
    let (colour, how) = text.split_once('+')?;
    let reason = REASONS.iter().find(|(_, word)| how.trim().to_uppercase().starts_with(&word[..1]));
    let is_possible =
        |margin: &f64| G::POINTS.is_some_and(|points| (1.0..=points.into()).contains(margin));
    Some(FileResult {
        winner: Some(side_of(colour)?),
        margin: how.trim().parse().ok().filter(is_possible).map(|margin| margin as u32),
        manner: reason.map_or(EndReason::Stated, |it| it.0),
    })
}

/// Adds a move, or the resignation that stands in its place.
fn add_move<G: Recorded>(draft: &mut Draft, side: Side, text: &str) {
    let lower = text.trim().to_lowercase();
    let reason = REASONS.iter().find(|(_, word)| lower.starts_with(&word.to_lowercase()));
    let name = match lower.as_bytes() {
        _ if reason.is_some() => {
            draft.stated = reason.map(|it| FileResult::new(Some(side.other()), it.0));
            return;
        }
        b"" | b"tt" => "pass".to_owned(),
        &[column @ b'a'..=b'h', row @ b'a'..=b'h'] => {
            format!("{}{}", char::from(column), row - b'a' + 1)
        }
        _ => text.to_owned(),
    };
    draft
        .moves
        .push(Written::new(if G::parse_move(text).is_some() { text } else { &name }, Some(side)));
}

pub(crate) fn read<G: Recorded>(tree: PropertyTree) -> Result<Draft, ReadError> {
    let game = tree.get("GM").map_or(G::SGF_GAME.to_string(), String::from);
    if !G::FORMATS.contains(&Format::Sgf) || game != G::SGF_GAME.to_string() {
        let cause = format!("is SGF of the game numbered {}, not of {}", quoted(&game), G::TITLE);
        return Err(Error::input(cause).into());
    }
    let mut draft = Draft::new(Format::Sgf);
    draft.start = setup::read::<G>(&tree)?;
    if tree.has_variations {
        draft.leave_unread("variations");
    }
    for (key, value) in &tree.properties {
        let details = &mut draft.details;
        let has_begun = !draft.moves.is_empty();
        match key.as_str() {
            "B" => add_move::<G>(&mut draft, Side::First, value),
            "W" => add_move::<G>(&mut draft, Side::Second, value),
            "C" => draft.add_comment(value),
            "RE" => match read_result::<G>(value) {
                None => draft.keep(key, value),
                stated => draft.stated = stated,
            },
            "AB" | "AW" | "AE" if has_begun => {
                return Err(Error::input(format!("{key} changes the board after a move")).into());
            }
            // Among them are PB and PW, which Boardspace uses again for the clocks.
            _ if has_begun => draft.leave_unread("properties of moves"),
            "PB" => fill(&mut details.players[Side::First], value),
            "PW" => fill(&mut details.players[Side::Second], value),
            "EV" => fill(&mut details.event, value),
            "PC" => fill(&mut details.site, value),
            "RO" => fill(&mut details.round, value),
            "GN" => fill(&mut details.title, value),
            "DT" => draft.set_date(key, value),
            "RU" if G::RULES.contains(&value.trim().to_lowercase().as_str()) => {
                draft.rules = Some(value.clone())
            }
            "GM" | "FF" | "CA" | "AP" | "VV" | "SZ" | "SU" | "AB" | "AW" | "AE" | "PL" => {}
            _ => draft.keep(key, value),
        }
    }
    Ok(draft)
}

fn property(key: &str, value: &str) -> String {
    // Within a value, an opening parenthesis could be taken for the next game's.
    let escaped = value.replace('\\', "\\\\").replace(']', "\\]").replace("(;", "(\\;");
    format!("{key}[{}]", escaped.replace('\0', " "))
}

fn result_text(ending: FileResult, losses: &mut Losses) -> String {
    let Some(winner) = ending.winner else { return "0".to_owned() };
    let reason =
        REASONS.iter().find(|(manner, _)| *manner == ending.manner).map(|it| it.1.to_owned());
    losses.when(reason.is_some() && ending.margin.is_some(), "margins of unfinished games");
    let how = reason.or(ending.margin.map(|margin| margin.to_string())).unwrap_or_default();
    format!("{}+{how}", COLOURS[winner.index()])
}

/// A move's node. The spelling with letter pairs has none for a pass.
fn node<G: Recorded>(position: &G::Position, step: G::Move, has_pairs: bool) -> String {
    let name = match step.to_string() {
        _ if Some(step) == G::PASS && has_pairs => return String::new(),
        _ if Some(step) == G::PASS && G::FORMATS.contains(&Format::SgfSquares) => "PA".to_owned(),
        name if has_pairs => setup::letter_pair(&name),
        name => name.replace('x', ":"),
    };
    format!(";{}[{name}]", COLOURS[G::mover(position).index()])
}

pub(crate) fn write<G: Recorded>(
    record: &TypedRecord<G>,
    format: Format,
    losses: &mut Losses,
) -> String {
    use Part::*;
    const MOVES_ON_A_LINE: usize = 8;
    let details = &record.details;
    losses.details(details, &[Names, Date, Event, Site, Round, Title]);
    losses.annotations(record, &[Comments, Variations]);
    let has_pairs = format == Format::Sgf && G::FORMATS.contains(&Format::SgfSquares);
    let result = record.ending.map(|ending| result_text(ending, losses)).unwrap_or_default();
    let known = [
        ("GN", details.title.as_str()),
        ("EV", &details.event),
        ("RO", &details.round),
        ("PC", &details.site),
        ("DT", &details.date),
        ("PB", &details.players[Side::First]),
        ("PW", &details.players[Side::Second]),
        ("RU", if record.rules == G::RULES[0] { "" } else { &record.rules }),
    ];
    let mut text = format!(
        "(;FF[4]GM[{}]CA[UTF-8]{}\n",
        G::SGF_GAME,
        setup::write::<G>(record.start(), has_pairs)
    );
    let mut tags = losses.with_own_tags(details, &known);
    if !result.is_empty() {
        tags.retain(|(key, _)| *key != "RE");
        tags.push(("RE", &result));
    }
    let mut last_key = "";
    for (key, value) in tags {
        // A property may stand only once in a node, with all its values.
        text +=
            &property(if std::mem::replace(&mut last_key, key) == key { "" } else { key }, value);
    }
    let comment = |number: usize| {
        let found = record.annotations.get(&number).filter(|it| !it.comment.is_empty());
        found.map(|it| property("C", &it.comment)).unwrap_or_default()
    };
    text += &comment(0);
    let mut closings = Vec::new();
    for (number, mut position, step) in record.steps() {
        if number % MOVES_ON_A_LINE == 1 || !comment(number - 1).is_empty() {
            text.push('\n');
        }
        let played = node::<G>(&position, step, has_pairs);
        let mut line = String::new();
        for &step in record
            .annotations
            .get(&number)
            .iter()
            .flat_map(|it| it.variations.first().map_or(&[][..], |it| &it.moves[..]))
        {
            line += &node::<G>(&position, step, has_pairs);
            position = G::play(&position, step);
        }
        if !line.is_empty() && !played.is_empty() {
            text.push('(');
            closings.push(format!(")\n({line})"));
        }
        text += if played.is_empty() && !comment(number).is_empty() { ";" } else { &played };
        text += &comment(number);
    }
    text.extend(closings.into_iter().rev());
    text + ")\n"
}
