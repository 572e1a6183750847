//! Opens the paths that a ruleset grants. Nearly all are the same for every child, and opening
//! them is most of a ruleset's cost, so each is kept open for a moment.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use crate::process::linux::resources::has_files_to_spare;
use crate::sync::lock;

/// How long a path is kept open. A grant follows the file, so one that is replaced is missed for
/// this long, as it is by any child that was confined just before.
const LIFETIME: Duration = Duration::from_millis(250);
const MAX_KEPT: usize = 256;

static KEPT: LazyLock<Mutex<Kept>> = LazyLock::new(|| Mutex::new(Kept::new()));

struct Kept {
    since: Instant,
    files: BTreeMap<OsString, Arc<File>>,
}

impl Kept {
    fn new() -> Kept {
        Kept {
            since: Instant::now(),
            files: BTreeMap::new(),
        }
    }
}

/// Returns a handle that names `path`, and gives no right to read it.
pub fn open(path: &Path) -> io::Result<File> {
    File::options()
        .read(true)
        .custom_flags(libc::O_PATH)
        .open(path)
}

/// Does as [`open`], but may return a handle that was opened a moment ago.
pub fn open_shared(path: &Path) -> io::Result<Arc<File>> {
    let mut kept = lock(&KEPT);
    if kept.since.elapsed() > LIFETIME {
        *kept = Kept::new();
    }
    if let Some(file) = kept.files.get(path.as_os_str()) {
        return Ok(file.clone());
    }
    let file = Arc::new(open(path)?);
    if kept.files.len() < MAX_KEPT && has_files_to_spare() {
        kept.files.insert(path.into(), file.clone());
    }
    Ok(file)
}
