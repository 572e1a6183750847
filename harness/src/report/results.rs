//! A tournament's result as tables.

use std::collections::BTreeSet;

use xadmin_game::Explanation;

use super::grid::Align::{Left, Right};
use super::grid::Grid;
use super::sheet::spreadsheet;
use crate::error::Result;
use crate::record::{Conclusion, Plan, RankBy, Ranking, Standings};
use crate::text;

pub fn conclusion_table(conclusion: &Conclusion, plan: &Plan) -> String {
    let tables = match conclusion {
        Conclusion::Ranking(ranking) => {
            let explained = plan
                .rules
                .rulebook()
                .map(|rulebook| rulebook.explain(&ranking.summary));
            let Explanation { columns, remarks } = explained.unwrap_or_default();
            [summary(&columns), Some(places(ranking, &remarks))]
        }
        Conclusion::Standings(standings) => [Some(league(standings, plan)), conditions(standings)],
    };
    let mut parts: Vec<String> = tables.into_iter().flatten().collect();
    parts.extend(conclusion_remarks(conclusion));
    parts.join("\n\n")
}

/// Returns a sentence for each reason not to take the result at face value.
pub fn conclusion_remarks(conclusion: &Conclusion) -> Vec<String> {
    let mut remarks = Vec::new();
    if !conclusion.held().is_empty() {
        remarks.push(format!(
            "The places are provisional. The game broke on these players, who are held out of \
             them: {}. Mend the game, or take them out, and play again.",
            text::printable(&conclusion.held().join(", "))
        ));
    }
    if matches!(conclusion, Conclusion::Standings(league) if league.repeats) {
        remarks.push(
            "The rounds repeat one another move for move, so they show no more than one round \
             does, and the intervals are too narrow. Give the game some chance, such as an option \
             for random opening moves."
                .to_owned(),
        );
    }
    remarks
}

/// Returns rows for a spreadsheet: a league's standings under their names in JSON, or else each
/// player's place.
pub fn conclusion_sheet(conclusion: &Conclusion, plan: &Plan) -> Result<String> {
    let words = |line: &str| line.split(' ').map(str::to_owned).collect::<Vec<_>>();
    let mut rows = Vec::new();
    match conclusion {
        Conclusion::Ranking(ranking) => {
            rows.push(words("place name"));
            rows.extend(placed(ranking).map(|(place, name)| vec![place, name.clone()]));
        }
        Conclusion::Standings(standings) => {
            let mut headings =
                words("rank name games wins draws losses forfeits score rating low high");
            headings.extend(plan.rules.has_scores().then(|| "points".to_owned()));
            rows.push(headings);
            for standing in &standings.standings {
                let mut row = vec![standing.rank.to_string(), standing.name.clone()];
                row.extend(
                    [
                        standing.games,
                        standing.wins,
                        standing.draws,
                        standing.losses,
                        standing.forfeits,
                    ]
                    .map(|count| count.to_string()),
                );
                row.extend(
                    [
                        standing.score,
                        standing.rating,
                        standing.interval[0],
                        standing.interval[1],
                    ]
                    .map(|figure| figure.to_string()),
                );
                row.extend(
                    standing
                        .points
                        .map(|mean| mean.map(|mean| mean.to_string()).unwrap_or_default()),
                );
                rows.push(row);
            }
        }
    }
    spreadsheet(rows)
}

/// Returns each player's place, or why it has none, and its name.
fn placed(ranking: &Ranking) -> impl Iterator<Item = (String, &String)> {
    let ranks = (ranking.winners.iter().zip(1..)).map(|(names, place)| (place.to_string(), names));
    let ranked =
        ranks.flat_map(|(place, names)| names.iter().map(move |name| (place.clone(), name)));
    let (forced, cheaters): (Vec<_>, _) =
        (ranking.cheaters.iter()).partition(|name| ranking.forced.binary_search(name).is_ok());
    let held = ranking.held.iter().collect();
    let unranked = [
        ("no legal move", forced),
        ("cheater", cheaters),
        ("held", held),
    ]
    .into_iter();
    ranked.chain(
        unranked.flat_map(|(why, names)| names.into_iter().map(move |name| (why.to_owned(), name))),
    )
}

fn places(ranking: &Ranking, remarks: &[(String, String)]) -> String {
    let scores = ranking.summary.get("scores");
    let headings = [("Place", Right), ("Player", Left)].into_iter();
    let mut grid = Grid::new(headings.chain(scores.map(|_| ("Score", Right))));
    for (place, name) in placed(ranking) {
        let player = match remarks.iter().find(|remark| remark.0 == *name) {
            Some((_, remark)) => format!("{name} ({remark})"),
            None => name.clone(),
        };
        let score = scores.map(|scores| scores[name].to_string());
        grid.row([place, player].into_iter().chain(score));
    }
    grid.render()
}

fn summary(columns: &[(String, Vec<String>)]) -> Option<String> {
    let mut grid = Grid::new(columns.iter().map(|(heading, _)| (&**heading, Right)));
    for row in 0..columns.iter().map(|(_, cells)| cells.len()).max()? {
        grid.row(
            columns
                .iter()
                .map(|(_, cells)| cells.get(row).map_or("", String::as_str)),
        );
    }
    Some(grid.render())
}

fn league(standings: &Standings, plan: &Plan) -> String {
    let has_places = standings
        .standings
        .iter()
        .any(|standing| standing.places.is_some());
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
            .chain(numbers.map(|heading| (heading, Right)))
            .chain(plan.rules.has_scores().then_some(("Points", Right)))
            .chain(has_places.then_some(("Settled", Left))),
    );
    for standing in &standings.standings {
        let mut counts = [
            standing.games,
            standing.wins,
            standing.draws,
            standing.losses,
            standing.forfeits,
        ]
        .map(|count| count.to_string());
        if let ([.., forfeits], forced @ 1..) = (&mut counts, standing.forced) {
            *forfeits += &format!(" ({forced} forced)");
        }
        let settled = standing.places.map(|[best, worst]| {
            if best == worst {
                "yes".to_owned()
            } else {
                format!("no: {best} to {worst}")
            }
        });
        let [low, high] = standing.interval;
        let figures = [
            format!("{:.3}", standing.score),
            format!("{:.1}", standing.rating),
            format!("{low:.1} to {high:.1}"),
        ];
        grid.row(
            [standing.rank.to_string(), standing.name.clone()]
                .into_iter()
                .chain(counts)
                .chain(figures)
                .chain(
                    standing
                        .points
                        .map(|mean| mean.map_or("-".to_owned(), |mean| format!("{mean:.3}"))),
                )
                .chain(settled),
        );
    }
    let order = match plan.rank_by {
        RankBy::Score => "",
        RankBy::Points => ", ranked by points",
    };
    let forced = if standings
        .standings
        .iter()
        .any(|standing| standing.forced > 0)
    {
        "\nIn a forced forfeit the player had no legal move, which is no cheating."
    } else {
        ""
    };
    format!(
        "{}\n{}{order}{forced}",
        grid.render(),
        text::count(standings.games, "game")
    )
}

fn conditions(standings: &Standings) -> Option<String> {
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
