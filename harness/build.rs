//! Builds the strategies under `plugins/` and embeds them, because `cargo install` copies no
//! libraries and two plugins cannot link into one binary.

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let root = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    // This hashes the sources, and has Cargo run it again when they change. That also covers the
    // folders that `include_dir` embeds, which it cannot report to Cargo itself.
    let mut hasher = DefaultHasher::new();
    for watched in [
        "plugins",
        "harness/game",
        "harness/python",
        "harness/sdk",
        "harness/src",
        "Cargo.lock",
    ] {
        println!("cargo::rerun-if-changed={watched}");
        for file in files_under(&root.join(watched), &["rs", "py", "lock"])? {
            fs::read(file)?.hash(&mut hasher);
        }
    }
    // A marking keeps its results for as long as the code that worked them out is the same.
    println!("cargo::rustc-env=XADMIN_SOURCE_HASH={:x}", hasher.finish());
    // Naming one folder lets debug, release and clippy builds share the compiled plugins.
    let target_dir =
        env::var_os("XADMIN_BUNDLE_TARGET_DIR").map_or(out.join("plugins"), PathBuf::from);
    let target = env::var("TARGET")?;
    let built = target_dir.join(&target).join("bundled");

    let mut packages = Vec::new();
    let mut table = String::from("&[\n");
    for game in entries(&root.join("plugins"))?
        .iter()
        .filter(|game| game.join("strategies").is_dir())
    {
        for path in entries(&game.join("strategies"))? {
            let (kind, file, source) = if path.extension().is_some_and(|end| end == "py") {
                ("Python", path.clone(), path.clone())
            } else if let Some(package) = package_name(&path) {
                let library = built.join(format!("lib{}.so", package.replace('-', "_")));
                packages.push(package);
                ("Library", library, path.join("src/lib.rs"))
            } else {
                continue;
            };
            let mut modules = files_under(&path.join("src"), &["rs"])?;
            modules.retain(|module| *module != source);
            let modules: String = modules
                .iter()
                .map(|module| format!("include_str!({module:?}), "))
                .collect();
            table += &format!(
                "Bundled {{ game: {:?}, name: {:?}, kind: Kind::{kind}, \
                 bytes: include_bytes!({file:?}), source: include_str!({source:?}), \
                 modules: &[{modules}] }},\n",
                stem(game),
                stem(&path).replace('_', "-"),
            );
        }
    }
    if !packages.is_empty() {
        build(&packages, &target, &target_dir)?;
    }
    Ok(fs::write(out.join("bundled.rs"), table + "]")?)
}

fn build(packages: &[String], target: &str, target_dir: &Path) -> Result<()> {
    let status = Command::new(env::var("CARGO")?)
        .args([
            "build",
            "--profile",
            "bundled",
            "--target",
            target,
            "--target-dir",
        ])
        .arg(target_dir)
        .args(packages.iter().flat_map(|package| ["--package", package]))
        // Under `cargo clippy` this would lint the plugins a second time.
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    if !status.success() {
        return Err("the bundled strategies did not build".into());
    }
    Ok(())
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let mut paths = paths.collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// Returns the files at or under `path` that have one of these extensions, in order.
fn files_under(path: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        let is_source = path
            .extension()
            .is_some_and(|end| extensions.iter().any(|wanted| end == *wanted));
        return Ok(is_source.then(|| path.to_owned()).into_iter().collect());
    }
    let inner = entries(path)?
        .into_iter()
        .map(|path| files_under(&path, extensions));
    Ok(inner.collect::<Result<Vec<_>>>()?.concat())
}

fn package_name(folder: &Path) -> Option<String> {
    let manifest = fs::read_to_string(folder.join("Cargo.toml")).ok()?;
    let name = manifest
        .lines()
        .find_map(|line| line.strip_prefix("name = "))?;
    Some(name.trim_matches('"').to_owned())
}

fn stem(path: &Path) -> String {
    path.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}
