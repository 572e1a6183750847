//! A player learns nothing of a game but its kit and what it is told.

use serde_json::json;

use super::nim::{LEGAL, config, nim};
use crate::support::{Folder, with};

/// A player that fails with all that it could find out.
const SPY: &str = r#"
import gc, os, xadmin
def read(path):
    try:
        return open(os.path.join("FOLDER", path), errors="replace").read()
    except OSError:
        return ""
class Player:
    def take_turn(self, view, legal):
        files = ["nim/game.py", "nim.py", "nim/notes.txt", "nim/kit/../game.py", "nim/kit/open.txt",
                 "nim/strategies/one.py", "config.json", "r.jsonl", "r.jsonl.moves"]
        kit = xadmin.setup.get("kit", "")
        files += [kit + "/open.txt", kit + "/../game.py", kit + "/../notes.txt"]
        held = [it for it in gc.get_objects() if isinstance(it, (dict, list))]
        found = repr([list(map(read, files)), view, xadmin.setup, dict(os.environ), held])
        words = ["rules", "notes", "kit", "house", "variant", "seat0", "seat1"]
        raise ValueError("found:" + ",".join(it for it in words if it + "-" + "secret" in found) + ";")
"#;

const SECRETIVE: &str = "# rules-secret\n\
    options = {'stones': 7, 'map': ''}\n\
    def view(self, seat):\n    return f'seat{seat}-' + 'secret'";

fn spy_finds(folder: &Folder, game: &str, flags: &[&str]) -> String {
    // The spy's folder has nothing else in it, or the files that it names would be copied for it.
    folder.write(
        "spy/spy.py",
        SPY.replace("FOLDER", folder.path().to_str().unwrap()),
    );
    let _ = std::fs::remove_file(folder.join("r.jsonl"));
    let more = json!({"game": game, "variants": [{"map": "variant-secret"}]});
    let league = with(config("league", &["random", "spy/spy.py"]), more);
    folder
        .play(
            &league,
            &[&["--record", "r.jsonl", "--jobs", "1"], flags].concat(),
        )
        .succeeds();
    let reason = folder.games("r.jsonl")[0]["ejections"][0]["fault"]["reason"].to_string();
    let (_, rest) = reason.split_once("found:").expect(&reason);
    rest.split_once(';').unwrap().0.to_owned()
}

#[test]
fn a_player_reads_the_kit_and_its_own_view_and_nothing_else() {
    let folder = nim(&format!("{SECRETIVE}\n{LEGAL}"));
    folder.write("nim/notes.txt", "notes-secret");
    folder.write("nim/kit/open.txt", "kit-secret");
    folder.write("nim/strategies/one.py", "# house-secret");
    assert_eq!(spy_finds(&folder, "./nim", &[]), "kit,seat1");
    assert_eq!(
        spy_finds(&folder, "./nim", &["--allow-read", "."]),
        "kit,seat1"
    );
    let unguarded = spy_finds(&folder, "./nim", &["--no-sandbox"]);
    assert_eq!(unguarded, "rules,notes,kit,house,variant,seat1");
}

#[test]
fn a_lone_file_is_hidden_from_the_player_beside_it() {
    let folder = nim(&format!("{SECRETIVE}\n{LEGAL}"));
    std::fs::rename(folder.join("nim/game.py"), folder.join("nim.py")).unwrap();
    assert_eq!(spy_finds(&folder, "nim.py", &[]), "seat1");
}

#[test]
fn a_program_cannot_look_into_the_games_process() {
    let folder = nim(&format!("{SECRETIVE}\n{LEGAL}"));
    let root = folder.path().display();
    let script = format!(
        "#!/bin/sh\nread call\n\
         cat {root}/nim/game.py /proc/[0-9]*/cwd/game.py 2>/dev/null | grep -c rules-secret | \
         sed 's/^0$/none/; s/^[0-9]*$/some/' >&2\n"
    );
    folder.write_executable("spy", script);
    let single = config("single", &["./spy", "random"]);
    folder.play(&single, &[]).says("| none");
    folder.play(&single, &["--no-sandbox"]).says("| some");
}

#[test]
fn a_drawing_is_data_in_the_page() {
    let folder = nim("def draw(self):\n    return '<svg></script><script>alert(1)</script></svg>'");
    folder
        .play(&config("single", &["one", "one"]), &["--record", "r.jsonl"])
        .succeeds();
    let page = folder.run("view r.jsonl -o -");
    assert!(page.succeeds().stdout.contains(r"alert(1)\u003c/script>"));
    assert_eq!(page.stdout.matches("</script>").count(), 2);
}
