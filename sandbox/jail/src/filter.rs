//! The seccomp allow-list of a jail.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, TargetArch,
};

/// What any dynamically linked program needs to start, compute, and use the descriptors it has.
#[rustfmt::skip]
const BASE: &[c_long] = &[
    SYS_execve, SYS_exit, SYS_exit_group, SYS_arch_prctl, SYS_set_tid_address, SYS_set_robust_list,
    SYS_rseq, SYS_getrandom, SYS_uname,
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise,
    SYS_openat, SYS_close, SYS_access, SYS_faccessat, SYS_faccessat2, SYS_readlink, SYS_readlinkat,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_getcwd, SYS_dup, SYS_lseek,
    SYS_read, SYS_readv, SYS_pread64, SYS_write, SYS_writev, SYS_pwrite64, SYS_poll, SYS_ppoll,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_sigaltstack, SYS_restart_syscall,
    SYS_tgkill, SYS_futex, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_getpid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_prlimit64,
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_clock_nanosleep, SYS_nanosleep,
];

/// None that has the kernel send a signal, with which a frozen process could wake itself.
#[rustfmt::skip]
const FCNTL_COMMANDS: [c_int; 16] = [
    F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK, F_SETLKW,
    F_OFD_GETLK, F_OFD_SETLK, F_OFD_SETLKW, F_ADD_SEALS, F_GET_SEALS, F_GETPIPE_SZ, F_SETPIPE_SZ,
];

/// The calls that a jailed program may make. Every other one fails with `ENOSYS`, which libraries
/// take as their cue to fall back, where a kill would end the program without a word.
#[derive(Clone)]
pub struct Syscalls {
    /// For each call, the alternatives of which one must hold. None means any arguments.
    allowed: BTreeMap<c_long, Vec<Vec<Argument>>>,
    feigned: BTreeMap<c_long, Vec<Vec<Argument>>>,
}

/// A condition on one argument of a call, by its position.
#[derive(Clone, Copy)]
pub struct Argument {
    position: u8,
    mask: u32,
    value: u32,
}

impl Argument {
    pub const fn is(position: u8, value: c_int) -> Self {
        Self::masked(position, u32::MAX, value as u32)
    }

    pub const fn lacks(position: u8, flags: c_int) -> Self {
        Self::masked(position, flags as u32, 0)
    }

    pub const fn masked(position: u8, mask: u32, value: u32) -> Self {
        Self { position, mask, value }
    }
}

impl Syscalls {
    /// No threads, no processes, no sockets and no `ioctl`.
    pub fn base() -> Self {
        let base = Self { allowed: BTreeMap::new(), feigned: BTreeMap::new() }.allow(BASE);
        let allow = |base: Self, command| base.allow_if(SYS_fcntl, &[Argument::is(1, command)]);
        FCNTL_COMMANDS.into_iter().fold(base, allow)
    }

    #[must_use]
    pub fn allow(mut self, calls: &[c_long]) -> Self {
        self.allowed.extend(calls.iter().map(|&call| (call, Vec::new())));
        self
    }

    /// Allows `call` where all these conditions hold.
    #[must_use]
    pub fn allow_if(mut self, call: c_long, conditions: &[Argument]) -> Self {
        self.allowed.entry(call).or_default().push(conditions.into());
        self
    }

    /// Threads, but still no processes. `clone3` hides its flags from a filter, so it stays out.
    #[must_use]
    pub fn allow_threads(self) -> Self {
        let thread = CLONE_THREAD as u32;
        self.allow_if(SYS_clone, &[Argument::masked(0, thread, thread)])
            .allow_if(SYS_prctl, &[Argument::is(0, PR_SET_NAME)])
    }

    /// An asynchronous runtime. It wakes itself with a pair of sockets, which lead only to each other.
    #[must_use]
    pub fn allow_event_loop(self) -> Self {
        let stream = Argument::masked(1, 0xf, SOCK_STREAM as u32);
        self.allow(&[
            SYS_epoll_create1,
            SYS_epoll_ctl,
            SYS_epoll_wait,
            SYS_epoll_pwait,
            SYS_eventfd2,
        ])
        .allow(&[SYS_recvfrom, SYS_recvmsg])
        .allow_if(SYS_socketpair, &[Argument::is(0, AF_UNIX), stream])
    }

    /// Sending on the sockets that it has. With `MSG_FASTOPEN`, a send would connect one elsewhere.
    #[must_use]
    pub fn allow_sending(self) -> Self {
        self.allow(&[SYS_shutdown])
            .allow_if(SYS_sendto, &[Argument::lacks(3, MSG_FASTOPEN)])
            .allow_if(SYS_sendmsg, &[Argument::lacks(2, MSG_FASTOPEN)])
    }

    /// TCP, UDP for DNS, and the routing table. The host's abstract Unix sockets stay out of reach.
    #[must_use]
    pub(crate) fn allow_connecting(mut self) -> Self {
        for family in [AF_INET, AF_INET6] {
            for protocol in [0, IPPROTO_TCP, IPPROTO_UDP] {
                self = self
                    .allow_if(SYS_socket, &[Argument::is(0, family), Argument::is(2, protocol)]);
            }
        }
        // The C library's resolver sends two questions at once, and asks how long an answer is.
        self.allow(&[SYS_connect, SYS_bind, SYS_sendto, SYS_sendmsg, SYS_sendmmsg, SYS_shutdown])
            .allow_if(SYS_ioctl, &[Argument::is(1, FIONREAD as c_int)])
            .allow(&[SYS_getsockopt, SYS_setsockopt, SYS_getsockname, SYS_getpeername])
            .allow_if(SYS_ioctl, &[Argument::is(1, FIONBIO as c_int)])
            .allow_if(SYS_socket, &[Argument::is(0, AF_NETLINK), Argument::is(2, NETLINK_ROUTE)])
    }

    /// Where all these conditions hold, an allowed `call` does nothing and returns 0.
    ///
    /// This is for a program that insists on a right which it does not need. The filter reports
    /// "error 0", and the program sees that as the call's result.
    #[must_use]
    pub fn feign_success(mut self, call: c_long, conditions: &[Argument]) -> Self {
        self.feigned.entry(call).or_default().push(conditions.into());
        self
    }

    /// In the order of installation: the allow-list comes last, as it forbids further filters.
    pub(crate) fn compile(&self) -> Result<Vec<BpfProgram>, BackendError> {
        let mut programs = Vec::new();
        if !self.feigned.is_empty() {
            programs.push(program(&self.feigned, SeccompAction::Errno(0), SeccompAction::Allow)?);
        }
        let refuse = SeccompAction::Errno(ENOSYS as u32);
        programs.push(program(&self.allowed, SeccompAction::Allow, refuse)?);
        Ok(programs)
    }
}

fn program(
    calls: &BTreeMap<c_long, Vec<Vec<Argument>>>,
    listed: SeccompAction,
    otherwise: SeccompAction,
) -> Result<BpfProgram, BackendError> {
    let condition = |&Argument { position, mask, value }: &Argument| {
        let (width, compare) = (SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(mask.into()));
        SeccompCondition::new(position, width, compare, value.into())
    };
    let rule = |all: &Vec<Argument>| {
        SeccompRule::new(all.iter().map(condition).collect::<Result<_, _>>()?)
    };
    let rules = calls
        .iter()
        .map(|(&call, any)| Ok((call, any.iter().map(rule).collect::<Result<_, _>>()?)))
        .collect::<Result<_, BackendError>>()?;
    SeccompFilter::new(rules, otherwise, listed, TargetArch::x86_64)?.try_into()
}
