//! All that a tuning run has learnt, as it is saved.

use serde::{Deserialize, Serialize};
use tetrarch_core::{BinaryFormat, Error, Result};
use tetrarch_files::Claim;
use tetrarch_protocol::{FileHistory, FileWatch};

use crate::fit::Fit;
use crate::spsa::Spsa;

/// The payload is a [`TuningState`] as JSON.
const FORMAT: BinaryFormat = BinaryFormat { kind: "tuning checkpoint", version: 1 };
const MAX_MEGABYTES: u64 = 64;
const MAX_HISTORY: u64 = 256;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) enum Optimizer {
    Fit(Fit),
    Spsa(Spsa),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct TuningState {
    /// Everything that the result depends on, by name, so that only the same run resumes.
    settings: Vec<(String, String)>,
    pub optimizer: Optimizer,
    pub games: u64,
    pub faults: u64,
    pub seconds: f64,
    rounds: u64,
    /// The round, the games and the values, at even intervals.
    history: Vec<(u64, u64, Vec<f64>)>,
    /// The player's files. A checkpoint without them knew a guest by a hash that cannot be made again.
    #[serde(default)]
    pub files: Option<FileHistory>,
}

impl TuningState {
    pub fn new(settings: Vec<(String, String)>, optimizer: Optimizer) -> Self {
        let mut state = Self {
            settings,
            optimizer,
            games: 0,
            faults: 0,
            seconds: 0.0,
            rounds: 0,
            history: Vec::new(),
            files: None,
        };
        state.history.push((0, 0, state.values().to_vec()));
        state
    }

    pub fn values(&self) -> &[f64] {
        match &self.optimizer {
            Optimizer::Fit(fit) => &fit.values,
            Optimizer::Spsa(spsa) => &spsa.values,
        }
    }

    pub fn end_round(&mut self, games: u64, seconds: f64) {
        self.rounds += 1;
        self.games += games;
        self.seconds += seconds;
        let interval = self.rounds.div_ceil(MAX_HISTORY).next_power_of_two();
        self.history.retain(|(round, ..)| round.is_multiple_of(interval));
        self.history.push((self.rounds, self.games, self.values().to_vec()));
    }

    pub fn history(&self) -> impl Iterator<Item = (u64, &[f64])> {
        self.history.iter().map(|(_, games, values)| (*games, values.as_slice()))
    }

    pub fn save(&self, file: &Claim) -> Result<()> {
        let json = serde_json::to_vec(self).expect("a state is plain data");
        file.write(&FORMAT.encode(&json))
    }

    /// What a checkpoint knows of its player's files. A damaged one is refused by [`resume`](Self::resume).
    pub fn saved_files(file: &Claim) -> Option<FileHistory> {
        let bytes = file.read(MAX_MEGABYTES).ok()??;
        serde_json::from_slice::<Self>(FORMAT.decode(&bytes).ok()?).ok()?.files
    }

    /// The saved state of the run that this one begins, if there is one.
    pub fn resume(&self, file: &Claim, files: &FileWatch) -> Result<Option<Self>> {
        let Some(bytes) = file.read(MAX_MEGABYTES)? else { return Ok(None) };
        let refuse = |cause: String| {
            Error::input(format!("{cause}; --force starts afresh")).at(file.path().display())
        };
        let payload = FORMAT.decode(&bytes).map_err(|error| refuse(error.to_string()))?;
        let mut saved: Self =
            serde_json::from_slice(payload).map_err(|error| refuse(format!("damaged: {error}")))?;
        if files.has_files(0) && saved.files.is_none() {
            let settings = saved.settings.iter_mut().zip(&self.settings);
            settings
                .filter(|(_, now)| now.0 == "player")
                .for_each(|(then, now)| then.clone_from(now));
        }
        if let Some(((name, then), (_, now))) =
            saved.settings.iter().zip(&self.settings).find(|(then, now)| then != now)
        {
            return Err(refuse(format!(
                "belongs to a run with other settings: {name} {then}, and not {now}"
            )));
        }
        if let Some(changes) = files.changes() {
            return Err(refuse(format!(
                "the player is not as it was: {changes}; undo that to resume"
            )));
        }
        let count = self.values().len();
        let fits = match &saved.optimizer {
            Optimizer::Fit(fit) => fit.is_for(count),
            Optimizer::Spsa(spsa) => spsa.is_for(count),
        };
        if !fits || saved.history().any(|(_, values)| values.len() != count) {
            return Err(refuse("holds other parameters".to_owned()));
        }
        Ok(Some(saved))
    }
}
