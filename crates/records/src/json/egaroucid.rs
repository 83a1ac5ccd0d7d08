//! Egaroucid's saved game: a board for each number of discs. In its bitboards a1 is bit 63.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use tetrarch_core::{Error, Result, Side};

use crate::draft::{Draft, Token, fill};

#[derive(Deserialize)]
struct SavedBoard {
    board_player: i128,
    board_opponent: i128,
    /// Who is to move: 0 for Black.
    player: i8,
    /// The bit of the move that led here, or -1.
    policy: i8,
}

impl SavedBoard {
    fn position(&self) -> String {
        let [mover, other] = if self.player == 0 { ['X', 'O'] } else { ['O', 'X'] };
        let square = |bit: u32| match (self.board_player >> bit & 1, self.board_opponent >> bit & 1)
        {
            (1, _) => mover,
            (_, 1) => other,
            _ => '-',
        };
        (0..64).rev().map(square).chain([' ', mover]).collect()
    }

    fn last_move(&self) -> Option<String> {
        let square = 63_u8.checked_sub(self.policy.try_into().ok()?)?;
        Some(format!("{}{}", char::from(b'a' + square % 8), square / 8 + 1))
    }
}

pub(super) fn read(game: Value) -> Result<Draft> {
    let mut draft = Draft::of_format("egaroucid");
    let mut boards = BTreeMap::new();
    for (key, value) in game.as_object().into_iter().flatten() {
        let text = value.as_str().unwrap_or_default();
        match (key.as_str(), key.parse::<u8>()) {
            (_, Ok(discs)) => {
                let board = SavedBoard::deserialize(value)
                    .map_err(|error| Error::input(format!("the board of {discs} discs: {error}")));
                boards.insert(discs, board?);
            }
            ("black_player", _) => fill(&mut draft.details.players[Side::First], text),
            ("white_player", _) => fill(&mut draft.details.players[Side::Second], text),
            ("date" | "game_date", _) => draft.set_date("Date", text),
            ("memo", _) => draft.tokens.push(Token::Comment(text.to_owned())),
            _ => draft.keep(key, text),
        }
    }
    let (_, first) =
        boards.pop_first().ok_or_else(|| Error::input("is a game of Egaroucid with no board"))?;
    draft.start = Some(first.position());
    for (discs, board) in boards {
        let name = board
            .last_move()
            .ok_or_else(|| Error::input(format!("no move leads to the board of {discs} discs")))?;
        draft.tokens.push(Token::new_move(&name, None));
    }
    Ok(draft)
}
