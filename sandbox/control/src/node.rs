//! Control's end of the line to one node.

use std::io;
use std::sync::Arc;

use mamparo_channel::{Kind, Opener, Purpose, Receiver, Stream, receive, send};
use mamparo_protocol::{Answer, Request};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::{Mutex, Semaphore};
use tokio_util::task::AbortOnDropHandle;

use crate::error::{Error, Result};

const MAX_UPLOADS: usize = 4;

#[derive(Clone)]
pub(crate) struct NodeLink {
    opener: Opener,
    driver: Arc<AbortOnDropHandle<io::Result<()>>>,
    /// Held while it is sent an image, as many starts may want the same one.
    pub(crate) deliveries: Arc<Mutex<()>>,
    /// Each disk on its way from there takes tens of MiB of control's memory.
    pub(crate) uploads: Arc<Semaphore>,
}

impl NodeLink {
    pub(crate) async fn over(
        line: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    ) -> io::Result<Self> {
        let (opener, _, driver) = mamparo_channel::connect(line, Kind::Calls).await?;
        let driver = AbortOnDropHandle::new(tokio::spawn(driver)).into();
        Ok(Self {
            opener,
            driver,
            deliveries: Arc::default(),
            uploads: Semaphore::new(MAX_UPLOADS).into(),
        })
    }

    /// Breaks every call that is under way.
    pub(crate) fn cut(&self) {
        self.driver.abort();
    }

    pub(crate) async fn call<R: Request>(&self, request: R) -> Result<R::Reply> {
        let mut stream = self.ask(request).await?;
        stream.sender.finish();
        answer::<R>(&mut stream.receiver).await
    }

    /// For a call that goes on after its answer.
    pub(crate) async fn open<R: Request<Reply = ()>>(&self, request: R) -> Result<Stream> {
        let mut stream = self.ask(request).await?;
        answer::<R>(&mut stream.receiver).await.map(|()| stream)
    }

    /// Its [`answer`] is still to be read.
    pub(crate) async fn ask(&self, request: impl Request) -> Result<Stream> {
        let mut stream = self.opener.open(Purpose::Call).await.map_err(broken)?;
        send(&mut stream.sender, &request.into()).await.map_err(broken)?;
        Ok(stream)
    }
}

pub(crate) async fn answer<R: Request>(from: &mut Receiver) -> Result<R::Reply> {
    Ok(receive::<Answer<R::Reply>>(from).await.map_err(broken)?.0?)
}

/// The upkeep logs a line that is lost, once.
pub(crate) fn broken(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::InvalidData => {
            Error::internal(format_args!("a call to a node broke: {error}"))
        }
        _ => Error::host_unavailable(),
    }
}
