//! Answers one request.

use std::net::IpAddr;

use serde_json::Value;

use super::request::{Command, RawRequest};
use crate::error::{Checked, Error};
use crate::server::{Cause, Member, Refusal, Requester, Server, Submission, TeamName, Upload};

/// Returns the answer to a request. An error is the cause that follows `ERR: `.
pub fn answer(server: &Server, request: &[u8], peer: IpAddr) -> Result<String, String> {
    match obey(server, request, peer) {
        Ok(None) => Ok("SUCCESS".to_owned()),
        Ok(Some(result)) => Ok(format!("SUCCESS {result}")),
        Err(refusal) => Err(refusal.message),
    }
}

fn obey(server: &Server, request: &[u8], peer: IpAddr) -> Result<Option<Value>, Refusal> {
    let malformed = |error: Error| Cause::Malformed.because(error.to_string());
    let request = RawRequest::parse(request).map_err(malformed)?;
    let authorise = |team: &TeamName| match token_holder(server, &request)? {
        Some(holder) => server.require_same(&holder, team),
        None => Ok(()),
    };
    match request.command().map_err(malformed)? {
        Command::Ping => {}
        Command::Add {
            syndicate,
            name,
            source,
        } => {
            authorise(&syndicate)?;
            server.add(Submission {
                team: syndicate,
                name,
                upload: Upload::source(source),
                peer,
                // The handout has a second `ADD` of a name fail.
                may_replace: false,
            })?;
        }
        Command::Delete { syndicate, name } => {
            authorise(&syndicate)?;
            server.withdraw(&syndicate, &name, peer)?;
        }
        Command::Test(test) => {
            let holder = token_holder(server, &request)?.map(|member| member.name);
            let syndicate = holder.or(request.syndicate().ok());
            let client = syndicate.map_or(Requester::Address(peer), Requester::Team);
            let _turn = server.queue.wait(client)?;
            return match test.play(server)? {
                Checked::Sound(game) => Ok(Some(game)),
                Checked::Unfit(why) => Err(Cause::Broken.because(why)),
            };
        }
    }
    Ok(None)
}

/// Finds whose token the request has. With no roster, it needs none.
fn token_holder(server: &Server, request: &RawRequest) -> Result<Option<Member>, Refusal> {
    if !server.has_roster() {
        return Ok(None);
    }
    let advice = r#"this server needs your syndicate's token: add "token": "...""#;
    let token = request
        .token()
        .ok_or_else(|| Cause::Unidentified.because(advice))?;
    server.token_holder(token).map(Some)
}
