//! `xadmin new`, `list` and `check`. What needs cargo, Node or Java is in
//! `tests/checks/templates.sh`.

mod check;
mod list;
mod new;
mod new_games;
mod testing;

const FROZEN_C: &str = include_str!("../../strategies/frozen-abi/frozen.c");
const SHELL_BOT: &str = include_str!("../../strategies/programs/shell-bot");

/// Returns a Melburnia player that runs `statement`, and then plays `value` in every column.
fn melburnia_player(statement: &str) -> String {
    format!(
        "import os, random, time\nclass Player:\n    def take_turn(self, data, victory):\n        \
         value = 0\n        {statement}\n        return dict.fromkeys(data, value)\n"
    )
}
