//! Runs any game's training round by round, so that it survives a kill.

use std::path::PathBuf;

use rayon::ThreadPool;
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{BinaryFormat, Error, Result, StopSignal};
use tetrarch_files as files;
use tetrarch_files::{Checksum, Claim};
use tetrarch_nn::{Learner, RoundReport, SelfPlay, Trainable, TrainingPlan};

/// The payload is a line that names the run, a line with the checksum of the weights of the round
/// before (empty if there was none), the rounds done (four bytes), and the learner's state.
const CHECKPOINT: BinaryFormat = BinaryFormat { kind: "training checkpoint", version: 2 };
/// It lacks the second line, and knows the weights that the run started from only by their name.
const CHECKPOINT_1: BinaryFormat = BinaryFormat { version: 1, ..CHECKPOINT };
const MAX_MEGABYTES: u64 = 512;

/// The weights that a run starts from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum InitialWeights {
    /// Random numbers.
    Nothing,
    /// The weights inside the program.
    BuiltIn,
    /// A weights file.
    File(PathBuf),
}

impl InitialWeights {
    /// As a checkpoint of version 1 has it.
    fn name(&self) -> String {
        match self {
            Self::Nothing => "nothing".to_owned(),
            Self::BuiltIn => "built-in".to_owned(),
            Self::File(path) => path.file_name().unwrap_or_default().display().to_string(),
        }
    }
}

/// What to train, and where to put it.
#[derive(Debug, Clone)]
pub struct Training {
    /// The rounds to play.
    pub plan: TrainingPlan,
    /// The starting point.
    pub origin: InitialWeights,
    /// The weights file, which is written after every round.
    pub output: PathBuf,
    /// Whether a weights file, and a checkpoint of another run, are replaced and not refused.
    pub overwrite: bool,
    /// Threads for the games.
    pub threads: usize,
    /// The instruction set to compute with.
    pub kernel: InstructionSet,
}

/// A training run in progress.
pub struct TrainingRun {
    learner: Box<dyn Learner>,
    pool: ThreadPool,
    /// Names everything that the result depends on, so that only the same run resumes.
    identity: String,
    rounds: u32,
    rounds_done: u32,
    output: Claim,
    /// The checksum of the weights that were written last.
    written: Option<Checksum>,
    checkpoint: Claim,
}

/// The first line of some bytes, and the rest.
fn split_line(bytes: &[u8]) -> (String, &[u8]) {
    let end = bytes.iter().position(|&byte| byte == b'\n').unwrap_or(bytes.len());
    (String::from_utf8_lossy(&bytes[..end]).into(), bytes.get(end + 1..).unwrap_or_default())
}

impl TrainingRun {
    /// Starts a run, or resumes it if its checkpoint lies beside the output.
    pub fn open<G: Trainable>(game: &str, training: &Training) -> Result<Self> {
        let Training { plan, origin, output, overwrite, threads, kernel } = training;
        let learner = |weights| G::learner(*plan, weights, *kernel);
        let (learner, start) = match origin {
            InitialWeights::Nothing => (learner(None)?, "nothing".to_owned()),
            InitialWeights::BuiltIn => {
                (learner(Some(G::BUILT_IN))?, format!("weights {}", Checksum::of(G::BUILT_IN)))
            }
            InitialWeights::File(path) => {
                let weights = files::read(path, MAX_MEGABYTES)?;
                let learner = G::learner(*plan, Some(&weights), *kernel);
                let learner = learner.map_err(|error| error.at(path.display()))?;
                (learner, format!("weights {}", Checksum::of(&weights)))
            }
        };
        let mut checkpoint = output.clone();
        checkpoint.as_mut_os_string().push(".checkpoint");
        let mut run = Self {
            learner,
            pool: crate::pool(*threads)?,
            identity: format!("{game}, {plan}, from {start}"),
            rounds: plan.rounds,
            rounds_done: 0,
            output: Claim::new(output)?,
            written: None,
            checkpoint: Claim::new(&checkpoint)?,
        };

        let identity_1 = format!("{game}, {plan}, from {}", origin.name().escape_debug());
        if let Err(error) = run.resume(&identity_1)
            && !overwrite
        {
            return Err(Error::input(format!("{error}; --force starts afresh")));
        }
        if *overwrite {
            run.output.allow_any();
        }
        run.output.check()?;
        run.checkpoint.allow_any();
        if run.rounds_done == 0 {
            // Saving now finds a full disk before any time is spent.
            run.save_checkpoint()?;
        } else {
            // A kill may have come between the checkpoint and the weights.
            run.save_weights()?;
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
        // In this order, the checkpoint always knows what the output holds.
        self.save_checkpoint()?;
        self.save_weights()?;
        Ok(Some(report))
    }

    fn save_weights(&mut self) -> Result<()> {
        let weights = self.learner.weights();
        self.output.update(&weights)?;
        self.written = Some(Checksum::of(&weights));
        if self.rounds_done >= self.rounds {
            self.checkpoint.remove();
        }
        Ok(())
    }

    fn save_checkpoint(&mut self) -> Result<()> {
        let written = self.written.map(|checksum| checksum.to_string()).unwrap_or_default();
        let lines = format!("{}\n{written}\n", self.identity);
        let parts = [lines.as_bytes(), &self.rounds_done.to_le_bytes(), self.learner.state()];
        self.checkpoint.write(&CHECKPOINT.encode(&parts.concat()))
    }

    /// Takes up the checkpoint, if there is one. After an error, the run is as it was.
    fn resume(&mut self, identity_1: &str) -> Result<()> {
        let Some(bytes) = self.checkpoint.read(MAX_MEGABYTES)? else { return Ok(()) };
        let refuse = |error: Error| error.at(self.checkpoint.path().display());
        let (identity, expected, written, rest) = match CHECKPOINT_1.decode(&bytes) {
            Ok(payload) => {
                let (identity, rest) = split_line(payload);
                (identity, identity_1, None, rest)
            }
            Err(_) => {
                let (identity, rest) = split_line(CHECKPOINT.decode(&bytes).map_err(refuse)?);
                let (written, rest) = split_line(rest);
                (identity, self.identity.as_str(), written.parse().ok(), rest)
            }
        };
        if identity != expected {
            return Err(refuse(Error::input(format!("belongs to another run ({identity})"))));
        }
        let size = self.learner.state().len();
        let saved = rest.split_first_chunk().filter(|(_, state)| state.len() == size);
        let (rounds_done, state) =
            saved.ok_or_else(|| refuse(Error::input("holds a model of another size")))?;

        self.rounds_done = u32::from_le_bytes(*rounds_done);
        self.learner.state().copy_from_slice(state);
        if let Some(checksum) = written {
            self.output.allow(checksum);
        }
        if self.rounds_done > 0 {
            self.output.allow(Checksum::of(&self.learner.weights()));
        }
        Ok(())
    }
}
