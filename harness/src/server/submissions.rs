//! What a team may do, by whichever way it asks.

use std::collections::HashMap;
use std::fs::File;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use jiff::Timestamp;

use super::contest::{Application, Contest};
use super::course::Course;
use super::engine::Engine;
use super::league::PlayerId;
use super::play::Games;
use super::queue::{Client, Queue};
use super::refusal::{Cause, Refusal};
use super::store::{Claim, Upload};
use super::team::{Team, check_name};
use super::{log, roster};
use crate::text;

/// Limits on what teams ask for.
#[derive(Clone, Copy, Debug)]
pub struct Quotas {
    /// For each team, at once.
    pub players: usize,
    /// Trials and practice games that wait.
    pub queue: usize,
    pub upload_mb: usize,
    /// Of a team's uploads, and of its practice games.
    pub per_hour: usize,
}

pub struct Server {
    pub contest: Contest,
    pub engine: Engine,
    pub queue: Queue,
    pub quotas: Quotas,
    /// Each token's hash, with its team. Empty when there is no roster.
    pub(super) roster: HashMap<String, Team>,
    pub(super) claim: Claim,
    pub(super) receipts: Arc<AtomicUsize>,
}

/// When a change arrived. Until this is dropped, the results are not final.
pub struct Receipt {
    at: Timestamp,
    count: Arc<AtomicUsize>,
    /// Tells other processes the same.
    _lock: Option<File>,
}

impl Drop for Receipt {
    fn drop(&mut self) {
        self.count.fetch_sub(1, Ordering::SeqCst);
    }
}

impl Server {
    pub fn course(&self) -> &'static dyn Course {
        self.contest.schedule.course
    }

    pub(super) fn games(&self) -> Games<'_> {
        Games {
            engine: &self.engine,
            schedule: &self.contest.schedule,
            seed: self.contest.terms.seed,
        }
    }

    pub fn has_roster(&self) -> bool {
        !self.roster.is_empty()
    }

    pub fn token_holder(&self, token: &str) -> Result<Team, Refusal> {
        let hash = roster::hash(self.contest.terms.seed, token.trim());
        let holder = self.roster.get(&hash).cloned();
        holder.ok_or_else(|| Cause::Stranger.because("this token is not on the roster"))
    }

    /// Refuses the `holder` of a token that speaks for another `team`.
    pub fn require_same(&self, holder: &Team, team: &Team) -> Result<(), Refusal> {
        if holder.likeness() == team.likeness() {
            return Ok(());
        }
        let team = self.course().call(team);
        Err(Cause::Forbidden.because(format!("this token is not {team}'s")))
    }

    pub fn receive(&self) -> Result<Receipt, Refusal> {
        // A late change must not make final results look unfinished, even for a moment.
        self.contest.check_open(Timestamp::now())?;
        let lock = self.claim.mark_busy();
        self.receipts.fetch_add(1, Ordering::SeqCst);
        Ok(Receipt {
            at: Timestamp::now(),
            count: self.receipts.clone(),
            _lock: lock,
        })
    }

    /// Whether the deadline has passed, and then whether every change before it has been decided.
    pub(super) fn closure(&self) -> (bool, bool) {
        let is_closed = self.contest.terms.closed(Timestamp::now()).is_some();
        let is_settled = is_closed && self.receipts.load(Ordering::SeqCst) == 0;
        (is_closed, is_settled)
    }

    /// Tries a player, and enters it if it passes.
    pub fn add(
        &self,
        (team, peer): (&Team, IpAddr),
        name: &str,
        upload: Upload,
        receipt: Result<Receipt, Refusal>,
    ) -> Result<PlayerId, Refusal> {
        let added = receipt.and_then(|receipt| self.try_to_add(team, name, upload, &receipt));
        let (team, name) = (self.course().call(team), text::clip(name, 80));
        log(&match &added {
            Ok(_) => format!("{team} added {name:?} from {peer}"),
            Err(refusal) => {
                let cause = text::clip(&refusal.message, 200);
                format!("{team} could not add {name:?} from {peer}: {cause:?}")
            }
        });
        added
    }

    fn try_to_add(
        &self,
        team: &Team,
        name: &str,
        upload: Upload,
        receipt: &Receipt,
    ) -> Result<PlayerId, Refusal> {
        let unfit = |rule| Cause::Malformed.because(format!("the player's name must be {rule}"));
        check_name(name).map_err(unfit)?;
        let application = Application {
            team,
            name,
            received: receipt.at,
        };
        self.contest.check(&application)?;
        let broken = |why| Cause::Broken.because(why);
        let recipe = &self.contest.terms.recipe;
        let upload = self
            .course()
            .accept(upload)
            .map_err(broken)?
            .named_for(recipe);
        let house = self.contest.read(|league, _| league.house());
        let _turn = self.queue.wait(Client::Team(team.clone()))?;
        let tried = (self.games()).try_out(&upload, recipe, house.first())?;
        (self.contest).add(&application, &upload, tried.map_err(broken)?)
    }

    pub fn withdraw(&self, (team, peer): (&Team, IpAddr), name: &str) -> Result<(), Refusal> {
        let receipt = self.receive()?;
        let id = self.contest.withdraw(team, name, receipt.at)?;
        self.engine.stage().forget(id);
        let team = self.course().call(team);
        log(&format!("{team} deleted {name:?} from {peer}"));
        Ok(())
    }

    /// Plays one game that counts for nothing, and returns its replay's id. With no `rival`, the
    /// house is played.
    pub fn practise(
        &self,
        team: &Team,
        name: &str,
        rival: Option<PlayerId>,
    ) -> Result<i64, Refusal> {
        let own = self.contest.own_player(team, name)?;
        let (rival, house) = self.contest.read(|league, _| {
            let house = league.house();
            let rival = rival.map_or(house.first(), |id| league.player(id));
            (rival.filter(|it| it.id != own.id).cloned(), house)
        });
        let absent = || Cause::Absent.because("there is no such rival; was it withdrawn?");
        let rival = rival.ok_or_else(absent)?;
        let _turn = self.queue.wait(Client::Team(team.clone()))?;
        let (record, output) = self.games().practice(&own, &rival, &house)?;
        Ok(self.contest.keep_practice(own.id, &record, &output)?)
    }
}
