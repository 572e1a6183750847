//! `--resume`, after a record is torn, a run is killed or a disk fills.

use std::fs;

use nix::sys::signal::Signal;
use serde_json::json;
use xadmin_game::Rng;

use super::{Unbroken, league, limited};
use crate::support::{Folder, Running, eventually, players};

const RESUME: [&str; 5] = ["run", "config.json", "--record", "r.jsonl", "--resume"];

/// Plays 0 everywhere. `{}` is what it does first on each turn.
const MELBURNIAN: &str = "import os, signal, time
class Player:
    def take_turn(self, data, victory):
        {}
        return {column: 0.0 for column in data}
";

fn melburnian(folder: &Folder, first: &str) -> serde_json::Value {
    folder.write("mine.py", MELBURNIAN.replace("{}", first));
    json!({"game": "melburnia", "max_games": 2, "players": players(&["mine.py", "random"])})
}

fn length(folder: &Folder) -> usize {
    fs::metadata(folder.join("r.jsonl")).map_or(0, |file| file.len() as usize)
}

/// Cuts in the middle of each line, and on both sides of its line break.
fn every_tear_is_mended(config: serde_json::Value) {
    let folder = Folder::new();
    let whole = Unbroken::play(&folder, &config, &[]);
    let mut cuts = vec![0, 1, 12];
    let mut start = 0;
    for line in whole.record.split_inclusive('\n') {
        let end = start + line.len();
        cuts.extend([start + line.len() / 2, end - 1, end]);
        start = end;
    }
    // Inside a character too.
    cuts.extend(whole.record.find('ë').map(|at| at + 1));
    for cut in cuts {
        folder.write("r.jsonl", &whole.record.as_bytes()[..cut]);
        whole.is_matched_by(&folder.xadmin(&RESUME), &folder, "r.jsonl");
    }
}

#[test]
fn a_league_torn_anywhere_resumes_to_the_same_bytes() {
    let mut config = league(1);
    config["players"][0]["name"] = json!("Zoë");
    every_tear_is_mended(config);
}

#[test]
fn a_knockout_torn_anywhere_resumes_to_the_same_bytes() {
    every_tear_is_mended(players(&["random", "second-s", "third-s"].repeat(2)));
}

#[test]
fn a_single_game_torn_anywhere_resumes_to_the_same_bytes() {
    let players = players(&["random", "random"]);
    every_tear_is_mended(json!({"game": "melburnia", "format": "single", "players": players}));
}

#[test]
fn zeros_left_by_a_power_cut_are_a_torn_line() {
    let folder = Folder::new();
    let whole = Unbroken::play(&folder, &league(1), &[]);
    let kept = &whole.record[..whole.record.len() / 2];
    folder.write("r.jsonl", format!("{kept}{}", "\0".repeat(4096)));
    whole.is_matched_by(&folder.xadmin(&RESUME), &folder, "r.jsonl");
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn a_league_killed_at_twenty_random_moments_resumes_to_the_same_bytes() {
    let folder = Folder::new();
    let whole = Unbroken::play(&folder, &league(10), &[]);
    let mut rng = Rng::new(6);
    let mut moments: Vec<_> = (0..20).map(|_| rng.below(whole.record.len())).collect();
    moments.sort_unstable();
    for moment in moments {
        let mut running = Running::start(folder.command(&RESUME));
        eventually("the record has grown", || length(&folder) >= moment);
        running.stop(Signal::SIGKILL);
        let record = fs::read(folder.join("r.jsonl")).unwrap_or_default();
        assert!(whole.record.as_bytes().starts_with(&record));
    }
    whole.is_matched_by(&folder.xadmin(&RESUME), &folder, "r.jsonl");
}

#[test]
fn an_interrupt_exits_130_and_blames_no_player() {
    let folder = Folder::new();
    folder.write("config.json", league(1_000_000).to_string());
    for signal in [Signal::SIGINT, Signal::SIGTERM].repeat(3) {
        let before = length(&folder);
        let mut running = Running::start(folder.command(&RESUME));
        eventually("games are recorded", || length(&folder) > before + 4000);
        assert_eq!(running.stop(signal), Some(130));
    }
    let record = folder.read("r.jsonl");
    // first-s makes illegal moves of its own accord.
    let faults = |kind| record.matches(&format!(r#""kind":"{kind}"#)).count();
    assert_eq!(faults(""), faults("illegal"));
    let whole_lines = &record[..record.rfind('\n').unwrap()];
    for (line, number) in whole_lines.lines().skip(1).zip(1..) {
        assert!(line.starts_with(&format!(r#"{{"game":{{"number":{number},"#)));
    }
}

#[test]
fn recorded_games_are_not_played_again() {
    // A file that lay beside the player would be part of its identity.
    let elsewhere = Folder::new();
    let folder = Folder::new();
    let config = melburnian(&folder, "open('turns', 'a').write('.')");
    folder.write(
        "mine.py",
        folder
            .read("mine.py")
            .replace("'turns'", &format!("{:?}", elsewhere.join("turns"))),
    );
    let whole = Unbroken::play(&folder, &config, &["--no-sandbox"]);
    let resume = [&RESUME[..], &["--no-sandbox"]].concat();
    assert_eq!(elsewhere.read("turns").len(), 20);

    folder.write("r.jsonl", folder.first_lines("whole.jsonl", 2));
    // The second time it is finished already.
    for _ in 0..2 {
        whole.is_matched_by(&folder.xadmin(&resume), &folder, "r.jsonl");
        assert_eq!(elsewhere.read("turns").len(), 30);
    }
}

#[test]
fn a_change_is_refused_and_the_record_left_alone() {
    let folder = Folder::new();
    let config = melburnian(&folder, "pass");
    let whole = Unbroken::play(&folder, &config, &[]).record;
    for record in [&whole[..whole.len() - 9], &whole] {
        folder.write("r.jsonl", record);
        let refused = |config, flags: &[&str], why| {
            let flags = [&RESUME[2..], flags].concat();
            folder.play(config, &flags).exits(2).says(why);
            assert_eq!(folder.read("r.jsonl"), record);
        };
        let mut longer = config.clone();
        longer["max_games"] = json!(3);
        refused(&longer, &[], r#"differs in "max_games" (2 against 3)"#);
        refused(&config, &["--seed=5"], r#""seed" (0 against 5)"#);
        refused(&config, &["--shard=1/2"], "whole league, not shard 1/2");
        melburnian(&folder, "print()");
        refused(&config, &[], r#"changed … "a" (mine.py)"#);
        melburnian(&folder, "pass");
    }
}

#[test]
fn no_file_is_overwritten() {
    let folder = Folder::new();
    let whole = Unbroken::play(&folder, &league(1), &[]).record;
    let lines: Vec<_> = whole.split_inclusive('\n').collect();
    let utf16 = whole.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: [(Vec<u8>, &str); 10] = [
        ("notes\n".into(), "not a tournament record"),
        ("no line break".into(), "not a tournament record"),
        (r#"{"start":"Monday"}"#.into(), "not a tournament record"),
        (b"\x89PNG\r\n\x1a\n".into(), "not a tournament record"),
        (utf16, "UTF-8"),
        (whole.replace('\n', "\r").into(), "not a tournament record"),
        (
            whole.replace(r#""version":3"#, r#""version":4"#).into(),
            "newer xadmin",
        ),
        (
            [lines[0], "{]\n", lines[2]].concat().into(),
            "r.jsonl:2: … damaged",
        ),
        (
            [lines[0], lines[1], lines[1]].concat().into(),
            "game 1 is out of place",
        ),
        (
            [lines[0], lines[2]].concat().into(),
            "game 2 is out of place",
        ),
    ];
    for (contents, why) in cases {
        let path = folder.write("r.jsonl", &contents);
        folder.xadmin(&RESUME[..4]).exits(2).says("already exists");
        folder.xadmin(&RESUME).exits(2).says(why);
        assert_eq!(fs::read(path).unwrap(), contents);
    }
}

#[test]
fn a_second_run_is_kept_out() {
    let folder = Folder::new();
    let mut config = melburnian(&folder, "time.sleep(600)");
    config["limits"] = json!({"call_seconds": 600});
    folder.write("config.json", config.to_string());
    let _first = Running::start(folder.command(&RESUME));
    eventually("the record is begun", || length(&folder) > 0);
    for arguments in [&RESUME[..], &RESUME[..4]] {
        let second = folder.xadmin(arguments);
        second.exits(2).says("another run");
    }
}

#[test]
fn a_full_disk_is_an_error_that_leaves_the_record_resumable() {
    let folder = Folder::new();
    // No bundled libraries: unpacking them would meet the limit first.
    let mut config = melburnian(&folder, "pass");
    config["players"] = players(&["mine.py", "mine.py"]);
    config["max_games"] = json!(80);
    let whole = Unbroken::play(&folder, &config, &["--reuse-processes"]);
    let resume = [&RESUME[..], &["--reuse-processes"]].concat();
    let full = limited(&folder, "ulimit -f 128", &resume);
    full.exits(3).says("cannot write r.jsonl").says("--resume");
    assert_eq!((full.stdout.as_str(), length(&folder)), ("", 128 * 512));
    whole.is_matched_by(&folder.xadmin(&resume), &folder, "r.jsonl");

    let full = folder.play(&config, &["--record", "/dev/full"]);
    full.exits(3).says("No space left");
}

#[test]
fn a_game_is_played_once_more_after_an_outside_kill() {
    let folder = Folder::new();
    let marker = folder.join("spared");
    let kill = "os.kill(os.getpid(), signal.SIGKILL)";
    let once = format!("if not os.path.exists({marker:?}): os.mkdir({marker:?}); {kill}");
    let config = melburnian(&folder, &once);
    let flags = ["--no-sandbox", "--jobs=1"];
    let killed_once = Unbroken::play(&folder, &config, &flags);
    assert!(marker.exists());
    let spared = folder.play(&config, &[&flags[..], &["--record=r.jsonl"]].concat());
    killed_once.is_matched_by(&spared, &folder, "r.jsonl");

    let deaths = folder.join("deaths");
    let always = format!("open({deaths:?}, 'ab', 0).write(b'.'); {kill}");
    let ran = folder.play(&melburnian(&folder, &always), &flags);
    assert_eq!(ran.says("was killed").json()["standings"][1]["forfeits"], 2);
    assert_eq!(folder.read("deaths"), "....");
}
