//! A failure is put down to the sandbox when that is its cause, and only then.

use std::os::unix::fs::symlink;

use super::{Home, grade, python};
use crate::support::Folder;

#[test]
fn a_graded_program_is_told_what_the_sandbox_kept_from_it() {
    let folder = Folder::new();
    folder.write("8/Other/8.jar", "");
    let as_java_says = "#!/bin/sh\ncat ../8/Other/8.jar 2>/dev/null && cat && exit\n\
                        echo 'Error: Unable to access jarfile ../8/Other/8.jar' >&2; exit 1";
    for (script, advice) in [
        (
            as_java_says.to_owned(),
            "hides ../8/Other/8.jar; --allow-read",
        ),
        (
            python(&format!("open({:?}, 'w')", folder.join("log.txt"))),
            "can write only in",
        ),
        (
            python("import socket; socket.socket()"),
            "allows no network",
        ),
    ] {
        grade(&folder, &script, "--sandbox").exits(1).says(advice);
        grade(&folder, &script, "--no-sandbox").succeeds();
    }
    grade(&folder, as_java_says, "--sandbox --allow-read 8").succeeds();
}

#[test]
fn a_failure_of_its_own_gets_no_hint() {
    let folder = Folder::new();
    folder.write("team/unready", "#!/bin/sh");
    for script in [
        "#!/bin/sh\n./unready".to_owned(),
        python("open('../missing.txt')"),
        python("print('cache: Permission denied', file=sys.stderr); {}[0]"),
        python("raise MemoryError"),
    ] {
        let said = grade(&folder, &script, "--sandbox").exits(1).stderr.clone();
        let hints = ["sandbox", "--allow-read", "--memory"];
        assert!(!hints.iter().any(|hint| said.contains(hint)), "{said}");
    }
}

#[test]
fn the_cause_is_kept_before_a_long_stack() {
    let script = "#!/bin/sh\nexec >&2\necho \"Error: Cannot find module './nope'\"\n\
                  for n in $(seq 90); do echo \"    at Module.load (node:internal/modules:$n)\"; done\n\
                  echo 'Node.js v20'; exit 1";
    let ran = grade(&Folder::new(), script, "--sandbox");
    ran.exits(1)
        .says("| Error: Cannot find module './nope'")
        .says("| Node.js v20");
}

#[test]
fn each_kind_of_player_is_told_what_the_sandbox_kept_from_it() {
    let home = Home::new();
    let diary = home.0.join("diary.txt");
    home.0.write("class/script.py", format!("open({diary:?})"));
    home.0
        .write_executable("class/program", format!("#!/bin/sh\ncat {diary:?}"));
    let library = format!(
        "#include <stdio.h>\n#include <stdlib.h>\n__attribute__((constructor)) static void start(void) \
         {{ if (!fopen({diary:?}, \"r\")) {{ perror({diary:?}); exit(1); }} }}"
    );
    home.0.compile_library("class/library.so", &library);
    for strategy in ["script.py", "./program", "library.so"] {
        assert!(
            home.play(strategy, &[]).contains("--allow-read PATH opens"),
            "{strategy}"
        );
        assert!(
            !home
                .play(strategy, &["--allow-read", "diary.txt"])
                .contains("sandbox")
        );
    }
}

#[test]
fn a_players_own_mistakes_get_no_hint() {
    let home = Home::new();
    symlink("/nowhere", home.0.join("class/gone.txt")).unwrap();
    home.0.write("class/script.py", "open('gone.txt')");
    home.0
        .write_executable("class/program", "#!/bin/sh\ncat gone.txt");
    for strategy in ["script.py", "./program"] {
        let said = home.play(strategy, &[]);
        assert!(
            said.contains("No such file") && !said.contains("scratch"),
            "{said}"
        );
    }
}

#[test]
fn a_missing_library_is_put_down_to_the_sandbox_only_if_it_lies_in_a_hidden_folder() {
    let home = Home::new();
    let complaint = "libeval.so: cannot open shared object file: No such file or directory";
    home.0
        .write_executable("class/program", format!("#!/bin/sh\necho {complaint} >&2"));
    assert!(!home.play("./program", &[]).contains("sandbox"));
    home.0.write("class/private/libeval.so", "");
    assert!(
        home.play("./program", &[])
            .contains("the sandbox hides private/libeval.so")
    );
}
