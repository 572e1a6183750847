//! Gradescope's list of who made each submission.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use yaml_rust2::{Yaml, YamlLoader};

use super::Student;
use crate::error::{Blame, Error, Result};

pub const METADATA: &str = "submission_metadata.yml";

/// By the name of the submission's folder. A student with no `:sid` goes by email address.
pub fn submitters(path: &Path) -> Result<HashMap<String, Vec<Student>>> {
    let doing = format!("cannot read {METADATA}");
    // It holds every autograder's output, and so may be past the limit for what users write.
    let bytes = fs::read(path).blame_input(&doing)?;
    let (yaml, _) = crate::text::decode_loosely(&bytes);
    let documents = YamlLoader::load_from_str(&yaml).blame_input(&doing)?;
    let submissions = documents.first().and_then(Yaml::as_hash);
    let submissions =
        submissions.ok_or_else(|| Error::input(format!("{doing}: it lists no submissions")))?;
    let student = |it: &Yaml| {
        let name = word(&it[":name"]);
        let id = word(&it[":sid"]).or(word(&it[":email"])).or(name.clone())?;
        let name = name.unwrap_or(id.clone());
        Some(Student { id, name })
    };
    let submission = |(folder, details): (&Yaml, &Yaml)| {
        let students = details[":submitters"].as_vec()?.iter().filter_map(student);
        Some((word(folder)?, students.collect()))
    };
    Ok(submissions.iter().filter_map(submission).collect())
}

fn word(value: &Yaml) -> Option<String> {
    let word = match value {
        Yaml::String(word) | Yaml::Real(word) => word.trim().to_owned(),
        Yaml::Integer(number) => number.to_string(),
        _ => return None,
    };
    Some(word).filter(|it| !it.is_empty())
}
