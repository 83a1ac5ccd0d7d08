//! The ends of a game under each set of rules, and what the players make of them.

use rand::seq::IndexedRandom;
use tetrarch_core::{
    Alternating, Choice, Game, History, Limit, Referee, Request, Resources, Rulebook, Score, Seed,
    Setups, Side, Solvable, StopSignal,
};
use tetrarch_loa::{LinesOfAction as Loa, LoaMove};

const START: &str = "1bbbbbb1/w6w/w6w/w6w/w6w/w6w/w6w/1bbbbbb1 b";
/// b4xb2 connects both sides.
const DOUBLE: &str = "7w/7w/8/8/1b6/8/1w6/b7 b";
const BLOCKED: &str = "8/8/8/8/8/8/ww4ww/bw4wb b";
const THERE_AND_BACK: &str = "b1-b3 a2-c2 b3-b1 c2-a2 ";

fn game(rules: &str, position: &str, moves: &str) -> History<Loa> {
    let rulebook = Alternating::<Loa>::default().under_rules(rules).unwrap();
    History::parse(rulebook.parse_position(position).unwrap(), moves).unwrap()
}

fn result(game: &History<Loa>) -> &'static str {
    let outcome = Loa::outcome(game.position());
    assert_eq!(outcome.is_some(), game.legal_moves().is_empty());
    outcome.map_or("open", |it| it.winner.map_or("draw", |side| Loa::SIDES[side.index()].name))
}

/// Under the standard, olympiad, openspiel and playstrategy rules.
fn results(position: &str, moves: &str) -> Vec<&'static str> {
    Loa::RULES.iter().map(|rules| result(&game(rules, position, moves))).collect()
}

#[test]
fn a_double_connection_wins_for_the_mover_or_draws() {
    assert_eq!(results(DOUBLE, "b4xb2"), ["Black", "draw", "Black", "draw"]);
    let drawn = Loa::outcome(game("olympiad", DOUBLE, "b4xb2").position()).unwrap();
    assert_eq!(drawn.score, Score::ZERO);
}

#[test]
fn a_capture_that_connects_only_the_opponent_loses() {
    assert_eq!(results("7w/7w/8/8/1b6/8/1w6/b6b b", "b4xb2"), ["White"; 4]);
    assert_eq!(results("7w/8/8/8/1b6/8/1w6/b6b b", "b4xb2"), ["White"; 4], "one piece is a group");
}

#[test]
fn a_blocked_side_passes_loses_or_draws() {
    assert_eq!(results(BLOCKED, ""), ["open", "open", "White", "draw"]);
    assert!(game("standard", BLOCKED, "").must_pass());
    assert_eq!(Loa::transcript(game("standard", BLOCKED, "a2-a4").moves()), "pass a2-a4");
}

#[test]
fn repetition_draws_at_each_sets_own_count() {
    assert_eq!(results(START, THERE_AND_BACK), ["open", "open", "draw", "open"]);
    let other_mover = "b1-d3 a3-c5 d3-b3 c5-a3 b3-b1";
    assert_eq!(results(START, other_mover), ["open", "open", "draw", "open"]);
    for (rules, returns) in [("standard", 2), ("olympiad", 2), ("playstrategy", 4)] {
        let mut repeated = game(rules, START, &THERE_AND_BACK.repeat(returns));
        assert_eq!(result(&repeated), "draw");
        repeated.truncate(4 * returns - 1);
        assert_eq!(result(&repeated), "open");
    }
    let thrice_but_once_with_white_to_move = format!("{THERE_AND_BACK}{other_mover}");
    assert_eq!(result(&game("standard", START, &thrice_but_once_with_white_to_move)), "open");
}

/// Plays without capturing until nothing else is left, or the game has `plies`.
fn wander(rules: &str, plies: usize) -> History<Loa> {
    let mut game = game(rules, START, "");
    let mut random = Seed(1).random();
    while game.moves().len() < plies && !game.legal_moves().is_empty() {
        let mut quiet = game.legal_moves().to_vec();
        quiet.retain(|mv| !mv.to_string().contains('x'));
        let mut open = quiet.clone();
        open.retain(|&mv| Loa::outcome(&Loa::play(game.position(), mv)).is_none());
        game.play(*open.choose(&mut random).unwrap_or(&quiet[0]));
    }
    game
}

#[test]
fn move_limits_draw() {
    for (rules, plies) in [("playstrategy", 100), ("openspiel", 1000)] {
        let game = wander(rules, 1100);
        assert_eq!((game.moves().len(), result(&game)), (plies, "draw"));
    }
    let mut game = wander("standard", Loa::MOVE_CAP);
    assert_eq!(result(&game), "open", "only a match has the cap");
    assert!(game.seats_to_act().is_empty() && game.outcome().is_some_and(|it| it.winner.is_none()));
    game.truncate(Loa::MOVE_CAP - 1);
    assert!(game.seats_to_act().len() == 1 && game.outcome().is_none());
}

#[test]
fn openspiels_rules_give_openspiels_count() {
    fn count(position: &tetrarch_loa::LoaPosition, depth: u8) -> usize {
        let moves = Loa::legal_moves(position).into_iter();
        let below = |mv| count(&Loa::play(position, mv), depth - 1);
        if depth == 1 { moves.len() } else { moves.map(below).sum() }
    }
    assert_eq!(count(game("openspiel", START, "").position(), 5), 55_934_908);
}

#[test]
fn the_built_in_openings_are_open_under_every_set_of_rules() {
    for rules in Loa::RULES {
        for variant in Loa::VARIANTS {
            let rulebook = Alternating::<Loa>::default().under_rules(rules).unwrap();
            let setups = rulebook.in_variant(variant.name).unwrap().default_setups();
            let name = variant.name;
            match setups.unwrap() {
                Setups::Listed(list) => assert!(list.len() > 990, "{rules} {name}"),
                Setups::Generated(_) => assert!(["4x4", "5x5"].contains(&name), "{rules} {name}"),
            }
        }
    }
}

fn choose(player: &str, game: &History<Loa>) -> Choice<LoaMove> {
    let mut player = Loa::player(&player.parse().unwrap(), &Resources::default()).unwrap();
    player.choose(game.position(), &Request::new(Limit::Depth(4), &StopSignal::default()))
}

#[test]
fn the_side_that_is_ahead_avoids_a_repetition_and_the_other_takes_it() {
    let lost = "b6b/8/8/2www3/2www3/8/5w2/b6b b";
    let mut game = game("standard", lost, &"a8-a6 f2-g2 a6-a8 g2-f2 ".repeat(2));
    game.truncate(7);
    assert_eq!(game.mover(), Side::Second);
    for player in ["best", "classic"] {
        assert_ne!(choose(player, &game).line[0].to_string(), "g2-f2", "{player} threw a win away");
    }

    let mut game =
        self::game("standard", &lost.replace(" b", " w"), &"f2-g2 a8-a6 g2-f2 a6-a8 ".repeat(2));
    game.truncate(7);
    for player in ["best", "classic"] {
        let choice = choose(player, &game);
        assert_eq!((choice.line[0].to_string().as_str(), choice.score), ("a6-a8", Score::ZERO));
    }
}

#[test]
fn the_solver_proves_a_draw_that_neither_side_can_avoid() {
    let mut solver = Loa::solver(&"best".parse().unwrap(), &Resources::default()).unwrap();
    let mut solve = |game: History<Loa>| {
        let choice =
            solver.solve(game.position(), &Request::new(Limit::Depth(4), &StopSignal::default()));
        choice.certainty.is_exact().then_some(choice.score)
    };
    let mut near_the_limit = wander("playstrategy", 99);
    assert_eq!(solve(near_the_limit.clone()), None, "a capture would start the count again");
    near_the_limit = wander("openspiel", 998);
    assert_eq!(solve(near_the_limit), Some(Score::ZERO));
    assert_eq!(solve(game("standard", DOUBLE, "")), Some(Score::win_in(1)));
}
