//! The traits and vocabulary that every game, player and command shares.

mod agent;
mod alternating;
pub mod cpu;
mod error;
pub mod files;
pub mod floats;
mod game;
mod history;
mod hosting;
mod learner;
mod limit;
mod maps;
pub mod memory;
mod parameters;
mod player;
mod protocol;
mod ranking;
mod referee;
mod score;
mod seed;
mod simultaneous;
mod solver;
mod spec;

pub use agent::{Aftermath, Agent, Briefing, Forfeit, Notes, RandomAgent, Reason, Turn};
pub use alternating::Alternating;
pub use error::{Error, Result, quoted};
pub use game::{Cell, Diagram, Game, Outcome, Side, SideName, Variant};
pub use history::History;
pub use hosting::{ContestClocks, Hosting};
pub use learner::{Learner, RoundReport, Trainable, TrainingPlan};
pub use limit::{Clock, Limit, StopSignal};
pub use maps::{
    BenchPart, ContestTemplate, Ink, MapCommand, MapGame, Picture, Record, RecordedMove, Records,
    Spectacle, Tile,
};
pub use parameters::{Parameter, Parameters};
pub use player::{Choice, Evaluation, Feature, Listener, Player, RandomPlayer, Request, Resources};
pub use protocol::Protocol;
pub use ranking::rank_moves;
pub use referee::{Action, Observation, OpenGame, Referee, Rulebook, Seat, Setup, Setups};
pub use score::{Score, number_json};
pub use seed::{Random, Seed};
pub use simultaneous::{Equilibrium, Simultaneous, Solution};
pub use solver::{Problem, Solvable, Solver};
pub use spec::{Options, PlayerSpec};
