//! Checks a configuration and fills in its defaults. `docs/reference/configuration.md` lists the
//! keys.

use serde_json::{Value, json};
use xadmin_game::{Format, Options};

use super::Config;
use super::node::{Members, Node};
use crate::error::{Error, Result};
use crate::game::{GAMES, Game, LimitChanges, Rules, TABLE_SIZE};
use crate::loader::{Games, Missing};
use crate::record::{Entrant, Limits, Plan, RankBy};
use crate::text;

const MAX_PLAYERS: usize = 10_000;
const MAX_NAME_CHARACTERS: usize = 200;
const MAX_STRATEGY_BYTES: usize = 4096;
const KEYS: [&str; 10] = [
    "game",
    "format",
    "rounds",
    "max_games",
    "seed",
    "options",
    "variants",
    "rank_by",
    "limits",
    "players",
];
const PLAYER_KEYS: [&str; 6] = ["name", "strategy", "entry", "build", "adapter", "settings"];
const MAX_SETTINGS_BYTES: usize = 32 << 10;

/// What a command brings to a configuration.
pub struct Usual<'a> {
    /// The game, unless it names one.
    pub game: &'a Game,
    /// The format, unless it names one. By default, that is the game's first.
    pub format: Option<Format>,
    /// How many more players will join those that it lists.
    pub guests: usize,
}

pub fn config(root: Node, origin: &str, games: Games, usual: Usual) -> Result<Config> {
    let Usual { guests, .. } = usual;
    let members = (!root.is_array())
        .then(|| root.members_above("the configuration", &KEYS, home_of))
        .transpose()?;
    let get = |key| members.as_ref().and_then(|members| members.get(key));
    let list = if root.is_array() {
        Some(root)
    } else {
        get("players")
    };
    let listed = match list {
        Some(list) => players(list, guests)?,
        None if guests > 0 => Vec::new(),
        None => return Err(root.error("the configuration has no \"players\"")),
    };
    let (players, lines): (Vec<_>, _) = listed.into_iter().unzip();
    let count = players.len() + guests;

    let changes = get("limits").map(limits).transpose()?.unwrap_or_default();
    let named = get("game").map(|node| {
        game(
            node,
            games,
            usual.game,
            changes.applied_to(Limits::default()),
        )
    });
    let mut game = named.unwrap_or_else(|| Ok(usual.game.clone()))?;
    let rules = game.rules.clone();
    let limits = rules
        .limits(changes)
        .map_err(|why| get("limits").unwrap_or(root).error(why))?;
    let usual_format = usual.format.unwrap_or(rules.formats()[0]);
    let format = get("format").map_or(Ok(usual_format), |node| format(node, &rules))?;
    check_count(list.unwrap_or(root), count, &rules, format)?;
    check_for_plugin("variants", get("variants"), &rules)?;
    check_for_plugin("rank_by", get("rank_by"), &rules)?;
    if let Some(node) = get("rank_by").filter(|_| format != Format::League) {
        return Err(only_for_a_league("rank_by", node, format));
    }
    let (given, options) = options(root, get("options"), &rules, format, count)?;
    let public_rules = rules.clone().with_options_fixed(&given);
    game.rules = match get("variants") {
        Some(node) => public_rules
            .clone()
            .with_variants(variants(node, &rules, format)?),
        None => public_rules.clone(),
    };

    let of_league = |key, most| {
        let Some(node) = get(key) else {
            return Ok(None);
        };
        let number = node.whole(&format!("{key:?}"), 1, most)?;
        if number > 1 && format != Format::League {
            return Err(only_for_a_league(key, node, format));
        }
        Ok(Some(number))
    };
    let rank_by = get("rank_by").map(|node| node.choice("rank_by", &["score", "points"]));
    let plan = Plan {
        rules: game.rules.clone(),
        format,
        rounds: of_league("rounds", u32::MAX.into())?.unwrap_or(1) as u32,
        max_games: of_league("max_games", 1 << 53)?,
        seed: get("seed").map_or(Ok(0), |node| node.whole("\"seed\"", 0, u64::MAX))?,
        options,
        rank_by: match rank_by.transpose()? {
            None | Some(0) => RankBy::Score,
            Some(_) => RankBy::Points,
        },
        limits,
        players,
    };
    Ok(Config {
        plan,
        game,
        public_rules,
        has_seed: get("seed").is_some(),
        given_options: given,
        origin: origin.to_owned(),
        lines,
    })
}

fn game(node: Node, games: Games, usual: &Game, limits: Limits) -> Result<Game> {
    let written = node.string("\"game\"")?;
    if [usual.name(), usual.rules.written()].contains(&written.as_str()) {
        return Ok(usual.clone());
    }
    let loaded = match games.load(&written, limits) {
        Err(Missing::NotFound(why)) => match games.load(&written.to_lowercase(), limits) {
            Err(Missing::NotFound(_)) => Err(Missing::NotFound(why)),
            loaded => loaded,
        },
        loaded => loaded,
    };
    loaded.map_err(|missing| match missing {
        Missing::NotFound(why) => node.error(why),
        Missing::NotLoaded(error) => error,
    })
}

/// Refuses a key that only a plugin game can have.
fn check_for_plugin(key: &str, node: Option<Node>, rules: &Rules) -> Result<()> {
    match node {
        Some(node) if rules.description().is_none() => Err(node.error(format_args!(
            "{key:?} is for a plugin game, and {} is built in",
            rules.name()
        ))),
        _ => Ok(()),
    }
}

fn only_for_a_league(key: &str, node: Node, format: Format) -> Error {
    let format = format.name();
    node.error(format_args!(
        "{key:?} is for a league, and the format is {format}"
    ))
}

fn players(list: Node, guests: usize) -> Result<Vec<(Entrant, [usize; 2])>> {
    let items = list.items("\"players\"")?;
    match items.len() + guests {
        0 => Err(list.error("there are no players")),
        count if count > MAX_PLAYERS => {
            Err(list.error(format_args!("{count} players is over the limit of 10,000")))
        }
        _ => items.into_iter().map(player).collect(),
    }
}

/// Reads one player, with the lines of its name and its strategy. A missing strategy is left empty,
/// because a TCP server needs only names.
fn player(item: Node) -> Result<(Entrant, [usize; 2])> {
    let members = item.members("a player", &PLAYER_KEYS)?;
    let name_node = members
        .get("name")
        .ok_or_else(|| item.error("this player has no \"name\""))?;
    let name = name_node.string("\"name\"")?;
    if !(1..=MAX_NAME_CHARACTERS).contains(&name.chars().count()) {
        return Err(name_node.mismatch(
            "\"name\"",
            &format!("1 to {MAX_NAME_CHARACTERS} characters"),
        ));
    }
    let text = |key: &str| {
        let Some(node) = members.get(key) else {
            return Ok(None);
        };
        let what = format!("{key:?}");
        match node.string(&what)? {
            text if text.len() > MAX_STRATEGY_BYTES => {
                Err(node.mismatch(&what, &format!("at most {MAX_STRATEGY_BYTES} bytes")))
            }
            text => Ok(Some(text).filter(|text| !text.is_empty())),
        }
    };
    let entrant = Entrant {
        name,
        strategy: text("strategy")?.unwrap_or_default(),
        entry: text("entry")?,
        build: text("build")?,
        adapter: members.get("adapter").map(adapter).transpose()?,
        settings: members
            .get("settings")
            .map(settings)
            .transpose()?
            .unwrap_or_default(),
    };
    let strategy_line = members.get("strategy").unwrap_or(item).line();
    Ok((entrant, [name_node.line(), strategy_line]))
}

fn adapter(node: Node) -> Result<bool> {
    let value = node.value()?.as_bool();
    value.ok_or_else(|| node.mismatch("\"adapter\"", "true or false"))
}

/// Reads a player's settings. A program is given its settings in a variable, and Linux limits the
/// size of those.
fn settings(node: Node) -> Result<Options> {
    match node.value()? {
        Value::Object(settings) if json!(settings).to_string().len() <= MAX_SETTINGS_BYTES => {
            Ok(settings)
        }
        _ => Err(node.mismatch("\"settings\"", "an object of at most 32 KB")),
    }
}

fn format(node: Node, rules: &Rules) -> Result<Format> {
    let format = Format::ALL[node.choice("format", &Format::ALL.map(Format::name))?];
    if !rules.formats().contains(&format) {
        let formats: Vec<_> = rules.formats().iter().map(|format| format.name()).collect();
        return Err(node.error(format_args!(
            "{} has no {}; use {}",
            rules.name(),
            format.name(),
            formats.join(" or ")
        )));
    }
    Ok(format)
}

fn check_count(list: Node, count: usize, rules: &Rules, format: Format) -> Result<()> {
    let (fewest, most) = rules.seats().into_inner();
    let needs = match format {
        Format::Single if fewest == most && count != most => format!("exactly {most}"),
        Format::Single if !(fewest..=most).contains(&count) => format!("{fewest} to {most}"),
        Format::League if count < fewest => format!("at least {fewest}"),
        _ => return Ok(()),
    };
    let game = rules.name();
    let format = format.name();
    let found = text::count(count, "player");
    Err(list.error(format_args!(
        "the format {format:?} of {game} needs {needs} players, and this has {found}"
    )))
}

/// Returns the options that the user set, and the same with the defaults filled in.
fn options(
    root: Node,
    node: Option<Node>,
    rules: &Rules,
    format: Format,
    players: usize,
) -> Result<(Options, Options)> {
    let members = node
        .map(|node| node.members(&options_of(rules), &rules.option_keys()))
        .transpose()?;
    let given = members
        .iter()
        .flat_map(Members::iter)
        .map(|(key, node)| Ok((key.to_owned(), node.value()?)));
    let mut given: Options = given.collect::<Result<_>>()?;
    loop {
        let problem = match rules.options(&given, format, players) {
            Ok(options) => return Ok((given, options)),
            Err(problem) => problem,
        };
        let Some(plain) = given.get(&problem.key).and_then(respelt) else {
            let place = members
                .as_ref()
                .and_then(|members| members.get(&problem.key));
            return Err(place.unwrap_or(root).error(problem.message));
        };
        given.insert(problem.key, plain);
    }
}

/// Returns what else a refused string can only have meant: `"4"` is 4, and `"Cycle"` is `"cycle"`.
fn respelt(value: &Value) -> Option<Value> {
    let plain = value.as_str()?.trim().to_lowercase();
    match serde_json::from_str(&plain) {
        Ok(unquoted @ (Value::Number(_) | Value::Bool(_))) => Some(unquoted),
        _ => Some(Value::from(plain)).filter(|plain| plain != value),
    }
}

pub fn options_of(rules: &Rules) -> String {
    format!("the options of {}", rules.name())
}

fn variants(list: Node, rules: &Rules, format: Format) -> Result<Vec<Options>> {
    let items = list.items("\"variants\"")?;
    if items.is_empty() {
        return Err(list.error("there are no variants; write [{}] for the options alone"));
    }
    if format != Format::League && items.len() > 1 {
        let format = format.name();
        return Err(list.error(format_args!(
            "only a league can have several \"variants\", and the format is {format}"
        )));
    }
    let variant = |item: Node| {
        let (given, _) = options(item, Some(item), rules, Format::League, usize::MAX)?;
        if given.contains_key(TABLE_SIZE) {
            return Err(item.error(format_args!("a variant cannot set {TABLE_SIZE}")));
        }
        Ok(given)
    };
    items.into_iter().map(variant).collect()
}

/// Returns the object in which a key belongs, if it was written at the top level by mistake.
fn home_of(key: &str) -> Option<&'static str> {
    let is_option = GAMES.iter().any(|game| game.option_keys().contains(&key));
    is_option
        .then_some("options")
        .or(LimitChanges::KEYS.contains(&key).then_some("limits"))
}

fn limits(node: Node) -> Result<LimitChanges> {
    let members = node.members("\"limits\"", &LimitChanges::KEYS)?;
    let seconds = |key: &str| {
        let read = |node: Node| node.number(&format!("{key:?}"), Limits::MAX_SECONDS);
        members.get(key).map(read).transpose()
    };
    let whole = |key: &str, least, most| {
        let read = |node: Node| node.whole(&format!("{key:?}"), least, most);
        members.get(key).map(read).transpose()
    };
    let (least_mb, most_mb) = Limits::MEMORY_MB.into_inner();
    Ok(LimitChanges {
        call_seconds: seconds("call_seconds")?,
        first_call_seconds: seconds("first_call_seconds")?,
        bank_seconds: seconds("bank_seconds")?,
        warn_seconds: seconds("warn_seconds")?,
        warnings: whole("warnings", 0, u32::MAX.into())?.map(|count| count as u32),
        load_seconds: seconds("load_seconds")?,
        memory_mb: whole("memory_mb", least_mb, most_mb)?,
    })
}
