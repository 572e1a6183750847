//! A table that is deliberately not the ABI's: its handle is one byte.

use abi_stable::StableAbi;
use abi_stable::library::RootModule;
use abi_stable::sabi_types::VersionStrings;
use abi_stable::std_types::{RResult, RStr, RString};

pub const VERSION: u32 = 1;

pub type Handle = u8;

#[repr(C)]
#[derive(StableAbi)]
#[sabi(kind(Prefix(prefix_ref = PluginRef)))]
pub struct Plugin {
    pub identify: extern "C" fn() -> RString,
    pub create: extern "C" fn(setup: RStr<'_>) -> RResult<Handle, RString>,
    pub call: extern "C" fn(player: Handle, call: RStr<'_>) -> RResult<RString, RString>,
    #[sabi(last_prefix_field)]
    pub drop: extern "C" fn(player: Handle),
}

impl RootModule for PluginRef {
    abi_stable::declare_root_module_statics! {PluginRef}
    const BASE_NAME: &'static str = "xadmin_plugin";
    const NAME: &'static str = "xadmin_plugin";
    const VERSION_STRINGS: VersionStrings = VersionStrings::new("1.0.0");
}
