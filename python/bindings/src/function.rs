//! A Python function as a player. It is called on the thread that started the match, so that
//! Ctrl-C and debuggers reach it.

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use cpu_time::ThreadTime;
use pyo3::prelude::*;
use tetrarch_app::GameEntry;
use tetrarch_core::{Action, Agent, Forfeit, PlayerLog, Reason, Seed, Side, StopSignal, Turn};

use crate::state::PyState;
use crate::waiting::MainThreadCall;

#[derive(Clone)]
pub(crate) struct Function {
    /// Takes a seat, and the game if that is open, or else its legal moves and its observation.
    pub call: Arc<Py<PyAny>>,
    pub game: GameEntry,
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
        let function = self.call.clone();
        let seat = turn.seat.0;
        let observation = turn.observation;
        let state =
            self.game.state_behind(observation).map(|state| PyState::of_state(&self.game, state));
        let view = || (observation.action_names(), observation.to_json().to_string());
        let view = state.is_none().then(view);
        let (reply, answer) = mpsc::channel();
        let call = move |py: Python| {
            let start = ThreadTime::now();
            let name: String = function.call1(py, (seat, state, view))?.extract(py)?;
            reply.send((name, start.elapsed())).ok();
            Ok(())
        };
        self.main_thread.send(Box::new(call)).ok();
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
