//! Every seed, derived one-way from the tournament's, so that none depends on the order of play
//! and a player learns no secret from its own. Frozen: results must be the same in every release.

use sha2::{Digest, Sha256};
use xadmin_game::Format;

use crate::record::Plan;

/// The first eight bytes, little-endian, of the SHA-256 of text such as `0/seat/12/1`.
pub fn derive(root: u64, purpose: &str, indices: &[u64]) -> u64 {
    let mut text = format!("{root}/{purpose}");
    text.extend(indices.iter().map(|index| format!("/{index}")));
    let digest: [u8; 32] = Sha256::digest(text).into();
    u64::from_le_bytes(digest.as_chunks().0[0])
}

/// For the rules. It has 53 bits, so that any JSON reader holds it exactly.
pub fn game(root: u64, number: u64) -> u64 {
    derive(root, "game", &[number]) >> 11
}

/// For the player that is created for one seat of one game.
pub fn seat(root: u64, number: u64, seat: usize) -> u32 {
    derive(root, "seat", &[number, seat as u64]) as u32
}

/// For a player that lives through a knockout.
pub fn player(root: u64, player: usize) -> u32 {
    derive(root, "player", &[player as u64]) as u32
}

/// For the player at `index` in a knockout or a single game, which is created only once.
pub fn lifelong(plan: &Plan, index: usize) -> u32 {
    match plan.format {
        Format::Single => seat(plan.seed, 1, index),
        _ => player(plan.seed, index),
    }
}
