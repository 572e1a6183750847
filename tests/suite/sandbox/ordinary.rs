//! What works in a plain `python bot.py` or `./bot`, and harms nobody, works in the sandbox.

use std::process::Command;

use super::{Home, Kind, grade, grading, python};
use crate::support::{Folder, run};

#[test]
fn it_looks_at_and_arranges_its_own_process() {
    Home::new().allows(
        "for name in ['self/maps', 'self/status', 'self/statm', 'stat', 'loadavg']: open('/proc/' + name).read()\n\
         os.listdir('/proc/self/fd'); print(file=open('/dev/stderr', 'w'))\n\
         cores = os.sched_getaffinity(0); os.sched_setaffinity(0, cores)\n\
         os.sched_setaffinity(threading.get_native_id(), cores); os.nice(1)\n\
         resource.prlimit(os.getpid(), resource.RLIMIT_NOFILE)\n\
         resource.setrlimit(resource.RLIMIT_STACK, resource.getrlimit(resource.RLIMIT_STACK)[1:] * 2)",
        &[],
    );
}

#[test]
fn it_copies_files_with_their_modes_and_times_in_its_scratch_folder() {
    Home::new().allows(
        "import pathlib, shutil, tarfile\n\
         os.mkdir('a'); shutil.copy(home + '/class/notes.txt', 'a/file'); pathlib.Path('a/file').touch()\n\
         os.chmod('a/file', 0o751); os.utime('a/file', (5, 7)); os.symlink('file', 'a/link')\n\
         shutil.copytree('a', 'b', symlinks=True)\n\
         with tarfile.open('t', 'w') as archive: archive.add('b')\n\
         tarfile.open('t').extractall('c'); os.truncate('a/file', 1)\n\
         copy = os.stat('c/b/file'); assert (copy.st_mode & 0o777, copy.st_mtime) == (0o751, 7)\n\
         os.fchmod(os.open('t', os.O_RDONLY), 0o4700); assert os.stat('t').st_mode & 0o7777 == 0o700",
        &[],
    );
}

#[test]
fn it_has_semaphores_and_shared_memory_of_its_own() {
    let home = Home::new();
    home.allows(
        "import multiprocessing, multiprocessing.dummy\n\
         assert multiprocessing.dummy.Pool(2).map(abs, [-1, -2]) == [1, 2]\n\
         assert multiprocessing.Value('i', 3).value == 3\n\
         mmap.mmap(-1, 4096)[0] = 1; os.memfd_create('x')",
        &[],
    );
    let named = "from multiprocessing.shared_memory import SharedMemory\n\
                 one = SharedMemory(create=True, size=9); one.buf[0] = 5; other = SharedMemory(one.name)\n\
                 assert other.buf[0] == 5 and not os.path.exists('/dev/shm/' + one.name)\n\
                 one.unlink()";
    assert!(home.permits(Kind::Program, named, &[]));
}

#[test]
fn a_program_has_pools_of_processes() {
    let pools = "import concurrent.futures, multiprocessing\nif __name__ != '__main__': print = abs\n\
                 else:\n  for way in ['fork', 'spawn']:\n\
                 \x20   assert multiprocessing.get_context(way).Pool(2).map(abs, [-1, -2]) == [1, 2]";
    let script = python(pools);
    grade(&Folder::new(), &script, "--sandbox").succeeds();
}

#[test]
fn a_shell_script_uses_the_usual_tools() {
    let script = "#!/bin/sh\nset -e\ncd \"$TMPDIR\"\nprintf '#!/bin/sh\\ncat /dev/stdin\\n' >one\n\
                  chmod +x one; cp -p one two; touch two; ls -l >/dev/null; tar cf all two; rm two; tar xf all\n\
                  timeout 50 setsid -w ./two";
    let ran = grade(&Folder::new(), script, "--sandbox");
    ran.succeeds();
}

#[test]
fn memory_that_is_only_reserved_does_not_count() {
    let home = Home::new();
    home.allows(
        "kept = bytes(1 << 30), mmap.mmap(-1, 1 << 30)\nimport time; time.sleep(0.1)",
        &[],
    );
    home.allows(
        "done = threading.Event()\n\
         for _ in range(192): threading.Thread(target=done.wait).start()\n\
         import time; time.sleep(0.1); done.set()",
        &[],
    );
}

#[test]
fn a_stack_may_be_as_deep_as_memory_allows() {
    let folder = Folder::new();
    let script =
        "#!/bin/sh\nulimit -s \"$(ulimit -Hs)\" && [ \"$(ulimit -s)\" = \"$HARD\" ] && cat";
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -Hs"]);
    let hard = run(shell, "").stdout;
    grade(
        &folder,
        script,
        &format!("--sandbox --env HARD={}", hard.trim()),
    )
    .succeeds();
}

#[test]
fn libraries_on_the_library_path_can_be_read() {
    let folder = Folder::new();
    folder.write("native/diary.txt", "");
    folder.compile_library("native/libseven.so", "int seven(void) { return 7; }");
    let native = folder.join("native");
    let loads = python("import ctypes; assert ctypes.CDLL('libseven.so').seven() == 7");
    let pries = python(&format!("open({:?})", native.join("diary.txt")));
    for (script, status) in [(&loads, 0), (&pries, 1)] {
        let mut command = grading(&folder, script, "--sandbox");
        command.env("LD_LIBRARY_PATH", &native);
        run(command, "").exits(status);
    }
    let flags = format!("--sandbox --env LD_LIBRARY_PATH={}", native.display());
    grade(&folder, &loads, &flags).succeeds();
}

#[test]
fn a_virtual_environment_at_the_top_of_the_repository_is_used() {
    let folder = Folder::new();
    let mut venv = Command::new("python3");
    venv.args(["-m", "venv", "--without-pip"])
        .arg(folder.join(".venv"));
    run(venv, "").succeeds();
    let mut site = Command::new(folder.join(".venv/bin/python"));
    site.args([
        "-c",
        "import site; print(site.getsitepackages()[0], end='')",
    ]);
    folder.write(&format!("{}/seven.py", run(site, "").stdout), "print(7)");
    let script = "#!/bin/sh\nexec ../.venv/bin/python -m seven";
    grade(&folder, script, "--sandbox").succeeds();
}

#[test]
fn env_passes_and_sets_variables() {
    let home = Home::new();
    home.0.write("modules/shared_module.py", "");
    let path = format!("PYTHONPATH={}", home.0.join("modules").display());
    let flags = [
        "--env",
        "API_TOKEN",
        "--env",
        "OMP_NUM_THREADS=2=3",
        "--env",
        &path,
    ];
    let both =
        "assert (os.environ['API_TOKEN'], os.environ['OMP_NUM_THREADS']) == ('secret', '2=3')";
    home.allows(both, &flags);
    assert!(home.permits(Kind::Script, "import shared_module", &flags));

    let echo = "#!/bin/sh\necho $SEVEN";
    for flags in ["--env SEVEN=7", "--sandbox --env SEVEN=7"] {
        grade(&home.0, echo, flags).succeeds();
    }
    grade(&home.0, echo, "--env SEVEN")
        .exits(2)
        .says("write SEVEN=VALUE");
    grade(&home.0, echo, "--env =7").exits(2).says("NAME=VALUE");
}

#[test]
fn a_script_saved_on_windows_runs_unless_it_is_for_a_shell() {
    let folder = Folder::new();
    grade(&folder, &python("").replace('\n', "\r\n"), "--sandbox").succeeds();
    for line in ["#!/bin/sh", "#!/usr/bin/env bash"] {
        let ran = grade(&folder, &format!("{line}\r\ncat\r\n"), "--sandbox");
        ran.exits(1).says("Windows line endings");
    }
}
