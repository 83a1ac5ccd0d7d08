//! Writing SGF.

use tetrarch_core::{Annotation, Annotations, Details, Side, Variation};

use super::properties::{COLOURS, GLYPH, MARKS, REASONS, SECONDS, TAG, TAG_PREFIX, is_property};
use super::setup;
use crate::losses::{Losses, Part, is_rating};
use crate::{FileResult, Format, Recorded, TypedRecord};

const MOVES_ON_A_LINE: usize = 8;
/// Those that say what the game is, and so cannot come from another format's tags.
const STRUCTURAL: [&str; 12] =
    ["B", "W", "C", "GM", "FF", "CA", "SZ", "SU", "AB", "AW", "AE", "PL"];

/// A node's properties. One may stand only once in it, with all its values.
fn properties<'a>(values: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let mut text = String::new();
    let mut last_key = "";
    for (key, value) in values {
        // Within a value, an opening parenthesis could be taken for the next game's.
        let escaped = value
            .replace('\\', "\\\\")
            .replace(']', "\\]")
            .replace("(;", "(\\;")
            .replace('\0', " ");
        text.extend([if key == last_key { "" } else { key }, "[", &escaped, "]"]);
        last_key = key;
    }
    text
}

fn result_text(ending: FileResult, losses: &mut Losses) -> String {
    let Some(winner) = ending.winner else { return "0".to_owned() };
    let reason =
        REASONS.iter().find(|(manner, _)| *manner == ending.manner).map(|it| it.1.to_owned());
    losses.when(reason.is_some() && ending.margin.is_some(), "margins of unfinished games");
    let how = reason.or(ending.margin.map(|margin| margin.to_string())).unwrap_or_default();
    format!("{}+{how}", COLOURS[winner.index()])
}

fn annotation_text<M>(annotation: &Annotation<M>, mover: Side) -> String {
    let mut values = Vec::new();
    for (index, &code) in annotation.marks.iter().enumerate() {
        // The standard allows a move one mark.
        values.push(match MARKS.get(usize::from(code).wrapping_sub(1)) {
            Some(&(key, value)) if index == 0 => (key, value.to_owned()),
            _ => (GLYPH, code.to_string()),
        });
    }
    let lead = annotation.score.map(|score| if mover == Side::First { score } else { 0.0 - score });
    values.extend(lead.map(|lead| ("V", lead.to_string())));
    values.extend(annotation.seconds.map(|seconds| (SECONDS, seconds.to_string())));
    let is_name = |key: &str| {
        key.starts_with(char::is_alphabetic)
            && key.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
            && !matches!(key, "B" | "W")
    };
    values.extend(
        annotation
            .properties
            .iter()
            .filter(|(key, _)| is_name(key))
            .map(|(key, value)| (key.as_str(), value.clone())),
    );
    values.extend((!annotation.comment.is_empty()).then(|| ("C", annotation.comment.clone())));
    properties(values.iter().map(|(key, value)| (*key, value.as_str())))
}

struct TreeWriter {
    text: String,
    /// Whether squares are spelt as letter pairs.
    has_pairs: bool,
}

impl TreeWriter {
    fn move_name<G: Recorded>(&self, step: G::Move) -> String {
        match step.to_string() {
            _ if Some(step) == G::PASS && self.has_pairs => String::new(),
            _ if Some(step) == G::PASS && G::FORMATS.contains(&Format::SgfSquares) => {
                "PA".to_owned()
            }
            name if self.has_pairs => setup::letter_pair(&name),
            name => name.replace('x', ":"),
        }
    }

    fn add_variations<G: Recorded>(
        &mut self,
        lines: &[Variation<G::Move>],
        position: &G::Position,
    ) {
        for line in lines {
            self.text += "\n(";
            if let Some(preamble) = line.annotations.get(&0) {
                self.text.extend([";", &annotation_text(preamble, G::mover(position))]);
            }
            self.add_line::<G>(&line.moves, &line.annotations, position);
            self.text.push(')');
        }
    }

    fn add_line<G: Recorded>(
        &mut self,
        moves: &[G::Move],
        annotations: &Annotations<G::Move>,
        start: &G::Position,
    ) {
        let variations =
            |number: usize| annotations.get(&number).map_or(&[][..], |it| &it.variations);
        let mut position = start.clone();
        let mut branches = Vec::new();
        for (number, &step) in (1..).zip(moves) {
            let annotation = annotations.get(&number);
            if !variations(number).is_empty() {
                self.text.push('(');
                branches.push((variations(number), position.clone()));
            }
            // The spelling with letter pairs leaves out a pass, unless something would be lost with it.
            let name = self.move_name::<G>(step);
            if !name.is_empty() || annotation.is_some() || number == moves.len() {
                let mover = G::mover(&position);
                self.text.extend([";", COLOURS[mover.index()], "[", &name, "]"]);
                self.text.extend(annotation.map(|annotation| annotation_text(annotation, mover)));
            }
            let has_comment = annotation.is_some_and(|it| !it.comment.is_empty());
            if number < moves.len() && (number % MOVES_ON_A_LINE == 0 || has_comment) {
                self.text.push('\n');
            }
            position = G::play(&position, step);
        }
        // An empty first branch keeps the lines that go on from the end out of the main line.
        if !variations(moves.len() + 1).is_empty() {
            self.text += "(;";
            branches.push((variations(moves.len() + 1), position));
        }
        for (lines, position) in branches.into_iter().rev() {
            self.text.push(')');
            self.add_variations::<G>(lines, &position);
        }
    }
}

/// The tags that have no field of their own, from any format, as properties.
fn other_properties(details: &Details) -> Vec<(&str, String)> {
    let is_own = details.format.is_some_and(|format| Format::Sgf.shares_tags_with(format));
    let mut values = Vec::new();
    for (key, value) in details.tags.iter().filter(|(key, _)| !is_rating(key)) {
        let own = if is_own { Some(key.as_str()) } else { key.strip_prefix(TAG_PREFIX) };
        values.push(match own.filter(|key| is_property(key) && !STRUCTURAL.contains(key)) {
            Some(key) => (key, value.clone()),
            None => (TAG, format!("{}:{value}", key.replace(':', "_"))),
        });
    }
    values.sort_by_key(|(key, _)| *key == TAG);
    values
}

pub(crate) fn write<G: Recorded>(
    record: &TypedRecord<G>,
    format: Format,
    losses: &mut Losses,
) -> String {
    use Part::*;
    let details = &record.details;
    losses.details(details, &[Names, Ratings, Date, Event, Site, Round, Title, Tags]);
    losses.annotations(record, &[Comments, Marks, Properties, Scores, Variations]);
    let has_pairs = format == Format::Sgf && G::FORMATS.contains(&Format::SgfSquares);
    let result = record.ending.map(|ending| result_text(ending, losses)).unwrap_or_default();
    let known = [
        ("GN", details.title.as_str()),
        ("EV", &details.event),
        ("RO", &details.round),
        ("PC", &details.site),
        ("DT", &details.date),
        ("PB", &details.players[Side::First]),
        ("PW", &details.players[Side::Second]),
        ("BR", &details.ratings[Side::First]),
        ("WR", &details.ratings[Side::Second]),
        ("RU", if record.rules == G::RULES[0] { "" } else { &record.rules }),
        ("RE", &result),
    ];
    let mut others = other_properties(details);
    others.retain(|(key, _)| *key != "RE" || result.is_empty());
    // A file's own spelling, such as that of a date with its time, replaces ours.
    let known = known
        .into_iter()
        .filter(|(key, value)| !value.is_empty() && others.iter().all(|(other, _)| other != key));
    let mut text = format!(
        "(;FF[4]GM[{}]CA[UTF-8]{}\n",
        G::SGF_GAME,
        setup::write::<G>(record.start(), has_pairs)
    );
    text += &properties(known.chain(others.iter().map(|(key, value)| (*key, value.as_str()))));
    text.extend(
        record
            .annotations
            .get(&0)
            .map(|preamble| annotation_text(preamble, G::mover(record.start()))),
    );
    let mut tree = TreeWriter { text: text + "\n", has_pairs };
    tree.add_line::<G>(record.moves(), &record.annotations, record.start());
    tree.text + ")\n"
}
