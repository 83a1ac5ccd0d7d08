//! One position's proof of any win: its progress, its checkpoint and its certificate.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, HumanCount, ProgressBar};
use tetrarch_app::{GameEntry, ScoreSolver, SolverRequest, StartedSolver};
use tetrarch_core::{Choice, GameState, ProofJob, ProofProgress, Result};
use tetrarch_files::{Checksum, Claim, cache_folder};

use super::arguments::SolveArguments;
use crate::console;

/// A shorter run keeps no checkpoint unless it is told to, and logs no progress.
const LONG_RUN: Duration = Duration::from_secs(60);
const MAX_CHECKPOINT_MEGABYTES: u64 = 512;

pub(super) fn progress_text(progress: &ProofProgress) -> String {
    let ProofProgress { nodes, replies_proved, replies, proof_number, .. } = *progress;
    let moves = match &progress.first_move {
        Some(first) => format!("a win: {replies_proved} of {replies} replies to {first}"),
        None => format!("a loss: {replies_proved} of {replies} moves"),
    };
    format!("{} nodes; {moves} proved; proof number {proof_number:.1e}", HumanCount(nodes))
}

/// The files of a proof, claimed before it begins.
pub(super) struct ProofFiles {
    certificate: Option<Claim>,
    checkpoint: Option<Claim>,
    is_checkpoint_named: bool,
    resume_from: Option<Vec<u8>>,
}

impl ProofFiles {
    pub fn claim(
        game: &GameEntry,
        solver: &dyn ScoreSolver,
        state: &dyn GameState,
        arguments: &SolveArguments,
    ) -> Result<Self> {
        let mut certificate = arguments.proof.as_deref().map(Claim::new).transpose()?;
        if let Some(claim) = &mut certificate {
            if arguments.force {
                claim.allow_any();
            }
            claim.check()?;
        }
        // If another run has the one in the cache, this one does without.
        let in_cache = || {
            let game =
                format!("{} {} {}", game.name(), game.rulebook().rules(), solver.history(state));
            let name = Checksum::of(game.as_bytes()).to_string();
            Claim::new(&cache_folder("proofs")?.join(name)).ok()
        };
        let mut checkpoint =
            arguments.checkpoint.as_deref().map(Claim::new).transpose()?.or_else(in_cache);
        let mut resume_from = None;
        if let Some(claim) = &mut checkpoint {
            resume_from = claim.read(MAX_CHECKPOINT_MEGABYTES)?;
            resume_from.iter().for_each(|bytes| claim.allow(Checksum::of(bytes)));
        }
        let is_checkpoint_named = arguments.checkpoint.is_some();
        Ok(Self { certificate, checkpoint, is_checkpoint_named, resume_from })
    }

    pub fn prove(
        self,
        solver: &mut dyn StartedSolver,
        state: &dyn GameState,
        request: &SolverRequest,
        bar: &ProgressBar,
    ) -> Result<Choice<String>> {
        let note = |text: &str| bar.suspend(|| console::notify(&format!("note: {text}")));
        let path = self.checkpoint.as_ref().map(|claim| claim.path().display().to_string());
        let (path, checkpoint) = (path.unwrap_or_default(), RefCell::new(self.checkpoint));
        let (started, has_begun, is_saved) = (Instant::now(), Cell::new(false), Cell::new(false));
        let save = |bytes: &[u8]| {
            has_begun.set(true);
            let is_wanted = self.is_checkpoint_named || started.elapsed() >= LONG_RUN;
            let mut checkpoint = checkpoint.borrow_mut();
            let Some(claim) = checkpoint.as_mut().filter(|_| is_wanted) else { return Ok(()) };
            is_saved.set(true);
            claim.update(bytes)
        };
        let last_logged = Cell::new(started);
        let show = |progress: &ProofProgress| {
            if !has_begun.replace(true) && self.resume_from.is_some() {
                note(&format!("resuming from {path}"));
            }
            bar.set_message(progress_text(progress));
            if bar.is_hidden() && last_logged.get().elapsed() >= LONG_RUN {
                last_logged.set(Instant::now());
                console::note(progress_text(progress));
            }
        };
        let job = ProofJob {
            resume_from: self.resume_from.as_deref(),
            save_checkpoint: Some(&save),
            wants_certificate: self.certificate.is_some(),
            on_progress: Some(&show),
        };
        let proof = solver.prove(state, request, &job);
        let proof = proof.map_err(|error| if has_begun.get() { error } else { error.at(&path) })?;

        let mut is_done = proof.choice.certainty.settles_outcome();
        match (&self.certificate, &proof.certificate) {
            (Some(claim), Some(bytes)) => {
                claim.write(bytes)?;
                let size = HumanBytes(bytes.len() as u64);
                note(&format!("the certificate is in {} ({size})", claim.path().display()));
            }
            (Some(_), None) if request.stop.is_raised() => is_done = false,
            (Some(_), None) => note("no certificate was written: it takes a proved win or loss"),
            (None, _) => {}
        }
        if is_done {
            checkpoint.borrow().iter().for_each(Claim::remove);
        } else if is_saved.get() {
            note(&format!("the same command resumes from {path}"));
        }
        Ok(proof.choice)
    }
}
