//! Capture the Flag as numbers. They hold nothing that the seat may not know.

use tetrarch_core::{Action, Encoding, Observation};

use crate::Capture;
use crate::direction::Direction;
use crate::maze::CellId;
use crate::rules::STANDARD_MOVE_LIMIT;
use crate::view::{AgentView, SONAR_NOISE};

const WALL: usize = 0;
const HOME: usize = 1;
const DOT: usize = 2;
const CAPSULE: usize = 3;
const CLOCK: usize = 4;
/// The seat's team, and then the other.
const RETURNED: usize = 5;
/// Each agent in the order of play, from the seat's own.
const AGENTS: usize = 7;
/// Its cell if it is seen, where its sonar reading allows, and in every cell: whether it is a
/// Pac-Man, its scared moves, and its load.
const PLANES_FOR_EACH: usize = 5;
const PLANES: usize = AGENTS + 4 * PLANES_FOR_EACH;

/// Rows run from the top of the maze. Actions are North, South, East, West and Stop.
impl Encoding for Capture {
    const SEATS: usize = 4;
    const ACTIONS: usize = Direction::ALL.len();

    fn shape(observation: &dyn Observation) -> [usize; 3] {
        let maze = &AgentView::of(observation).maze;
        [maze.height, maze.width, PLANES]
    }

    fn encode(observation: &dyn Observation, values: &mut [f32]) {
        let view = AgentView::of(observation);
        let maze = &*view.maze;
        let state = &view.state;
        let side = view.side();
        let cells = values.as_chunks_mut::<PLANES>().0;
        let at = |cell: CellId| {
            let [x, y] = maze.place(cell).map(usize::from);
            (maze.height - 1 - y) * maze.width + x
        };
        let agents =
            [0, 1, 2, 3].map(|later| ((view.agent + later) % 4, AGENTS + later * PLANES_FOR_EACH));
        let share = |dots: f32| (2.0 * dots / f32::from(maze.dot_count.max(1))).min(1.0);

        let mut everywhere = [0.0; PLANES];
        everywhere[CLOCK] = (state.moves_left as f32 / STANDARD_MOVE_LIMIT as f32).min(1.0);
        for (plane, side) in [(RETURNED, side), (RETURNED + 1, side.other())] {
            everywhere[plane] = share(state.returned(side) as f32);
        }
        for (agent, first) in agents {
            let agent_state = &state.agents[agent];
            everywhere[first + 2] = agent_state.is_pacman.into();
            everywhere[first + 3] =
                f32::from(agent_state.scared) / f32::from(view.rules.scared_moves.max(1));
            everywhere[first + 4] = share(agent_state.carrying.into());
        }
        everywhere[WALL] = 1.0;
        cells.fill(everywhere);

        for cell in maze.cells() {
            let planes = &mut cells[at(cell)];
            let distance = maze.manhattan(view.me().cell, cell);
            planes[WALL] = 0.0;
            planes[HOME] = (maze.owner(cell) == side).into();
            for (agent, first) in agents {
                planes[first] = (state.agents[agent].cell == cell).into();
                let allows =
                    |sonar: [i16; 4]| (sonar[agent] - distance as i16).abs() <= SONAR_NOISE;
                planes[first + 1] = view.sonar.is_some_and(allows).into();
            }
        }
        for dot in view.items.dots.iter() {
            cells[at(dot)][DOT] = 1.0;
        }
        for capsule in view.items.capsules.iter() {
            cells[at(capsule)][CAPSULE] = 1.0;
        }
    }

    fn number(observation: &dyn Observation, action: Action) -> usize {
        AgentView::of(observation).legal()[usize::from(action.0)] as usize
    }
}
