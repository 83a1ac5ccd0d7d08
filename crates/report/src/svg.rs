//! Boards as SVG that needs no style sheet, for reports and notebooks.

use maud::{Markup, html};
use tetrarch_core::{Diagram, Drawing, Picture, Tile, TileStyle};

const SQUARE: usize = 36;
const MARGIN: usize = 20;
const TILE: usize = 20;
const LINE: usize = 17;
/// The width of a letter in a caption.
const LETTER: usize = 8;
// The style sheet of pages finds these two colours by their values, to change them in the dark.
const PAPER: &str = "#f6f4ee";
const TEXT: &str = "#24262b";
const DISCS: [&str; 2] = ["#17181c", "#fbfaf6"];
const TEAMS: [&str; 2] = ["#c8372d", "#2563c9"];
const WALLS: [&str; 2] = ["#8a6662", "#62708a"];

fn canvas([width, height]: [usize; 2], label: &str, content: Markup) -> String {
    let drawing = html! {
        svg.board xmlns="http://www.w3.org/2000/svg" role="img" aria-label=(label) width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } font-family="monospace" font-size="12" text-anchor="middle" {
            rect width=(width) height=(height) fill=(PAPER) {}
            (content)
        }
    };
    drawing.into_string()
}

/// Squares to point out on a board. Each is the `last_move` of the board after some move.
#[derive(Default)]
pub(crate) struct Marks {
    /// Gets a cross.
    pub played: Option<Diagram>,
    /// Gets a ring.
    pub better: Option<Diagram>,
}

/// Any position. `label` is what a screen reader says of a board.
pub fn draw(drawing: &Drawing, label: &str) -> String {
    match drawing {
        Drawing::Board { diagram, .. } => board(diagram, &Marks::default(), label),
        Drawing::Map(picture) => map(picture),
    }
}

pub(crate) fn board(Diagram { rows }: &Diagram, marks: &Marks, label: &str) -> String {
    let columns = rows.first().map_or(0, |(_, cells)| cells.len());
    let centre = |index: usize| MARGIN + SQUARE * index + SQUARE / 2;
    let is_unmarked = marks.played.is_none();
    let content = html! {
        @for (column, letter) in (0..columns).zip('a'..) { text x=(centre(column)) y="14" fill=(TEXT) { (letter) } }
        @for (row, (number, cells)) in rows.iter().enumerate() {
            text x="10" y=(centre(row) + 4) fill=(TEXT) { (number) }
            @for (column, cell) in cells.iter().enumerate() {
                @let x = centre(column);
                @let y = centre(row);
                @let is_marked = |after: &Option<Diagram>| after.as_ref().is_some_and(|it| it.rows[row].1[column].last_move);
                rect x=(x - SQUARE / 2) y=(y - SQUARE / 2) width=(SQUARE) height=(SQUARE) fill="#3f8560" stroke="#2a5c42" {}
                @if let Some(side) = cell.piece { circle cx=(x) cy=(y) r="14" fill=(DISCS[side.index()]) {} }
                @if is_unmarked && cell.playable && cell.piece.is_none() { circle cx=(x) cy=(y) r="4" fill="#2a5c42" {} }
                @if is_unmarked && cell.last_move { circle cx=(x) cy=(y) r="4" fill="#e2572f" {} }
                @if is_marked(&marks.better) { circle.better cx=(x) cy=(y) r="10" fill="none" stroke="#ffd84d" stroke-width="3" {} }
                @if is_marked(&marks.played) { path.played d={ "M" (x - 7) " " (y - 7) "l14 14m0 -14l-14 14" } stroke="#ff6a55" stroke-width="3" {} }
            }
        }
    };
    canvas([columns, rows.len()].map(|count| MARGIN + SQUARE * count + 6), label, content)
}

fn tile(x: usize, y: usize, tile: &Tile) -> Markup {
    let text = String::from_iter(tile.text);
    let label = |fill: &str| html! { text x=(x) y=(y + 4) fill=(fill) { (text.trim()) } };
    let square = |fill: &str, corner: usize| {
        html! {
            rect x=(x - TILE / 2) y=(y - TILE / 2) width=(TILE) height=(TILE) rx=(corner) fill=(fill) {}
        }
    };
    html! {
        @match tile.style {
            TileStyle::Wall(side) => (square(WALLS[side.index()], 0)),
            TileStyle::Piece(side) | TileStyle::Exposed(side) => { (square(TEAMS[side.index()], 3)) (label("#fff")) }
            TileStyle::Raider(side) => { (square(TEAMS[side.index()], TILE / 2)) (label("#fff")) }
            TileStyle::Item if text == " ." => circle cx=(x) cy=(y) r="3" fill="#b07d10" {},
            TileStyle::Item => { (square("#f0d48a", TILE / 2)) (label(TEXT)) }
            _ if text.trim().is_empty() => {}
            _ => (label("#77787d")),
        }
    }
}

fn map(Picture { rows, captions }: &Picture) -> String {
    let columns = rows.first().map_or(0, Vec::len);
    let bottom = TILE * rows.len();
    let longest = captions.iter().map(String::len).max().unwrap_or(0);
    let content = html! {
        @for (y, row) in rows.iter().enumerate() {
            @for (x, cell) in row.iter().enumerate() { (tile(TILE * x + TILE / 2, TILE * y + TILE / 2, cell)) }
        }
        @for (line, caption) in (1..).zip(captions) {
            text x="6" y=(bottom + LINE * line) fill=(TEXT) text-anchor="start" { (caption.replace(' ', "\u{a0}")) }
        }
    };
    let size = [(TILE * columns).max(LETTER * longest), bottom + LINE * captions.len() + 8];
    canvas(size, &captions.join("; "), content)
}
