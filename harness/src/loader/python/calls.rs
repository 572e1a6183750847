//! How a game's calls reach the methods of a Python player.

use serde_json::{Value, json};
use xadmin_game::{PythonCalls, Rulebook};

use crate::game::{GAMES, Rules};

/// Gives what `xadmin_host/player.py` needs to know of a game.
pub fn calls(rules: &Rules) -> Value {
    let rulebook = rules.rulebook();
    let PythonCalls {
        informing,
        one_list,
        tuples,
        ..
    } = rulebook.map(Rulebook::python_calls).unwrap_or_default();

    let mut informing: Vec<String> = informing.iter().map(|&name| name.to_owned()).collect();
    if let Some(description) = rules.description() {
        informing.extend(description.informing.clone());
    }
    let framing = [rules.opening_call(), rules.closing_call(true)];
    informing.extend(framing.iter().flatten().map(|call| call.name().to_owned()));

    // A telltale is a method that shows which compiled-in game a class was written for. A plugin
    // game gets none, since its players may have such a method by chance.
    let suspects = GAMES.iter().filter(|_| rulebook.is_some());
    let telltales: Value = suspects
        .filter_map(|game| {
            let (method, arguments) = game.python_calls().telltale?;
            Some(json!([game.name(), method, arguments]))
        })
        .collect();
    json!({
        "informing": informing,
        "one_list": one_list,
        "tuples": tuples,
        "telltales": telltales,
    })
}
