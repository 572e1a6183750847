//! `xadmin tsuro tiles`, `board` and `rules`.

use std::io;

use crate::args::Exit;
use crate::error::Result;
use crate::grade::{self, Small, Stream};
use crate::report;

pub fn tiles() -> Result<Exit> {
    serve(grade::tiles)
}

pub fn board() -> Result<Exit> {
    serve(grade::board)
}

pub fn rules() -> Result<Exit> {
    serve(grade::rules)
}

fn serve(harness: Small) -> Result<Exit> {
    let mut written = Ok(());
    let mut print = |answer: serde_json::Value| {
        if written.is_ok() {
            written = report::print(&answer.to_string());
        }
    };
    Stream::new(io::stdin().lock())
        .and_then(|input| harness(input, &mut print))
        .map_err(|refusal| refusal.in_file("<stdin>"))?;
    written.map(|()| Exit::Done)
}
