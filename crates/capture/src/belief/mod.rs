//! The belief state: an exact Bayes filter over the cell of each hidden opponent.
//!
//! Between two views of a team lie one move of its own and one of an opponent. Every such pair is
//! played by the rules from every cell that was possible, and kept if it leads to the new view.
//! So the support is exact. The probabilities within it rest on a transition model, which
//! is a rough one unless the team brings a policy.

use std::sync::Arc;

use arrayvec::ArrayVec;

use crate::direction::Direction;
use crate::items::ItemState;
use crate::maze::{CellId, Maze};
use crate::rules::{AgentState, CaptureState, Items};
use crate::team::{members, team_of};
use crate::view::{AgentView, SONAR_NOISE, is_seen_by};

/// Cells, each with its probability.
pub(crate) type CellDistribution = Vec<(CellId, f32)>;
/// States with the hidden opponents put somewhere, each with its weight.
pub(crate) type Determinisations = Vec<(CaptureState, f32)>;
/// Gives the probability of each legal move, in a state that hides nothing.
pub(crate) type OpponentModel<'a> = &'a mut dyn FnMut(CaptureState) -> ArrayVec<f32, 5>;

/// The transition model: a move's weight, where an ordinary step has 1.
const STOP_WEIGHT: f32 = 0.4;
const LEAVING_HOME_WEIGHT: f32 = 3.0;
/// Nearer to the border than this, a ghost has no obvious way to go.
const FRONT_DEPTH: u16 = 6;
/// The share of the transition model that a policy makes up. The rest allows for other styles.
const POLICY_SHARE: f32 = 0.8;
/// Less likely cells are not worth a call of the policy.
const MIN_MODELLED_PROBABILITY: f32 = 0.005;
/// No possible cell's probability falls below this.
const MIN_PROBABILITY: f32 = 1e-6;

#[derive(Default)]
pub(crate) struct Belief {
    last: Option<AgentView>,
    /// What the team chose in that view.
    pub chosen: Option<Direction>,
    /// By agent. A teammate's is empty.
    distributions: [CellDistribution; 4],
    /// Each cell's distance to the half that it is not in.
    to_border: Vec<u16>,
    /// All zero between updates.
    weights: Vec<f32>,
    touched: Vec<CellId>,
}

/// Answers for the dots and capsules without changing them, and notes what was eaten.
struct ItemProbe<D, C> {
    has_dot: D,
    has_capsule: C,
    dot_eaten: Option<CellId>,
    capsule_eaten: Option<CellId>,
}

impl<D: Fn(CellId) -> bool, C: Fn(CellId) -> bool> Items for ItemProbe<D, C> {
    fn take_dot(&mut self, cell: CellId) -> bool {
        self.dot_eaten = (self.has_dot)(cell).then_some(cell);
        self.dot_eaten.is_some()
    }

    fn take_capsule(&mut self, cell: CellId) -> bool {
        self.capsule_eaten = (self.has_capsule)(cell).then_some(cell);
        self.capsule_eaten.is_some()
    }
}

fn probe(items: &ItemState) -> ItemProbe<impl Fn(CellId) -> bool, impl Fn(CellId) -> bool> {
    ItemProbe {
        has_dot: |cell| items.dots.contains(cell),
        has_capsule: |cell| items.capsules.contains(cell),
        dot_eaten: None,
        capsule_eaten: None,
    }
}

fn probe_before_last_move(
    items: &ItemState,
) -> ItemProbe<impl Fn(CellId) -> bool, impl Fn(CellId) -> bool> {
    let changes = &items.changes;
    ItemProbe {
        has_dot: move |cell| {
            changes.dot_eaten == Some(cell)
                || items.dots.contains(cell) && !changes.dropped.contains(&cell)
        },
        has_capsule: move |cell| {
            changes.capsule_eaten == Some(cell) || items.capsules.contains(cell)
        },
        dot_eaten: None,
        capsule_eaten: None,
    }
}

/// Whether an opponent on that cell would give this view's sight and sonar.
#[inline]
fn is_consistent(view: &AgentView, agent: usize, cell: CellId) -> bool {
    let maze = &*view.maze;
    let agent_state = &view.state.agents[agent];
    if agent_state.cell != CellId::NOWHERE {
        return agent_state.cell == cell;
    }
    let distance = maze.manhattan(view.me().cell, cell) as i16;
    view.sonar.is_none_or(|sonar| (sonar[agent] - distance).abs() <= SONAR_NOISE)
        && agent_state.is_pacman == (maze.owner(cell) != team_of(agent))
        && !is_seen_by(maze, view.rules.sight, &view.state.agents, view.side(), cell)
}

fn agree_in_public(view: &AgentView, state: &CaptureState) -> bool {
    let public = |agent_state: &AgentState| {
        (agent_state.is_pacman, agent_state.scared, agent_state.carrying, agent_state.returned)
    };
    let seen = &view.state.agents;
    let played = &state.agents;
    (0..4).all(|agent| public(&seen[agent]) == public(&played[agent]))
        && members(view.side()).iter().all(|&agent| seen[agent].cell == played[agent].cell)
}

impl Belief {
    /// An opponent's cells, of which there is at least one, with probabilities that add up to 1.
    pub fn distribution(&self, agent: usize) -> &[(CellId, f32)] {
        &self.distributions[agent]
    }

    /// An opponent's likeliest cell.
    fn mode(&self, agent: usize) -> Option<CellId> {
        let likeliest = self.distributions[agent].iter().max_by(|a, b| a.1.total_cmp(&b.1));
        likeliest.map(|&(cell, _)| cell)
    }

    /// Cells that stand for equal shares of an opponent's distribution, from the nearest to the
    /// farthest.
    fn quantiles(&self, view: &AgentView, agent: usize, count: usize) -> Vec<CellId> {
        let mut distribution = self.distributions[agent].clone();
        distribution.sort_by_key(|&(cell, _)| view.maze.distance(view.me().cell, cell));
        let mut cells = Vec::with_capacity(count);
        let mut below = 0.0;
        for (cell, probability) in distribution {
            below += probability * count as f32;
            while cells.len() < count && cells.len() as f32 + 0.5 < below {
                cells.push(cell);
            }
        }
        cells
    }

    /// At most `count` determinisations, by stratified sampling.
    pub fn determinisations(&self, view: &AgentView, count: usize) -> Determinisations {
        let opponents = members(view.side().other());
        let [first, second] = opponents.map(|agent| self.quantiles(view, agent, count));
        let mut determinisations = Determinisations::new();
        for (index, &cell) in first.iter().enumerate() {
            // So that the two are not always near together, or far together.
            let shuffled = if index % 2 == 0 { index / 2 } else { count - 1 - index / 2 };
            let mut state = view.state;
            state.agents[opponents[0]].cell = cell;
            state.agents[opponents[1]].cell = second[(shuffled + count / 2) % count];
            match determinisations.iter_mut().find(|(known, _)| *known == state) {
                Some((_, weight)) => *weight += 1.0 / count as f32,
                None => determinisations.push((state, 1.0 / count as f32)),
            }
        }
        determinisations
    }

    /// Filters a briefing, or the team's next view. One that does not follow on is taken alone.
    pub fn update(&mut self, view: &AgentView) {
        self.update_with(view, None);
    }

    /// The same, with a model of how a hidden opponent moves.
    pub fn update_with(&mut self, view: &AgentView, model: Option<OpponentModel>) {
        let is_alike =
            |last: &AgentView| Arc::ptr_eq(&last.maze, &view.maze) && last.side() == view.side();
        let mut last = self.last.take().filter(is_alike);
        if last.is_none() {
            self.prepare(&view.maze);
        }
        let just_moved = (view.agent + 3) % 4;
        let gap =
            last.as_ref().and_then(|it| it.state.moves_left.checked_sub(view.state.moves_left));
        match (&last, gap) {
            (Some(last), Some(1)) => {
                let state = CaptureState { mover: just_moved as u8, ..last.state };
                self.predict(&[state], view, model);
            }
            (Some(last), Some(2)) => {
                let actions = own_actions(last, view, self.chosen.take());
                let before = CaptureState { mover: (view.agent as u8 + 2) % 4, ..last.state };
                if !view.items.dots.is_subset(&last.items.dots) {
                    self.condition_on_drops(before, &last.items, &actions, view);
                }
                let play = |&action: &Direction| {
                    let mut state = before;
                    state.play(&view.maze, view.rules, &mut probe(&last.items), action);
                    state
                };
                self.predict(&actions.iter().map(play).collect::<ArrayVec<_, 5>>(), view, model);
            }
            (Some(_), Some(0)) => {}
            _ => self.distributions.iter_mut().for_each(Vec::clear),
        }
        for agent in members(view.side().other()) {
            self.condition(view, agent);
        }
        match &mut last {
            Some(last) => {
                last.items.dots.clone_from(&view.items.dots);
                last.items.capsules.clone_from(&view.items.capsules);
                last.state = view.state;
            }
            None => last = Some(view.clone()),
        }
        self.last = last;
    }

    fn prepare(&mut self, maze: &Maze) {
        let to_half =
            tetrarch_core::Side::BOTH.map(|side| maze.distances_from(maze.cells_of(side)));
        self.to_border =
            to_half[0].iter().zip(&to_half[1]).map(|(red, blue)| *red.max(blue)).collect();
        self.weights = vec![0.0; maze.len()];
    }

    fn transition_weight(&self, agent_state: &AgentState, from: CellId, to: CellId) -> f32 {
        let before = self.to_border[from.index()];
        let after = self.to_border[to.index()];
        if from == to {
            STOP_WEIGHT
        } else if !agent_state.is_pacman && before > FRONT_DEPTH && after < before {
            LEAVING_HOME_WEIGHT
        } else {
            1.0
        }
    }

    /// Dropped dots pass over an agent, so they tell where a hidden one was, or was not.
    fn condition_on_drops(
        &mut self,
        before: CaptureState,
        items: &ItemState,
        own: &[Direction],
        view: &AgentView,
    ) {
        let is_hidden = |&agent: &usize| before.agents[agent].cell == CellId::NOWHERE;
        let hidden: ArrayVec<_, 2> =
            members(view.side().other()).into_iter().filter(is_hidden).collect();
        let [agent] = hidden[..] else { return };
        let play = |(mut state, mut items): (CaptureState, ItemState), action: Direction| {
            items.forget_changes();
            state.play(&view.maze, view.rules, &mut items, action);
            (state, items)
        };
        let has_fitting_reply = |world: (CaptureState, ItemState)| {
            let replies = view.maze.legal(world.0.agents[world.0.mover()].cell).iter();
            let mut worlds = replies.map(|&reply| play(world.clone(), reply));
            worlds.any(|(state, items)| {
                items.dots == view.items.dots && agree_in_public(view, &state)
            })
        };
        self.distributions[agent].retain(|&(cell, _)| {
            let mut state = before;
            state.agents[agent].cell = cell;
            own.iter().any(|&action| has_fitting_reply(play((state, items.clone()), action)))
        });
    }

    /// The prediction step: applies the opponent's move, from any of the states `before` it.
    fn predict(&mut self, before: &[CaptureState], view: &AgentView, model: Option<OpponentModel>) {
        let maze = &*view.maze;
        let mover = (view.agent + 3) % 4;
        let idle = (view.agent + 1) % 4;
        let changes = &view.items.changes;
        let mut items = probe_before_last_move(&view.items);
        let mut idle_places = Vec::new();
        let mut model = model.filter(|_| view.state.agents[mover].cell == CellId::NOWHERE);
        let idle_mode = model.as_ref().and_then(|_| self.mode(idle)).unwrap_or(maze.starts[idle]);
        for before in before {
            let known = before.agents[mover].cell.somewhere().map(|cell| [(cell, 1.0)]);
            for &(from, probability) in
                known.as_ref().map_or(&self.distributions[mover][..], |it| it)
            {
                let agent_state = &before.agents[mover];
                let total: f32 =
                    maze.reach(from).map(|to| self.transition_weight(agent_state, from, to)).sum();
                let is_likely = probability > MIN_MODELLED_PROBABILITY;
                let policy = model.as_mut().filter(|_| is_likely).map(|model| {
                    let mut state = *before;
                    state.agents[mover].cell = from;
                    state.agents[idle].cell =
                        before.agents[idle].cell.somewhere().unwrap_or(idle_mode);
                    model(state)
                });
                for (at, &action) in maze.legal(from).iter().enumerate() {
                    let mut state = *before;
                    state.agents[mover].cell = from;
                    items.dot_eaten = None;
                    items.capsule_eaten = None;
                    state.play(maze, view.rules, &mut items, action);
                    if items.dot_eaten != changes.dot_eaten
                        || items.capsule_eaten != changes.capsule_eaten
                        || !agree_in_public(view, &state)
                    {
                        continue;
                    }
                    let cell = state.agents[mover].cell;
                    if self.weights[cell.index()] == 0.0 {
                        self.touched.push(cell);
                    }
                    let rough =
                        self.transition_weight(agent_state, from, maze.step(from, action)) / total;
                    let share =
                        policy.as_ref().map_or(rough, |it| rough + POLICY_SHARE * (it[at] - rough));
                    self.weights[cell.index()] += probability * share;
                    if let Some(cell) = state.agents[idle].cell.somewhere()
                        && !idle_places.contains(&(cell, 1.0))
                    {
                        idle_places.push((cell, 1.0));
                    }
                }
            }
        }
        let take = |cell: CellId| (cell, std::mem::take(&mut self.weights[cell.index()]));
        self.distributions[mover].clear();
        self.distributions[mover].extend(self.touched.drain(..).map(take));
        // The other opponent has not moved, but it was in sight, so it may have been eaten.
        if !idle_places.is_empty() {
            self.distributions[idle] = idle_places;
        }
    }

    /// The update step: keeps the cells that are consistent with the view, and normalises. If none
    /// is, it starts again from a uniform prior.
    fn condition(&mut self, view: &AgentView, agent: usize) {
        let distribution = &mut self.distributions[agent];
        let seen = view.state.agents[agent].cell.somewhere();
        distribution.retain(|&(cell, _)| is_consistent(view, agent, cell));
        if distribution.is_empty() {
            let cells = view.maze.cells().filter(|&cell| is_consistent(view, agent, cell));
            match seen {
                Some(cell) => distribution.push((cell, 1.0)),
                None => distribution.extend(cells.map(|cell| (cell, 1.0))),
            }
        }
        if distribution.is_empty() {
            distribution.push((view.maze.starts[agent], 1.0));
        }
        let total: f32 = distribution.iter().map(|&(_, probability)| probability).sum();
        for (_, probability) in distribution.iter_mut() {
            *probability = (*probability / total).max(MIN_PROBABILITY);
        }
    }
}

/// The actions that the team's last mover can have taken. A person may have overruled its choice.
fn own_actions(
    last: &AgentView,
    view: &AgentView,
    chosen: Option<Direction>,
) -> ArrayVec<Direction, 5> {
    let maze = &*view.maze;
    let agent = (view.agent + 2) % 4;
    let from = last.state.agents[agent].cell;
    let now = view.state.agents[agent].cell;
    let may_have_led_here =
        |action: &Direction| maze.step(from, *action) == now || now == maze.starts[agent];
    let mut actions: ArrayVec<_, 5> =
        maze.legal(from).iter().copied().filter(may_have_led_here).collect();
    if let Some(chosen) = chosen.filter(|chosen| actions.contains(chosen)) {
        actions.retain(|action| *action == chosen);
    }
    actions
}

#[cfg(test)]
mod tests;
