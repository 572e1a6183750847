//! Seccomp programs as instructions. `syscalls.rs` decides what they allow.

use std::io;

use libc::*;
use seccompiler::{BpfProgram, sock_filter};

/// `program`, but allowing `calls` outright. The crate would spend five instructions on each, and
/// the kernel 2 ms on compiling them; a run of neighbouring numbers takes three here.
pub fn with_shortcut(calls: &[c_long], mut program: BpfProgram) -> BpfProgram {
    let instruction = |code: u32, k, jt, jf| sock_filter {
        code: code as u16,
        jt,
        jf,
        k,
    };
    let mut calls: Vec<u32> = calls.iter().map(|&call| call as u32).collect();
    calls.sort_unstable();
    let runs = calls
        .chunk_by(|one, next| one + 1 == *next)
        .flat_map(|run| {
            [
                instruction(BPF_JMP | BPF_JGE | BPF_K, run[0], 0, 2),
                instruction(BPF_JMP | BPF_JGT | BPF_K, run[run.len() - 1], 1, 0),
                instruction(BPF_RET | BPF_K, SECCOMP_RET_ALLOW, 0, 0),
            ]
        });
    // The crate's program checks the architecture, and then loads the call's number.
    let load_number = instruction(BPF_LD | BPF_W | BPF_ABS, 0, 0, 0);
    let loaded = program.iter().position(|it| *it == load_number);
    let at = 1 + loaded.expect("a filter with rules loads the call's number");
    program.splice(at..at, runs);
    program
}

/// The bytes of the kernel's `struct sock_filter` array, in hexadecimal.
pub fn encode(program: &[sock_filter]) -> String {
    let bytes = |it: &sock_filter| {
        [
            &it.code.to_ne_bytes()[..],
            &[it.jt, it.jf],
            &it.k.to_ne_bytes(),
        ]
        .concat()
    };
    hex::encode(program.iter().flat_map(bytes).collect::<Vec<u8>>())
}

pub fn apply_encoded(filter: &str) -> io::Result<()> {
    let bytes = hex::decode(filter).map_err(io::Error::other)?;
    let instruction = |&[low, high, jt, jf, k @ ..]: &[u8; 8]| sock_filter {
        code: u16::from_ne_bytes([low, high]),
        jt,
        jf,
        k: u32::from_ne_bytes(k),
    };
    let program: BpfProgram = bytes.as_chunks().0.iter().map(instruction).collect();
    if program.is_empty() {
        return Ok(());
    }
    seccompiler::apply_filter(&program).map_err(io::Error::other)
}

/// What the kernel would answer to call `number`, with `argument` in every place.
#[cfg(test)]
pub fn verdict(program: &[sock_filter], number: u32, argument: u32) -> u32 {
    // The first two instructions load the architecture, and compare it with ours.
    let load = |offset| match offset {
        0 => number,
        4 => program[1].k,
        _ => argument,
    };
    let (mut at, mut value) = (0, 0);
    loop {
        let sock_filter { code, jt, jf, k } = program[at];
        let jump = |taken| usize::from(if taken { jt } else { jf });
        at += 1;
        match u32::from(code) {
            code if code == BPF_LD | BPF_W | BPF_ABS => value = load(k),
            code if code == BPF_ALU | BPF_AND => value &= k,
            code if code == BPF_JMP | BPF_JA => at += k as usize,
            code if code == BPF_JMP | BPF_JEQ => at += jump(value == k),
            code if code == BPF_JMP | BPF_JGE => at += jump(value >= k),
            code if code == BPF_JMP | BPF_JGT => at += jump(value > k),
            BPF_RET => return k,
            code => panic!("unknown instruction {code}"),
        }
    }
}
