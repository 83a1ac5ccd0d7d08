//! Games with alternating turns.

use std::marker::PhantomData;
use std::time::Duration;

use serde_json::Value;
use tetrarch_core::{
    Alternating, History, Notes, Outcome, Reason, RecordedMove, Result, Rulebook, Score, Seed,
    Staged,
};
use tetrarch_records::{Annotation, EndReason, Format, ReadItem, Reader, Record, Recorded};

use super::{ConfiguredGame, Finding, GameAdapter, GameProfile, StudyProfile, players};
use crate::call::Call;
use crate::replay::{Conclusion, GameReplay};
use crate::{AppState, study};

pub(super) struct AlternatingAdapter<G>(GameProfile, PhantomData<fn() -> G>);

impl<G: Recorded> AlternatingAdapter<G> {
    pub fn new() -> Self {
        let format = |format: &Format| [format.to_string(), format.extension().to_owned()];
        let study = StudyProfile {
            unit: G::SCALE.unit,
            mistake: G::SCALE.mistake,
            greatest: G::SCALE.greatest,
            formats: G::FORMATS.iter().filter(|it| **it != Format::Wthor).map(format).collect(),
            textbook: G::sketch(&G::start()).map(|_| G::ADJUSTABLE_PLAYER),
        };
        let profile = GameProfile {
            name: G::NAME,
            title: G::TITLE,
            sides: G::SIDES.map(|side| side.name),
            guide: G::GUIDE,
            players: players(G::LEVELS, G::PLAYERS.iter().map(|it| it.0).chain(["random"])),
            boards: G::VARIANTS.iter().map(|variant| variant.name).collect(),
            rules: G::RULES,
            has_teams: false,
            pace: 700,
            thinking: Duration::from_secs(1),
            study: Some(study),
        };
        Self(profile, PhantomData)
    }
}

fn notes<M>(annotation: &Annotation<M>) -> Notes {
    let comment = Some(annotation.comment.as_str()).filter(|text| !text.is_empty());
    let notes =
        [("comment", comment.map(Value::from)), ("score", annotation.score.map(Value::from))];
    notes.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
}

fn script<G: Recorded>(record: Record<G>) -> GameReplay {
    let step = |(number, step): (usize, &G::Move)| RecordedMove {
        seat: None,
        name: step.to_string(),
        notes: record.annotations.get(&number).map(notes),
    };
    let stage = Box::new(History::<G>::new(record.start().clone(), &[]));
    let mut script =
        GameReplay::new(stage, &record.rules, (1..).zip(record.moves()).map(step).collect());
    script.conclusion = record.ending.zip(record.result_text()).map(|(ending, text)| {
        let outcome = match ending.lead() {
            Some(lead) => Outcome { winner: ending.winner, score: Score::from_units(lead) },
            None => ending.winner.map_or(Outcome::DRAW, Outcome::won_by),
        };
        let forfeit = match ending.manner {
            EndReason::Resigned => Some(Reason::Resigned),
            EndReason::Time => Some(Reason::Time),
            EndReason::Forfeit => Some(Reason::Illegal),
            _ => None,
        };
        Conclusion { outcome, forfeit, text }
    });
    let details = record.details;
    script.players = details.players;
    script.facts = vec![("Event", details.event), ("Site", details.site), ("Date", details.date)];
    script
}

impl<G: Recorded> GameAdapter for AlternatingAdapter<G> {
    fn profile(&self) -> &GameProfile {
        &self.0
    }

    fn configured(&self, rules: Option<&str>, board: Option<&str>) -> Result<ConfiguredGame> {
        let rulebook = Alternating::<G>::default().under_rules(rules.unwrap_or(G::RULES[0]))?;
        let rulebook = rulebook.in_variant(board.unwrap_or(G::VARIANTS[0].name))?;
        let start = Some(rulebook.parse_setup("")?);
        Ok(ConfiguredGame { rulebook: Box::new(rulebook), start, is_map: false })
    }

    fn stage(&self, rules: &str, setup: &str, _: Seed) -> Result<Box<dyn Staged>> {
        Ok(Box::new(Alternating::<G>::default().under_rules(rules)?.parse_opening(setup)?))
    }

    fn read<'a>(&self, bytes: &'a [u8]) -> Result<Box<dyn Iterator<Item = Finding> + 'a>> {
        Ok(Box::new(Reader::<G>::new(bytes, None).map(|found| match found {
            ReadItem::Game(record) => Ok(script(record)),
            ReadItem::Damaged(_, error) | ReadItem::Unsupported(_, error) => Err(error.to_string()),
            ReadItem::Note(note) => Err(note),
        })))
    }

    fn study(&self, app: &AppState, verb: &str, arguments: Value, call: &Call) -> Result<Value> {
        study::answer::<G>(app, &self.0, verb, arguments, call)
    }
}
