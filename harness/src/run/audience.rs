//! Passes a run's events to all who listen, and goes on from a record that an earlier run began.

use std::collections::BTreeMap;
use std::path::Path;

use crate::error::Result;
use crate::game::Game;
use crate::record::{self, Conclusion, Event, Header, Reader, Recorder, Resumed, Sink};
use crate::report::Commentary;
use crate::tournament::{self, EarlierGames, stats::Tally};

/// Whoever hears of a run's events: standard error, and perhaps a record and a watcher.
#[derive(Default)]
pub struct Audience<'a> {
    pub recorder: Option<Recorder>,
    /// What an earlier run left in the record.
    earlier: Option<Box<Reader>>,
    finished: Option<Conclusion>,
    watcher: Option<&'a mut dyn Sink>,
    is_quiet: bool,
}

impl<'a> Audience<'a> {
    /// Refuses a record that holds anything.
    pub fn recording(record: Option<&Path>) -> Result<Audience<'a>> {
        Ok(Audience {
            recorder: record.map(Recorder::create).transpose()?,
            ..Audience::default()
        })
    }

    /// Goes on with a record of the tournament that `header` describes, or begins it.
    pub fn resuming(record: &Path, header: &Header, game: &Game) -> Result<Audience<'a>> {
        let mut audience = Audience::default();
        match record::resume(record, header, game)? {
            Resumed::Finished(conclusion) => {
                audience.earlier = Some(Box::new(Reader::open(record)?.with_move_data()));
                audience.finished = Some(conclusion);
            }
            Resumed::Unfinished { recorder, played } => {
                audience.recorder = Some(recorder);
                audience.earlier = played;
            }
        }
        Ok(audience)
    }

    pub fn watched_by(self, watcher: Option<&'a mut impl Sink>) -> Audience<'a> {
        let watcher = watcher.map(|watcher| watcher as _);
        Audience { watcher, ..self }
    }

    /// Leaves standard error out, for a watcher that reports the faults in its own way.
    pub fn quiet(mut self) -> Audience<'a> {
        self.is_quiet = true;
        self
    }

    pub fn is_finished(&self) -> bool {
        self.finished.is_some()
    }

    pub fn has_earlier_games(&self) -> bool {
        self.earlier.is_some()
    }

    /// Has `play` tell its events, given the games that it need not play again. A finished record
    /// is only shown to the watcher.
    pub fn attend(
        mut self,
        play: impl FnOnce(EarlierGames, &mut dyn Sink) -> Result<Conclusion>,
    ) -> Result<Conclusion> {
        let mut forced = Forced::default();
        let mut sinks: Vec<&mut dyn Sink> = self
            .recorder
            .iter_mut()
            .map(|recorder| recorder as _)
            .collect();
        let mut commentary = (self.finished.is_none() && !self.is_quiet).then(Commentary::default);
        sinks.extend(commentary.iter_mut().map(|sink| sink as _));
        sinks.push(&mut forced);
        sinks.extend(self.watcher.map(|watcher| watcher as _));
        let mut conclusion = match (self.finished, self.earlier) {
            (Some(conclusion), Some(reader)) => retell(*reader, conclusion, &mut sinks)?,
            (_, earlier) => {
                let mut played = earlier.into_iter().flat_map(|reader| reader.tables());
                play(&mut played, &mut sinks)?
            }
        };
        conclusion.note_forced(&forced.counts);
        Ok(conclusion)
    }
}

/// Tells a finished record's events. A league's standings are worked out again, since tables show
/// more of them than a record holds.
fn retell(reader: Reader, recorded: Conclusion, sink: &mut dyn Sink) -> Result<Conclusion> {
    let header = reader.header.clone();
    sink.event(&Event::Start(header.clone()))?;
    let mut tally = Tally::of(&header.config);
    for event in reader {
        let event = event?;
        tally.add_event(&event);
        sink.event(&event)?;
    }
    Ok(match recorded {
        Conclusion::Standings(_) => {
            Conclusion::Standings(tournament::standings(&header.config, &tally))
        }
        ranking => ranking,
    })
}

/// Counts, by name, the ejections of players that had no legal move.
#[derive(Default)]
struct Forced {
    names: Vec<String>,
    counts: BTreeMap<String, u64>,
}

impl Sink for Forced {
    fn event(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::Start(header) => {
                self.names = header
                    .config
                    .players
                    .iter()
                    .map(|player| player.name.clone())
                    .collect::<Vec<_>>();
            }
            Event::Game(game) => {
                for ejection in game.ejections.iter().filter(|ejection| ejection.forced) {
                    let name = &self.names[game.players[ejection.seat]];
                    *self.counts.entry(name.clone()).or_default() += 1;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
