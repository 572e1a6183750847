//! `xadmin game new`, and `xadmin new` for plugin games.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Folder, PATH, Ran, XADMIN, example, run};

const FREE_FOR_THREE: &str = "
class Game:
    seats = 3
    def __init__(self, seats, options, rng): self.said = []
    def to_move(self): return [] if self.said else [0, 1, 2]
    def view(self, seat): return {'odd \"],': ['}', {'a': [2]}], 'empty': [], 'x': -2.5}
    def play(self, seat, move): self.said.append(move)
    def scores(self): return self.said
";

fn commands(ran: &Ran) -> Vec<&str> {
    let lines = ran.succeeds().stdout.lines();
    lines.filter_map(|line| line.strip_prefix("  ")).collect()
}

fn league(folder: &Folder, project: &str) -> Value {
    folder.json(&format!("{project}/league.json"))
}

fn with_pig() -> Folder {
    let folder = Folder::new();
    folder.run("game new pig --lang python").succeeds();
    folder
}

#[test]
fn a_new_game_works_by_the_commands_that_are_printed() {
    for language in ["python", "rust"] {
        let folder = Folder::new();
        let made = folder.run(&format!("game new My-Pig --lang {language}"));
        let mut commands = commands(&made);
        if language == "rust" {
            // `tests/checks/templates.sh` runs this one.
            assert!(commands.remove(0).starts_with("cargo build --release"));
            let unbuilt = folder.run("run My-Pig/league.json");
            unbuilt.exits(2).says("build the game");
            let library = example("game_template");
            folder.write("My-Pig/target/release/libmy_pig.so", library);
        }
        let [league, check, new] = commands[..] else {
            panic!("{commands:?}")
        };
        let run = |command: &str| folder.run(command.strip_prefix("xadmin ").unwrap());
        let result = run(league).json();
        assert_eq!(result["standings"][0]["name"], "careful", "{result}");
        assert_eq!(run(&format!("{check} --games 5")).json()["passed"], true);
        run(new).succeeds();
    }
}

#[test]
fn a_league_finds_its_game_from_the_projects_folder() {
    let folder = Folder::new();
    let elsewhere = with_pig();
    let lone = fs::read(elsewhere.join("pig/game.py")).unwrap();
    folder.write("plugins/it's pig.py", lone);
    let far = elsewhere.join("pig").canonicalize().unwrap();
    let far = far.to_str().unwrap();
    for (name, written, named) in [
        ("lone", "it's pig", "../plugins/it's pig.py"),
        ("far", far, far),
        ("bundled", "connect-four", "connect-four"),
    ] {
        let made = folder.xadmin(&["new", name, "--game", written, "--lang", "python"]);
        let mut league = league(&folder, name);
        assert_eq!(league["game"], named);
        league["max_games"] = json!(2);
        folder.write(&format!("{name}/league.json"), league.to_string());
        let mut inside = folder.command(&["run", "league.json"]);
        inside.current_dir(folder.join(name));
        run(inside, "").succeeds();

        let check = commands(&made)[1].replacen("xadmin", "\"$0\"", 1) + " --games 1";
        let mut shell = Command::new("sh");
        shell.args(["-c", &check, XADMIN]);
        shell.current_dir(folder.path()).env("PATH", &*PATH);
        assert_eq!(run(shell, "").json()["passed"], true);
    }
}

#[test]
fn a_games_own_template_is_used_where_it_has_one() {
    let folder = with_pig();
    for (path, text) in [
        ("kit/dice.py", ""),
        ("template/python/strategy.py", "import odds"),
        ("template/python/odds.py", "ONE = 1 / 6"),
        ("template/python/__pycache__/odds.pyc", ""),
        ("template/c/Makefile", "@LIBRARY@:"),
        (
            "template/league.json",
            r#"{"house": ["careful"], "seed": 4}"#,
        ),
    ] {
        folder.write(&format!("pig/{path}"), text);
    }
    folder.run("new py --game ./pig --lang python").succeeds();
    assert_eq!(folder.read("py/py.py"), "import odds");
    assert_eq!(folder.read("py/odds.py"), "ONE = 1 / 6");
    assert_eq!(fs::read_dir(folder.join("py")).unwrap().count(), 8);
    let players = json!([
        {"name": "py", "strategy": "py.py"},
        {"name": "house careful", "strategy": "careful"},
    ]);
    assert_eq!(
        league(&folder, "py"),
        json!({"game": "../pig", "format": "league", "rounds": 5, "seed": 4, "players": players})
    );

    folder.run("new c --game ./pig --lang c").succeeds();
    assert_eq!(folder.read("c/Makefile"), "libc.so:");
    assert!(folder.read("c/strategy.c").contains("at random"));

    for taken in ["odds", "dice"] {
        let ran = folder.run(&format!("new {taken} --game ./pig --lang python"));
        ran.exits(2).says("module");
    }
    folder.write("pig/template/league.json", r#"{"house": "careful"}"#);
    let ran = folder.run("new late --game ./pig --lang python");
    ran.exits(2).says("template/league.json: invalid type");
    assert!(!folder.join("late").exists());
}

#[test]
fn where_a_game_lists_no_moves_the_templates_say_so_and_c_can_read_the_view() {
    let folder = Folder::new();
    folder.write("free.py", FREE_FOR_THREE);
    folder.run("new py --game free.py --lang python").succeeds();
    folder.run("new mine --game free.py --lang c").succeeds();
    folder.build_c("mine");
    for name in ["py", "mine"] {
        let ran = folder.run(&format!("run {name}/league.json"));
        ran.succeeds().says("no moves");
    }

    let reading = r#"
        Json odd = json_member(view, "odd \\\"],");
        bool is_read = json_count(odd) == 2 && json_is(json_item(odd, 0), "\"}\"")
            && json_count(json_member(view, "empty")) == 0 && !json_member(view, "a").start
            && json_number(json_member(view, "x")) == -2.5 && !json_item(odd, 2).start;
        if (is_read) return json_item(json_member(json_item(odd, 1), "a"), 0);"#;
    let source = folder.read("mine/strategy.c");
    folder.write("mine/strategy.c", source.replace("(void)view;", reading));
    folder.build_c("mine");
    let mut single = league(&folder, "mine");
    single = json!({"game": "free.py", "format": "single", "players": single["players"]});
    folder.write("mine/single.json", single.to_string());
    assert_eq!(
        folder.run("run mine/single.json").json()["scores"],
        json!({"mine": 2, "mine 2": 2, "mine 3": 2})
    );
}
