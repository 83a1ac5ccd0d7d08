//! The check's rules are the game's, and it passes no false proof.

use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use tetrarch_core::{Game, Limit, Options, ProofJob, Request, Resources, Solvable};

use super::*;
use crate::rules::LoaRules;
use crate::{LinesOfAction, LoaPosition, reference};

/// A certificate taken apart, so that it can be changed and sealed again.
#[derive(Clone)]
struct Parts {
    header: Vec<u8>,
    moves: Vec<u8>,
}

impl Parts {
    fn of(position: &LoaPosition) -> Option<Self> {
        let mut solver =
            LinesOfAction::make_solver(&mut Options::default(), &Resources::default()).unwrap();
        let job = ProofJob { wants_certificate: true, ..ProofJob::default() };
        let stop = StopSignal::default();
        let proof = solver.prove(position, &Request::new(Limit::Nodes(100_000), &stop), &job);
        let certificate = proof.unwrap().certificate?;
        let payload = FORMAT.decode(&certificate).unwrap();
        let (header, packed) = payload.split_at(8 + 16 * position.history().len());
        let mut moves = Vec::new();
        DeflateDecoder::new(packed).read_to_end(&mut moves).unwrap();
        Some(Self { header: header.to_vec(), moves })
    }

    fn changed(&self, change: impl FnOnce(&mut Self)) -> Result<Verified> {
        let mut parts = self.clone();
        change(&mut parts);
        let mut encoder = DeflateEncoder::new(parts.header, Compression::fast());
        encoder.write_all(&parts.moves).unwrap();
        let certificate = FORMAT.encode(&encoder.finish().unwrap());
        verify(&certificate, &StopSignal::default(), &|_| {}).map(Option::unwrap)
    }
}

fn refusal(result: Result<Verified>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn its_rules_are_those_of_the_slow_and_obvious_version() {
    let boards: Vec<_> = (0..=8).map(Board::new).collect();
    for board in reference::boards(3000) {
        let (pieces, own) = ([board.own.0, board.other.0], &boards[board.size.width()]);
        let steps = reference::moves(&board).into_iter().map(|mv| [mv.from() as u8, mv.to() as u8]);
        assert!(own.moves(pieces, !0).eq(steps.filter(|&mv| mv != PASS)), "{board:?}");
        assert_eq!(is_connected(board.own.0), reference::groups(board.own).len() == 1);
        assert_eq!(
            own.canonical(pieces),
            board.size.canonical([board.own, board.other]).map(|it| it.0)
        );
    }
    for (own, game) in RULES.iter().zip(LoaRules::ALL) {
        assert_eq!(
            (own.name, own.drawing_occurrence, own.max_plies, own.max_quiet_plies),
            (
                game.name(),
                game.drawing_occurrence,
                game.max_plies.into(),
                game.max_quiet_plies.into()
            )
        );
    }
}

#[test]
fn a_changed_proof_is_refused_with_its_cause_though_its_checksum_is_right() {
    let start: LoaPosition = "1bbb1/w3w/w3w/w3w/1bbb1 b".parse().unwrap();
    let parts = Parts::of(&start).unwrap();
    assert_eq!(parts.changed(|_| {}).unwrap().position, start.to_string());
    assert!(
        refusal(parts.changed(|it| it.moves.truncate(it.moves.len() - 2)))
            .contains("gives no move")
    );
    assert!(refusal(parts.changed(|it| it.moves.extend([1, 2]))).contains("goes on after"));
    assert!(
        refusal(parts.changed(|it| it.moves[1] = 63)).contains("at its start, its move is illegal")
    );
    assert!(refusal(parts.changed(|it| it.moves[1] |= TRANSPOSITION)).contains("that it lacks"));
    assert!(refusal(parts.changed(|it| it.header[3] ^= 1)).contains("after "));
    assert!(refusal(parts.changed(|it| it.header[1] = 4)).contains("a position"));
    let late = |it: &mut Parts| it.header[4..6].copy_from_slice(&9995u16.to_le_bytes());
    assert!(refusal(parts.changed(late)).contains("over and not won"));
    let refused =
        (0..parts.moves.len()).filter(|&at| parts.changed(|it| it.moves[at] ^= 9).is_err());
    assert!(refused.count() * 100 > parts.moves.len() * 95);
}

#[test]
fn a_proof_passes_for_another_game_only_if_that_is_won_too() {
    let (mut passed, mut refused) = (0, 0);
    for position in reference::tiny_positions(400) {
        // The proof knows nothing of the game's past, or of its rules.
        let Some(parts) = Parts::of(&position.to_string().parse().unwrap()) else { continue };
        let result = parts.changed(|it| {
            it.header.truncate(4);
            it.header[0] = position.rules.index;
            it.header.extend(
                [position.plies, position.history().len() as u16].map(u16::to_le_bytes).concat(),
            );
            it.header.extend(position.history().iter().flatten().flat_map(|it| it.0.to_le_bytes()));
        });
        match result {
            Ok(Verified { winner, plies: plies @ ..=9, rules, .. }) => {
                assert_eq!(rules, LinesOfAction::RULES[usize::from(position.rules.index)]);
                assert!(reference::wins_within(&position, winner, plies), "{position:?}");
                passed += 1;
            }
            Ok(_) => {}
            Err(_) => refused += 1,
        }
    }
    assert!(passed > 100 && refused > 20, "{passed} passed, {refused} refused");
}
