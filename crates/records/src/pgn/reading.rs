//! Reading PGN, in the dialects of the sites that play these games.

use tetrarch_core::{Error, Side};

use super::TERMINATIONS;
use crate::dialect::variant_named;
use crate::draft::{Draft, ReadError, fill, known};
use crate::movetext::Movetext;
use crate::scanner::Tagged;
use crate::{EndReason, FileResult, Format, Recorded};

pub(crate) fn read<G: Recorded>(game: Tagged) -> Result<Draft, ReadError> {
    let get = |key: &str| {
        let found = game.tags.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
        found.map_or("", |(_, value)| value.trim())
    };
    let variant = variant_named::<G>(&known(get("Variant")))
        .ok_or_else(|| ReadError::variant(get("Variant")))?;
    let mut draft = Draft::new(Format::Pgn);
    let is_standard = variant.variant().name == G::VARIANTS[0].name;
    let start = Some(get("FEN")).filter(|fen| !fen.is_empty());
    draft.start = start.or((!is_standard).then_some(variant.variant().start)).map(String::from);
    let is_known = |rules: &&str| !rules.is_empty() && variant.under_rules(rules).is_ok();
    draft.rules = Some(Some(get("Rules")).filter(is_known).unwrap_or(G::PGN_RULES).to_owned());

    let text = Movetext::parse::<G>(&game.movetext, true)?;
    let result = Some(get("Result")).filter(|result| !known(result).is_empty() && *result != "*");
    if text.closing.is_none() && game.is_last {
        if text.moves == 0 && get("FEN").is_empty() {
            return Err(Error::input("is truncated: no moves follow its tags").into());
        }
        draft.must_be_finished = result.is_some() && !text.resigns;
    }
    let result = result.or(text.closing.as_deref()).unwrap_or("*").to_owned();
    draft.tokens = text.tokens;
    draft.resigns = text.resigns;

    let winner = Side::BOTH
        .into_iter()
        .find(|side| get("Winner").eq_ignore_ascii_case(G::SIDES[side.index()].name));
    draft.set_result::<G>(&result);
    draft.stated =
        draft.stated.or(winner.map(|side| FileResult::new(Some(side), EndReason::Stated)));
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
        G::PGN_PLAYERS[0] == "P1" && get("Site").to_lowercase().contains("playstrategy");
    let black = if is_white_first { Side::Second } else { Side::First };
    for (key, value) in &game.tags {
        let details = &mut draft.details;
        match key.to_ascii_lowercase().as_str() {
            "p1" => fill(&mut details.players[Side::First], value),
            "p2" => fill(&mut details.players[Side::Second], value),
            "p1elo" | "p1rating" => draft.set_rating(Side::First, key, value),
            "p2elo" | "p2rating" => draft.set_rating(Side::Second, key, value),
            "blackelo" | "blackrating" => draft.set_rating(black, key, value),
            "whiteelo" | "whiterating" => draft.set_rating(black.other(), key, value),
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
