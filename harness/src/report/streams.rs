//! Standard output, which has only results, and standard error, which has the rest.

use std::io::{self, Write};

use crate::error::{Error, Result};
use crate::text;

/// Writes a result, with a line break, to standard output. A reader that has left is no error.
pub fn print(result: &str) -> Result<()> {
    match writeln!(io::stdout().lock(), "{result}") {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::machine(format!("cannot write the result: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Writes a line to standard error, with anything that a terminal would act on made harmless.
pub fn tell(message: &str) {
    let _ = io::stderr().write_all((text::printable_lines(message) + "\n").as_bytes());
}

pub fn note(message: &str) {
    tell(&format!("note: {message}"));
}
