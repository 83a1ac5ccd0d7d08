//! A Python function as a player. It is called on the thread that started the match, so that
//! Ctrl-C and debuggers reach it.

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use cpu_time::ThreadTime;
use pyo3::prelude::*;
use tetrarch_core::{Action, Agent, Forfeit, PlayerLog, Reason, Seed, Side, StopSignal, Turn};

use crate::binding::GameBinding;
use crate::state::action_names;
use crate::waiting::MainThreadCall;

#[derive(Clone)]
pub(crate) struct Function {
    /// Takes a seat, and the game if that is open, or else its legal moves and its observation.
    pub call: Arc<Py<PyAny>>,
    pub binding: Arc<dyn GameBinding>,
    pub main_thread: Sender<MainThreadCall>,
    /// No two matches share one, since nothing tells whether a function has changed.
    pub fingerprint: u128,
    pub cpu: Duration,
}

impl Agent for Function {
    fn fingerprint(&self) -> String {
        self.fingerprint.to_string()
    }

    fn new_game(&mut self, _: Side, _: Seed, _: &StopSignal) -> Result<(), Forfeit> {
        Ok(())
    }

    fn act(&mut self, turn: &Turn) -> Result<Action, Forfeit> {
        let call = self.call.clone();
        let seat = turn.seat.0;
        let observation = turn.observation;
        let state = self.binding.clone().behind(observation);
        let view = || (action_names(observation), observation.to_json().to_string());
        let (view, (reply, answer)) = (state.is_none().then(view), mpsc::channel());
        let errand = move |py: Python| {
            let start = ThreadTime::now();
            let name: String = call.call1(py, (seat, state, view))?.extract(py)?;
            reply.send((name, start.elapsed())).ok();
            Ok(())
        };
        self.main_thread.send(Box::new(errand)).ok();
        let Ok((name, cpu)) = answer.recv() else {
            // It has raised an exception. That ends the match, and must not be stored as a loss.
            turn.stop.raise();
            return Err(Reason::Crash.because("raised an exception"));
        };
        self.cpu += cpu;
        let illegal = |error| Reason::Illegal.because(format!("made an illegal move: {error}"));
        observation.parse_action(&name).map_err(illegal)
    }

    fn end_game(&mut self, _: Option<Side>) -> PlayerLog {
        PlayerLog { cpu: Some(std::mem::take(&mut self.cpu)), ..PlayerLog::default() }
    }
}
