//! Improving any game's players, and finding out what their ideas are worth.
//!
//! A [`TrainingRun`] trains a network by a [`Recipe`]. A [`Tuner`] improves the parameters of a [`TunedPlayer`], and an
//! [`Ablation`] measures them. Both take their game, set-ups and limits from a
//! [`Match`](tetrarch_arena::Match).
//!
//! ```
//! use tetrarch_core::Alternating;
//! use tetrarch_lab::TunedPlayer;
//! use tetrarch_loa::LinesOfAction;
//!
//! let rules = Alternating::<LinesOfAction>::default();
//! let player = TunedPlayer::new(&rules, "classic".parse()?, None)?;
//! assert!(player.weights_file("As it starts.", &[]).contains("mobility"));
//! # Ok::<(), tetrarch_core::Error>(())
//! ```

mod ablation;
mod checkpoint;
mod fit;
mod ranges;
mod sampling;
mod split;
mod spsa;
mod subject;
mod training;
mod tuner;

use std::fmt;
use std::time::Duration;

pub use ablation::{Ablation, AblationKind, AblationResult, OptionChange};
use rayon::{ThreadPool, ThreadPoolBuilder};
pub use subject::TunedPlayer;
use tetrarch_core::{Error, Result};
pub use training::{
    DataSetPlan, FitSection, Recipe, RoundReport, SelfPlaySection, ShardReport, Teacher, Training,
    TrainingRun, TrainingSource, play_cluster_shard,
};
pub use tuner::{Method, Tuner, Tuning};

/// What an experiment may cost.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Budget {
    /// About this much wall time.
    Time(Duration),
    /// This many games, which makes it repeatable.
    Games(u64),
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Time(time) => write!(f, "{time:?}"),
            Self::Games(games) => write!(f, "{games} games"),
        }
    }
}

fn pool(threads: usize) -> Result<ThreadPool> {
    const STACK_BYTES: usize = 16 << 20;
    let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    pool.map_err(|error| Error::Failure(format!("cannot start {threads} threads: {error}")))
}
