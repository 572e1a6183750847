//! Marking a class of Python hand-ins.

use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::bench::{Bench, Target, XADMIN, peak, time};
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
        let (class, out) = (format!("class-{size}"), format!("marks-{size}"));
        for id in 1..=size {
            bench.write(&format!("{class}/{id}/main.py"), PROGRAM);
            bench.write(
                &format!("{class}/{id}/player.py"),
                &format!("{PLAYER}# {id}\n"),
            );
        }
        bench.command(XADMIN, &["mark", "assignment.json", &class, "--out", &out])
    });

    let (thirty, start) = (time(&mut small), Instant::now());
    // Looking often would take a share of the two cores.
    let megabytes = peak(&mut large, |pid| {
        thread::sleep(Duration::from_millis(500));
        family_megabytes(pid)
    });
    let first = start.elapsed().as_secs_f64();
    let marks = std::fs::read_to_string(bench.path("marks-300/marks.csv")).unwrap();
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
