//! Folders and zips as strategies, the files beside a lone one, and changes in mid-run.

mod beside;
mod changes;
mod imports;
mod packages;
mod playing;
mod prepared;
mod processes;
mod zips;

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Folder, PATH, Ran, players, run};

/// Returns a Melburnia player that runs `top` as it loads, and then always plays `level`. A test
/// reads the level from the record, and so learns what the player saw.
fn script(top: &str, level: &str) -> String {
    format!(
        "{top}\nclass Player:\n    def take_turn(self, data, victory):\n        \
         return dict.fromkeys(data, {level})\n"
    )
}

/// Returns the same in the shell, where `level` is a word that it works out once.
fn program(level: &str) -> String {
    format!(
        r#"#!/bin/sh
v={level} || exit
while read -r call; do
    row=$(echo "$call" | sed "s/^[^{{]*//; s/}}.*/}}/; s/\[[^]]*]/$v/g")
    echo "$row"
done
"#
    )
}

/// Returns the same in C, where `level` is an `int`.
fn library(top: &str, level: &str) -> String {
    format!(
        r#"#include <stdio.h>
#include <string.h>
{top}
static char reply[999];
const char *xadmin_identify(void) {{ return "{{\"abi\":1,\"game\":\"melburnia\"}}"; }}
void *xadmin_create(const char *setup) {{ return reply; }}
void xadmin_drop(void *player) {{}}
const char *xadmin_call(void *player, const char *call) {{
    int v = {level};
    char *end = reply;
    for (const char *at = strchr(call, '{{'); at[-1] != '}}'; at++) {{
        if (*at == '[') at = strchr(at, ']'), end += sprintf(end, "%d", v);
        else end += sprintf(end, "%c", *at);
    }}
    return reply;
}}
"#
    )
}

/// Returns a league of `games` between `player`, which it names `a`, and a rival called `b`.
fn league(mut player: Value, rival: &str, games: u64) -> Value {
    let mut players = players(&["", rival]);
    player["name"] = "a".into();
    players[0] = player;
    json!({"game": "melburnia", "max_games": games, "players": players})
}

/// Plays afresh into `r.jsonl`.
fn record(folder: &Folder, config: &Value, flags: &[&str]) -> Ran {
    let _ = std::fs::remove_file(folder.join("r.jsonl"));
    folder.play(config, &[&["--record=r.jsonl"], flags].concat())
}

/// Returns the first number that `a` played in each game of `r.jsonl`.
fn levels(folder: &Folder) -> Vec<Option<f64>> {
    let level = |game: &Value| {
        let seat = usize::from(game["players"][1] == 0);
        let mut moves = game["moves"].as_array().unwrap().iter();
        moves.find(|played| played[0] == seat)?[1]
            .as_object()?
            .values()
            .next()?
            .as_f64()
    };
    folder.games("r.jsonl").iter().map(level).collect()
}

/// Asserts that a player plays this level in each of three games.
#[track_caller]
fn plays(folder: &Folder, player: Value, flags: &[&str], level: f64) {
    let ran = record(folder, &league(player, "constant", 3), flags);
    assert_eq!(
        levels_after(folder, &ran),
        [Some(level); 3],
        "{}",
        ran.stderr
    );
}

/// Asserts that a run succeeded, and returns its levels.
#[track_caller]
fn levels_after(folder: &Folder, ran: &Ran) -> Vec<Option<f64>> {
    ran.succeeds();
    levels(folder)
}

fn named(strategy: &str) -> Value {
    json!({ "strategy": strategy })
}

/// Plays one game, whatever comes of it.
fn attempt(folder: &Folder, player: Value) -> Ran {
    record(folder, &league(player, "constant", 1), &[])
}

#[track_caller]
fn shell(folder: &Folder, script: &str) {
    let mut shell = Command::new("sh");
    shell
        .args(["-ec", script])
        .current_dir(folder.path())
        .env("PATH", &*PATH);
    run(shell, "").succeeds();
}
