//! A session in which the person types each move.

use std::io::IsTerminal;

use tetrarch_app::{Session, Waiting};
use tetrarch_core::{Certainty, Drawing, PlayedMove, Result, Score, Seat, Seed, Side};

use crate::board;
use crate::console::{self, Console};
use crate::input::Input;

const HELP: &str = "Type a move, or: moves, hint, undo, resign, quit, help.";
/// A longer list of moves would not fit in the prompt.
const MAX_LISTED_CHARACTERS: usize = 64;

struct TypedGame<'a> {
    session: &'a mut Session,
    console: &'a Console,
    input: Input,
}

/// Plays until the game ends, or the person leaves it.
pub(super) fn play(session: &mut Session, seed: Seed, console: &Console) -> Result<()> {
    let person = session.person().map_or(Side::First, Seat::side);
    let side = session.game().profile().sides[person];
    let opponent = session.names()[person.other()].to_owned();
    let mut game = TypedGame { session, console, input: Input::from_standard_input() };
    console.tell(format!(
        "You play {side} against {opponent} (seed {}).\n{}",
        seed.0,
        game.help()
    ))?;
    loop {
        match game.session.next(console.stop()) {
            Waiting::Person => {
                game.show_board()?;
                if !game.persons_turn()? {
                    return Ok(());
                }
            }
            Waiting::Player(seat) => game.players_turn(seat)?,
            Waiting::Over if game.session.result().forfeit.is_none() => return game.show_board(),
            Waiting::Over | Waiting::Stopped => return Ok(()),
        }
    }
}

fn hint_text(hint: &PlayedMove) -> String {
    let notes = hint.notes.clone().unwrap_or_default();
    let score = notes.get("score").and_then(|score| score.as_f64()).map(Score::rounded);
    match score.zip(Certainty::from_notes(&notes)) {
        Some((score, certainty)) if score.is_decisive() => {
            format!("Hint: {}, a {score} for you ({certainty}).", hint.name)
        }
        Some((score, certainty)) => {
            format!("Hint: {}, worth {score} to you ({certainty}).", hint.name)
        }
        None => format!("Hint: {}.", hint.name),
    }
}

impl TypedGame<'_> {
    fn help(&self) -> String {
        let has_marks = match self.session.state().drawing(None, None) {
            Drawing::Board { diagram, .. } => {
                diagram.rows.iter().flat_map(|(_, cells)| cells).any(|cell| cell.playable)
            }
            Drawing::Map(_) => false,
        };
        format!("{HELP}{}", if has_marks { " A * marks each legal move." } else { "" })
    }

    fn show_board(&self) -> Result<()> {
        let session = &*self.session;
        let drawing = session.state().drawing(session.viewer(), None);
        let board = board::draw(session.game().profile(), &drawing, session.names(), self.console);
        self.console.tell(format!("\n{board}\n"))
    }

    fn players_turn(&mut self, seat: Seat) -> Result<()> {
        let side = self.session.game().profile().sides[seat.side()];
        let mut state = self.session.state().duplicate();
        let is_forced = state.observe(seat).automatic_action().is_some();
        // The board of a simultaneous turn is shown once, when the person is asked.
        if !is_forced && state.seats_to_act().len() == 1 {
            self.show_board()?;
        }
        let turns = self.session.turns();
        let spinner = console::progress(None).with_message(format!("{side} is thinking"));
        self.session.move_player(seat, self.console.stop());
        drop(spinner);
        match self.session.moves().next_back().filter(|_| self.session.turns() > turns) {
            Some(_) if is_forced => {
                self.console.tell(format!("{side} has no legal move and passes."))
            }
            Some(played) => self.console.tell(format!("{side} plays {}.", played.name)),
            None => Ok(()),
        }
    }

    /// Listens until the game changes. Returns false if the person leaves it.
    fn persons_turn(&mut self) -> Result<bool> {
        let console = self.console;
        let legal = self.session.choices().unwrap_or_default();
        let listed = legal.join(" ");
        let prompt = match listed.len() {
            ..=MAX_LISTED_CHARACTERS => format!("Your move ({listed}): "),
            _ => format!("Your move (such as {}): ", legal[0]),
        };
        while let Some(line) = self.ask(&prompt)? {
            match line.to_lowercase().as_str() {
                "" => {}
                "help" | "?" => console.tell(self.help())?,
                "moves" | "m" => console.tell(&listed)?,
                "quit" | "exit" | "q" => break,
                "resign" => {
                    self.session.resign();
                    return Ok(true);
                }
                "hint" | "h" => {
                    let spinner = console::progress(None);
                    let hint = self.session.hint(console.stop());
                    drop(spinner);
                    console
                        .tell(hint.as_ref().map_or("There is no hint.".to_owned(), hint_text))?;
                }
                "undo" | "u" => match self.session.undo() {
                    Some(played) => {
                        return console.tell(format!("Took back {}.", played.name)).map(|()| true);
                    }
                    None => console.tell("You have no move to take back.")?,
                },
                _ => match self.session.choose(&line) {
                    Ok(()) => return Ok(true),
                    Err(error) => console.tell(format!("{error}."))?,
                },
            }
        }
        Ok(false)
    }

    fn ask(&self, prompt: &str) -> Result<Option<String>> {
        if self.console.json {
            console::note(prompt);
            return self.input.next_line(self.console.stop());
        }
        self.console.print(prompt)?;
        let line = self.input.next_line(self.console.stop())?;
        // A terminal has shown what was typed; a pipe has not.
        if line.is_none() || !std::io::stdin().is_terminal() {
            self.console.say(line.as_deref().unwrap_or_default().escape_debug())?;
        }
        Ok(line)
    }
}
