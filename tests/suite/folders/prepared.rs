//! Long leagues, in which a script's later games start from a launcher that is prepared for it.

use super::{league, levels_after, named, record, script};
use crate::support::Folder;

/// Enough games for a script to get its launcher, which takes 16 starts.
const GAMES: u64 = 24;

/// The top of a player that leaves a mark wherever it can, and counts the marks that it finds. A
/// child of its own goes on writing after its game.
const UNTIDY: &str = r#"
import builtins, os, sys
found = [hasattr(builtins, "mark"), "MARK" in os.environ, "mark" in sys.modules, os.path.exists("mark")]
builtins.mark = sys.modules["mark"] = os.environ["MARK"] = "yes"
open("mark", "w").close()
if os.fork() == 0:
    while True:
        open("mark", "w").close()
"#;

#[test]
fn nothing_that_a_player_leaves_reaches_its_next_game() {
    let folder = Folder::new();
    folder.write("lone.py", script(UNTIDY, "sum(found)"));
    folder.write("team/player.py", script(UNTIDY, "sum(found)"));
    for strategy in ["lone.py", "team"] {
        let config = league(named(strategy), "constant", GAMES);
        let ran = record(&folder, &config, &["--jobs=1"]);
        assert_eq!(levels_after(&folder, &ran), [Some(0.0); GAMES as usize]);
    }
}

#[test]
fn an_empty_folder_carries_no_mode_or_time_into_the_next_game() {
    let folder = Folder::new();
    let top = "import os\nbefore = os.stat('.')\n\
               found = [before.st_mtime == 12345, before.st_mode & 0o777 == 0o711]\n\
               os.utime('.', (12345, 12345))\nos.chmod('.', 0o711)";
    folder.write("lone.py", script(top, "sum(found)"));
    let config = league(named("lone.py"), "constant", GAMES);
    let ran = record(&folder, &config, &["--jobs=1"]);
    assert_eq!(levels_after(&folder, &ran), [Some(0.0); GAMES as usize]);
}

#[test]
fn a_prepared_player_is_confined_as_any_other() {
    let folder = Folder::new();
    let secret = folder.write("secret/key", "");
    // A lone file starts among the copies only if its launcher is prepared.
    let top = format!(
        "import os\nis_prepared = '/copies/' in os.getcwd()\n\
         try:\n    open({secret:?})\n    raise SystemExit\nexcept PermissionError:\n    pass\n\
         assert os.fork() or os.setsid() or os._exit(os.getsid(0) == os.getpid()), 'forked'\n\
         assert os.wait()[1] == 0, 'it left its session'"
    );
    folder.write("lone.py", script(&top, "int(is_prepared)"));
    let config = league(named("lone.py"), "constant", GAMES);
    let ran = record(&folder, &config, &["--jobs=1"]);
    let levels = levels_after(&folder, &ran);
    assert!(!levels.contains(&None), "{}", ran.stderr);
    assert!(levels.contains(&Some(0.0)) && levels.contains(&Some(1.0)));
}

#[test]
fn a_fault_reads_the_same_however_the_player_was_started() {
    let folder = Folder::new();
    let source = script("import os", "open(os.path.abspath('absent'))");
    folder.write("lone.py", &source);
    folder.write("team/player.py", &source);
    for strategy in ["lone.py", "team"] {
        let config = league(named(strategy), "constant", GAMES);
        record(&folder, &config, &["--jobs=1"]).succeeds();
        let mut reasons: Vec<String> = folder
            .games("r.jsonl")
            .iter()
            .filter_map(|game| game["ejections"][0]["fault"]["reason"].as_str())
            .map(str::to_owned)
            .collect();
        assert_eq!(reasons.len(), GAMES as usize);
        reasons.dedup();
        assert_eq!(reasons.len(), 1, "{reasons:#?}");
    }
}
