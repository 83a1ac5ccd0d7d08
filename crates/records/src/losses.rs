//! Keeping count of what a format cannot hold.

use std::collections::BTreeSet;

use tetrarch_core::{Annotations, Details, Game, Side};

use crate::{Format, TypedRecord};

/// A part of a record that some formats hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Names,
    Ratings,
    Date,
    Event,
    Site,
    Round,
    Title,
    /// The tags of every format.
    Tags,
    Comments,
    Marks,
    Properties,
    Variations,
    Scores,
}

/// Whether a tag is a player's rating, which has a field of its own too.
pub(crate) fn is_rating(key: &str) -> bool {
    let key = key.to_lowercase();
    let colour = key.strip_suffix("elo").or(key.strip_suffix("rating"));
    matches!(colour, Some("black" | "white" | "p1" | "p2"))
        || ["br", "wr", "rb", "rw"].contains(&key.as_str())
}

/// What one game loses.
pub(crate) struct Losses {
    format: Format,
    pub lost: BTreeSet<String>,
}

impl Losses {
    pub fn new(format: Format) -> Self {
        Self { format, lost: BTreeSet::new() }
    }

    pub fn when(&mut self, is_lost: bool, what: &str) {
        if is_lost && !self.lost.contains(what) {
            self.lost.insert(what.to_owned());
        }
    }

    fn is_at_home(&self, details: &Details) -> bool {
        details.format.is_some_and(|origin| self.format.shares_tags_with(origin))
    }

    /// The other tags, if they are this format's.
    pub fn own_tags<'a>(
        &self,
        details: &'a Details,
    ) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let tags = if self.is_at_home(details) { &details.tags[..] } else { &[] };
        tags.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// `tags` and then the format's other ones, which replace any of the same name.
    pub fn with_own_tags<'a>(
        &self,
        details: &'a Details,
        tags: &[(&'a str, &'a str)],
    ) -> Vec<(&'a str, &'a str)> {
        let is_replaced =
            |key: &str| self.own_tags(details).any(|(own, _)| own.eq_ignore_ascii_case(key));
        let given =
            tags.iter().copied().filter(|(key, value)| !value.is_empty() && !is_replaced(key));
        given.chain(self.own_tags(details)).collect()
    }

    pub fn details(&mut self, details: &Details, held: &[Part]) {
        let [first, second] = &details.players.0;
        for (part, text, name) in [
            (Part::Names, first, "names"),
            (Part::Names, second, "names"),
            (Part::Ratings, &details.ratings[Side::First], "ratings"),
            (Part::Ratings, &details.ratings[Side::Second], "ratings"),
            (Part::Date, &details.date, "dates"),
            (Part::Event, &details.event, "events"),
            (Part::Site, &details.site, "sites"),
            (Part::Round, &details.round, "rounds"),
            (Part::Title, &details.title, "titles"),
        ] {
            self.when(!text.is_empty() && !held.contains(&part), name);
        }
        if !self.is_at_home(details) && !held.contains(&Part::Tags) {
            let name = |key: &str| match key {
                "DT" | "Date" => "times of day".to_owned(),
                key => format!("the tag {}", key.chars().take(40).collect::<String>()),
            };
            self.lost.extend(
                details.tags.iter().filter(|(key, _)| !is_rating(key)).map(|(key, _)| name(key)),
            );
        }
    }

    pub fn annotations<G: Game>(&mut self, record: &TypedRecord<G>, held: &[Part]) {
        self.line_annotations(&record.annotations, held);
    }

    fn line_annotations<M>(&mut self, annotations: &Annotations<M>, held: &[Part]) {
        for annotation in annotations.values() {
            for (part, is_there, name) in [
                (Part::Comments, !annotation.comment.is_empty(), "comments"),
                (Part::Marks, !annotation.marks.is_empty(), "marks"),
                (Part::Properties, !annotation.properties.is_empty(), "properties of moves"),
                (Part::Variations, !annotation.variations.is_empty(), "variations"),
                (
                    Part::Scores,
                    annotation.score.or(annotation.seconds).is_some(),
                    "scores and times of moves",
                ),
            ] {
                self.when(is_there && !held.contains(&part), name);
            }
            for variation in
                annotation.variations.iter().filter(|_| held.contains(&Part::Variations))
            {
                self.line_annotations(&variation.annotations, held);
            }
        }
    }
}
