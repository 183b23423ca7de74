//! The agent's side of the egress channel.

use std::io;
use std::sync::{Mutex, PoisonError};

use mamparo_channel::{Kind, Opener, Purpose, Stream, receive, send};
use mamparo_wire::flow::{Lookup, Request};
use tokio::sync::OnceCell;

use crate::port::Port;

/// Silent until its first use, so that a template holds no state of it.
#[derive(Default)]
pub(super) struct Egress {
    port: Mutex<Option<Port>>,
    opener: OnceCell<Opener>,
}

impl Egress {
    pub(super) fn use_channel(&self, port: Port) {
        *self.port.lock().unwrap_or_else(PoisonError::into_inner) = Some(port);
    }

    /// Fails at once if the gateway has gone.
    pub(super) async fn open(&self, request: &Request) -> io::Result<Stream> {
        let opener = self.opener.get_or_try_init(|| self.connect()).await?;
        let mut stream = opener.open(Purpose::Flow).await?;
        send(&mut stream.sender, request).await?;
        Ok(stream)
    }

    pub(super) async fn look_up(&self, name: String) -> Lookup {
        let answer = async {
            let mut stream = self.open(&Request::LookUp { name }).await?;
            stream.sender.finish();
            receive(&mut stream.receiver).await
        };
        answer.await.unwrap_or(Lookup::Failed)
    }

    async fn connect(&self) -> io::Result<Opener> {
        let port = self.port.lock().ok().and_then(|mut port| port.take());
        super::keep_freed_buffers();
        let kind = Kind::OwnEgress { memory_bytes: super::memory_bytes() };
        let (opener, _, driver) =
            mamparo_channel::connect(port.ok_or(io::ErrorKind::NetworkDown)?, kind).await?;
        tokio::spawn(driver);
        Ok(opener)
    }
}
