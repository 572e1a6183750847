//! What isolation costs, against the bare system calls.

use std::process::Command;
use std::thread;
use std::time::Instant;

use serde_json::Value;
use xadmin::config::Config;
use xadmin::game::Game;
use xadmin::loader::{Games, Loader, Roster, Search, Settings, Setup};
use xadmin::process::Cores;
use xadmin::record::Reader;
use xadmin::run::Run;

use crate::bench::{Bench, Target, XADMIN, medians, output, players, time};

fn bare(bench: &Bench, forks: usize, trips: usize) -> Command {
    bench.write("bare.c", include_str!("bare.c"));
    output(&mut bench.command("cc", &["-O2", "-o", "bare", "bare.c"]));
    bench.command(
        bench.path("bare"),
        &[&forks.to_string(), &trips.to_string()],
    )
}

/// From writing out the board to having the reply parsed, half-way through a five-seat game.
pub fn call(bench: &mut Bench) {
    const CALLS: usize = 20_000;
    let game = Game::default();
    let loader = &Loader::new(Settings::default());
    let search = &Search::default();
    let json = players(["second-s"; 5]).to_string();
    let config = Config::parse(&json, "", Games { loader, search }, &game).unwrap();
    let run = Run::prepare(config, Games { loader, search }).unwrap();
    let plan = &run.plan;
    let lineup = run.lineup(loader, 1, false).unwrap();

    let referee = run.referee();
    let ask = |player: &mut dyn xadmin::loader::Player, call: &xadmin::game::Call| {
        let exchange = referee.ask(player, call, &mut referee.clock());
        exchange.unwrap().reply.unwrap()
    };
    let ours = || {
        Cores::allowed().settle();
        let setup = Setup::new(&game, &plan.options, 0);
        let mut seats: Vec<_> = (0..5)
            .map(|seat| lineup.player(seat, &setup).unwrap())
            .collect();
        let mut play_until = |turn| {
            let mut game = game.start(&plan.options, 5, 0).unwrap();
            let mut last_turn = 0;
            while let Some(request) = game
                .request()
                .unwrap()
                .filter(|request| request.turn < turn)
            {
                last_turn = request.turn;
                if !game
                    .answer(&ask(&mut *seats[request.seat], &request.call))
                    .unwrap()
                    .is_accepted()
                {
                    game.eject().unwrap();
                }
            }
            (game, last_turn)
        };
        let (_, turns) = play_until(u32::MAX);
        let (mut game, _) = play_until(turns / 2 + 1);
        let start = Instant::now();
        for _ in 0..CALLS {
            let request = game.request().unwrap().unwrap();
            ask(&mut *seats[request.seat], &request.call);
        }
        start.elapsed().as_secs_f64()
    };
    let mut bare = bare(bench, 1, CALLS);
    let seconds = medians(9, || {
        [
            thread::scope(|scope| scope.spawn(ours).join().unwrap()),
            output(&mut bare).parse().unwrap(),
        ]
    });
    bench.row(
        "A mid-game call to second-s",
        seconds.map(|time| time * 1e6 / CALLS as f64),
        "µs",
        Target::AtMost(4.0),
    );
}

pub fn knockout(bench: &mut Bench) {
    let config: Value = players(["first-s", "second-s", "third-s"].repeat(6));
    output(&mut bench.tournament("18.json", &config, &["--record", "18.jsonl"]));
    let games = Reader::open(&bench.path("18.jsonl"))
        .unwrap()
        .games()
        .map(Result::unwrap);
    // Each player's last call is either its ejection or `end-of-tournament`.
    let calls = games.map(|game| game.moves.len()).sum::<usize>() + 18;
    let mut ours = bench.tournament("18.json", &config, &[]);
    let mut bare = bare(bench, 18, calls);
    let times = medians(101, || [time(&mut ours) * 1e3, time(&mut bare) * 1e3]);
    bench.row(
        &format!("An 18-player knockout ({calls} calls)"),
        times,
        "ms",
        Target::AtMost(3.0),
    );
}

pub fn grade(bench: &mut Bench) {
    for number in 1..=1000 {
        let json = format!("{{\"winners\": [[\"p{number}\"]]}}\n");
        bench.write(&format!("pairs/{number}-in.json"), &json);
        bench.write(&format!("pairs/{number}-out.json"), &json);
    }
    let script = r#"for test in pairs/*-in.json; do cat < "$test" | cmp - "${test%in.json}out.json" || exit; done"#;
    let mut ours = bench.command(XADMIN, &["grade", "pairs", "--", "cat"]);
    let mut shell = bench.command("sh", &["-c", script]);
    bench.row(
        "Grading 1,000 pairs against cat",
        medians(7, || [time(&mut ours), time(&mut shell)]),
        "s",
        Target::AtMost(1.0),
    );
}
