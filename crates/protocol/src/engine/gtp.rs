//! Playing by GTP, with the commands that Quarry and GoGui add to it.

use std::cell::Cell;
use std::time::{Duration, Instant};

use tetrarch_core::{Certainty, Choice, Error, Game, History, Result, Side, StopSignal, quoted};

use super::gtp_clock::GtpClock;
use super::inbox::{LineKind, Responder, first_word};
use super::settings::{EngineOutput, NAME, VERSION};
use super::state::{EngineState, SearchOrder};

const COMMANDS: &str = "protocol_version name version known_command list_commands quit boardsize \
    clear_board komi play genmove reg_genmove undo showboard final_score time_settings time_left \
    list_games set_game gogui-interrupt gogui-analyze_commands gogui-rules_game_id \
    gogui-rules_board_size gogui-rules_board gogui-rules_side_to_move gogui-rules_legal_moves \
    gogui-rules_final_result tetrarch-hints tetrarch-line tetrarch-option";
/// GoGui's menu of analyses: the kind of display, the title and the command.
const ANALYSES: &str = "pspairs/Score of Each Move/tetrarch-hints\nvar/Best Line/tetrarch-line";

pub(super) struct GtpEngine<'a, G: Game> {
    state: EngineState<G>,
    game: History<G>,
    /// The length of the game before each move that `undo` can take back.
    undo_lengths: Vec<usize>,
    time_settings: GtpClock,
    clocks: [GtpClock; 2],
    output: EngineOutput<'a>,
}

/// A line's number, command and arguments.
fn parse(line: &str) -> (&str, String, &str) {
    let line = line.split('#').next().unwrap_or_default().trim();
    let rest = line.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let (command, arguments) = first_word(rest.trim_start());
    (&line[..line.len() - rest.len()], command, arguments)
}

fn parse_colour(word: &str) -> Result<Side> {
    match word.to_lowercase().as_str() {
        "b" | "black" => Ok(Side::First),
        "w" | "white" => Ok(Side::Second),
        _ => Err(Error::input(format!("syntax error: {} is no colour", quoted(word)))),
    }
}

fn parse_number(word: &str) -> Result<u32> {
    let number = word.parse::<f64>().ok().filter(|number| number.is_finite());
    let number =
        number.ok_or_else(|| Error::input(format!("syntax error: {} is no number", quoted(word))));
    number.map(|number| number as u32)
}

fn parse_seconds(word: &str) -> Result<Duration> {
    parse_number(word).map(|seconds| Duration::from_secs(seconds.into()))
}

fn names(moves: &[impl ToString]) -> String {
    moves.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

/// A score as one word that fits on a square: `+2` if certain, `+2@73%` if selective, else `~+1.6`.
fn label<M>(choice: &Choice<M>) -> String {
    let units = choice.score.units();
    match choice.certainty {
        Certainty::Exact | Certainty::Proved => format!("{units:+}"),
        Certainty::Selective { confidence } => format!("{units:+}@{confidence}%"),
        Certainty::Heuristic => format!("~{units:+.1}"),
    }
}

impl<'a, G: Game> GtpEngine<'a, G> {
    pub fn new(state: EngineState<G>, output: EngineOutput<'a>) -> Self {
        Self {
            state,
            game: History::default(),
            undo_lengths: Vec::new(),
            time_settings: GtpClock::default(),
            clocks: [GtpClock::default(); 2],
            output,
        }
    }

    fn size(&self) -> String {
        G::diagram(self.game.position(), None).rows.len().to_string()
    }

    fn clear_board(&mut self) {
        self.game = History::default();
        self.undo_lengths.clear();
        self.clocks = [self.time_settings; 2];
        self.state.new_game();
    }

    /// The game with `side` to move. Quarry sends no passes, but names the other side again.
    /// Returns `None` if the game is over, where a pass changes nothing.
    fn game_for(&self, side: Side) -> Result<Option<History<G>>> {
        let mut game = self.game.clone();
        if game.mover() != side {
            game.pass_if_forced();
        }
        match game.legal_moves() {
            [] => Ok(None),
            _ if game.mover() == side => Ok(Some(game)),
            _ => Err(Error::input(format!(
                "illegal move: it is {}'s turn",
                G::SIDES[side.other().index()].name
            ))),
        }
    }

    fn commit(&mut self, game: Option<History<G>>, step: Option<G::Move>) {
        self.undo_lengths.push(self.game.moves().len());
        if let Some((game, step)) = game.zip(step) {
            self.game = game;
            self.game.play(step);
        }
    }

    fn play(&mut self, side: Side, name: &str) -> Result<()> {
        let game = self.game_for(side)?;
        let step = match &game {
            None if G::parse_move(name).is_some_and(|step| Some(step) == G::PASS) => None,
            _ => Some(
                G::parse_legal_move(game.as_ref().unwrap_or(&self.game).position(), name)
                    .map_err(|error| error.at("illegal move"))?,
            ),
        };
        self.commit(game, step);
        Ok(())
    }

    fn generate(&mut self, side: Side, plays: bool, stop: &StopSignal) -> Result<String> {
        let game = self.game_for(side)?;
        let started = Instant::now();
        let order = SearchOrder::new(self.clocks[side.index()].limit(), stop);
        let choice =
            game.as_ref().map(|game| self.state.search(game.position(), &order, &|_, _| {}));
        let step = choice.and_then(|choice| choice.best_move());
        if plays {
            self.clocks[side.index()].charge(started.elapsed());
            self.commit(game, step);
        }
        Ok(step.map_or("pass".to_owned(), |step| step.to_string()))
    }

    /// Each legal move and its score, best first.
    fn hints(&mut self, stop: &StopSignal) -> String {
        let hints = Cell::new(Vec::new());
        let hint = |choice: &Choice<G::Move>| format!("{} {}", choice.line[0], label(choice));
        let order = SearchOrder { moves: usize::MAX, ..SearchOrder::new(None, stop) };
        self.state.search(self.game.position(), &order, &|choices, _| {
            hints.set(choices.iter().map(hint).collect())
        });
        hints.take().join(" ")
    }

    /// Each row's number, and its squares.
    fn rows(&self) -> Vec<(u8, String)> {
        let letter = |piece: Option<Side>| piece.map_or('.', |side| G::SIDES[side.index()].letter);
        let rows = G::diagram(self.game.position(), None).rows.into_iter();
        rows.map(|(number, cells)| {
            (number, names(&cells.iter().map(|cell| letter(cell.piece)).collect::<Vec<_>>()))
        })
        .collect()
    }

    fn show_board(&self) -> String {
        let rows = self.rows();
        let files: Vec<_> = ('a'..).take(rows.len()).collect();
        let rows: String = rows.iter().map(|(number, row)| format!("\n{number} {row}")).collect();
        format!("\n  {}{rows}\n{} to move", names(&files), G::SIDES[self.game.mover().index()].name)
    }

    fn final_score(&self) -> Result<String> {
        let outcome = G::outcome(self.game.position());
        let outcome = outcome.ok_or_else(|| Error::input("cannot score: the game is not over"))?;
        let won = |side: Side| format!("{}{}", ["B", "W"][side.index()], outcome.score_for(side));
        Ok(outcome.winner.map_or("0".to_owned(), won))
    }

    fn final_result(&self) -> String {
        let [first, second] = G::standing(self.game.position());
        match G::outcome(self.game.position()).map(|outcome| outcome.winner) {
            None => format!("The game is not over; it stands at {first}-{second}."),
            Some(None) => format!("The game is a draw, {first}-{second}."),
            Some(Some(side)) => format!("{} wins, {first}-{second}.", G::SIDES[side.index()].name),
        }
    }

    /// Answers a command that has something to say.
    fn answer(&mut self, command: &str, words: &[&str], stop: &StopSignal) -> Result<String> {
        Ok(match (command, words) {
            ("protocol_version", _) => "2".to_owned(),
            ("name", _) => NAME.to_owned(),
            ("version", _) => VERSION.to_owned(),
            ("known_command", [name]) => is_known(&name.to_lowercase()).to_string(),
            ("list_commands", _) => COMMANDS.replace(' ', "\n"),
            ("list_games" | "gogui-rules_game_id", _) => G::TITLE.to_owned(),
            ("genmove", [colour]) => self.generate(parse_colour(colour)?, true, stop)?,
            ("reg_genmove", [colour]) => self.generate(parse_colour(colour)?, false, stop)?,
            ("showboard", _) => self.show_board(),
            ("final_score", _) => self.final_score()?,
            ("gogui-analyze_commands", _) => ANALYSES.to_owned(),
            ("gogui-rules_board_size", _) => self.size(),
            // GoGui draws row 1 at the bottom.
            ("gogui-rules_board", _) => {
                self.rows().into_iter().rev().map(|(_, row)| row).collect::<Vec<_>>().join("\n")
            }
            ("gogui-rules_side_to_move", _) => {
                G::SIDES[self.game.mover().index()].name.to_lowercase()
            }
            ("gogui-rules_legal_moves", _) => names(self.game.legal_moves()),
            ("gogui-rules_final_result", _) => self.final_result(),
            ("tetrarch-hints", _) => self.hints(stop),
            ("tetrarch-line", _) => names(
                &self
                    .state
                    .search(self.game.position(), &SearchOrder::new(None, stop), &|_, _| {})
                    .line,
            ),
            _ => self.carry_out(command, words).map(|()| String::new())?,
        })
    }

    /// Carries out a command whose answer is empty.
    fn carry_out(&mut self, command: &str, words: &[&str]) -> Result<()> {
        match (command, words) {
            ("quit" | "komi" | "gogui-interrupt", _) => {}
            ("boardsize", [size]) if *size == self.size() => self.clear_board(),
            ("boardsize", [_]) => return Err(Error::input("unacceptable size")),
            ("set_game", [game])
                if [G::TITLE, "Reversi"].iter().any(|it| it.eq_ignore_ascii_case(game)) => {}
            ("set_game", _) => return Err(Error::input("unsupported game")),
            ("clear_board", _) => self.clear_board(),
            ("play", [colour, name]) => self.play(parse_colour(colour)?, name)?,
            ("undo", _) => {
                let length = self.undo_lengths.pop().ok_or_else(|| Error::input("cannot undo"))?;
                self.game.truncate(length);
            }
            ("time_settings", [main, period, moves]) => {
                self.time_settings = GtpClock::new(
                    parse_seconds(main)?,
                    parse_seconds(period)?,
                    parse_number(moves)?,
                );
                self.clocks = [self.time_settings; 2];
            }
            ("time_left", [colour, time, moves]) => {
                self.clocks[parse_colour(colour)?.index()]
                    .set_left(parse_seconds(time)?, parse_number(moves)?);
            }
            ("tetrarch-option", [name, value]) => self.state.set_player_option(name, value)?,
            _ if is_known(command) => {
                return Err(Error::input("syntax error: wrong number of arguments"));
            }
            _ => return Err(Error::input("unknown command")),
        }
        Ok(())
    }
}

fn is_known(command: &str) -> bool {
    COMMANDS.split(' ').any(|known| known == command)
}

impl<G: Game> Responder for GtpEngine<'_, G> {
    fn kind_of(line: &str) -> LineKind {
        match parse(line).1.as_str() {
            "genmove" | "reg_genmove" | "tetrarch-hints" | "tetrarch-line" => LineKind::Search,
            "quit" => LineKind::QuitAfterwards,
            // GoGui interrupts with a comment, which other engines skip.
            _ if line == "# interrupt" => LineKind::Stop,
            _ => LineKind::Plain,
        }
    }

    fn obey(&mut self, line: &str, stop: &StopSignal) {
        let (id, command, arguments) = parse(line);
        if id.is_empty() && command.is_empty() {
            return;
        }
        let words: Vec<_> = arguments.split_whitespace().collect();
        (self.output)(&match self.answer(&command, &words, stop) {
            Ok(answer) => format!("={id} {answer}\n"),
            Err(error) => format!("?{id} {error}\n"),
        });
    }
}
