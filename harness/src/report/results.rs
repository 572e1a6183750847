//! A tournament's result as tables.

use std::collections::BTreeSet;

use serde_json::Value;

use super::Align::{Left, Right};
use super::Grid;
use crate::record::{Conclusion, Ranking, Standings};
use crate::text;

pub fn conclusion_table(conclusion: &Conclusion) -> String {
    let tables = match conclusion {
        Conclusion::Ranking(ranking) => [matrix(ranking), Some(places(ranking))],
        Conclusion::Standings(standings) => [Some(league(standings)), conditions(standings)],
    };
    tables
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join("\n\n")
}

fn places(ranking: &Ranking) -> String {
    let mut grid = Grid::new([("Place", Right), ("Player", Left)]);
    let ranks = ranking
        .winners
        .iter()
        .zip(1..)
        .map(|(names, place)| (place.to_string(), names));
    for (place, names) in ranks.chain([("cheater".to_owned(), &ranking.cheaters)]) {
        for name in names {
            let met = match ranking
                .summary
                .get("met")
                .and_then(|met| met[name].as_bool())
            {
                Some(true) => " (met its condition)",
                _ => "",
            };
            grid.row([&place, &format!("{name}{met}")]);
        }
    }
    grid.render()
}

fn matrix(ranking: &Ranking) -> Option<String> {
    let columns = ranking.summary.get("matrix")?.as_object()?;
    let mut grid = Grid::new(columns.keys().map(|name| (&**name, Right)));
    for row in 0..columns
        .values()
        .filter_map(Value::as_array)
        .map(Vec::len)
        .max()?
    {
        grid.row(columns.values().map(|column| column[row].to_string()));
    }
    Some(grid.render())
}

fn league(standings: &Standings) -> String {
    let numbers = [
        "Games",
        "Wins",
        "Draws",
        "Losses",
        "Forfeits",
        "Score",
        "Rating",
        "95% interval",
    ];
    let mut grid = Grid::new(
        [("Rank", Right), ("Player", Left)]
            .into_iter()
            .chain(numbers.map(|it| (it, Right))),
    );
    for it in &standings.standings {
        let counts =
            [it.games, it.wins, it.draws, it.losses, it.forfeits].map(|count| count.to_string());
        let [low, high] = it.interval;
        let figures = [
            format!("{:.3}", it.score),
            format!("{:.1}", it.rating),
            format!("{low:.1} to {high:.1}"),
        ];
        grid.row(
            [it.rank.to_string(), it.name.clone()]
                .into_iter()
                .chain(counts)
                .chain(figures),
        );
    }
    format!(
        "{}\n{}",
        grid.render(),
        text::count(standings.games, "game")
    )
}

fn conditions(standings: &Standings) -> Option<String> {
    let names: BTreeSet<&str> = standings
        .standings
        .iter()
        .flat_map(|it| it.conditions.keys())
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
        let cells = rates.map(|it| {
            format!(
                "{} / {:>3}",
                percent(it.and_then(|it| it.met)),
                percent(it.and_then(|it| it.denied))
            )
        });
        grid.row([player.name.clone()].into_iter().chain(cells));
    }
    Some(grid.render())
}
