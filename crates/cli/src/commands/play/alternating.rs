//! A person against any player, in a game with alternating turns.

use std::io::IsTerminal;

use serde_json::json;
use tetrarch_core::{Choice, Game, History, Limit, Player, Resources, Result, Seed, Side};
use tetrarch_protocol::Entry;
use tetrarch_records::Recorded;

use super::input::Input;
use super::{Arguments, parse_side};
use crate::board;
use crate::commands::best::{DEFAULT_LIMIT, think};
use crate::commands::opponent::Opponent;
use crate::console::{self, Console};
use crate::flags::refuse_flags;
use crate::printing::names;

const HELP: &str = "Type a move, or: moves, hint, undo, resign, quit, help.";
/// A longer list of moves would not fit in the prompt.
const MAX_LISTED_CHARACTERS: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum PlayEnding {
    Finished,
    Resigned(Side),
    Unfinished,
}

struct BoardSession<'a, G: Game> {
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

pub(crate) fn run<G: Recorded>(arguments: &Arguments, console: &Console) -> Result<()> {
    let Arguments { team, watch, record, move_limit, .. } = arguments;
    refuse_flags(
        G::NAME,
        &[
            ("--team", team.is_some()),
            ("--watch", *watch),
            ("--record", record.is_some()),
            ("--move-limit", move_limit.is_some()),
        ],
    )?;
    let strongest: Entry = G::OPPONENT.parse()?;
    let opponent = arguments.player.as_ref().unwrap_or(&strongest);
    let read_side = |text| parse_side(text, G::SIDES.map(|side| (side.name, Some(side.letter))));
    let record = arguments.place.history::<G>()?;
    let rulebook = arguments.place.rules.rulebook()?;
    let limit = arguments.limits.given().unwrap_or(DEFAULT_LIMIT);
    let resources = arguments.machine.resources(console.kernel);
    let seed = arguments.seed();
    let adviser_resources = Resources { hash_megabytes: 16, ..resources };
    let conditions = arguments.guests.conditions(resources);
    let mut session = BoardSession::<G> {
        console,
        person: arguments.side.as_deref().map_or(Ok(record.mover()), read_side)?,
        opponent: Opponent::start(opponent, rulebook, &record, limit, &conditions, console)?,
        opponent_spec: opponent,
        adviser: G::player(&"best".parse()?, &adviser_resources)?,
        record,
        limit,
        input: Input::from_standard_input(),
    };
    session.opponent.new_game(session.person.other(), seed)?;
    let side = name::<G>(session.person);
    let help = session.help();
    console.tell(format!("You play {side} against {opponent} (seed {}).\n{help}", seed.0))?;
    let ending = session.play_out();
    // The moves are worth having even after an error.
    session.conclude(*ending.as_ref().unwrap_or(&PlayEnding::Unfinished), seed)?;
    ending.map(drop)
}

impl<G: Game> BoardSession<'_, G> {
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
        self.console.tell(format!("\n{board}\n"))
    }

    fn play_out(&mut self) -> Result<PlayEnding> {
        loop {
            let position = self.record.position().clone();
            let mover = G::mover(&position);
            let legal = G::legal_moves(&position);
            if self.record.must_pass() {
                self.console.tell(format!("{} has no legal move and passes.", name::<G>(mover)))?;
                self.record.pass_if_forced();
                continue;
            }
            self.show_board()?;
            let ending = if legal.is_empty() {
                Some(PlayEnding::Finished)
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

    fn opponents_turn(&mut self) -> Result<Option<PlayEnding>> {
        let side = name::<G>(self.person.other());
        let spinner = console::progress(None).with_message(format!("{side} is thinking"));
        let choice = self.opponent.choose(&self.record)?;
        drop(spinner);
        let Some((step, _)) = choice else {
            let resigned = PlayEnding::Resigned(self.person.other());
            return Ok(Some(if self.console.was_interrupted() {
                PlayEnding::Unfinished
            } else {
                resigned
            }));
        };
        self.record.play(step);
        self.console.tell(format!("{side} plays {step}.")).map(|()| None)
    }

    /// Listens until the position changes or the game ends.
    fn persons_turn(
        &mut self,
        position: &G::Position,
        legal: &[G::Move],
    ) -> Result<Option<PlayEnding>> {
        let listed = names(legal).join(" ");
        let prompt = match listed.len() {
            ..=MAX_LISTED_CHARACTERS => format!("Your move ({listed}): "),
            _ => format!("Your move (such as {}): ", legal[0]),
        };
        loop {
            let Some(line) = self.ask(&prompt)? else {
                return Ok(Some(PlayEnding::Unfinished));
            };
            match line.to_lowercase().as_str() {
                "" => {}
                "help" | "?" => self.console.tell(self.help())?,
                "moves" | "m" => self.console.tell(&listed)?,
                "resign" => return Ok(Some(PlayEnding::Resigned(self.person))),
                "quit" | "exit" | "q" => return Ok(Some(PlayEnding::Unfinished)),
                "hint" | "h" => {
                    let advice = think(&mut *self.adviser, position, self.limit, self.console);
                    let Choice { score, certainty, .. } = advice;
                    let worth = if score.is_decisive() {
                        format!("a {score} for you ({certainty})")
                    } else {
                        format!("worth {score} to you ({certainty})")
                    };
                    let step = names(&advice.line).into_iter().next().unwrap_or_default();
                    self.console.tell(format!("Hint: {step}, {worth}."))?;
                }
                "undo" | "u" => match self.undo() {
                    Some(step) => {
                        return self.console.tell(format!("Took back {step}.")).map(|()| None);
                    }
                    None => self.console.tell("You have no move to take back.")?,
                },
                _ => match G::parse_legal_move(position, &line) {
                    Ok(step) => {
                        self.record.play(step);
                        return Ok(None);
                    }
                    Err(error) => self.console.tell(format!("{error}."))?,
                },
            }
        }
    }

    /// Goes back to the person's last choice, and returns the move that was made there.
    fn undo(&mut self) -> Option<G::Move> {
        let moves = self.record.moves().iter().copied().enumerate();
        let (ply, step) = moves.rev().find(|&(ply, step)| {
            Some(step) != G::PASS && self.record.mover_at(ply) == self.person
        })?;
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

    fn conclude(&self, ending: PlayEnding, seed: Seed) -> Result<()> {
        let position = self.record.position();
        let winner = match ending {
            PlayEnding::Resigned(side) => Some(side.other()),
            _ => G::outcome(position).and_then(|outcome| outcome.winner),
        };
        let score = G::manner_of_ending(position);
        let (reason, mut text) = match (ending, winner.map(name::<G>)) {
            (PlayEnding::Resigned(loser), Some(side)) => {
                let who = if loser == self.person { "You resign" } else { "Your opponent resigns" };
                ("resigned", format!("{who}. {side} wins."))
            }
            (PlayEnding::Finished, Some(side)) => ("finished", format!("{side} wins {score}.")),
            (PlayEnding::Finished, None) => ("finished", format!("The game is a draw, {score}.")),
            _ => (
                "unfinished",
                "The game is unfinished; --moves with the transcript resumes it.".into(),
            ),
        };
        let start = self.record.start().to_string();
        let transcript = G::transcript(self.record.moves());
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
