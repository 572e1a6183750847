//! One game, written as a class, a library and a program, gives the same bytes through each
//! command.

use std::fs;

use serde_json::{Value, json};

use crate::cluster::slurm;
use crate::observer::{Served, data_of, steps};
use crate::records::Unbroken;
use crate::support::{Folder, Ran, example, in_checkout, players, run};

const SPENDER: &str = r#"#!/bin/sh
while read -r call; do
    case $call in
    '["take-turn"'*) call=${call%]]]}; echo "${call##*[,[]}" ;;
    *) echo '"void"' ;;
    esac
done
"#;
/// A player that cheats on a prize of six.
const GREEDY: &str = "
class Player:
    def take_turn(self, view, legal):
        return 99 if view['prize'] == 6 else legal[-1] // 2
";

/// A folder with the game in `bids/`, and what has been run there.
struct Course {
    folder: Folder,
    transcript: String,
}

impl Course {
    fn new(rules: &str) -> Course {
        let folder = Folder::new();
        let fixture = |name: &str| in_checkout(&format!("tests/games/bids/{name}"));

        let keen = fs::read(fixture("strategies/keen.py")).unwrap();
        folder.write("bids/strategies/keen.py", keen);
        if rules == "game.so" {
            folder.write("bids/game.so", example("bids"));
        } else {
            fs::copy(fixture(rules), folder.join("bids").join(rules)).unwrap();
        }
        folder.write("bots/greedy.py", GREEDY);
        folder.write_executable("bots/spender", SPENDER);
        Course {
            folder,
            transcript: String::new(),
        }
    }

    /// Adds the general templates in Rust and C, as `bots/librusty.so` and `bots/libplain.so`.
    fn with_libraries(&mut self) -> &mut Course {
        let folder = &self.folder;
        folder.write("bots/librusty.so", example("strategy_template"));
        folder.run("new plain --game ./bids --lang c").succeeds();
        fs::copy(folder.build_c("plain"), folder.join("bots/libplain.so")).unwrap();
        self
    }

    /// Runs `xadmin WORDS`, and notes all that it does.
    fn run(&mut self, words: &str) -> Ran {
        self.run_on(words, "")
    }

    fn run_on(&mut self, words: &str, input: impl ToString) -> Ran {
        let input = input.to_string();
        let ran = run(
            self.folder.command(&words.split(' ').collect::<Vec<_>>()),
            &input,
        );
        let fed = if input.is_empty() { "" } else { " <<< " };
        let status = ran.status;
        let stderr = &ran.stderr;
        let stdout = &ran.stdout;
        self.note(format!(
            "$ xadmin {words}{fed}{input}\n{stderr}{stdout}[status {status}]\n"
        ));
        ran
    }

    fn note(&mut self, text: impl ToString) {
        self.transcript += &(text.to_string() + "\n");
    }
}

/// Holds each form of the game to the one snapshot.
fn alike(name: &str, story: impl Fn(&mut Course)) {
    let filters = vec![
        (r"the slowest call, .*", "(times)"),
        (r"bids/game(\.py|\.so)?", "bids/RULES"),
        (r"/[\w./-]*/suite-\w+", "FOLDER"),
    ];
    insta::with_settings!({filters => filters, prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::allow_duplicates! {
            for rules in ["game.py", "game.so", "game"] {
                println!("with the rules in {rules}");
                let mut course = Course::new(rules);
                story(&mut course);
                insta::assert_snapshot!(name, course.transcript);
            }
        }
    });
}

fn config(format: &str, strategies: &[&str]) -> Value {
    json!({"game": "./bids", "format": format, "players": players(strategies)})
}

/// Returns a league of six games, in some of which a player is ejected.
fn league() -> Value {
    config("league", &["keen", "bots/greedy.py", "random"])
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn strategies_in_each_language_play_each_format() {
    let all = [
        "keen",
        "bots/librusty.so",
        "bots/libplain.so",
        "bots/spender",
        "bots/greedy.py",
    ];
    alike("formats", |course| {
        course.with_libraries();
        course.run_on("run -", config("single", &all[..3]));
        course.run_on("run -", config("knockout", &all));
        course.run_on("run - --output table", config("league", &all));
        let mut pairs = config("league", &all[..2]);
        pairs["rank_by"] = json!("points");
        pairs["variants"] = json!([{"coins": 9}]);
        course.run_on("run -", &pairs);
        pairs["options"] = json!({"rounds": 0});
        course.run_on("run -", &pairs).exits(2);
    });
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn a_student_starts_checks_lists_and_duels() {
    alike("student", |course| {
        course.with_libraries();
        course.run("new mine --game ./bids --lang python");
        course.note(course.folder.read("mine/league.json"));
        course.run("run mine/league.json --output table").succeeds();
        let check = "check --game ./bids --games 4 --output table";
        for sound in [
            "mine/mine.py",
            "bots/librusty.so",
            "bots/libplain.so",
            "bots/spender",
        ] {
            course.run(&format!("{check} {sound}")).succeeds();
        }
        course.run(&format!("{check} bots/greedy.py")).exits(1);
        course.run("list --game ./bids --plugins bots");
        course.run("duel keen random --game ./bids --max-games 48 --output table");
    });
}

#[test]
fn a_lecturer_checks_and_lists_it_and_asks_its_harness() {
    alike("lecturer", |course| {
        let report = course.folder.run("game check ./bids --games 6");
        course.note(format!("{:#}", report.json()));
        let list = course.folder.run("game list --plugins .");
        course.note(&list.json()["games"][0]);
        course.run_on("game harness ./bids winner", "[1,4,2] [3,null,3]");
        course.run_on("game harness ./bids winner", "[\"high\"]");
    });
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn tests_are_graded_and_traded() {
    alike("grading", |course| {
        let folder = &course.folder;
        for (name, input, output) in [
            ("class/right/1", "[1,4,2]", "1"),
            ("class/right/2", "[3,3]", "null"),
            ("class/hasty/1", "[0,5]", "1"),
            ("class/hasty/2", "[2,2]", "1"),
        ] {
            folder.write(&format!("{name}-in.json"), input);
            folder.write(&format!("{name}-out.json"), output);
        }
        let right = "read -r bids; case $bids in '[3,3]'|'[2,2]') echo null ;; *) echo 1 ;; esac";
        folder.write_executable("class/right/xwinner", format!("#!/bin/sh\n{right}\n"));
        folder.write_executable("class/hasty/xwinner", "#!/bin/sh\necho 1\n");
        let single = config("single", &["keen", "random"]);
        folder.write("games/1-in.json", single.to_string());
        folder.write("games/1-out.json", &folder.play(&single, &[]).stdout);

        let flags = "--game ./bids --harness winner --output table";
        course.run(&format!("grade class {flags}")).exits(1);
        course.run(&format!("grade class/right {flags} -- class/hasty/xwinner"));
        course.run(&format!("fest class {flags}")).succeeds();
        course
            .run("grade games --game ./bids --output table")
            .succeeds();
    });
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn a_record_is_resumed_replayed_and_drawn() {
    alike("record", |course| {
        let folder = &course.folder;
        let whole = Unbroken::play(folder, &league(), &[]);
        let torn = &whole.record[..whole.record.len() * 2 / 3];
        folder.write("torn.jsonl", torn);
        let resumed = folder.run("run config.json --record=torn.jsonl --resume");
        whole.is_matched_by(&resumed, folder, "torn.jsonl");

        let page = folder.run("view whole.jsonl -o - --games 1");
        let playbacks = &data_of(&page.succeeds().stdout)["playbacks"];
        let watch = ["run", "config.json", "--watch", "--linger", "600"];
        let mut served = Served::start(folder.command(&watch));
        served.line_after("the page is served");
        assert_eq!(
            served.json("/game.json?number=1")["pool"],
            playbacks["pool"]
        );

        // Only the first line has the hash of the rules.
        course.note(whole.record.split_once('\n').unwrap().1);
        for step in &steps(playbacks, 1) {
            course.note(step);
        }
        course.run("replay whole.jsonl --output table");
        course.run("replay whole.jsonl --game 1 --player a --strategy bots/spender --output table");

        course
            .folder
            .write("bids/kit/new.txt", "a change to the rules");
        course.folder.write("torn.jsonl", torn);
        course
            .run("run config.json --record=torn.jsonl --resume")
            .exits(2);
    });
}

#[test]
#[ignore = "long; `cargo test-long` runs it"]
fn shards_and_slurm_give_the_bytes_of_one_run() {
    alike("cluster", |course| {
        let whole = Unbroken::play(&course.folder, &league(), &[]);
        for shard in ["1/2 --record 1.jsonl", "2/2 --record 2.jsonl"] {
            course.run(&format!("run config.json --shard {shard}"));
        }
        let merged = course.run("merge -o merged.jsonl 2.jsonl 1.jsonl");
        whole.is_matched_by(&merged, &course.folder, "merged.jsonl");
        slurm::install(&course.folder);
        let submitted = slurm::submit(&course.folder, &[]);
        whole.is_matched_by(&submitted, &course.folder, "r.jsonl");
    });
}

#[test]
fn a_game_in_plain_c_is_sound_and_is_played() {
    let folder = Folder::new();
    let read = |path| fs::read_to_string(in_checkout(path)).unwrap();
    let source = read("tests/games/odds.c");
    let source = source.replace("#include \"xadmin.h\"", &read("harness/sdk/xadmin.h"));
    folder.write("odds/README.md", "");
    folder.compile_library("odds/game.so", &source);
    let report = folder.run("game check ./odds --games 6");
    assert_eq!(report.json()["passed"], true);

    for (name, index) in [("one.py", 0), ("two.py", 1)] {
        let player =
            format!("class Player:\n def take_turn(self, _, legal): return legal[{index}]");
        folder.write(name, player);
    }
    for (second, scores) in [("one.py", [0, 1]), ("two.py", [1, 0])] {
        let mut config = config("single", &["one.py", second]);
        config["game"] = json!("./odds");
        let result = folder.play(&config, &[]).json();
        assert_eq!(result["scores"], json!({"a": scores[0], "b": scores[1]}));
    }
}
