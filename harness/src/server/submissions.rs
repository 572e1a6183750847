//! What a team may do, by whichever way it asks.

use std::fs::File;
use std::net::IpAddr;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use jiff::Timestamp;

use super::attempt::{Attempt, AttemptKind, AttemptResult};
use super::contest::Contest;
use super::course::Course;
use super::engine::Engine;
use super::entry::{Departure, EnteredPlayer, PlayerId};
use super::log::log;
use super::play::{GameRunner, Proven};
use super::queue::{Queue, Requester};
use super::refusal::{Cause, Refusal};
use super::register::Member;
use super::store::{Claim, Store};
use super::team::{TeamName, check_name};
use super::token;
use super::upload::Submission;
use crate::error::{Checked, Error, Result};
use crate::text;

/// Limits on what teams ask for.
#[derive(Clone, Copy, Debug)]
pub struct Quotas {
    /// How many players each team may have at once.
    pub players: usize,
    /// How many trials and practice games may wait.
    pub queue: usize,
    pub upload_mb: usize,
    /// How many uploads a team may make in an hour, and as many practice games.
    pub per_hour: usize,
}

/// A running contest, with all that its site and its league need.
pub struct Server {
    pub contest: Contest,
    pub engine: Engine,
    pub queue: Queue,
    pub quotas: Quotas,
    pub(super) claim: Claim,
    pub(super) receipts: Arc<AtomicUsize>,
}

/// A change that arrived in time. Until this is dropped, the results are not final.
struct Receipt {
    count: Arc<AtomicUsize>,
    /// This lock tells other processes the same.
    _lock: Option<File>,
}

impl Drop for Receipt {
    fn drop(&mut self) {
        self.count.fetch_sub(1, Ordering::SeqCst);
    }
}

/// A submission that is on the disk, and will be tried even if the server is restarted.
pub struct Accepted {
    pub attempt: Attempt,
    submission: Submission,
    _receipt: Receipt,
}

impl Server {
    pub fn course(&self) -> &'static dyn Course {
        self.contest.schedule.course
    }

    pub(super) fn games(&self) -> GameRunner<'_> {
        GameRunner {
            engine: &self.engine,
            schedule: &self.contest.schedule,
            seed: self.contest.terms.seed,
        }
    }

    pub fn has_roster(&self) -> bool {
        !self.contest.register().members.is_empty()
    }

    pub(super) fn token_hash(&self, token: &str) -> String {
        token::hash(self.contest.terms.seed, token.trim())
    }

    pub fn token_holder(&self, token: &str) -> Result<Member, Refusal> {
        let register = self.contest.register();
        let holder = register.members.get(&self.token_hash(token)).cloned();
        holder.ok_or_else(|| Cause::Unidentified.because("this token is not on the roster"))
    }

    /// Refuses the `holder` of a token that is not this `team`'s own.
    pub fn require_same(&self, holder: &Member, team: &TeamName) -> Result<(), Refusal> {
        if !holder.is_staff && holder.name.lower_case() == team.lower_case() {
            return Ok(());
        }
        let team = self.course().call(team);
        Err(Cause::Forbidden.because(format!("this token is not {team}'s")))
    }

    /// Whether a change that arrived in time has still to be decided.
    pub(super) fn is_deciding(&self) -> bool {
        self.receipts.load(Ordering::SeqCst) > 0
    }

    fn receipt(&self) -> Receipt {
        self.receipts.fetch_add(1, Ordering::SeqCst);
        Receipt {
            count: self.receipts.clone(),
            _lock: self.claim.mark_busy(),
        }
    }

    /// Notes the moment at which a team's change arrives, unless that is too late.
    fn receive(&self, team: &TeamName) -> Result<(Receipt, Timestamp), Refusal> {
        let register = self.contest.register();
        // A late change must not make final results look unfinished, even for a moment.
        register.check_open(team, Timestamp::now())?;
        let receipt = self.receipt();
        let now = Timestamp::now();
        register.check_open(team, now)?;
        Ok((receipt, now))
    }

    /// Tries a player, and enters it if it passes.
    pub fn add(&self, submission: Submission) -> AttemptResult {
        self.decide(self.accept(submission)?)
    }

    /// Stores a submission that has come in time.
    pub(super) fn accept(&self, submission: Submission) -> Result<Accepted, Refusal> {
        let received = self.receive(&submission.team);
        let (receipt, now) = received.inspect_err(|late| self.log_refusal(&submission, late))?;
        let attempt = Attempt::new(&submission.team, AttemptKind::Upload, &submission.name, now)?;
        let begin = |store: &Store| store.begin_attempt(&attempt, Some(&submission));
        self.contest.with_store(|store| store.durably(begin))?;
        Ok(Accepted {
            attempt,
            submission,
            _receipt: receipt,
        })
    }

    /// Returns the submissions that were accepted before the server last stopped, and not decided.
    pub(super) fn undecided(&self) -> Result<Vec<Accepted>> {
        let stored = self.contest.with_store(Store::undecided_uploads)?;
        let accept = |(attempt, submission)| Accepted {
            attempt,
            submission,
            _receipt: self.receipt(),
        };
        Ok(stored.into_iter().map(accept).collect())
    }

    pub(super) fn decide(&self, accepted: Accepted) -> AttemptResult {
        let submission = &accepted.submission;
        match despite_panic(|| self.try_to_add(&accepted.attempt, submission)) {
            Ok(id) => {
                let team = self.course().call(&submission.team);
                let Submission { name, peer, .. } = submission;
                log(&format!("{team} added {name:?} from {peer}"));
                Ok(id.into())
            }
            Err(refusal) => {
                self.log_refusal(submission, &refusal);
                self.conclude(&accepted.attempt, Err(refusal))
            }
        }
    }

    /// Stores how an attempt has ended, and passes that on.
    fn conclude(&self, attempt: &Attempt, decision: AttemptResult) -> AttemptResult {
        let end = |store: &Store| store.end_attempt(attempt, &decision);
        self.contest.with_store(|store| store.quickly(end))?;
        decision
    }

    fn log_refusal(&self, submission: &Submission, refusal: &Refusal) {
        let team = self.course().call(&submission.team);
        let name = text::clip(&submission.name, 80);
        let cause = text::clip(&refusal.message, 200);
        let peer = submission.peer;
        log(&format!(
            "{team} could not add {name:?} from {peer}: {cause:?}"
        ));
    }

    fn try_to_add(&self, attempt: &Attempt, submission: &Submission) -> Result<PlayerId, Refusal> {
        let unfit = |rule| Cause::Malformed.because(format!("the player's name must be {rule}"));
        check_name(&submission.name).map_err(unfit)?;
        let check = |store: &Store| self.check_room(store, submission, attempt.began);
        self.contest.with_store(check)?;

        let broken = |why| Cause::Broken.because(why);
        let recipe = &self.contest.terms.recipe;
        let upload = self.course().accept(submission.upload.clone());
        let upload = upload.map_err(broken)?.named_for(recipe);
        let house = self.contest.read(|league, _| league.house());
        let _turn = self.queue.wait(Requester::Team(submission.team.clone()))?;
        let tried = self.games().try_out(&upload, recipe, house.first());
        let tried = tried.map_err(|error| self.explain_failure(attempt, error))?;
        let Proven {
            stage,
            lineup,
            pace,
        } = match tried {
            Checked::Sound(proven) => proven,
            Checked::Unfit(why) => return Err(broken(why)),
        };

        let entry = EnteredPlayer {
            id: 0,
            team: Some(submission.team.clone()),
            name: submission.name.clone(),
            added: attempt.began,
        };
        let enter = |store: &Store| {
            let id = match check(store)? {
                // The same files again, as from a second click, change nothing.
                Some(old) if store.upload(old)? == (upload.clone(), recipe.clone()) => old,
                Some(old) => {
                    store.delete_player(old, attempt.began, &Departure::Replaced)?;
                    stage.forget(old);
                    store.add_player(&entry, &upload, recipe)?
                }
                None => store.add_player(&entry, &upload, recipe)?,
            };
            store.end_attempt(attempt, &Ok(id.into()))?;
            Ok(id)
        };
        self.contest.change_then(enter, |&id, agenda| {
            stage.adopt(id, lineup);
            agenda.set_pace(id, pace);
        })
    }

    /// Refuses a submission for which its team has no room. Returns the player that it would
    /// replace.
    fn check_room(
        &self,
        store: &Store,
        submission: &Submission,
        received: Timestamp,
    ) -> Result<Option<PlayerId>, Refusal> {
        let Submission { team, name, .. } = submission;
        let conflict = |message| Err(Cause::Conflict.because(message));
        let words = self.course().words();
        let called = self.course().call(team);
        if let Some(reason) = self.contest.register().exclusions.get(team) {
            return conflict(format!("{called} is out of the standings: {reason}"));
        }
        let own = store.players_of(team)?;
        match own.iter().find(|player| player.name == *name) {
            Some(_) if !submission.may_replace => conflict(format!(
                "{called} already has a player called {name:?}; {} it first, or choose another name",
                words.withdraw
            )),
            Some(old)
                if old.added > received
                    && store.upload(old.id)?.0.bytes != submission.upload.bytes =>
            {
                conflict(format!("a later version of {name:?} has entered meanwhile"))
            }
            Some(old) => Ok(Some(old.id)),
            None if own.len() >= self.quotas.players => conflict(format!(
                "the limit is {} for each {}; {} one of yours first: {}",
                text::count(self.quotas.players, "player"),
                words.team,
                words.withdraw,
                names(&own)
            )),
            None => Ok(None),
        }
    }

    /// Words an error that ended a trial or a practice game. Staff are told if it was the game's.
    fn explain_failure(&self, attempt: &Attempt, error: Error) -> Refusal {
        let Error::Game(fault) = &error else {
            return error.into();
        };
        let player = format!("{} ({})", attempt.name, self.course().call(&attempt.team));
        log(&format!("{player} could not be played: {error}"));
        let note = |store: &Store| store.note_game_error(&fault.to_string(), &player);
        if let Err(error) = self.contest.with_store(|store| store.quickly(note)) {
            return error.into();
        }
        Cause::Broken.because(match fault.moment_of_unlisted_move() {
            Some(moment) => format!(
                "the game's own code failed {moment}; check that this move is one that the rules \
                 allow. The staff have been told"
            ),
            None => "the game's own code failed, or the game never ended. The staff have been told"
                .to_owned(),
        })
    }

    /// Finds a team's player by its name, whether it is in the standings or held out of them.
    pub(super) fn find(
        &self,
        store: &Store,
        team: &TeamName,
        name: &str,
    ) -> Result<EnteredPlayer, Refusal> {
        let own = store.players_of(team)?;
        let found = own.iter().find(|player| player.name == name).cloned();
        found.ok_or_else(|| {
            let team = self.course().call(team);
            let names = names(&own);
            Cause::Absent.because(format!(
                "{team} has no player called {name:?}; it has {names}"
            ))
        })
    }

    pub fn withdraw(&self, team: &TeamName, name: &str, peer: IpAddr) -> Result<(), Refusal> {
        let (_receipt, now) = self.receive(team)?;
        self.contest
            .change(|store| self.delete(store, team, name, now, &Departure::Withdrawn))?;
        let team = self.course().call(team);
        log(&format!("{team} deleted {name:?} from {peer}"));
        Ok(())
    }

    /// Takes a team's player out of the contest, as part of a change.
    pub(super) fn delete(
        &self,
        store: &Store,
        team: &TeamName,
        name: &str,
        at: Timestamp,
        why: &Departure,
    ) -> Result<(), Refusal> {
        let id = self.find(store, team, name)?.id;
        self.engine.stage().forget(id);
        Ok(store.delete_player(id, at, why)?)
    }

    /// Stores a team's request for a practice game.
    pub(super) fn begin_practice(&self, team: &TeamName, name: &str) -> Result<Attempt> {
        let attempt = Attempt::new(team, AttemptKind::Practice, name, Timestamp::now())?;
        let begin = |store: &Store| store.begin_attempt(&attempt, None);
        self.contest.with_store(|store| store.quickly(begin))?;
        Ok(attempt)
    }

    /// Plays one game that counts for nothing. With no `rival`, the house is played.
    pub(super) fn practise(&self, attempt: &Attempt, rival: Option<PlayerId>) -> AttemptResult {
        self.conclude(
            attempt,
            despite_panic(|| self.play_practice(attempt, rival)),
        )
    }

    fn play_practice(&self, attempt: &Attempt, rival: Option<PlayerId>) -> AttemptResult {
        let find = |store: &Store| self.find(store, &attempt.team, &attempt.name);
        let own = Arc::new(self.contest.with_store(find)?);
        let house = self.contest.read(|league, _| league.house());
        let rival = match rival {
            Some(id) => self.contest.read(|league, _| league.player(id).cloned()),
            None => house.first().cloned(),
        };
        let absent = || Cause::Absent.because("there is no such rival; was it withdrawn?");
        let rival = rival
            .filter(|rival| rival.id != own.id)
            .ok_or_else(absent)?;
        let _turn = self.queue.wait(Requester::Team(attempt.team.clone()))?;
        let played = self.games().practice(&own, &rival, &house);
        let (record, output) = played.map_err(|error| self.explain_failure(attempt, error))?;
        let limits = self.contest.terms.plan.limits;
        let keep = |store: &Store| store.keep_practice(own.id, &record, limits, &output);
        Ok(self.contest.with_store(|store| store.quickly(keep))?)
    }
}

/// Turns a panic into a refusal, since an attempt with no decision would be waited on for ever.
fn despite_panic<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    let finished = catch_unwind(AssertUnwindSafe(work));
    finished.unwrap_or_else(|_| Err(Error::machine("an attempt panicked").into()))
}

fn names(players: &[EnteredPlayer]) -> String {
    if players.is_empty() {
        return "none".to_owned();
    }
    let quoted: Vec<String> = players
        .iter()
        .map(|player| format!("{:?}", player.name))
        .collect();
    quoted.join(", ")
}
