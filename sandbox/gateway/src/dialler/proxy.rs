//! A tunnel through the operator's proxy.
//!
//! The dialler asks for it, because whoever holds a bare socket to the proxy can go anywhere.

use std::io;
use std::net::SocketAddr;

use mamparo_policy::{Approval, ApprovedAddress};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::connect;
use super::resolver::Resolver;
use crate::Proxy;
use crate::record::Trouble;

const MAX_HEAD: usize = 16 << 10;
const REMEDY: &str = "check --upstream-proxy, its login, and the proxy's own rules";

pub(super) enum Target<'a> {
    Name(&'a Approval<'a>),
    Address(ApprovedAddress),
}

impl Proxy {
    pub(super) async fn tunnel(
        &self,
        resolver: &Resolver,
        target: Target<'_>,
    ) -> Result<TcpStream, Trouble> {
        let target = match target {
            Target::Name(approval) => approval.destination().to_string(),
            Target::Address(address) => address.get().to_string(),
        };
        let tunnel = async {
            let addresses = resolver
                .addresses_of_proxy(self)
                .await
                .map_err(|_| io::Error::other("its name did not resolve"))?;
            let addresses = addresses
                .into_iter()
                .map(|address| SocketAddr::new(address, self.destination.port));
            let (mut socket, _) = connect::first_of(addresses).await?;
            let login =
                self.authorization.iter().map(|login| format!("Proxy-Authorization: {login}\r\n"));
            let request = format!(
                "CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n{}\r\n",
                login.collect::<String>()
            );
            socket.write_all(request.as_bytes()).await?;
            match read_status(&mut socket).await? {
                200..300 => Ok(socket),
                status => Err(io::Error::other(format!("it answered {status}"))),
            }
        };
        let tunnel = tokio::time::timeout(connect::TIME_LIMIT, tunnel).await;
        tunnel.unwrap_or(Err(io::ErrorKind::TimedOut.into())).map_err(|error| {
            Trouble::failed(
                format_args!("the proxy {} gave no tunnel: {error}", self.destination),
                REMEDY,
            )
        })
    }
}

/// Reads not a byte past the head: a server that speaks first may be right behind it.
pub(crate) async fn read_status(socket: &mut (impl AsyncRead + Unpin)) -> io::Result<u16> {
    let mut head = Vec::new();
    while !head.ends_with(b"\n\r\n") && !head.ends_with(b"\n\n") && head.len() < MAX_HEAD {
        head.push(socket.read_u8().await?);
    }
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut response = httparse::Response::new(&mut headers);
    let is_whole = response.parse(&head).is_ok_and(|parsed| parsed.is_complete());
    response.code.filter(|_| is_whole).ok_or_else(|| io::Error::other("its answer is not HTTP"))
}
