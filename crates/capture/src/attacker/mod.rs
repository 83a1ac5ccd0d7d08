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
    random: Random,
}

impl Attacker {
    pub fn new(settings: AttackerSettings, seed: Seed) -> Self {
        Self { settings, analysis: None, targets: [None; 4], random: seed.random() }
    }

    pub fn plan(&mut self, view: &AgentView) -> PathPlan {
        if self.analysis.as_ref().is_some_and(|known| !Arc::ptr_eq(&known.maze, &view.maze)) {
            self.analysis = None;
            self.targets = [None; 4];
        }
        let analysis = self.analysis.get_or_insert_with(|| MazeAnalysis::new(&view.maze));
        let settings = &self.settings;
        let last_target = self.targets[view.agent];
        let mut context =
            DecisionContext { view, analysis, settings, last_target, random: &mut self.random };
        let plan =
            if view.agent / 2 < settings.attackers { context.attack() } else { context.defend() };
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
