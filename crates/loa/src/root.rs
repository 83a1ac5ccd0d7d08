//! What every searching player does before and after its search.

use rand::seq::SliceRandom;
use tetrarch_core::cpu::Portable;
use tetrarch_core::{Choice, Limit, Random, Request, Resources, Result, Score, Seed};
use tetrarch_search::{Budget, RootMove, Search, Table, Tree, random_bonus};

use crate::board::Board;
use crate::shape::Shape;
use crate::{Move, Position};

/// The moves over which a clock is shared. Nobody knows how long a game will last.
const MOVES_LEFT: u32 = 14;

/// The part of a player that lasts from move to move.
pub(crate) struct Thinker {
    table: Table,
    pub resources: Resources,
    random: Random,
}

impl Thinker {
    pub fn new(resources: &Resources) -> Result<Self> {
        let table = Table::new(resources.hash_megabytes)?;
        Ok(Self { table, resources: *resources, random: Seed::default().random() })
    }

    pub fn new_game(&mut self, seed: Seed) {
        self.table.clear();
        self.random = seed.random();
    }

    /// Searches `tree`. `temperature` makes the choice vary, and `report` gives a score as it is
    /// to be shown.
    pub fn choose(
        &mut self,
        tree: impl Tree<Node = Board, Move = Move>,
        position: &Position,
        request: &Request<Move>,
        temperature: f32,
        report: impl Fn(Score) -> Score,
    ) -> Choice<Move> {
        if let Some(choice) = final_choice(position) {
            return choice;
        }
        let mut moves = root_moves(position);
        moves.shuffle(&mut self.random);
        if temperature > 0.0 {
            for root_move in &mut moves {
                root_move.bonus = random_bonus(temperature, &mut self.random);
            }
        }
        let is_forced = moves.len() == 1 && matches!(request.limit, Limit::Clock(_));
        let depth = if is_forced { 1 } else { request.max_depth.min(Limit::MAX_DEPTH) };
        let budget = &Budget::new(request.limit, MOVES_LEFT, request.stop);
        // Each ply roughly trebles the nodes.
        self.table.start_search(
            budget.capacity().min(3u64.saturating_pow(u32::from(depth) + 6)).saturating_mul(2),
        );

        let shown = |choice: &Choice<Move>| Choice {
            score: report(choice.score),
            ..completed(choice, position)
        };
        let listener = request.on_progress.map(|hear| move |choice: &_| hear(&shown(choice)));
        let search = Search { tree, table: &self.table, budget, threads: self.resources.threads };
        let choice =
            search.deepen(&position.board, &moves, depth, listener.as_ref().map(|it| it as _));
        Choice { nodes: budget.nodes(), ..shown(&choice) }
    }
}

/// The answer in a game that is over.
pub(crate) fn final_choice(position: &Position) -> Option<Choice<Move>> {
    position.result().map(|score| Choice {
        line: Vec::new(),
        score,
        exact: true,
        depth: 0,
        nodes: 1,
    })
}

pub(crate) fn root_moves(position: &Position) -> Vec<RootMove<Move>> {
    position.legal_moves().into_iter().map(|step| RootMove { step, bonus: Score::ZERO }).collect()
}

/// A search's answer with its captures marked, and with its line cut off where the game ends. A
/// search may see a winning move without playing it, so that is added.
pub(crate) fn completed(choice: &Choice<Move>, root: &Position) -> Choice<Move> {
    let (mut position, mut line) = (root.clone(), Vec::new());
    let mut searched = choice.line.iter().copied();
    while position.result().is_none() {
        let board = &position.board;
        let winning = || {
            let reach = board.own_reach(Portable);
            let step = Shape::of(board.own).winning_move(board, &reach, &position.rules);
            step.filter(|_| choice.score.is_decisive())
        };
        let Some(step) = searched.next().or_else(winning) else { break };
        line.push(step.marked(board.other));
        position = position.play(step);
    }
    Choice { line, ..*choice }
}
