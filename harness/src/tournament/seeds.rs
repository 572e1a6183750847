//! Every seed, derived one-way from the tournament's, so that none depends on the order of play
//! and a player learns no secret from its own. Frozen: results must be the same in every release.

use std::io::{ErrorKind, Write};
use std::path::Path;

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;
use xadmin_game::Format;

use crate::error::{Blame, Result};
use crate::record::Plan;
use crate::text;

/// Returns a seed that nobody can guess, for a tournament of students' work. It has 53 bits, so
/// that any JSON reader holds it exactly.
pub fn secret() -> Result<u64> {
    Ok(getrandom::u64().blame_machine("cannot draw a seed")? >> 11)
}

/// Returns the seed in this file. If there is no file, a [`secret`] one is put there, for its owner
/// alone to read. Runs that begin together, as shards do, all get the same.
pub fn kept(path: &Path) -> Result<u64> {
    if !path.exists() {
        let doing = format!("cannot keep the seed in {}", path.display());
        let folder = path.parent().filter(|&folder| folder != "");
        let draft = NamedTempFile::new_in(folder.unwrap_or(Path::new(".")));
        let mut draft = draft.blame_input(&doing)?;
        writeln!(draft, "{}", secret()?).blame_machine(&doing)?;
        draft.as_file().sync_data().blame_machine(&doing)?;
        match draft.persist_noclobber(path) {
            Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists => {}
            saved => drop(saved.blame_machine(&doing)?),
        }
    }
    let seed = text::read_file(path)?.trim().parse();
    seed.blame_input(format_args!("{} must hold a seed", path.display()))
}

/// Returns the first eight bytes, little-endian, of the SHA-256 of text such as `0/seat/12/1`.
pub fn derive(root: u64, purpose: &str, indices: &[u64]) -> u64 {
    let mut text = format!("{root}/{purpose}");
    text.extend(indices.iter().map(|index| format!("/{index}")));
    let digest: [u8; 32] = Sha256::digest(text).into();
    u64::from_le_bytes(digest.as_chunks().0[0])
}

/// Returns a seed for the rules. It has 53 bits, so that any JSON reader holds it exactly.
pub fn game(root: u64, number: u64) -> u64 {
    derive(root, "game", &[number]) >> 11
}

/// Returns a seed for the player that is created for one seat of one game.
pub fn seat(root: u64, number: u64, seat: usize) -> u32 {
    derive(root, "seat", &[number, seat as u64]) as u32
}

/// Returns a seed for a player that lives through a knockout.
pub fn player(root: u64, player: usize) -> u32 {
    derive(root, "player", &[player as u64]) as u32
}

/// Returns a seed for the player at `index` in a knockout or a single game, which is created only
/// once.
pub fn lifelong(plan: &Plan, index: usize) -> u32 {
    match plan.format {
        Format::Single => seat(plan.seed, 1, index),
        _ => player(plan.seed, index),
    }
}
