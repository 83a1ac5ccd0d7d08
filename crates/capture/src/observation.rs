//! An agent's view as the arena sees it, and as the JSON protocol carries it.

use serde::Serialize;
use serde_json::Value;
use tetrarch_core::{Action, Error, Observation, Result, Side};

use crate::direction::Direction;
use crate::items::{ItemChanges, ItemState};
use crate::json::{
    self, AgentsJson, ItemChangesJson, Place, expected, field, four, list, number, optional,
    read_cell, read_maze, text,
};
use crate::maze::{CellId, CellSet, Maze};
use crate::rules::{AgentState, CaptureRules, CaptureState, MAX_MOVE_LIMIT};
use crate::team::team_of;
use crate::view::AgentView;

const MAX_SCORE: i64 = 1 << 30;

#[derive(Serialize)]
struct AgentViewJson<'a> {
    agent: usize,
    moves_left: u32,
    score: i32,
    over: bool,
    sonar: Option<[i16; 4]>,
    last_agent: Option<usize>,
    #[serde(flatten)]
    agents: AgentsJson,
    #[serde(flatten)]
    changes: ItemChangesJson,
    food: Vec<Place>,
    capsules: Vec<Place>,
    layout: &'a [String],
}

impl Observation for AgentView {
    fn action_count(&self) -> usize {
        self.legal().len()
    }

    fn action_name(&self, action: Action) -> String {
        self.legal()[usize::from(action.0)].name().to_owned()
    }

    fn parse_action(&self, text: &str) -> Result<Action> {
        let direction = text.parse()?;
        self.action(direction).ok_or_else(|| {
            let [x, y] = self.maze.place(self.me().cell);
            Error::input(format!("{direction} from ({x}, {y}) is into a wall"))
        })
    }

    fn to_json(&self) -> Value {
        let Self { maze, state, items, .. } = self;
        json::to_value(&AgentViewJson {
            agent: self.agent,
            moves_left: state.moves_left,
            score: state.lead(Side::First),
            over: state.is_over,
            sonar: self.sonar,
            last_agent: self.has_last_move.then_some(state.last_mover()),
            agents: AgentsJson::new(maze, &state.agents),
            changes: ItemChangesJson::new(maze, &items.changes),
            food: json::places(maze, items.dots.iter()),
            capsules: json::places(maze, items.capsules.iter()),
            layout: &maze.rows,
        })
    }
}

fn read_agents(
    object: &Value,
    maze: &Maze,
    rules: CaptureRules,
    viewer: Side,
) -> Result<[AgentState; 4]> {
    let cells = four(object, "pos", |value| optional(value, |it| read_cell(maze, it)))?;
    let facings = four(object, "facing", |value| optional(value, |it| text(it)?.parse()))?;
    let roles = four(object, "pacman", |it| it.as_bool().ok_or_else(|| expected("true or false")))?;
    let timers = four(object, "scared", |value| number(value, 0..=rules.scared_moves.into()))?;
    let dots = |key| four(object, key, |value| number(value, 0..=maze.dot_count.into()));
    let carrying = dots("carrying")?;
    let returned = dots("returned")?;
    for (agent, cell) in cells.iter().enumerate() {
        let cause = match cell {
            None if team_of(agent) == viewer => "is of the viewer's team, and cannot be hidden",
            Some(cell) if roles[agent] == (maze.owner(*cell) == team_of(agent)) => {
                "is on the wrong half for its role"
            }
            _ => continue,
        };
        return Err(Error::input(format!("pos: agent {agent} {cause}")));
    }
    Ok(std::array::from_fn(|agent| AgentState {
        cell: cells[agent].unwrap_or(CellId::NOWHERE),
        facing: facings[agent].unwrap_or(Direction::Stop),
        is_pacman: roles[agent],
        scared: timers[agent] as u8,
        carrying: carrying[agent] as u16,
        returned: returned[agent] as u16,
    }))
}

fn read_items(object: &Value, maze: &Maze) -> Result<ItemState> {
    let cell = |value: &Value| read_cell(maze, value);
    let set = |key| {
        let mut set = CellSet::new(maze.len());
        for it in field(object, key, |value| list(value, cell))? {
            set.insert(it);
        }
        Result::<_>::Ok(set)
    };
    let dropped = field(object, "food_dropped", |value| optional(value, |it| list(it, cell)))?;
    let changes = ItemChanges {
        dot_eaten: field(object, "food_eaten", |value| optional(value, cell))?,
        capsule_eaten: field(object, "capsule_eaten", |value| optional(value, cell))?,
        dropped: dropped.unwrap_or_default(),
    };
    Ok(ItemState { dots: set("food")?, capsules: set("capsules")?, changes })
}

/// Checks each field against the maze, and names the one that is wrong.
pub(crate) fn from_json(object: &Value, rules: CaptureRules) -> Result<AgentView> {
    let maze = field(object, "layout", read_maze)?;
    let agent = field(object, "agent", |value| number(value, 0..=3))? as usize;
    let moves_left = field(object, "moves_left", |value| number(value, 0..=MAX_MOVE_LIMIT.into()))?;
    let mut state = CaptureState {
        agents: read_agents(object, &maze, rules, team_of(agent))?,
        kill_points: [0; 2],
        moves_left: moves_left as u32,
        mover: agent as u8,
        is_over: moves_left == 0 || object["over"] == true,
    };
    if rules.kill_points > 0 {
        // Only the difference is told, and only that decides anything.
        let score = field(object, "score", |value| number(value, -MAX_SCORE..=MAX_SCORE))?;
        let by_kills = score as i32 - state.lead(Side::First);
        state.kill_points = [by_kills, -by_kills].map(|points| points.max(0) as u32);
    }
    let reading = |value: &Value| number(value, -1000..=1000).map(|reading| reading as i16);
    let sonar = optional(&object["sonar"], |_| four(object, "sonar", reading))?;
    let items = read_items(object, &maze)?;
    let has_last_move = !object["last_agent"].is_null();
    Ok(AgentView { maze, rules, agent, state, items, sonar, has_last_move })
}
