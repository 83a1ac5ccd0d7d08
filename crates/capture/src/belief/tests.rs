use std::collections::BTreeSet;

use rand::RngExt;
use rand::seq::IndexedRandom;
use tetrarch_core::{Seed, Side};

use super::*;
use crate::attacker::{Attacker, AttackerSettings};
use crate::maze::catalogue;
use crate::referee::CaptureReferee;
use crate::rules::CaptureRules;
use crate::test_position::TestPosition;
use crate::view::masked;

/// Every whole state that fits all of Red's views so far, found by trying every move in each.
struct InformationSet(Vec<(CaptureState, ItemState)>);

impl InformationSet {
    fn play(&mut self, view: &AgentView, action: Option<Direction>) {
        let mut next = Vec::new();
        for (state, items) in &self.0 {
            let legal = view.maze.legal(state.agents[state.mover()].cell);
            for &action in legal.iter().filter(|&&it| action.is_none_or(|known| known == it)) {
                let mut state = *state;
                let mut items = items.clone();
                items.forget_changes();
                state.play(&view.maze, view.rules, &mut items, action);
                next.push((state, items));
            }
        }
        self.0 = next;
    }

    fn condition(&mut self, view: &AgentView) {
        let mut seen = BTreeSet::new();
        self.0.retain(|(state, items)| {
            let noise = |agent: usize| {
                view.sonar.unwrap()[agent]
                    - view.maze.manhattan(view.me().cell, state.agents[agent].cell) as i16
            };
            let without_facings = |mut state: CaptureState| {
                for agent_state in state.agents.iter_mut() {
                    agent_state.facing = Direction::Stop;
                }
                state
            };
            without_facings(masked(&view.maze, view.rules.sight, state, Side::First))
                == without_facings(view.state)
                && *items == view.items
                && (0..4).all(|agent| noise(agent).abs() <= SONAR_NOISE)
                && seen.insert(state.agents.map(|agent_state| agent_state.cell))
        });
    }
}

#[test]
fn the_cells_are_those_of_the_worlds_that_fit_every_view() {
    let mut compared = 0;
    let mut uncertain = 0;
    for seed in 0..100 {
        let maze = catalogue::find("yard").unwrap().1;
        let mut random = Seed(seed).random();
        let names = ["maintained", "berkeley", "sight=3,drop=off,scared=9"];
        let rules = CaptureRules::named(names[seed as usize % names.len()]).unwrap();
        let mut referee = CaptureReferee::new(Arc::clone(&maze), rules, 600, Seed(seed));
        let options = "attackers=2,alert=off".parse().unwrap();
        let mut reckless =
            Attacker::new(AttackerSettings::from_options(&mut { options }).unwrap(), Seed(seed));
        let mut belief = Belief::default();
        let mut worlds = InformationSet(vec![(referee.true_state, ItemState::new(&maze))]);
        belief.update(referee.reveal(0));
        while !referee.true_state.is_over {
            let true_state = referee.true_state;
            let view = referee.observe_mover().clone();
            if view.side() == Side::First {
                belief.update(&view);
                worlds.condition(&view);
                for agent in [1, 3] {
                    let cells: BTreeSet<_> =
                        belief.distribution(agent).iter().map(|&(cell, _)| cell).collect();
                    let possible: BTreeSet<_> =
                        worlds.0.iter().map(|it| it.0.agents[agent].cell).collect();
                    assert!(possible.contains(&true_state.agents[agent].cell));
                    assert_eq!(
                        cells, possible,
                        "seed {seed}, {} moves left",
                        true_state.moves_left
                    );
                    assert!(
                        (belief.distribution(agent).iter().map(|it| it.1).sum::<f32>() - 1.0).abs()
                            < 1e-3
                    );
                    compared += 1;
                    uncertain += u32::from(cells.len() > 3);
                }
            }
            let random_action =
                view.legal().choose(&mut random).copied().filter(|_| random.random_bool(0.3));
            let action = random_action.unwrap_or_else(|| reckless.plan(&view).action(&view));
            worlds.play(&view, (view.side() == Side::First).then_some(action));
            belief.chosen = Some(action).filter(|_| view.side() == Side::First).or(belief.chosen);
            referee.play(action);
        }
    }
    assert!(uncertain > compared / 10);
}

#[test]
fn a_view_that_does_not_follow_on_is_taken_alone() {
    let mut position = TestPosition::new(
        "%%%%%%%%%%%%%%%%%%%%%%%%%%
         %13                    24%
         %%%%%%%%%%%%%%%%%%%%%%%%%%",
    );
    let mut belief = Belief::default();
    belief.update(position.referee().reveal(0));
    position.put(1, position.maze.cell_at(10, 1).unwrap());
    position.state.moves_left -= 2;
    belief.update(position.referee().observe_mover());
    let columns: Vec<_> =
        belief.distribution(1).iter().map(|&(cell, _)| position.maze.place(cell)[0]).collect();
    assert!(columns.contains(&10) && columns.iter().all(|x| (8..13).contains(x)), "{columns:?}");
}
