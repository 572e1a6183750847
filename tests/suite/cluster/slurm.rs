//! `--slurm` against stand-ins for Slurm's commands. `tests/checks/cluster.sh` uses the real ones.

use std::fs;
use std::process::Command;

use nix::sys::signal::Signal;
use serde_json::json;

use crate::records::{Unbroken, league};
use crate::support::{Folder, PATH, Ran, Running, eventually, in_checkout, players, run};

/// A stand-in for `sbatch`. It runs the tasks at once, elsewhere and with a bare environment. A
/// test may set `before` and `after`, commands around each task, in the file `hooks`; `continue`
/// there loses the task.
const SBATCH: &str = r#"#!/bin/sh
echo "$*" >>sbatch.calls
job=$(wc -l <sbatch.calls)
for word; do case $word in --array=*) array=${word#*=} ;; esac; done
folder=${word%/*}
[ -e hooks ] && . ./hooks
for range in $(echo "$array" | tr , ' '); do
    for task in $(seq "${range%-*}" "${range#*-}"); do
        eval "$before"
        env -i -C / PATH="$PATH" SLURM_ARRAY_TASK_ID="$task" sh "$PWD/$word"
        eval "$after"
    done
done
echo "$job"
"#;
const SQUEUE: &str = "#!/bin/sh\n[ ! -e queue ] || cat queue\ntouch asked\n";
const SCANCEL: &str = "#!/bin/sh\necho \"$*\" >>scancel.calls\nrm -f queue\n";
/// The hooks that leave a job waiting in the queue.
const PENDING: &str = r#"echo "$job Priority" >queue; before=continue"#;

pub fn install(folder: &Folder) {
    for (name, script) in [("sbatch", SBATCH), ("squeue", SQUEUE), ("scancel", SCANCEL)] {
        folder.write_executable(&format!("bin/{name}"), script);
    }
}

fn cluster() -> Folder {
    let folder = Folder::new();
    install(&folder);
    folder
}

fn command(folder: &Folder, arguments: &[&str]) -> Command {
    let mut command = folder.command(&[&["run", "--slurm=3"], arguments].concat());
    let path = format!("{}:{}", folder.join("bin").display(), PATH.display());
    command.env("PATH", path);
    command
}

pub fn submit(folder: &Folder, flags: &[&str]) -> Ran {
    let arguments = [&["config.json", "--record=r.jsonl"], flags].concat();
    run(command(folder, &arguments), "")
}

/// Returns the `--array` of each submission.
fn arrays(folder: &Folder) -> Vec<String> {
    let calls = folder.read("sbatch.calls");
    let arrays = calls
        .split_whitespace()
        .filter_map(|argument| argument.strip_prefix("--array="));
    arrays.map(str::to_owned).collect()
}

fn has_shards(folder: &Folder) -> bool {
    let mut entries = fs::read_dir(folder.path()).unwrap().map(Result::unwrap);
    entries.any(|found| {
        found
            .file_name()
            .to_string_lossy()
            .starts_with("xadmin-shards-")
    })
}

#[test]
fn flags_and_awkward_paths_reach_the_shards() {
    let folder = cluster();
    let awkward = "-it's $(touch hacked) \"%a\"\n*";
    let quitter = fs::read(in_checkout("tests/records/v1/quitter.py")).unwrap();
    folder.write(&format!("{awkward}/bots/quitter.py"), quitter);
    let players = players(&["random", "quitter"]);
    let config = json!({"game": "melburnia", "max_games": 14, "players": players});
    let path = format!("./{awkward}/config.json");
    folder.write(&path, config.to_string());
    let plugins = format!("--plugins={awkward}/bots");
    let flags = [&path, &plugins, "--seed=1", "--jobs=2", "--reuse-processes"];
    let single = folder.xadmin(&[&["run", "--record=whole.jsonl"][..], &flags].concat());
    let whole = Unbroken {
        stdout: single.says("ejected").stdout.clone(),
        record: folder.read("whole.jsonl"),
    };

    let options = [
        "--record=r.jsonl",
        "--sbatch",
        "--time=5",
        "--sbatch=-pshort",
    ];
    let ran = run(command(&folder, &[&flags[..], &options].concat()), "");
    whole.is_matched_by(ran.says("ejected"), &folder, "r.jsonl");
    assert_eq!(arrays(&folder), ["1-3"], "a forfeit is no failure");
    assert!(
        folder
            .read("sbatch.calls")
            .contains("--cpus-per-task=2 --time=5 -pshort")
    );
    assert!(!folder.join("hacked").exists() && !has_shards(&folder));
}

#[test]
fn a_configuration_may_come_on_standard_input() {
    let players = players(&["random", "constant"]);
    let melburnia = json!({"game": "melburnia", "max_games": 2, "players": players});
    for (config, name, array) in [(league(1), "-", "1-3"), (melburnia, "/dev/stdin", "1-2")] {
        let folder = cluster();
        let single = folder.play(&config, &[]);
        let ran = run(command(&folder, &[name]), config.to_string());
        assert_eq!(ran.succeeds().stdout, single.stdout);
        assert_eq!(arrays(&folder), [array]);
    }
}

#[test]
fn lost_shards_are_resubmitted_for_as_long_as_they_get_on() {
    let folder = cluster();
    let whole = Unbroken::play(&folder, &league(4), &[]);
    // Shard 1 never starts the first time; shard 3 adds only one game each time.
    let hooks = r#"
        before='[ $job$task = 11 ] && continue'
        after='[ $task = 3 ] && [ $job -le 4 ] && record=$folder/3.jsonl &&
            truncate -s $(($(head -n $((job + 1)) $record | wc -c) + 9)) $record'"#;
    folder.write("hooks", hooks);
    let ran = submit(&folder, &[]);
    whole.is_matched_by(ran.says("resubmitted lost shards 1,3"), &folder, "r.jsonl");
    assert_eq!(arrays(&folder), ["1-3", "1,3", "3", "3", "3"]);
}

#[test]
fn a_shard_that_never_gets_on_is_given_up_and_can_be_resumed() {
    let folder = cluster();
    let whole = Unbroken::play(&folder, &league(1), &[]);
    let hooks = "before='[ $task = 2 ] && echo node failure >$folder/2.slurm && continue'";
    folder.write("hooks", hooks);
    submit(&folder, &[])
        .exits(3)
        .says("shard 2 … 3 tries … node failure");

    folder.write("hooks", "");
    submit(&folder, &[]).exits(2).says("--resume");
    submit(&folder, &["--resume", "--seed=1"])
        .exits(2)
        .says("cannot resume");
    // The second time it is finished already.
    for _ in 0..2 {
        whole.is_matched_by(&submit(&folder, &["--resume"]), &folder, "r.jsonl");
        assert_eq!(arrays(&folder), ["1-3", "2", "2", "2"]);
    }
}

#[test]
fn a_record_torn_while_merging_is_resumed() {
    let folder = cluster();
    let whole = Unbroken::play(&folder, &league(2), &[]);
    folder.write("r.jsonl", &whole.record[..whole.record.len() / 2]);
    whole.is_matched_by(&submit(&folder, &["--resume"]), &folder, "r.jsonl");
}

#[test]
fn bad_input_in_a_shard_stops_the_run_at_once() {
    let cases = [
        ("rm -f config.json", "shard 1 … config.json"),
        (
            "sed -i s/random/first-s/ config.json",
            "shard 1 … not … this league",
        ),
    ];
    for (change, why) in cases {
        let folder = cluster();
        folder.write("config.json", league(1).to_string());
        folder.write("hooks", format!("{change}; echo \"$job None\" >queue"));
        submit(&folder, &[]).exits(2).says(why);
        assert_eq!(arrays(&folder), ["1-3"]);
        assert_eq!(folder.read("scancel.calls"), "1\n");
    }
}

fn start_pending(folder: &Folder) -> Running {
    folder.write("hooks", PENDING);
    let running = Running::start(command(folder, &["config.json", "--record=r.jsonl"]));
    eventually("the queue is watched", || folder.join("asked").exists());
    fs::remove_file(folder.join("hooks")).unwrap();
    running
}

#[test]
fn an_interrupt_cancels_the_job() {
    let folder = cluster();
    let whole = Unbroken::play(&folder, &league(1), &[]);
    let mut running = start_pending(&folder);
    let twin = run(command(&folder, &["config.json"]), "");
    twin.exits(2).says("another run");
    assert_eq!(running.stop(Signal::SIGINT), Some(130));
    assert_eq!(folder.read("scancel.calls"), "1\n");
    whole.is_matched_by(&submit(&folder, &["--resume"]), &folder, "r.jsonl");
}

#[test]
fn the_job_of_a_killed_run_is_awaited() {
    let folder = cluster();
    let whole = Unbroken::play(&folder, &league(1), &[]);
    start_pending(&folder).stop(Signal::SIGKILL);
    // The job is still there at two looks, and the controller misses one in between.
    let squeue = r#"#!/bin/sh
        echo "$(wc -l <sbatch.calls)" >>looks
        case $(wc -l <looks) in 1 | 3) echo 1 Held ;; 2) echo timed out >&2; exit 1 ;; esac"#;
    folder.write_executable("bin/new", squeue);
    fs::rename(folder.join("bin/new"), folder.join("bin/squeue")).unwrap();
    let ran = submit(&folder, &["--resume"]);
    ran.says("going on from job 1")
        .says("timed out")
        .says("waiting for job 1: Held");
    whole.is_matched_by(&ran, &folder, "r.jsonl");
    assert_eq!(folder.read("looks"), "1\n1\n1\n1\n2\n");
}

#[test]
fn trouble_with_sbatch_is_explained() {
    let folder = cluster();
    folder.write("config.json", league(1).to_string());
    let mut without = command(&folder, &["config.json"]);
    without.env("PATH", folder.path());
    run(without, "").exits(3).says("sbatch … PATH");
    submit(&folder, &["--sbatch=time=5"])
        .exits(2)
        .says("a whole option");
    assert!(!has_shards(&folder) && !folder.join("r.jsonl").exists());

    folder.write("hooks", "echo invalid partition >&2; exit 1");
    submit(&folder, &[]).exits(3).says("invalid partition");
    // Nothing was begun, so the mended command needs no --resume.
    folder.write("hooks", "");
    submit(&folder, &[]).succeeds();
}

#[test]
fn a_folder_plays_on_the_nodes_even_with_the_record_in_it() {
    let folder = cluster();
    folder.write("ash/level.txt", "1");
    let turn = "return dict.fromkeys(data, int(open('built.txt').read()))";
    folder.write(
        "ash/bot.py",
        format!("class Player:\n    def take_turn(self, data, _):\n        {turn}"),
    );
    let mut players = players(&["ash", "constant"]);
    players[0]["build"] = "cp level.txt built.txt".into();
    let config = json!({"game": "melburnia", "max_games": 3, "players": players});
    let whole = Unbroken::play(&folder, &config, &[]);
    assert!(!whole.record.contains("ejections"));
    let ran = run(
        command(&folder, &["config.json", "--record=ash/r.jsonl"]),
        "",
    );
    whole.is_matched_by(&ran, &folder, "ash/r.jsonl");
}

#[test]
fn a_nodes_missing_guard_is_told_and_slurm_is_asked_politely() {
    let folder = cluster();
    folder.write("config.json", league(1).to_string());
    folder.write_executable("bin/squeue", "#!/bin/sh\necho \"$*\" >>squeue.calls\n");
    let note = "note: this kernel lacks a made-up guard";
    folder.write(
        "hooks",
        format!("after='[ $task = 1 ] || echo {note} >>$folder/$task.log'"),
    );
    let ran = submit(
        &folder,
        &["--sbatch=--quiet", "--sbatch=-Q", "--sbatch=-QpQ"],
    );
    ran.succeeds().says("shards 2-3 … a made-up guard");
    assert!(
        folder
            .read("sbatch.calls")
            .contains("--no-requeue -pQ --job-name")
    );
    let user = format!("--user={} ", nix::unistd::getuid());
    assert!(folder.read("squeue.calls").contains(&user));
}
