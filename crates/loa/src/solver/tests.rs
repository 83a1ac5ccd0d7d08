use std::cell::RefCell;

use tetrarch_core::{Game, Score, Side, StopSignal};

use super::*;
use crate::{reference, verify};

#[test]
fn a_limit_never_leads_to_a_false_proof() {
    let mut solver = LoaSolver::new(&mut Options::default(), &Resources::default()).unwrap();
    for position in reference::small_positions(40) {
        let mut solve = |nodes| {
            solver.solve(&position, &Request::new(Limit::Nodes(nodes), &StopSignal::default()))
        };
        let settled = solve(20_000);
        for choice in
            (1..60).map(|root| solve(root * root)).filter(|choice| choice.certainty.is_exact())
        {
            assert!(
                settled.certainty.is_exact() && choice.score == settled.score,
                "{position}: {choice:?}"
            );
        }
    }
}

#[test]
fn proofs_equal_minimax_under_every_set_of_rules() {
    const DEPTH: u8 = 4;
    let mut proofs = 0;
    let stop = StopSignal::default();
    for (index, position) in reference::small_positions(120).enumerate() {
        let resources = Resources { threads: 1 + index % 2, ..Resources::default() };
        let mut solver = LoaSolver::new(&mut Options::default(), &resources).unwrap();
        let choice = solver.solve(&position, &Request::new(Limit::Depth(DEPTH), &stop));
        let value =
            |position: &LoaPosition, depth| reference::minimax(position, depth, &|_| Score::ZERO);
        let expected = value(&position, DEPTH);
        if expected.is_decisive() {
            assert!(
                choice.certainty.is_exact() && choice.score == expected,
                "{position}: {choice:?} {expected}"
            );
            assert_eq!(-value(&position.play(choice.line[0]), DEPTH - 1).delayed(1), expected);
            proofs += 1;
        } else if let Some(plies) =
            choice.score.plies_to_end().filter(|_| choice.certainty.is_exact())
        {
            assert!(plies > DEPTH.into(), "{position}");
        }
    }
    assert!(proofs > 30, "only {proofs} cases");
}

fn solver(threads: usize) -> LoaSolver {
    let resources = Resources { threads, hash_megabytes: 1, ..Resources::default() };
    LoaSolver::new(&mut Options::default(), &resources).unwrap()
}

fn prove(solver: &mut LoaSolver, position: &LoaPosition, nodes: u64) -> Proof<LoaMove> {
    let job = ProofJob { wants_certificate: true, ..ProofJob::default() };
    solver
        .prove(position, &Request::new(Limit::Nodes(nodes), &StopSignal::default()), &job)
        .unwrap()
}

/// The winner and the plies that a certificate is found to prove.
fn verified(certificate: &[u8]) -> (Side, u32) {
    let verified = verify::verify(certificate, &StopSignal::default(), &|_| {}).unwrap().unwrap();
    (verified.winner, verified.plies)
}

#[test]
fn any_result_agrees_with_minimax_whatever_repetitions_and_limits_do() {
    const PLIES: u32 = 7;
    let mut solver = solver(1);
    let (mut wins, mut draws, mut spoilt) = ([0; 4], [0; 4], [0; 4]);
    for position in reference::tiny_positions(1600) {
        let Proof { choice, certificate } = prove(&mut solver, &position, 20_000);
        let (mover, rules) = (position.board.mover, usize::from(position.rules.index));
        let winner =
            Side::BOTH.into_iter().find(|&side| reference::wins_within(&position, side, PLIES));
        let afresh: LoaPosition = position.to_string().parse().unwrap();
        let afresh = LinesOfAction::under_rules(afresh, position.rules.name());
        let could_win = |&side: &Side| reference::wins_within(&afresh, side, 5);
        spoilt[rules] += usize::from(winner.is_none() && Side::BOTH.iter().any(could_win));
        let Some(plies) =
            choice.score.plies_to_end().filter(|_| choice.certainty.settles_outcome())
        else {
            assert_eq!(winner, None, "{position:?}: {choice:?}");
            if choice.certainty.is_exact() {
                let after = position.play(choice.line[0]);
                assert!(!reference::wins_within(&after, mover.other(), PLIES - 1), "{position:?}");
                draws[rules] += 1;
            }
            continue;
        };
        let claimed = if choice.score.is_win() { mover } else { mover.other() };
        assert!(
            winner == Some(claimed) || winner.is_none() && plies > PLIES,
            "{position:?}: {choice:?}"
        );
        if plies <= PLIES + 2 {
            let after = position.play(choice.line[0]);
            assert!(reference::wins_within(&after, claimed, plies - 1), "{position:?}: {choice:?}");
        }
        let (certified, longest) = verified(&certificate.unwrap());
        assert!(certified == claimed && longest <= plies, "{position:?}: {choice:?}");
        wins[rules] += 1;
    }
    assert!(wins.iter().all(|&count| count > 100), "{wins:?}");
    assert!(draws.iter().chain(&spoilt).all(|&count| count > 0), "{draws:?} {spoilt:?}");
}

#[test]
fn the_fastest_result_is_that_of_minimax() {
    let (mut solver, stop, mut long) = (solver(1), StopSignal::default(), 0);
    for position in reference::tiny_positions(600) {
        let choice = solver.solve(&position, &Request::new(Limit::Nodes(100_000), &stop));
        let plies = choice.score.plies_to_end().filter(|_| choice.certainty.is_exact());
        let Some(plies @ ..=8) = plies else { continue };
        let mover = position.board.mover;
        let winner = if choice.score.is_win() { mover } else { mover.other() };
        let after = position.play(choice.line[0]);
        let soonest =
            |position| (0..=8).find(|&plies| reference::wins_within(position, winner, plies));
        assert_eq!(
            [soonest(&position), soonest(&after)],
            [Some(plies), Some(plies - 1)],
            "{position:?}"
        );
        long += usize::from(plies > 4);
    }
    assert!(long > 20, "only {long} cases");
}

/// Its proof takes several times the entries of the smallest table.
fn hard_position() -> LoaPosition {
    let start = LinesOfAction::VARIANTS[1].start.parse().unwrap();
    LinesOfAction::play_moves(&start, "b6-b4 a5-b6").unwrap().0
}

#[test]
fn a_proof_that_outgrows_its_table_is_whole_on_any_number_of_threads() {
    for threads in [1, 3] {
        let Proof { choice, certificate } =
            prove(&mut solver(threads), &hard_position(), 20_000_000);
        assert!(choice.nodes > 150_000, "{choice:?}");
        assert_eq!(verified(&certificate.unwrap()).0, Side::First);
    }
}

#[test]
fn a_checkpoint_saves_work_and_serves_no_other_position() {
    let resources = Resources { hash_megabytes: 64, ..Resources::default() };
    let mut solver = LoaSolver::new(&mut Options::default(), &resources).unwrap();
    let (position, stop, saved) =
        (hard_position(), StopSignal::default(), RefCell::new(Vec::new()));
    let mut run = |position: &LoaPosition, limit, resume_from: Option<&[u8]>| {
        let save = |bytes: &[u8]| {
            saved.replace(bytes.to_vec());
            Ok(())
        };
        let job = ProofJob { resume_from, save_checkpoint: Some(&save), ..ProofJob::default() };
        solver.prove(position, &Request::new(limit, &stop), &job).map(|proof| proof.choice)
    };
    let whole = run(&position, Limit::None, None).unwrap();
    let first = run(&position, Limit::Nodes(whole.nodes * 2 / 3), None).unwrap();
    assert!(whole.score.is_win() && !first.certainty.settles_outcome());
    let checkpoint = saved.take();
    let resumed = run(&position, Limit::None, Some(&checkpoint)).unwrap();
    assert!(
        resumed.score.is_win() && resumed.nodes - first.nodes < whole.nodes * 3 / 4,
        "{resumed:?}"
    );
    let other = LinesOfAction::under_rules(position, "olympiad");
    let error = run(&other, Limit::None, Some(&checkpoint)).unwrap_err();
    assert!(error.to_string().contains("another proof"), "{error}");
}
