//! The two channels to the host: named virtio-serial ports under QEMU, vsock under Firecracker.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::Path;
use std::time::Duration;

use mamparo_wire::{
    COMMAND_PORT, COMMAND_VSOCK_PORT, EGRESS_PORT, EGRESS_VSOCK_PORT, VSOCK_VARIABLE,
};
use nix::sys::socket::{VsockAddr, bind};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::net::{self, AddressFamily, SocketFlags, SocketType};
use tokio::io::unix::AsyncFd;
use tokio::io::{BufReader, Interest};

use crate::descriptor::{Descriptor, register};

pub type Port = BufReader<Descriptor>;

/// Where one channel comes from.
pub(crate) enum Source {
    /// It is opened once, and lasts through a snapshot.
    Serial(Option<&'static str>),
    /// A snapshot ends the connection and keeps the listener, so the host connects again. It also
    /// does so after a try that took too long, so only its latest connection counts.
    Vsock(AsyncFd<OwnedFd>),
}

/// Of the command channel, and of the egress channel.
pub(crate) fn sources() -> io::Result<[Source; 2]> {
    if std::env::var_os(VSOCK_VARIABLE).is_none() {
        return Ok([COMMAND_PORT, EGRESS_PORT].map(|name| Source::Serial(Some(name))));
    }
    Ok([Source::Vsock(listen(COMMAND_VSOCK_PORT)?), Source::Vsock(listen(EGRESS_VSOCK_PORT)?)])
}

impl Source {
    /// It may wait for ever: the host has the time limit.
    pub(crate) async fn next(&mut self) -> io::Result<Port> {
        let port = match self {
            Self::Serial(name) => match name.take() {
                Some(name) => open_serial(name).await,
                None => std::future::pending().await,
            },
            Self::Vsock(listener) => accept(listener).await?,
        };
        Ok(BufReader::with_capacity(128 << 10, Descriptor::new(port)?))
    }
}

fn listen(port: u32) -> io::Result<AsyncFd<OwnedFd>> {
    let flags = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
    let listener = net::socket_with(AddressFamily::VSOCK, SocketType::STREAM, flags, None)?;
    bind(listener.as_raw_fd(), &VsockAddr::new(libc::VMADDR_CID_ANY, port))?;
    net::listen(&listener, 16)?;
    register(listener)
}

async fn accept(listener: &AsyncFd<OwnedFd>) -> io::Result<OwnedFd> {
    listener
        .async_io(Interest::READABLE, |listener| {
            Ok(net::accept_with(listener, SocketFlags::CLOEXEC)?)
        })
        .await
}

/// The device, its name and word of the host's end arrive one after the other, perhaps on another
/// CPU. Until that word the port reads as closed, which its reader would take for its end.
async fn open_serial(name: &str) -> OwnedFd {
    let device = until(|| try_open(name)).await;
    until(|| is_connected(&device).then_some(())).await;
    device.into()
}

async fn until<T>(attempt: impl Fn() -> Option<T>) -> T {
    loop {
        match attempt() {
            Some(value) => return value,
            None => tokio::time::sleep(Duration::from_millis(5)).await,
        }
    }
}

fn is_connected(device: &File) -> bool {
    let mut watched = [PollFd::new(device, PollFlags::empty())];
    poll(&mut watched, Some(&Timespec::default())).is_ok()
        && !watched[0].revents().contains(PollFlags::HUP)
}

fn try_open(name: &str) -> Option<File> {
    let port = fs::read_dir("/sys/class/virtio-ports").ok()?.flatten().find(|port| {
        fs::read_to_string(port.path().join("name")).is_ok_and(|found| found.trim_end() == name)
    })?;
    File::options().read(true).write(true).open(Path::new("/dev").join(port.file_name())).ok()
}
