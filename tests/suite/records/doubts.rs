//! Results that are not what they seem: ranks that were altered, and losses that were forced.

use serde_json::json;

use super::{Unbroken, league};
use crate::games::nim::{config, nim};
use crate::support::{Folder, players};

/// Writes the first `lines` of `whole.jsonl` to `r.jsonl`, with the first clear result reversed.
fn reverse_ranks(folder: &Folder, lines: usize) {
    let mut events = folder.events("whole.jsonl");
    events.truncate(lines);
    let mut ranks = events
        .iter_mut()
        .filter_map(|event| event.pointer_mut("/game/outcome/ranks")?.as_array_mut());
    ranks.find(|rank| rank.len() > 1).unwrap().reverse();
    folder.write(
        "r.jsonl",
        events
            .iter()
            .map(|event| format!("{event}\n"))
            .collect::<String>(),
    );
}

#[test]
fn resume_and_merge_refuse_ranks_that_do_not_follow() {
    for (folder, config) in [
        (Folder::new(), league(1)),
        (nim(""), config("league", &["one", "one", "one"])),
    ] {
        Unbroken::play(&folder, &config, &[]);
        for lines in [4, usize::MAX] {
            reverse_ranks(&folder, lines);
            let before = folder.read("r.jsonl");
            let ran = folder.play(&config, &["--record=r.jsonl", "--resume"]);
            ran.exits(2).says("damaged");
            assert_eq!(folder.read("r.jsonl"), before);
        }
        folder.run("merge r.jsonl").exits(2).says("damaged");
        folder.run("merge whole.jsonl").succeeds();
    }
}

#[test]
fn a_forced_loss_is_not_shown_as_cheating() {
    let folder = Folder::new();
    folder.write(
        "liar.py",
        "class Player:\n    def initial(self, *_):\n        return 7",
    );
    let mut players = players(&["random"; 5]);
    players[0]["strategy"] = "liar.py".into();
    let config = json!({"format": "league", "rounds": 8, "players": players});
    let table = ["--output=table", "--record=r.jsonl", "--resume"];
    let ran = folder.play(&config, &table);
    ran.succeeds().says("no legal move");
    assert!(
        !ran.stderr.contains("made an illegal move"),
        "{}",
        ran.stderr
    );

    // The record holds none of this, and gives the same table.
    assert!(!folder.read("r.jsonl").contains("forced"));
    assert_eq!(folder.play(&config, &table).stdout, ran.stdout);
    let merged = folder.run("merge r.jsonl --output=table");
    assert_eq!(merged.stdout, ran.stdout);
    let result = folder.run("merge r.jsonl").json();
    for (standing, row) in result["standings"]
        .as_array()
        .unwrap()
        .iter()
        .zip(ran.stdout.lines().filter(|line| line.contains(" to ")))
    {
        let forfeits = &standing["forfeits"];
        let is_forced = standing["name"] != "a" && forfeits != 0;
        assert_eq!(
            row.contains(&format!("{forfeits} ({forfeits} forced)")),
            is_forced,
            "{row}"
        );
    }
    assert!(ran.stdout.contains(" forced)"), "{}", ran.stdout);
    let page = folder.run("view r.jsonl -o - --max-games=1");
    assert!(page.stdout.contains(r#""forced":true"#));
}
