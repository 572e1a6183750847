//! What the students' pages and the staff's report share.

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde::Serialize;

use super::marks::rounded;
use crate::error::{Blame, Result};
use crate::observer;

/// Writes points as people do: `6`, `4.5`, `0.33`.
pub fn format_points(points: f64) -> String {
    rounded(points).to_string()
}

/// Fills in a template. `notes` are about the machine, and are said wherever marks are read.
pub fn render(template: &str, content: &impl Serialize, notes: &[String]) -> Result<String> {
    let mut templates = Environment::new();
    templates.set_undefined_behavior(UndefinedBehavior::Strict);
    templates.add_global("style", observer::STYLE);
    templates.add_global("notes", notes.to_vec());
    templates.add_filter("figure", format_points);
    // The ending `.html` turns escaping on.
    let page = templates.render_named_str("page.html", template, Serde(content));
    page.blame_machine("cannot make a page")
}
