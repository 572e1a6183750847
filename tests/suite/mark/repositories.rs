use super::*;

#[test]
fn a_repository_is_built_and_its_program_starts_in_its_own_folder() {
    let rules = json!({"name": "rules", "tests": "sums", "run": ["6/xrules"], "points": 4});
    let overrides = json!({
        "java": {"build": "", "run": ["sh", "other.sh"], "env": {"LAST": "2"}, "replace": {"40": "4"}},
    });
    let folder = course(json!({"build": "sh build.sh", "parts": [rules], "overrides": overrides}));
    let script = "#!/bin/sh\nexec python3 ../Common/sums.py\n";
    let repository = [
        ("build.sh", "cp sums.in Common/sums.py"),
        ("sums.in", SUMS),
        ("Common/README", ""),
        ("6/xrules", script),
    ];
    folder.write(
        "class/ash.zip",
        zipped(repository.map(|(name, text)| (format!("repo/{name}"), text))),
    );
    folder.write("class/broken/build.sh", "echo 'x.c:3: expected ;'; exit 2");
    folder.write(
        "class/java/other.sh",
        "[ \"$(cat)\" = '[4, 2]' ] && printf 4; echo $LAST",
    );
    folder.write("class/none/build.sh", "true");
    snapshot("repositories", &rows(&folder, "class").join("\n"));
    assert!(
        folder
            .read("marks/feedback/broken.html")
            .contains("x.c:3: expected ;")
    );
}

#[test]
fn one_student_can_play_with_an_entry_and_an_environment_of_their_own() {
    let overrides = json!({"ash": {"entry": "src/bot.py", "env": {"MINE": "1"}}});
    let folder = course(json!({"parts": [part("house"), part("rank")], "overrides": overrides}));
    let needy = format!("import os\nos.environ['MINE']\n{}", winner());
    folder.write("class/ash/src/bot.py", &needy);
    folder.write("class/ash/README.md", "");
    folder.write("class/elm/player.py", needy + "# Not a copy.\n");
    assert_eq!(
        rows(&folder, "class"),
        [
            "ash,ash,,3,2,5,",
            "elm,elm,,0,0,0,\"failed to load: KeyError: 'MINE' (player.py, line 2)\""
        ]
    );
}
