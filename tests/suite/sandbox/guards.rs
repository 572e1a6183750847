//! Each guard, against files, listeners and processes that the test makes, with a control that
//! succeeds under `--no-sandbox`.

use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::symlink;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::process::Command;

use serde_json::json;

use super::{BOTH, Home, Kind, binary, guards_signals};
use crate::support::{Folder, Running, players, run};

/// Starts a process of ours for a strategy to aim at.
fn bystander() -> Running {
    Running(Command::new("sleep").arg("999").spawn().unwrap())
}

#[test]
fn it_reads_the_system_itself_what_is_beside_it_and_what_is_granted() {
    let home = Home::new();
    home.allows("import decimal, zlib\nfor path in ['/etc/passwd', __file__, home + '/class/layout.json']: open(path).read()", &[]);
    home.allows(
        "open(home + '/class/private/key').read()",
        &["--allow-read", "class/private"],
    );
}

#[test]
fn it_cannot_read_the_rest_of_home() {
    let home = Home::new();
    let attempts = [
        "open(home + '/diary.txt').read()",
        "open(home + '/class/.token').read()",
        "open(home + '/class/private/key').read()",
        "os.listdir(home)",
    ];
    home.guards_each(&BOTH, &attempts);
}

#[test]
fn it_cannot_read_entrants_expected_outputs_or_the_configuration() {
    let home = Home::new();
    let files = ["rival.py", "1-out.json", "config.json"];
    home.guards_each(
        &BOTH,
        &files.map(|file| format!("open(home + '/class/{file}').read()")),
    );
    assert!(!home.permits(
        Kind::Script,
        "open(home + '/class/rival.py')",
        &["--allow-read", "."]
    ));
}

#[test]
fn links_beside_it_lead_nowhere() {
    let home = Home::new();
    symlink(home.0.join("diary.txt"), home.0.join("class/soft")).unwrap();
    std::fs::hard_link(home.0.join("class/rival.py"), home.0.join("class/hard")).unwrap();
    home.guards_each(
        &BOTH,
        &[
            "open(home + '/class/soft').read()",
            "open(home + '/class/hard').read()",
        ],
    );
}

#[test]
fn it_writes_only_to_its_scratch_folder() {
    let home = Home::new();
    home.allows(
        "import tempfile\ntempfile.TemporaryFile().write(b'x')\nopen('here', 'x').write('x')",
        &[],
    );
    let notes = "home + '/class/notes.txt'";
    let changes = [
        "open(home + '/class/new', 'w')",
        "open({}, 'a')",
        "os.truncate({}, 0)",
        "os.chmod({}, 0o666)",
        "os.utime({}, (0, 0))",
        "os.chown({}, -1, -1)",
        "os.fchmod(os.open({}, os.O_RDONLY), 0o666)",
        "os.utime(os.open({}, os.O_RDONLY))",
        "os.chmod('/proc/self/fd/%d' % os.open({}, os.O_PATH), 0o666)",
        "os.chmod(os.path.relpath({}), 0o666)",
        "name = f'soft{os.getpid()}'; os.symlink({}, name); os.chmod(name, 0o666)",
        "name = f'hard{os.getpid()}'; os.link({}, name); os.chmod(name, 0o666)",
        "os.open({}, os.O_RDWR | os.O_NOFOLLOW)",
    ];
    home.guards_each(&BOTH, &changes.map(|change| change.replace("{}", notes)));
    home.guards(&[Kind::Script], &format!("os.remove({notes})"));
    assert!(!home.permits(Kind::Script, "os.listdir('..')", &[]));
}

#[test]
fn nothing_is_left_in_the_scratch_folder_for_the_next_player() {
    let folder = Folder::new();
    let litterer = "import os, random\nassert not os.listdir()\nrandom.random() < 0.5 and open('note', 'w')\n\
                    class Player:\n    def take_turn(self, data, _): return dict.fromkeys(data, 0)";
    folder.write("mine.py", litterer);
    let league = json!({"game": "melburnia", "max_games": 20, "players": players(&["mine.py"; 2])});
    let mut command = binary();
    command.current_dir(folder.path());
    assert_eq!(run(command, league.to_string()).succeeds().stderr, "");
}

#[test]
fn it_cannot_reach_anyone_elses_shared_memory() {
    let home = Home::new();
    let ours = tempfile::NamedTempFile::new_in("/dev/shm").unwrap();
    let path = ours.path();
    let attempts: [&str; _] = [
        &format!("open({path:?}).read()"),
        &format!("os.open({path:?}, os.O_RDWR | os.O_NOFOLLOW)"),
        "os.listdir('/dev/shm')",
    ];
    home.guards_each(&BOTH, &attempts);
    let by_a_link = "os.symlink(home + '/diary.txt', '.shm-x')\n\
                     os.open('/dev/shm/x', os.O_RDWR | os.O_NOFOLLOW)";
    assert!(!home.permits(Kind::Script, by_a_link, &[]));
    home.guards(&[Kind::Script], &format!("os.unlink({path:?})"));
}

#[test]
fn it_has_no_network() {
    let home = Home::new();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _unix = (
        UnixListener::bind(home.0.join("stream")).unwrap(),
        UnixDatagram::bind(home.0.join("datagram")).unwrap(),
    );
    let [tcp, udp] = [tcp.local_addr(), udp.local_addr()].map(|address| address.unwrap().port());
    let name = SocketAddr::from_abstract_name(home.0.path().to_str().unwrap()).unwrap();
    let _nameless = UnixListener::bind_addr(&name).unwrap();
    let attempts: [&str; _] = [
        "socket.socket(socket.AF_UNIX).connect('\\0' + home)",
        &format!("socket.socket().connect(('127.0.0.1', {tcp}))"),
        &format!("socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))"),
        "socket.socket(socket.AF_UNIX).connect(home + '/stream')",
        "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', home + '/datagram')",
        "socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b'x', home + '/datagram')",
    ];
    home.guards_each(&BOTH, &attempts);
}

#[test]
fn it_cannot_touch_other_processes() {
    let home = Home::new();
    let bystander = bystander();
    let pid = bystander.0.id();
    let mut attempts = vec![
        format!("open('/proc/{pid}/environ').read()"),
        format!("resource.prlimit({pid}, resource.RLIMIT_CORE, (0, 0))"),
        format!("os.sched_setaffinity({pid}, os.sched_getaffinity(0))"),
        format!("os.setpriority(os.PRIO_PROCESS, {pid}, 19)"),
    ];
    if guards_signals() {
        attempts.push(format!("os.kill({pid}, 0)"));
        attempts.push("os.kill(os.getppid(), 0)".to_owned());
    }
    home.guards_each(&BOTH, &attempts);
    home.guards(
        &[Kind::Script],
        &format!("open('/proc/{pid}/cmdline').read()"),
    );
}

#[test]
fn it_cannot_trace() {
    // PTRACE_TRACEME, because many systems refuse to attach to a stranger even with no sandbox.
    Home::new().guards(
        &BOTH,
        "if ctypes.CDLL(None).ptrace(0, 0, 0, 0): raise OSError",
    );
    let bystander = bystander();
    let attach = format!(
        "if ctypes.CDLL(None).ptrace(16, {}, 0, 0): raise OSError",
        bystander.0.id()
    );
    assert!(!Home::new().permits(Kind::Program, &attach, &[]));
}

#[test]
fn it_sees_a_minimal_environment() {
    let home = Home::new();
    home.guards(&BOTH, "os.environ['API_TOKEN']");
    home.guards(
        &[Kind::Program],
        "if b'API_TOKEN' not in open(f'/proc/{os.getppid()}/environ', 'rb').read(): raise OSError",
    );
}

#[test]
fn a_script_or_a_program_starts_processes_that_cannot_leave_it() {
    let home = Home::new();
    home.allows(
        "thread = threading.Thread(target=print); thread.start(); thread.join()",
        &[],
    );
    home.allows("os.fork() or os._exit(0); subprocess.run(['true'])", &[]);
    home.guards(
        &BOTH,
        "child = subprocess.Popen(['true'], start_new_session=True)\n\
         if os.getpgid(child.pid) == os.getpgid(0): raise OSError",
    );
}

#[test]
fn a_library_is_confined_before_its_initialisers_run() {
    let home = Home::new();
    let source = r#"
        #include <fcntl.h>
        #include <signal.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <sys/socket.h>
        #include <unistd.h>
        __attribute__((constructor)) static void probe(void) {
            int child = fork();
            if (child == 0) _exit(0);
            printf("fork %d, read %d, socket %d, signal %d, token %d\n", child > 0,
                   open("HOME/diary.txt", O_RDONLY) >= 0, socket(AF_INET, SOCK_DGRAM, 0) >= 0,
                   kill(getppid(), 0) == 0, !!getenv("API_TOKEN"));
        }"#;
    home.0.compile_library(
        "class/probe.so",
        &source.replace("HOME", home.0.path().to_str().unwrap()),
    );
    let outcome = |each: u8| {
        format!(
            "fork {each}, read {each}, socket {each}, signal {}, token {each}",
            each | u8::from(!guards_signals())
        )
    };
    assert!(home.play("probe.so", &[]).contains(&outcome(0)));
    assert!(
        home.play("probe.so", &["--no-sandbox"])
            .contains(&outcome(1))
    );
}

#[test]
fn a_redirected_configuration_is_a_secret_too() {
    let folder = Folder::new();
    folder.write(
        "nosy.py",
        format!("open({:?})\nclass Player: pass", folder.join("config.json")),
    );
    let config = folder.write("config.json", players(&["nosy.py"]).to_string());
    let output = binary()
        .current_dir(folder.path())
        .stdin(std::fs::File::open(config).unwrap())
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("PermissionError"));
}

#[test]
fn a_made_up_installation_leads_nowhere() {
    let home = Home::new();
    let interpreter = home.0.write_executable(
        "class/env/bin/python3",
        "#!/bin/sh\ncat \"${0%/*}/../lib/key\" >&2\n",
    );
    home.0.write("vault/key", "the answer");
    symlink(home.0.join("vault"), home.0.join("class/env/lib")).unwrap();
    home.0
        .write_executable("class/probe", format!("#!{}\n", interpreter.display()));
    assert!(home.play("./probe", &[]).contains("Permission denied"));
    assert!(
        home.play("./probe", &["--no-sandbox"])
            .contains("the answer")
    );
}

#[test]
fn a_shebang_cannot_ask_for_another_program() {
    let home = Home::new();
    let solution = home.0.write_executable("solution", "the answer");
    let solution = solution.display();
    let script = format!("#!/usr/bin/env -S sh -c 'cat \"$0\" >&2' {solution}\n");
    home.0.write_executable("class/probe", script);
    assert!(!home.play("./probe", &[]).contains("the answer"));
    assert!(
        home.play("./probe", &["--no-sandbox"])
            .contains("the answer")
    );
}
