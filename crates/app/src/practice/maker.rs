//! Finding positions with one clearly best move, and grading them.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use tetrarch_core::{
    Advantage, Certainty, Choice, Error, History, Limit, Player, Random, Request, Resources,
    Result, Score, Seed, Solvable, Solver, StopSignal,
};

use super::{
    Candidate, MAX_DIFFICULTY, Puzzle, PuzzleEngine, PuzzleKind, Verdict, with_mirror_images,
};
use crate::line::GameLine;

/// For a search of a position that somebody has brought, and for one of our own games'.
const CAREFUL_NODES: u64 = 1_000_000;
const QUICK_NODES: u64 = 10_000;
/// For the proof that a win is the fastest, and that no other move is as fast.
const PROOF_NODES: u64 = 3_000_000;
/// A puzzle is a grade harder for each of these depths that misses its move.
const GRADING_DEPTHS: [u8; 2] = [1, 4];
const SELF_PLAY_DEPTH: u8 = 2;
const RANDOM_PLIES: usize = 4;
/// How often the side that leads moves at random, which keeps a game close.
const LEADER_ERROR_RATE: f64 = 0.5;
const MAX_SELF_PLAY_PLIES: usize = 200;
const MAX_GAMES: u64 = 2000;

pub(crate) struct PuzzleMaker<G: Solvable> {
    player: Box<dyn Player<G>>,
    pub(super) solver: Box<dyn Solver<G>>,
}

/// The best moves of a position, and the next best one's score.
struct Ranking<G: Solvable> {
    solutions: Vec<G::Move>,
    best: Choice<G::Move>,
    second_score: Option<Score>,
}

/// The plies to the end of the game, if they are known.
fn length<G: Solvable>(position: &G::Position, score: Score) -> Option<u32> {
    G::plies_left(position).or(score.plies_to_end())
}

/// Whether every later move can be judged exactly, and soon.
pub(super) fn is_played_out<G: Solvable>(position: &G::Position, score: Score) -> bool {
    let is_short = score.is_win() && score.plies_to_end() <= Some(G::PUZZLE_PLIES[2]);
    G::is_easily_solved(position) || is_short
}

impl<G: Solvable> PuzzleMaker<G> {
    pub fn new(resources: &Resources) -> Result<Self> {
        let spec = &"best".parse()?;
        let resources = &Resources { threads: 1, book: false, ..*resources };
        Ok(Self { player: G::player(spec, resources)?, solver: G::solver(spec, resources)? })
    }

    /// The best move besides `excluded`, by a search that depends on no earlier one.
    pub(super) fn search(
        &mut self,
        position: &G::Position,
        excluded: &[G::Move],
        nodes: u64,
        stop: &StopSignal,
    ) -> Choice<G::Move> {
        if let Some(outcome) = G::outcome(position) {
            return Choice::at_end(outcome.score_for(G::mover(position)));
        }
        let limit = if G::is_easily_solved(position) { Limit::None } else { Limit::Nodes(nodes) };
        self.player.new_game(Seed::default());
        let request = Request::new(limit, stop).excluding(excluded);
        let is_careful = nodes > QUICK_NODES;
        self.player.choose(position, &if is_careful { request.seeking_proof() } else { request })
    }

    fn rank(
        &mut self,
        position: &G::Position,
        nodes: u64,
        stop: &StopSignal,
    ) -> Option<Ranking<G>> {
        let best = self.search(position, &[], nodes, stop);
        self.rank_below(position, best, nodes, stop)
    }

    fn rank_below(
        &mut self,
        position: &G::Position,
        best: Choice<G::Move>,
        nodes: u64,
        stop: &StopSignal,
    ) -> Option<Ranking<G>> {
        let solutions = with_mirror_images::<G>(position, &[best.best_move()?]);
        (solutions.len() < G::legal_moves(position).len()).then(|| {
            let second = self.search(position, &solutions, nodes, stop);
            Ranking { solutions, best, second_score: Some(second.score) }
        })
    }

    /// Makes a short win exact: the fastest, with all the moves that are as fast.
    fn prove(&mut self, position: &G::Position, ranking: &mut Ranking<G>, stop: &StopSignal) {
        if G::HAS_MARGINS || !is_played_out::<G>(position, ranking.best.score) {
            return;
        }
        let depth = |score: Score| score.plies_to_end().map_or(1, |plies| plies.max(2) as u8 - 1);
        let request = Request::new(Limit::Nodes(PROOF_NODES), stop);
        let fastest = self.solver.solve(position, &request.within(depth(ranking.best.score)));
        let Some(first) = fastest.best_move().filter(|_| fastest.certainty.is_exact()) else {
            ranking.best.certainty = ranking.best.certainty.min(Certainty::Proved);
            return;
        };
        if !ranking.solutions.contains(&first) {
            ranking.second_score = Some(ranking.best.score);
        }
        let mut solutions = with_mirror_images::<G>(position, &[first]);
        let mut certainty = Certainty::Exact;
        let depth = depth(fastest.score);
        while solutions.len() < G::legal_moves(position).len() {
            let rival = self.solver.solve(position, &request.within(depth).excluding(&solutions));
            match rival.best_move().filter(|_| rival.score >= fastest.score) {
                Some(step) => solutions.extend(with_mirror_images::<G>(position, &[step])),
                None if rival.certainty.is_exact() || rival.depth >= depth => break,
                None => {
                    certainty = Certainty::Proved;
                    break;
                }
            }
            ranking.second_score = Some(fastest.score);
        }
        ranking.solutions = solutions;
        ranking.best = Choice { certainty, ..fastest };
    }

    fn difficulty(
        &mut self,
        position: &G::Position,
        ranking: &Ranking<G>,
        stop: &StopSignal,
    ) -> u8 {
        let is_missed = |&depth: &u8| {
            self.player.new_game(Seed::default());
            let choice = self.player.choose(position, &Request::new(Limit::Depth(depth), stop));
            choice.best_move().is_none_or(|step| !ranking.solutions.contains(&step))
        };
        let missed = GRADING_DEPTHS.into_iter().filter(is_missed).count() as u8;
        MAX_DIFFICULTY
            .min(1 + missed + length_grade::<G>(length::<G>(position, ranking.best.score)))
    }

    fn puzzle(
        &mut self,
        source: Candidate,
        position: &G::Position,
        ranking: &Ranking<G>,
        stop: &StopSignal,
    ) -> Puzzle {
        let Choice { score, certainty, .. } = ranking.best;
        let goal = match (score.plies_to_end(), score.whole_units()) {
            _ if !certainty.settles_outcome() => "Find the best move",
            (Some(plies), _) if score.is_win() && certainty.is_exact() => {
                &format!("Win in {plies} plies")
            }
            (Some(plies), _) if score.is_win() => &format!("Win in at most {plies} plies"),
            (None, Some(lead @ 1..)) => &format!("Win by {lead}"),
            (None, Some(0)) => "Hold the draw",
            (None, Some(lead)) => &format!("Lose by no more than {}", -lead),
            _ => "Find the best move",
        };
        Puzzle {
            source,
            position: position.to_string(),
            task: format!("{} to move. {goal}.", G::SIDES[G::mover(position).index()].name),
            solutions: ranking.solutions.iter().map(ToString::to_string).collect(),
            pv: ranking.best.named().line,
            score: Some(score),
            second_score: ranking.second_score,
            certainty: Some(if certainty.settles_outcome() {
                certainty
            } else {
                Certainty::Heuristic
            }),
            difficulty: Some(self.difficulty(position, ranking, stop)),
        }
    }

    /// The last positions of a close game, in random order, each with the plies that followed.
    fn self_play(
        &mut self,
        mut game: History<G>,
        random: &mut Random,
        stop: &StopSignal,
    ) -> Vec<(History<G>, u32)> {
        self.player.new_game(Seed::default());
        while !game.legal_moves().is_empty() && game.moves().len() < MAX_SELF_PLAY_PLIES {
            let request = Request::new(Limit::Depth(SELF_PLAY_DEPTH), stop);
            let choice = self.player.choose(game.position(), &request);
            let leads = G::SCALE.advantage(choice.score, Certainty::Heuristic) == Advantage::Ahead;
            let errs = game.moves().len() < RANDOM_PLIES
                || leads && !choice.score.is_decisive() && random.random_bool(LEADER_ERROR_RATE);
            let any = *game.legal_moves().choose(random).expect("the game is not over");
            game.play(choice.best_move().filter(|_| !errs).unwrap_or(any));
        }
        let mut places = Vec::new();
        for plies in 1..=(G::PUZZLE_PLIES[2] + 2).min(game.moves().len() as u32) {
            game.truncate(game.moves().len() - 1);
            places.push((game.clone(), plies));
        }
        places.shuffle(random);
        places
    }

    /// The ranking of a position in which just one move wins, if it could have that difficulty.
    fn only_win(
        &mut self,
        position: &G::Position,
        difficulty: Option<u8>,
        stop: &StopSignal,
    ) -> Option<Ranking<G>> {
        let shortest = G::PUZZLE_PLIES[0].div_ceil(2) + 1;
        let fits = |plies: Option<u32>| {
            let least = 1 + length_grade::<G>(plies);
            let grades = least..=least + GRADING_DEPTHS.len() as u8;
            plies.is_some_and(|plies| (shortest..=G::PUZZLE_PLIES[2]).contains(&plies))
                && difficulty.is_none_or(|wanted| grades.contains(&wanted))
        };
        if G::plies_left(position).is_some_and(|plies| !fits(Some(plies))) {
            return None;
        }
        let best = self.search(position, &[], QUICK_NODES, stop);
        if best.score <= Score::ZERO || !fits(length::<G>(position, best.score)) {
            return None;
        }
        let mut ranking = self.rank_below(position, best, QUICK_NODES, stop)?;
        let is_only = |ranking: &Ranking<G>| {
            let second = ranking.second_score.unwrap_or_default();
            second <= Score::ZERO && gap(ranking) >= G::SCALE.mistake
        };
        let is_graded = |maker: &mut Self, ranking: &Ranking<G>| {
            difficulty.is_none_or(|wanted| maker.difficulty(position, ranking, stop) == wanted)
        };
        if !is_only(&ranking) || !is_graded(self, &ranking) {
            return None;
        }
        self.prove(position, &mut ranking, stop);
        let is_sound = ranking.best.certainty.is_exact()
            && is_only(&ranking)
            && fits(length::<G>(position, ranking.best.score));
        (is_sound && is_graded(self, &ranking)).then_some(ranking)
    }
}

/// The grades that a puzzle gains by its length.
fn length_grade<G: Solvable>(plies: Option<u32>) -> u8 {
    let [short, middling, _] = G::PUZZLE_PLIES;
    match plies {
        Some(plies) if plies <= short => 0,
        Some(plies) if plies > middling => 3,
        _ => 1,
    }
}

/// How much better the best move is than the next.
fn gap<G: Solvable>(ranking: &Ranking<G>) -> f64 {
    let second = ranking.second_score.unwrap_or(ranking.best.score);
    G::SCALE.measure(ranking.best.score) - G::SCALE.measure(second)
}

/// What a file says of a position.
fn known_ranking<G: Solvable>(
    position: &G::Position,
    scores: &[(String, Score)],
) -> Result<Option<Ranking<G>>> {
    let Some(score) = scores.iter().map(|it| it.1).max() else { return Ok(None) };
    let best = scores.iter().filter(|it| it.1 == score);
    let best = best.map(|it| G::parse_legal_move(position, &it.0)).collect::<Result<Vec<_>>>()?;
    let line = vec![best[0]];
    Ok(Some(Ranking {
        solutions: with_mirror_images::<G>(position, &best),
        best: Choice { line, score, certainty: Certainty::Exact, depth: 0, nodes: 0 },
        second_score: scores.iter().map(|it| it.1).filter(|&other| other < score).max(),
    }))
}

impl<G: Solvable> PuzzleEngine for PuzzleMaker<G> {
    fn fresh(
        &mut self,
        start: &GameLine,
        difficulty: Option<u8>,
        seed: Seed,
        stop: &StopSignal,
    ) -> Result<Option<Puzzle>> {
        if difficulty.is_some_and(|grade| !(1..=MAX_DIFFICULTY).contains(&grade)) {
            return Err(Error::input(format!("a difficulty runs from 1 to {MAX_DIFFICULTY}")));
        }
        let first = start.history::<G>()?;
        let mut random = seed.random();
        for _ in (0..MAX_GAMES).take_while(|_| !stop.is_raised()) {
            for (game, plies) in self.self_play(first.clone(), &mut random, stop) {
                // Without a margin, only the side that made the last move can have had a win.
                if (G::HAS_MARGINS || plies % 2 == 1)
                    && let Some(ranking) = self.only_win(game.position(), difficulty, stop)
                {
                    // With no earlier moves, the rules are those that `solve` has for the position.
                    let line = GameLine::at(&start.rules, game.position().to_string());
                    let origin = "From a game of the engine's".to_owned();
                    let source = Candidate::new(line, PuzzleKind::Fresh, origin);
                    return Ok(Some(self.puzzle(source, game.position(), &ranking, stop)));
                }
            }
        }
        Ok(None)
    }

    fn examine(&mut self, candidate: Candidate, stop: &StopSignal) -> Result<Option<Puzzle>> {
        let history = candidate.line.history::<G>()?;
        let position = history.position();
        let known = known_ranking::<G>(position, &candidate.known_scores)?;
        // What can be solved is, since a file may be wrong.
        let trusted = known.filter(|it| !is_played_out::<G>(position, it.best.score));
        let ranking = trusted.or_else(|| self.rank(position, CAREFUL_NODES, stop));
        let Some(mut ranking) = ranking else { return Ok(None) };
        self.prove(position, &mut ranking, stop);
        let is_certain = ranking.best.certainty.settles_outcome();
        let was_played = |step: &G::Move| candidate.played == Some(step.to_string());
        let is_puzzle = match candidate.kind {
            PuzzleKind::Problem if ranking.best.certainty.is_exact() => true,
            _ if is_certain => gap(&ranking) >= G::SCALE.mistake / 2.0,
            _ => gap(&ranking) >= G::SCALE.mistake,
        };
        let is_puzzle = is_puzzle && !ranking.solutions.iter().any(was_played);
        Ok(is_puzzle.then(|| self.puzzle(candidate, position, &ranking, stop)))
    }

    fn judge(
        &mut self,
        puzzle: &Puzzle,
        earlier: &[String],
        name: &str,
        stop: &StopSignal,
    ) -> Result<Verdict> {
        self.judge_move(puzzle, earlier, name, stop)
    }

    fn answer(&mut self, puzzle: &Puzzle, earlier: &[String], stop: &StopSignal) -> Result<String> {
        self.right_move(puzzle, earlier, stop)
    }
}
