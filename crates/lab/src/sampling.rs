//! Self-play games as positions to fit to. How an evaluation depends on each weight is found by
//! asking a player that has that weight changed, so a game need only supply the evaluation.

use rand::RngExt;
use tetrarch_arena::Match;
use tetrarch_core::{
    Action, Agent, Briefing, Error, Forfeit, Limit, Observation, Parameter, Resources, Result,
    Seat, Seed, Setup, Side, StopSignal, Turn,
};
use tetrarch_protocol::Entry;

use crate::fit::Sample;
use crate::split::draw;
use crate::subject::TunedPlayer;

/// Random moves show what the positions that the player would avoid are worth.
const RANDOM_SHARE: f64 = 0.06;
/// Of a longer game only the last positions are kept.
const MAX_SAMPLES: usize = 200;
const SURVEY_GAMES: u64 = 30;

pub(crate) struct Sampler {
    players: [Box<dyn Agent>; 2],
    limit: Limit,
    /// For each weight, a player with that one changed, and by how many steps.
    probes: Vec<(Box<dyn Agent>, f64)>,
}

impl Sampler {
    pub fn new(
        template: &Match,
        subject: &TunedPlayer,
        weights: &[Parameter],
        values: &[f64],
    ) -> Result<Self> {
        let make = |entry: &Entry, resources: &Resources| {
            template
                .rulebook
                .agent(entry.built_in().expect("only built-in players are fitted"), resources)
        };
        let values: Vec<_> =
            weights.iter().zip(values).map(|(it, &value)| (it, it.nearest(value))).collect();
        let player = subject.with(values.iter().copied());
        let resources = &template.conditions.resources;
        let probe = |&(weight, value): &(&Parameter, f64)| {
            // A little over a step, so that half a step of a whole number rounds away from it.
            let [above, below] =
                [1.0, -1.0].map(|sign| weight.nearest(value + sign * 1.001 * weight.step));
            let other = if above - value >= (value - below) / 2.0 { above } else { below };
            let mut player = player.clone();
            player.set_option(&weight.name, &weight.text(other));
            Ok((
                make(&player, &Resources { hash_megabytes: 1, ..*resources })?,
                (other - value) / weight.step,
            ))
        };
        Ok(Self {
            players: [make(&player, resources)?, make(&player, resources)?],
            limit: player.limit().or(template.limit).unwrap_or(template.conditions.default_limit),
            probes: values.iter().map(probe).collect::<Result<_>>()?,
        })
    }

    fn sample(&mut self, observation: &dyn Observation) -> Option<Sample> {
        let score = |agent: &mut Box<dyn Agent>| {
            Some(agent.evaluate(observation)?.score()).filter(|it| it.is_finite())
        };
        let evaluation = score(&mut self.players[0])?;
        let slope = |(agent, steps): &mut (_, f64)| {
            Some((score(agent)? - evaluation) / *steps).filter(|it| it.is_finite())
        };
        Some(Sample {
            evaluation,
            slopes: self.probes.iter_mut().map(slope).collect::<Option<_>>()?,
            result: 0.5,
        })
    }

    pub fn game(
        &mut self,
        setup: &dyn Setup,
        seed: Seed,
        stop: &StopSignal,
    ) -> Result<Vec<Sample>> {
        let played = self.play(setup, seed, RANDOM_SHARE, stop);
        played.map_err(|forfeit| {
            Error::Failure(format!("in self-play, the player {}", forfeit.detail))
        })
    }

    fn play(
        &mut self,
        setup: &dyn Setup,
        seed: Seed,
        random_share: f64,
        stop: &StopSignal,
    ) -> Result<Vec<Sample>, Forfeit> {
        let mut referee = setup.start(seed.child(2));
        let mut random = seed.random();
        let limit = &{ self.limit };
        for (side, player) in Side::BOTH.into_iter().zip(&mut self.players) {
            player.new_game(side, seed.child(side.index() as u64), stop)?;
        }
        for seat in (0..=u8::MAX).map(Seat) {
            let Some(observation) = referee.briefing(seat) else { break };
            self.players[seat.side().index()].brief(&Briefing {
                seat,
                observation,
                is_final: false,
                stop,
            })?;
        }
        let mut samples = Vec::new();
        while let seats @ [_, ..] = referee.seats_to_act()
            && !stop.is_raised()
        {
            let mut actions = Vec::new();
            for &seat in seats {
                let observation = referee.observe(seat);
                samples.extend(self.sample(observation).map(|sample| (seat.side(), sample)));
                let turn =
                    Turn { seat, observation, limit, opponents_limit: limit, stop, on_notes: None };
                actions.push(match observation.automatic_action() {
                    Some(action) => action,
                    None if random.random_bool(random_share) => {
                        Action(random.random_range(0..observation.action_count() as u16))
                    }
                    None => self.players[seat.side().index()].act(&turn)?,
                });
            }
            referee.apply(&actions);
            samples.drain(..samples.len().saturating_sub(MAX_SAMPLES));
        }
        let winner = referee.outcome().and_then(|outcome| outcome.winner);
        let result = |side| winner.map_or(0.5, |winner| f64::from(winner == side));
        Ok(samples
            .into_iter()
            .map(|(side, sample)| Sample { result: result(side), ..sample })
            .collect())
    }
}

/// The names of the weights that change no evaluation in a few random games, such as the table of
/// another size of board.
pub(crate) fn idle_weights(
    template: &Match,
    subject: &TunedPlayer,
    weights: &[Parameter],
) -> Result<Vec<String>> {
    // A weight of zero would hide those that it multiplies.
    let values: Vec<_> =
        weights.iter().map(|it| if it.value == 0.0 { it.step } else { it.value }).collect();
    let mut sampler = Sampler::new(template, subject, weights, &values)?;
    let mut samples = Vec::new();
    for seed in (0..SURVEY_GAMES).map(Seed) {
        let played =
            sampler.play(&*draw(&template.setups, seed), seed, 1.0, &StopSignal::default());
        samples.extend(played.unwrap_or_default());
    }
    let is_idle = |at: &usize| samples.iter().all(|sample| sample.slopes[*at] == 0.0);
    Ok((0..weights.len()).filter(is_idle).map(|at| weights[at].name.clone()).collect())
}
