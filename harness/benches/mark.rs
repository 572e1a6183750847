//! Marking a class of Python hand-ins.

use std::fs;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::bench::{Bench, Target, XADMIN, peak, proc_number, time};
use crate::python::family_megabytes;

const PROGRAM: &str = "import json, sys\nprint(json.dumps(sum(json.load(sys.stdin))))\n";
const PLAYER: &str = include_str!("../../plugins/connect-four/strategies/easy.py");

pub fn class(bench: &mut Bench) {
    for test in 1..=20 {
        bench.write(&format!("sums/{test}-in.json"), &format!("[{test}, 1]"));
        bench.write(&format!("sums/{test}-out.json"), &(test + 1).to_string());
    }
    let house = [json!({"name": "random", "strategy": "random"})];
    let house = json!({"game": "connect-four", "rounds": 50, "players": house});
    bench.write("house.json", &house.to_string());
    let parts = json!([
        {"name": "sums", "tests": "sums", "run": ["python3", "main.py"], "points": 5},
        {"name": "house", "gauntlet": "house.json", "entry": "player.py", "marks": [[0.5, 5]]},
    ]);
    bench.write("assignment.json", &json!({"parts": parts}).to_string());
    let [mut large, mut small] = [300, 30].map(|size| {
        let class = format!("class-{size}");
        let out = format!("marks-{size}");
        for id in 1..=size {
            bench.write(&format!("{class}/{id}/main.py"), PROGRAM);
            bench.write(
                &format!("{class}/{id}/player.py"),
                &format!("{PLAYER}# {id}\n"),
            );
        }
        bench.command(XADMIN, &["mark", "assignment.json", &class, "--out", &out])
    });

    let thirty = time(&mut small);
    let start = Instant::now();
    // Looking often would take a share of the two cores.
    let megabytes = peak(&mut large, |pid| {
        thread::sleep(Duration::from_millis(500));
        family_megabytes(pid)
    });
    let first = start.elapsed().as_secs_f64();
    let marks = fs::read_to_string(bench.path("marks-300/marks.csv")).unwrap();
    assert_eq!(marks.matches(",5,5,10,").count(), 300, "{marks}");
    bench.write("class-300/7/player.py", PLAYER);
    let again = time(&mut large);
    for (work, figures, unit, most) in [
        ("Marking 300 hand-ins", [first, 300.0], "s", 1.0),
        ("Its memory, all processes", [megabytes, 500.0], "MB", 1.0),
        (
            "Marking 300 hand-ins against 30",
            [first, thirty],
            "s",
            11.0,
        ),
        (
            "Marking again after one has changed",
            [again, first],
            "s",
            0.05,
        ),
    ] {
        bench.row(work, figures, unit, Target::AtMost(most));
    }
}

/// Returns the command that marks a league of quick libraries, who are numbered from 1 to `size`.
fn league(bench: &Bench, name: &str, size: usize, config: &serde_json::Value) -> Command {
    bench.write(&format!("{name}/league.json"), &config.to_string());
    let part = json!({"name": "rank", "league": "league.json", "marks": [[10, 1]]});
    let assignment = format!("{name}/assignment.json");
    bench.write(&assignment, &json!({"parts": [part]}).to_string());
    bench.write("leftmost.c", include_str!("leftmost.c"));
    time(&mut bench.command(
        "cc",
        &["-shared", "-fPIC", "-o", "leftmost.so", "leftmost.c"],
    ));
    let library = fs::read(bench.path("leftmost.so")).unwrap();
    fs::create_dir_all(bench.path(&format!("{name}/class"))).unwrap();
    for id in 1..=size {
        // Bytes at its end change nothing but its identity.
        let own = [&library[..], &id.to_le_bytes()].concat();
        fs::write(bench.path(&format!("{name}/class/{id}.so")), own).unwrap();
    }
    let class = format!("{name}/class");
    let out = format!("{name}/marks");
    bench.command(XADMIN, &["mark", &assignment, &class, "--out", &out])
}

fn games_played(mut marking: Command) -> f64 {
    let said = String::from_utf8(marking.output().unwrap().stderr).unwrap();
    let (_, rest) = said.split_once("played ").expect(&said);
    rest.split(' ')
        .next()
        .unwrap()
        .replace(',', "")
        .parse()
        .unwrap()
}

/// The games that a 101st hand-in causes, against those that are its own.
pub fn late_hand_in(bench: &mut Bench) {
    let whole = json!({"game": "connect-four"});
    let capped = json!({"game": "connect-four", "max_games": 2020});
    for (work, name, config, share, most) in [
        (
            "A league of 100, after one is added",
            "whole",
            whole,
            200.0,
            1.0,
        ),
        ("The same, capped at 20 laps", "capped", capped, 40.0, 3.0),
    ] {
        games_played(league(bench, name, 100, &config));
        let games = games_played(league(bench, name, 101, &config));
        bench.row(work, [games, share], "games", Target::AtMost(most));
    }
}

pub fn store(bench: &mut Bench) {
    let [(large, megabytes), (small, _)] = [10, 1].map(|rounds| {
        let config = json!({"game": "connect-four", "rounds": rounds});
        let name = format!("store-{rounds}");
        let mut marking = league(bench, &name, 101, &config);
        time(&mut marking);
        let start = Instant::now();
        let megabytes = peak(&mut marking, |pid| {
            proc_number(pid, "status", "VmHWM:") / 1024.0
        });
        (start.elapsed().as_secs_f64(), megabytes)
    });
    let work = "Marking again from 101,000 games against 10,100";
    bench.row(work, [large, small], "s", Target::AtMost(11.0));
    let work = "The harness's memory with 101,000";
    bench.row(work, [megabytes, 200.0], "MB", Target::AtMost(1.0));
}
