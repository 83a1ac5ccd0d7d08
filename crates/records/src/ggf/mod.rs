//! GGF, the format of the GGS server.

use crate::movetext::{number, seconds};
pub mod nboard;

use tetrarch_core::{Error, Side, quoted};

use crate::draft::{Draft, ReadError, Token, fill};
use crate::losses::{Losses, Part};
use crate::tree::PropertyTree;
use crate::{EndReason, FileResult, Format, Recorded, TypedRecord, date};

const SIZE: &str = "8";
const REASONS: [(EndReason, &str); 3] =
    [(EndReason::Resigned, "r"), (EndReason::Time, "t"), (EndReason::Stated, "s")];

pub(crate) fn is_ggf(tree: &PropertyTree) -> bool {
    let has_named_game = tree.get("GM").is_some_and(|game| game.starts_with(char::is_alphabetic));
    has_named_game || tree.get("BO").is_some() || tree.get("TY").is_some()
}

fn read_result(text: &str, points: u32) -> Option<FileResult> {
    let (lead, reason) = text.split_once(':').unwrap_or((text, "s"));
    let manner = REASONS.iter().find(|(_, letter)| letter.eq_ignore_ascii_case(reason.trim()))?.0;
    let lead = number(lead).filter(|lead| lead.abs() <= points.into())?;
    let mut ending = FileResult::by_lead((lead.signum() * lead.abs().ceil()) as i32, manner);
    // A game that was given up counts as lost by everything.
    ending.margin = ending.margin.filter(|&margin| margin < points || !manner.is_off_the_board());
    Some(ending)
}

fn check_variant(tree: &PropertyTree) -> Result<(), ReadError> {
    let kind = tree.get("TY").unwrap_or_default().to_lowercase();
    let first_number = |text: &str| {
        text.split(|mark: char| !mark.is_ascii_digit()).find(|it| !it.is_empty()).map(String::from)
    };
    let sizes = [kind.split('r').next().unwrap_or_default(), tree.get("BO").unwrap_or_default()];
    match sizes.into_iter().filter_map(first_number).find(|size| size != SIZE) {
        Some(size) => Err(ReadError::variant(&format!("{size}x{size}"))),
        None if kind.contains('a') => Err(ReadError::variant("anti, where the fewest discs win")),
        None => Ok(()),
    }
}

pub(crate) fn read<G: Recorded>(tree: PropertyTree) -> Result<Draft, ReadError> {
    let game = tree.get("GM").unwrap_or("Othello");
    if !G::FORMATS.contains(&Format::Ggf) || crate::dialect::variant_named::<G>(game).is_none() {
        return Err(
            Error::input(format!("is a game of {}, not of {}", quoted(game), G::TITLE)).into()
        );
    }
    check_variant(&tree)?;
    let mut draft = Draft::new(Format::Ggf);
    draft.tokens.reserve(2 * tree.items.len());
    let has_komi = tree.get("KM").and_then(number).is_some_and(|komi| komi != 0.0);
    for (key, value) in tree.main_line() {
        match key {
            "B" | "W" => {
                let mut fields = value.split(['/']);
                let side = if key == "B" { Side::First } else { Side::Second };
                draft.tokens.push(Token::new_move(fields.next().unwrap_or_default(), Some(side)));
                draft.tokens.extend(
                    fields.next().filter(|it| !it.is_empty()).and_then(number).map(Token::Score),
                );
                draft.tokens.extend(fields.next().and_then(seconds).map(Token::Seconds));
            }
            "BO" => draft.start = Some(value.trim().trim_start_matches(SIZE).to_owned()),
            "PB" => fill(&mut draft.details.players[Side::First], value),
            "PW" => fill(&mut draft.details.players[Side::Second], value),
            "RB" => draft.set_rating(Side::First, key, value),
            "RW" => draft.set_rating(Side::Second, key, value),
            "PC" => fill(&mut draft.details.site, value),
            "DT" => draft.set_date(key, value),
            "RE" => {
                let stated = read_result(value, G::POINTS.unwrap_or(0));
                // Komi is a part of the server's result, and none of the game's.
                let without_komi = stated
                    .filter(|it| it.manner.is_off_the_board())
                    .map(|it| FileResult { margin: None, ..it });
                draft.stated = if has_komi { without_komi } else { stated };
            }
            "KM" | "KB" | "KW" => draft.leave_unread("komi"),
            "GM" | "TY" => {}
            _ => draft.keep(key, value),
        }
    }
    Ok(draft)
}

fn result_text(ending: FileResult, points: u32, losses: &mut Losses) -> String {
    let is_bare = ending.manner == EndReason::Stated && ending.lead().is_none();
    losses.when(ending.manner == EndReason::Forfeit || is_bare, "how games ended");
    let lead =
        ending.lead().or(FileResult { margin: Some(points), ..ending }.lead()).unwrap_or_default();
    let reason = REASONS.iter().find(|(manner, _)| *manner == ending.manner && !is_bare);
    match reason.map_or("r", |(_, letter)| letter) {
        _ if ending.manner == EndReason::Finished => format!("{lead:+}.000"),
        letter => format!("{lead:+}.000:{letter}"),
    }
}

pub(crate) fn write<G: Recorded>(record: &TypedRecord<G>, losses: &mut Losses) -> String {
    let details = &record.details;
    losses.details(details, &[Part::Names, Part::Date, Part::Site, Part::Ratings]);
    losses.annotations(record, &[Part::Scores]);
    let result =
        record.ending.map_or("?".to_owned(), |it| result_text(it, G::POINTS.unwrap_or(0), losses));
    let start = record.start().to_string().replace('X', "*").replace(' ', "");
    let rows: Vec<_> = start.as_bytes().chunks(8).map(String::from_utf8_lossy).collect();
    let date = date::dotted(&details.date, None);
    let known = [
        ("GM", G::TITLE),
        ("PC", &details.site),
        ("DT", &date),
        ("PB", &details.players[Side::First]),
        ("PW", &details.players[Side::Second]),
        ("RB", &details.ratings[Side::First]),
        ("RW", &details.ratings[Side::Second]),
    ];
    let mut text = "(;".to_owned();
    for (key, value) in losses.with_own_tags(details, &known) {
        // The format has no escapes.
        let plain = value
            .replace('[', "(")
            .replace(']', ")")
            .replace('\\', "/")
            .replace(char::is_control, " ");
        losses.when(plain != value, "brackets and backslashes");
        text += &format!("{key}[{plain}]");
    }
    text += &format!("TY[{SIZE}]RE[{result}]BO[{SIZE} {}]", rows.join(" "));
    for (number, position, step) in record.steps() {
        let name = if Some(step) == G::PASS { "PA".to_owned() } else { step.to_string() };
        let annotation = record.annotations.get(&number);
        let score = annotation.and_then(|it| it.score);
        let seconds = annotation.and_then(|it| it.seconds);
        let [score, seconds] =
            [score, seconds].map(|it| it.map(|it| it.to_string()).unwrap_or_default());
        let fields = format!("{name}/{score}/{seconds}");
        text += &format!(
            "{}[{}]",
            ["B", "W"][G::mover(&position).index()],
            fields.trim_end_matches('/')
        );
    }
    text + ";)\n"
}
