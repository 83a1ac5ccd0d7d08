//! `play`: a person against any player, in the terminal or from a pipe.

mod input;

use std::io::IsTerminal;
use std::time::{SystemTime, UNIX_EPOCH};

use input::Input;
use serde_json::json;
use tetrarch_arena::Entry;
use tetrarch_core::{Error, Game, History, Limit, Player, Resources, Result, Seed, Side, quoted};

use super::best::{DEFAULT_LIMIT, think};
use super::opponent::Opponent;
use super::printing::names;
use crate::arguments::{GameName, Guests, Limits, Machine, Where};
use crate::board;
use crate::console::{self, Console};

const HELP: &str = "Type a move, or: moves, hint, undo, resign, quit, help.";
/// A longer list of moves would not fit in the prompt.
const MAX_LISTED_CHARACTERS: usize = 64;

#[derive(Debug, clap::Args)]
#[command(after_help = "With no limit, the opponent takes one second a move.")]
pub(crate) struct Arguments {
    #[command(flatten)]
    game: GameName,

    /// The opponent: best:level=1 (a beginner's) to best:level=10, or any other player
    #[arg(long, visible_alias = "opponent", value_name = "SPEC", default_value = "best:level=10")]
    player: Entry,

    /// Your side, such as black or white [default: the side to move]
    #[arg(long)]
    side: Option<String>,

    #[command(flatten)]
    place: Where,

    #[command(flatten)]
    limits: Limits,

    #[command(flatten)]
    machine: Machine,

    /// Decides the opponent's random choices [default: a new one for each game]
    #[arg(long)]
    seed: Option<u64>,

    #[command(flatten)]
    guests: Guests,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Ending {
    Finished,
    Resigned(Side),
    Unfinished,
}

struct Session<'a, G: Game> {
    console: &'a Console,
    input: Input,
    record: History<G>,
    person: Side,
    opponent: Opponent<'a>,
    opponent_spec: &'a Entry,
    /// Hints come from the best player, whoever the opponent is.
    adviser: Box<dyn Player<G>>,
    limit: Limit,
}

fn name<G: Game>(side: Side) -> &'static str {
    G::SIDES[side.index()].name
}

fn parse_side<G: Game>(text: &str) -> Result<Side> {
    let is_named = |&side: &Side| {
        let (name, letter) = (name::<G>(side), G::SIDES[side.index()].letter.to_string());
        [name, &name[..1], &letter].iter().any(|form| form.eq_ignore_ascii_case(text.trim()))
    };
    Side::BOTH.into_iter().find(is_named).ok_or_else(|| {
        let sides = Side::BOTH.map(name::<G>).join(" or ").to_lowercase();
        Error::input(format!("--side: unknown side {}; choose {sides}", quoted(text)))
    })
}

pub(super) fn run<G: Game>(arguments: &Arguments, console: &Console) -> Result<()> {
    let record = arguments.place.history::<G>()?;
    let rulebook = arguments.place.rules.rulebook()?;
    let limit = arguments.limits.given().unwrap_or(DEFAULT_LIMIT);
    let resources = arguments.machine.resources(console.kernel);
    let clock = || SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().subsec_micros();
    let seed = Seed(arguments.seed.unwrap_or_else(|| clock().into()));
    let adviser_resources = Resources { hash_megabytes: 16, ..resources };
    let conditions = arguments.guests.conditions(resources);
    let mut session = Session::<G> {
        console,
        person: arguments.side.as_deref().map_or(Ok(record.mover()), parse_side::<G>)?,
        opponent: Opponent::start(
            &arguments.player,
            rulebook,
            &record,
            limit,
            &conditions,
            console,
        )?,
        opponent_spec: &arguments.player,
        adviser: G::player(&"best".parse()?, &adviser_resources)?,
        record,
        limit,
        input: Input::from_standard_input(),
    };
    session.opponent.new_game(session.person.other(), seed)?;
    let (side, opponent) = (name::<G>(session.person), &arguments.player);
    let help = session.help();
    session.tell(format!("You play {side} against {opponent} (seed {}).\n{help}", seed.0))?;
    let ending = session.play_out();
    // The moves are worth having even after an error.
    session.conclude(*ending.as_ref().unwrap_or(&Ending::Unfinished), seed)?;
    ending.map(drop)
}

impl<G: Game> Session<'_, G> {
    /// Under `--json` the conversation moves to standard error.
    fn tell(&self, text: impl std::fmt::Display) -> Result<()> {
        if self.console.json {
            console::note(&text);
        }
        self.console.say(text)
    }

    fn help(&self) -> String {
        let rows = G::diagram(self.record.position(), None).rows;
        let has_marks = rows.iter().flat_map(|(_, cells)| cells).any(|cell| cell.playable);
        format!("{HELP}{}", if has_marks { " A * marks each legal move." } else { "" })
    }

    fn show_board(&self) -> Result<()> {
        let opponent = self.opponent_spec.to_string();
        let players = Side::BOTH.map(|side| if side == self.person { "you" } else { &opponent });
        let colour = self.console.has_colour() && !self.console.json;
        let board =
            board::draw::<G>(self.record.position(), self.record.last_move(), players, colour);
        self.tell(format!("\n{board}\n"))
    }

    fn play_out(&mut self) -> Result<Ending> {
        loop {
            let position = self.record.position().clone();
            let (mover, legal) = (G::mover(&position), G::legal_moves(&position));
            if legal == [G::PASS] {
                self.tell(format!("{} has no legal move and passes.", name::<G>(mover)))?;
                self.record.play(G::PASS);
                continue;
            }
            self.show_board()?;
            let ending = if legal.is_empty() {
                Some(Ending::Finished)
            } else if mover == self.person {
                self.persons_turn(&position, &legal)?
            } else {
                self.opponents_turn()?
            };
            if let Some(ending) = ending {
                return Ok(ending);
            }
        }
    }

    fn opponents_turn(&mut self) -> Result<Option<Ending>> {
        let side = name::<G>(self.person.other());
        let spinner = console::progress(None).with_message(format!("{side} is thinking"));
        let choice = self.opponent.choose(&self.record)?;
        drop(spinner);
        let Some((step, _)) = choice else {
            let resigned = Ending::Resigned(self.person.other());
            return Ok(Some(if self.console.was_interrupted() {
                Ending::Unfinished
            } else {
                resigned
            }));
        };
        self.record.play(step);
        self.tell(format!("{side} plays {step}.")).map(|()| None)
    }

    /// Listens until the position changes or the game ends.
    fn persons_turn(
        &mut self,
        position: &G::Position,
        legal: &[G::Move],
    ) -> Result<Option<Ending>> {
        let listed = names(legal).join(" ");
        let prompt = match listed.len() {
            ..=MAX_LISTED_CHARACTERS => format!("Your move ({listed}): "),
            _ => format!("Your move (such as {}): ", legal[0]),
        };
        loop {
            let Some(line) = self.ask(&prompt)? else {
                return Ok(Some(Ending::Unfinished));
            };
            match line.to_lowercase().as_str() {
                "" => {}
                "help" | "?" => self.tell(self.help())?,
                "moves" | "m" => self.tell(&listed)?,
                "resign" => return Ok(Some(Ending::Resigned(self.person))),
                "quit" | "exit" | "q" => return Ok(Some(Ending::Unfinished)),
                "hint" | "h" => {
                    let advice = think(&mut *self.adviser, position, self.limit, self.console);
                    let worth = match advice.score {
                        score if score.is_decisive() => format!("a {score} for you"),
                        score if advice.exact => format!("worth exactly {score} to you"),
                        score => format!("worth about {score} to you"),
                    };
                    let step = names(&advice.line).into_iter().next().unwrap_or_default();
                    self.tell(format!("Hint: {step}, {worth}."))?;
                }
                "undo" | "u" => match self.undo() {
                    Some(step) => return self.tell(format!("Took back {step}.")).map(|()| None),
                    None => self.tell("You have no move to take back.")?,
                },
                _ => match G::parse_legal_move(position, &line) {
                    Ok(step) => {
                        self.record.play(step);
                        return Ok(None);
                    }
                    Err(error) => self.tell(format!("{error}."))?,
                },
            }
        }
    }

    /// Goes back to the person's last choice, and returns the move that was made there.
    fn undo(&mut self) -> Option<G::Move> {
        let moves = self.record.moves().iter().copied().enumerate();
        let (ply, step) = moves
            .rev()
            .find(|&(ply, step)| step != G::PASS && self.record.mover_at(ply) == self.person)?;
        self.record.truncate(ply);
        Some(step)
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

    fn conclude(&self, ending: Ending, seed: Seed) -> Result<()> {
        let position = self.record.position();
        let winner = match ending {
            Ending::Resigned(side) => Some(side.other()),
            _ => G::outcome(position).and_then(|outcome| outcome.winner),
        };
        let score = G::manner_of_ending(position);
        let (reason, mut text) = match (ending, winner.map(name::<G>)) {
            (Ending::Resigned(loser), Some(side)) => {
                let who = if loser == self.person { "You resign" } else { "Your opponent resigns" };
                ("resigned", format!("{who}. {side} wins."))
            }
            (Ending::Finished, Some(side)) => ("finished", format!("{side} wins {score}.")),
            (Ending::Finished, None) => ("finished", format!("The game is a draw, {score}.")),
            _ => (
                "unfinished",
                "The game is unfinished; --moves with the transcript resumes it.".into(),
            ),
        };
        let (start, transcript) =
            (self.record.start().to_string(), G::transcript(self.record.moves()));
        if start != G::start().to_string() {
            text += &format!("\nStart: {start}");
        }
        let json = json!({
            "ending": reason,
            "winner": winner.map(|side| name::<G>(side).to_lowercase()),
            "start": start,
            "moves": names(self.record.moves()),
            "transcript": transcript,
            "position": position.to_string(),
            "seed": seed.0,
        });
        self.console.report(&json, format_args!("{text}\nTranscript: {transcript}"))
    }
}
