//! A tournament's result as tables.

use xadmin_game::Explanation;

use super::grid::Align::{Left, Right};
use super::grid::Grid;
use super::sheet::spreadsheet;
use super::standings;
use crate::error::Result;
use crate::record::{Conclusion, Plan, Ranking};
use crate::text;

/// Returns the result for a terminal: its tables, and then any remarks.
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
        Conclusion::Standings(league) => [
            Some(standings::table(league, plan)),
            standings::conditions_table(league),
        ],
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
    match conclusion {
        Conclusion::Ranking(ranking) => {
            let headings = ["place", "name"].map(str::to_owned);
            let rows = placed(ranking)
                .into_iter()
                .map(|(place, name)| [place, name.clone()]);
            spreadsheet([headings].into_iter().chain(rows))
        }
        Conclusion::Standings(league) => spreadsheet(standings::sheet_rows(league, plan)),
    }
}

/// Returns each player's place, or why it has none, and its name.
fn placed(ranking: &Ranking) -> Vec<(String, &String)> {
    let mut rows = Vec::new();
    for (names, place) in ranking.winners.iter().zip(1..) {
        rows.extend(names.iter().map(|name| (place.to_string(), name)));
    }
    let is_forced = |name: &&String| ranking.forced.binary_search(name).is_ok();
    let (forced, cheaters): (Vec<_>, Vec<_>) = ranking.cheaters.iter().partition(is_forced);
    rows.extend(
        forced
            .into_iter()
            .map(|name| ("no legal move".to_owned(), name)),
    );
    rows.extend(
        cheaters
            .into_iter()
            .map(|name| ("cheater".to_owned(), name)),
    );
    rows.extend(ranking.held.iter().map(|name| ("held".to_owned(), name)));
    rows
}

fn places(ranking: &Ranking, remarks: &[(String, String)]) -> String {
    let scores = ranking.summary.get("scores");
    let headings = [("Place", Right), ("Player", Left)].into_iter();
    let mut grid = Grid::new(headings.chain(scores.map(|_| ("Score", Right))));
    for (place, name) in placed(ranking) {
        let player = match remarks.iter().find(|(whose, _)| whose == name) {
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
