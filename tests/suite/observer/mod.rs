//! `xadmin view` and `--watch`, short of a browser: `tests/checks/observer.sh` has that.

mod served;

pub use served::Served;

use std::collections::BTreeSet;
use std::process;

use serde_json::{Value, json};
use xadmin::game::Game;
use xadmin::observer::{self, Drawer};
use xadmin::record::{GameRecord, Reader, retrace};

use crate::support::{Folder, players, run};

const NOISY: &str = "
class Player:
    def take_turn(self, data, victory):
        print('secret-log')
        raise ValueError('secret-reason')
";

fn league(games: u64) -> Value {
    let players = players(&["constant", "random", "constant"]);
    json!({"game": "melburnia", "max_games": games, "players": players})
}

/// Plays `config` into `t.jsonl`, and returns the result too.
fn recorded(config: &Value) -> (Folder, Value) {
    let folder = Folder::new();
    folder.write("secret-path.py", NOISY);
    let result = folder.play(config, &["--record", "t.jsonl"]).json();
    (folder, result)
}

pub fn data_of(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn view(folder: &Folder, flags: &[&str]) -> Value {
    let ran = folder.xadmin(&[&["view", "t.jsonl", "-o", "-"], flags].concat());
    data_of(&ran.succeeds().stdout)
}

fn held(data: &Value) -> Vec<u64> {
    let games = data["playbacks"]["games"].as_object().unwrap();
    games.keys().map(|number| number.parse().unwrap()).collect()
}

fn games(folder: &Folder) -> Vec<GameRecord> {
    let reader = Reader::open(&folder.join("t.jsonl")).unwrap();
    reader.games().map(Result::unwrap).collect()
}

/// As the page's script does it.
fn unpool(pool: &Value, place: &Value) -> Value {
    let part = &pool[place.as_u64().unwrap() as usize];
    let Some((keys, items)) = part.as_array().and_then(|parts| parts.split_first()) else {
        return part.clone();
    };
    let items = items.iter().map(|item| unpool(pool, item));
    if keys.is_null() {
        return items.collect();
    }
    let keys: Vec<String> = serde_json::from_value(unpool(pool, keys)).unwrap();
    keys.into_iter().zip(items).collect()
}

pub fn steps(playbacks: &Value, number: u64) -> Vec<Value> {
    let playback = unpool(&playbacks["pool"], &playbacks["games"][number.to_string()]);
    playback["steps"].as_array().unwrap().clone()
}

fn apply(frame: &mut Value, changes: &Value) {
    for (key, change) in changes.as_object().unwrap() {
        match serde_json::from_value::<(Vec<Value>, usize, usize)>(change.clone()) {
            Ok((items, start, replaced)) => {
                let array = frame[key].as_array_mut().unwrap();
                array.splice(start..start + replaced, items);
            }
            Err(_) => frame[key] = change[0].clone(),
        }
    }
}

#[test]
fn a_page_holds_the_rules_own_frame_for_every_move() {
    let knockout = players(&["first-s", "second-s", "third-s"]);
    for (config, name) in [(knockout, "tsuro"), (league(1), "melburnia")] {
        let (folder, _) = recorded(&config);
        let mut expected = Vec::new();
        let rules = Game::compiled(xadmin::game::rulebook(name).unwrap());
        let end = retrace(&rules, &games(&folder)[0], |game, step| {
            if ["initial", "take-turn"].contains(&step.request.call.name()) {
                expected.push(game.frame()?);
            }
            Ok(())
        });
        expected.push(end.unwrap().frame().unwrap());

        let mut frame = json!({});
        let steps = steps(&view(&folder, &[])["playbacks"], 1);
        assert_eq!(steps.len(), expected.len());
        for (step, expected) in steps.iter().zip(&expected) {
            apply(&mut frame, &step["changes"]);
            assert_eq!(&frame, expected);
        }
    }
}

#[test]
fn games_are_chosen_by_number_player_and_limit() {
    let (folder, result) = recorded(&league(12));
    let all = view(&folder, &[]);
    assert_eq!(held(&all), (1..=12).collect::<Vec<_>>());

    let some = view(&folder, &["--games", "2,4-5", "--games=11-"]);
    assert_eq!(held(&some), [2, 4, 5, 11, 12]);
    assert_eq!(some["overview"]["league"]["standings"], result["standings"]);

    let pair = view(&folder, &["--player", "a", "--player", "c"]);
    let without_b = games(&folder)
        .into_iter()
        .filter(|game| !game.players.contains(&1));
    assert_eq!(
        held(&pair),
        without_b.map(|game| game.number).collect::<Vec<_>>()
    );
    assert_eq!(pair["selection"], r#"4 games with "a" and "c""#);

    let sample = view(&folder, &["--max-games", "3"]);
    assert_eq!(held(&sample).len(), 3);
    let statement = sample["selection"].as_str().unwrap();
    assert!(statement.starts_with("3 of the 12 games: "), "{statement}");
    assert!(held(&view(&folder, &["--max-games", "0"])).is_empty());
}

/// Each loser and the player to whom it lost, in games of two without faults.
fn losses<'a>(games: impl Iterator<Item = &'a GameRecord>) -> Vec<[usize; 2]> {
    let decided = games.filter(|game| game.outcome.ranks.len() == 2);
    let pairs = decided.map(|game| [1, 0].map(|place| game.players[game.outcome.ranks[place][0]]));
    pairs.collect()
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn a_page_holds_a_loss_of_each_player_to_each_rival() {
    let players = players(&["seeker", "random", "constant", "random"]);
    let (folder, _) = recorded(&json!({"game": "melburnia", "max_games": 240, "players": players}));
    let games = games(&folder);
    let shown = |flags: &[&str]| {
        let held = held(&view(&folder, flags));
        losses(games.iter().filter(|game| held.contains(&game.number)))
    };
    let all = losses(games.iter());
    let pairs = BTreeSet::from_iter(all.clone());
    assert!(pairs.len() > 6);
    let room = pairs.len().to_string();
    assert_eq!(BTreeSet::from_iter(shown(&["--max-games", &room])), pairs);

    // With less room, every player is served before any has a second.
    let losers: BTreeSet<_> = shown(&["--max-games=4"])
        .iter()
        .map(|game| game[0])
        .collect();
    assert_eq!(losers.len(), 4);

    let own = |losses: &[[usize; 2]]| losses.iter().filter(|loss| loss[0] == 0).count();
    assert!((1..=50).contains(&own(&all)));
    assert_eq!(own(&shown(&["--player=a"])), own(&all));
    assert_eq!(held(&view(&folder, &[])).len(), 100);
}

#[test]
fn a_players_page_has_no_other_players_path_traceback_or_output() {
    let folder = Folder::new();
    folder.write("secret-path.py", NOISY);
    folder.write("own-path.py", NOISY.replace("secret", "own"));
    let players = players(&["own-path.py", "secret-path.py", "constant"]);
    let config = json!({"game": "melburnia", "max_games": 12, "players": players});
    folder.play(&config, &["--record", "t.jsonl"]).succeeds();
    let drawer = Drawer::new(Ok(Game::compiled(
        xadmin::game::rulebook("melburnia").unwrap(),
    )));
    let handed = data_of(&observer::own_page(&folder.join("t.jsonl"), &drawer, "a").unwrap());
    assert!(handed["record"].is_null());
    for data in [
        handed,
        view(&folder, &["--player=a"]),
        view(&folder, &["--player=a", "--player=b"]),
    ] {
        let text = data.to_string();
        assert!(
            ["own-path", "own-log", "own-reason"]
                .iter()
                .all(|secret| text.contains(secret))
        );
        assert!(!text.contains("secret-"));
        assert_eq!(
            data["overview"]["faults"][1]["first"]["phrase"],
            "raised an error"
        );
    }
}

#[test]
fn a_small_page_keeps_a_first_fault_and_the_final() {
    let mut field = ["second-s"; 8];
    field[0] = "secret-path.py";
    let (folder, _) = recorded(&players(&field));
    let last = games(&folder).len() as u64;
    assert!(last > 2);
    assert_eq!(held(&view(&folder, &["--max-games", "2"])), [1, last]);
}

#[test]
fn a_choice_that_cannot_be_met_is_refused() {
    let (folder, _) = recorded(&league(3));
    for (flag, words) in [
        ("--games=9", "the record has 3 games"),
        ("--games=3-1", "such as 7,20-30"),
        ("--games=0", "numbers from 1"),
        ("--player=zed", r#"no player "zed""#),
        ("--max-games=2001", "0..=2000"),
        (
            "--output=missing/page.html",
            "cannot write missing/page.html",
        ),
    ] {
        folder
            .xadmin(&["view", "t.jsonl", flag])
            .exits(2)
            .says(words);
    }
    assert!(!folder.join("t.html").exists());
    let ran = folder.run("view config.json");
    ran.exits(2).says("not a tournament record");
}

#[test]
fn the_page_goes_beside_the_record_and_replaces_only_a_page() {
    let (folder, _) = recorded(&league(1));
    for _ in 0..2 {
        folder.run("view t.jsonl").succeeds().says("wrote t.html");
    }
    folder.write("t.html", "mine");
    folder.run("view t.jsonl").exits(2).says("did not write it");
    assert_eq!(folder.read("t.html"), "mine");

    let record = folder.read("t.jsonl");
    folder.write("r.html", &record);
    for arguments in [
        &["view", "r.html"][..],
        &["view", "t.jsonl", "-o", "./r.html"],
    ] {
        folder.xadmin(arguments).exits(2).says("is a record");
    }
    assert_eq!(folder.read("r.html"), record);
    let piped = run(folder.command(&["view", "/proc/self/fd/0"]), record);
    piped.exits(2).says("with -o");
}

/// A limit on the size of files stands in for the disk.
#[test]
fn a_full_disk_leaves_the_earlier_page_whole() {
    let (folder, _) = recorded(&league(1));
    folder.run("view t.jsonl").succeeds();
    let files = || std::fs::read_dir(folder.path()).unwrap().count();
    let before = (folder.read("t.html"), files());
    let mut command = process::Command::new("sh");
    let script = r#"trap "" XFSZ; ulimit -f 8; exec "$0" view t.jsonl"#;
    command.args(["-c", script, env!("CARGO_BIN_EXE_xadmin")]);
    command.current_dir(folder.path());
    run(command, "").exits(3).says("cannot write t.html");
    assert_eq!((folder.read("t.html"), files()), before);
}

#[test]
fn a_torn_shard_shows_what_it_has() {
    let folder = Folder::new();
    let flags = ["--record", "t.jsonl", "--shard", "2/3"];
    folder.play(&league(10), &flags).succeeds();
    let record = folder.read("t.jsonl");
    let lines: Vec<_> = record.lines().collect();
    folder.write(
        "t.jsonl",
        format!("{}\n{}", lines[..3].join("\n"), &lines[3][..40]),
    );
    let data = view(&folder, &[]);
    assert_eq!(held(&data), [2, 5]);
    let overview = &data["overview"];
    let figures = json!([
        overview["played"],
        overview["planned"],
        overview["finished"]
    ]);
    assert_eq!(figures, json!([2, 3, false]));
}

#[test]
fn a_name_cannot_end_the_script_that_holds_it() {
    let names = ["</script><b>x</b>", "<!--<script>"];
    let players = names.map(|name| json!({"name": name, "strategy": "constant"}));
    let (folder, _) =
        recorded(&json!({"game": "melburnia", "format": "single", "players": players}));
    folder.run("view t.jsonl").succeeds();
    let page = folder.read("t.html");
    assert!(names.iter().all(|name| !page.contains(name)));
    assert_eq!(data_of(&page)["overview"]["players"], json!(players));
}

#[test]
fn a_public_page_says_only_the_kind_and_line_of_a_fault() {
    let players = players(&["secret-path.py", "constant"]);
    let (folder, _) = recorded(
        &json!({"game": "melburnia", "format": "single", "seed": 987654321, "players": players}),
    );
    let full = view(&folder, &[]).to_string();
    assert!(full.contains("secret-log") && full.contains("secret-reason"));

    let plan = Reader::open(&folder.join("t.jsonl")).unwrap().header.config;
    let mut game = games(&folder).remove(0);
    game.ejections[0].reply = Some("secret-reply".into());
    let drawer = Drawer::new(Ok(Game::compiled(plan.rules.rulebook().unwrap())));
    let public =
        observer::contest_game(&plan, &drawer, &game, observer::Detail::Public, "lb.html").unwrap();
    let seeds = [plan.seed, game.seed, game.player_seeds[0].into()].map(|seed| seed.to_string());
    assert!(!public.contains("secret-") && !seeds.iter().any(|seed| public.contains(seed)));
    assert_eq!(
        steps(&data_of(&public)["playbacks"], 1)[0]["fault"],
        json!({"phrase": "raised an error", "call": "take-turn", "line": 5})
    );
}
