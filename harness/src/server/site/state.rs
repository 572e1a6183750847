//! All that the handlers share.

use std::sync::{Arc, Mutex, MutexGuard};

use super::about::About;
use super::access::Access;
use super::board::{Board, BoardCache};
use super::pages::Pages;
use super::permits::Permits;
use super::setup::SiteSetup;
use crate::error::Result;
use crate::server::store::Store;
use crate::server::submissions::Server;
use crate::sync::lock;

/// The state that every handler is given.
pub struct Site {
    pub server: Arc<Server>,
    pub setup: SiteSetup,
    pub about: About,
    pub pages: Pages,
    pub access: Access,
    pub permits: Permits,
    boards: BoardCache,
    reader: Mutex<Store>,
}

impl Site {
    /// Returns the site. With `trusts_anyone`, staff have said that anyone anywhere may act as any
    /// team.
    pub fn new(
        server: Arc<Server>,
        reader: Store,
        setup: SiteSetup,
        trusts_anyone: bool,
    ) -> Result<Site> {
        let about = About::new(&server, &setup)?;
        let access = Access::new(&server, &setup, trusts_anyone);
        Ok(Site {
            pages: Pages::new(&server, &about, &setup, access.admits_teams())?,
            permits: Permits::new(server.quotas),
            boards: BoardCache::default(),
            reader: Mutex::new(reader),
            server,
            setup,
            about,
            access,
        })
    }

    /// Lends the site's own connection to the database, so that readers never hold up the league.
    pub fn store(&self) -> MutexGuard<'_, Store> {
        lock(&self.reader)
    }

    pub fn board(&self) -> Result<Arc<Board>> {
        self.boards.current(&self.server, &self.pages)
    }
}
