//! Games with alternating turns, from a player's file.

use std::fmt::Write;
use std::ops::ControlFlow;

use serde_json::json;
use tetrarch_core::{Result, Side};
use tetrarch_records::{Record, Recorded};
use tetrarch_report::sanitize;

use super::Arguments;
use crate::board;
use crate::console::Console;
use crate::flags::refuse_flags;
use crate::games::{Games, ending_text, facts, player_name, record_json};
use crate::printing::counted;

/// Lines are printed in batches of about this size, since an archive has millions.
const BATCH_BYTES: usize = 1 << 15;

pub(crate) fn run<G: Recorded>(arguments: &Arguments, console: &Console) -> Result<()> {
    refuse_flags("a file of records", &[("--faults", arguments.faults)])?;
    let games = Games::new(&arguments.file, &arguments.rules);
    if arguments.id.is_some() || arguments.boards {
        let record = games.one::<G>(arguments.id.map(|id| id.max(0).cast_unsigned()))?;
        return console.report(&record_json(&record), in_full(&record, arguments.boards, console));
    }
    let mut batch = String::new();
    let account = games.each::<G>(None, &mut |record| {
        if console.json && !arguments.check {
            batch += &record_json(&record).to_string();
            batch.push('\n');
        } else if !arguments.check {
            summarise(&record, &mut batch);
        }
        if batch.len() > BATCH_BYTES {
            console.print(std::mem::take(&mut batch))?;
        }
        Ok(ControlFlow::Continue(()))
    });
    console.print(batch)?;
    let account = account?;
    if arguments.check {
        let json = json!({ "games": account.done, "errors": account.refused });
        console.report(&json, format_args!("{}.", counted(account.done, "legal game")))?;
    }
    account.conclude()
}

fn summarise<G: Recorded>(record: &Record<G>, lines: &mut String) {
    let [first, second] = Side::BOTH.map(|side| player_name(record, side));
    let mut line = format!("{:>5}  {first}  v  {second}:  {}", record.id, ending_text(record));
    let details = &record.details;
    for known in
        [&details.title, &details.event, &details.date].into_iter().filter(|it| !it.is_empty())
    {
        write!(line, "  ({known})").ok();
    }
    *lines += &sanitize(&line);
    lines.push('\n');
}

fn in_full<G: Recorded>(record: &Record<G>, every_board: bool, console: &Console) -> String {
    let captions = record.details.players.each_ref().map(|name| sanitize(name));
    let board = |position: &G::Position, last_move| {
        let captions = captions.each_ref().map(String::as_str);
        format!("\n{}\n", board::draw::<G>(position, last_move, captions, console.has_colour()))
    };
    let comment = |number| record.annotations.get(&number).map_or("", |it| it.comment.as_str());
    let mut lines = vec![facts(record).to_string()];
    lines.extend(Some(sanitize(comment(0))).filter(|preamble| !preamble.is_empty()));
    let mut last_move = None;
    for (number, position, step) in record.steps() {
        lines.extend(every_board.then(|| board(&position, last_move)));
        let side = G::SIDES[G::mover(&position).index()].name;
        let line = format!("{number:>3}. {side} {:<5}  {}", step.to_string(), comment(number));
        lines.push(sanitize(line.trim_end()));
        last_move = Some(step).filter(|&step| Some(step) != G::PASS).or(last_move);
    }
    lines.push(board(record.position(), last_move));
    lines.push(format!(
        "position {}\nmoves    {}",
        record.position(),
        G::transcript(record.moves())
    ));
    lines.join("\n")
}
