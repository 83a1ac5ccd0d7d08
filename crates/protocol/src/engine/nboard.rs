//! Playing by the NBoard protocol.

use std::time::{Duration, Instant};

use tetrarch_core::{Certainty, Choice, Error, Game, Limit, Result, Side, StopSignal};
use tetrarch_records::nboard::{TimedGame, move_name};

use super::inbox::{LineKind, Responder, first_word};
use super::settings::{EngineOutput, NAME};
use super::state::{EngineState, SearchOrder};

pub(super) struct NBoardEngine<'a, G: Game> {
    state: EngineState<G>,
    /// `None` after a game or move that could not be read, so that no answer is about an older one.
    game: Option<TimedGame<G>>,
    depth: Option<u8>,
    output: EngineOutput<'a>,
}

/// A move's line and score. NBoard reads from the depth how sure the score is.
fn search_line<M: ToString>(choice: &Choice<M>) -> String {
    let line: Vec<_> = choice.line.iter().map(|step| move_name(&step.to_string())).collect();
    let depth = match choice.certainty {
        Certainty::Exact => "100%".to_owned(),
        Certainty::Proved => "100%W".to_owned(),
        Certainty::Selective { confidence } => format!("{}@{confidence}%", choice.depth),
        Certainty::Heuristic => choice.depth.to_string(),
    };
    format!("search {} {:.2} 0 {depth}", line.join("-"), choice.score.units())
}

impl<'a, G: Game> NBoardEngine<'a, G> {
    pub fn new(state: EngineState<G>, output: EngineOutput<'a>) -> Self {
        Self { state, game: Some(TimedGame::default()), depth: None, output }
    }

    fn game(&self) -> Result<&TimedGame<G>> {
        self.game.as_ref().ok_or_else(|| Error::input("the last game or move was not valid"))
    }

    fn set(&mut self, arguments: &str) -> Result<()> {
        let (name, value) = first_word(arguments);
        match name.as_str() {
            "depth" => {
                let Limit::Depth(depth) = Limit::parse_depth(value)? else { return Ok(()) };
                self.depth = Some(depth);
                (self.output)(&format!("set myname {NAME}{depth}"));
            }
            "game" => {
                self.game = None;
                self.game = Some(TimedGame::parse(value)?);
            }
            // It values draws in a book, and there is none.
            "contempt" => {}
            _ => self.state.set_player_option(&name, value)?,
        }
        Ok(())
    }

    /// The search that `set depth` asks for. The depth of the endgame is left to the engine: solving
    /// this many empty squares takes about as long as a midgame search.
    fn order<'s>(&self, position: &G::Position, stop: &'s StopSignal) -> SearchOrder<'s> {
        let cells = G::diagram(position, None).rows.into_iter().flat_map(|(_, cells)| cells);
        let empties = cells.filter(|cell| cell.piece.is_none()).count() as u8;
        let depth = self.depth.map(|depth| {
            if empties <= (2 * depth).min(depth / 2 + 12) { depth.max(empties) } else { depth }
        });
        SearchOrder {
            max_depth: depth.unwrap_or(u8::MAX),
            ..SearchOrder::new(depth.map(Limit::Depth), stop)
        }
    }

    fn go(&mut self, stop: &StopSignal) -> Result<()> {
        let TimedGame { history, clocks } = self.game()?;
        let position = history.position().clone();
        let started = Instant::now();
        let mut order = self.order(&position, stop);
        if let Some(clock) = &clocks[history.mover().index()] {
            // NBoard plays on when all the time has gone. Our own limit then serves.
            order.limit = clock.left().map(Limit::Clock);
        }
        let choice = self.state.search(&position, &order, &|_, _| {});
        let name =
            move_name(&choice.best_move().map_or("pass".to_owned(), |step| step.to_string()));
        let score = choice.score.units();
        let seconds = started.elapsed().as_secs_f64();
        let nodes = choice.nodes;
        if !choice.line.is_empty() {
            (self.output)(&search_line(&choice));
        }
        (self.output)(&format!(
            "nodestats {nodes} {seconds:.3}\n=== {name}/{score:.2}/{seconds:.3}"
        ));
        Ok(())
    }

    fn hint(&mut self, count: &str, stop: &StopSignal) -> Result<()> {
        let position = self.game()?.history.position().clone();
        let output = self.output;
        let order =
            SearchOrder { moves: count.parse().unwrap_or(1), ..self.order(&position, stop) };
        let report = |choices: &[Choice<G::Move>], _: Duration| {
            for choice in choices {
                output(&search_line(choice));
            }
        };
        output("status Analysing");
        self.state.search(&position, &order, &report);
        output("status");
        Ok(())
    }

    /// Scores every position of the game, the last first. NBoard's graph is of Black's lead.
    fn analyze(&mut self, stop: &StopSignal) -> Result<()> {
        let mut history = self.game()?.history.clone();
        let mut exact_from = history.moves().len() + 1;
        (self.output)("status Analysing the game");
        for plies in (0..=history.moves().len()).rev() {
            history.truncate(plies);
            let order = self.order(history.position(), stop);
            let choice = self.state.search(history.position(), &order, &|_, _| {});
            if stop.is_raised() {
                (self.output)("status");
                return Ok(());
            }
            if choice.certainty.is_exact() && exact_from == plies + 1 {
                exact_from = plies;
            }
            let lead = if history.mover() == Side::First { choice.score } else { -choice.score };
            (self.output)(&format!("analysis {plies} {:.2}", lead.units()));
        }
        // A point of the graph has no room to say how sure it is.
        (self.output)(&match exact_from {
            0 => "status The scores are exact".to_owned(),
            first if first > self.game()?.history.moves().len() => {
                "status The scores are estimates".to_owned()
            }
            first => format!("status The scores are estimates, and exact from move {first}"),
        });
        Ok(())
    }

    fn play(&mut self, text: &str) -> Result<()> {
        let Some(mut game) = self.game.take() else { return Ok(()) };
        game.play(text).map(|()| self.game = Some(game))
    }
}

impl<G: Game> Responder for NBoardEngine<'_, G> {
    fn kind_of(line: &str) -> LineKind {
        match first_word(line).0.as_str() {
            "go" | "hint" | "analyze" => LineKind::Search,
            "ping" => LineKind::Stop,
            "quit" => LineKind::Quit,
            _ => LineKind::Plain,
        }
    }

    fn obey(&mut self, line: &str, stop: &StopSignal) {
        let (command, arguments) = first_word(line);
        let mut result = Ok(());
        match command.as_str() {
            "ping" => (self.output)(&format!("pong {arguments}")),
            "learn" => (self.output)("learned"),
            "set" => result = self.set(arguments),
            "move" => result = self.play(arguments),
            "go" => result = self.go(stop),
            "hint" => result = self.hint(arguments, stop),
            "analyze" => result = self.analyze(stop),
            // Version 1 sent a bare move.
            _ if G::parse_move(line).is_some() => result = self.play(line),
            _ => {}
        }
        result.unwrap_or_else(|error| (self.output)(&format!("status error: {error}")));
    }
}
