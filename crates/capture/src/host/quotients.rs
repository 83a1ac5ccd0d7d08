//! Finding code that works only where `/` rounds whole numbers down, as Python 2's does.

use std::collections::HashMap;

use super::tokens::{Line, is_word, nesting};

/// Calls that take whole numbers only.
const COUNTING_CALLS: [&str; 3] = ["range", "hasWall", "hasFood"];

/// A variable, or with `true` an attribute or what a method returns.
type Name<'a> = (bool, &'a str);

/// What Python 3 makes a fraction of, in a value.
#[derive(Clone, Default)]
struct Fractions {
    itself: bool,
    /// For a tuple or a list.
    items: Vec<bool>,
}

#[derive(Default)]
struct Values<'a>(HashMap<Name<'a>, Fractions>);

/// Whether a quotient reaches `range`, or an index of the walls.
pub(super) fn are_used_as_integers(lines: &[Line]) -> bool {
    let (mut values, mut method) = (Values::default(), "");
    // An attribute may be set below the method that uses it, so the first pass only collects.
    for is_second_pass in [false, true] {
        for Line { tokens, .. } in lines {
            if is_second_pass && integer_places(tokens).any(|it| values.is_fraction(it)) {
                return true;
            }
            let (name, value) = match &tokens[..] {
                ["def", name, ..] => {
                    values.0.retain(|&(is_attribute, _), _| is_attribute);
                    method = name;
                    continue;
                }
                [name, "=", value @ ..] | [name, ".", "extend", "(", value @ .., ")"] => {
                    ((false, *name), value)
                }
                ["self", ".", name, "=", value @ ..] => ((true, *name), value),
                ["return", value @ ..] => ((true, method), value),
                _ => continue,
            };
            values.0.insert(name, values.of(value));
        }
    }
    false
}

/// The contents of each pair of brackets that must hold whole numbers.
fn integer_places<'a>(tokens: &'a [&'a str]) -> impl Iterator<Item = &'a [&'a str]> {
    (1..tokens.len()).filter(|&open| nesting(tokens[open]) > 0).filter_map(|open| {
        let close = open + group_length(&tokens[open..]) - 1;
        let inside = tokens.get(open + 1..close)?;
        // A single index may be a dictionary's key, which can be a fraction.
        let is_grid = tokens[open] == "["
            && tokens.get(close + 1) == Some(&"[")
            && !inside.contains(&",")
            && tokens[open - 1].to_lowercase().contains("wall");
        (is_grid || COUNTING_CALLS.contains(&tokens[open - 1])).then_some(inside)
    })
}

/// The tokens from an opening bracket to its closing one.
fn group_length(tokens: &[&str]) -> usize {
    let mut depth = 0;
    let closes = |token: &&str| {
        depth += nesting(token);
        depth <= 0
    };
    tokens.iter().position(closes).map_or(tokens.len(), |last| last + 1)
}

/// The parts between its outermost commas.
fn items<'a>(expression: &'a [&'a str]) -> Vec<&'a [&'a str]> {
    let mut depth = 0;
    let separates = |token: &&str| {
        depth += nesting(token);
        depth == 0 && *token == ","
    };
    expression.split(separates).collect()
}

impl Values<'_> {
    fn of(&self, expression: &[&str]) -> Fractions {
        let is_one_group = |tokens: &[&str]| group_length(tokens) == tokens.len();
        let known = |name| self.0.get(&name).cloned().unwrap_or_default();
        match expression {
            [name] => known((false, *name)),
            ["self", ".", name, call @ ..] if is_one_group(call) && call.first() != Some(&"[") => {
                known((true, *name))
            }
            ["(" | "[", inside @ .., _] if is_one_group(expression) => self.of_items(inside),
            _ => self.of_items(expression),
        }
    }

    fn of_items(&self, expression: &[&str]) -> Fractions {
        match &items(expression)[..] {
            [only] => Fractions {
                itself: !only.contains(&"for") && self.is_fraction(only),
                items: Vec::new(),
            },
            several => Fractions {
                itself: false,
                items: several.iter().map(|it| self.is_fraction(it)).collect(),
            },
        }
    }

    fn is_fraction(&self, expression: &[&str]) -> bool {
        let mut at = 0;
        while let Some(&token) = expression.get(at) {
            let before = at.checked_sub(1).map_or("", |it| expression[it]);
            // A call such as `int` may round its argument.
            if nesting(token) > 0 && (token != "(" || is_word(before) || nesting(before) < 0) {
                at += group_length(&expression[at..]);
                continue;
            }
            at += 1;
            let holds_one = |value: &Fractions| match expression[at..] {
                ["[", index, "]", ..] => {
                    index.parse().is_ok_and(|it: usize| value.items.get(it) == Some(&true))
                }
                _ => value.itself,
            };
            if token == "/" || self.0.get(&(before == ".", token)).is_some_and(holds_one) {
                return true;
            }
        }
        false
    }
}
