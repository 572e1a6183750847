//! A [`Game`], answering the line protocol of `docs/reference/games.md`.

use std::collections::HashMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Description, Game, Illegal, Seat, Start, read};
use crate::Setup;
use crate::export::{Responder, read_call, write_reply};
use crate::setup::{ANY_GAME, Role};

const NO_GAME: &str = "no game has started";

/// A game behind the ABI.
pub struct Exported<G: Game> {
    setup: Setup,
    description: Description<G>,
    game: Option<G>,
    /// What the seats that act now were asked for.
    asked: HashMap<Seat, Asked<G::Move>>,
}

enum Asked<M> {
    Void,
    OneOf(Vec<M>),
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Next<V, M> {
    Turns(Vec<Turn<V, M>>),
    Scores(Vec<Value>),
}

#[derive(Serialize)]
struct Turn<V, M> {
    seat: Seat,
    #[serde(skip_serializing_if = "Option::is_none")]
    view: Option<V>,
    #[serde(skip_serializing_if = "Option::is_none")]
    call: Option<(&'static str, Value)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    legal: Option<Vec<M>>,
}

impl<G: Game> Exported<G> {
    fn start(&mut self, start: &Start) -> Result<Value, Illegal> {
        self.game = None;
        self.game = Some(G::new(start)?);
        Ok(Value::Null)
    }

    fn next(&mut self) -> Result<String, String> {
        let game = self.game.as_ref().ok_or(NO_GAME)?;
        let description = &self.description;
        let turn = |seat| Turn {
            seat,
            view: description.call.is_none().then(|| game.view(seat)),
            call: description.call.map(|call| call(game, seat)),
            legal: description
                .legal
                .as_ref()
                .and_then(|legal| legal(game, seat)),
        };
        let next = match game.to_move() {
            seats if seats.is_empty() => {
                Next::Scores(game.scores().into_iter().map(score).collect())
            }
            seats => Next::Turns(seats.into_iter().map(turn).collect()),
        };
        let reply = write_reply(&next);
        let asked = |turn: Turn<_, _>| match turn.call {
            Some((name, _)) if description.informing.contains(&name) => {
                Some((turn.seat, Asked::Void))
            }
            _ => Some((turn.seat, Asked::OneOf(turn.legal?))),
        };
        if let Next::Turns(turns) = next {
            self.asked = turns.into_iter().filter_map(asked).collect();
        }
        reply.map_err(|cause| format!("a view or a legal move cannot be JSON: {cause}"))
    }

    fn play(&mut self, seat: Seat, reply: &Value, index: Option<usize>) -> Result<String, String> {
        let game = self.game.as_mut().ok_or(NO_GAME)?;
        let played = match (self.asked.remove(&seat), index) {
            (Some(Asked::Void), _) if reply == "void" => {
                (self.description.informed)(game, seat);
                Ok(())
            }
            (Some(Asked::Void), _) => Err(r#"the reply must be "void""#.into()),
            // The game gets its own value back, since `2.0` matches a listed 2 but is no integer.
            (Some(Asked::OneOf(mut moves)), Some(index)) if index < moves.len() => {
                game.play(seat, moves.swap_remove(index))
            }
            _ => read(reply, "a move").and_then(|choice| game.play(seat, choice)),
        };
        write_verdict(played.map(|()| Value::Null))
    }

    fn harness(&self, name: &str, values: Vec<Value>) -> Result<String, String> {
        let found = self
            .description
            .harnesses
            .iter()
            .find(|(own, _)| own == name);
        let (_, harness) = found.ok_or_else(|| format!("there is no harness {name:?}"))?;
        write_verdict(harness(values).map(|values| json!({"values": values})))
    }
}

impl<G: Game> Responder for Exported<G> {
    fn game() -> &'static str {
        ANY_GAME
    }

    fn role() -> Role {
        Role::Game
    }

    fn create(setup: &Setup) -> Self {
        Exported {
            setup: setup.clone(),
            description: G::describe(setup),
            game: None,
            asked: HashMap::new(),
        }
    }

    fn respond(&mut self, call: &str) -> Result<String, String> {
        let (name, arguments) = read_call(call)?;
        let Description { draw, eject, .. } = self.description;
        match (name.as_str(), draw, eject) {
            ("describe", ..) => write_reply(self.description.to_json()),
            ("start", ..) => {
                let (seats, options, seed) = unpack(arguments)?;
                let setup = self.setup.clone();
                write_verdict(self.start(&Start {
                    seats,
                    options,
                    seed,
                    setup,
                }))
            }
            ("next", ..) => self.next(),
            ("play", ..) => {
                let (seat, reply, index) = unpack(arguments)?;
                self.play(seat, &reply, index)
            }
            ("eject", _, Some(eject)) => {
                let [seat] = unpack(arguments)?;
                eject(self.game.as_mut().ok_or(NO_GAME)?, seat);
                write_reply(())
            }
            ("draw", Some(draw), _) => write_reply(draw(self.game.as_ref().ok_or(NO_GAME)?)),
            ("harness", ..) => {
                let (name, values): (String, _) = unpack(arguments)?;
                self.harness(&name, values)
            }
            _ => Err(format!("this game has no call {name:?}")),
        }
    }
}

/// Returns a score in JSON. A whole one is 3 and not 3.0, as most games in other languages would
/// give it.
fn score(score: f64) -> Value {
    match score as i32 {
        whole if f64::from(whole) == score => whole.into(),
        _ => score.into(),
    }
}

fn unpack<T: DeserializeOwned>(arguments: Vec<Value>) -> Result<T, String> {
    serde_json::from_value(arguments.into())
        .map_err(|cause| format!("the call's arguments cannot be read: {cause}"))
}

fn write_verdict(verdict: Result<Value, Illegal>) -> Result<String, String> {
    write_reply(verdict.unwrap_or_else(|Illegal(why)| json!({"illegal": why})))
}
