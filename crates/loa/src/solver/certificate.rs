//! Writing a proof as a certificate, which [`verify`](crate::verify) describes and checks.

use std::io::{BufWriter, Write};

use flate2::Compression;
use flate2::write::DeflateEncoder;
use tetrarch_core::{BinaryFormat, Score};
use tetrarch_search::{Halted, ProofSearch, SearchBudget, StrategyMove};

use super::tree::{LoaProofTree, ProofNode};
use crate::kernel::LoaKernel;
use crate::{LoaMove, LoaPosition};

const FORMAT: BinaryFormat = BinaryFormat { kind: "loa proof", version: 1 };
const TRANSPOSITION: u8 = 128;

fn header(root: &LoaPosition, proved: Score) -> Vec<u8> {
    let mover = root.board.mover;
    let winner = if proved.is_win() { mover } else { mover.other() };
    let width = root.board.size.width() as u8;
    let mut bytes = vec![root.rules.index, width, mover as u8, winner as u8];
    bytes.extend(root.plies.to_le_bytes());
    bytes.extend((root.history().len() as u16).to_le_bytes());
    bytes.extend(root.history().iter().flatten().flat_map(|pieces| pieces.0.to_le_bytes()));
    bytes
}

/// The certificate of the win or loss that `search` has just `proved`.
pub(super) fn write<K: LoaKernel>(
    search: &ProofSearch<LoaProofTree<K>>,
    root: &LoaPosition,
    proved: Score,
    budget: &SearchBudget,
) -> Result<Vec<u8>, Halted> {
    const IN_MEMORY: &str = "writing to memory does not fail";
    let rules = &root.rules;
    let may_transpose = |node: &ProofNode, plies: u8| {
        let quiet_plies = node.board.quiet_plies;
        // A check keeps no position in which every reply loses at once.
        plies > 2
            && root.plies + u16::from(node.ply) + u16::from(plies) < rules.max_plies
            && quiet_plies + u16::from(plies) < rules.max_quiet_plies
            && (quiet_plies == 0 || !rules.repeats_with_either_mover)
    };
    let mut moves =
        BufWriter::new(DeflateEncoder::new(header(root, proved), Compression::default()));
    let mut write_move = |StrategyMove::<LoaMove> { mv, is_transposition }| {
        let mark = if is_transposition { TRANSPOSITION } else { 0 };
        moves.write_all(&[mv.from() as u8, mv.to() as u8 | mark]).expect(IN_MEMORY);
    };
    search.strategy(proved, budget, &may_transpose, &mut write_move)?;
    let payload = moves.into_inner().expect(IN_MEMORY).finish().expect(IN_MEMORY);
    Ok(FORMAT.encode(&payload))
}
