//! A record's tree as a flat list, which JSON holds however deep the variations go.

use serde::{Deserialize, Serialize};
use tetrarch_app::GameEntry;
use tetrarch_core::{Annotation, Annotations, Error, GameRecord, Result, Variation};

use super::about::About;
use super::line::{MAX_PLIES, StudyLine, StudyPlace, Walk, too_long};

const MAX_NODES: usize = 20_000;

/// What is said of a move.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Remarks {
    #[serde(skip_serializing_if = "String::is_empty")]
    comment: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    marks: Vec<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seconds: Option<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    properties: Vec<(String, String)>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Node {
    /// The index of an earlier node. The root has no use for it, or for a move.
    parent: usize,
    r#move: String,
    #[serde(flatten)]
    remarks: Remarks,
    /// What is said before the variation that this move begins.
    #[serde(skip_serializing_if = "Option::is_none")]
    preamble: Option<Remarks>,
}

/// A whole study.
#[derive(Serialize, Deserialize)]
pub(crate) struct StudyTree {
    rules: Option<String>,
    /// A position, or a variant's name.
    start: Option<String>,
    /// The root comes first. A node's first child goes on with its line.
    nodes: Vec<Node>,
    /// The node at which a real game ended. All its children are variations.
    end: Option<usize>,
    #[serde(default)]
    about: About,
}

impl Remarks {
    fn of(annotation: &Annotation) -> Self {
        Self {
            comment: annotation.comment.clone(),
            marks: annotation.marks.clone(),
            score: annotation.score,
            seconds: annotation.seconds,
            properties: annotation.properties.clone(),
        }
    }

    fn with_variations(self, variations: Vec<Variation>) -> Annotation {
        let Self { comment, marks, score, seconds, properties } = self;
        Annotation { comment, marks, score, seconds, properties, variations }
    }
}

impl Node {
    /// Only a variation has a place for a preamble, so elsewhere it joins the move's own remarks.
    fn remarks_with_preamble(&self) -> Remarks {
        let mut remarks = self.remarks.clone();
        if let Some(preamble) = &self.preamble {
            remarks.comment = format!("{} {}", preamble.comment, remarks.comment).trim().to_owned();
            remarks.marks.extend(&preamble.marks);
            remarks.properties.extend(preamble.properties.iter().cloned());
        }
        remarks
    }
}

fn annotate(annotations: &mut Annotations, number: usize, annotation: Annotation) {
    if annotation != Annotation::default() {
        annotations.insert(number, annotation);
    }
}

/// Adds a line after the node `from`, and returns its variations, each with the node that it follows.
fn add_line<'a>(
    nodes: &mut Vec<Node>,
    from: usize,
    moves: &[String],
    annotations: &'a Annotations,
) -> Vec<(usize, &'a Variation)> {
    let mut branches = Vec::new();
    let mut parent = from;
    for number in 1..=moves.len() + 1 {
        let annotation = annotations.get(&number);
        branches.extend(annotation.iter().flat_map(|it| &it.variations).map(|it| (parent, it)));
        if let Some(name) = moves.get(number - 1) {
            let remarks = annotation.map(Remarks::of).unwrap_or_default();
            nodes.push(Node { parent, r#move: name.clone(), remarks, preamble: None });
            parent = nodes.len() - 1;
        }
    }
    branches
}

impl StudyTree {
    pub fn of(game: &GameEntry, record: &GameRecord) -> Result<Self> {
        let remarks = record.annotations.get(&0).map(Remarks::of).unwrap_or_default();
        let mut nodes = vec![Node { remarks, ..Node::default() }];
        let moves = Vec::from_iter(record.moves.iter().map(|played| played.name.clone()));
        let mut branches = add_line(&mut nodes, 0, &moves, &record.annotations);
        let has_players = record.details.players.iter().any(|name| !name.is_empty());
        let is_real = record.result.is_finished()
            || (has_players && !moves.is_empty())
            || branches.iter().any(|&(from, _)| from == moves.len());
        while !branches.is_empty() {
            for (from, variation) in std::mem::take(&mut branches) {
                let head = nodes.len();
                let Variation { moves, annotations } = variation;
                branches.extend(add_line(&mut nodes, from, moves, annotations));
                if let Some(node) = nodes.get_mut(head) {
                    node.preamble = annotations.get(&0).map(Remarks::of);
                }
            }
        }
        let tree = Self {
            rules: Some(record.rules.clone()),
            start: Some(game.start_of(record)?.position()),
            nodes,
            end: is_real.then_some(moves.len()),
            about: About::of(game, record),
        };
        tree.children()?;
        Ok(tree)
    }

    /// Each node's children. Fails unless the nodes form a tree of a size that the page can study.
    fn children(&self) -> Result<Vec<Vec<usize>>> {
        if !(1..=MAX_NODES).contains(&self.nodes.len()) {
            return Err(Error::input(format!(
                "a study holds up to {MAX_NODES} positions, variations included"
            )));
        }
        let mut children = vec![Vec::new(); self.nodes.len()];
        let mut plies = vec![0];
        for (index, node) in self.nodes.iter().enumerate().skip(1) {
            let before =
                plies.get(node.parent).ok_or_else(|| Error::input("the moves form no tree"))?;
            let ply = before + 1;
            if ply > MAX_PLIES {
                return Err(too_long());
            }
            plies.push(ply);
            children[node.parent].push(index);
        }
        Ok(children)
    }

    fn line(&self, moves: Vec<String>) -> StudyLine {
        StudyLine { rules: self.rules.clone(), start: self.start.clone(), moves, from: 0 }
    }

    /// Checks every move, and gives the frame of each node.
    pub(super) fn walk(&self, game: &GameEntry) -> Result<Walk> {
        let children = self.children()?;
        let start = game.start_of(&self.line(Vec::new()).record(game)?)?;
        let layout = start.layout();
        let mut places = vec![(0, StudyPlace::of(game, &*start, None))];
        let mut pending = vec![(0, start)];
        while let Some((parent, before)) = pending.pop() {
            for &index in &children[parent] {
                let name = &self.nodes[index].r#move;
                let mut state = before.duplicate();
                let [played] = <[_; 1]>::try_from(state.play_text(name)?)
                    .map_err(|_| Error::input("a node of a study has exactly one move"))?;
                places.push((index, StudyPlace::of(game, &*state, Some(played.name))));
                pending.push((index, state));
            }
        }
        places.sort_by_key(|&(index, _)| index);
        Ok(Walk { layout, places: places.into_iter().map(|(_, place)| place).collect() })
    }

    /// The line that goes on from `head`, or the main line if that is the root.
    /// It takes its variations from `built`, where each lies under its first node.
    fn line_from(
        &self,
        head: usize,
        children: &[Vec<usize>],
        built: &mut [Option<Variation>],
    ) -> Variation {
        let mut take = |heads: &[usize]| -> Vec<Variation> {
            heads.iter().filter_map(|&head| built[head].take()).collect()
        };
        let mut line = Variation::new(Vec::new());
        let first = &self.nodes[head];
        if head > 0 {
            line.moves.push(first.r#move.clone());
            let preamble = first.preamble.clone().unwrap_or_default();
            annotate(&mut line.annotations, 0, preamble.with_variations(Vec::new()));
        }
        let annotation = first.remarks.clone().with_variations(Vec::new());
        annotate(&mut line.annotations, line.moves.len(), annotation);
        let mut at = head;
        while let Some((&next, others)) = children[at].split_first() {
            let number = line.moves.len() + 1;
            if self.end == Some(at) {
                let continuations = Remarks::default().with_variations(take(&children[at]));
                annotate(&mut line.annotations, number, continuations);
                break;
            }
            let node = &self.nodes[next];
            line.moves.push(node.r#move.clone());
            let annotation = node.remarks_with_preamble().with_variations(take(others));
            annotate(&mut line.annotations, number, annotation);
            at = next;
        }
        line
    }

    /// Its record, and whether that lacks the result, because the main line is no longer the game.
    pub fn into_record(mut self, game: &GameEntry) -> Result<(GameRecord, bool)> {
        let children = self.children()?;
        // Once the game itself has become a variation, its continuation is simply more of that.
        let mut main_line = std::iter::successors(Some(0), |&at| children[at].first().copied());
        self.end = self.end.filter(|&end| main_line.any(|at| at == end));
        let mut built = vec![None; self.nodes.len()];
        // Backwards, so that a line's variations are ready before it is.
        for (head, node) in self.nodes.iter().enumerate().skip(1).rev() {
            if children[node.parent][0] != head || self.end == Some(node.parent) {
                built[head] = Some(self.line_from(head, &children, &mut built));
            }
        }
        let main = self.line_from(0, &children, &mut built);
        let mut record = self.line(main.moves).record(game)?;
        let is_the_game = self.end.is_some();
        record.result = match &self.about.result {
            Some(stated) if is_the_game => stated.result(),
            _ => game.check(&record)?.result,
        };
        let lacks_result = self.about.result.is_some() && !is_the_game;
        record.annotations = main.annotations;
        record.details = self.about.into_details(game);
        Ok((record, lacks_result))
    }
}
