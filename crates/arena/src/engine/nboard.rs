//! Playing by the NBoard protocol.

use std::time::{Duration, Instant};

use tetrarch_core::{Choice, Error, Game, Limit, Result, StopSignal};

use super::inbox::{Kind, Responder, first_word};
use super::state::{Order, State};
use super::{NAME, Output};
use crate::ggf::{TimedGame, move_name};

pub(super) struct NBoard<'a, G: Game> {
    state: State<G>,
    /// `None` after a game or move that could not be read, so that no answer is about an older one.
    game: Option<TimedGame<G>>,
    depth: Option<u8>,
    output: Output<'a>,
}

impl<'a, G: Game> NBoard<'a, G> {
    pub fn new(state: State<G>, output: Output<'a>) -> Self {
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
    fn order<'s>(&self, position: &G::Position, stop: &'s StopSignal) -> Order<'s> {
        let cells = G::diagram(position, None).rows.into_iter().flat_map(|(_, cells)| cells);
        let empties = cells.filter(|cell| cell.piece.is_none()).count() as u8;
        let depth = self.depth.map(|depth| {
            if empties <= (2 * depth).min(depth / 2 + 12) { depth.max(empties) } else { depth }
        });
        Order { max_depth: depth.unwrap_or(u8::MAX), ..Order::new(depth.map(Limit::Depth), stop) }
    }

    fn go(&mut self, stop: &StopSignal) -> Result<()> {
        let TimedGame { history, clocks } = self.game()?;
        let (position, started) = (history.position().clone(), Instant::now());
        let mut order = self.order(&position, stop);
        order.limit = clocks[history.mover().index()].map(Limit::Clock).or(order.limit);
        let choice = self.state.search(&position, &order, &|_, _| {});
        let name =
            move_name(&choice.best_move().map_or("pass".to_owned(), |step| step.to_string()));
        let (score, seconds) = (choice.score.units(), started.elapsed().as_secs_f64());
        let nodes = choice.nodes;
        (self.output)(&format!(
            "nodestats {nodes} {seconds:.3}\n=== {name}/{score:.2}/{seconds:.3}"
        ));
        Ok(())
    }

    fn hint(&mut self, count: &str, stop: &StopSignal) -> Result<()> {
        let (position, output) = (self.game()?.history.position().clone(), self.output);
        let order = Order { moves: count.parse().unwrap_or(1), ..self.order(&position, stop) };
        let report = |choices: &[Choice<G::Move>], _: Duration| {
            for choice in choices {
                let line: Vec<_> =
                    choice.line.iter().map(|step| move_name(&step.to_string())).collect();
                let depth = if choice.exact { "100%".to_owned() } else { choice.depth.to_string() };
                output(&format!("search {} {:.2} 0 {depth}", line.join("-"), choice.score.units()));
            }
        };
        output("status Analysing");
        self.state.search(&position, &order, &report);
        output("status");
        Ok(())
    }

    /// Scores every position of the game, the last first.
    fn analyze(&mut self, stop: &StopSignal) -> Result<()> {
        let mut history = self.game()?.history.clone();
        (self.output)("status Analysing the game");
        for plies in (0..=history.moves().len()).rev() {
            history.truncate(plies);
            let order = self.order(history.position(), stop);
            let choice = self.state.search(history.position(), &order, &|_, _| {});
            if stop.is_raised() {
                break;
            }
            (self.output)(&format!("analysis {plies} {:.2}", choice.score.units()));
        }
        (self.output)("status");
        Ok(())
    }

    fn play(&mut self, text: &str) -> Result<()> {
        let Some(mut game) = self.game.take() else { return Ok(()) };
        game.play(text).map(|()| self.game = Some(game))
    }
}

impl<G: Game> Responder for NBoard<'_, G> {
    fn kind_of(line: &str) -> Kind {
        match first_word(line).0.as_str() {
            "go" | "hint" | "analyze" => Kind::Search,
            "ping" => Kind::Stop,
            "quit" => Kind::Quit,
            _ => Kind::Plain,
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
