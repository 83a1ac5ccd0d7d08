//! Seeded games, written and read again through the library.

use rand::RngExt;
use rand::seq::IndexedRandom;
use tetrarch_core::{Alternating, Game, History, Random, Seed, Side};
use tetrarch_loa::LinesOfAction;
use tetrarch_othello::Othello;
use tetrarch_records::{EndReason, Ending, Format, ReadItem, Reader, Record, Recorded, Writer};

const NAMES: [&str; 6] = ["", "Zoë", "a \"b\" \\ c", "x]y[z", "(;GM[2]", "{1-0} *"];

fn played_on<G: Game>(start: G::Position, plies: usize, random: &mut Random) -> History<G> {
    let mut game = History::<G>::new(start, &[]);
    for _ in 0..plies {
        game.legal_moves().choose(random).copied().inspect(|&step| game.play(step));
    }
    // Several formats have no passes, and so could not end with one.
    if game.moves().last() == G::PASS.as_ref() {
        game.truncate(game.moves().len() - 1);
    }
    game
}

/// A game with all that the format should hold.
fn random_record<G: Recorded>(format: Format, random: &mut Random) -> Record<G> {
    let is_rich = matches!(format, Format::Pgn | Format::Sgf | Format::SgfSquares);
    let rules = if is_rich { G::RULES.choose(random).unwrap() } else { G::RULES[0] };
    let rulebook = Alternating::<G>::default().under_rules(rules).unwrap();
    let mut start = rulebook.in_variant(G::VARIANTS.choose(random).unwrap().name).unwrap().start();
    if format != Format::Wthor && random.random_bool(0.3) {
        let game = played_on::<G>(start, random.random_range(1..62), random);
        start = rulebook.parse_position(&game.position().to_string()).unwrap();
    }
    let is_position = matches!(format, Format::Obf | Format::Fen);
    let game =
        played_on::<G>(start, if is_position { 0 } else { random.random_range(0..120) }, random);
    let mut record = Record::new(game.start().clone(), game.moves().to_vec(), rules);
    if is_position || format == Format::Moves {
        return record;
    }
    let names = if format == Format::Ggf { &NAMES[..2] } else { &NAMES };
    record.details.players = Side::BOTH.map(|_| names.choose(random).unwrap().to_string());
    let dates = if format == Format::Wthor {
        &["1999"][..]
    } else {
        &["", "1999", "2021-03", "2021-03-11"]
    };
    record.details.date = dates.choose(random).unwrap().to_string();
    let winner = Side::BOTH.choose(random).copied();
    let stated = Ending { winner, margin: G::POINTS.map(|_| 12), manner: EndReason::Stated };
    let endings = [
        Some(stated),
        None,
        Some(Ending::new(None, EndReason::Stated)),
        Some(Ending::new(winner, EndReason::Resigned)),
        Some(Ending::new(winner, EndReason::Time)),
    ];
    record.ending = record
        .ending
        .or(*endings[..if format == Format::Wthor { 1 } else { 5 }].choose(random).unwrap());
    if is_rich {
        record.details.event = NAMES.choose(random).unwrap().to_string();
        for (number, position, step) in record.steps().step_by(7).collect::<Vec<_>>() {
            if Some(step) != G::PASS {
                let annotation = record.annotations.entry(number).or_default();
                annotation.comment = NAMES[1..5].choose(random).unwrap().to_string();
                annotation.alternative = played_on::<G>(position, 3, random).moves().to_vec();
            }
        }
    }
    record
}

fn essence<G: Game>(record: &Record<G>) -> String {
    let comments: Vec<_> =
        record.annotations.iter().map(|(number, it)| (number, &it.comment)).collect();
    let details = &record.details;
    let known = (&details.players, &details.date, &details.event, &record.rules, record.ending);
    format!("{} {:?} {known:?} {comments:?}", record.start(), record.moves())
}

fn written<G: Recorded>(format: Format, records: &[Record<G>]) -> (Vec<u8>, Writer) {
    let mut writer = Writer::new(format);
    let games: Vec<_> = records.iter().flat_map(|record| writer.add(record).unwrap()).collect();
    ([writer.header(), games].concat(), writer)
}

fn writing_then_reading_gives_the_same_games<G: Recorded>() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Seed(8).random());
    let path = folder.path().join("games");
    for &format in G::FORMATS {
        let records: Vec<_> = (0..150).map(|_| random_record::<G>(format, &mut random)).collect();
        let (bytes, writer) = written(format, &records);
        assert_eq!(writer.lost().collect::<Vec<_>>(), [], "{format}");
        for (extension, bytes) in writer.companions() {
            std::fs::write(path.with_extension(extension), bytes).unwrap();
        }
        let mut found = Reader::<G>::new(&bytes[..], Some(&path));
        for record in &records {
            match found.next().unwrap() {
                ReadItem::Game(read) => assert_eq!(essence(&read), essence(record), "{format}"),
                ReadItem::Damaged(_, error) | ReadItem::Unsupported(_, error) => {
                    panic!("{format}: {error}")
                }
                ReadItem::Note(note) => panic!("{format}: {note}"),
            }
        }
        assert!(found.next().is_none());
    }
}

#[test]
fn othello_survives_every_format() {
    writing_then_reading_gives_the_same_games::<Othello>();
}

#[test]
fn lines_of_action_survives_every_format() {
    writing_then_reading_gives_the_same_games::<LinesOfAction>();
}

#[test]
fn a_game_that_is_cut_at_any_byte_is_reported() {
    let game = played_on::<Othello>(Othello::start(), 100, &mut Seed(3).random());
    let record = [Record::<Othello>::new(Othello::start(), game.moves().to_vec(), "standard")];
    for format in [Format::Ggf, Format::Pgn, Format::Sgf, Format::Wthor] {
        let (bytes, _) = written(format, &record);
        for length in 1..bytes.len() {
            let is_sound = |found: &ReadItem<Othello>| match found {
                ReadItem::Game(read) => read.moves() == game.moves(),
                found => matches!(found, ReadItem::Damaged(..)),
            };
            let found = Reader::<Othello>::new(&bytes[..length], None).next();
            assert!(found.as_ref().is_some_and(is_sound), "{format} cut at {length}");
        }
    }
}
