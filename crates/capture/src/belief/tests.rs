use std::collections::BTreeSet;

use rand::RngExt;
use rand::seq::IndexedRandom;
use tetrarch_core::{Seed, Side};

use super::*;
use crate::attacker::{Attacker, Settings};
use crate::maze::catalogue;
use crate::referee::Contest;
use crate::rules::Rules;
use crate::scene::Scene;
use crate::view::masked;

/// Every whole state that fits all of Red's views so far, found by trying every move in each.
struct Worlds(Vec<(Pieces, Stock)>);

impl Worlds {
    fn play(&mut self, view: &View, action: Option<Direction>) {
        let mut next = Vec::new();
        for (pieces, stock) in &self.0 {
            let legal = view.maze.legal(pieces.pawns[pieces.mover()].cell);
            for &action in legal.iter().filter(|&&it| action.is_none_or(|known| known == it)) {
                let (mut pieces, mut stock) = (*pieces, stock.clone());
                stock.forget_changes();
                pieces.play(&view.maze, view.rules, &mut stock, action);
                next.push((pieces, stock));
            }
        }
        self.0 = next;
    }

    fn narrow(&mut self, view: &View) {
        let mut seen = BTreeSet::new();
        self.0.retain(|(pieces, stock)| {
            let noise = |agent: usize| {
                view.sonar.unwrap()[agent]
                    - view.maze.manhattan(view.me().cell, pieces.pawns[agent].cell) as i16
            };
            let without_facings = |mut pieces: Pieces| {
                pieces.pawns.iter_mut().for_each(|pawn| pawn.facing = Direction::Stop);
                pieces
            };
            without_facings(masked(&view.maze, pieces, Side::First)) == without_facings(view.pieces)
                && *stock == view.stock
                && (0..4).all(|agent| noise(agent).abs() <= SONAR_NOISE)
                && seen.insert(pieces.pawns.map(|pawn| pawn.cell))
        });
    }
}

#[test]
fn the_cells_are_those_of_the_worlds_that_fit_every_view() {
    let (mut compared, mut uncertain) = (0, 0);
    for seed in 0..100 {
        let (maze, mut random) = (catalogue::find("yard").unwrap().1, Seed(seed).random());
        let rules = if seed % 2 == 0 { Rules::Maintained } else { Rules::Berkeley };
        let mut contest = Contest::new(Arc::clone(&maze), rules, 600, Seed(seed));
        let options = "attackers=2,alert=off".parse().unwrap();
        let mut reckless =
            Attacker::new(Settings::from_options(&mut { options }).unwrap(), Seed(seed));
        let (mut belief, mut worlds) =
            (Belief::default(), Worlds(vec![(contest.truth, Stock::new(&maze))]));
        belief.update(contest.reveal(0));
        while !contest.truth.is_over {
            let (truth, view) = (contest.truth, contest.look().clone());
            if view.side() == Side::First {
                belief.update(&view);
                worlds.narrow(&view);
                for agent in [1, 3] {
                    let cells: BTreeSet<_> =
                        belief.spread(agent).iter().map(|&(cell, _)| cell).collect();
                    let possible: BTreeSet<_> =
                        worlds.0.iter().map(|it| it.0.pawns[agent].cell).collect();
                    assert!(possible.contains(&truth.pawns[agent].cell));
                    assert_eq!(cells, possible, "seed {seed}, {} moves left", truth.moves_left);
                    assert!(
                        (belief.spread(agent).iter().map(|it| it.1).sum::<f32>() - 1.0).abs()
                            < 1e-3
                    );
                    compared += 1;
                    uncertain += u32::from(cells.len() > 3);
                }
            }
            let slip =
                view.legal().choose(&mut random).copied().filter(|_| random.random_bool(0.3));
            let action = slip.unwrap_or_else(|| reckless.plan(&view).action(&view));
            worlds.play(&view, (view.side() == Side::First).then_some(action));
            belief.chosen = Some(action).filter(|_| view.side() == Side::First).or(belief.chosen);
            contest.play(action);
        }
    }
    assert!(uncertain > compared / 10);
}

#[test]
fn a_view_that_does_not_follow_on_is_taken_alone() {
    let mut scene = Scene::new(
        "%%%%%%%%%%%%%%%%%%%%%%%%%%
         %13                    24%
         %%%%%%%%%%%%%%%%%%%%%%%%%%",
    );
    let mut belief = Belief::default();
    belief.update(scene.contest().reveal(0));
    scene.put(1, scene.maze.cell_at(10, 1).unwrap());
    scene.pieces.moves_left -= 2;
    belief.update(scene.contest().look());
    let columns: Vec<_> =
        belief.spread(1).iter().map(|&(cell, _)| scene.maze.place(cell)[0]).collect();
    assert!(columns.contains(&10) && columns.iter().all(|x| (8..13).contains(x)), "{columns:?}");
}
