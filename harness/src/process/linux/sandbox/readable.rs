//! Which files a child may read. Landlock only grants, so a folder that holds a secret is
//! granted entry by entry, around it.

use std::collections::{BTreeSet, HashSet};
use std::env;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::process::find_on_path;
use crate::process::program::shebang;

/// What every child may read. `/etc` is listed file by file because root could otherwise read its
/// keys and passwords.
const SYSTEM: &str = "/usr /lib /lib32 /lib64 /bin /sbin /nix/store \
    /etc/ld.so.cache /etc/localtime /etc/passwd /etc/group /etc/nsswitch.conf /etc/os-release \
    /etc/hostname /etc/hosts /etc/mime.types /etc/ssl/openssl.cnf /etc/fonts \
    /dev/zero /dev/random /dev/urandom /proc/cpuinfo /proc/meminfo /proc/stat /proc/loadavg \
    /proc/uptime /proc/version /sys/devices/system /sys/fs/cgroup /sys/kernel/mm";

/// The interpreters that a program may use. It does not say which its script will start, so it gets
/// them all.
const INTERPRETERS: &str =
    "python3 python node java racket ruby perl php lua dotnet bash deno bun pypy";
/// The parts of an installation, beside its `bin`, that its programs need.
const INSTALLATION: &str = "bin lib lib64 libexec conf etc share collects pyvenv.cfg release";

/// Files that no child may read unless they are its own: entrants, expected outputs, records.
#[derive(Clone, Debug, Default)]
pub struct Secrets {
    paths: BTreeSet<PathBuf>,
    /// So that a hard link is no way round.
    inodes: HashSet<(u64, u64)>,
}

impl Secrets {
    /// Adds a secret. `path` need not exist yet. A folder is hidden with all that it holds.
    pub fn add(&mut self, path: &Path) {
        let future = || {
            Some(
                std::path::absolute(path)
                    .ok()?
                    .parent()?
                    .canonicalize()
                    .ok()?
                    .join(path.file_name()?),
            )
        };
        self.paths.extend(path.canonicalize().ok().or_else(future));
        self.inodes
            .extend(fs::metadata(path).map(|file| (file.dev(), file.ino())));
    }

    /// Whether a secret lies directly in `folder`.
    pub fn lie_in(&self, folder: &Path) -> bool {
        let Ok(folder) = folder.canonicalize() else {
            return false;
        };
        let after = self.paths.range(folder.clone()..);
        after
            .take_while(|secret| secret.starts_with(&folder))
            .any(|secret| secret.parent() == Some(&folder))
    }

    /// Whether `path`, which has no links in it, is a secret or a folder above one.
    pub fn lie_under(&self, path: &Path) -> bool {
        let mut from_path = self.paths.range(path.to_owned()..);
        from_path
            .next()
            .is_some_and(|secret| secret.starts_with(path))
    }

    /// Whether `path`, which has no links in it, is itself a secret.
    pub fn cover(&self, path: &Path, file: &fs::Metadata) -> bool {
        self.paths.contains(path)
            || self.inodes.contains(&(file.dev(), file.ino()))
            || is_expected_output(path)
    }
}

/// The files that one child may read, and the folders that it may only list.
#[derive(Clone, Debug, Default)]
pub struct Readable {
    paths: BTreeSet<PathBuf>,
    listable: BTreeSet<PathBuf>,
    /// The files without which it cannot start.
    own: BTreeSet<PathBuf>,
}

impl Readable {
    pub fn system(secrets: &Secrets) -> Readable {
        let mut readable = Readable::default();
        for path in SYSTEM.split_whitespace() {
            readable.add_tree(path.as_ref(), secrets);
        }
        readable.add_libraries(&env::var_os("LD_LIBRARY_PATH").unwrap_or_default(), secrets);
        readable
    }

    /// Grants the libraries in a list of folders. A folder that is not just for them keeps its
    /// other files.
    fn add_libraries(&mut self, folders: &OsStr, secrets: &Secrets) {
        let folders = env::split_paths(folders).filter(|folder| folder.is_absolute());
        for folder in folders.filter_map(|folder| folder.canonicalize().ok()) {
            if folder.ends_with("lib") || folder.ends_with("lib64") {
                self.add_tree(&folder, secrets);
            } else {
                self.add_entries(&folder, secrets, |path, file| {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    file.is_file() && (name.ends_with(".so") || name.contains(".so."))
                });
            }
        }
    }

    /// Grants one file or folder, secret or not, since a strategy must read itself.
    pub fn add_own(&mut self, file: &Path) {
        self.paths.extend(file.canonicalize());
        self.own.extend(file.canonicalize());
    }

    /// Grants a file, or a folder with all under it but the secrets.
    pub fn add_tree(&mut self, path: &Path, secrets: &Secrets) {
        let Ok(path) = path.canonicalize() else {
            return;
        };
        let settled = |above: &Path| self.paths.contains(above) || secrets.paths.contains(above);
        if path.ancestors().any(settled) {
            return;
        }
        if !secrets.lie_under(&path) {
            self.paths.insert(path);
        } else {
            self.add_entries(&path, secrets, |_, _| true);
        }
    }

    /// Grants what lies beside a program: plain files, and folders that are Python or Node
    /// packages. Hidden files and other folders stay out, because this may be someone's home.
    pub fn add_beside(&mut self, folder: &Path, secrets: &Secrets) {
        let Ok(folder) = folder.canonicalize() else {
            return;
        };
        self.add_entries(&folder, secrets, |path, file| {
            let hidden = path
                .file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            let package = || path.ends_with("node_modules") || path.join("__init__.py").exists();
            !hidden && (file.is_file() || !secrets.lie_under(path) && package())
        });
    }

    /// Grants what a program needs to start: `/proc`, and the installations of its possible
    /// interpreters.
    pub fn add_interpreters(&mut self, program: &Path, secrets: &Secrets) {
        self.add_tree("/proc".as_ref(), secrets);
        // Debian keeps each language's settings in /etc.
        self.add_entries("/etc".as_ref(), secrets, |path, _| names_a_language(path));
        self.listable.remove(Path::new("/etc"));
        // Any other word would let a submission ask to read a program of its choice.
        let shebang = shebang(program).unwrap_or_default();
        let own = shebang
            .split_whitespace()
            .filter(|word| names_a_language(word.as_ref()));
        let names = INTERPRETERS.split_whitespace().chain(own);
        let java = env::var_os("JAVA_HOME").map(|home| Path::new(&home).join("bin/java"));
        for interpreter in names.filter_map(find_on_path).chain(java) {
            self.add_installation(&interpreter, secrets);
        }
        // A repository keeps one set of packages at its top, for the programs in all its folders.
        let program = program.canonicalize().unwrap_or_default();
        for above in program
            .ancestors()
            .skip(1)
            .take_while(|above| !is_personal(above))
        {
            let real = |name| Some(above.join(name)).filter(|folder| !folder.is_symlink());
            let venvs = [".venv", "venv"].into_iter().filter_map(real);
            for venv in venvs.filter(|venv| venv.join("pyvenv.cfg").exists()) {
                self.add_installation(&venv.join("bin/python"), secrets);
            }
            if let Some(packages) = real("node_modules") {
                self.add_tree(&packages, secrets);
            }
        }
    }

    /// Grants what an interpreter in a `bin` folder needs from the folders beside that.
    pub fn add_installation(&mut self, interpreter: &Path, secrets: &Secrets) {
        // A venv's Python is a link, and needs both the venv and what the link leads to.
        if interpreter.is_symlink()
            && let Ok(target) = interpreter.canonicalize()
            && names_a_language(&target)
        {
            self.add_installation(&target, secrets);
        }
        let Some((bin, prefix)) = interpreter
            .parent()
            .and_then(|bin| Some((bin, bin.parent()?)))
        else {
            return;
        };
        if is_personal(prefix) || prefix.ends_with(".local") {
            self.add_tree(interpreter, secrets);
        } else if bin.ends_with("shims") {
            // pyenv, rbenv and the like choose among versions that they keep beside the shims.
            self.add_tree(prefix, secrets);
        } else if bin.ends_with("bin")
            && let Ok(prefix) = prefix.canonicalize()
        {
            // A submission could bring an "installation" whose parts are links to anywhere.
            let parts = INSTALLATION
                .split_whitespace()
                .filter_map(|part| prefix.join(part).canonicalize().ok());
            for part in parts.filter(|part| part.starts_with(&prefix)) {
                self.add_tree(&part, secrets);
            }
        }
    }

    /// Grants the `wanted` entries of a folder. Links are not followed, since a submission could
    /// hold one that points anywhere.
    fn add_entries(
        &mut self,
        folder: &Path,
        secrets: &Secrets,
        wanted: impl Fn(&Path, &fs::Metadata) -> bool,
    ) {
        // The right to list reaches every folder below, so it is not given from too high up.
        if !is_personal(folder) && !env::temp_dir().starts_with(folder) {
            self.listable.insert(folder.to_owned());
        }
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let (path, Ok(file)) = (entry.path(), entry.metadata()) else {
                continue;
            };
            if (file.is_file() || file.is_dir())
                && !secrets.cover(&path, &file)
                && wanted(&path, &file)
            {
                self.add_tree(&path, secrets);
            }
        }
    }

    /// Whether `path`, which has no links in it, can be opened.
    pub fn covers(&self, path: &Path) -> bool {
        self.listable.contains(path) || self.covers_all(path)
    }

    fn covers_all(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.paths.contains(above))
    }

    /// Whether `path`, or anything under it, can be opened.
    pub fn leads_to_any(&self, path: &Path) -> bool {
        let is_under = |set: &BTreeSet<PathBuf>| {
            let next = set.range(path.to_owned()..).next();
            next.is_some_and(|next| next.starts_with(path))
        };
        self.covers_all(path) || is_under(&self.paths) || is_under(&self.listable)
    }

    pub(in crate::process) fn own(&self) -> impl Iterator<Item = &PathBuf> {
        self.own.iter()
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.paths.iter()
    }

    pub(super) fn listable(&self) -> impl Iterator<Item = &PathBuf> {
        self.listable.iter()
    }
}

/// Whether this is a name such as `python3.12`, `java-17-openjdk`.
fn names_a_language(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    INTERPRETERS
        .split_whitespace()
        .any(|language| name.starts_with(language))
}

/// Whether this is a name such as `1-out.json`, but not `layout.json`.
fn is_expected_output(path: &Path) -> bool {
    let name = path.as_os_str().as_encoded_bytes().to_ascii_lowercase();
    let before = name.strip_suffix(b"out.json");
    before.is_some_and(|before| !before.last().is_some_and(u8::is_ascii_alphabetic))
}

/// Whether `folder` is the user's home or lies above it.
pub fn is_personal(folder: &Path) -> bool {
    let home = env::home_dir().and_then(|home| home.canonicalize().ok());
    folder.parent().is_none() || home.is_some_and(|home| home.starts_with(folder))
}
