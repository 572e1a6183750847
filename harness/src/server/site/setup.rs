//! What the command that starts a server chooses about its site.

use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use crate::author::project::Language;
use crate::error::Result;
use crate::server::export::FileSink;

/// The settings of the site.
pub struct SiteSetup {
    pub address: SocketAddr,
    /// Markdown that tells students about the game. By default, it is the game's own README.
    pub about: Option<PathBuf>,
    /// The languages in which a template is offered.
    pub templates: Vec<Language>,
    /// The port of a course's own protocol. With no roster, such a course's pages only read.
    pub socket_port: Option<u16>,
    /// Gives the files that staff download, from the data folder.
    pub export: fn(&Path, FileSink) -> Result<()>,
}
