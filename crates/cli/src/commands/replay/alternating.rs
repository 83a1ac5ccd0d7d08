//! Stored games with alternating turns.

use serde_json::{Value, json};
use tetrarch_arena::{Database, GameRecord, PlayedMove};
use tetrarch_core::{Game, History, Result, Side};
use tetrarch_records::Recorded;
use tetrarch_report::sanitize;

use super::{Arguments, for_each_stored, log_lines, players_json, recorded};
use crate::board;
use crate::console::Console;
use crate::flags::{RulesFlags, refuse_flags};
use crate::games::replay_stored;
use crate::printing::{names, notes_text};

/// A stored game, and the same with its opening, as the rules have replayed it.
struct CheckedGame<G: Game> {
    id: i64,
    record: GameRecord,
    history: History<G>,
}

pub(crate) fn run<G: Recorded>(arguments: &Arguments, console: &Console) -> Result<()> {
    refuse_flags(G::NAME, &[("--watch", arguments.watch)])?;
    if arguments.check || !Database::is_at(&arguments.file) {
        return recorded::run::<G>(arguments, console);
    }
    let RulesFlags { rules, variant } = &arguments.rules;
    refuse_flags("a database", &[("--rules", rules.is_some()), ("--variant", variant.is_some())])?;
    for_each_stored(G::NAME, arguments, console, |id, record| {
        let replay = CheckedGame::<G> { id, history: replay_stored(&record)?, record };
        match arguments.id {
            _ if console.json => console.report(&replay.json(), ""),
            Some(_) => console.say(replay.in_full(arguments.boards, console)),
            None => console.say(replay.summary()),
        }
    })
}

fn side_name<G: Game>(side: Side) -> &'static str {
    G::SIDES[side.index()].name
}

impl<G: Game> CheckedGame<G> {
    fn opening_length(&self) -> usize {
        self.history.moves().len() - self.record.moves.len()
    }

    fn ending(&self) -> String {
        let position = self.history.position();
        let manner = match G::outcome(position) {
            Some(_) => G::manner_of_ending(position),
            None => "at the move cap".to_owned(),
        };
        let result = &self.record.result;
        result.forfeit_text(side_name::<G>).unwrap_or_else(|| match result.winner {
            Some(winner) => format!("{} wins {manner}", side_name::<G>(winner)),
            None => format!("draw {manner}"),
        })
    }

    fn summary(&self) -> String {
        let [first, second] = &self.record.players;
        sanitize(&format!("{:>5}  {first}  v  {second}:  {}", self.id, self.ending()))
    }

    fn in_full(&self, every_board: bool, console: &Console) -> String {
        let GameRecord { players, limits, seed, rules, .. } = &self.record;
        let captions = players.each_ref().map(|player| sanitize(player));
        let board = |game: &History<G>| {
            let captions = captions.each_ref().map(String::as_str);
            let drawing =
                board::draw::<G>(game.position(), game.last_move(), captions, console.has_colour());
            format!("\n{drawing}\n")
        };
        let row = |label: &str, value: &str| sanitize(&format!("{label:<9}{value}"));
        let mut lines = vec![row("game", &format!("{}, {rules} rules, seed {}", self.id, seed.0))];
        for side in Side::BOTH {
            let index = side.index();
            let name = side_name::<G>(side);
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
        lines.extend(log_lines(&self.record, side_name::<G>));
        lines.join("\n")
    }

    fn json(&self) -> Value {
        let record = &self.record;
        let result = &self.record.result;
        // The opening's moves have neither times nor notes.
        let for_each_move = |of: fn(&PlayedMove) -> Value| -> Value {
            std::iter::repeat_n(Value::Null, self.opening_length())
                .chain(record.moves.iter().map(of))
                .collect()
        };
        json!({
            "id": self.id,
            "players": players_json(record, side_name::<G>),
            "date": record.date,
            "rules": record.rules,
            "opening": record.setup,
            "seed": record.seed.0,
            "start": self.history.start().to_string(),
            "moves": names(self.history.moves()),
            "position": self.history.position().to_string(),
            "result": result.word(side_name::<G>),
            "score": result.score.map(Value::from),
            "reason": result.reason(),
            "detail": result.forfeit.as_ref().map(|fault| &fault.forfeit.detail),
            "seconds": for_each_move(|step| step.time.as_secs_f64().into()),
            "notes": for_each_move(|step| step.notes.clone().into()),
        })
    }
}

fn move_line<G: Game>(number: usize, step: &PlayedMove) -> String {
    let notes = notes_text(step.notes.iter().flatten());
    let side = side_name::<G>(step.seat.side());
    let millis = step.time.as_secs_f64() * 1e3;
    sanitize(&format!("{number:>3}. {side} {:<5}{millis:>8.1} ms{notes}", step.name))
}
