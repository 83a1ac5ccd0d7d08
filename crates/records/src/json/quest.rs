//! Othello Quest's record of a game.

use serde::Deserialize;
use serde_json::Value;
use tetrarch_core::{Error, Side};

use crate::draft::{Draft, ReadError, Token, fill};
use crate::{EndReason, FileResult, Recorded};

#[derive(Deserialize)]
struct QuestGame {
    id: Option<String>,
    created: Option<String>,
    #[serde(default)]
    players: Vec<QuestPlayer>,
    position: QuestPosition,
}

#[derive(Deserialize)]
struct QuestPlayer {
    id: Option<String>,
    name: Option<String>,
    #[serde(rename = "oldR")]
    rating: Option<f64>,
}

#[derive(Deserialize)]
struct QuestPosition {
    size: Option<u8>,
    /// The moves of a drawn opening.
    #[serde(rename = "startPos")]
    opening: Option<String>,
    moves: Vec<QuestMove>,
}

#[derive(Deserialize)]
struct QuestMove {
    /// `-` is a pass.
    #[serde(rename = "m")]
    name: Option<String>,
    #[serde(rename = "t")]
    milliseconds: Option<f64>,
    /// How the game ends, for the side whose entry this is: such as `LOSE:RESIGN`.
    #[serde(rename = "s")]
    status: Option<String>,
}

fn result(status: &str, side: Side) -> Option<FileResult> {
    let (verdict, cause) = status.split_once(':')?;
    let winner = match verdict {
        "LOSE" => side.other(),
        "WIN" => side,
        _ => return None,
    };
    let manner = match cause {
        "RESIGN" => EndReason::Resigned,
        "TIMEUP" | "TIME" => EndReason::Time,
        "DISCONNECT" => EndReason::Forfeit,
        _ => EndReason::Stated,
    };
    Some(FileResult::new(Some(winner), manner))
}

pub(super) fn read<G: Recorded>(game: Value) -> Result<Draft, ReadError> {
    let game: QuestGame = serde_json::from_value(game)
        .map_err(|error| Error::input(format!("as a game of Othello Quest: {error}")))?;
    if let Some(size) = game.position.size.filter(|&size| size != 8) {
        return Err(ReadError::variant(&format!("{size}x{size}")));
    }
    let mut draft = Draft::of_format("quest");
    for (side, player) in Side::BOTH.into_iter().zip(game.players) {
        fill(&mut draft.details.players[side], &player.name.or(player.id).unwrap_or_default());
        draft.details.ratings[side] =
            player.rating.map(|rating| format!("{rating:.0}")).unwrap_or_default();
    }
    draft.set_date("Date", &game.created.unwrap_or_default());
    draft.keep("id", &game.id.unwrap_or_default());
    let opening = game.position.opening.unwrap_or_default();
    draft
        .tokens
        .extend(G::split_moves(&opening).into_iter().map(|name| Token::new_move(name, None)));
    for (ply, entry) in (draft.tokens.len()..).zip(game.position.moves) {
        if let Some(name) = entry.name {
            draft.tokens.push(Token::new_move(if name == "-" { "pass" } else { &name }, None));
            draft.tokens.extend(entry.milliseconds.map(|time| Token::Seconds(time / 1e3)));
        }
        draft.stated =
            entry.status.and_then(|status| result(&status, Side::BOTH[ply % 2])).or(draft.stated);
    }
    Ok(draft)
}
