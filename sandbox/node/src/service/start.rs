//! Starting a session: first all that any tenant's would need, and then what makes it one tenant's.
//! The pool does the first half ahead of time.

use std::fs::File;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use mamparo_feedback::{Doing, Problem, Result, lap, timed};
use mamparo_gateway::Record;
use mamparo_home::Staging;
use mamparo_image::{Digest, Image};
use mamparo_policy::Policy;
use mamparo_protocol::{
    Attachment, AuditFile, Fault, FaultKind, Id, Origin, Plan, Project, Start, Started,
};
use mamparo_wire::setup::DriveMount;
use serde::Serialize;
use tokio::sync::mpsc;

use super::capacity::Memory;
use super::restraint::contained;
use super::session::{Holdings, Meters, Session};
use super::shelf::{DISK, Held, copy_into};
use super::{Outcome, Service, host_fault};
use crate::disks::{Disks, share};
use crate::{NetworkPlan, Notice, Sandbox, Size, blocking};

/// A running sandbox whose network allows nothing, and whose disk goes when this is dropped.
pub(super) struct Prepared {
    pub(super) sandbox: Sandbox,
    pub(super) image: Image,
    staging: Staging,
    notices: mpsc::Receiver<Notice>,
}

/// A session's drives, by slot.
#[derive(Default)]
struct Drives {
    mounts: Vec<(File, DriveMount)>,
    /// Those that it writes to.
    held: Vec<Option<(Id, Held)>>,
    /// The others are copies, which need their names until the VMM has started.
    copies: Vec<Staging>,
}

#[derive(Serialize)]
struct SessionRecord<'a> {
    session: &'a Id,
    #[serde(flatten)]
    record: Box<Record>,
}

impl Prepared {
    pub(super) fn is_well(&self) -> bool {
        self.sandbox.failure().is_none() && self.sandbox.network().is_open()
    }

    /// So that little is left to write when the disk is shelved.
    pub(super) async fn write_out(&self) -> Result<()> {
        let root = self.staging.root().to_owned();
        blocking(move || mamparo_home::sync_tree(&root).doing("write a sandbox's disk")).await
    }
}

impl Service {
    pub(super) async fn start(
        self: &Arc<Self>,
        Start { session, term, plan }: Start,
    ) -> Outcome<Started> {
        let (started, timings) = timed(self.start_session(&session, term, *plan)).await;
        if self.terms.logs_timings {
            tracing::info!(%session, phases = timings.summary(), "timings");
        }
        started
    }

    async fn start_session(self: &Arc<Self>, id: &Id, term: i64, plan: Plan) -> Outcome<Started> {
        let Plan { project, origin, vcpus, memory_mib, disk_gib, workdir, drives, policy } = plan;
        self.lease.require(term)?;
        self.require_free(&project)?;
        if self.is_leaving.load(Relaxed) {
            return Err(FaultKind::Unavailable.because("the host is shutting down; try again soon"));
        }
        if self.capacity.memory() == Memory::Short {
            self.give_up_pool().await;
        }
        let _reservation = self.capacity.reserve(&project, vcpus, memory_mib)?;
        let disk_mib_per_second = self.terms.disk_mib_per_second;
        let size = Size { cpus: vcpus, memory_mib, disk_gib, disk_mib_per_second };
        let image = self.image_for(&origin).await?;
        let Drives { mounts, held: drives, copies: _copies } = self.open_drives(drives).await?;
        lap("admit it");

        self.pool.note_team(&project);
        let spare = match &origin {
            Origin::Image(name) if mounts.is_empty() => {
                name.parse().ok().and_then(|name| self.pool.take(&name, image.id, size))
            }
            _ => None,
        };
        let is_from_pool = spare.is_some();
        let Prepared { sandbox, image, staging, notices } = match spare {
            Some(spare) => spare,
            None => {
                if let (Origin::Image(_), digest) = (&origin, image.id) {
                    // Or importing another under its name meanwhile would remove it.
                    self.depot.aside(move |depot| depot.pin(digest)).await?;
                }
                self.prepare(image, &origin, size, mounts).await?
            }
        };
        let idle_cpu = sandbox.cpu_time().filter(|_| is_from_pool).unwrap_or_default();
        let meters = Arc::new(Meters::since(idle_cpu));
        self.keep_records(notices, &project, id, &meters);

        let own = image.settings.workdir.map(|it| format!("/{}", it.trim_start_matches('/')));
        let workdir = workdir.or(own).unwrap_or_else(|| "/".into());
        let (service, disk) = (self.clone(), id.clone());
        let (root, opened, furnished) = tokio::join!(
            blocking(move || Ok(service.shelve(staging, &disk, image.id))),
            self.open_network(&sandbox, &project, policy),
            sandbox.welcome(&workdir),
        );
        lap("hand it over");
        let handed_over = root
            .map_err(host_fault)
            .flatten()
            .and_then(|root| Ok((root, opened.and(furnished).map_err(host_fault)?)));
        if handed_over.is_err() {
            // Before the drives are let go, as it has them mounted.
            sandbox.stop().await;
        }
        let (root, furnished) = handed_over?;
        // A tenant who has spoilt the directory must still be able to resume.
        if let Err(problem) = furnished {
            tracing::warn!(session = %id, problem = problem.what(), "a guest is not fully prepared");
        }
        let holdings = Holdings { root, drives, _reservation };
        let session = Session::new(sandbox, (project, term), memory_mib, holdings, meters);
        if let Err(session) = self.add(id, session) {
            session.sandbox.stop().await;
            return Err(contained());
        }
        Ok(Started { image_digest: image.id.to_string(), workdir, is_from_pool })
    }

    /// Also checks that the host has room for a disk from this origin.
    pub(super) async fn image_for(self: &Arc<Self>, origin: &Origin) -> Outcome<Image> {
        let (service, origin) = (self.clone(), origin.clone());
        let find = move || match &origin {
            Origin::Image(name) => {
                let image =
                    name.parse().ok().map(|name| service.depot.images.get(&name)).transpose()?;
                Ok((image.flatten(), 0))
            }
            Origin::Disk(source) | Origin::Delivered(source) => {
                let image = service
                    .depot
                    .shelf
                    .image_of(source)?
                    .map(|it| service.depot.pin(it))
                    .transpose()?;
                // One that was delivered is not copied.
                let copied =
                    service.depot.shelf.bytes(source).filter(|_| matches!(origin, Origin::Disk(_)));
                Ok((image.flatten(), copied.unwrap_or(0)))
            }
        };
        let (image, disk_bytes) = blocking(find).await.map_err(host_fault)?;
        self.capacity.require_disk(disk_bytes)?;
        image.ok_or_else(missing)
    }

    async fn open_drives(&self, attachments: Vec<Attachment>) -> Outcome<Drives> {
        let mut drives = Drives::default();
        for attachment in attachments {
            let (file, held) = if attachment.mount.is_read_only {
                let (staging, file) = self.copy_of_drive(&attachment).await?;
                drives.copies.push(staging);
                (file, None)
            } else {
                let held = self.hold_drive(&attachment).await?;
                (share(&held.file).map_err(host_fault)?, Some((attachment.drive, held)))
            };
            drives.held.push(held);
            drives.mounts.push((file, attachment.mount));
        }
        Ok(drives)
    }

    pub(super) async fn prepare(
        &self,
        image: Image,
        origin: &Origin,
        size: Size,
        drives: Vec<(File, DriveMount)>,
    ) -> Outcome<Prepared> {
        let (shelf, digest, source) = (self.depot.shelf.clone(), image.id, origin.clone());
        let stage = move || {
            let staging = shelf.stage(Some(digest))?;
            let disk = match &source {
                Origin::Disk(source) => copy_into(&staging, &shelf.open(source)?)?,
                Origin::Delivered(source) => shelf.move_into(&staging, source)?,
                Origin::Image(_) => staging.create_file(DISK)?,
            };
            Ok((staging, disk))
        };
        let (staging, disk) = blocking(stage).await.map_err(host_fault)?;
        lap("stage the disk");

        let is_used = !matches!(origin, Origin::Image(_));
        let disks = Disks { writable: disk, is_used, drives };
        let (settings, (sender, notices)) = (self.terms.network.clone(), mpsc::channel(64));
        let network =
            NetworkPlan { settings, policy: Policy::default(), notices: sender, is_eager: true };
        let started =
            self.node.start_on(&image, size, &disks, network).await.map_err(host_fault)?;
        let mut sandbox = started.map_err(|it: Problem| FaultKind::Invalid.because(it.what()))?;
        // A policy may gain rules at any time, when programs have long read their trust store.
        // A tenant who has spoilt that store must still be able to resume.
        if let Err(problem) = sandbox.trust_gateway(&self.terms.authorities).await {
            tracing::warn!(problem = problem.what(), "a guest is not fully prepared");
        }
        Ok(Prepared { sandbox, image, staging, notices })
    }

    /// From here on, what a crash leaves of this disk becomes a snapshot.
    fn shelve(&self, staging: Staging, id: &Id, image: Digest) -> Outcome<Held> {
        let root =
            self.depot.shelf.publish(staging, id).and_then(|()| self.depot.shelf.hold_to_write(id));
        let root = root.map_err(host_fault)?;
        // After the disk, which is what keeps the pin from being swept away.
        self.depot.pin(image).map_err(host_fault)?.map(|_| root).ok_or_else(missing)
    }

    async fn open_network(
        &self,
        sandbox: &Sandbox,
        project: &Project,
        policy: Policy,
    ) -> Result<()> {
        if let Some(ranges) = self.terms.opened.get(project).filter(|it| !it.is_empty()) {
            sandbox.network().open_ranges(ranges.clone()).await?;
        }
        sandbox.network().replace_policy(policy).await
    }

    fn keep_records(
        &self,
        mut notices: mpsc::Receiver<Notice>,
        project: &Project,
        id: &Id,
        meters: &Arc<Meters>,
    ) {
        let (audit, project, session, meters) =
            (self.audit.clone(), project.clone(), id.clone(), meters.clone());
        tokio::spawn(async move {
            while let Some(notice) = notices.recv().await {
                match notice {
                    Notice::Record(record) => {
                        meters.count(&record);
                        let record = SessionRecord { session: &session, record };
                        audit.write(&AuditFile::Project(project.clone()), &record).await;
                    }
                    Notice::Closed(problem) => tracing::warn!(%session, "{}", problem.what()),
                }
            }
        });
    }
}

fn missing() -> Fault {
    FaultKind::NotFound.because("the host lacks that image or snapshot; tell its operator")
}
