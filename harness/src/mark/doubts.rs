//! What staff should look at before they publish the marks.

use std::collections::BTreeMap;

use super::marks::Mark;
use super::outcome::{LeaguePlace, PartOutcome};
use super::part::Part;
use super::sheet::{Sheet, some_of};
use crate::text;

/// A failure is worth the staff's attention once this share of the class has it.
const COMMON_SHARE: f64 = 0.8;
const SHOWN_COMMON_FAILURES: usize = 3;

/// Returns a sentence for each doubt.
pub fn doubts(sheet: &Sheet) -> Vec<String> {
    let mut doubts = Vec::new();
    for (index, part) in sheet.scheme.parts.iter().enumerate() {
        let outcomes = sheet.examined.iter().map(|one| &one.outcomes[index]);
        doubts.extend(common_failures(part, outcomes.clone()));
        doubts.extend(unsettled(sheet, index));
        if outcomes
            .filter_map(place_of)
            .any(|place| place.is_provisional)
        {
            doubts.push(format!(
                "the places of the part {:?} are provisional, since they leave out those who are held",
                part.name
            ));
        }
    }
    doubts
}

/// Returns the ways in which nearly all failed a part, which may be the staff's mistake.
fn common_failures<'a>(
    part: &Part,
    outcomes: impl ExactSizeIterator<Item = &'a PartOutcome>,
) -> Vec<String> {
    let all = outcomes.len();
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for failure in outcomes.flat_map(failures) {
        *counts.entry(failure).or_default() += 1;
    }
    counts.retain(|_, &mut count| count > 1 && count as f64 >= COMMON_SHARE * all as f64);
    let doubt = |(how, count): (&String, &usize)| {
        let name = &part.name;
        let how = text::clip(how, 200);
        format!("check the part {name:?}, for {count} of {all} hand-ins fared alike: {how}")
    };
    counts
        .iter()
        .take(SHOWN_COMMON_FAILURES)
        .map(doubt)
        .collect()
}

fn failures(outcome: &PartOutcome) -> Vec<String> {
    let PartOutcome::Tested(tested) = outcome else {
        return outcome.how_it_did_not_run().into_iter().collect();
    };
    if let Some(how) = outcome.how_it_did_not_run() {
        return vec![how];
    }
    let failed = tested.tests.iter().filter(|test| test.failure.is_some());
    failed
        .map(|test| format!("failed the test {}", test.name))
        .collect()
}

/// Names those whose points in a league luck may have decided.
fn unsettled(sheet: &Sheet, index: usize) -> Option<String> {
    let part = sheet.scheme.parts[index];
    let steps = &part.games()?.steps;
    let mut ids = Vec::new();
    for row in &sheet.rows {
        let place = place_of(&sheet.examined[row.hand_in].outcomes[index]);
        if let Some([best, worst]) = place.and_then(|place| place.could_be)
            && steps.points(best as f64) != steps.points(worst as f64)
            && !matches!(row.marks.parts[index], Mark::Given(_))
        {
            ids.push(&*row.student.id);
        }
    }
    (!ids.is_empty()).then(|| {
        format!(
            "the part {:?} is not settled: more games could change the points of {}; \
             raise \"rounds\", or any \"max_games\", in {}",
            part.name,
            some_of(&ids),
            part.path.display()
        )
    })
}

fn place_of(outcome: &PartOutcome) -> Option<&LeaguePlace> {
    match outcome {
        PartOutcome::Played(played) => played.place.as_ref(),
        _ => None,
    }
}
