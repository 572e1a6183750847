//! `xadmin tsuro tiles`, `board` and `rules`.

use crate::cli::Exit;
use crate::error::{Error, Result};

pub fn tiles() -> Result<Exit> {
    Err(Error::input("`tsuro tiles` is not built yet"))
}

pub fn board() -> Result<Exit> {
    Err(Error::input("`tsuro board` is not built yet"))
}

pub fn rules() -> Result<Exit> {
    Err(Error::input("`tsuro rules` is not built yet"))
}
