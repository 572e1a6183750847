//! What a client asks for. Each refusal is in words for the student.

use serde_json::{Map, Value};
use xadmin_melburnia::Condition;

use super::test_game::TestGame;
use crate::error::{Blame, Error, Result};
use crate::server::{TeamName, check_name};
use crate::text;

/// One of the handout's four commands, checked.
#[derive(Debug, PartialEq)]
pub enum Command {
    Ping,
    Add {
        syndicate: TeamName,
        name: String,
        source: String,
    },
    Delete {
        syndicate: TeamName,
        name: String,
    },
    Test(TestGame),
}

/// A request as it was sent. Keys that its command does not need are ignored.
pub struct RawRequest(Map<String, Value>);

impl RawRequest {
    pub fn parse(bytes: &[u8]) -> Result<RawRequest> {
        let rule = "send one JSON object, as json.dumps writes it, in UTF-8 and followed by EOM";
        let (json, is_sound) = text::decode_loosely(bytes);
        if !json.starts_with('{') {
            return Err(Error::input(format!("this is not a JSON object; {rule}")));
        }
        if !is_sound {
            return Err(Error::input(format!("this is not valid JSON; {rule}")));
        }
        serde_json::from_str(&json)
            .map(RawRequest)
            .map_err(|cause| Error::input(format!("this is not valid JSON ({cause}); {rule}")))
    }

    pub fn command(&self) -> Result<Command> {
        let commands = "PING, ADD, DEL or TEST";
        let source = |key| self.text(key, "Python source").map(str::to_owned);
        match self.text("cmd", commands)? {
            "PING" => Ok(Command::Ping),
            "ADD" => Ok(Command::Add {
                syndicate: self.syndicate()?,
                name: self.name()?,
                source: source("data")?,
            }),
            "DEL" => Ok(Command::Delete {
                syndicate: self.syndicate()?,
                name: self.name()?,
            }),
            "TEST" => Ok(Command::Test(TestGame {
                sources: [source("data")?, source("data2")?],
                conditions: [self.condition("vt1")?, self.condition("vt2")?],
                same_column: self.same_column()?,
            })),
            _ => Err(self.wrong("cmd", commands)),
        }
    }

    pub fn token(&self) -> Option<&str> {
        self.0.get("token")?.as_str().map(str::trim)
    }

    pub fn syndicate(&self) -> Result<TeamName> {
        let number = match self.0.get("syn") {
            Some(Value::String(digits)) if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                digits.parse().ok()
            }
            Some(Value::Number(number)) => {
                // A number that has been through NumPy may be written 4.0.
                let exact = |written: f64| {
                    Some(written as u32).filter(|&whole| f64::from(whole) == written)
                };
                number.as_f64().and_then(exact)
            }
            _ => None,
        };
        number
            .map(TeamName::from)
            .ok_or_else(|| self.wrong("syn", "your syndicate's number"))
    }

    fn name(&self) -> Result<String> {
        let name = self.0.get("name").and_then(Value::as_str);
        let name = name.unwrap_or_default();
        check_name(name).map_err(|rule| self.wrong("name", &rule))?;
        Ok(name.to_owned())
    }

    fn condition(&self, key: &str) -> Result<Condition> {
        let value = self.0.get(key);
        let value = value.ok_or_else(|| self.wrong(key, "a victory condition, such as SumPos"))?;
        Condition::from_json(value).blame_input(format_args!("{key:?}"))
    }

    fn same_column(&self) -> Result<bool> {
        let value = self.0.get("same_col").unwrap_or(&Value::Null);
        match value.to_string().to_lowercase().trim_matches('"') {
            "true" | "1" => Ok(true),
            "false" | "0" | "null" => Ok(false),
            _ => Err(self.wrong("same_col", "true or false")),
        }
    }

    fn text(&self, key: &str, expected: &str) -> Result<&str> {
        let text = self.0.get(key).and_then(Value::as_str);
        text.ok_or_else(|| self.wrong(key, expected))
    }

    fn wrong(&self, key: &str, expected: &str) -> Error {
        Error::input(match self.0.get(key) {
            None => format!("the key {key:?} is missing; it must be {expected}"),
            Some(value) => {
                let value = text::clip(&value.to_string(), 80);
                format!("{key:?} must be {expected}, not {value}")
            }
        })
    }
}
