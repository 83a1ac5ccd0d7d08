//! Mazes and games as tiles.

use serde::Serialize;
use serde_json::Value;
use tetrarch_core::{Notes, Picture, Seat, Side, Tile, TileStyle};

use crate::items::ItemState;
use crate::json::{self, read_cell};
use crate::maze::catalogue::NamedMaze;
use crate::maze::{CellId, DeadEnds, Maze};
use crate::rules::AgentState;
use crate::team::{members, side_name, team_of};
use crate::view::AgentView;

pub(crate) const LEGEND: &str =
    "R0 and R2 are Red's agents, B1 and B3 Blue's; r0 is scared; . dot, o capsule.
A team's notes: X target, + path, ? where it expects an opponent, * drawing.";
/// A belief is drawn on the cells that have at least this share of its highest probability.
const SHOWN_SHARE: f64 = 0.25;

struct Canvas<'a> {
    maze: &'a Maze,
    rows: Vec<Vec<Tile>>,
}

impl<'a> Canvas<'a> {
    fn new(maze: &'a Maze, items: &ItemState) -> Self {
        let tile = |x, y| match maze.cell_at(x, y) {
            None => Tile {
                text: ['#'; 2],
                style: TileStyle::Wall(Side::BOTH[usize::from(x >= maze.width / 2)]),
            },
            Some(cell) if items.dots.contains(cell) => {
                Tile { text: [' ', '.'], style: TileStyle::Item }
            }
            Some(cell) if items.capsules.contains(cell) => {
                Tile { text: [' ', 'o'], style: TileStyle::Item }
            }
            Some(_) => Tile { text: [' '; 2], style: TileStyle::Plain },
        };
        let rows = (0..maze.height).rev().map(|y| (0..maze.width).map(|x| tile(x, y)).collect());
        Self { maze, rows: rows.collect() }
    }

    fn tile(&mut self, cell: CellId) -> &mut Tile {
        let [x, y] = self.maze.place(cell).map(usize::from);
        &mut self.rows[self.maze.height - 1 - y][x]
    }

    /// Puts a mark beside whatever is on the cell. Notes may come from anyone, and be anything.
    fn mark(&mut self, place: &Value, mark: char, side: Side) {
        if let Ok(cell) = read_cell(self.maze, place) {
            let tile = self.tile(cell);
            *tile = Tile { text: [mark, tile.text[1]], style: TileStyle::Note(side) };
        }
    }

    fn add_notes(&mut self, side: Side, notes: &Notes) {
        let elements = |value: &'_ Value| value.as_array().cloned().unwrap_or_default();
        let listed = |key: &str| notes.get(key).map(elements).unwrap_or_default();
        for distribution in listed("beliefs").iter().map(elements) {
            let probability = |entry: &Value| entry[2].as_f64().unwrap_or_default();
            let least = SHOWN_SHARE * distribution.iter().map(probability).fold(0.0, f64::max);
            for it in distribution.iter().filter(|it| probability(it) >= least) {
                self.mark(it, '?', side);
            }
        }
        for (key, mark) in [("drawing", '*'), ("path", '+')] {
            for place in listed(key).iter() {
                self.mark(place, mark, side);
            }
        }
        if let Some(place) = notes.get("target") {
            self.mark(place, 'X', side);
        }
    }

    fn add_agent(&mut self, agent: usize, agent_state: &AgentState) {
        if let Some(cell) = agent_state.cell.somewhere() {
            let style = match agent_state {
                AgentState { is_pacman: true, .. } => TileStyle::Raider,
                AgentState { scared: 1.., .. } => TileStyle::Exposed,
                _ => TileStyle::Piece,
            };
            *self.tile(cell) =
                Tile { text: label(agent, agent_state), style: style(team_of(agent)) };
        }
    }
}

fn label(agent: usize, agent_state: &AgentState) -> [char; 2] {
    let letters = if agent_state.scared > 0 { ['r', 'b'] } else { ['R', 'B'] };
    [letters[agent % 2], char::from(b'0' + agent as u8)]
}

fn describe(agent: usize, agent_state: &AgentState) -> String {
    let mut text = String::from_iter(label(agent, agent_state));
    text += if agent_state.is_pacman { " Pac-Man" } else { " ghost" };
    if agent_state.cell == CellId::NOWHERE {
        text += ", unseen";
    }
    if agent_state.carrying > 0 {
        text += &format!(", carrying {}", agent_state.carrying);
    }
    if agent_state.scared > 0 {
        text += &format!(", scared {}", agent_state.scared);
    }
    text
}

pub(crate) fn of_game(view: &AgentView, notes: Option<(Seat, &Notes)>) -> Picture {
    let mut canvas = Canvas::new(&view.maze, &view.items);
    let state = &view.state;
    if let Some((seat, notes)) = notes {
        canvas.add_notes(seat.side(), notes);
    }
    // The mover is drawn last, over any other agent on its cell.
    for agent in (1..=4).map(|turn| (state.mover() + turn) % 4) {
        canvas.add_agent(agent, &state.agents[agent]);
    }
    let team = |side| {
        let [first, second] = members(side).map(|agent| describe(agent, &state.agents[agent]));
        format!("{:<4} {:>2} home   {first:<28} {second}", side_name(side), state.returned(side))
    };
    let score = state.lead(Side::First);
    let threshold = view.rules.threshold(&view.maze);
    let status =
        format!("Score {score:+}; {threshold} home ends it; {} moves left", state.moves_left);
    Picture { rows: canvas.rows, captions: vec![team(Side::First), team(Side::Second), status] }
}

/// What `maze --json` prints.
#[derive(Serialize)]
struct MazeJson<'a> {
    name: Option<&'a str>,
    layout: &'a [String],
    dead_ends: Vec<Vec<i32>>,
}

/// The maze as it starts, and beneath it the depths of its dead ends.
pub(crate) fn of_maze((name, maze): &NamedMaze) -> (Value, Picture) {
    let items = ItemState::new(maze);
    let dead_ends = DeadEnds::new(maze);
    let mut start = Canvas::new(maze, &items);
    let mut depths = Canvas::new(maze, &items);
    let agents = crate::rules::CaptureState::new(maze, 0, 1).agents;
    for (agent, agent_state) in agents.iter().enumerate() {
        start.add_agent(agent, agent_state);
    }
    for cell in maze.cells() {
        let text = match dead_ends.depth(cell) {
            0 => "  ".to_owned(),
            depth @ 1..100 => format!("{depth:>2}"),
            _ => "++".to_owned(),
        };
        let text = [0, 1].map(|at| text.as_bytes()[at].into());
        *depths.tile(cell) = Tile { text, style: TileStyle::Item };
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
    let json = json::to_value(&MazeJson {
        name: name.as_deref(),
        layout: &maze.rows,
        dead_ends: dead_ends.depth_grid(maze),
    });
    (json, Picture { rows: [start.rows, vec![Vec::new()], depths.rows].concat(), captions })
}
