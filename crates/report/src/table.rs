//! Rows of results, for the terminal, a spreadsheet or a page.

use std::collections::HashMap;
use std::fmt;

use maud::{Markup, Render, html};
use tetrarch_core::text::{inert, is_number};

use crate::sanitize;

/// On a page, a cell with more characters may be broken anywhere, to leave room for the numbers.
const MAX_UNBROKEN: usize = 16;

/// Labelled lines.
#[derive(Default)]
pub struct Facts(pub Vec<(&'static str, String)>);

impl Facts {
    /// Adds one below the others.
    pub fn add(&mut self, label: &'static str, value: String) {
        self.0.push((label, value));
    }
}

impl fmt::Display for Facts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(label, value)| writeln!(f, "{label:<9}{}", sanitize(value)))
    }
}

impl Render for Facts {
    fn render(&self) -> Markup {
        html! { dl { @for (label, value) in &self.0 { dt { (label) } dd { (sanitize(value)) } } } }
    }
}

/// Rows under headings, for a terminal, a page or a spreadsheet.
pub struct Table {
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
    /// On a page, where the cell in that row and column leads.
    pub links: HashMap<[usize; 2], String>,
}

impl Table {
    /// From its headings and its rows.
    pub fn new<const N: usize>(
        headings: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) -> Self {
        Self::with_columns(&headings, rows.into_iter().map(Vec::from))
    }

    /// Each row has a cell for each heading.
    pub fn with_columns(
        headings: &[impl AsRef<str>],
        rows: impl Iterator<Item = Vec<String>>,
    ) -> Self {
        Self {
            headings: headings.iter().map(|heading| sanitize(heading.as_ref())).collect(),
            rows: rows.map(|row| row.iter().map(|cell| sanitize(cell)).collect()).collect(),
            links: HashMap::new(),
        }
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    fn lines(&self) -> impl Iterator<Item = &Vec<String>> {
        [&self.headings].into_iter().chain(&self.rows)
    }

    /// Which columns are set to the right.
    fn numeric(&self) -> Vec<bool> {
        let is_numeric = |at: usize| {
            let numbers = self.rows.iter().filter(|row| is_number(&row[at])).count();
            2 * numbers >= self.rows.iter().filter(|row| !row[at].is_empty()).count().max(1)
        };
        (0..self.headings.len()).map(is_numeric).collect()
    }

    /// In which no cell can be taken for a formula.
    pub fn csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for line in self.lines() {
            writer
                .write_record(line.iter().map(|cell| inert(cell)))
                .expect("the rows are equally long");
        }
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes all that is written"))
            .into()
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_WIDTH: usize = 60;
        let width = |at: usize| {
            self.lines().map(|line| line[at].chars().count()).max().unwrap_or(0).min(MAX_WIDTH)
        };
        let columns: Vec<_> =
            (0..).zip(self.numeric()).map(|(at, is_numeric)| (width(at), is_numeric)).collect();
        let pad = |(cell, &(width, is_numeric)): (&String, &(usize, bool))| {
            if is_numeric { format!("{cell:>width$}  ") } else { format!("{cell:width$}  ") }
        };
        self.lines().try_for_each(|line| {
            writeln!(f, "{}", line.iter().zip(&columns).map(pad).collect::<String>().trim_end())
        })
    }
}

impl Render for Table {
    fn render(&self) -> Markup {
        let numeric = self.numeric();
        html! {
            .wide { table {
                thead { tr { @for (heading, &is_numeric) in self.headings.iter().zip(&numeric) { th.number[is_numeric] { (heading) } } } }
                tbody {
                    @for (row, cells) in self.rows.iter().enumerate() {
                        tr { @for (column, cell) in cells.iter().enumerate() {
                            td.number[numeric[column]].long[cell.chars().count() > MAX_UNBROKEN] {
                                @if let Some(link) = self.links.get(&[row, column]) { a href=(link) { (cell) } } @else { (cell) }
                            }
                        } }
                    }
                }
            } }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_numbers_stay_numbers() {
        let rows = [["=1+1", "+12"], ["-a,\"b\"", "-0.5"], ["<i>\u{1b}", ""]];
        let table = Table::new(["name", "Elo"], rows.map(|row| row.map(String::from)));
        assert_eq!(table.csv(), "name,Elo\n'=1+1,12\n\"'-a,\"\"b\"\"\",-0.5\n<i> ,\n");
        assert!(table.render().into_string().contains("&lt;i&gt;"));
        assert_eq!(table.to_string(), "name     Elo\n=1+1     +12\n-a,\"b\"  -0.5\n<i>\n");
    }
}
