//! A game's own command for drawing a map, such as `maze`.

use clap::{Arg, ArgMatches, Command};
use tetrarch_core::{MapCommand, Result};

use crate::console::Console;
use crate::picture;

pub(crate) fn interface(command: MapCommand) -> Command {
    let map = Arg::new("map").long("map").value_name("MAP");
    let map = map.help("A file, or a map's name, such as RANDOM23 [default: the standard one]");
    Command::new(command.name).about(command.about).arg(map)
}

pub(crate) fn run(command: MapCommand, given: &ArgMatches, console: &Console) -> Result<()> {
    let (json, picture) = (command.describe)(given.get_one::<String>("map").map(String::as_str))?;
    console.report(&json, picture::draw(&picture, console))
}
