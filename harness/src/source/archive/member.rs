//! What the members of every kind of archive have in common.

use std::path::{Path, PathBuf};

pub const DAMAGED: &str = "it is damaged, or is not a zip or a tar.gz";

/// Returns the path of the member with this name. It is empty for the archive's own top.
pub fn path_of(name: &str) -> PathBuf {
    // Windows' own tools have written `\` between folders, and Dropbox lists the top as `/`.
    let name = name.replace('\\', "/");
    if name == "/" {
        return PathBuf::new();
    }
    let steps = Path::new(&name).iter();
    steps.filter(|&step| step != ".").collect()
}
