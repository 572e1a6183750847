//! The code that students really write: plain Python, large packages, and folders.

use std::thread;
use std::time::Instant;

use serde_json::{Value, json};
use xadmin::config::Config;
use xadmin::game::Game;
use xadmin::loader::{Games, Loader, Roster, Search, Settings, Setup};
use xadmin::process::Cores;
use xadmin::run::Run;

use crate::bench::{Bench, Target, interpreter, medians, output, peak, players, proc_number};

const RANDOM: &str = "import random

class Player:
    def take_turn(self, view, legal):
        return random.choice(legal)
";
const TRIVIAL: &str = "class Player:\n    def take_turn(self, view, legal): return legal[0]\n";
const MODEL: &str = "import pandas as pd\nfrom sklearn.linear_model import LogisticRegression\n";

fn league(strategies: &[&str], games: usize) -> Value {
    let players = players(strategies.iter().copied());
    json!({"game": "connect-four", "rounds": 10_000, "max_games": games, "players": players})
}

/// Seconds for the whole process.
fn play(bench: &Bench, league: &Value, flags: &[&str]) -> f64 {
    let python = interpreter(bench, "json");
    let flags = [&["--python", &python], flags].concat();
    // Some runs are recorded in this file, and xadmin refuses to overwrite a record.
    let _ = std::fs::remove_file(bench.path("floor.jsonl"));
    let mut command = bench.tournament("league.json", league, &flags);
    let start = Instant::now();
    let result: Value = serde_json::from_str(&output(&mut command)).unwrap();
    let standings = result["standings"].as_array().unwrap();
    assert!(standings.iter().all(|standing| standing["forfeits"] == 0));
    start.elapsed().as_secs_f64()
}

/// What `baselines.py` prints last, for these arguments.
fn baseline(bench: &Bench, python: &str, arguments: &[&str]) -> f64 {
    bench.write("baselines.py", include_str!("baselines.py"));
    let printed = output(&mut bench.command(python, &[&["baselines.py"], arguments].concat()));
    printed.lines().last().unwrap().parse().unwrap()
}

pub fn packages(bench: &mut Bench) {
    const GAMES: usize = 600;
    interpreter(bench, "pandas, sklearn");
    bench.write("packages/model.py", MODEL);
    bench.write("packages/learner.py", &format!("import model\n{RANDOM}"));
    bench.write("packages/plain.py", RANDOM);
    let later_game = |file: &str| {
        let [long, short] =
            [2 + GAMES, 2].map(|games| play(bench, &league(&[file, "random"], games), &[]));
        (long - short) * 1e3 / GAMES as f64
    };
    let times = medians(3, || {
        ["packages/learner.py", "packages/plain.py"].map(later_game)
    });
    let work = "A later game with pandas and scikit-learn";
    bench.row(work, times, "ms", Target::AtMost(5.0));
}

pub fn fresh(bench: &mut Bench) {
    const PLAYERS: usize = 300;
    const CALLS: usize = 10;
    let python = interpreter(bench, "json");
    bench.write("fresh/trivial.py", TRIVIAL);
    let settings = Settings {
        python: Some(python.clone().into()),
        ..Settings::default()
    };
    let loader = &Loader::new(settings);
    let search = &Search::default();
    let file = bench.path("fresh/trivial.py");
    let games = Games { loader, search };
    let json = league(&[file.to_str().unwrap(), "random"], 2).to_string();
    let run = Run::prepare(
        Config::parse(&json, "", games, &Game::default()).unwrap(),
        games,
    )
    .unwrap();
    let options = &run.plan.options;
    let lineup = run.lineup(loader, 1, false).unwrap();
    let call = run
        .game
        .start(options, 2, 0)
        .unwrap()
        .request()
        .unwrap()
        .unwrap()
        .call;

    let ours = || {
        Cores::allowed().settle();
        let setup = Setup::new(&run.game, options, 0);
        let start = Instant::now();
        for _ in 0..PLAYERS {
            let mut player = lineup.player(0, &setup).unwrap();
            let referee = run.referee();
            let mut clock = referee.clock();
            for _ in 0..CALLS {
                let exchange = referee.ask(&mut *player, &call, &mut clock).unwrap();
                assert_eq!(exchange.reply.unwrap(), 0);
            }
        }
        start.elapsed().as_secs_f64() / PLAYERS as f64
    };
    let bare = [
        "fork",
        &PLAYERS.to_string(),
        &CALLS.to_string(),
        call.text(),
    ];
    let seconds = medians(5, || {
        [
            thread::scope(|scope| scope.spawn(ours).join().unwrap()),
            1.0 / baseline(bench, &python, &bare),
        ]
    });
    let times = seconds.map(|time| time * 1e3);
    bench.row(
        "A fresh, trivial Python player",
        times,
        "ms",
        Target::AtMost(2.0),
    );
}

/// Our time is the whole process; a baseline's is its games alone.
pub fn peers(bench: &mut Bench) {
    let python = interpreter(
        bench,
        "kaggle_environments, pettingzoo.classic.connect_four_v3",
    );
    let files = ["peers/one.py", "peers/other.py"];
    for file in &files {
        bench.write(file, RANDOM);
    }
    let ours = |games, flags| games as f64 / play(bench, &league(&files, games), flags);
    let [fresh, reused, kaggle, pettingzoo] = medians(3, || {
        [
            ours(1000, &[]),
            ours(3000, &["--reuse-processes"]),
            baseline(bench, &python, &["kaggle", "30"]),
            baseline(bench, &python, &["pettingzoo", "500"]),
        ]
    });
    for (work, rates, least) in [
        (
            "Connect Four, against kaggle-environments",
            [fresh, kaggle],
            20.0,
        ),
        ("Connect Four, against PettingZoo", [fresh, pettingzoo], 1.0),
        ("The same with --reuse-processes", [reused, pettingzoo], 3.0),
    ] {
        bench.row(work, rates, "games/s", Target::AtLeast(least));
    }
}

/// Both sides run on one core. Our start is left out, by taking away a league of two games.
pub fn floor(bench: &mut Bench) {
    let python = interpreter(bench, "json");
    let files = ["floor/one.py", "floor/other.py"];
    for file in files {
        bench.write(file, RANDOM);
    }
    // The baseline runs the game's rules without xadmin, and they import this name from it.
    bench.write("xadmin.py", "class Illegal(Exception): pass\n");
    let rules = concat!(env!("CARGO_MANIFEST_DIR"), "/plugins/connect-four/game.py");
    let ours = |games: usize, flags: &[&str]| {
        let [long, short] = [2 + games, 2].map(|games| play(bench, &league(&files, games), flags));
        (long - short) * 1e3 / games as f64
    };
    let theirs = |games, players| 1e3 / baseline(bench, &python, &["floor", games, players, rules]);
    let record = bench.path("floor.jsonl");
    let recording = ["--reuse-processes", "--record", record.to_str().unwrap()];
    let measure = || {
        Cores::allowed().settle();
        medians(5, || {
            [
                ours(400, &[]),
                theirs("600", "fresh"),
                ours(2000, &["--reuse-processes"]),
                theirs("4000", "kept"),
                ours(2000, &recording),
            ]
        })
    };
    let [fresh, forked, reused, kept, recorded] =
        thread::scope(|scope| scope.spawn(measure).join().unwrap());
    for (work, times, most) in [
        ("Connect Four on one core, fresh", [fresh, forked], 1.8),
        ("The same with --reuse-processes", [reused, kept], 3.0),
        (
            "The same with a record, times and output",
            [recorded, reused],
            1.05,
        ),
    ] {
        bench.row(work, times, "ms", Target::AtMost(most));
    }
}

pub fn folders(bench: &mut Bench) {
    let python = interpreter(bench, "json");
    let folders: Vec<_> = (0..1000)
        .map(|number| format!("folders/{number}"))
        .collect();
    for folder in &folders {
        bench.write(
            &format!("{folder}/player.py"),
            &format!("import helper\n{RANDOM}"),
        );
        bench.write(
            &format!("{folder}/helper.py"),
            &format!("NAME = {folder:?}\n"),
        );
    }
    let folders: Vec<_> = folders.iter().map(String::as_str).collect();
    let [(large, megabytes), (small, _)] = [1000, 100].map(|count| {
        let league = league(&folders[..count], 4 * count);
        let mut run = bench.tournament("league.json", &league, &["--python", &python]);
        let start = Instant::now();
        let megabytes = peak(&mut run, |pid| {
            proc_number(pid, "status", "VmHWM:") / 1024.0
        });
        (start.elapsed().as_secs_f64(), megabytes)
    });
    let work = "A league of 1,000 folders against 100";
    bench.row(work, [large, small], "s", Target::AtMost(11.0));
    let work = "The harness's memory with 1,000";
    bench.row(work, [megabytes, 100.0], "MB", Target::AtMost(1.0));
}
