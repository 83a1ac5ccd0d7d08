//! Seeded games, written and read again through the library.

use rand::RngExt;
use rand::seq::IndexedRandom;
use tetrarch_core::{
    Alternating, Annotation, Annotations, BySide, Game, GameRecord, GameResult, GameState, History,
    Random, Reason, Seed, Side, Variation,
};
use tetrarch_loa::LinesOfAction;
use tetrarch_othello::Othello;
use tetrarch_records::{Format, ReadItem, Reader, Recorded, Writer};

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

fn record_of<G: Game>(game: &History<G>, rules: &str) -> GameRecord {
    let (start, moves) = game.history().unwrap();
    let mut record = GameRecord::new(start.into(), rules, moves);
    if let Some(outcome) = G::outcome(game.position()) {
        record.result = GameResult::by_rules(outcome, String::new());
    }
    record
}

/// Comments, marks, scores and times for a line, and variations that nest up to `depth` deep.
fn random_tree<G: Game>(line: &History<G>, depth: u32, random: &mut Random) -> Annotations {
    let mut tree = Annotations::new();
    let mut position = line.start().clone();
    for (number, &step) in (1..).zip(line.moves()) {
        let before = position.clone();
        position = G::play(&before, step);
        if Some(step) == G::PASS || !random.random_bool(0.15) {
            continue;
        }
        let mut annotation = Annotation {
            comment: NAMES[1..5].choose(random).unwrap().to_string(),
            marks: Vec::from_iter(random.random_bool(0.5).then(|| random.random_range(1..20))),
            score: random.random_bool(0.3).then(|| f64::from(random.random_range(-40..40)) / 4.0),
            seconds: random.random_bool(0.3).then(|| f64::from(random.random_range(0..400)) / 4.0),
            ..Annotation::default()
        };
        // The variations of a line's first move would be that line's siblings.
        let count = if depth == 0 || number == 1 { 0 } else { random.random_range(0..3) };
        for _ in 0..count {
            let other = played_on::<G>(before.clone(), random.random_range(1..12), random);
            if other.moves().first().is_some_and(|&first| first != step) {
                annotation.variations.push(Variation {
                    moves: other.moves().iter().map(ToString::to_string).collect(),
                    annotations: random_tree(&other, depth - 1, random),
                });
            }
        }
        tree.insert(number, annotation);
    }
    tree
}

/// A game with all that the format should hold.
fn random_record<G: Recorded>(format: Format, random: &mut Random) -> GameRecord {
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
    let mut record = record_of(&game, rules);
    if is_position || format == Format::Moves {
        return record;
    }
    let names = if format == Format::Ggf { &NAMES[..2] } else { &NAMES };
    record.details.players = BySide::from_fn(|_| names.choose(random).unwrap().to_string());
    let dates = if format == Format::Wthor {
        &["1999"][..]
    } else {
        &["", "1999", "2021-03", "2021-03-11"]
    };
    record.details.date = dates.choose(random).unwrap().to_string();
    let winner = Side::BOTH.choose(random).copied();
    let lead = G::POINTS.map(|_| if winner == Some(Side::First) { 12 } else { -12 });
    let results = [
        GameResult::stated(winner, lead, None),
        GameResult::unfinished(),
        GameResult::stated(None, Some(0), None),
        GameResult::stated(winner, None, Some(Reason::Resigned)),
        GameResult::stated(winner, None, Some(Reason::Time)),
    ];
    let result = results[..if format == Format::Wthor { 1 } else { 5 }].choose(random).unwrap();
    if !record.result.is_finished() {
        record.result = result.clone();
    }
    if is_rich {
        record.details.event = NAMES.choose(random).unwrap().to_string();
        record.details.ratings = BySide(["1810".into(), String::new()]);
        record.annotations = random_tree::<G>(&game, 3, random);
    }
    record
}

fn contents(record: &GameRecord) -> String {
    let details = &record.details;
    let known = (&details.players, &details.ratings, &details.date, &details.event, &record.rules);
    let result = (record.result.winner, record.result.reason(), record.result.lead());
    let start = record.start.as_ref().unwrap().position();
    format!("{start} {:?} {known:?} {result:?} {:#?}", record.move_names(), record.annotations)
}

fn written<G: Recorded>(format: Format, records: &[GameRecord]) -> (Vec<u8>, Writer) {
    let mut writer = Writer::new(format);
    let games: Vec<_> =
        records.iter().flat_map(|record| writer.add::<G>(record).unwrap()).collect();
    ([writer.header(), games].concat(), writer)
}

fn writing_then_reading_gives_the_same_games<G: Recorded>() {
    let folder = tempfile::tempdir().unwrap();
    let mut random = Seed(8).random();
    let path = folder.path().join("games");
    for &format in G::FORMATS {
        let records: Vec<_> = (0..150).map(|_| random_record::<G>(format, &mut random)).collect();
        let (bytes, writer) = written::<G>(format, &records);
        assert_eq!(writer.lost().collect::<Vec<_>>(), [], "{format}");
        for (extension, bytes) in writer.name_files() {
            std::fs::write(path.with_extension(extension), bytes).unwrap();
        }
        let mut found = Reader::<G>::new(&bytes[..], Some(&path));
        for record in &records {
            match found.next().unwrap() {
                ReadItem::Game(read) => assert_eq!(contents(&read), contents(record), "{format}"),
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
    let record = [record_of(&game, "standard")];
    for format in [Format::Ggf, Format::Pgn, Format::Sgf, Format::Wthor] {
        let (bytes, _) = written::<Othello>(format, &record);
        for length in 1..bytes.len() {
            let is_sound = |found: &ReadItem| match found {
                ReadItem::Game(read) => read.moves == record[0].moves,
                found => matches!(found, ReadItem::Damaged(..)),
            };
            let found = Reader::<Othello>::new(&bytes[..length], None).next();
            assert!(found.as_ref().is_some_and(is_sound), "{format} cut at {length}");
        }
    }
}
