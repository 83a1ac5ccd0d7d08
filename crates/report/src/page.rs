//! One HTML page that needs no other file, and runs no script.

use maud::{DOCTYPE, Markup, PreEscaped, Render, html};

use crate::{Facts, Plot, sanitize};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

/// A report with a verdict, facts and sections.
pub struct Page {
    title: String,
    parts: Vec<Markup>,
}

impl Page {
    /// One with no sections yet.
    pub fn new(game: &str, title: String, verdict: &str, facts: &Facts) -> Self {
        let title = sanitize(&title);
        let header = html! {
            header { p.game { "Tetrarch · " (game) } h1 { (title) } p.verdict { (sanitize(verdict)) } (facts) }
        };
        Self { title, parts: vec![header] }
    }

    /// Adds a section. An empty `remark` is left out.
    pub fn section(&mut self, heading: &str, remark: &str, content: impl Render) {
        self.parts.push(html! { section { h2 { (heading) } @if !remark.is_empty() { p { (remark) } } (content) } });
    }

    /// A section, unless there is no plot for it.
    pub fn plots(&mut self, heading: &str, remark: &str, plots: impl IntoIterator<Item = Plot>) {
        let plots: Vec<_> = plots.into_iter().collect();
        if !plots.is_empty() {
            self.section(heading, remark, html! { .plots { @for plot in &plots { (plot) } } });
        }
    }

    /// Its HTML.
    pub fn finish(self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="generator" content="Tetrarch";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { (self.title) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body { main { @for part in &self.parts { (part) } } }
            }
        };
        page.into_string() + "\n"
    }
}
