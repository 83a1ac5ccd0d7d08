use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Certainty, Finding, MapGame, Seed, StopSignal};

use super::*;

/// A's findings of one kind.
fn findings(position: &str, turns: &str, kind: Topic) -> Vec<Finding> {
    let mut state = Fruitbots::default().new_state(position, Seed::default()).unwrap();
    let mut states = vec![state.duplicate()];
    for turn in turns.split(' ') {
        state.play_text(turn).unwrap();
        states.push(state.duplicate());
    }
    let stop = &StopSignal::default();
    let limits = DiagnosisLimits { nodes: None, kernel: InstructionSet::fastest(), stop };
    let all = Fruitbots::diagnose(&states, limits).findings;
    all.into_iter().filter(|finding| finding.kind == kind && finding.side == Side::First).collect()
}

#[test]
fn a_turn_that_throws_a_win_away_is_found_exactly_and_named() {
    for (position, turns, cost, habit, better) in [
        ("..1... a=0,0 b=5,0", "PW EW EW TT", 0.5, "idling", "E"),
        ("..1... a=2,0 b=3,0", "WW ET", 1.0, "walking_past", "T"),
        ("2.1... a=1,0 b=4,0 held=0,2,0/0,0,1", "WW TW ET", 1.0, "decided_types", "E"),
    ] {
        let found = findings(position, turns, turns::COSTLY_TURNS);
        let [finding] = &found[..] else { panic!("{position}: {found:?}") };
        assert_eq!((finding.turn, finding.cost, finding.certainty), (1, cost, Certainty::Exact));
        assert_eq!(finding.habit.unwrap().name, habit);
        assert_eq!(finding.details["better"], better);
    }
}

#[test]
fn a_wrong_guess_costs_points_but_is_no_habit() {
    let position = "2..../...3./....3/.13.. a=4,2 b=3,1 held=1,1,1/1,1,1";
    let guesses =
        ["WW", "WT", "TW", "TT"].map(|turn| findings(position, turn, turns::COSTLY_TURNS));
    let wrong = Vec::from_iter(guesses.iter().flatten().map(|it| (it.cost, it.habit)));
    assert_eq!(wrong, [(0.25, None); 2]);
}

#[test]
fn a_win_that_is_never_collected_is_lost_to_stalling() {
    let found = findings("1.... a=0,0 b=4,0", &["PP"; 12].join(" "), turns::COSTLY_TURNS);
    let found = Vec::from_iter(found.iter().map(|it| (it.turn, it.cost, it.habit)));
    assert_eq!(found, [(12, 0.5, Some(habits::STALLING))]);
}

#[test]
fn a_type_is_given_away_at_the_last_turn_from_which_it_could_be_forced() {
    let given = |position| findings(position, "PW PW PW PT", types::TYPES_GIVEN_AWAY);
    let found = given("..1... a=1,0 b=5,0");
    assert_eq!(Vec::from_iter(found.iter().map(|it| it.turn)), [2]);
    assert_eq!(found[0].details["decided"], 4);
    // It was never nearer.
    assert_eq!(given("...1... a=0,0 b=6,0"), []);
}
