//! Long proofs of a win or a loss: their progress, their checkpoints and their certificates.

use crate::{Choice, Result, Side, StopSignal};

/// How far a proof has come.
#[derive(Debug, Clone, PartialEq)]
pub struct ProofProgress {
    /// The positions visited, those before a checkpoint included.
    pub nodes: u64,
    /// The most promising move, if a win for the side to move looks easier to prove than a loss.
    pub first_move: Option<String>,
    /// The loser's next moves that are proved to lose. Mirror images count once.
    pub replies_proved: usize,
    /// All its next moves.
    pub replies: usize,
    /// The proof number, which estimates the nodes that are left.
    pub proof_number: f32,
}

/// Keeps the bytes of a checkpoint.
pub type SaveCheckpoint<'a> = &'a dyn Fn(&[u8]) -> Result<()>;

/// What a proof does besides finding its answer.
#[derive(Clone, Copy, Default)]
pub struct ProofJob<'a> {
    /// A checkpoint to resume from.
    pub resume_from: Option<&'a [u8]>,
    /// Is given a checkpoint about once a minute, and when the search ends without an answer.
    pub save_checkpoint: Option<SaveCheckpoint<'a>>,
    /// Whether a win or a loss gets a certificate.
    pub wants_certificate: bool,
    /// Is told about once a second how the search goes.
    pub on_progress: Option<&'a dyn Fn(&ProofProgress)>,
}

/// The answer to a [`ProofJob`].
pub struct Proof<M> {
    /// The result, or an estimate.
    pub choice: Choice<M>,
    /// The file that a [`Verifier`] accepts, if one was wanted and there is a winner.
    pub certificate: Option<Vec<u8>>,
}

/// What a certificate has been found to prove.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Verified {
    /// The position, in the game's notation.
    pub position: String,
    /// The name of the rules.
    pub rules: String,
    /// The side that wins.
    pub winner: Side,
    /// Its first move, if it is to move.
    pub first_move: Option<String>,
    /// The length of the longest line.
    pub plies: u32,
    /// The positions that were checked.
    pub nodes: u64,
}

/// Checks a certificate, and tells what share of it is done. There is no answer if it is stopped.
pub type Verifier = fn(&[u8], &StopSignal, &dyn Fn(f64)) -> Result<Option<Verified>>;
