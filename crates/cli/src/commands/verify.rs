//! `verify`: checking a certificate that `solve --proof` wrote.

use std::path::PathBuf;

use serde::Serialize;
use tetrarch_app::GameEntry;
use tetrarch_core::Result;
use tetrarch_files::{input_name, open_input, read_stream};

use crate::console::{self, Console};
use crate::flags::GameName;
use crate::printing::{effort, timed};

const MAX_MEGABYTES: u64 = 4096;
const PERCENT: u64 = 100;

#[derive(Debug, clap::Args)]
pub(crate) struct VerifyArguments {
    #[command(flatten)]
    game: GameName,

    /// A certificate from solve --proof, or - for standard input
    file: PathBuf,
}

#[derive(Serialize)]
struct VerifiedJson<'a> {
    position: &'a str,
    rules: &'a str,
    winner: &'a str,
    r#move: Option<&'a str>,
    plies: u32,
    nodes: u64,
    seconds: f64,
}

pub(crate) fn run(game: &GameEntry, arguments: &VerifyArguments, console: &Console) -> Result<()> {
    let (verify, name) = (game.verifier()?, input_name(&arguments.file));
    let bytes =
        read_stream(open_input(&arguments.file)?, MAX_MEGABYTES).map_err(|it| it.at(&name))?;
    let bar = console::progress(Some(PERCENT));
    let show = |share: f64| bar.set_position((share * PERCENT as f64) as u64);
    let (verified, time) = timed(|| verify(&bytes, console.stop(), &show));
    drop(bar);
    let Some(verified) = verified.map_err(|error| error.at(&name))? else { return Ok(()) };
    let json = VerifiedJson {
        position: &verified.position,
        rules: &verified.rules,
        winner: game.profile().sides[verified.winner],
        r#move: verified.first_move.as_deref(),
        plies: verified.plies,
        nodes: verified.nodes,
        seconds: time.as_secs_f64(),
    };
    let VerifiedJson { position, rules, winner, plies, .. } = json;
    let first = json.r#move.map(|name| format!(" by {name},")).unwrap_or_default();
    let text = format!(
        "The proof holds.\nposition  {position}\nrules     {rules}\n\
         result    {winner} wins{first} in at most {plies} plies\nchecked   {}",
        effort(verified.nodes, time)
    );
    console.report(&json, text)
}
