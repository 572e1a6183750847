//! A Melburnia plugin that shares no code with the SDK, and plays 1 in every column.

#[cfg_attr(feature = "other-layout", path = "other_layout.rs")]
pub mod abi;

use abi::{Handle, Plugin, PluginRef};
use abi_stable::prefix_type::PrefixTypeTrait;
use abi_stable::std_types::{RResult, RStr, RString};

#[abi_stable::export_root_module]
fn table() -> PluginRef {
    Plugin {
        identify,
        create,
        call,
        drop: release,
    }
    .leak_into_prefix()
}

extern "C" fn identify() -> RString {
    format!(r#"{{"abi":{},"game":"melburnia"}}"#, abi::VERSION).into()
}

extern "C" fn create(_: RStr<'_>) -> RResult<Handle, RString> {
    RResult::ROk(0)
}

extern "C" fn call(_: Handle, call: RStr<'_>) -> RResult<RString, RString> {
    if !call.starts_with(r#"["take-turn""#) {
        return RResult::ROk(r#""void""#.into());
    }
    // The five strings after the call's name are the columns'.
    let names = call.as_str().split('"').skip(3).step_by(2).take(5);
    let cells: Vec<_> = names.map(|name| format!(r#""{name}":1"#)).collect();
    RResult::ROk(format!("{{{}}}", cells.join(",")).into())
}

extern "C" fn release(_: Handle) {}
