//! The textbook team: an attacker with two modes, and a plain defender.

mod a_star;
mod context;
mod defence;
mod offence;
mod plan;
mod settings;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use context::{DecisionContext, MazeAnalysis};
use plan::PathPlan;
pub(crate) use settings::AttackerSettings;
use tetrarch_core::{Action, Agent, Forfeit, Random, Seed, Side, StopSignal, Turn};

use crate::maze::CellId;
use crate::view::AgentView;

/// Raise it whenever the team's play changes, so that stored games are not taken for its own.
const PLAY_VERSION: u32 = 1;

pub(crate) struct Attacker {
    settings: AttackerSettings,
    analysis: Option<MazeAnalysis>,
    /// By agent.
    targets: [Option<CellId>; 4],
    /// Where an invader last ate, while one is on the team's half.
    trail: Option<CellId>,
    random: Random,
}

impl Attacker {
    pub fn new(settings: AttackerSettings, seed: Seed) -> Self {
        Self { settings, analysis: None, targets: [None; 4], trail: None, random: seed.random() }
    }

    pub fn plan(&mut self, view: &AgentView) -> PathPlan {
        if self.analysis.as_ref().is_some_and(|known| !Arc::ptr_eq(&known.maze, &view.maze)) {
            self.analysis = None;
            self.targets = [None; 4];
            self.trail = None;
        }
        let changes = &view.items.changes;
        let eaten = changes.dot_eaten.or(changes.capsule_eaten);
        let trail = eaten.filter(|&cell| view.maze.owner(cell) == view.side()).or(self.trail);
        self.trail = trail.filter(|&cell| {
            cell != view.me().cell && view.opponents().any(|opponent| opponent.is_pacman)
        });
        let analysis = self.analysis.get_or_insert_with(|| MazeAnalysis::new(&view.maze));
        let settings = &self.settings;
        let last_target = self.targets[view.agent];
        let mut context = DecisionContext {
            view,
            analysis,
            settings,
            last_target,
            trail: self.trail,
            random: &mut self.random,
        };
        let holds = settings.style.hold.is_some_and(|lead| {
            view.state.lead(view.side()) >= lead.into() && !view.me().is_pacman
        });
        let plan = if view.agent / 2 < settings.attackers && !holds {
            context.attack()
        } else {
            context.defend()
        };
        self.targets[view.agent] = plan.target;
        plan
    }
}

impl Agent for Attacker {
    fn fingerprint(&self) -> String {
        PLAY_VERSION.to_string()
    }

    fn new_game(&mut self, _: Side, seed: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        *self = Self::new(self.settings, seed);
        Ok(())
    }

    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit> {
        let view = AgentView::of(turn.observation);
        let plan = self.plan(view);
        if let Some(on_notes) = turn.on_notes {
            on_notes(plan.notes(&view.maze));
        }
        Ok(view.action(plan.action(view)).expect("a path goes through open cells"))
    }
}
