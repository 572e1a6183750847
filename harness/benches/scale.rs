//! More cores, more games and more players.

use serde_json::{Value, json};

use crate::bench::{Bench, Target, medians, peak, players, proc_number, time};

/// Five games a round.
fn league(rounds: usize) -> Value {
    json!({"format": "league", "rounds": rounds, "players": players(["second-s", "third-s", "random", "second-s", "third-s"])})
}

pub fn jobs(bench: &mut Bench) {
    let [mut two, mut one] =
        ["2", "1"].map(|jobs| bench.tournament("jobs.json", &league(30), &["--jobs", jobs]));
    let rates = medians(25, || [150.0 / time(&mut two), 150.0 / time(&mut one)]);
    bench.row(
        "--jobs 2 against --jobs 1",
        rates,
        "games/s",
        Target::AtLeast(1.7),
    );
}

pub fn growth(bench: &mut Bench) {
    let [mut long, mut short] =
        [1000, 100].map(|rounds| bench.tournament(&format!("{rounds}.json"), &league(rounds), &[]));
    let times = medians(3, || [time(&mut long), time(&mut short)]);
    bench.row(
        "A league of 5,000 games against 500",
        times,
        "s",
        Target::AtMost(11.0),
    );
    let memory = [long, short].map(|mut run| {
        peak(&mut run, |pid| {
            proc_number(pid, "status", "VmHWM:") / 1024.0
        })
    });
    bench.row(
        "The harness's memory in those leagues",
        memory,
        "MB",
        Target::AtMost(1.2),
    );

    let field = |pairs| players(["second-s", "third-s"].repeat(pairs));
    let [mut large, mut small] =
        [500, 50].map(|pairs| bench.tournament(&format!("field-{pairs}.json"), &field(pairs), &[]));
    let times = medians(11, || [time(&mut large) * 1e3, time(&mut small) * 1e3]);
    bench.row(
        "A knockout of 1,000 players against 100",
        times,
        "ms",
        Target::AtMost(11.0),
    );
}
