//! Asking a player or a solver about a position.

use std::cell::Cell;
use std::time::Duration;

use pyo3::prelude::*;
use serde_json::Value;
use tetrarch_core::{
    Briefing, Certainty, Error, Forfeit, Limit, Notes, PlayerSpec, Resources, Result, Seat, Seed,
    StopSignal, Turn,
};
use tetrarch_protocol::{Conditions, Entry};

use crate::binding::SolveLimits;
use crate::errors::Raise;
use crate::state::State;
use crate::waiting::wait_for;

const USUAL_LIMIT: Limit = Limit::Time(Duration::from_secs(1));

/// The name of a kind of limit, and its text.
pub(crate) type GivenLimit = Option<(String, String)>;

pub(crate) fn parse_limit(given: GivenLimit) -> Result<Option<Limit>> {
    let parse = |(kind, text): (String, String)| {
        let limit = match kind.as_str() {
            "time" => Limit::parse_time(&text),
            "depth" => Limit::parse_depth(&text),
            "nodes" => Limit::parse_nodes(&text),
            _ => text.parse().map(Limit::Clock),
        };
        limit.map_err(|error| error.at(kind))
    };
    given.map(parse).transpose()
}

/// A number of threads or jobs.
pub(crate) fn count(what: &str, given: usize) -> Result<usize> {
    let most = Resources::MAX_THREADS;
    let wrong = || Error::input(format!("{what} runs from 1 to {most}"));
    Some(given).filter(|given| (1..=most).contains(given)).ok_or_else(wrong)
}

fn resources(threads: usize, hash: usize) -> Result<Resources> {
    let most = Resources::MAX_HASH_MEGABYTES;
    if !(1..=most).contains(&hash) {
        return Err(Error::input(format!("hash runs from 1 to {most} MB")));
    }
    Ok(Resources {
        threads: count("threads", threads)?,
        hash_megabytes: hash,
        ..Resources::default()
    })
}

/// The player, the limit, the threads, and the size of the transposition table.
type MatchOptions = (String, GivenLimit, usize, usize);

fn ask(
    state: &State,
    terms: MatchOptions,
    seat: Option<u8>,
    seed: Seed,
    stop: &StopSignal,
) -> Result<Notes> {
    let (entry, seat): (Entry, _) = (terms.0.parse()?, state.seat(seat)?);
    if state.stage.referee().seats_to_act().is_empty() {
        return Err(Error::input("the game is over"));
    }
    let mut conditions = Conditions { default_limit: USUAL_LIMIT, ..Conditions::default() };
    conditions.resources = resources(terms.2, terms.3)?;
    let mut player =
        entry.start(state.binding.rulebook(), parse_limit(terms.1)?, &conditions, stop)?;
    let failed = |forfeit: Forfeit| Error::Failure(format!("{entry} {}", forfeit.detail));
    player.agent.new_game(seat.side(), seed, stop).map_err(failed)?;
    let mut start = state.start.duplicate();
    let mut game = state.stage.duplicate();
    for seat in (seat.0 % 2..4).step_by(2).map(Seat) {
        if let Some(observation) = start.referee_mut().briefing(seat) {
            let briefing = Briefing { seat, observation, is_final: false, stop };
            player.agent.brief(&briefing).map_err(failed)?;
        }
    }
    let observation = game.referee_mut().observe(seat);
    let notes = Cell::new(Notes::new());
    let limit = &player.limit;
    let on_notes = &|latest| notes.set(latest);
    let turn =
        Turn { seat, observation, limit, opponents_limit: limit, stop, on_notes: Some(on_notes) };
    // No protocol asks a guest for a forced pass.
    let forced = observation.automatic_action().filter(|_| entry.built_in().is_none());
    let action = forced.map_or_else(|| player.agent.act(&turn), Ok).map_err(failed)?;
    let mut notes = notes.take();
    notes.insert("move".into(), observation.action_name(action).into());
    Ok(notes)
}

/// The notes as JSON, with the certainty of their score spelt out whoever wrote them.
fn with_certainty(mut notes: Value) -> String {
    if let Some(fields) = notes.as_object_mut()
        && let Some(certainty) = Certainty::from_notes(fields)
    {
        fields.extend(certainty.notes());
    }
    notes.to_string()
}

#[pyfunction]
pub(crate) fn search(
    py: Python,
    state: &State,
    terms: MatchOptions,
    seat: Option<u8>,
    seed: u64,
) -> PyResult<String> {
    wait_for(py, |stop, _| Ok(with_certainty(ask(state, terms, seat, Seed(seed), stop)?.into())))
}

#[pyfunction]
pub(crate) fn solve(py: Python, state: &State, terms: MatchOptions) -> PyResult<String> {
    wait_for(py, |stop, _| {
        let (player, resources): (PlayerSpec, _) =
            (tetrarch_files::parse_player(&terms.0)?, resources(terms.2, terms.3)?);
        let limit = player.limit().or(parse_limit(terms.1)?).unwrap_or(Limit::None);
        let effort = SolveLimits { player: &player, limit, resources: &resources, stop };
        Ok(with_certainty(state.binding.solve(state, effort)?))
    })
}

/// The name of a feature, its values for the mover and the opponent, its weight and its share.
type Feature = (&'static str, f64, f64, f64, f64);

#[pyfunction]
pub(crate) fn evaluate(state: &State, player: &str, seat: Option<u8>) -> PyResult<Vec<Feature>> {
    let evaluate = || {
        let (player, mut game): (PlayerSpec, _) =
            (tetrarch_files::parse_player(player)?, state.stage.duplicate());
        let resources = Resources { hash_megabytes: 1, ..Resources::default() };
        let mut agent = state.binding.rulebook().agent(&player, &resources)?;
        let evaluation = agent.evaluate(game.referee_mut().observe(state.seat(seat)?));
        evaluation
            .ok_or_else(|| Error::input(format!("the player {} has no evaluation", player.name())))
    };
    let features = evaluate().or_raise()?.features.into_iter();
    Ok(features.map(|it| (it.name, it.mover, it.opponent, it.weight, it.share)).collect())
}
