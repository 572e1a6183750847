//! A `league` part. It is recorded as it is played, so that an interrupted one goes on.

use std::ops::ControlFlow;

use serde_json::json;

use super::arena::{Arena, Field};
use super::assignment::Part;
use super::cache::Cache;
use super::experience::Experience;
use super::outcome::{Outcome, Played};
use super::work::Work;
use crate::class::{Class, own_trouble};
use crate::config::Config;
use crate::error::{Error, Result};
use crate::loader::Games;
use crate::record::{Conclusion, Event, Standing};
use crate::run::Audience;
use crate::tournament::{self, Runner, Workers};
use crate::{report, text};

impl Arena {
    /// An outcome for each of `works`, which are the class's hand-ins.
    pub fn league(
        &self,
        part: &Part,
        class: &Class,
        works: &[Work],
        cache: &Cache,
        jobs: usize,
    ) -> Result<Vec<Outcome>> {
        let names = class.names(self.run.plan.players.iter().map(|it| &*it.name));
        let keys = works
            .iter()
            .map(|it| json!([it.key(part), it.has_failed_to_build()]));
        let (slot, key) = (
            json!([part.name]),
            json!([self.digest, names, Vec::from_iter(keys)]),
        );
        if let Some(kept) = cache.get(&slot, &key) {
            return Ok(kept);
        }
        let (mut outcomes, mut guests, mut playing) = (Vec::new(), Vec::new(), Vec::new());
        let (workers, seat) = (
            Workers {
                jobs,
                pinned: false,
            },
            |work| self.lineup(part, work),
        );
        workers.run(works.iter(), seat, |lineup| {
            playing.extend(lineup.is_ok().then_some(outcomes.len()));
            outcomes.push(Outcome::Absent(
                lineup.as_ref().err().cloned().unwrap_or_default(),
            ));
            guests.extend(lineup.ok());
            Ok(ControlFlow::Continue(()))
        })?;
        let (json, origin, search, loader) = &self.source;
        let games = Games { loader, search };
        let config = Config::parse_with_guests(json, origin, games, &self.run.game, guests.len());
        let plan = config.map(|it| {
            self.joined(
                &it.plan,
                Vec::from_iter(playing.iter().map(|&it| names[it].clone())),
            )
        });
        // With the whole class it was sound, so all that can be wrong is that too few are left.
        let header = plan.and_then(|plan| tournament::header(&plan));
        let header = match own_trouble(header)? {
            Ok(header) if !playing.is_empty() => header,
            Ok(_) => return Ok(outcomes),
            Err(_) => return Err(too_few(origin, class, &outcomes, &playing)),
        };

        let (plan, hosts) = (&header.config, self.hosts());
        let mut experiences =
            Vec::from_iter((hosts..plan.players.len()).map(|it| Experience::new(it, hosts)));
        let bar = report::progress_bar(header.games, "games");
        let mut watcher = |event: &Event| {
            let Event::Game(game) = event else {
                return Ok(());
            };
            bar.inc(1);
            let guests = game.players.iter().filter_map(|it| it.checked_sub(hosts));
            guests.for_each(|guest| experiences[guest].add(game));
            self.check_house(game)
        };
        let runner = Runner {
            plan,
            referee: self.run.referee(),
            roster: &Field {
                arena: self,
                guests,
            },
            workers: Workers::for_games(jobs),
        };
        let audience = Audience::resuming(
            &cache.record(&slot, &json!([key, playing]))?,
            &header,
            &self.run.game,
        )?;
        // Each student's page has the faults. A whole class's would bury the marks.
        let audience = audience.quiet().watched_by(Some(&mut watcher));
        let Conclusion::Standings(table) =
            audience.attend(|played, sink| runner.run(&header, played, sink))?
        else {
            return Err(Error::machine("the league's record has no standings"));
        };
        bar.finish_and_clear();

        let is_guest = |it: &&Standing| {
            !plan.players[..hosts]
                .iter()
                .any(|host| host.name == it.name)
        };
        let guests_in_top =
            |places: usize| table.standings.iter().take(places).filter(is_guest).count();
        let table = Vec::from_iter(table.standings.iter().filter(is_guest));
        for (guest, (experience, &index)) in experiences.into_iter().zip(&playing).enumerate() {
            let own = table
                .iter()
                .find(|it| it.name == names[index] && it.games > 0);
            let own = own.ok_or(Error::input("a hand-in gets no game; raise \"max_games\""))?;
            let ahead = table.iter().filter(|it| it.rank < own.rank).count();
            let seen = self.as_seen_by(plan, hosts + guest);
            outcomes[index] = Outcome::Played(Played {
                position: Some([ahead + 1, table.len()]),
                could_be: (own.places)
                    .map(|[best, worst]| [guests_in_top(best - 1) + 1, guests_in_top(worst)]),
                ..experience.tell(&seen, &self.drawer, own, &works[index])?
            });
        }
        cache.put(&slot, &key, &outcomes)?;
        Ok(outcomes)
    }
}

/// No place can be earned in a league that is not held, and none can be denied either.
fn too_few(origin: &str, class: &Class, outcomes: &[Outcome], playing: &[usize]) -> Error {
    let absent = (0..outcomes.len()).find(|index| !playing.contains(index));
    let example = absent.and_then(|index| {
        let (id, why) = (class.hand_ins[index].id(), outcomes[index].note()?);
        Some(format!("\nfor example, {id} cannot: {why}"))
    });
    Error::input(format!(
        "the league cannot be held, because {} of {} can play; \
         check the part's \"entry\", or add \"players\" to {origin}{}",
        playing.len(),
        text::count(outcomes.len(), "hand-in"),
        example.unwrap_or_default()
    ))
}
