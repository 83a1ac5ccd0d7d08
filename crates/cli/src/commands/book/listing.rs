//! A book's lines, in a terminal or as a record.

use std::path::Path;

use serde::Serialize;
use tetrarch_app::{BookMove, GameEntry};
use tetrarch_core::text::counted;
use tetrarch_core::{Error, Resources, Result, Score};
use tetrarch_files as files;

use super::BookArguments;
use crate::commands::convert::{Export, Target};
use crate::console::Console;

#[derive(Serialize)]
struct BookMoveJson<'a> {
    moves: &'a [&'a str],
    score: Score,
    opening: Option<&'static str>,
    transposes: bool,
}

#[derive(Serialize)]
struct ExportJson<'a> {
    moves: u64,
    files: &'a [String],
}

fn count(tree: &[BookMove]) -> u64 {
    tree.iter().map(|step| 1 + count(&step.replies)).sum()
}

/// A line for each move, set in by its depth.
fn list<'a>(
    game: &GameEntry,
    tree: &'a [BookMove],
    line: &mut Vec<&'a str>,
    console: &Console,
) -> Result<()> {
    for BookMove { name, side, score, opening, transposes, replies } in tree {
        line.push(name);
        let json =
            BookMoveJson { moves: line, score: *score, opening: *opening, transposes: *transposes };
        let (ply, side) = (line.len(), game.profile().sides[*side]);
        let text = format!("{:ply$}{ply}. {name}  {score} for {side}", "");
        let remarks = opening.iter().copied().chain(transposes.then_some("transposes"));
        console.report(&json, remarks.fold(text, |text, remark| text + ", " + remark))?;
        list(game, replies, line, console)?;
        line.pop();
    }
    Ok(())
}

pub(super) fn run(game: &GameEntry, arguments: &BookArguments, console: &Console) -> Result<()> {
    let BookArguments { output, export, to, force, .. } = arguments;
    let capability = game.book()?;
    let bytes =
        output.as_deref().map(|path| files::read(path, capability.max_megabytes)).transpose()?;
    let source = output.as_deref().unwrap_or(Path::new("-"));
    let resources = Resources { kernel: console.kernel, ..Resources::default() };
    let book =
        (capability.open)(Some(bytes.as_deref().unwrap_or(capability.built_in)), None, &resources)
            .map_err(|error| error.at(source.display()))?;
    let moves = arguments.moves.as_deref().unwrap_or_default();
    let from = game.position(None, moves).map_err(|error| error.at("--moves"))?;
    let tree = game.book_tree(&*book, &*from, arguments.plies.unwrap_or(usize::MAX));
    if tree.is_empty() {
        return Err(Error::input("the book has no move in that position"));
    } else if export.is_none() {
        let earlier = from.history().map(|(_, moves)| moves).unwrap_or_default();
        return list(
            game,
            &tree,
            &mut earlier.iter().map(|it| it.name.as_str()).collect(),
            console,
        );
    }
    let target = Target { output: export.clone(), to: to.clone(), force: *force };
    let mut export = Export::new(game, &target, source, console)?;
    export.add(&game.book_record(&*from, &tree)?)?;
    let files = export.finish()?;
    if files.is_empty() {
        return Ok(());
    }
    let json = ExportJson { moves: count(&tree), files: &files };
    console.report(
        &json,
        format_args!("Wrote {} to {}.", counted(json.moves, "move"), files.join(", ")),
    )
}
