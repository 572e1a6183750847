//! `xadmin new`.

use crate::cli::Exit;
use crate::error::{Error, Result};

#[derive(clap::Args, Debug)]
pub struct Args {}

pub fn run(_: Args) -> Result<Exit> {
    Err(Error::input("`new` is not built yet"))
}
