//! `xadmin grade`.

use crate::cli::Exit;
use crate::error::{Error, Result};

#[derive(clap::Args, Debug)]
pub struct Args {}

pub fn run(_: Args) -> Result<Exit> {
    Err(Error::input("`grade` is not built yet"))
}
