//! Timing, and the table of results.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;
use xadmin::report::{Align, Grid};

pub const XADMIN: &str = env!("CARGO_BIN_EXE_xadmin");

pub struct Bench {
    folder: TempDir,
    rows: Grid,
}

pub enum Target {
    AtMost(f64),
    AtLeast(f64),
}

impl Bench {
    pub fn new() -> Bench {
        let numbers =
            ["Measured", "Baseline", "Ratio", "Target"].map(|heading| (heading, Align::Right));
        let columns = [("Work", Align::Left)]
            .into_iter()
            .chain(numbers)
            .chain([("", Align::Left)]);
        Bench {
            folder: tempfile::tempdir().unwrap(),
            rows: Grid::new(columns),
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        // Cargo sets a library path, which would slow the start of every program.
        command
            .args(arguments)
            .current_dir(self.folder.path())
            .env_remove("LD_LIBRARY_PATH");
        command
    }

    /// `xadmin run` on `config`, which is written to `name`.
    pub fn tournament(&self, name: &str, config: &Value, flags: &[&str]) -> Command {
        self.write(name, &config.to_string());
        self.command(XADMIN, &[&["run", name], flags].concat())
    }

    pub fn row(&mut self, work: &str, [measured, baseline]: [f64; 2], unit: &str, target: Target) {
        let ratio = measured / baseline;
        let (target, met) = match target {
            Target::AtMost(most) => (format!("≤ {most}"), ratio <= most),
            Target::AtLeast(least) => (format!("≥ {least}"), ratio >= least),
        };
        let [measured, baseline] = [measured, baseline].map(|figure| {
            format!(
                "{figure:.places$} {unit}",
                places = if figure < 100.0 { 2 } else { 0 }
            )
        });
        eprintln!("  {work}: {ratio:.2}");
        let verdict = if met { "met" } else { "falls short" };
        self.rows.row([
            work,
            &measured,
            &baseline,
            &format!("{ratio:.2}"),
            &target,
            verdict,
        ]);
    }

    pub fn table(&self) -> String {
        self.rows.render()
    }
}

/// The Python to measure, which must be able to import these modules.
pub fn interpreter(bench: &Bench, modules: &str) -> String {
    let name = std::env::var("XADMIN_PYTHON").unwrap_or("python3".to_owned());
    let python =
        xadmin::process::find_on_path(&name).map_or(name, |path| path.display().to_string());
    let mut importing = bench.command(&python, &["-c", &format!("import {modules}")]);
    let has_them = importing.output().is_ok_and(|ran| ran.status.success());
    assert!(has_them, "set XADMIN_PYTHON to a Python that has {modules}");
    python
}

pub fn players<'a>(strategies: impl IntoIterator<Item = &'a str>) -> Value {
    strategies.into_iter().zip(1..).map(|(strategy, number): (_, u32)| json!({"name": format!("p{number}"), "strategy": strategy})).collect()
}

/// Returns the median of each figure that `measure` gives. The figures are taken in turn, so that
/// a change in the machine's load affects them all alike.
pub fn medians<const N: usize>(repeats: usize, mut measure: impl FnMut() -> [f64; N]) -> [f64; N] {
    let samples: Vec<_> = (0..repeats).map(|_| measure()).collect();
    std::array::from_fn(|which| {
        let mut figures: Vec<f64> = samples.iter().map(|sample| sample[which]).collect();
        figures.sort_by(f64::total_cmp);
        figures[repeats / 2]
    })
}

/// Seconds for the whole process.
pub fn time(command: &mut Command) -> f64 {
    let start = Instant::now();
    let status = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .unwrap();
    assert!(status.success(), "{command:?} failed");
    start.elapsed().as_secs_f64()
}

pub fn output(command: &mut Command) -> String {
    let output = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// The greatest that `megabytes`, given the process's number, says while the command runs.
pub fn peak(command: &mut Command, megabytes: impl Fn(u32) -> f64) -> f64 {
    let mut child = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut peak = 0f64;
    while child.try_wait().unwrap().is_none() {
        peak = peak.max(megabytes(child.id()));
        thread::sleep(Duration::from_millis(20));
    }
    assert!(child.wait().unwrap().success(), "{command:?} failed");
    peak
}

/// A line such as `VmHWM: 123 kB` of a file in `/proc`; 0 once the process has gone.
pub fn proc_number(pid: u32, file: &str, key: &str) -> f64 {
    let text = fs::read_to_string(format!("/proc/{pid}/{file}")).unwrap_or_default();
    let number = text.lines().find_map(|line| {
        line.strip_prefix(key)?
            .split_whitespace()
            .next()?
            .parse()
            .ok()
    });
    number.unwrap_or(0.0)
}
