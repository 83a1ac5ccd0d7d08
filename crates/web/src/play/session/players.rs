//! The players' part in a session: their moves, and their hints.

use std::cell::Cell;

use serde_json::{Value, json};
use tetrarch_core::{
    Action, Briefing, Forfeit, Limit, Notes, RecordedMove, Result, Seat, Seed, Side, StopSignal,
    Turn,
};
use tetrarch_protocol::RunningPlayer;

use super::PlaySession;
use crate::call::Call;

/// On a clock, a player takes at most this share of what it has left.
const MOVES_TO_PLAN_FOR: u32 = 25;

impl PlaySession {
    pub(in crate::play) fn hint(&mut self, stop: &StopSignal) -> Result<Value> {
        if !self.awaits_person() {
            return Ok(Value::Null);
        } else if self.advice.is_none() {
            self.advice = self.ask(self.person, stop).ok().filter(|_| !stop.is_raised());
        }
        Ok(json!(
            self.advice.as_ref().map(|(_, step)| json!({ "name": step.name, "notes": step.notes }))
        ))
    }

    fn ask(&mut self, seat: Seat, stop: &StopSignal) -> Result<(Action, RecordedMove), Forfeit> {
        let observation = self.stage.observe(seat);
        let notes = Cell::new(None);
        let RunningPlayer { agent, limit, .. } = &mut self.running_players[seat.side().index()];
        let limit = &match (*limit, self.clocks) {
            (Limit::Time(usual), Some(clocks)) => {
                Limit::Time(usual.min(clocks.left(seat.side()) / MOVES_TO_PLAN_FOR))
            }
            (limit, _) => limit,
        };
        let keep = |latest: Notes| notes.set(Some(latest));
        let turn =
            Turn { seat, observation, limit, opponents_limit: limit, stop, on_notes: Some(&keep) };
        let action = observation.automatic_action().map_or_else(|| agent.act(&turn), Ok)?;
        Ok((
            action,
            RecordedMove {
                seat: Some(seat),
                name: observation.action_name(action),
                notes: notes.take(),
            },
        ))
    }

    /// Starts the players on a new game, which then jumps to the present turn.
    fn bring_in_step(&mut self, stop: &StopSignal) -> Result<()> {
        let mut script = self.fresh_script()?;
        let seed = Seed(self.terms.seed);
        let mut forfeit = None;
        for (side, RunningPlayer { agent, .. }) in
            Side::BOTH.into_iter().zip(&mut self.running_players)
        {
            let mut ready = agent.new_game(side, seed.child(side.index() as u64), stop);
            for seat in (0..=u8::MAX).map(Seat).filter(|seat| seat.side() == side) {
                let Some(observation) = script.stage.briefing(seat) else { break };
                ready = ready.and_then(|()| {
                    agent.brief(&Briefing { seat, observation, is_final: false, stop })
                });
            }
            forfeit = forfeit.or(ready.err().map(|forfeit| (side, forfeit)));
        }
        script.perform(self.adapter.profile(), |_, _| Ok(true))?;
        self.stage = script.stage;
        self.answers = Vec::new();
        self.advice = None;
        self.is_in_step = !stop.is_raised();
        if let Some((side, forfeit)) = forfeit.filter(|_| self.is_in_step) {
            self.lose(side, forfeit);
        }
        Ok(())
    }

    /// Lets the players move until the person must, and shows each turn.
    pub(in crate::play) fn advance(&mut self, call: &Call) -> Result<()> {
        if !self.is_in_step {
            self.bring_in_step(&call.stop)?;
        }
        while let Some(seat) = self.next_seat().filter(|_| !call.stop.is_raised()) {
            if self.awaits_person() {
                // A team is asked on the person's turn too, so that it misses nothing.
                if self.adapter.profile().has_teams {
                    self.hint(&call.stop)?;
                }
                self.run_clock(Some(seat.side()));
                call.update(&self.state());
                return Ok(());
            }
            self.run_clock(Some(seat.side()));
            call.update(&self.state());
            match self.ask(seat, &call.stop) {
                _ if call.stop.is_raised() => self.is_in_step = false,
                Ok((action, step)) => self.answer(seat, action, step),
                Err(forfeit) => self.lose(seat.side(), forfeit),
            }
        }
        self.run_clock(None);
        if let Some(conclusion) = self.conclusion() {
            let opponent = &mut self.running_players[self.person.side().other().index()].agent;
            let log = opponent.end_game(conclusion.outcome.winner);
            self.log += &[log.stdout, log.errors].concat();
            call.update(&self.state());
        }
        Ok(())
    }
}
