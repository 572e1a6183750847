//! The clients' proxy for the referee: it puts a server's calls to a local strategy.

use std::time::{Duration, Instant};

use serde_json::Value;
use xadmin_game::Fault;
use xadmin_tsuro::{Board, Colour, TileIndex};

use crate::error::Result;
use crate::game::Call;
use crate::loader::Player;
use crate::referee::Referee;
use crate::remote::{Connection, Trouble, describe_garbage};
use crate::text;

const CALLS: [&str; 5] = [
    "playing-as",
    "others",
    "initial",
    "take-turn",
    "end-of-tournament",
];
/// How long a server may leave replies unread once they fill its buffers.
const SEND_LIMIT: Duration = Duration::from_secs(60);

/// How a connection ended.
#[derive(Debug)]
pub enum Parting {
    /// The server closed it, after this call if there was any.
    Closed { last_call: Option<&'static str> },
    /// The strategy failed this call.
    Fault { call: &'static str, fault: Fault },
    /// The server broke the protocol.
    BadServer(String),
}

pub fn relay(
    connection: &mut Connection,
    player: &mut dyn Player,
    referee: Referee,
) -> Result<Parting> {
    let mut clock = referee.clock();
    let mut last_call = None;
    let trouble = loop {
        let (name, call) = match connection.receive(None).map(|value| read_call(&value)) {
            Ok(Ok(call)) => call,
            Ok(Err(why)) => return Ok(Parting::BadServer(why)),
            Err(Trouble::Closed) if connection.is_mid_value() => {
                let why = "it closed the connection in the middle of a call";
                return Ok(Parting::BadServer(why.to_owned()));
            }
            Err(trouble) => break trouble,
        };
        last_call = Some(name);
        // Each game begins with this call.
        if name == "playing-as" {
            clock = referee.clock();
        }
        let reply = match referee.ask(player, &call, &mut clock)?.reply {
            Ok(reply) => reply,
            Err(mut fault) => {
                fault.log = player.log();
                return Ok(Parting::Fault { call: name, fault });
            }
        };
        if let Err(trouble) = connection.send(&reply.to_string(), Instant::now() + SEND_LIMIT) {
            break trouble;
        }
    };
    Ok(match trouble {
        Trouble::Closed => Parting::Closed { last_call },
        Trouble::Late => Parting::BadServer("it does not read replies".to_owned()),
        Trouble::Garbage(garbage) => {
            Parting::BadServer(format!("the call {}", describe_garbage(&garbage)))
        }
        Trouble::Machine(error) => return Err(error),
    })
}

/// Checks a call from the server. A strategy's host takes other orders on the same pipe, so only
/// Tsuro's calls may reach it, and each is written afresh as one line.
fn read_call(value: &Value) -> Result<(&'static str, Call), String> {
    let shown = || text::clip(&value.to_string(), 80);
    let Some([Value::String(name), Value::Array(arguments)]) = value.as_array().map(Vec::as_slice)
    else {
        return Err(format!("a call is [name, [arguments]], not {}", shown()));
    };
    let name = CALLS
        .into_iter()
        .find(|known| known == name)
        .ok_or_else(|| {
            let name = text::clip(name, 40);
            let suggestion = text::suggestion(&name, CALLS);
            format!("there is no call {name:?}{suggestion}")
        })?;
    check_arguments(name, arguments)
        .map_err(|why| format!("in the call {}: {}", shown(), text::clip(&why, 200)))?;
    let call = match name {
        "initial" | "take-turn" => Call::new(name, arguments),
        _ => Call::informing(name, arguments),
    };
    Ok((name, call))
}

/// Checks a call's arguments, so that the server's mistake is not reported as the strategy's.
fn check_arguments(name: &str, arguments: &[Value]) -> Result<(), String> {
    match (name, arguments) {
        ("playing-as", [_]) | ("others", _) => arguments
            .iter()
            .try_for_each(|colour| Colour::from_json(colour).map(drop)),
        ("initial", [board, hand @ ..]) if hand.len() == 3 => check_deal(board, hand),
        ("take-turn", [board, hand @ ..]) if hand.len() == 2 => check_deal(board, hand),
        ("end-of-tournament", [Value::Bool(_)]) => Ok(()),
        _ => Err(format!("{name} does not take these arguments")),
    }
}

fn check_deal(board: &Value, hand: &[Value]) -> Result<(), String> {
    Board::from_json(board)?;
    hand.iter()
        .try_for_each(|index| TileIndex::from_json(index).map(drop))
}
