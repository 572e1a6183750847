//! Loads a dynamic library and answers calls with it. This runs only in a confined child.

mod plain_c;
mod stable;
mod unwind;

use std::error::Error;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use libloading::Library;
use libloading::os::unix;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use xadmin_game::{Fault, FaultKind};

use crate::process::{FAULT_KEY, Garbage, Wire};
use crate::text;

/// In a report of a fault, marks one that is an ABI mismatch.
pub(super) const ABI_KEY: &str = "abi-mismatch";

/// Why a library cannot be used.
enum Unusable {
    /// It was built for another ABI.
    Abi(String),
    Other(String),
}

impl From<String> for Unusable {
    fn from(reason: String) -> Unusable {
        Unusable::Other(reason)
    }
}

/// A loaded library, through either the SDK's interface or the C one. An error is the strategy's
/// fault.
trait Plugin {
    fn identify(&self) -> String;
    /// Replaces the player, if there is one.
    fn create(&mut self, setup: &str) -> Result<(), String>;
    fn call(&mut self, call: &str) -> Result<String, String>;
}

/// Replies with the library's identity, then to each `{"create": setup}` and each call.
pub fn host(path: &Path, mut wire: Wire) -> io::Result<()> {
    let mut served = Ok(());
    unwind::uncaught(&mut || served = serve(path, &mut wire));
    served
}

fn serve(path: &Path, wire: &mut Wire) -> io::Result<()> {
    unbuffer_c_output();
    let opened = open(path).and_then(|plugin| Ok((check_identity(&plugin.identify())?, plugin)));
    let (identity, mut plugin) = match opened {
        Ok(both) => both,
        Err(Unusable::Other(reason)) => return wire.write_fault(FaultKind::Load, &reason),
        Err(Unusable::Abi(reason)) => {
            let fault = Fault::new(FaultKind::Load, format!("ABI mismatch: {reason}"));
            return wire.write_line(&json!({FAULT_KEY: fault, ABI_KEY: true}).to_string());
        }
    };
    wire.write_line(&identity.to_string())?;
    let mut line = String::new();
    while wire.read_line(&mut line)? {
        if let Some(setup) = line
            .strip_prefix(r#"{"create":"#)
            .and_then(|rest| rest.strip_suffix('}'))
        {
            match plugin.create(setup) {
                Ok(()) => wire.write_line("{}")?,
                Err(reason) => wire.write_fault(FaultKind::Load, &reason)?,
            }
            continue;
        }
        // A library that has not asked for its bank may be unable to read a call with a third item.
        let call = if identity["bank"] == true {
            line.as_str().into()
        } else {
            xadmin_sdk::split_bank(&line).0
        };
        match plugin.call(&call) {
            Err(reason) => wire.write_fault(FaultKind::Exception, &reason)?,
            // Half a value would otherwise leave the harness waiting for the rest.
            Ok(reply) => {
                let (reply, _) = text::decode_loosely(reply.as_bytes());
                match serde_json::from_str::<IgnoredAny>(&reply) {
                    Ok(_) => wire.write_line(&reply)?,
                    Err(cause) => {
                        let garbage = Garbage::NotJson {
                            start: text::clip(&reply, 80),
                            cause: text::json_cause(&cause),
                        };
                        wire.write_fault(FaultKind::Malformed, &garbage.to_string())?;
                    }
                }
            }
        }
    }
    Ok(())
}

fn open(path: &Path) -> Result<Box<dyn Plugin>, Unusable> {
    check_file(path)?;
    // Without DEEPBIND, a C strategy's call to its own `step` or `error` would go to the C
    // library's. NOW makes a missing function fail the load, and not the turn that first calls it.
    let flags = libc::RTLD_NOW | libc::RTLD_DEEPBIND;
    // SAFETY: this runs the library's initialisers, which may do anything. That is why this
    // process exists: it is confined and timed, and holds nothing else.
    let library = unsafe { unix::Library::open(Some(path), flags) }.map_err(|error| {
        let cause = error
            .source()
            .map_or_else(|| error.to_string(), ToString::to_string);
        let prefix = format!("{}: ", path.display());
        format!(
            "the library cannot be loaded: {}",
            cause.strip_prefix(&prefix).unwrap_or(&cause)
        )
    })?;
    // Never unloaded: `abi_stable` keeps references into it.
    let library = Box::leak(Box::new(Library::from(library)));
    stable::open(library)
        .or_else(|| Some(plain_c::open(library)?.map_err(Unusable::Other)))
        .unwrap_or_else(|| {
            Err(Unusable::Other(
                "this library is not an xadmin plugin: it has neither the SDK's export nor \
             the C function xadmin_identify"
                    .to_owned(),
            ))
        })
}

/// Refuses a file that is no whole library. The system's loader would die of SIGBUS on one that is
/// cut short.
fn check_file(path: &Path) -> Result<(), String> {
    let unreadable = |cause| format!("the library cannot be read: {cause}");
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    let mut header = Vec::new();
    file.take(64).read_to_end(&mut header).map_err(unreadable)?;
    if !b"\x7fELF".starts_with(&header[..header.len().min(4)]) {
        return Err("this is not a Linux library (an ELF file); build it on Linux".to_owned());
    }
    let field = |at: usize, bytes: usize| {
        let digits = header.get(at..at + bytes).unwrap_or_default().iter().rev();
        digits.fold(0u64, |number, &byte| number << 8 | u64::from(byte))
    };
    // In 64-bit ELF the section table comes last: its offset, plus its entries' size times count.
    let is_64_bit = field(4, 1) == 2;
    let whole = if is_64_bit {
        field(40, 8).saturating_add(field(58, 2) * field(60, 2))
    } else {
        0
    };
    if size < whole.max(64) {
        return Err(format!(
            "the library is truncated: it has {size} bytes of at least {}",
            whole.max(64)
        ));
    }
    Ok(())
}

fn check_identity(identity: &str) -> Result<Value, Unusable> {
    let parsed: Value = serde_json::from_str(identity).unwrap_or_default();
    let ours = xadmin_sdk::abi::VERSION;
    match (parsed["abi"].as_u64(), parsed["game"].as_str()) {
        (Some(abi), Some(game)) if abi == u64::from(ours) => {
            Ok(json!({"game": game, "bank": parsed["bank"] == true}))
        }
        (Some(abi), Some(_)) => Err(Unusable::Abi(format!(
            "the plugin has version {abi} and xadmin has {ours}; rebuild it"
        ))),
        _ => Err(Unusable::Other(format!(
            "the plugin identifies itself as `{}`, not as {{\"abi\": {ours}, \"game\": …}}",
            text::clip(identity, 80)
        ))),
    }
}

/// Turns off C's buffering, so that what `printf` wrote just before a crash reaches the log.
fn unbuffer_c_output() {
    unsafe extern "C" {
        static stdout: *mut libc::FILE;
    }
    // SAFETY: `stdout` is the C library's stream, and nothing has used it yet.
    unsafe { libc::setvbuf(stdout, std::ptr::null_mut(), libc::_IONBF, 0) };
}
