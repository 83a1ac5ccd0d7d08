//! Boards and maps as plain data, for a terminal or SVG to draw.

use crate::{BySide, Side};

/// A position, to draw.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Drawing {
    /// Pieces on lettered squares.
    Board {
        /// The squares.
        diagram: Diagram,
        /// Each side's count as players quote it.
        counts: BySide<i32>,
        /// The last move that was no pass.
        last_move: Option<String>,
        /// The name of the opening.
        opening: Option<&'static str>,
    },
    /// Anything else.
    Map(Picture),
}

/// One square of a [`Diagram`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cell {
    /// Whose piece stands here.
    pub piece: Option<Side>,
    /// Whether the side to move may play here.
    pub playable: bool,
    /// Whether the last move ended here.
    pub last_move: bool,
}

/// A board for an interface to draw. Columns are lettered from the left.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Diagram {
    /// The rows from the top, each with its number.
    pub rows: Vec<(u8, Vec<Cell>)>,
}

/// What a [`Tile`] shows, which decides its colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TileStyle {
    /// Floor, or a label.
    Plain,
    /// A wall of that side.
    Wall(Side),
    /// Something to collect.
    Item,
    /// A piece.
    Piece(Side),
    /// A piece on the other side's ground.
    Raider(Side),
    /// A piece that can be taken.
    Exposed(Side),
    /// What that side's player has drawn.
    Note(Side),
}

/// One cell of a [`Picture`], two characters wide.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tile {
    /// Enough to tell what it is without colour.
    pub text: [char; 2],
    /// What it is.
    pub style: TileStyle,
}

/// A map for a terminal to draw.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Picture {
    /// The rows from the top.
    pub rows: Vec<Vec<Tile>>,
    /// Lines to put beneath.
    pub captions: Vec<String>,
}

impl Picture {
    /// Its rows as plain text, and then its captions.
    pub fn lines(&self) -> Vec<String> {
        let rows = self.rows.iter().map(|row| row.iter().flat_map(|tile| tile.text).collect());
        rows.chain(self.captions.iter().cloned()).collect()
    }
}
