//! A tournament so far, with a league's standings: what a page is told, live or from a record.

use serde_json::Value;
use xadmin_game::Format;

use super::{LeagueTable, Overview};
use crate::record::{Event, Header};
use crate::tournament::{self, stats::Tally};

/// An overview, with the tally of a league.
#[derive(Clone)]
pub struct TournamentSoFar {
    pub overview: Overview,
    tally: Option<Tally>,
}

impl TournamentSoFar {
    pub fn new(header: Header) -> TournamentSoFar {
        let plan = &header.config;
        TournamentSoFar {
            tally: (plan.format == Format::League).then(|| Tally::of(plan)),
            overview: Overview::new(header),
        }
    }

    pub fn add(&mut self, event: &Event) {
        self.overview.add(event);
        if let Some(tally) = &mut self.tally {
            tally.add_event(event);
        }
    }

    /// Returns it as the page reads it. See [`Overview::to_json`].
    pub fn to_json(&self, featured: &[usize]) -> Value {
        let league = self.tally.as_ref().map(|tally| LeagueTable {
            standings: tournament::standings(&self.overview.header().config, tally),
            meetings: tally.meetings(),
        });
        self.overview.to_json(league.as_ref(), featured)
    }
}
