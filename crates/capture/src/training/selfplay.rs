//! Games to learn from. The teams play on what they see, and the true states are recorded.

use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;
use tetrarch_core::{Random, Seed};

use super::openings;
use crate::attacker::{Attacker, Settings};
use crate::belief::Belief;
use crate::best::evaluator::{Evaluator, chances};
use crate::best::features::{Inputs, ONE};
use crate::best::network::{Networks, SHARPNESS, standing};
use crate::best::roster::{Roster, Sketch};
use crate::best::terrain::Terrain;
use crate::best::trails::Trails;
use crate::direction::Direction;
use crate::kernel::Kernel;
use crate::referee::Contest;
use crate::rules::Rules;
use crate::view::View;
use arrayvec::ArrayVec;

/// What a gain is worth for each move that it lies ahead.
const DISCOUNT: f32 = 0.9985;
/// How far a return trusts what really followed, against the judgement of the next state. Lower
/// values learn a passive game, since the judgement hardly sees what a single step is worth.
const LAMBDA: f32 = 0.975;
/// Neighbouring states teach much the same, so the judgement is fitted to only this share.
const SAMPLED_SHARE: f64 = 0.25;
/// Like the player's option. It keeps the teams exploring, with little need for chance.
const RESTLESSNESS: f32 = 0.5;
/// The chance that a scripted agent moves at random.
const SLIP: f64 = 0.02;

/// The scripted opponents.
const POOL: [&str; 11] = [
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
];

pub(super) struct Sample {
    pub inputs: Inputs,
    /// What the mover's team went on to gain.
    pub gain: f32,
}

/// A choice among likely moves, and how it turned out.
pub(super) struct Decision {
    /// For each move, the inputs as the team took them to be, and its appeal apart from the network.
    pub options: ArrayVec<(Inputs, f32), 5>,
    pub chosen: usize,
    /// The chance that it had.
    pub chance: f32,
    /// What the team went on to gain, less what was expected.
    pub advantage: f32,
}

#[derive(Default)]
pub(super) struct Lessons {
    pub samples: Vec<Sample>,
    pub decisions: Vec<Decision>,
}

/// One state of a game.
struct Moment {
    standing: f32,
    prospects: f32,
    /// Its places among the lessons.
    sample: Option<usize>,
    decision: Option<usize>,
}

enum Team {
    Learning(Box<(Belief, Trails)>),
    Scripted(Attacker),
}

pub(super) struct Players<'a> {
    pub networks: &'a Arc<Networks>,
    /// The chance that a team is a scripted one.
    pub scripted_share: f64,
}

fn team(is_scripted: bool, random: &mut Random) -> Team {
    if !is_scripted {
        return Team::Learning(Box::default());
    }
    let options = POOL.choose(random).and_then(|options| options.parse().ok());
    let settings = options.and_then(|mut options| Settings::from_options(&mut options).ok());
    Team::Scripted(Attacker::new(
        settings.expect("the pool's options are valid"),
        Seed(random.random()),
    ))
}

/// Draws a move by instinct, with each hidden opponent taken to be at the middle of its belief.
fn choose(
    kernel: impl Kernel,
    evaluator: &mut Evaluator,
    truth: &Sketch,
    (belief, trails): &mut (Belief, Trails),
    view: &View,
    random: &mut Random,
) -> (Direction, Option<Decision>) {
    belief.update(view);
    trails.extend(view);
    let sketch = truth.with(belief.guesses(view, 1)[0].0);
    let (mut options, mut appeals) = (ArrayVec::<_, 5>::new(), ArrayVec::<_, 5>::new());
    let mut may_end = false;
    for &action in view.legal() {
        let after = evaluator.roster.after(&sketch, action);
        let staleness = RESTLESSNESS * trails.staleness(view, action);
        appeals.push(evaluator.appeal(kernel, &after) - staleness);
        options.push((evaluator.inputs, -SHARPNESS * standing(&after.pieces) - staleness));
        may_end |= after.pieces.is_over;
    }
    let (chances, mut draw) = (chances(&appeals), random.random::<f32>());
    let is_drawn = |chance: &f32| (draw -= chance, draw < 0.0).1;
    let chosen = chances.iter().position(is_drawn).unwrap_or(chances.len() - 1);
    // Moves with next to no chance have next to no gradient.
    let is_likely = |at: usize| at == chosen || chances[at] > 0.002;
    let likely = options.into_iter().enumerate().filter(|(at, _)| is_likely(*at));
    let decision = Decision {
        options: likely.map(|(_, option)| option).collect(),
        chosen: (0..chosen).filter(|&at| is_likely(at)).count(),
        chance: chances[chosen].max(1e-6),
        advantage: 0.0,
    };
    belief.chosen = Some(view.legal()[chosen]);
    (view.legal()[chosen], Some(decision).filter(|it| it.options.len() > 1 && !may_end))
}

impl Players<'_> {
    /// Plays a game, and adds to the lessons.
    pub fn play(
        &self,
        kernel: impl Kernel,
        terrain: &Arc<Terrain>,
        random: &mut Random,
        lessons: &mut Lessons,
    ) {
        let ((pieces, stock), rules) = (openings::draw(&terrain.maze, random), Rules::default());
        let maze = Arc::clone(&terrain.maze);
        let mut contest = Contest::from_state(maze, rules, pieces, stock, Seed(random.random()));
        let scripted = [(); 2].map(|()| random.random_bool(self.scripted_share));
        let mut teams = scripted.map(|is_scripted| team(is_scripted, random));
        for (side, team) in teams.iter_mut().enumerate() {
            if let Team::Learning(mind) = team {
                mind.0.update(contest.reveal(side));
            }
        }
        let mut evaluator =
            Evaluator::new(Roster::new(Arc::clone(terrain), rules), Arc::clone(self.networks));
        evaluator.weakness = scripted.map(|is_scripted| ONE * u8::from(is_scripted));
        let mut moments = Vec::new();
        loop {
            let truth = contest.truth;
            let sketch = evaluator.roster.sketch(contest.reveal(0), truth);
            let (value, standing) = (evaluator.value(kernel, &sketch), standing(&truth));
            let mut moment =
                Moment { standing, prospects: value - standing, sample: None, decision: None };
            if truth.is_over {
                return label(&moments, &moment, lessons);
            } else if random.random_bool(SAMPLED_SHARE) {
                moment.sample = Some(lessons.samples.len());
                lessons.samples.push(Sample { inputs: evaluator.inputs, gain: 0.0 });
            }
            let view = contest.look();
            let action = match &mut teams[view.side().index()] {
                Team::Learning(mind) => {
                    let (action, decision) =
                        choose(kernel, &mut evaluator, &sketch, mind, view, random);
                    moment.decision = decision.as_ref().map(|_| lessons.decisions.len());
                    lessons.decisions.extend(decision);
                    action
                }
                Team::Scripted(_) if random.random_bool(SLIP) => {
                    view.legal()[random.random_range(0..view.legal().len())]
                }
                Team::Scripted(attacker) => attacker.plan(view).action(view),
            };
            moments.push(moment);
            contest.play(action);
        }
    }
}

/// Fills in the lambda-returns. The mover's side changes at every move.
fn label(moments: &[Moment], last: &Moment, lessons: &mut Lessons) {
    let (mut next_standing, mut ahead) = (last.standing, last.prospects);
    for &Moment { standing, prospects, sample, decision } in moments.iter().rev() {
        let gain = -next_standing - standing - DISCOUNT * ahead;
        sample.inspect(|&at| lessons.samples[at].gain = gain);
        decision.inspect(|&at| lessons.decisions[at].advantage = gain - prospects);
        (next_standing, ahead) = (standing, LAMBDA * gain + (1.0 - LAMBDA) * prospects);
    }
}
