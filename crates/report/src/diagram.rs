//! A board, as SVG for a page.

use maud::{Markup, html};
use tetrarch_core::Game;

const SIDE: usize = 28;
const MARGIN: usize = 16;

/// The board before a move. The squares of that move are crossed, and those of a better one ringed.
pub fn diagram<G: Game>(
    position: &G::Position,
    played: Option<G::Move>,
    better: Option<G::Move>,
) -> Markup {
    let rows = G::diagram(position, None).rows;
    let after = |step: Option<G::Move>| {
        step.map(|step| G::diagram(&G::play(position, step), Some(step)).rows)
    };
    let played = after(played);
    let better = after(better);
    let columns = rows.first().map_or(0, |(_, cells)| cells.len());
    let width = MARGIN + SIDE * columns;
    let height = MARGIN + SIDE * rows.len();
    let centre = |index: usize| MARGIN + SIDE * index + SIDE / 2;
    html! {
        svg.board role="img" aria-label=(position) width=(width) height=(height) {
            @for (column, letter) in (0..columns).zip('a'..) { text x=(centre(column)) y="11" { (letter) } }
            @for (row, (number, cells)) in rows.iter().enumerate() {
                text x="7" y=(centre(row) + 4) { (number) }
                @for (column, cell) in cells.iter().enumerate() {
                    @let (x, y) = (centre(column), centre(row));
                    @let [is_played, is_better] = [&played, &better].map(|it| it.as_ref().is_some_and(|rows| rows[row].1[column].last_move));
                    rect x=(x - SIDE / 2) y=(y - SIDE / 2) width=(SIDE) height=(SIDE) {}
                    @if let Some(side) = cell.piece { circle class=(["first", "second"][side.index()]) cx=(x) cy=(y) r="11" {} }
                    @if is_better { circle.better cx=(x) cy=(y) r="8" {} }
                    @if is_played { path.played d={ "M" (x - 5) " " (y - 5) "l10 10m0 -10l-10 10" } {} }
                }
            }
        }
    }
}
