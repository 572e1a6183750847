//! Better tips than clap's own, for the slips that newcomers make.

use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};

use crate::text;

/// Flags of `check` and `duel`, and what a configuration has in their place.
const KEYS: [(&str, &str); 8] = [
    ("--call-seconds", r#""limits": {"call_seconds": …}"#),
    ("--load-seconds", r#""limits": {"load_seconds": …}"#),
    ("--memory-mb", r#""limits": {"memory_mb": …}"#),
    ("--game", r#""game""#),
    ("--option", r#""options""#),
    ("--games", r#""rounds" or "max_games""#),
    ("--max-games", r#""max_games""#),
    ("--rounds", r#""rounds""#),
];

/// Returns the error with a better tip. `first` is the first argument.
pub fn improve(mut error: clap::Error, first: &str) -> clap::Error {
    let Some(tip) = tip(&error, first) else {
        return error;
    };
    // The usage line would show the flag that clap had guessed.
    for guess in [
        ContextKind::SuggestedArg,
        ContextKind::SuggestedSubcommand,
        ContextKind::Usage,
    ] {
        error.remove(guess);
    }
    error.insert(
        ContextKind::Suggested,
        ContextValue::StyledStrs(vec![tip.into()]),
    );
    error
}

fn tip(error: &clap::Error, first: &str) -> Option<String> {
    match error.kind() {
        ErrorKind::InvalidSubcommand => {
            let word = error.get(ContextKind::InvalidSubcommand)?.to_string();
            let is_json = Path::new(&word).extension()?.eq_ignore_ascii_case("json");
            let tip = format!("to play a configuration, use 'xadmin run {word}'");
            (is_json && word == first).then(|| text::printable(&tip))
        }
        ErrorKind::UnknownArgument
            if ["run", "mark"].contains(&first) || first.starts_with('-') =>
        {
            let flag = error.get(ContextKind::InvalidArg)?.to_string();
            let (_, key) = KEYS.iter().find(|(known, _)| *known == flag)?;
            Some(format!("set {key} in the tournament's configuration"))
        }
        ErrorKind::UnknownArgument if ["check", "duel"].contains(&first) => {
            let tip =
                "only a tournament keeps a record: use 'xadmin run league.json --record FILE'";
            (error.get(ContextKind::InvalidArg)?.to_string() == "--record").then(|| tip.to_owned())
        }
        _ => None,
    }
}
