//! A library built on the SDK, reached through `abi_stable`, which checks its layout first.

use abi_stable::library::{AbiHeaderRef, LibraryError, ROOT_MODULE_LOADER_NAME_WITH_NUL};
use libloading::Library;
use xadmin_sdk::abi::{Handle, PluginRef};

use super::{Plugin, Unusable};

struct Stable {
    table: PluginRef,
    player: Option<Handle>,
}

/// Opens a library of the SDK's. Returns `None` if the library does not use `abi_stable`. Its own
/// `load_from_file` is of no use here, because that gives the first library for every later path.
pub fn open(library: &'static Library) -> Option<Result<Box<dyn Plugin>, Unusable>> {
    // SAFETY: `abi_stable` reserves this symbol for its header, and `upgrade` checks that it is
    // one.
    let header =
        *unsafe { library.get::<AbiHeaderRef>(ROOT_MODULE_LOADER_NAME_WITH_NUL.as_bytes()) }
            .ok()?;
    let table = header
        .upgrade()
        .and_then(|header| header.init_root_module::<PluginRef>());
    Some(match table {
        Ok(table) => Ok(Box::new(Stable {
            table,
            player: None,
        })),
        Err(error) => Err(Unusable::Abi(format!(
            "{}; rebuild it against this xadmin's SDK",
            summarise(&error)
        ))),
    })
}

/// Shortens an error. `abi_stable`'s own account of a layout runs to hundreds of lines.
fn summarise(error: &LibraryError) -> String {
    match error {
        LibraryError::IncompatibleVersionNumber {
            expected_version,
            actual_version,
            ..
        } => {
            format!("the plugin has version {actual_version} and xadmin has {expected_version}")
        }
        LibraryError::InvalidAbiHeader(_) | LibraryError::InvalidCAbi { .. } => {
            "the plugin was built with another version of abi_stable than 0.11".to_owned()
        }
        LibraryError::RootModule { .. } => {
            "the plugin failed to give its table of functions".to_owned()
        }
        _ => "the plugin's table of functions is not the one that xadmin expects".to_owned(),
    }
}

impl Plugin for Stable {
    fn identify(&self) -> String {
        self.table.identify()().into()
    }

    fn create(&mut self, setup: &str) -> Result<(), String> {
        if let Some(player) = self.player.take() {
            self.table.drop()(player);
        }
        self.player = Some(self.table.create()(setup.into()).into_result()?);
        Ok(())
    }

    fn call(&mut self, call: &str) -> Result<String, String> {
        let player = self.player.ok_or("no player has been created")?;
        Ok(self.table.call()(player, call.into()).into_result()?.into())
    }
}
