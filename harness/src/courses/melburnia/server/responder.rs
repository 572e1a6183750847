//! Answers one request.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use jiff::Timestamp;
use serde_json::Value;

use super::course::{Application, Course};
use super::engine::{Engine, submission};
use super::league::{HOUSE, Syndicate};
use super::queue::{Client, Queue};
use super::request::{Command, Request};
use super::{log, roster};
use crate::error::{Error, Result};
use crate::text;

pub struct Responder {
    pub course: Arc<Course>,
    pub engine: Arc<Engine>,
    pub queue: Queue,
    /// Each token's hash, with its syndicate. Empty when there is no roster.
    pub roster: HashMap<String, Syndicate>,
}

impl Responder {
    /// An error is the cause that follows `ERR: `.
    pub fn answer(&self, request: &[u8], peer: IpAddr) -> Result<String, String> {
        match self.obey(request, peer) {
            Ok(None) => Ok("SUCCESS".to_owned()),
            Ok(Some(result)) => Ok(format!("SUCCESS {result}")),
            Err(Error::Input(refusal)) => Err(refusal),
            Err(cause) => {
                log(&format!("cannot serve {peer}: {cause}"));
                Err("the server failed, not your code; try again, or tell the lecturer".to_owned())
            }
        }
    }

    fn obey(&self, request: &[u8], peer: IpAddr) -> Result<Option<Value>> {
        let received = Timestamp::now();
        let request = Request::parse(request)?;
        match request.command()? {
            Command::Ping => {}
            Command::Add {
                syndicate,
                name,
                source,
            } => {
                self.authorise(&request, syndicate)?;
                self.add(&Application {
                    syndicate,
                    name: &name,
                    source: &source,
                    received,
                })
                .inspect_err(|error| {
                    let cause = text::clip(&error.to_string(), 200);
                    log(&format!(
                        "syndicate {syndicate} could not add {name:?} from {peer}: {cause:?}"
                    ));
                })?;
                log(&format!("syndicate {syndicate} added {name:?} from {peer}"));
            }
            Command::Delete { syndicate, name } => {
                self.authorise(&request, syndicate)?;
                self.course.delete(syndicate, &name, received)?;
                log(&format!(
                    "syndicate {syndicate} deleted {name:?} from {peer}"
                ));
            }
            Command::Test(test) => {
                let syndicate = self.token_holder(&request)?.or(request.syndicate().ok());
                let client = syndicate.map_or(Client::Address(peer), Client::Syndicate);
                let _turn = self.queue.wait(client)?;
                return self.engine.test(&test)?.map(Some).map_err(Error::Input);
            }
        }
        Ok(None)
    }

    fn add(&self, application: &Application) -> Result<()> {
        self.course.check(application)?;
        let house = self.course.read(|league, _| league.player(HOUSE).cloned());
        let house = house.ok_or_else(|| Error::machine("the database has no house player"))?;
        let strategy = submission(application.source);
        let _turn = self.queue.wait(Client::Syndicate(application.syndicate))?;
        (self.engine.try_out(&strategy, &house.strategy)?).map_err(Error::Input)?;
        self.course.add(application, strategy)
    }

    fn authorise(&self, request: &Request, syndicate: Syndicate) -> Result<()> {
        match self.token_holder(request)? {
            Some(holder) if holder != syndicate => Err(Error::input(format!(
                "this token is not syndicate {syndicate}'s"
            ))),
            _ => Ok(()),
        }
    }

    /// `None` when there is no roster.
    fn token_holder(&self, request: &Request) -> Result<Option<Syndicate>> {
        if self.roster.is_empty() {
            return Ok(None);
        }
        let token = request.token().ok_or_else(|| {
            Error::input(r#"this server needs your syndicate's token: add "token": "...""#)
        })?;
        match self
            .roster
            .get(&roster::hash(self.course.terms.seed, token))
        {
            Some(&holder) => Ok(Some(holder)),
            None => Err(Error::input("this token is not on the roster")),
        }
    }
}
