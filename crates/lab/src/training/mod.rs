//! The training pipeline: self-play writes data sets, and fitting reads them.

mod cluster;
mod data_set;
mod output;
mod recipe;
mod run;
mod selfplay;
mod shard;

pub use cluster::play_cluster_shard;
pub use recipe::{FitSection, Recipe, SelfPlaySection, Teacher};
pub use run::{RoundReport, Training, TrainingRun, TrainingSource};
pub use selfplay::{DataSetPlan, ShardReport};

/// The largest weights file or checkpoint.
const MAX_MEGABYTES: u64 = 512;

fn checksums(files: &[Vec<u8>]) -> Vec<String> {
    files.iter().map(|bytes| tetrarch_files::Checksum::of(bytes).to_string()).collect()
}
