//! What the instructor is told before the programs run. The JSON and the feedback leave nothing
//! out.

use super::Fest;
use super::vetting::Vetted;
use crate::{report, text};

const SHOWN_REJECTIONS: usize = 10;

impl Fest<'_> {
    pub(super) fn tell_of_problems(&self, vetted: &Vetted) {
        if vetted.tests.iter().any(|test| test.had_other_lines) {
            report::note(
                "some tests break their lines in their own way, but programs get one value a line; \
                 --exact-input gives each input as it was written",
            );
        }
        let (strays, others): (Vec<_>, Vec<_>) = vetted
            .rejections
            .iter()
            .partition(|rejection| rejection.is_stray);
        for (index, team) in self.teams.iter().enumerate() {
            if let Err(problem) = &team.program {
                report::note(&format!("{} has no program: {problem}", team.name));
            }
            let mut own = others.iter().filter(|other| other.author == index);
            for rejection in own.by_ref().take(SHOWN_REJECTIONS) {
                report::note(&format!(
                    "rejected {}: {}",
                    rejection.name, rejection.why.message
                ));
            }
            if let more @ 1.. = own.count() {
                let more = text::count(more, "more test");
                report::note(&format!(
                    "rejected {more} of {}; --feedback lists them all",
                    team.name
                ));
            }
        }
        if let Some(first) = strays.first() {
            report::note(&format!(
                "rejected {} for other harnesses, such as {}: {}; \
                 --tests names the folder that holds each team's tests for this fest",
                text::count(strays.len(), "test"),
                first.name,
                first.why.message
            ));
        }
    }
}
