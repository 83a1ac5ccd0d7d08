//! PGN, in the dialects of the sites that play these games.

use tetrarch_core::{Error, Side};

use crate::dialect::{variant_named, variant_starting};
use crate::draft::{Draft, ReadError, fill, known};
use crate::losses::{Losses, Part};
use crate::movetext::{self, Movetext};
use crate::scanner::Tagged;
use crate::{EndReason, FileResult, Format, Recorded, TypedRecord, date};

const LINE_WIDTH: usize = 79;
/// A word by which each is known, and the whole value.
const TERMINATIONS: [(EndReason, &str, &str); 3] = [
    (EndReason::Resigned, "resign", "resignation"),
    (EndReason::Time, "time", "time forfeit"),
    (EndReason::Forfeit, "infraction", "rules infraction"),
];

/// What a result says for certain.
pub(crate) fn read_result<G: Recorded>(text: &str) -> Option<FileResult> {
    if movetext::is_draw(text) {
        return Some(FileResult::new(None, EndReason::Stated));
    } else if let Some(lead) = movetext::lead(text) {
        let is_possible = G::POINTS.is_some_and(|points| lead.unsigned_abs() <= points);
        return is_possible.then(|| FileResult::by_lead(lead, EndReason::Stated));
    }
    let [first, second] = movetext::counts(text)?.map(u32::cast_signed);
    let lead = first - second;
    match G::POINTS.map(u32::cast_signed) {
        _ if first + second == 0 => None,
        _ if first + second == 1 => {
            let ending =
                FileResult { margin: None, ..FileResult::by_lead(lead, EndReason::Stated) };
            G::TRUSTS_CHESS_RESULTS.then_some(ending)
        }
        // What is left over goes to the winner.
        Some(points) if first + second <= points => Some(FileResult::by_lead(
            lead + lead.signum() * (points - first - second),
            EndReason::Stated,
        )),
        _ => None,
    }
}

pub(crate) fn add_movetext(draft: &mut Draft, text: Movetext) {
    if text.has_variations {
        draft.leave_unread("variations");
    }
    draft.moves = text.moves;
    draft.preamble = text.preamble;
    draft.resigns = text.resigns;
}

pub(crate) fn read<G: Recorded>(game: Tagged) -> Result<Draft, ReadError> {
    let get = |key: &str| {
        let found = game.tags.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
        found.map_or("", |(_, value)| value.trim())
    };
    let variant = variant_named::<G>(&known(get("Variant")))
        .ok_or_else(|| ReadError::variant(get("Variant")))?;
    let mut draft = Draft::new(Format::Pgn);
    draft.start = match get("FEN") {
        "" => (variant.variant() != &G::VARIANTS[0]).then(|| variant.variant().start.to_owned()),
        fen => Some(fen.to_owned()),
    };
    let is_known = |rules: &&str| variant.under_rules(rules).is_ok();
    draft.rules = Some(Some(get("Rules")).filter(is_known).unwrap_or(G::PGN_RULES).to_owned());

    let text = Movetext::parse(&game.movetext, true, G::split_moves)?;
    let result = Some(get("Result")).filter(|result| !known(result).is_empty() && *result != "*");
    if text.closing.is_none() && game.is_last {
        if text.moves.is_empty() && get("FEN").is_empty() {
            return Err(Error::input("is truncated: no moves follow its tags").into());
        }
        draft.must_be_finished = result.is_some() && !text.resigns;
    }
    let result = result.or(text.closing.as_deref()).unwrap_or("*").to_owned();
    add_movetext(&mut draft, text);

    let winner = Side::BOTH
        .into_iter()
        .find(|side| get("Winner").eq_ignore_ascii_case(G::SIDES[side.index()].name));
    draft.stated = read_result::<G>(&result)
        .or(winner.map(|side| FileResult::new(Some(side), EndReason::Stated)));
    let termination = get("Termination").to_lowercase();
    let manner = TERMINATIONS.iter().find(|(_, word, _)| termination.contains(word));
    let manner = manner.filter(|_| draft.stated.is_some_and(|stated| stated.winner.is_some()));
    match (&mut draft.stated, manner) {
        (Some(stated), Some(&(manner, ..))) => stated.manner = manner,
        (None, _) if result != "*" => draft.keep("Result", &result),
        _ => {}
    }

    // That site calls the first player White, whatever the colour of the pieces.
    let is_white_first =
        get("Site").to_lowercase().contains("playstrategy") && G::PGN_PLAYERS[0] == "P1";
    for (key, value) in &game.tags {
        let details = &mut draft.details;
        match key.to_lowercase().as_str() {
            "p1" => fill(&mut details.players[Side::First], value),
            "p2" => fill(&mut details.players[Side::Second], value),
            "event" => fill(&mut details.event, value),
            "site" => fill(&mut details.site, value),
            "round" => fill(&mut details.round, value),
            "name" => fill(&mut details.title, value),
            "date" => draft.set_date("Date", value),
            "result" | "fen" | "setup" => {}
            "variant" if !value.trim().eq_ignore_ascii_case("xot") => {}
            "rules" if is_known(&value.trim()) => {}
            "winner" if winner.is_some() => {}
            "termination" if manner.is_some() => {}
            name => match G::SIDES.iter().position(|side| side.name.eq_ignore_ascii_case(name)) {
                Some(side) => {
                    fill(&mut details.players.0[side ^ usize::from(is_white_first)], value)
                }
                None => draft.keep(key, value),
            },
        }
    }
    Ok(draft)
}

fn result_text<G: Recorded>(ending: Option<FileResult>) -> String {
    let Some(ending) = ending else { return "*".to_owned() };
    match (G::POINTS.and_then(|points| ending.counts(points)), ending.winner) {
        (Some([first, second]), _) => format!("{first}-{second}"),
        (None, Some(side)) => ["1-0", "0-1"][side.index()].to_owned(),
        (None, None) => "1/2-1/2".to_owned(),
    }
}

fn title_case(name: &str) -> String {
    let word = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    name.split([' ', '-']).map(word).collect::<Vec<_>>().join(" ")
}

/// A move, with its number if it is the first side's or `needs_number`.
fn numbered<G: Recorded>(
    position: &G::Position,
    step: G::Move,
    ply: usize,
    needs_number: bool,
) -> String {
    let name = G::pgn_move(position, step);
    match G::mover(position) {
        Side::First => format!("{}. {name}", ply / 2 + 1),
        Side::Second if needs_number => format!("{}... {name}", ply / 2 + 1),
        Side::Second => name,
    }
}

fn words<G: Recorded>(record: &TypedRecord<G>) -> Vec<String> {
    let comment = |number: usize| {
        let text = &record.annotations.get(&number).filter(|it| !it.comment.is_empty())?.comment;
        Some(format!(
            "{{{}}}",
            text.replace('{', "(").replace('}', ")").replace(char::is_control, " ")
        ))
    };
    let mut words = Vec::from_iter(comment(0));
    let mut needs_number = true;
    for (number, mut position, step) in record.steps() {
        let ply = number - 1 + G::mover(record.start()).index();
        words.push(numbered::<G>(&position, step, ply, needs_number));
        let plain = words.len();
        words.extend(comment(number));
        let line = record
            .annotations
            .get(&number)
            .map_or(&[][..], |it| it.variations.first().map_or(&[][..], |it| &it.moves[..]));
        for (index, &step) in line.iter().enumerate() {
            let open = if index == 0 { "(" } else { "" };
            let close = if index + 1 == line.len() { ")" } else { "" };
            words.push(format!(
                "{open}{}{close}",
                numbered::<G>(&position, step, ply + index, index == 0)
            ));
            position = G::play(&position, step);
        }
        needs_number = words.len() > plain;
    }
    words
}

pub(crate) fn write<G: Recorded>(record: &TypedRecord<G>, losses: &mut Losses) -> String {
    use Part::*;
    let details = &record.details;
    losses.details(details, &[Names, Date, Event, Site, Round, Title]);
    losses.annotations(record, &[Comments, Variations]);
    let unclear = losses
        .own_tags(details)
        .find(|(key, value)| *key == "Result" && movetext::is_result(value));
    let unclear = unclear.filter(|_| record.ending.is_none());
    let result = unclear.map_or_else(|| result_text::<G>(record.ending), |(_, it)| it.to_owned());
    let is_chess_style = matches!(result.as_str(), "1-0" | "0-1");
    let winner = record
        .ending
        .and_then(|it| it.winner)
        .filter(|_| is_chess_style && !G::TRUSTS_CHESS_RESULTS);
    let termination =
        TERMINATIONS.iter().find(|it| Some(it.0) == record.ending.map(|it| it.manner));
    let (variant, fen) = match variant_starting::<G>(record.start()) {
        _ if G::VARIANTS.len() == 1 && variant_starting::<G>(record.start()).is_some() => {
            Default::default()
        }
        Some(variant) if variant != &G::VARIANTS[0] => (title_case(variant.name), String::new()),
        Some(_) => (title_case(G::TITLE), String::new()),
        None if G::VARIANTS.len() == 1 => (String::new(), G::fen(record.start())),
        None => (title_case(G::TITLE), G::fen(record.start())),
    };
    let or_unknown = |text: &str| if text.is_empty() { "?" } else { text }.to_owned();
    let date = if details.date.is_empty() {
        "????.??.??".to_owned()
    } else {
        date::dotted(&details.date, Some("??"))
    };
    let tags = [
        ("Event", or_unknown(&details.event)),
        ("Site", or_unknown(&details.site)),
        ("Date", date),
        ("Round", or_unknown(&details.round)),
        (G::PGN_PLAYERS[0], or_unknown(&details.players[Side::First])),
        (G::PGN_PLAYERS[1], or_unknown(&details.players[Side::Second])),
        ("Result", result.clone()),
        ("Winner", winner.map_or("", |side| G::SIDES[side.index()].name).to_owned()),
        ("Termination", termination.map_or("", |it| it.2).to_owned()),
        ("Name", details.title.clone()),
        ("Variant", variant),
        ("Rules", if record.rules == G::PGN_RULES { String::new() } else { record.rules.clone() }),
        ("SetUp", if fen.is_empty() { "" } else { "1" }.to_owned()),
        ("FEN", fen),
    ];
    // A result that the board has settled, or that was cut off, replaces the file's.
    let mut kept = details.clone();
    kept.tags.retain(|(key, _)| key != "Result");
    let mut text = String::new();
    for (key, value) in
        losses.with_own_tags(&kept, &tags.each_ref().map(|(key, it)| (*key, it.as_str())))
    {
        let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
        text += &format!("[{key} \"{value}\"]\n");
    }
    let mut width = LINE_WIDTH;
    for word in words(record).into_iter().chain([result]) {
        let fits = width + 1 + word.len() <= LINE_WIDTH;
        width = if fits { width + 1 } else { 0 } + word.len();
        text.push(if fits { ' ' } else { '\n' });
        text += &word;
    }
    text + "\n\n"
}
