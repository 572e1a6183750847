//! Lets a C++ library name an exception that it does not catch.
//!
//! C++ prints the exception's type and message only if no frame on the stack would catch it. Rust's
//! `main` would, only to abort in words of its own. So the library runs below a frame that has no
//! unwinding tables, where the search for a handler ends.

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub fn uncaught(mut work: &mut dyn FnMut()) {
    type Work<'a> = &'a mut dyn FnMut();

    extern "C-unwind" fn enter(work: &mut Work) {
        work();
    }

    /// Calls `function(work)`, and does nothing else.
    // SAFETY: it keeps the stack aligned and its return address safe, as the C convention asks.
    #[unsafe(naked)]
    extern "C" fn call(work: &mut Work, function: extern "C-unwind" fn(&mut Work)) {
        #[cfg(target_arch = "x86_64")]
        std::arch::naked_asm!("push rbp", "call rsi", "pop rbp", "ret");
        #[cfg(target_arch = "aarch64")]
        std::arch::naked_asm!(
            "stp x29, x30, [sp, #-16]!",
            "blr x1",
            "ldp x29, x30, [sp], #16",
            "ret"
        );
    }

    call(&mut work, enter);
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub fn uncaught(work: &mut dyn FnMut()) {
    work();
}
