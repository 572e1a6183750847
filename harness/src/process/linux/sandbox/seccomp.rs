//! Building seccomp filters from rules, and applying them.

use std::collections::BTreeMap;
use std::error::Error;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::*;
use nix::errno::Errno;
use seccompiler::SeccompAction::{self, Allow};
use seccompiler::SeccompCmpOp::{self, Eq};
use seccompiler::{
    BackendError, BpfProgram, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
    apply_filter, sock_filter,
};

pub type CallRules = BTreeMap<c_long, Vec<SeccompRule>>;
pub const REFUSE: SeccompAction = fail(EPERM);
/// The call does nothing, and says that it succeeded.
pub const PRETEND: SeccompAction = fail(0);

pub const fn fail(errno: c_int) -> SeccompAction {
    SeccompAction::Errno(errno as u32)
}

/// Puts a filter on this thread, and says whether it then works.
pub fn try_out() -> bool {
    compile(always(&[SYS_uname]), REFUSE, Allow).is_ok_and(|filter| apply_filter(&filter).is_ok())
        && nix::sys::utsname::uname().is_err()
}

/// Says whether this thread can have a listener. There is only one, and an outer sandbox may have
/// it.
pub fn try_listening() -> bool {
    nix::sys::prctl::set_no_new_privs().is_ok() && listen(always(&[SYS_uname])).is_ok()
}

/// Applies a filter that holds each of these calls until the broker has answered it.
pub fn listen(rules: CallRules) -> Result<OwnedFd, Box<dyn Error>> {
    // The crate has no name for this action, so another stands in for it.
    let stand_in = SeccompAction::Trace(0);
    let mut program = compile(rules, stand_in.clone(), Allow)?;
    let stand_in = ((BPF_RET | BPF_K) as u16, u32::from(stand_in));
    for answer in program
        .iter_mut()
        .filter(|instruction| (instruction.code, instruction.k) == stand_in)
    {
        answer.k = SECCOMP_RET_USER_NOTIF;
    }
    let program = sock_fprog {
        len: program.len().try_into()?,
        filter: program.as_mut_ptr().cast(),
    };
    let apply = |more: c_ulong| {
        let flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | more;
        // SAFETY: the kernel only reads the program, and returns a descriptor that nothing else
        // has.
        Errno::result(unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) })
            .map(|listener| unsafe { OwnedFd::from_raw_fd(listener as c_int) })
    };
    // From Linux 5.19, a signal need not make a call start again once the broker is at work on it.
    Ok(apply(SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV).or_else(|_| apply(0))?)
}

pub fn always(calls: &[c_long]) -> CallRules {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

pub fn when(argument: u8, test: SeccompCmpOp, value: u64) -> Result<SeccompRule, BackendError> {
    let condition = SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value)?;
    SeccompRule::new(vec![condition])
}

/// Returns a rule on two arguments, each with the value that it must have.
pub fn both(one: (u8, u64), other: (u8, u64)) -> Result<SeccompRule, BackendError> {
    let equal = |(at, value)| SeccompCondition::new(at, SeccompCmpArgLen::Dword, Eq, value);
    SeccompRule::new(vec![equal(one)?, equal(other)?])
}

pub fn compile(
    rules: CallRules,
    listed: SeccompAction,
    others: SeccompAction,
) -> Result<BpfProgram, BackendError> {
    SeccompFilter::new(rules, others, listed, std::env::consts::ARCH.try_into()?)?.try_into()
}

/// Returns the bytes of the kernel's `struct sock_filter` array, in hexadecimal.
pub fn encode(program: &[sock_filter]) -> String {
    let bytes = |instruction: &sock_filter| {
        [
            &instruction.code.to_ne_bytes()[..],
            &[instruction.jt, instruction.jf],
            &instruction.k.to_ne_bytes(),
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
    apply_filter(&program).map_err(io::Error::other)
}
