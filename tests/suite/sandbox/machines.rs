//! Other machines, imitated by a preloaded library that makes system calls fail for xadmin.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::net::UnixListener;
use std::process::Command;

use serde_json::json;

use super::{binary, grading, python, xadmin};
use crate::support::{Folder, Ran, in_checkout, players, run};

const LANDLOCK: (&str, &str) = ("SYS_landlock_create_ruleset", "ENOSYS");

/// C that makes one call fail, for this process and all that it starts.
fn without((call, error): (&str, &str)) -> String {
    format!(
        "#include <linux/filter.h>\n#include <linux/seccomp.h>\n#include <sys/prctl.h>
        __attribute__((constructor)) static void refuse(void) {{
            struct sock_filter code[] = {{
                BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
                BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, {call}, 0, 1),
                BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | {error}),
                BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
            }};
            struct sock_fprog program = {{4, code}};
            prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
            prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
        }}"
    )
}

/// C that runs `statements` before each `syscall(number, a, b, …)`.
fn intercepting(statements: &str) -> String {
    format!(
        "long ours(long, long, long, long, long, long, long) __asm__(\"syscall\");
        long ours(long number, long a, long b, long c, long d, long e, long f) {{
            {statements}
            long (*real)(long, ...) = dlsym(RTLD_NEXT, \"syscall\");
            return real(number, a, b, c, d, e, f);
        }}"
    )
}

fn on(machine: &str, mut command: Command, stdin: impl ToString) -> Ran {
    let headers = [
        "dlfcn",
        "errno",
        "signal",
        "stdio",
        "stdlib",
        "string",
        "sys/syscall",
    ];
    let headers = headers
        .map(|header| format!("#include <{header}.h>\n"))
        .concat();
    let folder = Folder::new();
    let library = folder.compile_library(
        "machine.so",
        &format!("#define _GNU_SOURCE\n{headers}{machine}"),
    );
    command.env("LD_PRELOAD", library);
    run(command, stdin.to_string())
}

/// Two sound players, and one that opens a socket as it loads.
fn with_a_socket(machine: &str) -> Ran {
    let folder = Folder::new();
    folder.write(
        "opens.py",
        "import socket\nsocket.socket()\nraise Exception('opened')",
    );
    let ran = on(
        machine,
        xadmin(&folder, "run -"),
        players(&["third-py", "second-s", "opens.py"]),
    );
    assert_eq!(ran.json()["cheaters"], json!(["c"]));
    ran
}

/// C that makes the kernel claim an older Landlock.
fn with_landlock(version: u8) -> String {
    intercepting(&format!(
        "if (number == SYS_landlock_create_ruleset && !a && (int)c == 1) return {version};"
    ))
}

/// C that takes seccomp's one listener, as an outer sandbox does.
const LISTENER_TAKEN: &str = "#include <linux/filter.h>\n#include <linux/seccomp.h>
    #include <sys/prctl.h>\n#include <unistd.h>
    __attribute__((constructor)) static void take(void) {
        struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
        struct sock_fprog program = {1, &allow};
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &program);
    }";

fn is_root() -> bool {
    fs::metadata("/proc/self").unwrap().uid() == 0
}

#[test]
fn a_kernel_without_landlock_is_mentioned_once_and_play_goes_on() {
    let ran = with_a_socket(&without(LANDLOCK));
    let said = &ran.says("PermissionError").stderr;
    assert_eq!(said.matches("this kernel lacks Landlock").count(), 1);
}

#[test]
fn whatever_takes_a_class_refuses_a_kernel_without_landlock_or_seccomp() {
    let folder = Folder::new();
    folder.write_executable("class/ash/xadmin", "#!/bin/sh\ncat");
    let league = json!({"game": "connect-four", "players": players(&["random"])});
    folder.write("league.json", league.to_string());
    for machine in [without(LANDLOCK), without(("SYS_seccomp", "EPERM"))] {
        for words in ["fest class", "run league.json --class class"] {
            let ran = on(&machine, xadmin(&folder, words), "");
            assert_eq!(ran.exits(3).says("--no-sandbox").stdout, "");
        }
    }
}

#[test]
fn a_kernel_that_refuses_seccomp_is_mentioned_and_play_goes_on() {
    let ran = with_a_socket(&without(("SYS_seccomp", "EPERM")));
    ran.says("this kernel lacks seccomp")
        .says("Exception: opened");
}

#[test]
fn a_kernel_that_refuses_the_signal_scope_that_it_claims_keeps_its_other_guards() {
    let machine = intercepting(
        "if (number == SYS_landlock_create_ruleset && b >= 24 && ((long *)a)[2] & 2) return errno = EINVAL, -1;",
    );
    let folder = Folder::new();
    let script = "#!/bin/sh\ncat ../tests/1-out.json";
    let ran = on(
        &machine,
        grading(&folder, script, "--sandbox --junit junit.xml"),
        "",
    );
    ran.exits(1).says("the sandbox hides");
    assert!(folder.read("junit.xml").contains("guard on signals"));
}

#[test]
fn on_the_first_landlock_a_program_moves_its_own_files_and_no_others() {
    let folder = Folder::new();
    let diary = folder.write("diary.txt", "text");
    let script = python(&format!(
        "os.chdir(os.environ['TMPDIR']); os.makedirs('a/deep'); os.mkdir('b'); open('a/x', 'w')
os.replace('a/x', 'b/x'); os.link('b/x', 'a/y'); os.rename('a/deep', 'b/deep')
assert sorted(os.listdir('a') + os.listdir('b')) == ['deep', 'x', 'y']
os.symlink({:?}, 'out')
for move in (os.rename, os.link):
    for old, new in (({diary:?}, 'a/z'), ('out/diary.txt', 'a/z'), ('b/x', 'out/x')):
        try: move(old, new)
        except OSError: continue
        sys.exit('moved ' + old)",
        folder.path()
    ));
    on(
        &with_landlock(1),
        grading(&folder, &script, "--sandbox"),
        "",
    )
    .succeeds();
}

#[test]
fn on_an_older_landlock_a_program_connects_to_its_own_sockets_and_no_others() {
    let folder = Folder::new();
    let outside = folder.join("socket");
    let _listener = UnixListener::bind(&outside).unwrap();
    let script = python(&format!(
        "import multiprocessing, socket
if __name__ != '__main__': print = lambda _: None
else:
    with multiprocessing.get_context('forkserver').Pool(2) as pool:
        assert pool.map(abs, [-2, 3]) == [2, 3]
    link = os.environ['TMPDIR'] + '/link'; os.symlink({outside:?}, link)
    for address in ({outside:?}, link, '\\0name'):
        assert socket.socket(socket.AF_UNIX).connect_ex(address) == 1, address"
    ));
    on(
        &with_landlock(4),
        grading(&folder, &script, "--sandbox"),
        "",
    )
    .succeeds();
}

#[test]
fn with_the_listener_taken_a_build_still_makes_a_program_and_other_files_keep_their_modes() {
    let folder = Folder::new();
    let diary = folder.write("diary.txt", "text");
    let before = fs::metadata(&diary).unwrap().mode();
    folder.write("tests/1-in.json", "7");
    folder.write("tests/1-out.json", "7");
    folder.write(
        "ash/main.c",
        "int puts(const char *); int main() { puts(\"7\"); }",
    );
    let part = json!({"name": "t", "tests": "tests", "run": ["./main"], "points": 8});
    let build = format!("cc -o main main.c && chmod 0 {diary:?}");
    folder.write(
        "a.json",
        json!({"build": build, "parts": [part]}).to_string(),
    );
    let command = xadmin(&folder, "mark a.json ash --one --output table");
    let ran = on(LISTENER_TAKEN, command, "");
    assert!(ran.says("listener").stdout.contains("8 of 8"), "{ran:?}");
    assert_eq!(fs::metadata(&diary).unwrap().mode(), before);
}

#[test]
fn a_kernel_without_schedstat_is_mentioned() {
    let machine = "int open64(const char *path, int flags, int mode) {
        int (*real)(const char *, int, ...) = dlsym(RTLD_NEXT, \"open64\");
        return strstr(path, \"/schedstat\") ? (errno = ENOENT, -1) : real(path, flags, mode);
    }";
    with_a_socket(machine).says("wall clock");
}

#[test]
fn a_mount_that_ignores_grants_stops_the_run_and_blames_nobody() {
    let machine = intercepting(
        r#"char link[64], *path;
        if (number == SYS_landlock_add_rule && sprintf(link, "/proc/self/fd/%d", ((int *)c)[2])
            && (path = realpath(link, 0)) && strstr(path, "/team")) return 0;"#,
    );
    let folder = Folder::new();
    // A program's small files are copied for it, and so need no grant.
    folder.write("team/large", vec![0; 20 << 20]);
    let ran = on(
        &machine,
        grading(&folder, "#!/bin/sh\ncat", "--sandbox"),
        "",
    );
    ran.exits(3).says("ignores Landlock's grants");
}

#[test]
fn sigchld_may_be_ignored_or_blocked() {
    for statements in [
        "signal(SIGCHLD, SIG_IGN);",
        "sigset_t all; sigfillset(&all); sigprocmask(SIG_BLOCK, &all, 0);",
    ] {
        let machine = format!(
            "__attribute__((constructor)) static void start(void) {{ unsetenv(\"LD_PRELOAD\"); {statements} }}"
        );
        with_a_socket(&machine);
        let folder = Folder::new();
        let unblocked =
            python("import signal; assert not signal.pthread_sigmask(signal.SIG_BLOCK, [])");
        on(&machine, grading(&folder, &unblocked, "--sandbox"), "").succeeds();
    }
}

#[test]
fn without_landlock_root_runs_programs_as_nobody_and_the_reports_say_so() {
    let folder = Folder::new();
    let machine = without(LANDLOCK);
    let graded = |script: &str| {
        let command = grading(&folder, script, "--sandbox --gradescope results.json");
        fs::set_permissions(folder.join("tests"), Permissions::from_mode(0o700)).unwrap();
        on(&machine, command, "")
    };
    if !is_root() {
        // Any other user has no way to keep a program from the answers.
        graded("#!/bin/sh\ncat")
            .exits(3)
            .says("there is no sandbox");
        return;
    }
    graded("#!/bin/sh\ncat /dev/stdin >$TMPDIR/x; chmod 400 $TMPDIR/x; cat $TMPDIR/x").succeeds();
    let results = folder.json("results.json");
    let note = results["output"].as_str().unwrap();
    assert!(note.contains("this kernel lacks Landlock"));
    assert!(note.contains("as the user nobody"));
    for script in [
        "cat $FOLDER/tests/1-out.json",
        "echo >$FOLDER/results.json && cat",
        "kill -0 $TESTER && cat",
    ] {
        let script = script.replace("$TESTER", &std::process::id().to_string());
        let script = script.replace("$FOLDER", folder.path().to_str().unwrap());
        graded(&format!("#!/bin/sh\n{script}")).exits(1);
    }
    fs::set_permissions(folder.join("team"), Permissions::from_mode(0o700)).unwrap();
    folder.write("team/large", vec![0; 20 << 20]);
    let shut = graded("#!/bin/sh\ncat");
    shut.exits(3).says("chmod o+rX");
}

#[test]
#[ignore = "needs root; tests/checks/sandbox.sh runs it"]
fn dockers_root_reads_another_users_folder_but_still_cannot_write_there() {
    let folder = Folder::new();
    for script in ["cat ./main >/dev/null && cat", "echo >new && cat"] {
        let plain = grading(&folder, &format!("#!/bin/sh\n{script}"), "--sandbox");
        chown(folder.join("team"), Some(1234), Some(1234)).unwrap();
        fs::set_permissions(folder.join("team"), Permissions::from_mode(0o750)).unwrap();
        let mut docker = Command::new("setpriv");
        docker
            .arg("--bounding-set=-dac_read_search")
            .arg(binary().get_program());
        docker.args(plain.get_args()).current_dir(folder.path());
        run(docker, "").succeeds();
        assert!(!folder.join("team/new").exists());
    }
}

#[test]
#[ignore = "needs root; tests/checks/sandbox.sh runs it"]
fn the_autograder_keeps_its_tests_and_results_from_a_submission_without_landlock() {
    let folder = Folder::new();
    for (file, number) in [
        ("1-in", 1),
        ("1-out", 2),
        ("hidden/1-in", 3),
        ("hidden/1-out", 6),
    ] {
        folder.write(&format!("source/tests/{file}.json"), number.to_string());
    }
    folder.write("results/results.json", "");
    fs::copy(binary().get_program(), folder.join("source/xadmin")).unwrap();
    let score = |script: &str| {
        folder.write("submission/xadmin", format!("#!/bin/sh\nread n\n{script}"));
        let mut command = Command::new(in_checkout("docs/gradescope/run_autograder"));
        command.env("AUTOGRADER", folder.path());
        on(&without(LANDLOCK), command, "").succeeds();
        let results = folder.json("results/results.json");
        results["score"].clone()
    };
    assert_eq!(score("echo $((2 * n))"), 3.0);
    assert_eq!(score("cat ../source/tests/1-out.json"), 0.0);
    assert_eq!(score("cat /proc/$PPID/cwd/tests/1-out.json"), 0.0);
    assert_eq!(
        score("touch ../results/results.json && echo $((2 * n))"),
        0.0
    );
}

#[test]
fn an_autograder_that_cannot_start_xadmin_does_not_blame_the_student() {
    let folder = Folder::new();
    // The dynamic linker ends in this way when the glibc is too old.
    folder.write("source/xadmin", "#!/bin/sh\nexit 1\n");
    folder.write("submission/xadmin", "#!/bin/sh\ncat\n");
    folder.write("results/results.json", "");
    // Embedded, because this also runs as a user who may not enter the checkout.
    let script = include_str!("../../../docs/gradescope/run_autograder");
    let mut command = Command::new("bash");
    command.args(["-c", script]);
    command.env("AUTOGRADER", folder.path());
    run(command, "").succeeds();
    let results = folder.json("results/results.json");
    let said = results["output"].as_str().unwrap();
    assert!(said.contains("not a mark"), "{said}");
}
