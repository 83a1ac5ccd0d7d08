//! Mazes and games as tiles.

use serde_json::{Value, json};
use tetrarch_core::{Ink, Notes, Picture, Seat, Side, Tile};

use crate::json::read_cell;
use crate::maze::catalogue::Named;
use crate::maze::{Cell, DeadEnds, Maze};
use crate::rules::{Pawn, members, team_of};
use crate::side_name;
use crate::stock::Stock;
use crate::view::View;

pub(crate) const LEGEND: &str =
    "R0 and R2 are Red's agents, B1 and B3 Blue's; r0 is scared; . dot, o capsule.
A team's notes: X target, + path, ? where it expects an opponent, * drawing.";
/// A belief is drawn on the cells that have at least this share of its highest chance.
const SHOWN_SHARE: f64 = 0.25;

struct Canvas<'a> {
    maze: &'a Maze,
    rows: Vec<Vec<Tile>>,
}

impl<'a> Canvas<'a> {
    fn new(maze: &'a Maze, stock: &Stock) -> Self {
        let tile = |x, y| match maze.cell_at(x, y) {
            None => Tile {
                text: ['#'; 2],
                ink: Ink::Wall(Side::BOTH[usize::from(x >= maze.width / 2)]),
            },
            Some(cell) if stock.dots.contains(cell) => Tile { text: [' ', '.'], ink: Ink::Item },
            Some(cell) if stock.capsules.contains(cell) => {
                Tile { text: [' ', 'o'], ink: Ink::Item }
            }
            Some(_) => Tile { text: [' '; 2], ink: Ink::Plain },
        };
        let rows = (0..maze.height).rev().map(|y| (0..maze.width).map(|x| tile(x, y)).collect());
        Self { maze, rows: rows.collect() }
    }

    fn tile(&mut self, cell: Cell) -> &mut Tile {
        let [x, y] = self.maze.place(cell).map(usize::from);
        &mut self.rows[self.maze.height - 1 - y][x]
    }

    /// Puts a mark beside whatever is on the cell. Notes may come from anyone, and be anything.
    fn mark(&mut self, place: &Value, mark: char, side: Side) {
        if let Ok(cell) = read_cell(self.maze, place) {
            let tile = self.tile(cell);
            *tile = Tile { text: [mark, tile.text[1]], ink: Ink::Note(side) };
        }
    }

    fn add_notes(&mut self, side: Side, notes: &Notes) {
        let items = |value: &'_ Value| value.as_array().cloned().unwrap_or_default();
        let listed = |key: &str| notes.get(key).map(items).unwrap_or_default();
        for spread in listed("beliefs").iter().map(items) {
            let chance = |entry: &Value| entry[2].as_f64().unwrap_or_default();
            let least = SHOWN_SHARE * spread.iter().map(chance).fold(0.0, f64::max);
            spread.iter().filter(|it| chance(it) >= least).for_each(|it| self.mark(it, '?', side));
        }
        for (key, mark) in [("drawing", '*'), ("path", '+')] {
            listed(key).iter().for_each(|place| self.mark(place, mark, side));
        }
        notes.get("target").inspect(|place| self.mark(place, 'X', side));
    }

    fn add_agent(&mut self, agent: usize, pawn: &Pawn) {
        if let Some(cell) = pawn.cell.somewhere() {
            let ink = match pawn {
                Pawn { is_pacman: true, .. } => Ink::Raider,
                Pawn { scared: 1.., .. } => Ink::Exposed,
                _ => Ink::Piece,
            };
            *self.tile(cell) = Tile { text: label(agent, pawn), ink: ink(team_of(agent)) };
        }
    }
}

fn label(agent: usize, pawn: &Pawn) -> [char; 2] {
    let letters = if pawn.scared > 0 { ['r', 'b'] } else { ['R', 'B'] };
    [letters[agent % 2], char::from(b'0' + agent as u8)]
}

fn describe(agent: usize, pawn: &Pawn) -> String {
    let mut text = String::from_iter(label(agent, pawn));
    text += if pawn.is_pacman { " Pac-Man" } else { " ghost" };
    text.extend((pawn.cell == Cell::NOWHERE).then_some(", unseen"));
    text.extend((pawn.carrying > 0).then(|| format!(", carrying {}", pawn.carrying)));
    text.extend((pawn.scared > 0).then(|| format!(", scared {}", pawn.scared)));
    text
}

pub(crate) fn of_game(view: &View, notes: Option<(Seat, &Notes)>) -> Picture {
    let (mut canvas, pieces) = (Canvas::new(&view.maze, &view.stock), &view.pieces);
    notes.inspect(|(seat, notes)| canvas.add_notes(seat.side(), notes));
    // The mover is drawn last, over any other agent on its cell.
    for agent in (1..=4).map(|turn| (pieces.mover() + turn) % 4) {
        canvas.add_agent(agent, &pieces.pawns[agent]);
    }
    let team = |side| {
        let [first, second] = members(side).map(|agent| describe(agent, &pieces.pawns[agent]));
        format!("{:<4} {:>2} home   {first:<28} {second}", side_name(side), pieces.returned(side))
    };
    let (score, threshold) = (pieces.lead(Side::First), view.rules.threshold(&view.maze));
    let race =
        format!("Score {score:+}; {threshold} home ends it; {} moves left", pieces.moves_left);
    Picture { rows: canvas.rows, captions: vec![team(Side::First), team(Side::Second), race] }
}

/// The maze as it starts, and beneath it the depths of its dead ends.
pub(crate) fn of_maze((name, maze): &Named) -> (Value, Picture) {
    let (stock, dead_ends) = (Stock::new(maze), DeadEnds::new(maze));
    let (mut start, mut depths) = (Canvas::new(maze, &stock), Canvas::new(maze, &stock));
    let pawns = crate::rules::Pieces::new(maze, 0, 1).pawns;
    pawns.iter().enumerate().for_each(|(agent, pawn)| start.add_agent(agent, pawn));
    for cell in maze.cells() {
        let text = match dead_ends.depth(cell) {
            0 => "  ".to_owned(),
            depth @ 1..100 => format!("{depth:>2}"),
            _ => "++".to_owned(),
        };
        let text = [0, 1].map(|at| text.as_bytes()[at].into());
        *depths.tile(cell) = Tile { text, ink: Ink::Item };
    }
    let safe = maze.dots.iter().filter(|&dot| dead_ends.depth(dot) == 0).count();
    let captions = vec![
        format!(
            "{}: {} by {}, with {} capsules and {} dots, of which {safe} lie in no dead end.",
            name.as_deref().unwrap_or("The maze"),
            maze.width,
            maze.height,
            maze.capsules.len(),
            maze.dot_count,
        ),
        "The lower map shows how deep each cell lies in its dead end.".to_owned(),
    ];
    let json = json!({ "name": name, "layout": maze.rows, "dead_ends": dead_ends.chart(maze) });
    (json, Picture { rows: [start.rows, vec![Vec::new()], depths.rows].concat(), captions })
}
