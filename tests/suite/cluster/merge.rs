//! `xadmin merge`, which joins the records of shards.

use serde_json::json;

use crate::records::{Unbroken, league, limited};
use crate::support::{Folder, Ran, in_checkout, players};

/// Plays `config.json` into `PREFIX1`, `PREFIX2`, …, and returns those names, last first.
fn shards(folder: &Folder, prefix: &str, count: u32, flags: &[&str]) -> Vec<String> {
    let play = |index| {
        let shard = format!("{index}/{count}");
        let name = format!("{prefix}{index}");
        let arguments = ["run", "config.json", "--shard", &shard, "--record", &name];
        folder.xadmin(&[&arguments, flags].concat()).succeeds();
        name
    };
    (1..=count).rev().map(play).collect()
}

fn arguments(records: &[impl AsRef<str>]) -> Vec<&str> {
    let records = records.iter().map(AsRef::as_ref);
    ["merge", "-o", "merged"]
        .into_iter()
        .chain(records)
        .collect()
}

fn merge(folder: &Folder, records: &[impl AsRef<str>]) -> Ran {
    folder.xadmin(&arguments(records))
}

/// Copies a record as far as the middle of the line after these `lines`.
fn tear(folder: &Folder, from: &str, to: &str, lines: usize) {
    let record = folder.read(from);
    let whole: usize = record.split_inclusive('\n').take(lines).map(str::len).sum();
    folder.write(to, &record[..whole + 30]);
}

#[test]
fn shards_merge_into_the_bytes_of_a_single_run() {
    let quitter = in_checkout("tests/records/v1/quitter.py");
    let players = players(&["random", quitter.to_str().unwrap()]);
    let melburnia = json!({"game": "melburnia", "max_games": 14, "players": players});
    // The last has shards without a game.
    for (config, count) in [(melburnia, 3), (league(2), 1), (league(1), 6)] {
        let folder = Folder::new();
        let whole = Unbroken::play(&folder, &config, &[]);
        let ran = merge(&folder, &shards(&folder, "s", count, &[]));
        whole.is_matched_by(&ran, &folder, "merged");
    }
}

#[test]
fn there_may_be_more_shards_than_the_soft_limit_of_open_files() {
    let folder = Folder::new();
    let whole = Unbroken::play(&folder, &league(6), &[]);
    let records = shards(&folder, "s", 24, &[]);
    let ran = limited(&folder, "ulimit -n 20", &arguments(&records));
    ran.exits(3).says("merging 24 shards needs");
    let ran = limited(&folder, "ulimit -Sn 20", &arguments(&records));
    whole.is_matched_by(&ran, &folder, "merged");
}

#[test]
fn a_repeated_shard_counts_once() {
    let folder = Folder::new();
    let whole = Unbroken::play(&folder, &league(2), &[]);
    shards(&folder, "s", 2, &[]);
    tear(&folder, "s1", "torn", 2);
    tear(&folder, "s1", "stub", 0);
    folder.write(
        "windows",
        format!("\u{feff}{}", folder.read("s2").replace('\n', "\r\n")),
    );
    folder.write("s1", folder.read("s1").trim_end());
    let ran = merge(&folder, &["torn", "stub", "windows", "s1", "s2", "s2"]);
    whole.is_matched_by(&ran, &folder, "merged");
    ran.says("1/2 … 2 times … only s1");
}

#[test]
fn every_problem_is_named_and_nothing_is_written() {
    let folder = Folder::new();
    folder
        .play(&players(&["first-s"; 3]), &["--record=knockout"])
        .succeeds();
    folder.write("config.json", league(4).to_string());
    shards(&folder, "s", 8, &[]);
    shards(&folder, "halves", 2, &[]);
    shards(&folder, "seeded", 1, &["--seed=9"]);
    tear(&folder, "s2", "s2", 2);
    let third = folder.read("s3");
    let lines: Vec<_> = third.split_inclusive('\n').collect();
    folder.write("s3", [lines[0], lines[1], lines[3]].concat());
    let eighth = folder.read("s8");
    folder.write(
        "edited",
        eighth.replace(r#""hashes":[""#, r#""hashes":["0"#),
    );

    let records = "seeded1 s1 s2 s3 s7 halves1 edited knockout config.json absent .";
    let ran = merge(&folder, &records.split(' ').collect::<Vec<_>>());
    ran.exits(2)
        .says("10 problems")
        .says("4-6,8 … missing")
        .says("2/8 … unfinished … s2 … 1 … 2")
        .says("s3 … damaged … game 11")
        .says(r#"seeded1 … s1 … "seed""#)
        .says("halves1 … s1 … shards … 2 … 8")
        .says(r#"edited … s1 … strategy … "a""#)
        .says("knockout … not … league")
        .says("config.json:1: … not … record")
        .says("cannot read absent")
        .says(". is not … file");
    assert!(ran.stdout.is_empty() && !folder.join("merged").exists());
    merge(&folder, &["halves1"])
        .exits(2)
        .says("shard 2/2 is missing");
}

#[test]
fn a_vast_count_of_shards_is_refused_at_once() {
    let folder = Folder::new();
    let shard = format!("--shard=2/{}", u64::MAX);
    folder.play(&league(1), &[&shard, "--record=s"]).succeeds();
    let missing = format!("shards 1,3-{} of", u64::MAX);
    merge(&folder, &["s"]).exits(2).says(&missing);
}

#[test]
fn the_output_is_new_and_whole_or_not_there() {
    let folder = Folder::new();
    let whole = Unbroken::play(&folder, &league(2), &[]);
    let ran = folder.run("merge whole.jsonl -o whole.jsonl");
    ran.exits(2).says("already exists");
    assert_eq!(folder.read("whole.jsonl"), whole.record);

    let ran = limited(&folder, "ulimit -f 4", &arguments(&["whole.jsonl"]));
    ran.exits(3).says("cannot write merged").says("merge again");
    assert!(!folder.join("merged").exists());
}

#[test]
fn only_a_share_of_a_league_can_be_asked_for() {
    let folder = Folder::new();
    for shard in ["0/2", "3/2", "1/0", "2", "a/b"] {
        let ran = folder.play(&league(1), &["--record=s", "--shard", shard]);
        ran.exits(2).says("write I/N");
    }
    let ran = folder.play(&players(&["first-s"; 3]), &["--record=s", "--shard=1/2"]);
    ran.exits(2).says("only a league");
}
