//! The traits and vocabulary that every game, player and command shares.

mod agent;
mod alternating;
pub mod bits;
mod book;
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
mod options;
mod parameters;
mod player;
mod protocol;
mod ranking;
mod referee;
mod review;
mod roster;
mod score;
mod seed;
mod selfplay;
mod simultaneous;
mod solver;
mod spec;
pub mod weights_file;

pub use agent::{Aftermath, Agent, Briefing, Forfeit, Notes, RandomAgent, Reason, Turn};
pub use alternating::Alternating;
pub use book::{BookMaker, Booked};
pub use error::{Error, Result, quoted, suggestion};
pub use game::{Cell, Diagram, Game, Outcome, Side, SideName, Variant};
pub use history::History;
pub use hosting::{ContestClocks, Hosting};
pub use learner::{Learner, RoundReport, Trainable, TrainingPlan};
pub use limit::{Clock, Limit, StopSignal};
pub use maps::{
    BenchPart, ContestTemplate, Ink, MapCommand, MapGame, Picture, Record, RecordedMove, Records,
    Spectacle, Tile,
};
pub use options::Options;
pub use parameters::{Kind, Parameter, Parameters};
pub use player::{Choice, Evaluation, Feature, Listener, Player, RandomPlayer, Request, Resources};
pub use protocol::Protocol;
pub use ranking::rank_moves;
pub use referee::{Action, Observation, OpenGame, Referee, Rulebook, Seat, Setup, Setups};
pub use review::{Advantage, Review, ReviewedMove, Scale};
pub use roster::{Maker, Roster};
pub use score::{Score, number_json};
pub use seed::{Random, Seed};
pub use selfplay::SelfPlay;
pub use simultaneous::{Equilibrium, Simultaneous, Solution};
pub use solver::{Problem, Solvable, Solver};
pub use spec::PlayerSpec;
