//! The traits and vocabulary that every game, player and command shares.
//!
//! ```
//! use tetrarch_core::{Limit, PlayerSpec, Seed};
//!
//! let player: PlayerSpec = "best:depth=8".parse()?;
//! assert_eq!((player.name(), player.limit()), ("best", Some(Limit::Depth(8))));
//! // Every random choice descends from one seed, so a run can be repeated.
//! assert_eq!(Seed(7).child(1), Seed(7).child(1));
//! # Ok::<(), tetrarch_core::Error>(())
//! ```

mod agent;
mod alternating;
mod binary_format;
mod bitboard;
mod book;
mod certainty;
pub mod cpu;
mod diagnosis;
mod drawing;
mod encoding;
mod error;
mod evaluation;
mod game;
mod history;
mod history_state;
mod hosting;
mod limit;
mod maps;
mod notes;
mod options;
mod outcome;
mod parameters;
mod player;
mod player_log;
mod proof;
mod protocol;
mod record;
mod referee;
mod repertoire;
mod resources;
mod result;
mod roster;
mod scale;
mod score;
mod seed;
mod sides;
mod simultaneous;
mod solver;
mod spec;
mod state;
mod symmetry;
pub mod text;
pub mod trace_header;
mod uct;
mod user_features;
pub mod weights_file;

pub use agent::{Agent, Briefing, Forfeit, RandomAgent, Reason, Turn};
pub use alternating::Alternating;
pub use binary_format::{BinaryFormat, is_safetensors};
pub use bitboard::{Bitboard, BitboardIter};
pub use book::{BookMaker, Booked};
pub use certainty::Certainty;
pub use diagnosis::{
    Diagnosable, Diagnosis, DiagnosisLimits, DiagnosisProfile, Finding, Habit, HeatMap, Topic,
    own_states,
};
pub use drawing::{Cell, Diagram, Drawing, Picture, Tile, TileStyle};
pub use encoding::Encoding;
pub use error::{Error, Result, quoted, suggestion};
pub use evaluation::{Evaluation, Feature};
pub use game::{Game, SideName, Variant};
pub use history::{History, opening_of};
pub use hosting::{ContestBots, ContestClocks, Hosting};
pub use limit::{Clock, Limit, StopSignal};
pub use maps::{BenchPart, ContestTemplate, MapCommand, MapGame, Records};
pub use notes::Notes;
pub use options::{FileReader, Locator, Options};
pub use outcome::Outcome;
pub use parameters::{Kind, Parameter, Parameters, parse_book_switch};
pub use player::{Choice, Listener, Player, RandomPlayer, Request};
pub use player_log::{FailedMove, LogMark, PlayerLog, Timings};
pub use proof::{Proof, ProofJob, ProofProgress, SaveCheckpoint, Verified, Verifier};
pub use protocol::Protocol;
pub use record::{Annotation, Annotations, Details, GameRecord, PlayedMove, Variation};
pub use referee::{Action, Observation, OpenGame, Referee, Rulebook, Seat, Setup, Setups};
pub use repertoire::{ReadRepertoire, Repertoire};
pub use resources::Resources;
pub use result::{Fault, GameResult, Termination};
pub use roster::{Maker, Roster};
pub use scale::{Advantage, Scale};
pub use score::{Score, number_json};
pub use seed::{Random, Seed};
pub use sides::{BySide, Side};
pub use simultaneous::{Equilibrium, Simultaneous, Solution};
pub use solver::{Problem, Solvable, Solver};
pub use spec::PlayerSpec;
pub use state::{GameState, to_json};
pub use symmetry::{moves_towards, reorient, symmetric_moves, with_mirror_images};
pub use uct::{Uct, UctGame};
pub use user_features::{
    BoardMove, BoardRules, FeatureBoard, FeatureFile, FeatureInterpreter, UserFeature,
    UserFeatureList, UserFeatures,
};
