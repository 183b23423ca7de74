//! Control's own `main`, inside its jail.

use std::fs::File;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use mamparo_channel::{receive, send};
use mamparo_feedback::{Doing, Problem, Result};
use mamparo_jail::helper::Passed;
use tokio::net::{TcpListener, UnixStream};
use tokio::sync::watch;

use crate::audit::Audit;
use crate::error::Error;
use crate::fleet::{Contacts, Fleet};
use crate::http::{listen, tls_acceptor};
use crate::jail::{Done, INSIDE, KEY, Order, STORE};
use crate::keys::Keys;
use crate::metrics::Metrics;
use crate::node::NodeLink;
use crate::store::Store;
use crate::{Control, FleetAccess, Settings};

const MAX_WORKERS: usize = 8;

pub fn serve() -> ExitCode {
    let workers = std::thread::available_parallelism().map_or(1, usize::from).min(MAX_WORKERS);
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    let runtime =
        builder.worker_threads(workers).max_blocking_threads(MAX_WORKERS).enable_all().build();
    match runtime.doing("start").and_then(|runtime| runtime.block_on(obey(Passed::inherited()))) {
        Ok(()) => ExitCode::SUCCESS,
        Err(problem) => {
            tracing::error!("{}", problem.what());
            ExitCode::FAILURE
        }
    }
}

async fn obey(mut passed: Passed) -> Result<()> {
    let mut next = || passed.next_file().map(OwnedFd::from);
    let stream = |socket: OwnedFd| UnixStream::from_std(socket.into()).doing("take a socket");
    let (mut orders, audit, node) = (stream(next()?)?, stream(next()?)?, stream(next()?)?);
    let listener = TcpListener::from_std(next()?.into()).doing("take the listener")?;
    let Order::Start(settings, certificate, access) =
        receive(&mut orders).await.doing("hear from the node")?
    else {
        return Err(Problem::new("an order came out of turn", "install Mamparo again"));
    };
    let starting = async {
        Ok((
            certificate.map(tls_acceptor).transpose()?,
            start(*settings, access, audit, node).await?,
        ))
    };
    let (tls, control) = match starting.await {
        Ok(started) => started,
        Err(problem) => return report(&mut orders, Err(problem)).await,
    };
    let (renewals, tls) = watch::channel(tls);
    let accepting = tokio::spawn(listen(control.clone(), listener, tls));
    let keeper = control.clone();
    tokio::spawn(async move { keeper.keep_up().await });
    report(&mut orders, Ok(())).await?;
    while let Order::Renew(certificate) = receive(&mut orders).await.doing("hear from the node")? {
        let renewed = tls_acceptor(certificate).map(|tls| drop(renewals.send_replace(Some(tls))));
        report(&mut orders, renewed).await?;
    }
    control.closing.cancel();
    let stopped = control.shut_down().await.map_err(logged);
    let _ = accepting.await;
    report(&mut orders, stopped).await
}

async fn report(orders: &mut UnixStream, outcome: Result<()>) -> Result<()> {
    send(orders, &Done(outcome)).await.doing("answer the node")
}

async fn start(
    settings: Settings,
    access: Option<Box<FleetAccess>>,
    audit: UnixStream,
    own_node: UnixStream,
) -> Result<Arc<Control>> {
    let (store, keys, fleet, contacts) = match access {
        Some(access) => {
            let (store, keys, fleet) = Fleet::join(&access).await?;
            fleet.vault.check().await?;
            (store, keys, Some(fleet), Contacts::default())
        }
        None => {
            let (store, keys) = open_files().await?;
            let node = NodeLink::over(own_node).await.doing("reach the node")?;
            (store, keys, None, Contacts::with_own(node))
        }
    };
    let control = Arc::new(Control {
        settings,
        store,
        keys,
        fleet,
        contacts,
        audit: Audit::new(audit),
        metrics: Metrics::new(),
        turnstiles: Default::default(),
        unnamed_disks: Default::default(),
        sweep_is_due: Default::default(),
        closing: Default::default(),
    });
    control.recover().await.map_err(logged)?;
    Ok(control)
}

/// Makes both if there is neither.
pub(crate) async fn open_files() -> Result<(Store, Keys)> {
    let (store, key) = (Path::new(INSIDE).join(STORE), Path::new(INSIDE).join(KEY));
    let directory = File::open(INSIDE).doing("open control's directory")?;
    directory.lock().doing("lock control's directory")?;
    if !store.exists() && !key.exists() {
        Keys::create(&key).and_then(|()| directory.sync_all()).doing("make the secrets key")?;
    }
    let keys = Keys::read(&key).map_err(|error| {
        Problem::new(format!("could not read serve/control/{KEY}"), "put it back from a backup")
            .because(&error)
    })?;
    let store = Store::open(&store).await.map_err(|error| {
        let next_step = match error {
            sqlx::Error::Migrate(_) => "if a newer Mamparo has used it, upgrade this one",
            _ => "check that its disk has room; if it is damaged, restore a backup",
        };
        Problem::new(format!("could not open serve/control/{STORE}"), next_step).because(&error)
    })?;
    Ok((store, keys))
}

pub(crate) fn logged(error: Error) -> Problem {
    match error.detail.message.rsplit_once("; ") {
        Some((what, next_step)) if error.status.is_client_error() => Problem::new(what, next_step),
        _ => Problem::new(error.detail.message, "see the log above"),
    }
}
