//! Runs any game's training round by round, so that it survives a kill.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::ThreadPool;
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::files::{self, Format};
use tetrarch_core::{
    Error, Learner, Result, RoundReport, SelfPlay, StopSignal, Trainable, TrainingPlan,
};

/// The payload is a line that names the run, the rounds done (four bytes), and the learner's state.
const CHECKPOINT: Format = Format { kind: "training checkpoint", version: 1 };
const MAX_MEGABYTES: u64 = 512;

/// The weights that a run starts from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    /// Random numbers.
    Nothing,
    /// The weights inside the program.
    BuiltIn,
    /// A weights file.
    File(PathBuf),
}

/// What to train, and where to put it.
#[derive(Debug, Clone)]
pub struct Training {
    /// The rounds to play.
    pub plan: TrainingPlan,
    /// The starting point.
    pub origin: Origin,
    /// The weights file, which is written after every round.
    pub output: PathBuf,
    /// Whether to start afresh even if that replaces a weights file or a checkpoint.
    pub overwrite: bool,
    /// Threads for the games.
    pub threads: usize,
    /// The instruction set to compute with.
    pub kernel: InstructionSet,
}

/// A training run in progress.
pub struct Run {
    learner: Box<dyn Learner>,
    pool: ThreadPool,
    /// Names everything that the result depends on, so that only the same run resumes.
    identity: String,
    rounds: u32,
    rounds_done: u32,
    output: PathBuf,
    checkpoint: PathBuf,
}

impl Run {
    /// Starts a run, or resumes it if its checkpoint lies beside the output.
    pub fn open<G: Trainable>(game: &str, training: &Training) -> Result<Self> {
        let Training { plan, origin, output, overwrite, threads, kernel } = training;
        let learner = |weights| G::learner(*plan, weights, *kernel);
        let (learner, start) = match origin {
            Origin::Nothing => (learner(None)?, "nothing".to_owned()),
            Origin::BuiltIn => (learner(Some(G::BUILT_IN))?, "built-in".to_owned()),
            Origin::File(path) => {
                let weights = files::read(path, MAX_MEGABYTES)?;
                let learner = G::learner(*plan, Some(&weights), *kernel);
                let name = path.file_name().unwrap_or_default().display().to_string();
                (learner.map_err(|error| error.at(path.display()))?, name)
            }
        };
        let identity = format!("{game}, {plan}, from {}\n", start.escape_debug());
        let (rounds, pool) = (plan.rounds, crate::pool(*threads)?);
        let mut checkpoint = output.clone();
        checkpoint.as_mut_os_string().push(".checkpoint");
        let mut run = Self {
            learner,
            pool,
            identity,
            rounds,
            rounds_done: 0,
            output: output.clone(),
            checkpoint,
        };

        if output.is_dir() {
            return Err(Error::input("is a folder; name a file").at(output.display()));
        } else if run.checkpoint.exists() && !overwrite {
            run.resume()?;
        } else if output.exists() && !overwrite {
            return Err(Error::input("exists already; --force replaces it").at(output.display()));
        } else {
            // Saving now finds an unwritable folder before any time is spent.
            run.save_checkpoint().map_err(Error::input)?;
        }
        Ok(run)
    }

    /// The rounds finished so far, those before a resume included.
    pub fn rounds_done(&self) -> u32 {
        self.rounds_done
    }

    /// Plays, fits and saves the next round. Returns `None` if none is left or `stop` was raised.
    pub fn next_round(
        &mut self,
        stop: &StopSignal,
        on_game: &(dyn Fn() + Sync),
    ) -> Result<Option<RoundReport>> {
        if self.rounds_done >= self.rounds {
            return Ok(None);
        }
        let round = || self.learner.round(self.rounds_done, SelfPlay { stop, on_game });
        let Some(report) = self.pool.install(round) else {
            return Ok(None);
        };
        self.rounds_done += 1;
        files::write_atomically(&self.output, &self.learner.weights())?;
        if self.rounds_done < self.rounds {
            self.save_checkpoint()?;
        } else {
            fs::remove_file(&self.checkpoint).ok();
        }
        Ok(Some(report))
    }

    fn save_checkpoint(&mut self) -> Result<()> {
        let parts =
            [self.identity.as_bytes(), &self.rounds_done.to_le_bytes(), self.learner.state()];
        files::write_atomically(&self.checkpoint, &CHECKPOINT.seal(&parts.concat()))
    }

    fn resume(&mut self) -> Result<()> {
        let path: &Path = &self.checkpoint;
        let bytes = files::read(path, MAX_MEGABYTES)?;
        let refuse = |error: Error| {
            Error::input(format!("{error}; --force starts afresh")).at(path.display())
        };
        let payload = CHECKPOINT.unseal(&bytes).map_err(refuse)?;
        let saved = payload.strip_prefix(self.identity.as_bytes());
        let Some((rounds_done, state)) = saved.and_then(<[u8]>::split_first_chunk) else {
            let other = payload.split(|&byte| byte == b'\n').next().unwrap_or_default();
            let other = String::from_utf8_lossy(other);
            return Err(refuse(Error::input(format!("belongs to another run ({other})"))));
        };
        self.rounds_done = u32::from_le_bytes(*rounds_done);
        if state.len() != self.learner.state().len() {
            return Err(refuse(Error::input("holds a model of another size")));
        }
        self.learner.state().copy_from_slice(state);
        Ok(())
    }
}
