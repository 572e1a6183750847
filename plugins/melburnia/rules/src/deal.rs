//! A game's options, and what its seed decides where they are silent.

use serde_json::Value;

use super::{COLUMNS, Condition, RuleSet, Victory};
use xadmin_game::words::show;
use xadmin_game::{OptionError, Options, Rng};

const LONGEST_NAME: usize = 100;

/// All that is fixed when a game starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Deal {
    /// The rule set that is played.
    pub rules: RuleSet,
    /// The columns' names, in order.
    pub columns: [String; COLUMNS],
    /// Each seat's victory condition.
    pub victories: [Victory; 2],
}

impl Deal {
    /// The deal of the game that these options and this seed start. Besides a configuration's
    /// options, `conditions` (such as `["Max", "Min"]`) fixes the conditions and not their columns.
    ///
    /// # Errors
    /// An option is malformed, or contradicts another.
    pub fn new(options: &Options, seed: u64) -> Result<Deal, OptionError> {
        // Everything is drawn, in a frozen order, so that no option shifts another draw.
        let mut rng = Rng::new(seed);
        let drawn_names = draw_names(&mut rng);
        let drawn_conditions = [(); 2].map(|()| Condition::ALL[rng.below(Condition::ALL.len())]);
        let first = rng.below(COLUMNS);
        let other = (first + 1 + rng.below(COLUMNS - 1)) % COLUMNS;

        let rules = RuleSet::from_options(options)?;
        let same_column = same_column(options)?;
        let columns = option(options, "columns", read_columns)?;
        let conditions = option(options, "conditions", |value| {
            let [a, b] = pair(value, "conditions must be two conditions")?;
            Ok([Condition::from_json(a)?, Condition::from_json(b)?])
        })?;
        let victories = option(options, "victories", |value| {
            read_victories(value, columns.as_ref(), same_column)
        })?;

        let conditions = conditions.unwrap_or(drawn_conditions);
        let targets = [first, if same_column { first } else { other }];
        let drawn = [0, 1].map(|seat| Victory {
            condition: conditions[seat],
            column: targets[seat],
        });
        Ok(Deal {
            rules,
            columns: columns.unwrap_or(drawn_names),
            victories: victories.unwrap_or(drawn),
        })
    }
}

impl RuleSet {
    /// The rule set that a game's or a set-up's options name.
    ///
    /// # Errors
    /// The option `rules` names no rule set.
    pub fn from_options(options: &Options) -> Result<RuleSet, OptionError> {
        let rules = option(options, "rules", |value| {
            let rules = value.as_str().and_then(RuleSet::from_name);
            // The year is easily written without its quotes.
            let rules = rules.or((*value == 2018).then_some(RuleSet::Of2018));
            rules
                .ok_or_else(|| format!(r#"rules must be "handout" or "2018", not {}"#, show(value)))
        })?;
        Ok(rules.unwrap_or_default())
    }
}

pub(super) fn same_column(options: &Options) -> Result<bool, OptionError> {
    let same = option(options, "same_column", |value| {
        let refusal = || format!("same_column must be true or false, not {}", show(value));
        value.as_bool().ok_or_else(refusal)
    })?;
    Ok(same.unwrap_or(false))
}

fn option<T>(
    options: &Options,
    key: &'static str,
    read: impl FnOnce(&Value) -> Result<T, String>,
) -> Result<Option<T>, OptionError> {
    let value = options.get(key).map(read).transpose();
    value.map_err(|message| OptionError { key, message })
}

fn pair<'a>(value: &'a Value, rule: &str) -> Result<&'a [Value; 2], String> {
    let pair = value.as_array().and_then(|all| all[..].try_into().ok());
    pair.ok_or_else(|| format!("{rule}, one for each player, not {}", show(value)))
}

fn read_columns(value: &Value) -> Result<[String; COLUMNS], String> {
    let names: [String; COLUMNS] = serde::Deserialize::deserialize(value)
        .map_err(|_| format!("columns must be five names, not {}", show(value)))?;
    for (place, name) in names.iter().enumerate() {
        let shown = || show(&value[place]);
        if !(1..=LONGEST_NAME).contains(&name.chars().count()) {
            return Err(format!(
                "the column name {} must have 1 to {LONGEST_NAME} characters",
                shown()
            ));
        } else if names[..place].contains(name) {
            return Err(format!("columns has the name {} twice", shown()));
        }
    }
    Ok(names)
}

fn read_victories(
    value: &Value,
    columns: Option<&[String; COLUMNS]>,
    same_column: bool,
) -> Result<[Victory; 2], String> {
    let [a, b] = pair(value, "victories must be two of [condition, column]")?;
    let names = columns.ok_or(
        r#"victories names columns, so give those too, as in "columns": ["A", "B", "C", "D", "E"]"#,
    )?;
    let [a, b] = [Victory::from_json(a, names)?, Victory::from_json(b, names)?];
    match (a.column == b.column, same_column) {
        (true, false) => Err(format!(
            r#"both victories are in column {:?}, which needs "same_column": true"#,
            names[a.column]
        )),
        (false, true) => {
            Err("same_column is set, but the victories are in different columns".into())
        }
        _ => Ok([a, b]),
    }
}

fn draw_names(rng: &mut Rng) -> [String; COLUMNS] {
    let mut names: [String; COLUMNS] = Default::default();
    for place in 0..COLUMNS {
        while names[place].is_empty() || names[..place].contains(&names[place]) {
            names[place] = draw_word(rng);
        }
    }
    names
}

/// Three syllables, such as `Kelomi`.
fn draw_word(rng: &mut Rng) -> String {
    const CONSONANTS: &[u8] = b"bdklmnrstvz";
    const VOWELS: &[u8] = b"aeiou";
    let letters = [CONSONANTS, VOWELS].into_iter().cycle().take(6);
    let mut word: String = letters
        .map(|from| char::from(from[rng.below(from.len())]))
        .collect();
    word[..1].make_ascii_uppercase();
    word
}
