//! Secrets: tokens, cookies and the ids of attempts.

use sha2::{Digest, Sha256};

use crate::error::{Blame, Result};

const NEW_TOKEN_DIGITS: usize = 24;

/// Returns 128 random bits, in hexadecimal.
pub fn secret() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).blame_machine("cannot draw a secret")?;
    Ok(hex::encode(bytes))
}

/// Returns a token for a roster. Its letter keeps a spreadsheet from taking it for a number.
pub fn new_token() -> Result<String> {
    Ok(format!("t{}", &secret()?[..NEW_TOKEN_DIGITS]))
}

/// Returns the form in which a secret is stored or compared. `seed` is the contest's own.
pub fn digest(seed: u64, purpose: &str, secret: &str) -> String {
    hex::encode(Sha256::digest(format!("{seed}/{purpose}/{secret}")))
}

/// Returns the form in which a token is stored.
pub fn hash(seed: u64, token: &str) -> String {
    digest(seed, "token", token)
}
