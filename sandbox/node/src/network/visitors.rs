//! Connections to a sandbox's published ports. The node passes their bytes on, and reads none.

use std::io;
use std::net::IpAddr;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use mamparo_channel::{Connection, Opener, Purpose, Stream, relay, send};
use mamparo_gateway::{Admission, Event, Limits, Record, Verdict};
use mamparo_wire::flow::Visit;
use tokio::net::TcpListener;
use tokio::sync::{Notify, mpsc};
use tokio_util::sync::CancellationToken;

use super::Notice;

pub(super) struct Visitors {
    commands: OnceLock<Opener>,
    /// Apart from the gateway's, so that visitors cannot use up the sandbox's own flows.
    admission: Admission,
    notices: mpsc::Sender<Notice>,
    count: AtomicU64,
    closed: CancellationToken,
    cut: Notify,
}

impl Visitors {
    pub(super) fn new(limits: Limits, notices: mpsc::Sender<Notice>) -> Self {
        let (count, closed) = (AtomicU64::new(0), CancellationToken::new());
        Self {
            commands: OnceLock::new(),
            admission: Admission::new(limits),
            notices,
            count,
            closed,
            cut: Notify::new(),
        }
    }

    pub(super) fn use_channel(&self, commands: Opener) {
        self.commands.get_or_init(|| commands);
    }

    pub(super) async fn receive(self: Arc<Self>, listener: TcpListener, port: u16) {
        while let Some(accepted) = self.closed.run_until_cancelled(listener.accept()).await {
            match accepted {
                Ok((socket, from)) => {
                    let _ = socket.set_nodelay(true);
                    let (visitors, connection) = (self.clone(), Connection::new(socket));
                    let carry = |guest| relay(connection, guest);
                    tokio::spawn(async move { visitors.show_in(from.ip(), port, carry).await });
                }
                // Out of descriptors, until some visitors leave.
                Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
            }
        }
    }

    /// Those who are here now.
    pub(super) fn cut(&self) {
        self.cut.notify_waiters();
    }

    pub(super) async fn drain(&self) {
        self.admission.drain().await;
    }

    /// Returns once the last of them has been recorded.
    pub(super) async fn turn_away(&self) {
        self.closed.cancel();
        self.drain().await;
    }

    pub(super) async fn show_in<F: Future<Output = io::Result<()>>>(
        &self,
        from: IpAddr,
        port: u16,
        carry: impl FnOnce(Stream) -> F,
    ) {
        let cut = self.cut.notified();
        let flow = Some(self.count.fetch_add(1, Ordering::Relaxed) + 1);
        let visit = Record {
            event: Event::Visit,
            flow,
            address: Some(from),
            port: Some(port),
            ..Record::default()
        };
        let _place = match self.admission.admit() {
            Ok(place) => place,
            Err(Some(denial)) => {
                self.record(visit.denied(denial)).await;
                return;
            }
            Err(None) => return,
        };
        let visit = Record { rule: Some("publish".into()), ..visit };
        if !self.record(visit.clone()).await {
            return;
        }

        let mut traffic = None;
        let carried = self.closed.run_until_cancelled(async {
            let commands = self.commands.get().ok_or(io::ErrorKind::NotConnected)?;
            let mut stream = commands.open(Purpose::Flow).await?;
            send(&mut stream.sender, &Visit { port }).await?;
            traffic = Some(self.admission.meter(&mut stream));
            carry(stream).await
        });
        let verdict = tokio::select! {
            biased;
            () = cut => Verdict::Cut,
            carried = carried => match carried {
                Some(Ok(())) => Verdict::Closed,
                Some(Err(_)) => Verdict::Reset,
                None => Verdict::Stopped,
            },
        };
        let traffic = traffic.unwrap_or_default();
        let (bytes_sent, bytes_received) = (Some(traffic.received()), Some(traffic.sent()));
        self.record(Record {
            event: Event::VisitEnd,
            verdict,
            bytes_sent,
            bytes_received,
            ..visit
        })
        .await;
    }

    /// Returns whether anyone is still keeping records.
    async fn record(&self, record: Record) -> bool {
        self.notices.send(Notice::Record(record.into())).await.is_ok()
    }
}
