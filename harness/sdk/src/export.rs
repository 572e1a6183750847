//! What the export macros expand to: a strategy or a game behind the frozen table of [`crate::abi`].

#![expect(unsafe_code, reason = "the header of the ABI is built here")]

use std::cell::RefCell;

pub use abi_stable::library::LibHeader;
use abi_stable::library::{CheckTypeLayout, RootModuleResult};
use abi_stable::prefix_type::PrefixTypeTrait;
use abi_stable::std_types::{RResult, RStr, RString};
use serde::Serialize;
use serde_json::{Value, json};

use crate::abi::{self, Handle, Plugin, PluginRef};
pub use crate::setup::Role;
use crate::{Setup, bank, panics};

/// A strategy or a game, spoken to in JSON.
pub trait Responder: 'static {
    fn game() -> &'static str
    where
        Self: Sized;

    fn role() -> Role
    where
        Self: Sized,
    {
        Role::Player
    }

    fn create(setup: &Setup) -> Self
    where
        Self: Sized;

    fn respond(&mut self, call: &str) -> Result<String, String>;
}

thread_local! {
    /// By handle.
    static PLAYERS: RefCell<Vec<Option<Box<dyn Responder>>>> = const { RefCell::new(Vec::new()) };
}

/// `#[export_root_module]` would do this, but only in a crate that depends on `abi_stable` itself.
#[doc(hidden)]
#[macro_export]
macro_rules! export_responder {
    ($responder:ty) => {
        const _: () = {
            // SAFETY: the name is `abi_stable`'s `ROOT_MODULE_LOADER_NAME`, under which a host
            // expects a `LibHeader`.
            #[unsafe(export_name = "_1as_0lib_1header_0root_bmodule_bloader")]
            static HEADER: $crate::export::LibHeader = $crate::export::header::<$responder>();
        };
    };
}

pub const fn header<R: Responder>() -> LibHeader {
    extern "C" fn load<R: Responder>() -> RootModuleResult {
        abi_stable::library::__call_root_module_loader(table::<R>)
    }
    // SAFETY: `load` gives a `PluginRef`, the module that the header describes.
    unsafe { LibHeader::from_constructor::<PluginRef>(load::<R>, CheckTypeLayout::Yes) }
}

pub fn table<R: Responder>() -> PluginRef {
    Plugin {
        identify: identify::<R>,
        create: create::<R>,
        call,
        drop: release,
    }
    .leak_into_prefix()
}

extern "C" fn identify<R: Responder>() -> RString {
    let identity = json!({"abi": abi::VERSION, "game": R::game(), "bank": true});
    identity.to_string().into()
}

extern "C" fn create<R: Responder>(setup: RStr<'_>) -> RResult<Handle, RString> {
    let created = panics::catch(|| {
        let player = R::create(&Setup::read(&setup, R::game(), R::role())?);
        PLAYERS.with_borrow_mut(|players| {
            let handle = players.iter().position(Option::is_none).unwrap_or_else(|| {
                players.push(None);
                players.len() - 1
            });
            players[handle] = Some(Box::new(player));
            Ok(handle)
        })
    });
    created.map_err(RString::from).into()
}

extern "C" fn call(player: Handle, call: RStr<'_>) -> RResult<RString, RString> {
    let reply = panics::catch(|| {
        PLAYERS.with_borrow_mut(|players| match players.get_mut(player) {
            Some(Some(player)) => player.respond(&bank::take_from(&call)),
            _ => Err(format!("there is no player {player}")),
        })
    });
    reply.map(RString::from).map_err(RString::from).into()
}

extern "C" fn release(player: Handle) {
    // The player's games are over, so a panic in its `Drop` has nobody to be reported to.
    let _ = panics::catch(|| {
        drop(PLAYERS.with_borrow_mut(|players| players.get_mut(player)?.take()));
        Ok(())
    });
}

/// A call's name and arguments.
pub(crate) fn read_call(call: &str) -> Result<(String, Vec<Value>), String> {
    serde_json::from_str(call).map_err(|error| format!("the call cannot be read: {error}"))
}

pub(crate) fn write_reply(reply: impl Serialize) -> Result<String, String> {
    serde_json::to_string(&reply).map_err(|error| error.to_string())
}
