//! The plugin ABI. It is frozen: a host with one more field would refuse every older plugin.
//! Everything that may grow (games, calls, the set-up) crosses it as JSON.

use abi_stable::StableAbi;
use abi_stable::library::RootModule;
use abi_stable::sabi_types::VersionStrings;
use abi_stable::std_types::{RResult, RStr, RString};

/// The `abi` that [`Plugin::identify`] reports.
pub const VERSION: u32 = 1;

/// Names one player that a plugin has created.
pub type Handle = usize;

/// The table that a plugin exports. An `RErr` holds the message of a panic or a refusal.
/// The host calls it from one thread.
#[repr(C)]
#[derive(StableAbi)]
#[sabi(kind(Prefix(prefix_ref = PluginRef)))]
pub struct Plugin {
    /// Gives `{"abi": 1, "game": "tsuro", "bank": true}`. A strategy whose game is `"*"` plays any.
    /// Without `bank`, its calls never have a third item.
    pub identify: extern "C" fn() -> RString,
    /// Makes a player (or a game, if the set-up has `"role": "game"`) from
    /// `{"protocol": 1, "game": …, "options": …, "seed": …}`.
    pub create: extern "C" fn(setup: RStr<'_>) -> RResult<Handle, RString>,
    /// Answers `[name, [arguments]]` with one JSON value.
    pub call: extern "C" fn(player: Handle, call: RStr<'_>) -> RResult<RString, RString>,
    /// Frees a player.
    #[sabi(last_prefix_field)]
    pub drop: extern "C" fn(player: Handle),
}

impl RootModule for PluginRef {
    abi_stable::declare_root_module_statics! {PluginRef}
    const BASE_NAME: &'static str = "xadmin_plugin";
    const NAME: &'static str = "xadmin_plugin";
    const VERSION_STRINGS: VersionStrings = VersionStrings::new("1.0.0");
}
