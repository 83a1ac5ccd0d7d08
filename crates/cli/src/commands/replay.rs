//! `replay`: the games of a database, each played again under the rules.

use std::path::PathBuf;

use serde_json::{Value, json};
use tetrarch_arena::{Database, GameRecord, PlayedMove, Selection};
use tetrarch_core::{Alternating, Error, Game, History, Referee, Result, Side};

use super::printing::{harmless, names};
use crate::arguments::GameName;
use crate::board;
use crate::console::{self, Console};

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    game: GameName,

    /// A database that match --db has written
    file: PathBuf,

    /// Print this game in full: its moves, times, notes, logs and last position
    #[arg(long, value_name = "N")]
    id: Option<i64>,

    /// With --id, draw the board after every move
    #[arg(long, requires = "id")]
    boards: bool,

    /// List only the games that were lost by a fault
    #[arg(long, conflicts_with = "id")]
    faults: bool,
}

/// A stored game, and the same with its opening, as the rules have replayed it.
struct Replay<G: Game> {
    id: i64,
    record: GameRecord,
    history: History<G>,
}

pub(super) fn run<G: Game>(arguments: &Arguments, console: &Console) -> Result<()> {
    let listed = if arguments.faults { Selection::Faults } else { Selection::All };
    let selection = arguments.id.map_or(listed, Selection::One);
    let (file, mut found, mut damaged) = (arguments.file.display(), 0, 0);
    Database::open(&arguments.file, G::NAME)?.for_each_game(selection, |id, record| {
        found += 1;
        match Replay::<G>::new(id, record) {
            Ok(replay) if console.json => console.report(&replay.json(), ""),
            Ok(replay) if arguments.id.is_some() => {
                console.say(replay.in_full(arguments.boards, console))
            }
            Ok(replay) => console.say(replay.summary()),
            Err(error) => {
                damaged += 1;
                console::note(harmless(&format!("{file}: game {id}: {error}")));
                Ok(())
            }
        }
    })?;
    match (found, arguments.id) {
        _ if damaged > 0 => {
            Err(Error::input(format!("{file}: {damaged} of {found} games are damaged")))
        }
        (0, Some(id)) => Err(Error::input(format!("{file}: there is no game {id}"))),
        (0, None) => console.say("No games."),
        _ => Ok(()),
    }
}

fn side_name<G: Game>(side: Side) -> &'static str {
    G::SIDES[side.index()].name
}

impl<G: Game> Replay<G> {
    fn new(id: i64, record: GameRecord) -> Result<Self> {
        let rulebook = Alternating::<G>::default().under_rules(&record.rules)?;
        let mut history = rulebook.parse_opening(&record.setup)?;
        for (number, step) in (history.moves().len() + 1..).zip(&record.moves) {
            let step = G::parse_legal_move(history.position(), &step.name);
            history.play(step.map_err(|error| error.at(format!("move {number}")))?);
        }
        let outcome = history.outcome().map(|outcome| (outcome.winner, Some(outcome.score)));
        if record.result.forfeit.is_none()
            && outcome != Some((record.result.winner, record.result.score))
        {
            return Err(Error::input("its moves do not give its result"));
        }
        Ok(Self { id, record, history })
    }

    fn opening_length(&self) -> usize {
        self.history.moves().len() - self.record.moves.len()
    }

    fn ending(&self) -> String {
        let position = self.history.position();
        let manner = match G::outcome(position) {
            Some(_) => G::manner_of_ending(position),
            None => "at the move cap".to_owned(),
        };
        let Some(winner) = self.record.result.winner else {
            return format!("draw {manner}");
        };
        let (winner, loser) = (side_name::<G>(winner), side_name::<G>(winner.other()));
        match &self.record.result.forfeit {
            None => format!("{winner} wins {manner}"),
            Some(fault) => format!("{winner} wins: {loser} {}", fault.forfeit.detail),
        }
    }

    fn summary(&self) -> String {
        let [first, second] = &self.record.players;
        harmless(&format!("{:>5}  {first}  v  {second}:  {}", self.id, self.ending()))
    }

    fn in_full(&self, every_board: bool, console: &Console) -> String {
        let GameRecord { players, limits, seed, rules, .. } = &self.record;
        let captions = players.each_ref().map(|player| harmless(player));
        let board = |game: &History<G>| {
            let captions = captions.each_ref().map(String::as_str);
            let drawing =
                board::draw::<G>(game.position(), game.last_move(), captions, console.has_colour());
            format!("\n{drawing}\n")
        };
        let row = |label: &str, value: &str| harmless(&format!("{label:<9}{value}"));
        let mut lines = vec![row("game", &format!("{}, {rules} rules, seed {}", self.id, seed.0))];
        for side in Side::BOTH {
            let (index, name) = (side.index(), side_name::<G>(side));
            let cpu = self.record.result.cpu[index].as_secs_f64();
            lines.push(row(
                name,
                &format!("{}  ({}, CPU {cpu:.2} s)", players[index], limits[index]),
            ));
        }
        let setup = Some(self.record.setup.as_str()).filter(|setup| !setup.is_empty());
        lines.push(row("opening", setup.unwrap_or("none")) + "\n");

        let mut game = self.history.clone();
        game.truncate(self.opening_length());
        for (step, &legal_move) in
            self.record.moves.iter().zip(&self.history.moves()[self.opening_length()..])
        {
            lines.extend(every_board.then(|| board(&game)));
            game.play(legal_move);
            lines.push(move_line::<G>(game.moves().len(), step));
        }
        lines.extend([board(&game), row("result", &self.ending())]);
        lines.push(row("moves", &G::transcript(game.moves())));
        for side in Side::BOTH {
            let logs =
                [("standard error", &self.record.errors), ("other output", &self.record.chatter)];
            for (title, logs) in logs.into_iter().filter(|(_, logs)| !logs[side.index()].is_empty())
            {
                lines.push(format!("\n{}'s {title}:", side_name::<G>(side)));
                lines.extend(
                    logs[side.index()].lines().map(|line| format!("  | {}", harmless(line))),
                );
            }
        }
        lines.join("\n")
    }

    fn json(&self) -> Value {
        let (record, result) = (&self.record, &self.record.result);
        let key = |side| side_name::<G>(side).to_lowercase();
        let player = |side: Side| {
            let index = side.index();
            let player = json!({
                "spec": record.players[index],
                "limit": record.limits[index],
                "cpu_seconds": result.cpu[index].as_secs_f64(),
                "stderr": record.errors[index],
                "stdout": record.chatter[index],
            });
            (key(side), player)
        };
        // The opening's moves have neither times nor notes.
        let for_each_move = |of: fn(&PlayedMove) -> Value| -> Value {
            std::iter::repeat_n(Value::Null, self.opening_length())
                .chain(record.moves.iter().map(of))
                .collect()
        };
        json!({
            "id": self.id,
            "players": Value::from_iter(Side::BOTH.map(player)),
            "rules": record.rules,
            "opening": record.setup,
            "seed": record.seed.0,
            "start": self.history.start().to_string(),
            "moves": names(self.history.moves()),
            "position": self.history.position().to_string(),
            "result": result.winner.map_or("draw".to_owned(), key),
            "score": result.score.map(Value::from),
            "reason": result.reason(),
            "detail": result.forfeit.as_ref().map(|fault| &fault.forfeit.detail),
            "seconds": for_each_move(|step| step.time.as_secs_f64().into()),
            "notes": for_each_move(|step| step.notes.clone().into()),
        })
    }
}

fn move_line<G: Game>(number: usize, step: &PlayedMove) -> String {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let note = |(key, value): (&String, &Value)| match value {
        Value::Bool(true) => format!("  {key}"),
        Value::Bool(false) => String::new(),
        Value::Array(items) => {
            format!("  {key} {}", items.iter().map(plain).collect::<Vec<_>>().join(" "))
        }
        _ => format!("  {key} {}", plain(value)),
    };
    let notes: String = step.notes.iter().flatten().map(note).collect();
    let (side, millis) = (side_name::<G>(step.seat.side()), step.time.as_secs_f64() * 1e3);
    harmless(&format!("{number:>3}. {side} {:<5}{millis:>8.1} ms{notes}", step.name))
}
