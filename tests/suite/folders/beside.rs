//! A lone file behaves as it does when its author runs it.

use super::*;
use crate::support::Folder;

#[test]
fn a_script_knows_its_own_file() {
    let folder = Folder::new();
    let top = "import inspect\ndef own(): pass\n\
        assert inspect.getfile(own) == __file__ and 'def own' in open(__file__).read()";
    folder.write("ash/bot.py", script(top, "1"));
    plays(&folder, named("ash/bot.py"), &["--jobs=1"], 1.0);
    plays(&folder, named("ash"), &["--jobs=1"], 1.0);
}

#[test]
fn a_pickle_that_it_made_as_a_script_loads() {
    let folder = Folder::new();
    let top = "import pickle\nclass Model: pass
if __name__ == '__main__':
    model = Model(); model.level = 2; open('model.pkl', 'xb').write(pickle.dumps(model))
model = pickle.loads(pickle.dumps(pickle.load(open('model.pkl', 'rb'))))";
    folder.write("bot.py", script(top, "model.level"));
    shell(&folder, "python3 bot.py");
    plays(&folder, named("bot.py"), &[], 2.0);
}

#[test]
fn its_own_module_wins_over_a_standard_one_but_a_strategy_does_not() {
    let folder = Folder::new();
    let top = "import signal, random\nfrom json import LEVEL\nrandom.random()";
    folder.write("ash/bot.py", script(top, "signal.LEVEL + LEVEL"));
    folder.write("ash/signal.py", "LEVEL = 2");
    folder.write("ash/json/__init__.py", "LEVEL = 1");
    folder.write("ash/random.py", script("", "0"));
    plays(&folder, named("ash/bot.py"), &[], 3.0);
    plays(
        &folder,
        named("ash/bot.py"),
        &["--reuse-processes", "--jobs=1"],
        3.0,
    );
    plays(
        &folder,
        json!({"strategy": "ash", "entry": "bot.py"}),
        &[],
        3.0,
    );
}

#[test]
fn a_program_opens_the_file_that_it_names_and_gets_no_other() {
    let folder = Folder::new();
    folder.write_executable(
        "bot",
        program("$(cat book.txt)$(ls | wc -l; echo 9 >book.txt)"),
    );
    folder.write("book.txt", "4");
    folder.write("unrelated.txt", "");
    plays(&folder, named("./bot"), &[], 42.0);
    assert_eq!(folder.read("book.txt"), "4");
}

#[test]
fn a_library_finds_those_in_lib() {
    let folder = Folder::new();
    folder.write("mine.c", library("int two(void);", "two()"));
    folder.write("lib/two.c", "int two(void) { return 2; }");
    shell(
        &folder,
        "cc -shared -fPIC -o lib/libtwo.so lib/two.c
         cc -shared -fPIC -o libmine.so mine.c -Llib -ltwo -Wl,-rpath,'$ORIGIN/lib'",
    );
    plays(&folder, named("libmine.so"), &[], 2.0);
}

#[test]
fn a_byte_order_mark_before_each_reply_is_passed_over() {
    let folder = Folder::new();
    folder.write_executable("bot", program("2").replace("$row", "\u{feff}$row"));
    plays(&folder, named("./bot"), &[], 2.0);
}

/// C++ names an exception when the search for a handler finds none, so this asks for that search.
#[test]
fn no_frame_of_ours_catches_a_librarys_exception() {
    let folder = Folder::new();
    let top = "#include <unwind.h>\nstatic struct _Unwind_Exception thrown;";
    let level = "_Unwind_RaiseException(&thrown) == _URC_END_OF_STACK";
    folder.compile_library("libmine.so", &library(top, level));
    plays(&folder, named("libmine.so"), &[], 1.0);
}

#[test]
fn it_can_read_no_neighbour_that_it_does_not_name() {
    let folder = Folder::new();
    folder.write("roster.csv", "");
    folder.write("elm.py", "");
    folder.write("my book.txt", "");
    let top = format!(
        "import os  # and not roster.csv, nor elm
def reads(path):
    try: return open(path).close() or 1
    except OSError: return 0
places = '.', os.path.dirname(__file__), {:?}
seen = sum(reads(os.path.join(place, name[::-1])) for place in places for name in ('vsc.retsor', 'yp.mle'))",
        folder.path()
    );
    folder.write("ash.py", script(&top, "10 * seen + reads('my book.txt')"));
    plays(&folder, named("ash.py"), &[], 1.0);
}

#[test]
fn one_that_needs_what_it_does_not_name_is_told_to_name_its_folder() {
    let folder = Folder::new();
    folder.write("ash/level3.txt", "3");
    folder.write("ash/data/level.txt", "3");
    for (file, source) in [
        (
            "ash/bot.py",
            script("", "int(open(f'level{1 + 2}.txt').read())"),
        ),
        (
            "ash/bot.py",
            script("", "int(open('data/level.txt').read())"),
        ),
        ("ash/bot", program("$(cat level$((1 + 2)).txt)")),
    ] {
        folder.write_executable(file, source);
        attempt(&folder, named(file)).says("name its folder");
        let entry = file.trim_start_matches("ash/");
        plays(
            &folder,
            json!({"strategy": "ash", "entry": entry}),
            &[],
            3.0,
        );
    }
}

/// Racket looks in `compiled/` beside a program, and gives up if it may see that but not read it.
#[test]
fn a_folder_that_it_does_not_name_is_not_there_to_trip_on() {
    let folder = Folder::new();
    folder.write("compiled/bot_rkt.zo", "");
    let level = r#"$(cd "$(dirname "$0")"; [ -e comp"iled" ] && cat comp"iled"/* || echo 2)"#;
    folder.write_executable("bot.rkt", program(level));
    plays(&folder, named("./bot.rkt"), &[], 2.0);
}

#[test]
fn a_pickle_brings_the_module_of_its_class() {
    let folder = Folder::new();
    folder.write("model.py", "class Model: level = 4");
    let maker = "import model, pickle; pickle.dump(model.Model(), open('m.pkl', 'wb'))";
    shell(&folder, &format!("python3 -Bc \"{maker}\""));
    let level = "pickle.load(open('m.pkl', 'rb')).level";
    folder.write("bot.py", script("import pickle", level));
    plays(&folder, named("bot.py"), &[], 4.0);
}
