//! Configurations as people save them, and how strategies are found.

use serde_json::json;

use crate::support::{Folder, TSURO_PLAYER, players, run};

const CONFIG: &str = "[\n{\"name\": \"Zoë\", \"strategy\": \"second-s\"},\n{\"name\": \"李\", \"strategy\": \"third-s\"}\n]\n";

fn encodings(text: &str) -> [Vec<u8>; 3] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into_bytes(),
    ]
}

#[test]
fn a_configuration_may_be_in_any_common_encoding() {
    for bytes in encodings(CONFIG) {
        assert_eq!(
            run(Folder::new().command(&[]), bytes).json(),
            json!({"winners": [["Zoë", "李"]]})
        );
    }
    run(Folder::new().command(&[]), b"[\n{\"name\": \"Zo\xeb\"}]")
        .exits(2)
        .says("<stdin>:2: this is not UTF-8");
}

#[test]
fn a_configuration_may_have_comments_and_trailing_commas() {
    let typed = "// Week 9\n{\"game\": \"tsuro\", /* for now */ \"players\": <>,}\n";
    let typed = typed.replace("<>", &CONFIG.replace("}\n]", "},\n]"));
    assert_eq!(
        run(Folder::new().command(&[]), &typed).json(),
        json!({"winners": [["Zoë", "李"]]})
    );
    run(
        Folder::new().command(&[]),
        typed.replace("\"third-s\"", "3"),
    )
    .exits(2)
    .says("<stdin>:4: \"strategy\" … string");
}

#[test]
fn a_script_may_be_in_any_common_encoding() {
    let folder = Folder::new();
    let latin1 = [b"# caf\xe9\n", TSURO_PLAYER.as_bytes()].concat();
    for bytes in encodings(TSURO_PLAYER).into_iter().chain([latin1]) {
        folder.write("mine.py", bytes);
        assert_eq!(
            folder.play(&players(&["mine.py"]), &[]).json(),
            json!({"winners": [["a"]]})
        );
    }
}

#[test]
fn paths_may_have_spaces_and_backslashes_and_start_beside_the_configuration() {
    let folder = Folder::new();
    folder.write("week 9/my bots/thé.py", TSURO_PLAYER);
    folder.write("here.py", TSURO_PLAYER);
    let paths = [
        "my bots/thé.py",
        ".\\my bots\\thé.py",
        "my bots\thé.py",
        "here.py",
    ];
    folder.write("week 9/it.json", players(&paths).to_string());
    let ran = folder.xadmin(&["run", "week 9/it.json"]);
    assert_eq!(
        ran.json(),
        folder.play(&players(&["third-s"; 4]), &[]).json()
    );
}

#[test]
fn input_past_a_limit_is_refused() {
    let folder = Folder::new();
    folder
        .play(&players(&["first-s"; 10_001]), &[])
        .exits(2)
        .says("limit of 10,000");
    folder.run("run /dev/zero").exits(2).says("16 MB");
    run(folder.command(&[]), "[".repeat(1_000_000))
        .exits(2)
        .says("not JSON");
    run(
        folder.command(&[]),
        format!("[{}]", "[],".repeat(1_000_000)),
    )
    .exits(2)
    .says("1,000,000 values");
    run(folder.command(&[]), "").exits(2).says("empty");
    folder.run("run absent.json").exits(2).says("absent.json");
}

#[test]
fn a_plugin_is_found_by_name_and_may_hide_a_bundled_one() {
    let folder = Folder::new();
    folder.write("plugins/First_S.py", TSURO_PLAYER);
    folder.write("more/my-bot.py", TSURO_PLAYER);
    let ran = folder.play(
        &players(&["first-s", "MyBot", "first-s"]),
        &["--plugins", "more"],
    );
    ran.says("plugins/First_S.py hides … first-s");
    assert_eq!(
        ran.json(),
        folder.play(&players(&["third-s"; 3]), &[]).json()
    );

    folder.write("more/libmy_bot.so", "");
    let mut command = folder.command(&[]);
    command.env("XADMIN_PLUGINS", "more");
    run(command, players(&["my-bot"]).to_string())
        .exits(2)
        .says("more/libmy_bot.so … more/my-bot.py");
}

#[test]
fn a_missing_path_is_replaced_only_on_request() {
    let folder = Folder::new();
    let config = players(&["gone/libsecond_s.so"]);
    folder.play(&config, &[]).exits(2).says("--by-name");
    folder
        .play(&config, &["--by-name"])
        .succeeds()
        .says("as second-s");
}

#[test]
fn python_is_needed_only_for_python_strategies() {
    let folder = Folder::new();
    folder
        .play(&players(&["first-s"]), &["--python", "absent"])
        .succeeds();
    folder
        .play(&players(&["third-py"]), &["--python", "absent"])
        .exits(3)
        .says("absent was not found");
    folder
        .play(&players(&["third-py"]), &["--python", "true"])
        .exits(3)
        .says("as Python");
}

#[test]
fn a_script_imports_what_is_beside_it_but_the_launcher_does_not() {
    let folder = Folder::new();
    folder.write("tactics/__init__.py", "");
    folder.write("tactics/example.py", TSURO_PLAYER);
    folder.write("shortcut.py", "from tactics.example import Player");
    folder.write(
        "statistics.py",
        "import statistics\nstatistics.mean([1])\nfrom shortcut import Player",
    );
    for trap in ["json.py", "socket.py", "numpy.py"] {
        folder.write(trap, "open('sprung', 'w')");
    }
    let mut command = folder.command(&[]);
    command.env("PYTHONPATH", ".");
    let ran = run(command, players(&["statistics.py"; 3]).to_string());
    assert_eq!(
        ran.json(),
        folder.play(&players(&["third-s"; 3]), &[]).json()
    );
    assert!(!folder.join("sprung").exists());
}

#[test]
fn a_missing_package_names_the_interpreter() {
    let folder = Folder::new();
    folder.write("mine.py", "import surely_absent");
    folder
        .play(&players(&["mine.py"]), &[])
        .succeeds()
        .says("/python")
        .says("has no package 'surely_absent'");
}

#[test]
fn case_and_quotes_that_leave_no_doubt_are_forgiven() {
    let players = players(&["random"; 4]);
    let clean = json!({
        "game": "tsuro", "format": "league", "seed": 5, "limits": {"call_seconds": 30.5},
        "options": {"deck": "cycle", "table_size": 3}, "players": players,
    });
    let typed = json!({
        "game": "Tsuro", "format": "LEAGUE", "seed": "5", "limits": {"call_seconds": "30.5"},
        "options": {"deck": "Cycle", "table_size": "3"}, "players": players,
    });
    let folder = Folder::new();
    assert_eq!(
        folder.play(&typed, &[]).json(),
        folder.play(&clean, &[]).json()
    );
    let unclear = json!({"seed": "five", "players": players});
    folder.play(&unclear, &[]).exits(2).says("whole number");
}
