//! Keeping count of what a format cannot hold.

use std::collections::BTreeSet;

use tetrarch_core::{Details, Game};

use crate::{Format, TypedRecord};

/// A part of a record that some formats hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Part {
    Names,
    Date,
    Event,
    Site,
    Round,
    Title,
    Comments,
    Variations,
    Scores,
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
        if is_lost {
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
            (Part::Date, &details.date, "dates"),
            (Part::Event, &details.event, "events"),
            (Part::Site, &details.site, "sites"),
            (Part::Round, &details.round, "rounds"),
            (Part::Title, &details.title, "titles"),
        ] {
            self.when(!text.is_empty() && !held.contains(&part), name);
        }
        if !self.is_at_home(details) {
            let name = |key: &str| match key {
                "DT" | "Date" => "times of day".to_owned(),
                key => format!("the tag {}", key.chars().take(40).collect::<String>()),
            };
            self.lost.extend(details.tags.iter().map(|(key, _)| name(key)));
        }
    }

    pub fn annotations<G: Game>(&mut self, record: &TypedRecord<G>, held: &[Part]) {
        for annotation in record.annotations.values() {
            for (part, is_there, name) in [
                (Part::Comments, !annotation.comment.is_empty(), "comments"),
                (
                    Part::Variations,
                    !annotation.variations.first().map_or(&[][..], |it| &it.moves[..]).is_empty(),
                    "variations",
                ),
                (
                    Part::Scores,
                    annotation.score.or(annotation.seconds).is_some(),
                    "scores and times of moves",
                ),
            ] {
                self.when(is_there && !held.contains(&part), name);
            }
        }
    }
}
