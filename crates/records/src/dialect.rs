//! What the formats need to know of a game.

use tetrarch_core::{Alternating, Game, Result, Variant};

use crate::Format;

/// A game that can be read from files and written to them. The defaults give move lists and PGN.
pub trait Recorded: Game {
    /// Its formats.
    const FORMATS: &'static [Format] = &[Format::Moves, Format::Pgn];
    /// Its number in SGF.
    const SGF_GAME: u8 = 0;
    /// The names, besides its title, that files give to its standard variant.
    const STANDARD_NAMES: &'static [&'static str] = &[];
    /// What the two counts of a result add up to, in a game with margins.
    const POINTS: Option<u32> = None;
    /// What stands between the rows of a position.
    const ROW_SEPARATOR: &'static str = "";
    /// The tags of the first and the second player in PGN.
    const PGN_PLAYERS: [&'static str; 2] = [Self::SIDES[0].name, Self::SIDES[1].name];
    /// The rules of a game in PGN that names none.
    const PGN_RULES: &'static str = Self::RULES[0];
    /// Whether its PGN is agreed that `1-0` is a win for the first player.
    const TRUSTS_CHESS_RESULTS: bool = true;

    /// The length of the position with which a line begins, even a damaged one.
    fn position_length(line: &str) -> Option<usize> {
        let word = line.split(|mark: char| mark.is_whitespace() || mark == ';').next()?;
        Self::parse_position(word).is_ok().then_some(word.len())
    }

    /// A position as PGN's `FEN` tag has it. [`Game::parse_position`] must read it.
    fn fen(position: &Self::Position) -> String {
        position.to_string()
    }

    /// A legal move as PGN has it.
    fn pgn_move(_position: &Self::Position, legal_move: Self::Move) -> String {
        legal_move.to_string()
    }

    /// Reads a legal move as any of its formats has it.
    fn read_move(position: &Self::Position, text: &str) -> Result<Self::Move> {
        Self::parse_legal_move(position, text)
    }

    /// A move in its plainest spelling and the position after it, if it is legal and the game has
    /// a quicker way to tell than [`read_move`](Self::read_move).
    fn try_play_text(
        _position: &Self::Position,
        _text: &str,
    ) -> Option<(Self::Move, Self::Position)> {
        None
    }

    /// A move on a board that is upside down, in a game where some boards are set up so.
    fn mirror_move(_text: &str) -> Option<String> {
        None
    }

    /// Whether a line could be one row of a board that is written over several.
    fn is_board_row(_line: &str) -> bool {
        false
    }

    /// The position after a move that is no pass, if it is legal. Reading WTHOR is as fast as this.
    fn try_play(position: &Self::Position, step: Self::Move) -> Option<Self::Position> {
        Self::legal_moves(position).contains(&step).then(|| Self::play(position, step))
    }
}

/// The variant that a file's name for it stands for. A name may stop after its first word.
pub(crate) fn variant_named<G: Recorded>(text: &str) -> Option<Alternating<G>> {
    if text.is_empty() || text == G::TITLE {
        return Some(Alternating::default());
    }
    let plain = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
    let is_it = |name: &&str| plain(name) == plain(text);
    let standard = ["", "standard", "normal", "from position", G::NAME, G::TITLE];
    if standard.iter().chain(G::STANDARD_NAMES).any(is_it) {
        return Some(Alternating::default());
    }
    let is_named = |variant: &&Variant| {
        is_it(&variant.name) || variant.name.split('-').next().as_ref().is_some_and(is_it)
    };
    Alternating::default().in_variant(G::VARIANTS.iter().find(is_named)?.name).ok()
}

/// The variant that starts from this position.
pub(crate) fn variant_starting<G: Game>(start: &G::Position) -> Option<&'static Variant> {
    let start = start.to_string();
    G::VARIANTS.iter().find(|variant| variant.start == start)
}
