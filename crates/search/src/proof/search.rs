//! Proving any win or loss, for as long as it takes.

use std::time::{Duration, Instant};

use tetrarch_core::{Choice, ProofJob, Request, Result};

use super::prover::{Attempts, Prover};
use super::{ProofTree, checkpoint};
use crate::{SearchBudget, TranspositionTable};

/// The nodes of a slice, after which progress is shown. They double from the first to the greatest.
const FIRST_SLICE: u64 = 1024;
const GREATEST_SLICE: u64 = 1 << 21;
/// The table grows by this factor, so that an easy problem touches little memory. Growing empties it.
const TABLE_GROWTH: usize = 16;
/// Shortening a proof gets one node for so many of those that found it.
const SHORTENING_SHARE: u64 = 4;
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(60);
/// Checkpoints take at most one part in so many of the time.
const CHECKPOINT_SHARE: u32 = 50;

/// Solves one position.
pub struct ProofSearch<'a, T: ProofTree> {
    /// The game.
    pub tree: T,
    /// The position, whose game is not over.
    pub root: T::Node,
    /// The moves to consider there, the likeliest first.
    pub moves: &'a [T::Move],
    /// The answer if nothing is proved.
    pub estimate: Choice<T::Move>,
    /// The transposition table.
    pub tt: &'a mut TranspositionTable,
    /// When to stop.
    pub budget: &'a SearchBudget,
    /// How many threads to use, this one included.
    pub threads: usize,
}

impl<T: ProofTree> ProofSearch<'_, T> {
    pub(super) fn prover(&self) -> Prover<'_, T> {
        let Self { tree, moves, budget, threads, .. } = *self;
        Prover { tree, root: &self.root, moves, tt: self.tt, budget, threads }
    }

    /// Empties the table and makes it larger, or as large as it can be if that is near.
    fn grow_table(&mut self) {
        let wanted = self.tt.entries_in_use() * TABLE_GROWTH;
        let is_near = wanted * TABLE_GROWTH / 2 > self.tt.capacity();
        self.tt.clear();
        self.tt.use_entries(if is_near { usize::MAX } else { wanted });
    }

    /// The first proof often has a few needlessly long lines, which take little to mend.
    fn shortened(&self, mut proof: Choice<T::Move>) -> Choice<T::Move> {
        let last_node = self.budget.nodes() + self.budget.nodes() / SHORTENING_SHARE;
        while !proof.certainty.is_exact()
            && self.budget.allows_iteration()
            && let nodes @ 1.. = last_node.saturating_sub(self.budget.nodes()) / self.threads as u64
            && let Some(shorter) = self.shorten(&proof, nodes)
        {
            proof = shorter;
        }
        proof
    }

    /// Proves a win, a draw or a loss, without asking for the fastest. `subject` names the position
    /// and all else that its result depends on, so that a checkpoint of another one is refused.
    pub fn any_result(
        &mut self,
        subject: &str,
        request: &Request<T::Move>,
        job: &ProofJob,
    ) -> Result<Choice<T::Move>>
    where
        T::Move: ToString,
    {
        self.tt.clear();
        let resumed = job.resume_from.map(|bytes| checkpoint::restore(bytes, subject, self.tt));
        let earlier_nodes = resumed.transpose()?.unwrap_or(0);
        let nodes = || earlier_nodes + self.budget.nodes();
        let save = |tt: &TranspositionTable| match job.save_checkpoint {
            Some(save) => save(&checkpoint::encode(subject, nodes(), tt)),
            None => Ok(()),
        };
        let mut attempts = Attempts::new(self.estimate.score);
        let mut slice = FIRST_SLICE;
        let mut next_checkpoint = Instant::now() + CHECKPOINT_INTERVAL;
        while self.budget.allows_iteration() {
            if let Some(choice) = attempts.advance(self.prover(), slice) {
                // A line might come back to the root, and then take a move that was left out.
                if !choice.score.is_decisive() && !request.excluded.is_empty() {
                    break;
                }
                // The certificate may take long enough to be interrupted.
                if job.wants_certificate && nodes() > GREATEST_SLICE {
                    save(self.tt)?;
                }
                let choice = self.shortened(choice);
                return Ok(Choice { nodes: nodes(), ..choice });
            }
            slice = (2 * slice).min(GREATEST_SLICE);
            if let Some((listener, progress)) = job.on_progress.zip(attempts.progress(nodes())) {
                listener(&progress);
            }
            if let now = Instant::now()
                && now >= next_checkpoint
            {
                save(self.tt)?;
                let pause = CHECKPOINT_INTERVAL.max(now.elapsed() * CHECKPOINT_SHARE);
                next_checkpoint = Instant::now() + pause;
            }
            let entries = self.tt.entries_in_use();
            if entries < self.tt.capacity()
                && self.budget.nodes() > entries as u64 / 8
                && self.budget.allows_iteration()
            {
                self.grow_table();
            }
        }
        save(self.tt)?;
        Ok(Choice { nodes: nodes(), ..self.estimate.clone() })
    }
}
