//! Checks a configuration and fills in its defaults. `docs/configuration.md` lists the keys.

use xadmin_rules::{Format, GAMES, Options, Rulebook};

use super::node::{Members, Node};
use crate::error::Result;
use crate::record::{Entrant, Limits, Plan};
use crate::text;

const MAX_PLAYERS: usize = 10_000;
const MAX_NAME_CHARACTERS: usize = 200;
const MAX_STRATEGY_BYTES: usize = 4096;
const KEYS: [&str; 8] = [
    "game",
    "format",
    "rounds",
    "max_games",
    "seed",
    "options",
    "limits",
    "players",
];
const LIMIT_KEYS: [&str; 3] = ["call_seconds", "load_seconds", "memory_mb"];

/// The plan, and the lines of each player's name and strategy.
pub fn plan(root: Node) -> Result<(Plan, Vec<[usize; 2]>)> {
    let members = (!root.is_array())
        .then(|| root.members_above("the configuration", &KEYS, home_of))
        .transpose()?;
    let get = |key| members.as_ref().and_then(|members| members.get(key));
    let list = if root.is_array() {
        Some(root)
    } else {
        get("players")
    };
    let list = list.ok_or_else(|| root.error("the configuration has no \"players\""))?;
    let (players, lines): (Vec<_>, _) = players(list)?.into_iter().unzip();

    let game = get("game")
        .map(|node| node.choice("game", &GAMES.map(Rulebook::name)))
        .transpose()?;
    let rulebook = GAMES[game.unwrap_or(0)];
    let format = get("format").map_or(Ok(rulebook.formats()[0]), |node| format(node, rulebook))?;
    check_count(list, players.len(), rulebook, format)?;

    let of_league =
        |key, most| match get(key).map(|node| (node, node.whole(&format!("{key:?}"), 1, most))) {
            Some((node, Ok(2..))) if format != Format::League => Err(node.error(format_args!(
                "{key:?} is for a league, and the format is {}",
                format.name()
            ))),
            other => other.map(|(_, number)| number).transpose(),
        };
    let plan = Plan {
        game: rulebook.name().to_owned(),
        format,
        rounds: of_league("rounds", u32::MAX.into())?.unwrap_or(1) as u32,
        max_games: of_league("max_games", 1 << 53)?,
        seed: get("seed").map_or(Ok(0), |node| node.whole("\"seed\"", 0, u64::MAX))?,
        options: options(root, get("options"), rulebook, format, players.len())?,
        limits: get("limits").map_or(Ok(Limits::default()), limits)?,
        players,
    };
    Ok((plan, lines))
}

fn players(list: Node) -> Result<Vec<(Entrant, [usize; 2])>> {
    let items = list.items("\"players\"")?;
    match items.len() {
        0 => Err(list.error("there are no players")),
        count if count > MAX_PLAYERS => {
            Err(list.error(format_args!("{count} players is over the limit of 10,000")))
        }
        _ => items.into_iter().map(player).collect(),
    }
}

/// A missing strategy is left empty, because a TCP server needs only names.
fn player(item: Node) -> Result<(Entrant, [usize; 2])> {
    let members = item.members("a player", &["name", "strategy"])?;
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
    let strategy_node = members.get("strategy");
    let strategy = strategy_node
        .map(|node| node.string("\"strategy\""))
        .transpose()?
        .unwrap_or_default();
    let strategy_node = strategy_node.unwrap_or(item);
    if strategy.len() > MAX_STRATEGY_BYTES {
        return Err(strategy_node.mismatch(
            "\"strategy\"",
            &format!("at most {MAX_STRATEGY_BYTES} bytes"),
        ));
    }
    Ok((
        Entrant { name, strategy },
        [name_node.line(), strategy_node.line()],
    ))
}

fn format(node: Node, rulebook: &dyn Rulebook) -> Result<Format> {
    let format = Format::ALL[node.choice("format", &Format::ALL.map(Format::name))?];
    if !rulebook.formats().contains(&format) {
        let formats: Vec<_> = rulebook
            .formats()
            .iter()
            .map(|format| format.name())
            .collect();
        return Err(node.error(format_args!(
            "{} has no {}; use {}",
            rulebook.name(),
            format.name(),
            formats.join(" or ")
        )));
    }
    Ok(format)
}

fn check_count(list: Node, count: usize, rulebook: &dyn Rulebook, format: Format) -> Result<()> {
    let (fewest, most) = rulebook.seats().into_inner();
    let needs = match format {
        Format::Single if fewest == most && count != most => format!("exactly {most}"),
        Format::Single if !(fewest..=most).contains(&count) => format!("{fewest} to {most}"),
        Format::League if count < fewest => format!("at least {fewest}"),
        _ => return Ok(()),
    };
    let (game, format, found) = (rulebook.name(), format.name(), text::count(count, "player"));
    Err(list.error(format_args!(
        "the format {format:?} of {game} needs {needs} players, and this has {found}"
    )))
}

fn options(
    root: Node,
    node: Option<Node>,
    rulebook: &dyn Rulebook,
    format: Format,
    players: usize,
) -> Result<Options> {
    let what = format!("the options of {}", rulebook.name());
    let members = node
        .map(|node| node.members(&what, rulebook.option_keys()))
        .transpose()?;
    let given = members
        .iter()
        .flat_map(Members::iter)
        .map(|(key, node)| Ok((key.to_owned(), node.value()?)));
    rulebook
        .options(&given.collect::<Result<_>>()?, format, players)
        .map_err(|error| {
            let place = members.as_ref().and_then(|members| members.get(error.key));
            place.unwrap_or(root).error(error.message)
        })
}

fn home_of(key: &str) -> Option<&'static str> {
    let is_option = GAMES.iter().any(|game| game.option_keys().contains(&key));
    (is_option.then_some("options")).or(LIMIT_KEYS.contains(&key).then_some("limits"))
}

fn limits(node: Node) -> Result<Limits> {
    let members = node.members("\"limits\"", &LIMIT_KEYS)?;
    let seconds = |key, default| {
        members.get(key).map_or(Ok(default), |node| {
            node.seconds(&format!("{key:?}"), Limits::MAX_SECONDS)
        })
    };
    let default = Limits::default();
    Ok(Limits {
        call_seconds: seconds("call_seconds", default.call_seconds)?,
        load_seconds: seconds("load_seconds", default.load_seconds)?,
        memory_mb: members
            .get("memory_mb")
            .map_or(Ok(default.memory_mb), |node| {
                let (least, most) = Limits::MEMORY_MB.into_inner();
                node.whole("\"memory_mb\"", least, most)
            })?,
    })
}
