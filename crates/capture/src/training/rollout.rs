//! Rollouts. The teams play on what they see, and the value network learns from the true states.

use std::sync::Arc;

use arrayvec::ArrayVec;
use rand::RngExt;
use rand::seq::IndexedRandom;
use tetrarch_core::{Random, Seed};
use tetrarch_nn::simd::ByteKernel;

use super::openings;
use super::sample::{CaptureSample, kind};
use crate::attacker::{Attacker, AttackerSettings};
use crate::belief::Belief;
use crate::best::evaluator::{PolicyValueEvaluator, softmax};
use crate::best::features::ONE;
use crate::best::item_index::{ItemIndex, SearchWorld};
use crate::best::network::{LOGIT_SCALE, PolicyValueNetworks, score_value};
use crate::best::tables::MazeTables;
use crate::best::visit_history::VisitHistory;
use crate::direction::Direction;
use crate::referee::CaptureReferee;
use crate::rules::CaptureRules;
use crate::view::AgentView;

/// The discount factor γ, for each move.
const GAMMA: f32 = 0.9985;
/// The λ of TD(λ) and of generalised advantage estimation (GAE). Lower values learn a passive game,
/// since the value network hardly sees what a single step is worth.
const LAMBDA: f32 = 0.975;
/// Neighbouring states are highly correlated, so the value network is fitted to only this share.
const SAMPLED_SHARE: f64 = 0.25;
/// As in the player. It keeps the teams exploring, with little need for entropy.
const REVISIT_PENALTY: f32 = 0.5;
/// The probability that a team is a scripted one, after the warm-up.
const SCRIPTED_SHARE: f64 = 0.2;
/// The probability that a scripted agent moves at random.
const SCRIPTED_EPSILON: f64 = 0.02;
/// Less likely moves have next to no gradient, and are left out of a sample.
const MIN_PROBABILITY: f32 = 0.002;

/// The scripted opponents.
const OPPONENT_POOL: [&str; 18] = [
    "",
    "load=10,alert_load=1",
    "load=2,alert_load=1,patrol=off",
    "attackers=2",
    "attackers=2,load=12,alert_load=4,safe_food=off",
    "attackers=2,order=farthest,load=8",
    "attackers=2,load=30,alert_load=30",
    "attackers=2,load=30,alert_load=15,safe_food=off,order=farthest",
    "load=30,alert_load=30,order=farthest",
    "attackers=0",
    "safe_food=off,dead_ends=off,load=8,patrol=off",
    "order=farthest,load=30,alert_load=15,track=on",
    "capsule_run=on,load=12,track=on",
    "capsule_run=on,load=30,alert_load=30,track=on",
    "attackers=2,split=on,capsule_run=on,load=15,alert_load=6",
    "attackers=2,split=on,capsule_run=on,hold=4,track=on",
    "camp=on,hold=1,load=3",
    "ambush=3,hold=5,capsule_run=on",
];

/// One state of a game, for the mover's team.
struct Timestep {
    /// What the score is worth. A move's reward is the change in it.
    score_value: f32,
    /// The value network's estimate of the rewards to come.
    baseline: f32,
    /// Its indices among the samples.
    value_sample: Option<usize>,
    policy_sample: Option<usize>,
}

/// A team that samples its moves from the policy network.
#[derive(Default)]
struct PolicyTeam {
    belief: Belief,
    visit_history: VisitHistory,
}

enum RolloutTeam {
    Policy(Box<PolicyTeam>),
    /// A member of the league. It has networks of its own, and nothing is learnt of its choices.
    League(Box<(PolicyTeam, PolicyValueEvaluator)>),
    Scripted(Attacker),
}

pub(super) struct RolloutActors<'a> {
    pub networks: &'a Arc<PolicyValueNetworks>,
    pub league: &'a [Arc<PolicyValueNetworks>],
    /// The probability that one team is a member of the league.
    pub league_share: f64,
    /// While it is above zero, at least this share of teams are scripted, and no policy is learnt.
    pub warm_up: f64,
}

impl RolloutTeam {
    fn new(is_scripted: bool, random: &mut Random) -> Self {
        if !is_scripted {
            return Self::Policy(Box::default());
        }
        let options = OPPONENT_POOL.choose(random).expect("the pool is not empty");
        let mut options = options.parse().expect("the pool's options are valid");
        let settings =
            AttackerSettings::from_options(&mut options).expect("the pool's options are valid");
        Self::Scripted(Attacker::new(settings, Seed(random.random())))
    }
}

fn sample_categorical(probabilities: &[f32], random: &mut Random) -> usize {
    let mut rest = random.random::<f32>();
    for (index, probability) in probabilities.iter().enumerate() {
        rest -= probability;
        if rest < 0.0 {
            return index;
        }
    }
    probabilities.len() - 1
}

impl PolicyTeam {
    /// Samples a move, with each hidden opponent at the median of its belief. The choice is worth
    /// learning from if several moves were likely, and none ends the game.
    fn act(
        &mut self,
        kernel: impl ByteKernel,
        evaluator: &mut PolicyValueEvaluator,
        true_world: &SearchWorld,
        view: &AgentView,
        random: &mut Random,
    ) -> (Direction, Option<CaptureSample>) {
        self.belief.update(view);
        self.visit_history.extend(view);
        let (median, _) = self.belief.determinisations(view, 1)[0];
        let world = true_world.with(median);
        let mut afterstates = ArrayVec::<_, 5>::new();
        let mut logits = ArrayVec::<_, 5>::new();
        let mut may_end = false;
        for &action in view.legal() {
            let after = evaluator.item_index.after(&world, action);
            let penalty = REVISIT_PENALTY * self.visit_history.recent_visits(view, action);
            logits.push(evaluator.logit(kernel, &after) - penalty);
            let logit_offset = -LOGIT_SCALE * score_value(&after.state) - penalty;
            afterstates.push((evaluator.inputs, logit_offset));
            may_end |= after.state.is_over;
        }
        let policy = softmax(&logits);
        let chosen = sample_categorical(&policy, random);
        let action = view.legal()[chosen];
        self.belief.chosen = Some(action);

        let mut sample = CaptureSample::new(kind::POLICY);
        sample.probability = policy[chosen].max(1e-6);
        for (at, (inputs, logit_offset)) in afterstates.iter().enumerate() {
            if at == chosen {
                sample.chosen = sample.count;
            }
            if at == chosen || policy[at] > MIN_PROBABILITY {
                sample.push(inputs, *logit_offset);
            }
        }
        let is_useful = sample.count > 1 && !may_end;
        (action, is_useful.then_some(sample))
    }
}

impl RolloutActors<'_> {
    /// Plays a game, and returns its samples.
    pub fn play(
        &self,
        kernel: impl ByteKernel,
        tables: &Arc<MazeTables>,
        random: &mut Random,
    ) -> Vec<CaptureSample> {
        let (mut samples, is_warming_up) = (Vec::new(), self.warm_up > 0.0);
        let rules = CaptureRules::default();
        let (state, items) = openings::draw(&tables.maze, random);
        let maze = Arc::clone(&tables.maze);
        let mut referee =
            CaptureReferee::from_state(maze, rules, state, items, Seed(random.random()));
        let mut scripted: [bool; 2] =
            std::array::from_fn(|_| random.random_bool(self.warm_up.max(SCRIPTED_SHARE)));
        let evaluator_of = |networks| {
            PolicyValueEvaluator::new(
                ItemIndex::new(Arc::clone(tables), rules),
                Arc::clone(networks),
            )
        };
        let member = self.league.choose(random).filter(|_| random.random_bool(self.league_share));
        if member.is_some() {
            scripted = [false; 2];
        }
        let mut teams = scripted.map(|is_scripted| RolloutTeam::new(is_scripted, random));
        if let Some(networks) = member {
            let team = (PolicyTeam::default(), evaluator_of(networks));
            teams[random.random_range(0..2)] = RolloutTeam::League(Box::new(team));
        }
        for (side, team) in teams.iter_mut().enumerate() {
            match team {
                RolloutTeam::Policy(team) => team.belief.update(referee.reveal(side)),
                RolloutTeam::League(member) => member.0.belief.update(referee.reveal(side)),
                RolloutTeam::Scripted(_) => {}
            }
        }
        let mut evaluator = evaluator_of(self.networks);
        evaluator.scriptedness = scripted.map(|is_scripted| ONE * u8::from(is_scripted));
        let mut trajectory = Vec::new();
        loop {
            let true_state = referee.true_state;
            let world = evaluator.item_index.world(referee.reveal(0), true_state);
            let score_value = score_value(&true_state);
            let baseline = evaluator.value(kernel, &world) - score_value;
            let mut timestep =
                Timestep { score_value, baseline, value_sample: None, policy_sample: None };
            if true_state.is_over {
                compute_returns_and_advantages(&mut samples, &trajectory, &timestep);
                return samples;
            }
            if random.random_bool(SAMPLED_SHARE) {
                timestep.value_sample = Some(samples.len());
                let mut sample =
                    CaptureSample::new(if is_warming_up { kind::WARM_UP } else { kind::VALUE });
                sample.push(&evaluator.inputs, 0.0);
                samples.push(sample);
            }
            let mut member_world = None;
            if let RolloutTeam::League(member) = &mut teams[true_state.mover() % 2] {
                member_world = Some(member.1.item_index.world(referee.reveal(0), true_state));
            }
            let world = member_world.unwrap_or(world);
            let view = referee.observe_mover();
            let action = match &mut teams[view.side().index()] {
                RolloutTeam::Policy(team) => {
                    let (action, sample) = team.act(kernel, &mut evaluator, &world, view, random);
                    if let Some(sample) = sample.filter(|_| !is_warming_up) {
                        timestep.policy_sample = Some(samples.len());
                        samples.push(sample);
                    }
                    action
                }
                RolloutTeam::League(member) => {
                    member.0.act(kernel, &mut member.1, &world, view, random).0
                }
                RolloutTeam::Scripted(_) if random.random_bool(SCRIPTED_EPSILON) => {
                    view.legal()[random.random_range(0..view.legal().len())]
                }
                RolloutTeam::Scripted(attacker) => attacker.plan(view).action(view),
            };
            trajectory.push(timestep);
            referee.play(action);
        }
    }
}

/// Fills in the TD(λ) returns and the GAE advantages, backwards from the terminal state. The
/// side to move changes at every step, so all that comes from the next one is negated.
fn compute_returns_and_advantages(
    samples: &mut [CaptureSample],
    trajectory: &[Timestep],
    terminal: &Timestep,
) {
    let mut next_score_value = terminal.score_value;
    let mut next_return = terminal.baseline;
    for timestep in trajectory.iter().rev() {
        let reward = -next_score_value - timestep.score_value;
        let lambda_return = reward - GAMMA * next_return;
        if let Some(at) = timestep.value_sample {
            samples[at].label = lambda_return;
        }
        if let Some(at) = timestep.policy_sample {
            samples[at].label = lambda_return - timestep.baseline;
        }
        next_score_value = timestep.score_value;
        next_return = LAMBDA * lambda_return + (1.0 - LAMBDA) * timestep.baseline;
    }
}
