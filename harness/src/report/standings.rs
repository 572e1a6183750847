//! A league's standings, as a table and as rows for a spreadsheet.

use std::collections::BTreeSet;

use super::grid::Align::{self, Left, Right};
use super::grid::Grid;
use crate::record::{Plan, RankBy, Standing, Standings};
use crate::text;

/// A function that gives one player's cell of a column.
type Cell = fn(&Standing) -> String;

/// Returns the table for a terminal, with a line below it that counts the games.
pub fn table(league: &Standings, plan: &Plan) -> String {
    let columns = table_columns(league, plan);
    let mut grid = Grid::new(columns.iter().map(|&(heading, align, _)| (heading, align)));
    for standing in &league.standings {
        grid.row(columns.iter().map(|(_, _, cell)| cell(standing)));
    }
    let mut footer = text::count(league.games, "game");
    if plan.rank_by == RankBy::Points {
        footer += ", ranked by points";
    }
    if league.standings.iter().any(|standing| standing.forced > 0) {
        footer += "\nIn a forced forfeit the player had no legal move, which is no cheating.";
    }
    format!("{}\n{footer}", grid.render())
}

/// Returns the rows for a spreadsheet. Its headings and figures are those of the JSON.
pub fn sheet_rows(league: &Standings, plan: &Plan) -> Vec<Vec<String>> {
    let columns = sheet_columns(plan);
    let headings = columns.iter().map(|&(heading, _)| heading.to_owned());
    let mut rows = vec![headings.collect()];
    for standing in &league.standings {
        rows.push(columns.iter().map(|(_, cell)| cell(standing)).collect());
    }
    rows
}

fn table_columns(league: &Standings, plan: &Plan) -> Vec<(&'static str, Align, Cell)> {
    let mut columns: Vec<(_, _, Cell)> = vec![
        ("Rank", Right, |player| player.rank.to_string()),
        ("Player", Left, |player| player.name.clone()),
        ("Games", Right, |player| player.games.to_string()),
        ("Wins", Right, |player| player.wins.to_string()),
        ("Draws", Right, |player| player.draws.to_string()),
        ("Losses", Right, |player| player.losses.to_string()),
        ("Forfeits", Right, forfeits),
        ("Score", Right, |player| format!("{:.3}", player.score)),
        ("Rating", Right, |player| format!("{:.1}", player.rating)),
        ("95% interval", Right, interval),
    ];
    if plan.rules.has_scores() {
        columns.push(("Points", Right, rounded_points));
    }
    if league
        .standings
        .iter()
        .any(|player| player.places.is_some())
    {
        columns.push(("Settled", Left, settled));
    }
    columns
}

fn sheet_columns(plan: &Plan) -> Vec<(&'static str, Cell)> {
    let mut columns: Vec<(_, Cell)> = vec![
        ("rank", |player| player.rank.to_string()),
        ("name", |player| player.name.clone()),
        ("games", |player| player.games.to_string()),
        ("wins", |player| player.wins.to_string()),
        ("draws", |player| player.draws.to_string()),
        ("losses", |player| player.losses.to_string()),
        ("forfeits", |player| player.forfeits.to_string()),
        ("score", |player| player.score.to_string()),
        ("rating", |player| player.rating.to_string()),
        ("low", |player| player.interval[0].to_string()),
        ("high", |player| player.interval[1].to_string()),
    ];
    if plan.rules.has_scores() {
        columns.push(("points", exact_points));
    }
    columns
}

fn forfeits(player: &Standing) -> String {
    match player.forced {
        0 => player.forfeits.to_string(),
        forced => format!("{} ({forced} forced)", player.forfeits),
    }
}

fn interval(player: &Standing) -> String {
    let [low, high] = player.interval;
    format!("{low:.1} to {high:.1}")
}

fn rounded_points(player: &Standing) -> String {
    let mean = player.points.flatten();
    mean.map_or("-".to_owned(), |mean| format!("{mean:.3}"))
}

fn exact_points(player: &Standing) -> String {
    let mean = player.points.flatten();
    mean.map_or(String::new(), |mean| mean.to_string())
}

fn settled(player: &Standing) -> String {
    match player.places {
        None => String::new(),
        Some([best, worst]) if best == worst => "yes".to_owned(),
        Some([best, worst]) => format!("no: {best} to {worst}"),
    }
}

/// Returns the table of how often each player met and denied each victory condition, in a game that
/// has any.
pub fn conditions_table(standings: &Standings) -> Option<String> {
    let names: BTreeSet<&str> = standings
        .standings
        .iter()
        .flat_map(|standing| standing.conditions.keys())
        .map(|name| &**name)
        .collect();
    names.first()?;
    let mut grid = Grid::new(
        [("Met / denied, %", Left)]
            .into_iter()
            .chain(names.iter().map(|&name| (name, Right))),
    );
    let percent =
        |share: Option<f64>| share.map_or("-".to_owned(), |share| format!("{:.0}", share * 100.0));
    for player in &standings.standings {
        let rates = names.iter().map(|&name| player.conditions.get(name));
        let cells = rates.map(|rates| {
            format!(
                "{} / {:>3}",
                percent(rates.and_then(|rates| rates.met)),
                percent(rates.and_then(|rates| rates.denied))
            )
        });
        grid.row([player.name.clone()].into_iter().chain(cells));
    }
    Some(grid.render())
}
