//! Records in every format. What is read must survive being written and read again.
#![cfg_attr(fuzzing, no_main)]

use tetrarch_core::GameRecord;
use tetrarch_loa::LinesOfAction;
use tetrarch_othello::Othello;
use tetrarch_records::{Format, ReadItem, Reader, Recorded, Writer};

fn games<G: Recorded>(bytes: &[u8]) -> impl Iterator<Item = GameRecord> {
    Reader::<G>::new(bytes, None)
        .filter_map(|found| if let ReadItem::Game(game) = found { Some(game) } else { None })
}

fn convert<G: Recorded>(bytes: &[u8]) {
    let format = G::FORMATS[bytes.len() % G::FORMATS.len()];
    for game in games::<G>(bytes) {
        let mut writer = Writer::new(format);
        let Ok(written) = writer.add::<G>(&game) else { continue };
        if game.rules == G::RULES[0] && !matches!(format, Format::Obf | Format::Fen) {
            let read = games::<G>(&[writer.header(), written].concat()).next();
            let read = read.unwrap_or_else(|| panic!("our own {format} cannot be read"));
            assert_eq!(read.move_names(), game.move_names(), "{format}");
        }
    }
}

fn check(bytes: &[u8]) {
    convert::<Othello>(bytes);
    convert::<LinesOfAction>(bytes);
}

tetrarch_fuzz::target!(check);
