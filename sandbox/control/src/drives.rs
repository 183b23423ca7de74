//! Drives: named disks that outlast sandboxes, each with one writer at a time.

use mamparo_api::{self as api, DriveRequest, MountMode};
use mamparo_protocol::{Attachment, CopyDrive, Fault, Project, now};
use mamparo_wire::setup::DriveMount;

use crate::Control;
use crate::error::{Error, Result, require};
use crate::fleet::local_host;
use crate::quota::Demand;
use crate::sandboxes::{check_name, check_region};
use crate::store::{Batch, Drive, Sandbox, Session, text};

const SIZES: std::ops::RangeInclusive<u64> = 16 << 20..=1 << 40;

impl Control {
    pub(crate) async fn drive(&self, project: &Project, name_or_id: &str) -> Result<Drive> {
        let condition = "project = $1 AND (name = $2 OR id = $2) ORDER BY id = $2";
        let found = self.store.find(condition, &[text(project), text(name_or_id)]).await?;
        found.ok_or_else(|| Error::not_found("drive", name_or_id))
    }

    /// With whether it is new.
    pub(crate) async fn provide_drive(
        &self,
        project: &Project,
        name: &str,
        request: DriveRequest,
    ) -> Result<(Drive, bool)> {
        if let Some(named) = request.project_id.filter(|named| named != project.name()) {
            return Err(Error::foreign("project", &named));
        }
        check_region(&self.settings.region, request.region.as_deref())?;
        let admission = self.store.admit().await?;
        if let Some(drive) = self.drive_named(project, name).await? {
            let size = drive.shown.max_size_bytes;
            let fits = request.max_size_bytes.is_none_or(|wanted| wanted == size);
            require(fits, || {
                format!("that drive exists with a maxSizeBytes of {size}, which cannot change")
            })?;
            return Ok((drive, false));
        }
        let bytes =
            request.max_size_bytes.unwrap_or(u64::from(self.settings.sandbox.drive_gib) << 30);
        require(SIZES.contains(&bytes), || "maxSizeBytes is from 16 MiB to 1 TiB")?;
        let drive = self.new_drive(project, name, bytes)?;
        self.check_drive(&drive).await?;
        admission.commit(Batch::default().save(&drive)).await.map(|()| (drive, true))
    }

    pub(crate) async fn fork_drive(&self, parent: Drive, name: &str) -> Result<Drive> {
        self.require_uncontained(&parent.project).await?;
        let mut drive = self.new_drive(&parent.project, name, parent.shown.max_size_bytes)?;
        drive.shown.root_drive_id =
            parent.shown.root_drive_id.clone().or(Some(parent.shown.id.clone()));
        drive.shown.parent_drive_id = Some(parent.shown.id.clone());
        // One at a time, or copies that are then refused could fill the host's disk.
        let _copying = self.store.lock(format!("drives {}", drive.project)).await?;
        self.check_drive(&drive).await?;
        if self.fleet.is_some() {
            return self.fork_stored_drive(&parent, drive).await;
        }
        self.unnamed_disks.lock().await.insert(drive.id.clone());
        let copy = async {
            let copy = CopyDrive { from: parent.id, to: drive.id.clone() };
            self.contacts.node(&local_host())?.call(copy).await?;
            let admission = self.store.admit().await?;
            self.check_drive(&drive).await?;
            admission.commit(Batch::default().save(&drive)).await
        };
        let copied = copy.await;
        self.unnamed_disks.lock().await.remove(&drive.id);
        copied.map(|()| drive)
    }

    /// An object never changes, so a drive that has no writer shares its own with the fork.
    async fn fork_stored_drive(&self, parent: &Drive, mut drive: Drive) -> Result<Drive> {
        let (project, id) = (&parent.project, parent.id.as_str());
        let (copy, writer) = self.copy_of_written(&self.drive(project, id).await?).await?.unzip();
        let add = async {
            let (admission, mut batch) = (self.store.admit().await?, Batch::default());
            writer.iter().for_each(|writer| self.require_lease(writer, &mut batch));
            copy.iter().for_each(|copy| copy.confirm(&mut batch));
            let disk = copy
                .as_ref()
                .and_then(|it| it.name.parse().ok())
                .or(self.drive(project, id).await?.disk);
            drive.disk = Some(disk.ok_or_else(Fault::empty_drive)?);
            self.check_drive(&drive).await?;
            admission.commit(batch.save(&drive)).await
        };
        let added = add.await;
        self.abandon(copy.iter().collect()).await;
        added.map(|()| drive)
    }

    pub(crate) async fn delete_drive(&self, project: &Project, name_or_id: &str) -> Result<Drive> {
        self.require_uncontained(project).await?;
        let admission = self.store.admit().await?;
        let drive = self.drive(project, name_or_id).await?;
        require_no_writer(&drive)?;
        admission.commit(Batch::default().delete(&drive)).await?;
        self.sweep_is_due.notify_one();
        Ok(drive)
    }

    /// The caller holds the admission until it has committed the batch.
    pub(crate) async fn claim_drives(
        &self,
        sandbox: &Sandbox,
        session: &mut Session,
        batch: &mut Batch,
    ) -> Result<Vec<Attachment>> {
        let mut attachments: Vec<Attachment> = Vec::new();
        for (path, mount) in &sandbox.shown.mounts {
            // A 404 would make a client take the sandbox itself to be gone.
            let mut drive = self.drive(&sandbox.project, &mount.drive).await.map_err(|error| {
                match error.status.is_client_error() {
                    true => Error::invalid(format!(
                        "the drive `{}` is gone; create it, or update the mounts",
                        mount.drive
                    )),
                    false => error,
                }
            })?;
            require(
                attachments.iter().all(|it| it.drive != drive.id),
                || "mounts: one drive is there twice",
            )?;
            let is_read_only = mount.mode == MountMode::Snapshot;
            if !is_read_only {
                require_no_writer(&drive)?;
                drive.set_writer(Some(session), batch);
            }
            session.loans.extend(drive.disk);
            let mount = DriveMount { path: path.clone(), is_read_only };
            attachments.push(Attachment {
                drive: drive.id,
                bytes: drive.shown.max_size_bytes,
                mount,
            });
        }
        Ok(attachments)
    }

    /// Those that it writes to.
    pub(crate) async fn drives_of(&self, session: &Session) -> Result<Vec<Drive>> {
        self.store.all("session_id = $1", &[text(&session.id)]).await
    }

    fn new_drive(&self, project: &Project, name: &str, max_size_bytes: u64) -> Result<Drive> {
        check_name("a drive's name", name)?;
        let (id, time) = (crate::new_id("drive"), now());
        let shown = api::Drive {
            id: id.to_string(),
            name: name.into(),
            project_id: project.name().into(),
            region: self.settings.region.clone(),
            max_size_bytes,
            created_at: time,
            updated_at: time,
            current_session_id: None,
            current_sandbox_name: None,
            parent_drive_id: None,
            root_drive_id: None,
        };
        Ok(Drive { id, project: project.clone(), shown, disk: None })
    }

    async fn drive_named(&self, project: &Project, name: &str) -> Result<Option<Drive>> {
        self.store.find("project = $1 AND name = $2", &[text(project), text(name)]).await
    }

    async fn check_drive(&self, Drive { project, shown, .. }: &Drive) -> Result<()> {
        if self.drive_named(project, &shown.name).await?.is_some() {
            let message =
                format!("a drive named `{}` already exists; choose another name", shown.name);
            return Err(Error::conflict("drive_already_exists", message));
        }
        self.check_quota(project, Demand { disk_bytes: shown.max_size_bytes, ..Demand::default() })
            .await
    }
}

impl Drive {
    pub(crate) fn set_writer(&mut self, session: Option<&Session>, batch: &mut Batch) {
        self.shown.current_session_id = session.map(|it| it.shown.id.clone());
        self.shown.current_sandbox_name = session.map(|it| it.shown.source_sandbox_name.clone());
        self.shown.updated_at = now();
        batch.save(self);
    }
}

fn require_no_writer(Drive { shown, .. }: &Drive) -> Result<()> {
    let Some(writer) = &shown.current_sandbox_name else { return Ok(()) };
    let message =
        format!("the sandbox `{writer}` is writing to the drive `{}`; stop it first", shown.name);
    Err(Error::conflict("drive_attached", message))
}
