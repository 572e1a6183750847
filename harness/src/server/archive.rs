//! Makes the zips that pass between a team and the server.

use std::io::{Cursor, Write};
use std::path::Path;

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::error::{Blame, Result};

const FAILED: &str = "cannot make a zip";

/// A zip that is being made in memory.
pub struct ZipBuilder(ZipWriter<Cursor<Vec<u8>>>);

impl ZipBuilder {
    pub fn new() -> ZipBuilder {
        ZipBuilder(ZipWriter::new(Cursor::default()))
    }

    pub fn add(&mut self, path: &Path, bytes: &[u8], is_executable: bool) -> Result<()> {
        let mode = if is_executable { 0o755 } else { 0o644 };
        let options = SimpleFileOptions::default().unix_permissions(mode);
        self.0
            .start_file(path.to_string_lossy(), options)
            .blame_machine(FAILED)?;
        self.0.write_all(bytes).blame_machine(FAILED)
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        Ok(self.0.finish().blame_machine(FAILED)?.into_inner())
    }
}
