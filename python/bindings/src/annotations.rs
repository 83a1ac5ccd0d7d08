//! A record's comments, marks and variations, in both directions.

use std::collections::BTreeMap;

use pyo3::prelude::*;
use tetrarch_core::{Annotation, Annotations, Variation};

pub(crate) type AnnotationTree = BTreeMap<usize, AnnotationFields>;

/// The fields of Python's `Annotation`.
#[derive(FromPyObject, IntoPyObject)]
pub(crate) struct AnnotationFields {
    comment: String,
    marks: Vec<u8>,
    score: Option<f64>,
    seconds: Option<f64>,
    properties: Vec<(String, String)>,
    variations: Vec<VariationFields>,
}

/// The fields of Python's `Variation`.
#[derive(FromPyObject, IntoPyObject)]
struct VariationFields {
    moves: Vec<String>,
    annotations: AnnotationTree,
}

pub(crate) fn to_python(annotations: &Annotations) -> AnnotationTree {
    let variation = |line: &Variation| VariationFields {
        moves: line.moves.clone(),
        annotations: to_python(&line.annotations),
    };
    let fields = |annotation: &Annotation| AnnotationFields {
        comment: annotation.comment.clone(),
        marks: annotation.marks.clone(),
        score: annotation.score,
        seconds: annotation.seconds,
        properties: annotation.properties.clone(),
        variations: annotation.variations.iter().map(variation).collect(),
    };
    annotations.iter().map(|(&number, annotation)| (number, fields(annotation))).collect()
}

pub(crate) fn from_python(tree: &AnnotationTree) -> Annotations {
    let variation = |line: &VariationFields| Variation {
        moves: line.moves.clone(),
        annotations: from_python(&line.annotations),
    };
    let annotation = |fields: &AnnotationFields| Annotation {
        comment: fields.comment.clone(),
        marks: fields.marks.clone(),
        score: fields.score,
        seconds: fields.seconds,
        properties: fields.properties.clone(),
        variations: fields.variations.iter().map(variation).collect(),
    };
    tree.iter().map(|(&number, fields)| (number, annotation(fields))).collect()
}
