//! `mamparo serve`. On a single host this process is the node, and starts control in a jail. In a
//! fleet it does one or the other.

mod config;
mod listener;
mod membership;
mod signals;
mod state;

use std::net::{SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use config::Config;
use mamparo_control::{ControlProcess, Lines, Seat, Settings};
use mamparo_feedback::{Doing, Problem, Result};
use mamparo_home::Home;
use mamparo_image::{ImageName, Images};
use mamparo_link::Door;
use mamparo_machine::EngineKind;
use mamparo_node::Node;
use mamparo_node::service::{AuditLog, Service, Terms};
pub(crate) use membership::SeatOption;
use signals::{Asked, Signals};
pub(crate) use state::State;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::fleet::identity;
use crate::network::allow_many_files;
use crate::options::EngineOption;
use crate::screen::{Screen, print_json};

#[derive(Args)]
#[command(
    after_help = "Then, for each project:\n  mamparo token create --team TEAM --project PROJECT"
)]
pub(crate) struct Serve {
    /// A TOML file; docs/serve.md lists its settings
    #[arg(long, value_name = "FILE", env = "MAMPARO_CONFIG")]
    config: Option<PathBuf>,
    /// The address and port to listen on [default: 127.0.0.1:7700]
    #[arg(long, value_name = "ADDR")]
    listen: Option<SocketAddr>,
    /// Serve even without KVM, where the jail around QEMU is the only wall
    #[arg(long)]
    allow_emulation: bool,
    #[command(flatten)]
    engine: EngineOption,
    /// Log how long each phase of every start took
    #[arg(long)]
    timings: bool,
    /// Check the configuration, and exit
    #[arg(long)]
    check: bool,
    /// Print the API's OpenAPI document, and exit
    #[arg(long, conflicts_with = "check")]
    openapi: bool,
}

/// One JSON object to a line, on stderr.
pub(crate) fn start_logging() {
    let lines = tracing_subscriber::fmt::layer()
        .json()
        .flatten_event(true)
        .with_current_span(false)
        .with_span_list(false);
    let ours = Targets::new().with_target("mamparo", Level::INFO).with_default(Level::ERROR);
    tracing_subscriber::registry().with(lines.with_writer(std::io::stderr)).with(ours).init();
}

impl Serve {
    pub(crate) async fn execute(self) -> Result<()> {
        if self.openapi {
            return print_json(&mamparo_control::openapi());
        }
        let mut config = Config::read(self.config.as_deref())?;
        config.listen = self.listen.unwrap_or(config.listen);
        config.check()?;
        let (terms, _) = (config.terms(self.timings)?, config.certificate()?);
        let fleet = config.fleet.as_ref().map(membership::FleetTable::seat).transpose()?;
        let door = config.node.as_ref().map(|node| identity::read(&node.identity)).transpose()?;
        if self.check {
            return Ok(());
        }
        start_logging();
        allow_many_files();
        let state = if door.is_some() { State::open_for_node()? } else { State::open()? };
        let _only_one = state.claim()?;
        let (listener, audit) = (listener::bind(config.listen)?, AuditLog::open(&state.home.data)?);
        let outcome = match (fleet, door) {
            (Some(seat), _) => run_control(&seat, &config, listener, &audit, None).await,
            (None, door) => {
                let service = self.open_service(&config, &state.home, &audit, terms).await?;
                let outcome = match door {
                    Some(door) => run_node(&service, listener, door).await,
                    None => {
                        provide_images(&Images::new(&state.home.data)?, &config.settings(0))?;
                        let seat = Seat::Alone(state.control);
                        run_control(&seat, &config, listener, &audit, Some(&service)).await
                    }
                };
                service.stop_all().await;
                outcome
            }
        };
        audit.flush().await;
        outcome
    }

    async fn open_service(
        &self,
        config: &Config,
        home: &Home,
        audit: &AuditLog,
        terms: Terms,
    ) -> Result<Arc<Service>> {
        let node = Node::open(home.clone(), self.engine.choice(), Arc::new(Screen)).await?;
        if node.mode().engine == EngineKind::QemuEmulated
            && !(self.allow_emulation || config.allow_emulation)
        {
            let what = "this host would run sandboxes by emulation, which is no security boundary";
            return Err(Problem::new(
                what,
                "see `mamparo doctor`; or, for tenants whom you trust, add --allow-emulation",
            ));
        }
        // SAY-THE-MODE
        tracing::info!(engine = node.mode().engine.description(), jail = %node.mode().confinement, "starting");
        if node.mode().lacks_aslr() {
            tracing::warn!("by MAMPARO_EMULATED_ASLR, guests' programs have fixed addresses");
        }
        if !node.mode().confinement.uid_per_sandbox {
            tracing::warn!(
                "without root, jails share one uid, so only one team at a time may run sandboxes"
            );
        }
        Service::new(node, home, audit.clone(), terms)
    }
}

/// `own_node` is a single host's.
async fn run_control(
    seat: &Seat,
    config: &Config,
    listener: TcpListener,
    audit: &AuditLog,
    own_node: Option<&Arc<Service>>,
) -> Result<()> {
    let address = listener.local_addr().doing("find the listener's port")?;
    let (mut control, Lines { audit: entries, calls }) = ControlProcess::spawn(seat, listener)?;
    let auditing = tokio::spawn(audit.clone().take_from(entries));
    own_node.map(|service| tokio::spawn(service.clone().serve(calls)));
    let keep_pool = async {
        match own_node {
            Some(service) => service.keep_pool().await,
            None => std::future::pending().await,
        }
    };
    let outcome = async {
        control.start(seat, config.settings(address.port()), config.certificate()?).await?;
        tokio::select! {
            outcome = supervise(&mut control, config, address) => outcome?,
            () = keep_pool => {}
        }
        tracing::info!(
            "{}",
            if own_node.is_some() { "stopping every session" } else { "stopping" }
        );
        control.stop().await
    };
    let outcome = outcome.await;
    drop(control);
    let _ = auditing.await;
    outcome
}

async fn run_node(service: &Arc<Service>, listener: TcpListener, door: Door) -> Result<()> {
    let address = listener.local_addr().doing("find the listener's port")?;
    let listener = tokio::net::TcpListener::from_std(listener).doing("take the listener")?;
    let mut signals = Signals::catch()?;
    tracing::info!(%address, "listening");
    let leave = async {
        tokio::select! {
            () = signals.stop() => {}
            () = service.keep_pool() => {}
        }
        tracing::info!("waiting until every session is saved; a second signal ends them at once");
        tokio::select! {
            () = service.leave() => {}
            () = signals.stop() => {}
        }
    };
    tokio::select! {
        () = leave => Ok(()),
        served = service.serve_fleet(listener, door) => served,
    }
}

fn provide_images(images: &Images, settings: &Settings) -> Result<()> {
    mamparo_image::ensure_default_image(images, &Screen)?;
    let of_projects = settings.projects.values().flat_map(|project| project.images.values());
    for local in settings.images.values().chain(of_projects) {
        if local.parse::<ImageName>().ok().and_then(|name| images.get(&name).ok()?).is_none() {
            tracing::warn!(
                image = local,
                "the configuration names an image that this host lacks; see `mamparo image list`"
            );
        }
    }
    Ok(())
}

/// Returns when the server is asked to stop.
async fn supervise(
    control: &mut ControlProcess,
    config: &Config,
    address: SocketAddr,
) -> Result<()> {
    let mut signals = Signals::catch()?;
    let scheme = if config.tls.is_some() { "https" } else { "http" };
    tracing::info!(url = format!("{scheme}://{address}"), "listening");
    loop {
        tokio::select! {
            asked = signals.next() => match asked {
                Asked::ToStop => break,
                Asked::ToRenew => match renew(control, config).await {
                    Ok(()) => tracing::info!("read the certificate again"),
                    Err(problem) => tracing::error!(problem = problem.what(), "kept the old certificate"),
                },
            },
            status = control.wait() => {
                return Err(Problem::new(format!("the control process ended ({status})"), "start the server again; no snapshot is lost"));
            }
        }
    }
    Ok(())
}

async fn renew(control: &mut ControlProcess, config: &Config) -> Result<()> {
    match config.certificate()? {
        Some(certificate) => control.renew(certificate).await,
        None => Ok(()),
    }
}
