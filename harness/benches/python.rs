//! Leagues of players that use NumPy and SciPy.

use std::fs;
use std::time::Instant;

use serde_json::{Value, json};

use crate::bench::{Bench, Target, interpreter, medians, output, peak, players, proc_number};

/// Writes `count` entrants of 500 lines each, and returns a league of them.
fn entrants(bench: &Bench, count: usize, games: usize) -> Value {
    let mut source = include_str!("entrant.py").to_owned();
    let tactic = source[source.find("def unused_tactic").unwrap()..].to_owned();
    while let lines @ ..500 = source.lines().count() {
        source += &format!(
            "\n\n{}",
            tactic.replace("unused_tactic", &format!("tactic_{lines}"))
        );
    }
    let files: Vec<_> = (0..count)
        .map(|number| format!("class/entrant_{number}.py"))
        .collect();
    for file in &files {
        bench.write(file, &source);
    }
    let players = players(files.iter().map(String::as_str));
    json!({"game": "melburnia", "rounds": 100, "max_games": games, "options": {"rules": "2018"}, "players": players})
}

/// Our time is the whole process, imports included; the baseline's is its games alone.
pub fn league(bench: &mut Bench) {
    let python = interpreter(bench, "scipy");
    let ours = |games: usize, flags: &[&str]| {
        let flags = [&["--python", &python], flags].concat();
        let mut command = bench.tournament("league.json", &entrants(bench, 4, games), &flags);
        let start = Instant::now();
        let result: Value = serde_json::from_str(&output(&mut command)).unwrap();
        assert!(
            result["standings"]
                .as_array()
                .unwrap()
                .iter()
                .all(|row| row["forfeits"] == 0)
        );
        games as f64 / start.elapsed().as_secs_f64()
    };
    bench.write("judge.py", include_str!("judge_2018.py"));
    let mut judge = bench.command(&python, &["judge.py", "class/entrant_0.py", "588"]);
    judge.env("OPENBLAS_NUM_THREADS", "1");
    let [fresh, reused, baseline] = medians(3, || {
        [
            ours(4 * 588, &[]),
            ours(32 * 588, &["--reuse-processes"]),
            588.0 / output(&mut judge).parse::<f64>().unwrap(),
        ]
    });
    bench.row(
        "A SciPy league, fresh processes",
        [fresh, baseline],
        "games/s",
        Target::AtLeast(1.5),
    );
    bench.row(
        "The same with --reuse-processes",
        [reused, baseline],
        "games/s",
        Target::AtLeast(8.0),
    );
}

pub fn memory(bench: &mut Bench) {
    let python = interpreter(bench, "scipy");
    let league = entrants(bench, 200, 1000);
    for (work, flags) in [
        ("200 SciPy entrants, all processes", &[][..]),
        ("The same with --reuse-processes", &["--reuse-processes"]),
    ] {
        let flags = [&["--python", &python], flags].concat();
        let megabytes = peak(
            &mut bench.tournament("league.json", &league, &flags),
            family_megabytes,
        );
        bench.row(work, [megabytes, 2000.0], "MB", Target::AtMost(1.0));
    }
}

/// A process and its descendants, with each shared page counted once, and their page tables.
pub fn family_megabytes(root: u32) -> f64 {
    let pids = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let parents: Vec<(u32, u32)> = pids
        .map(|pid| (pid, proc_number(pid, "status", "PPid:") as u32))
        .collect();
    let mut pending = vec![root];
    let mut kilobytes = 0.0;
    while let Some(pid) = pending.pop() {
        kilobytes +=
            proc_number(pid, "smaps_rollup", "Pss:") + proc_number(pid, "status", "VmPTE:");
        pending.extend(
            parents
                .iter()
                .filter(|(_, parent)| *parent == pid)
                .map(|(child, _)| child),
        );
    }
    kilobytes / 1024.0
}
