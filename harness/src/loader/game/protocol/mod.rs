//! One game of a plugin, over the line protocol of `docs/reference/games.md`. Nothing that the
//! plugin says is trusted, and no mistake of its own is passed on to a player.

mod frame;

use std::collections::VecDeque;
use std::sync::Arc;

use serde_json::{Map, Number, Value, json};
use xadmin_game::{Options, Ruling, Seat, Violation};

use super::pool::GameProcess;
use super::seating::Seating;
use super::vetting::Vetting;
use crate::error::{Bug, Error, Result};
use crate::game::{Call, Description, Match, Outcome, Request};
use crate::text;

/// A game that has made this many calls to its players is taken never to end.
const MAX_CALLS: u32 = 100_000;
const MAX_SCORE: f64 = 1e100;
const SHOWN_CHARACTERS: usize = 2000;

/// A game in progress in one of the plugin's processes.
pub struct HostedMatch {
    process: GameProcess,
    description: Arc<Description>,
    /// Those of this turn that have not been answered, with what each seat is shown.
    waiting: VecDeque<(Request, Value)>,
    /// The reply to `next`, if that was asked along with the last move.
    next: Option<Result<Value>>,
    turn: u32,
    calls: u32,
    seating: Seating,
    /// By the engine's seat, which may be a whole side.
    ejected: Vec<bool>,
    vetting: Vetting,
    /// The seat and the move that were played last.
    last_move: Option<(Seat, Value)>,
    outcome: Option<Outcome>,
}

/// Returns the reason in `{"illegal": …}`.
pub fn refusal(reply: &Value) -> Option<String> {
    Some(text::clip(reply["illegal"].as_str()?, SHOWN_CHARACTERS))
}

impl HostedMatch {
    pub fn start(
        mut process: GameProcess,
        options: &Options,
        seats: usize,
        seed: u64,
    ) -> Result<HostedMatch> {
        let description = process.pool.description.clone();
        // A record may be older than one of the game's options.
        let chosen = |(key, usual): (&String, &Value)| {
            (key.clone(), options.get(key).unwrap_or(usual).clone())
        };
        let own: Options = description.options.iter().map(chosen).collect();
        let seating = Seating::new(&description, seats);
        let doing = || "as it started".to_owned();
        let reply = process.ask("start", (seating.seats(), &own, seed));
        let reply = reply.map_err(|error| error.during(doing))?;
        if let Some(why) = refusal(&reply) {
            let name = &description.name;
            let options = text::show(&own.into());
            return Err(Error::input(format!(
                "{name} refuses a game of {seats} with the options {options}: {why}"
            )));
        } else if !reply.is_null() {
            return Err(process.misspoke("start", &reply).during(doing));
        }
        Ok(HostedMatch {
            process,
            description,
            waiting: VecDeque::new(),
            next: None,
            turn: 0,
            calls: 0,
            seating,
            ejected: vec![false; seats],
            vetting: Vetting::new(seats),
            last_move: None,
            outcome: None,
        })
    }

    fn honest_seats(&self) -> Vec<Seat> {
        let seats = 0..self.ejected.len();
        seats.filter(|&seat| !self.ejected[seat]).collect()
    }

    /// Returns the game's own number for the seat that is asked.
    fn own_seat(&self, request: &Request) -> usize {
        self.seating.seats_of(request.seat)[request.member]
    }

    /// Whether a fault has ended the game, though its turn may still have to be finished.
    fn is_cut_short(&self) -> bool {
        if self.description.ejects {
            !self.ejected.contains(&false)
        } else {
            self.ejected.contains(&true)
        }
    }

    /// Asks who acts next, or else learns the outcome.
    fn advance(&mut self) -> Result<()> {
        if self.is_cut_short() {
            let tied = Some(self.honest_seats()).filter(|seats| !seats.is_empty());
            self.outcome = Some(Outcome {
                ranks: tied.into_iter().collect(),
                ..Outcome::default()
            });
            return Ok(());
        }
        let known = self.next.take();
        let mut reply = known.unwrap_or_else(|| self.process.ask("next", [(); 0]))?;
        if let Some(scores) = reply.get("scores") {
            let scores = self.read_scores(scores)?;
            self.outcome = Some(Outcome::by_score(self.honest_seats(), scores));
            return Ok(());
        }
        let turns = reply.get_mut("turns").and_then(Value::as_array_mut);
        let Some(turns) = turns.filter(|turns| !turns.is_empty()).map(std::mem::take) else {
            return Err(self.process.misspoke("next", &reply));
        };
        let next_turn = self.turn + 1;
        for turn in turns {
            let waiting = self.read_turn(turn, next_turn)?;
            self.waiting.push_back(waiting);
        }
        Ok(())
    }

    fn read_scores(&mut self, scores: &Value) -> Result<Vec<Number>> {
        let seats = self.seating.seats();
        let is_sound = |score: &Number| {
            score
                .as_f64()
                .is_some_and(|number| number.abs() <= MAX_SCORE)
        };
        match serde_json::from_value::<Vec<Number>>(scores.clone()) {
            Ok(scores) if scores.len() == seats && scores.iter().all(is_sound) => {
                Ok(self.seating.scores_by_side(&scores))
            }
            _ => {
                let shown = text::show(scores);
                let why = format!("its scores are {shown}, not a number for each of {seats} seats");
                Err(self.process.blame(Bug::BadReply, "scores", why))
            }
        }
    }

    fn read_turn(&mut self, turn: Value, next_turn: u32) -> Result<(Request, Value)> {
        let Value::Object(mut turn) = turn else {
            return Err(self.process.misspoke("next", &json!({"turns": [turn]})));
        };
        let seat = turn.remove("seat").unwrap_or_default();
        let (side, member) = self.read_seat(&seat)?;
        let legal = turn.remove("legal").unwrap_or_default();
        let own_call = turn
            .remove("call")
            .map(serde_json::from_value::<(String, Vec<Value>)>);
        let (mut call, shown) = match (own_call, turn.remove("view"), &legal) {
            (Some(Ok((name, arguments))), _, Value::Null | Value::Array(_)) => {
                let call = if self.description.informs(&name) {
                    Call::informing(name, &arguments)
                } else {
                    Call::new(name, &arguments)
                };
                (call, Value::from(arguments))
            }
            (None, Some(view), Value::Null | Value::Array(_)) => {
                (Call::new("take-turn", (&view, &legal)), view)
            }
            _ => {
                let why = format!(
                    "the turn of seat {seat} needs a \"view\", or a \"call\" that is [name, \
                     [arguments]], and its \"legal\" must be a list"
                );
                return Err(self.process.blame(Bug::BadReply, "call", why));
            }
        };
        // `Call::informing` has already set `legal`, so this is a call that asks for a move.
        if call.legal.is_none() {
            self.turn = next_turn;
            if let Value::Array(legal) = legal {
                if legal.is_empty() {
                    let why = format!(
                        "seat {seat} is to move but has no legal move; \
                         skip its turn, or list a move that passes"
                    );
                    return Err(self.process.blame(Bug::BadReply, "legal", why));
                }
                call.legal = Some(legal.into());
            }
        }
        call.objects = turn.get("objects").and_then(Value::as_str).map(Into::into);
        let request = Request {
            seat: side,
            member,
            turn: self.turn,
            call,
        };
        Ok((request, shown))
    }

    /// Returns the side that has the seat which the game has `named`, and the seat's place in it.
    fn read_seat(&mut self, named: &Value) -> Result<(Seat, usize)> {
        self.calls += 1;
        let seats = self.seating.seats();
        let is_waiting = |place| {
            self.waiting
                .iter()
                .any(|(asked, _)| (asked.seat, asked.member) == place)
        };
        let (bug, why) = match named.as_u64().and_then(|seat| self.seating.side_of(seat)) {
            None => {
                let named = text::show(named);
                let last = seats - 1;
                let why = format!("it asks seat {named} to move, and the seats are 0 to {last}");
                (Bug::BadReply, why)
            }
            Some((side, _)) if self.ejected[side] => {
                let why = format!("it asks seat {named} to move after ejecting it");
                (Bug::BadReply, why)
            }
            Some(place) if is_waiting(place) => {
                let why = format!("it asks seat {named} to move twice in one turn");
                (Bug::BadReply, why)
            }
            Some(_) if self.calls > MAX_CALLS => {
                let why = "it has not ended after 100,000 calls to its players".to_owned();
                (Bug::Endless, why)
            }
            Some(place) => return Ok(place),
        };
        Err(self.process.blame(bug, "to_move", why))
    }

    fn play(&mut self, request: &Request, reply: &Value) -> Result<Ruling> {
        let index = match self.vetting.vet(request, reply) {
            Ok(index) => index,
            Err(violation) => return Ok(Ruling::Refused(violation)),
        };
        let seat = self.own_seat(request);
        let listed = request.call.legal.as_deref();
        let own = listed
            .zip(index)
            .map_or(reply, |(legal, index)| &legal[index]);
        if self.is_cut_short() {
            // All that is left to learn is whether this is a cheater too. The game cannot be blamed
            // for failing in a turn that lacks another seat's move.
            let asked = listed
                .is_none()
                .then(|| self.process.ask("play", (seat, own, ())));
            let why = asked.and_then(|answer| refusal(&answer.ok()?));
            return Ok(why.map_or(Ruling::Accepted, |why| illegal(reply, &why)));
        }
        let arguments = (seat, own, index);
        // A listed move cannot be refused, so `next` is sure to follow the turn's last, and is sent
        // with it.
        let answer = if listed.is_some() && self.waiting.len() == 1 {
            let (answer, next) = self.process.ask_and_next("play", arguments);
            self.next = next;
            answer?
        } else {
            self.process.ask("play", arguments)?
        };
        match refusal(&answer) {
            Some(why) if listed.is_some() => {
                let why = format!("it refused a move that it had listed as legal: {why}");
                Err(self.process.blame(Bug::RefusedListed, "play", why))
            }
            Some(why) => Ok(illegal(reply, &why)),
            None if answer.is_null() => Ok(Ruling::Accepted),
            None => Err(self.process.misspoke("play", &answer)),
        }
    }

    /// Says when something happened that no one move brought about.
    fn moment(&self) -> String {
        match &self.last_move {
            Some((seat, last)) => format!(
                "in turn {}, after the move {} of seat {seat}",
                self.turn,
                text::show(last)
            ),
            None => "before the first move".to_owned(),
        }
    }
}

impl Match for HostedMatch {
    fn request(&mut self) -> Result<Option<Request>> {
        if self.waiting.is_empty() && self.outcome.is_none() {
            let advanced = self.advance();
            advanced.map_err(|error| error.during(|| self.moment()))?;
        }
        Ok(self.waiting.front().map(|(request, _)| request.clone()))
    }

    fn answer(&mut self, reply: &Value) -> Result<Ruling> {
        let Some(request) = self.request()? else {
            return Ok(Ruling::Refused(Violation::Illegal(
                "the game is over".to_owned(),
            )));
        };
        let seat = self.own_seat(&request);
        let turn = request.turn;
        let doing = || {
            format!(
                "in turn {turn}, playing the move {} of seat {seat}",
                text::show(reply)
            )
        };
        let played = self.play(&request, reply).map_err(|error| {
            if request.call.legal.is_none() {
                error.during(doing).on_unlisted_move(request.seat)
            } else {
                error.during(doing)
            }
        })?;
        if played.is_accepted() {
            self.waiting.pop_front();
            self.last_move = Some((seat, reply.clone()));
        }
        Ok(played)
    }

    fn eject(&mut self) -> Result<()> {
        let Some(Request { seat, turn, .. }) = self.request()? else {
            return Ok(());
        };
        self.waiting.retain(|(asked, _)| asked.seat != seat);
        self.ejected[seat] = true;
        if self.is_cut_short() {
            return Ok(());
        }
        for own in self.seating.seats_of(seat) {
            let ejected = match self.process.ask("eject", [own]) {
                Ok(reply) if !reply.is_null() => Err(self.process.misspoke("eject", &reply)),
                other => other.map(drop),
            };
            ejected
                .map_err(|error| error.during(|| format!("in turn {turn}, ejecting seat {own}")))?;
        }
        Ok(())
    }

    fn outcome(&self) -> Outcome {
        self.outcome.clone().unwrap_or_default()
    }

    fn frame(&mut self) -> Result<Value> {
        self.make_frame()
    }

    fn move_name(&mut self, reply: &Value) -> Result<Option<String>> {
        match self.request()?.filter(|request| !request.call.informs()) {
            Some(request) => Ok(self.names(&request, std::slice::from_ref(reply))?.pop()),
            None => Ok(None),
        }
    }

    fn summary(&self, names: &[&str]) -> Map<String, Value> {
        let scores = self.outcome().scores;
        let by_name = (!scores.is_empty()).then(|| names.iter().copied().zip(scores).collect());
        Map::from_iter(by_name.map(|scores| ("scores".to_owned(), scores)))
    }

    fn ending(&self, seat: Seat) -> Option<String> {
        Some(format!(
            "scored {}",
            self.outcome.as_ref()?.scores.get(seat)?
        ))
    }
}

fn illegal(reply: &Value, why: &str) -> Ruling {
    Ruling::Refused(Violation::Illegal(format!("{}: {why}", text::show(reply))))
}
