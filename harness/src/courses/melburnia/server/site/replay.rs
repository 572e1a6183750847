//! One kept game, in each form that the site serves.

use serde::Serialize;
use xadmin_rules::Options;
use xadmin_rules::melburnia::Melburnia;

use crate::courses::melburnia::server::store::Store;
use crate::error::Result;
use crate::game::{Game, Rules};
use crate::observer::{self, Drawer};
use crate::record::{Conclusion, Entrant, Event, GameRecord, Header, Plan};
use crate::tournament::stats::Tally;

/// Arrays are by seat.
#[derive(Serialize)]
pub struct Shown {
    names: Vec<String>,
    game: GameRecord,
    /// Real names can be alike, and would need quoting in the command that the page shows.
    #[serde(skip)]
    roles: [&'static str; 2],
}

impl Shown {
    pub fn load(store: &Store, id: i64) -> Result<Option<Shown>> {
        let Some(replay) = store.replay(id)? else {
            return Ok(None);
        };
        let mut game = replay.record;
        let ids = std::mem::replace(&mut game.players, vec![0, 1]);
        let names = ids.iter().map(|&id| store.player_name(id));
        let mut roles = ["me", "opponent"];
        if ids[0] != replay.player as usize {
            roles.reverse();
        }
        Ok(Some(Shown {
            names: names.collect::<Result<_>>()?,
            game,
            roles,
        }))
    }

    pub fn page(self) -> Result<String> {
        let drawer = Drawer::new(Ok(Game::compiled(&Melburnia)));
        observer::public_game(&plan_for(self.names), &drawer, &self.game, "lb.html")
    }

    /// A record with which a fault's author can reproduce it through `xadmin replay`.
    pub fn record(self) -> Result<String> {
        let Shown { game, roles, .. } = self;
        let mut tally = Tally::new(roles.len());
        tally.add(&game.players, &game.outcome);
        let events = [
            Event::Start(Header {
                games: Some(1),
                ..Header::new(plan_for(roles.map(str::to_owned).into()))
            }),
            Event::Game(GameRecord { number: 1, ..game }),
            Event::End(Conclusion::Standings(tally.standings(&roles))),
        ];
        events.iter().map(Event::line).collect()
    }
}

/// As much of a configuration as one game needs. The seed is not the server's.
fn plan_for(names: Vec<String>) -> Plan {
    let entrant = |name| Entrant::new(name, "");
    let players = names.into_iter().map(entrant).collect();
    Plan::league(Rules::Compiled(&Melburnia), Options::new(), players)
}
