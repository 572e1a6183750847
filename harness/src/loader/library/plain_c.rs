//! A library written against `xadmin.h`.

use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr;

use libloading::Library;

use super::Plugin;

/// The functions may be written in C++, and throw.
struct PlainC {
    identify: unsafe extern "C-unwind" fn() -> *const c_char,
    create: unsafe extern "C-unwind" fn(*const c_char) -> *mut c_void,
    call: unsafe extern "C-unwind" fn(*mut c_void, *const c_char) -> *const c_char,
    drop: unsafe extern "C-unwind" fn(*mut c_void),
    player: *mut c_void,
}

/// Opens a library in C. Returns `None` if the library has no `xadmin_identify`.
pub fn open(library: &'static Library) -> Option<Result<Box<dyn Plugin>, String>> {
    let identify = function(library, "xadmin_identify").ok()?;
    let bind = || -> Result<Box<dyn Plugin>, String> {
        Ok(Box::new(PlainC {
            identify,
            create: function(library, "xadmin_create")?,
            call: function(library, "xadmin_call")?,
            drop: function(library, "xadmin_drop")?,
            player: ptr::null_mut(),
        }))
    };
    Some(bind())
}

fn function<F: Copy>(library: &'static Library, name: &str) -> Result<F, String> {
    // SAFETY: each name has its type in `xadmin.h`. A library that lies harms only this process.
    let symbol = unsafe { library.get::<F>(name) };
    symbol
        .map(|symbol| *symbol)
        .map_err(|_| format!("the library has no function {name}"))
}

/// # Safety
/// `text` must be null or end in a zero byte.
unsafe fn copy(text: *const c_char) -> Option<String> {
    // SAFETY: the caller promises the zero byte, and the pointer is not null.
    (!text.is_null()).then(|| {
        unsafe { CStr::from_ptr(text) }
            .to_string_lossy()
            .into_owned()
    })
}

fn c_string(json: &str) -> Result<CString, String> {
    CString::new(json).map_err(|cause| cause.to_string())
}

impl Plugin for PlainC {
    fn identify(&self) -> String {
        // SAFETY: the header says that it returns a C string.
        unsafe { copy((self.identify)()) }.unwrap_or_default()
    }

    fn create(&mut self, setup: &str) -> Result<(), String> {
        if !self.player.is_null() {
            // SAFETY: the pointer came from `create`, and is replaced below.
            unsafe { (self.drop)(self.player) };
        }
        // SAFETY: the string outlives the call.
        self.player = unsafe { (self.create)(c_string(setup)?.as_ptr()) };
        if self.player.is_null() {
            return Err("xadmin_create returned NULL".to_owned());
        }
        Ok(())
    }

    fn call(&mut self, call: &str) -> Result<String, String> {
        // SAFETY: the player came from `create`, and the reply is copied before any other call.
        let reply = unsafe { copy((self.call)(self.player, c_string(call)?.as_ptr())) };
        reply.ok_or_else(|| "xadmin_call returned NULL".to_owned())
    }
}
