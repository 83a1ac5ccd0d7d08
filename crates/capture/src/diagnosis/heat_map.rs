//! Where a team was eaten, spent its moves and lost its dots.

use tetrarch_core::{HeatMap, Side, Topic};

use super::played_game::PlayedGame;
use crate::maze::CellId;
use crate::team::team_of;

pub(super) const LAYERS: &[Topic] = &[
    Topic { name: "deaths", title: "Where it was eaten" },
    Topic { name: "visits", title: "Where it spent its moves" },
    Topic { name: "dots_taken", title: "Where the opponents ate its dots" },
];

pub(super) fn of(game: &PlayedGame, side: Side) -> HeatMap {
    let maze = game.maze;
    // The contest's mazes are the same after half a turn, so Blue's games can lie on Red's.
    let row_and_column = |cell: CellId| {
        let [x, y] = maze.place(cell).map(usize::from);
        if side == Side::First { [maze.height - 1 - y, x] } else { [y, maze.width - 1 - x] }
    };
    let count = |cells: &mut dyn Iterator<Item = CellId>| {
        let mut grid = vec![vec![0; maze.width]; maze.height];
        cells.map(row_and_column).for_each(|[row, column]| grid[row][column] += 1);
        grid
    };
    let floor = count(&mut maze.cells());
    let deaths = game.deaths.iter().filter(|death| team_of(death.agent) == side);
    HeatMap {
        walls: floor.iter().map(|row| row.iter().map(|&it| it == 0).collect()).collect(),
        layers: vec![
            count(&mut deaths.map(|death| death.cell)),
            count(&mut game.moves_of_team(side).map(|played| played.cell())),
            count(&mut game.moves_of_team(side.other()).filter_map(|it| it.changes.dot_eaten)),
        ],
    }
}
