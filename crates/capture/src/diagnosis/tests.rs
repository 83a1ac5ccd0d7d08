use std::collections::HashMap;

use rand::RngExt;
use rand::seq::IndexedRandom;
use tetrarch_core::cpu::InstructionSet;
use tetrarch_core::{Finding, Seed, StopSignal};

use super::chase::{Chase, Pursuit};
use super::*;
use crate::items::ItemState;
use crate::maze::{CellId, Maze};
use crate::referee::CaptureReferee;
use crate::rules::{CaptureRules, CaptureState};
use crate::test_position::TestPosition;

/// Loops, dead ends, and a capsule on each half.
const YARD: &str = "%%%%%%%%%%%%
                    %1   %    2%
                    %3%%   %% 4%
                    %o % % %o% %
                    %% %     %%%
                    %%%%%%%%%%%%";
const RULES: [&str; 4] =
    ["maintained", "berkeley,scared=3", "scared=6,drop=off,kill=2", "scared=0"];

/// Plain minimax over whole positions. Only a position that is met again is looked up.
struct SlowChase<'a> {
    maze: &'a Maze,
    rules: CaptureRules,
    prey: usize,
    known: HashMap<String, i8>,
}

impl SlowChase<'_> {
    /// -1 if the prey is caught within `moves`, 1 if it is safe by then, and otherwise 0.
    fn value(
        &mut self,
        before: CaptureState,
        items: &ItemState,
        action: Direction,
        moves: u32,
    ) -> i8 {
        let (mut state, mut items) = (before, items.clone());
        let (own, was) = (self.prey, before.agents[self.prey]);
        // A point for each kill shows whether there was one.
        state.play(self.maze, CaptureRules { kill_points: 1, ..self.rules }, &mut items, action);
        // Dots that were dropped are not eaten again.
        items.dots = self.maze.dots.clone();
        let chasers = team_of(own).other().index();
        let is_home = state.agents[own].is_dangerous() || state.agents[own].returned > was.returned;
        if state.kill_points[chasers] > before.kill_points[chasers] {
            return -1;
        } else if before.mover() == own && is_home || state.is_over && state.moves_left > 0 {
            return 1;
        }
        let passes = u32::from(state.mover() == own ^ 2);
        state.mover = (state.mover + passes as u8) % 4;
        state.moves_left = state.moves_left.saturating_sub(passes);
        let moves = moves.saturating_sub(1 + passes).min(state.moves_left);
        if moves == 0 {
            return 0;
        }
        let agents = state.agents.map(|it| (it.cell.0, it.scared, it.carrying, it.returned));
        let key = format!("{agents:?} {moves} {:?}", items.capsules);
        if let Some(&value) = self.known.get(&key) {
            return value;
        }
        let actions = self.maze.legal(state.agents[state.mover()].cell).iter();
        let values = actions.map(|&action| self.value(state, &items, action, moves));
        let value = if state.mover() == own { values.max() } else { values.min() }.unwrap();
        self.known.insert(key, value);
        value
    }
}

#[test]
fn the_chase_agrees_with_plain_minimax() {
    // There are no dots to eat, but some deposits end the game.
    let mut maze = Maze::parse(YARD).unwrap();
    maze.dot_count = 12;
    let cells = Vec::from_iter(maze.cells());
    let mut random = Seed(1).random();
    let mut seen = [0; 3];
    for round in 0..200 {
        let rules = CaptureRules::named(RULES[round % RULES.len()]).unwrap();
        let prey = random.random_range(0..4);
        let mover = [prey, prey ^ 1, prey ^ 3][round % 3];
        let mut state = CaptureState::new(&maze, mover as u8, random.random_range(8..80));
        for (index, agent) in state.agents.iter_mut().enumerate() {
            agent.cell = *cells.choose(&mut random).unwrap();
            agent.is_pacman = maze.owner(agent.cell) != team_of(index);
            agent.scared =
                random.random_range(0..=rules.scared_moves.min(8)) * random.random_range(0..2);
            agent.carrying = random.random_range(0..3) * u16::from(agent.is_pacman);
        }
        let items = ItemState::new(&maze);
        let horizon = random.random_range(4..26);
        let mut chase = Chase::new(&maze, rules, (state, &items.capsules), prey, u64::MAX);
        let mut slow = SlowChase { maze: &maze, rules, prey, known: HashMap::new() };
        state.agents[prey ^ 2].cell = CellId::NOWHERE;
        for action in chase.actions(&chase.root) {
            let is_caught = chase.pursue(action, horizon) == Pursuit::Caught;
            let value = i8::from(chase.reaches_safety(action, horizon)) - i8::from(is_caught);
            let expected = slow.value(state, &items, action, horizon);
            assert_eq!(value, expected, "{rules}, prey {prey}, {action}, {horizon}: {state:?}");
            seen[(value + 1) as usize] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 30), "{seen:?}");
}

/// Agents 0 and 1 play these initials of actions, and stop after them. So do their teammates.
fn diagnose(position: &TestPosition, actions: [&str; 2], rounds: usize) -> Diagnosis {
    let mut referee: CaptureReferee = position.referee();
    let mut states = vec![referee.duplicate()];
    for number in 0..4 * rounds {
        let initial = actions.get(number % 4).and_then(|own| own.chars().nth(number / 4));
        let named = Direction::ALL.into_iter().find(|it| initial == it.name().chars().next());
        referee.play(named.unwrap_or(Direction::Stop));
        states.push(referee.duplicate());
    }
    let stop = &StopSignal::default();
    Capture::diagnose(
        &states,
        DiagnosisLimits { nodes: None, kernel: InstructionSet::fastest(), stop },
    )
}

fn only(diagnosis: &Diagnosis, kind: Topic) -> &Finding {
    let found = Vec::from_iter(diagnosis.findings.iter().filter(|finding| finding.kind == kind));
    assert_eq!(found.len(), 1, "{found:?}");
    found[0]
}

/// Blue's half has a dead end with two dots, whose mouth is one step from Red's half.
const POCKET: &str = "%%%%%%%%%%%%%%%%%%
                      %1      a    b  2%
                      %3%%%%%% %.%%%%%4%
                      %.%%%%%% %.%%%%% %
                      %.%%%%%% %%%%%%% %
                      %......          %
                      %%%%%%%%%%%%%%%%%%";

#[test]
fn a_death_in_a_dead_end_is_traced_to_the_step_that_went_too_deep() {
    let mut position = TestPosition::new(POCKET);
    position.put(1, position.maze.cell_at(15, 5).unwrap());
    for (rules, dots_lost, cost) in [("maintained", 2, 2.0), ("drop=off,kill=5", 0, 5.0)] {
        position.rules = CaptureRules::named(rules).unwrap();
        let diagnosis = diagnose(&position, ["EESS", "WWWWWSS"], 7);
        let death = only(&diagnosis, deaths::DEATHS);
        assert_eq!(
            (death.turn, death.last_chance, death.habit),
            (26, Some(13), Some(habits::DEAD_ENDS))
        );
        assert_eq!(
            (&death.details["escape"], &death.details["dots_lost"]),
            (&"North".into(), &dots_lost.into())
        );
        assert_eq!(death.cost.floor(), cost);
    }
}

#[test]
fn a_raid_is_a_missed_catch_only_if_one_could_be_forced() {
    for (column, last_chance, habit) in
        [(12, Some(6), habits::MISSED_CATCHES), (15, None, habits::UNSEEN_RAIDERS)]
    {
        let mut position = TestPosition::new(POCKET);
        position.put(0, position.maze.cell_at(10, 4).unwrap());
        position.put(1, position.maze.cell_at(column, 5).unwrap());
        let diagnosis = diagnose(&position, ["SNNWW", ""], 5);
        let raid = only(&diagnosis, raids::RAIDS);
        assert_eq!((raid.side, raid.turn, raid.cost), (Side::Second, 17, 2.0));
        assert_eq!((raid.last_chance, raid.habit), (last_chance, Some(habit)));
        assert_eq!(only(&diagnosis, loads::BANKED).side, Side::First);
    }
}

#[test]
fn going_back_and_forth_is_dithering_but_backing_out_is_not() {
    let position = TestPosition::new(POCKET);
    let dithering = |actions| totals_of_red(&diagnose(&position, [actions, ""], 12), "dithering");
    assert_eq!(dithering("WEWEWEWEWEWE"), 11.0);
    assert_eq!(dithering("WWWWWWEEEEEE"), 0.0);
}

fn totals_of_red(diagnosis: &Diagnosis, name: &str) -> f64 {
    diagnosis.totals[Side::First][TOTALS.iter().position(|total| total.name == name).unwrap()]
}

#[test]
fn a_capsule_that_brings_nothing_is_wasted_and_a_scared_ghost_could_have_run() {
    let mut position = TestPosition::new(
        "%%%%%%%%%%%%%%%%%%%%
         %1       ao     b 2%
         %3%%%%%%% %%%%%%%%4%
         %......            %
         %%%%%%%%%%%%%%%%%%%%",
    );
    let idle = diagnose(&position, ["E", ""], 8);
    assert_eq!(only(&idle, capsules::CAPSULES).habit, Some(habits::WASTED_CAPSULES));
    // Its two hunters corner the ghost, unless it can run out a short timer.
    for (rules, last_chance) in [("maintained", None), ("scared=8", Some(22))] {
        position.rules = CaptureRules::named(rules).unwrap();
        let hunt = diagnose(&position, ["EEEEEEE", ""], 8);
        assert_eq!(only(&hunt, capsules::CAPSULES).details["ghosts_eaten"], 1);
        let death = only(&hunt, deaths::DEATHS);
        assert_eq!((death.habit, death.last_chance), (Some(habits::EATEN_SCARED), last_chance));
    }
}
