//! A network with no card: the guest's own kernel ends every connection, and we carry its bytes.
//!
//! ```text
//! a program --DNS--> dns: a made-up address for the name
//!           --TCP--> routes: every address is local --> steer: our listener --> the gateway
//! ```
//!
//! The agent and the container share this network namespace. It is set up before the template is
//! taken, and nothing is sent to the gateway until a program uses the network.

mod dns;
mod egress;
mod names;
mod routes;
mod steer;

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::fd::{AsRawFd, OwnedFd};
use std::sync::Arc;
use std::time::Duration;

use egress::Egress;
use mamparo_channel::{Connection, Stream, receive, relay};
use mamparo_wire::flow::{Request, Visit};
use names::Names;
use rustix::net::{self, AddressFamily, SocketFlags, SocketType, sockopt};
use rustix::thread::UnshareFlags;
use tokio::net::{TcpListener, TcpStream};

use crate::boot::set_sysctl;
use crate::port::Source;
use crate::{Context, checked};

/// Both ranges are ones that the internet does not use (RFC 2544 and RFC 4193).
const OWN_V4: Ipv4Addr = Ipv4Addr::new(198, 18, 0, 1);
const OWN_V6: Ipv6Addr = Ipv6Addr::new(0xfd6d, 0x616d, 0, 0, 0, 0, 0, 1);
pub(crate) const RESOLVER: Ipv4Addr = Ipv4Addr::new(198, 18, 0, 2);
/// Nothing connects to this port. IANA has given it to nobody, so no program will want it.
const LISTENER_PORT: u16 = 4;
/// Finds a program that has closed and gone while its server says nothing.
const KEEPALIVE: Duration = Duration::from_secs(75);
const MAX_UNSENT: i32 = 64 << 10;
struct Network {
    egress: Egress,
    names: Names,
}

pub(crate) async fn start(mut source: Source) -> io::Result<()> {
    make_room_for_buffers()?;
    crate::process::unshare(UnshareFlags::NEWNET)?;
    routes::install().context("adding routes")?;

    let listener = answering_for_any_address(SocketType::STREAM, LISTENER_PORT)?;
    sockopt::set_tcp_nodelay(&listener, true)?;
    sockopt::set_tcp_keepidle(&listener, KEEPALIVE)?;
    sockopt::set_socket_keepalive(&listener, true)?;
    // Bytes that a program is slow to read wait on the host, and not here.
    set_option(&listener, libc::IPPROTO_TCP, libc::TCP_NOTSENT_LOWAT, MAX_UNSENT)?;
    net::listen(&listener, 4096)?;
    steer::connections_to(&listener).context("loading the steering program")?;

    let network = Arc::new(Network { egress: Egress::default(), names: Names::default() });
    tokio::spawn(dns::serve(dns::Socket::open()?, network.clone()));
    tokio::spawn(capture(TcpListener::from_std(listener.into())?, network.clone()));
    // A vsock comes only once the host has its command channel, and needs no waiting for.
    if matches!(source, Source::Serial(_)) {
        network.egress.use_channel(source.next().await?);
    }
    tokio::spawn(async move {
        while let Ok(port) = source.next().await {
            network.egress.use_channel(port);
        }
    });
    Ok(())
}

/// Both ends of every connection are in this kernel, so TCP needs more than its usual tenth.
fn make_room_for_buffers() -> io::Result<()> {
    let pages = memory_bytes() / 4096;
    set_sysctl("net/ipv4/tcp_mem", &format!("{} {} {}", pages / 4, pages / 3, pages / 2))
}

/// Or the allocator would map and unmap memory for each frame of a download.
fn keep_freed_buffers() {
    // SAFETY: these calls only set two thresholds, and the agent has one thread.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 4 << 20);
    }
}

fn memory_bytes() -> u64 {
    let memory = rustix::system::sysinfo();
    memory.totalram * u64::from(memory.mem_unit)
}

fn set_option(socket: &OwnedFd, level: i32, name: i32, value: i32) -> io::Result<()> {
    // SAFETY: the call reads one integer, which outlives it.
    checked(unsafe {
        libc::setsockopt(socket.as_raw_fd(), level, name, (&raw const value).cast(), 4)
    })
}

/// For IPv4 and IPv6 alike.
fn answering_for_any_address(kind: SocketType, port: u16) -> io::Result<OwnedFd> {
    let flags = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
    let socket = net::socket_with(AddressFamily::INET6, kind, flags, None)?;
    set_option(&socket, libc::IPPROTO_IP, libc::IP_TRANSPARENT, 1)?;
    // Each captured connection holds its server's port number, which a program may want too.
    sockopt::set_socket_reuseaddr(&socket, true)?;
    net::bind(&socket, &SocketAddr::from((Ipv6Addr::UNSPECIFIED, port)))?;
    Ok(socket)
}

async fn capture(listener: TcpListener, network: Arc<Network>) {
    loop {
        match listener.accept().await {
            Ok((socket, _)) => drop(tokio::spawn(carry(socket, network.clone()))),
            // Out of memory or of descriptors, until some flows end.
            Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
        }
    }
}

async fn carry(socket: TcpStream, network: Arc<Network>) -> io::Result<()> {
    let wanted = socket.local_addr()?;
    let (address, port) = (wanted.ip().to_canonical(), wanted.port());
    if (address, port) == (RESOLVER.into(), dns::PORT) {
        return dns::serve_connection(socket, &network).await;
    }
    let connection = Connection::new(socket).confirming(is_all_acknowledged);
    let request = match network.names.name_at(address) {
        Some(name) => Request::ToName { name, port },
        None if is_own(address) => return Ok(()),
        None => Request::ToAddress((address, port).into()),
    };
    relay(connection, network.egress.open(&request).await?).await
}

fn is_all_acknowledged(socket: &TcpStream) -> bool {
    let mut waiting: libc::c_int = 0;
    // SAFETY: the call writes one integer, which outlives it. If it fails, that stays 0.
    unsafe { libc::ioctl(socket.as_raw_fd(), libc::TIOCOUTQ, &raw mut waiting) };
    waiting == 0
}

fn is_own(address: IpAddr) -> bool {
    address.is_loopback() || address == OWN_V4 || address == OWN_V6
}

/// Connects a visitor of a published port to the server, wherever in the sandbox that listens.
pub(crate) async fn admit_visitor(mut stream: Stream) -> io::Result<()> {
    let Visit { port } = receive(&mut stream.receiver).await?;
    let places: [IpAddr; 3] =
        [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into(), OWN_V4.into()];
    let socket =
        TcpStream::connect(&places.map(|address| SocketAddr::new(address, port))[..]).await?;
    socket.set_nodelay(true)?;
    relay(Connection::new(socket).confirming(is_all_acknowledged), stream).await
}
