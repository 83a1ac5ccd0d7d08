//! Writing PGN.

use tetrarch_core::{Annotation, Annotations, Details, Side, Variation};

use super::TERMINATIONS;
use crate::dialect::variant_starting;
use crate::losses::{Losses, Part, is_rating};
use crate::movetext::{MARKS, unwrapped};
use crate::{FileResult, Format, Recorded, TypedRecord, date, results, sgf};

const LINE_WIDTH: usize = 79;
const MAX_TAG_NAME: usize = 60;
const RESERVED: [&str; 12] = [
    "Event",
    "Site",
    "Round",
    "Name",
    "Black",
    "White",
    "Winner",
    "Termination",
    "Variant",
    "Rules",
    "SetUp",
    "FEN",
];

fn result_text<G: Recorded>(ending: Option<FileResult>) -> String {
    let Some(ending) = ending else { return "*".to_owned() };
    match (G::POINTS.and_then(|points| ending.counts(points)), ending.winner) {
        (Some([first, second]), _) => format!("{first}-{second}"),
        (None, Some(side)) => ["1-0", "0-1"][side.index()].to_owned(),
        (None, None) => "1/2-1/2".to_owned(),
    }
}

fn title_case(name: &str) -> String {
    let word = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    name.split([' ', '-']).map(word).collect::<Vec<_>>().join(" ")
}

/// The moves as words, none of which is broken over lines.
struct MovetextWriter<'a> {
    words: Vec<String>,
    /// Whether the second side's next move needs its number, as it does after anything but a move.
    needs_number: bool,
    losses: &'a mut Losses,
}

impl MovetextWriter<'_> {
    fn add_move<G: Recorded>(&mut self, position: &G::Position, step: G::Move, ply: usize) {
        let name = G::pgn_move(position, step);
        self.words.push(match G::mover(position) {
            Side::First => format!("{}. {name}", ply / 2 + 1),
            Side::Second if self.needs_number => format!("{}... {name}", ply / 2 + 1),
            Side::Second => name,
        });
        self.needs_number = false;
    }

    /// `mover` is nobody before the first move.
    fn annotate<M>(&mut self, annotation: &Annotation<M>, mover: Option<Side>) {
        for (index, &code) in annotation.marks.iter().enumerate() {
            match (MARKS.get(usize::from(code).wrapping_sub(1)), self.words.last_mut()) {
                (Some(mark), Some(word)) if index == 0 && mover.is_some() => *word += mark,
                _ => self.words.push(format!("${code}")),
            }
        }
        let text = annotation.comment.replace('}', ")").replace('\n', "\n\n");
        let text = unwrapped(&text.replace(|mark: char| mark.is_control() && mark != '\n', " "));
        self.losses.when(text != annotation.comment, "braces and spacing in comments");
        let lead = annotation
            .score
            .map(|score| if mover == Some(Side::Second) { 0.0 - score } else { score });
        let parts = [
            Some(text.replace('\n', "\n\n")).filter(|text| !text.is_empty()),
            lead.map(|lead| format!("[%eval {lead}]")),
            annotation.seconds.map(|seconds| format!("[%emt {}]", clock_time(seconds))),
        ];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        if !parts.is_empty() {
            self.words.push(format!("{{{}}}", parts.join(" ")));
            self.needs_number = true;
        }
    }

    /// `repeated` is the move that a line which goes on from the end must begin with.
    fn add_variation<G: Recorded>(
        &mut self,
        line: &Variation<G::Move>,
        position: &G::Position,
        ply: usize,
        repeated: Option<G::Move>,
    ) {
        let first = self.words.len();
        self.needs_number = true;
        match repeated {
            Some(step) => {
                self.add_move::<G>(position, step, ply);
                self.add_line::<G>(
                    &line.moves,
                    &line.annotations,
                    &G::play(position, step),
                    ply + 1,
                );
            }
            None => self.add_line::<G>(&line.moves, &line.annotations, position, ply),
        }
        if let Some(word) = self.words.get_mut(first) {
            word.insert(0, '(');
            self.words.last_mut().into_iter().for_each(|word| word.push(')'));
        }
        self.needs_number = true;
    }

    fn add_line<G: Recorded>(
        &mut self,
        moves: &[G::Move],
        annotations: &Annotations<G::Move>,
        start: &G::Position,
        first_ply: usize,
    ) {
        let variations =
            |number: usize| annotations.get(&number).into_iter().flat_map(|it| &it.variations);
        if let Some(preamble) = annotations.get(&0) {
            self.annotate(preamble, None);
        }
        let mut position = start.clone();
        for (index, &step) in moves.iter().enumerate() {
            let ply = first_ply + index;
            self.add_move::<G>(&position, step, ply);
            if let Some(annotation) = annotations.get(&(index + 1)) {
                self.annotate(annotation, Some(G::mover(&position)));
            }
            variations(index + 1)
                .for_each(|line| self.add_variation::<G>(line, &position, ply, None));
            if index + 1 == moves.len() {
                variations(index + 2)
                    .for_each(|line| self.add_variation::<G>(line, &position, ply, Some(step)));
            }
            position = G::play(&position, step);
        }
        if moves.is_empty() {
            variations(1).for_each(|line| self.add_variation::<G>(line, start, first_ply, None));
        }
    }
}

/// As `H:MM:SS`. With a fraction, the minutes are not split off, so that it reads back exactly.
fn clock_time(seconds: f64) -> String {
    if seconds.fract() != 0.0 || !(0.0..1e9).contains(&seconds) {
        return format!("0:00:{}{seconds}", if (0.0..10.0).contains(&seconds) { "0" } else { "" });
    }
    let whole = seconds as u64;
    format!("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60)
}

/// The tags that have no field of their own, from any format, under names that PGN allows.
fn other_tags(details: &Details) -> Vec<(String, String)> {
    let is_from_sgf = details.format.is_some_and(|format| Format::Sgf.shares_tags_with(format));
    let is_own = details.format == Some(Format::Pgn.name());
    let name = |key: &str| match key {
        _ if is_from_sgf && sgf::is_property(key) => format!("{}{key}", sgf::TAG_PREFIX),
        // Another format's tag must not be taken for one that has a meaning here.
        _ if !is_own && !is_from_sgf && RESERVED.iter().any(|it| it.eq_ignore_ascii_case(key)) => {
            format!("Other{key}")
        }
        _ => key.replace(|mark: char| !mark.is_ascii_alphanumeric(), "_"),
    };
    let tags = details
        .tags
        .iter()
        .filter(|(key, _)| !key.is_empty() && key != "Result" && (is_own || !is_rating(key)));
    tags.map(|(key, value)| (name(key).chars().take(MAX_TAG_NAME).collect(), value.clone()))
        .collect()
}

pub(crate) fn write<G: Recorded>(record: &TypedRecord<G>, losses: &mut Losses) -> String {
    use Part::*;
    let details = &record.details;
    losses.details(details, &[Names, Date, Event, Site, Round, Title, Ratings, Tags]);
    losses.annotations(record, &[Comments, Marks, Scores, Variations]);
    let unclear =
        details.tags.iter().find(|(key, value)| key == "Result" && results::is_result(value));
    let unclear = unclear.filter(|_| record.ending.is_none());
    let result = unclear.map_or_else(|| result_text::<G>(record.ending), |(_, it)| it.to_owned());
    let is_chess_style = matches!(result.as_str(), "1-0" | "0-1");
    let winner = record
        .ending
        .and_then(|it| it.winner)
        .filter(|_| is_chess_style && !G::TRUSTS_CHESS_RESULTS);
    let termination =
        TERMINATIONS.iter().find(|it| Some(it.0) == record.ending.map(|it| it.manner));
    let (variant, fen) = match variant_starting::<G>(record.start()) {
        _ if G::VARIANTS.len() == 1 && variant_starting::<G>(record.start()).is_some() => {
            Default::default()
        }
        Some(variant) if variant != &G::VARIANTS[0] => (title_case(variant.name), String::new()),
        Some(_) => (title_case(G::TITLE), String::new()),
        None if G::VARIANTS.len() == 1 => (String::new(), G::fen(record.start())),
        None => (title_case(G::TITLE), G::fen(record.start())),
    };
    let or_unknown = |text: &str| if text.is_empty() { "?" } else { text }.to_owned();
    let date = if details.date.is_empty() {
        "????.??.??".to_owned()
    } else {
        date::dotted(&details.date, Some("??"))
    };
    let rating_tags = G::PGN_PLAYERS.map(|player| format!("{player}Elo"));
    let tags = [
        ("Event", or_unknown(&details.event)),
        ("Site", or_unknown(&details.site)),
        ("Date", date),
        ("Round", or_unknown(&details.round)),
        (G::PGN_PLAYERS[0], or_unknown(&details.players[Side::First])),
        (G::PGN_PLAYERS[1], or_unknown(&details.players[Side::Second])),
        ("Result", result.clone()),
        (&rating_tags[0], details.ratings[Side::First].clone()),
        (&rating_tags[1], details.ratings[Side::Second].clone()),
        ("Winner", winner.map_or("", |side| G::SIDES[side.index()].name).to_owned()),
        ("Termination", termination.map_or("", |it| it.2).to_owned()),
        ("Name", details.title.clone()),
        ("Variant", variant),
        ("Rules", if record.rules == G::PGN_RULES { String::new() } else { record.rules.clone() }),
        ("SetUp", if fen.is_empty() { "" } else { "1" }.to_owned()),
        ("FEN", fen),
    ];
    let others = other_tags(details);
    let is_replaced = |key: &str| {
        others
            .iter()
            .any(|(other, _)| other.eq_ignore_ascii_case(key) || is_rating(key) && is_rating(other))
    };
    let known = tags
        .iter()
        .filter(|(key, value)| !value.is_empty() && !is_replaced(key))
        .map(|(key, value)| (*key, value));
    let mut text = String::new();
    for (key, value) in known.chain(others.iter().map(|(key, value)| (key.as_str(), value))) {
        losses.when(value.contains(char::is_control), "line breaks in tags");
        let value = value.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " ");
        text += &format!("[{key} \"{value}\"]\n");
    }
    let mut width = LINE_WIDTH;
    let mut movetext = MovetextWriter { words: Vec::new(), needs_number: true, losses };
    movetext.add_line::<G>(
        record.moves(),
        &record.annotations,
        record.start(),
        G::mover(record.start()).index(),
    );
    for word in movetext.words.into_iter().chain([result]) {
        let fits = width + 1 + word.len() <= LINE_WIDTH;
        width = if fits { width + 1 } else { 0 } + word.len();
        text.push(if fits { ' ' } else { '\n' });
        text += &word;
    }
    text + "\n\n"
}
