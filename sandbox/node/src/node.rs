use std::path::PathBuf;
use std::sync::Arc;

use mamparo_feedback::{Doing, Problem, Progress, Result, lap};
use mamparo_home::{Home, Staging, Stamp, copy_sparse};
use mamparo_image::{Digest, Image, Kernel, Origin, write_initramfs};
use mamparo_jail::Program;
use mamparo_machine::{Engine, Hardware, Snapshot, System};
use mamparo_wire::setup::Step;
use mamparo_wire::task::Command;
use serde_json::json;
use tokio::net::UnixStream;

use crate::disks::{Disks, share};
use crate::guest::Guest;
use crate::patience::Patience;
use crate::template::{self, Template, Templates};
use crate::{
    EngineChoice, Mode, Network, NetworkPlan, Sandbox, Size, blank_disk, blocking, choose_engine,
    find_agent,
};

/// Run before the template is taken, so that sandboxes share these programs' pages.
const WARM_UP: &[&[&str]] =
    &[&["bash", "-c", "uname; cat /etc/passwd /etc/group; ls"], &["sh", "-c", "python3 -c pass"]];

/// Starts sandboxes on this host.
pub struct Node {
    home: Home,
    templates: Templates,
    engine: Box<dyn Engine>,
    mode: Mode,
    kernel: Kernel,
    agent: PathBuf,
    patience: Patience,
    progress: Arc<dyn Progress>,
}

/// What one template is for.
#[derive(Clone, Copy)]
struct Shape<'a> {
    size: Size,
    /// It is mounted, and its most common programs are in memory.
    image: Option<&'a Image>,
    /// A new writable disk is mounted too, and the container has its root.
    is_assembled: bool,
    drives: usize,
}

impl Node {
    /// Fetches the guest kernel if this host has none yet.
    pub async fn open(
        home: Home,
        choice: EngineChoice,
        progress: Arc<dyn Progress>,
    ) -> Result<Self> {
        let (patience, agent) = (Patience::from_environment()?, find_agent()?);
        let kernel = match Kernel::find(&home.data) {
            Some(kernel) => kernel,
            None => {
                // A host with no engine should hear so before the download.
                choose_engine(choice, &home, None).await?;
                Kernel::ensure(&home.data, &*progress)?
            }
        };
        let (engine, mode) = choose_engine(choice, &home, Some(&kernel)).await?;
        Ok(Self {
            templates: Templates::new(&home.cache)?,
            home,
            engine,
            mode,
            kernel,
            agent,
            patience,
            progress,
        })
    }

    pub fn mode(&self) -> &Mode {
        &self.mode
    }

    pub(crate) fn vmm_version(&self) -> &str {
        self.engine.version()
    }

    /// Restores a template, which it first makes if there is none that works.
    pub async fn start(&self, image: &Image, size: Size, network: NetworkPlan) -> Result<Sandbox> {
        // FRESH-CLONE: a new file, which loses its name below and then goes when its VMM does.
        let staging = self.home.cache.stage()?;
        let disks = Disks::new(staging.create_file(template::DISK)?);
        self.start_on(image, size, &disks, network).await?
    }

    /// The outer error is the host's. The inner one is the guest's failure to use these disks.
    pub(crate) async fn start_on(
        &self,
        image: &Image,
        size: Size,
        disks: &Disks,
        network: NetworkPlan,
    ) -> Result<Result<Sandbox>> {
        size.check()?;
        // NO-HOST-PARSE: no state that a tenant could have shaped is ever loaded, so any image
        // but our own, and any disk that has been used, is mounted only after the restore.
        let own_image = Some(image).filter(|image| image.origin == Origin::Packages);
        let is_assembled = own_image.is_some() && !disks.is_used && disks.drives.is_empty();
        let shape = Shape { size, image: own_image, is_assembled, drives: disks.drives.len() };
        let key = self.template_key(shape)?;

        let found = self.templates.open(key);
        let tried = found.as_ref().map(|template| template.stamps);
        let restored = match found {
            Some(template) => self.restore(template, image, size, disks).await.ok(),
            None => None,
        };
        let (mut guest, egress) = match restored {
            Some(restored) => restored,
            None => {
                let template = self.replace_template(key, tried, shape).await?;
                self.restore(template, image, size, disks).await?
            }
        };
        let network = Network::start(egress, network, self.patience);
        if !is_assembled {
            if let Err(problem) = guest.take(&assemble(image, disks)).await {
                guest.machine.stop().await;
                return Ok(Err(problem));
            }
            lap("mount the disks");
        }
        Sandbox::serve(guest, image, size, network, self.home.cache.clone()).await.map(Ok)
    }

    /// Boots a kernel for this sandbox alone, so that it shares no memory with any other.
    pub async fn boot(&self, image: &Image, size: Size, network: NetworkPlan) -> Result<Sandbox> {
        size.check()?;
        let staging = self.home.cache.stage()?;
        let disks = Disks::new(blank_disk::format(&staging, template::DISK, size.disk_bytes())?);
        let (mut guest, egress) =
            self.boot_guest(disks.hardware(size, &image.disk)?, false).await?;
        let network = Network::start(egress, network, self.patience);
        guest.take(&assemble(image, &disks)).await?;
        Sandbox::serve(guest, image, size, network, self.home.cache.clone()).await
    }

    fn template_key(&self, shape: Shape<'_>) -> Result<Digest> {
        let Shape { size, image, is_assembled, drives } = shape;
        let image =
            image.map(|image| image.disk.metadata().map(|disk| (image.id, Stamp::from(&disk))));
        let ingredients = json!({
            "engine": self.engine.fingerprint(),
            "kernel": Stamp::of(self.kernel.elf()),
            "agent": Stamp::of(&self.agent),
            // Covers our own choices: devices, kernel arguments, modules and set-up steps.
            "program": Stamp::of("/proc/self/exe"),
            "size": size,
            "drives": drives,
            "assembled": is_assembled,
            "image": image.transpose().doing("examine the image")?,
        });
        Ok(Digest::of(ingredients.to_string().as_bytes()))
    }

    async fn restore(
        &self,
        template: Template,
        image: &Image,
        size: Size,
        disks: &Disks,
    ) -> Result<(Guest, UnixStream)> {
        lap("find the template");
        if !disks.is_used {
            let fill = || {
                disks.writable.set_len(0)?;
                copy_sparse(&template.disk, &disks.writable)
            };
            fill().doing("make the sandbox's disk")?;
            lap("make the disk");
        }
        let restoring = self.engine.restore(template.snapshot, disks.hardware(size, &image.disk)?);
        let (mut guest, egress) = Guest::start(restoring, self.patience).await?;
        guest.refresh().await?;
        lap("wake the guest");
        Ok((guest, egress))
    }

    /// Makes the template, unless another process has just put one in place of the one we `tried`.
    async fn replace_template(
        &self,
        key: Digest,
        tried: Option<[Stamp; 3]>,
        shape: Shape<'_>,
    ) -> Result<Template> {
        self.progress.begin("Booting a template, once for this size", None);
        let cache = self.home.cache.clone();
        let _lock = blocking(move || cache.lock("templates", || ())).await?;
        let mut template = self.templates.open(key).filter(|found| Some(found.stamps) != tried);
        if template.is_none() {
            let staging = match self.make_template(shape).await {
                // Now and then a boot is lost to a race between CPUs, and no tenant had a part in it.
                Err(_) if shape.size.cpus > 1 => self.make_template(shape).await?,
                made => made?,
            };
            let templates = self.templates.clone();
            template =
                blocking(move || templates.publish(staging, key).map(|()| templates.open(key)))
                    .await?;
        }
        self.progress.end();
        lap("make the template");
        template.ok_or_else(|| {
            Problem::new(
                "a new template changed under our hands",
                "put MAMPARO_HOME on a local filesystem",
            )
        })
    }

    async fn make_template(&self, shape: Shape<'_>) -> Result<Staging> {
        let Shape { size, image, is_assembled, drives } = shape;
        let (staging, scratch) = (self.home.cache.stage()?, self.home.cache.stage()?);
        let disks = Disks::new(blank_disk::format(&staging, template::DISK, size.disk_bytes())?);
        let mut hardware = Disks::placeholders(size, drives, &scratch)?;
        if let Some(image) = image {
            hardware.image = share(&image.disk)?;
        }
        if is_assembled {
            hardware.writable = share(&disks.writable)?;
        }
        let (mut guest, _egress) = self.boot_guest(hardware, true).await?;
        if let Some(image) = image.filter(|_| is_assembled) {
            guest.take(&assemble(image, &disks)).await?;
        }
        guest.take(&Step::Warm { commands: image.map(warm_up).unwrap_or_default() }).await?;
        let (memory, state) =
            (staging.create_file(template::MEMORY)?, staging.create_file(template::STATE)?);
        guest.save(&Snapshot { memory, state }).await?;
        Ok(staging)
    }

    async fn boot_guest(
        &self,
        hardware: Hardware,
        will_be_saved: bool,
    ) -> Result<(Guest, UnixStream)> {
        let staging = self.home.cache.stage()?;
        write_initramfs(
            staging.create_file("initramfs")?,
            &self.kernel,
            &Program::resolve(&self.agent)?,
        )?;
        let system = System {
            kernel: self.kernel.elf(),
            initramfs: Some(staging.path("initramfs")),
            will_be_saved,
        };
        let (mut guest, egress) =
            Guest::start(self.engine.boot(&system, hardware), self.patience).await?;
        guest.greet().await?;
        guest.refresh().await?;
        Ok((guest, egress))
    }
}

fn assemble(image: &Image, disks: &Disks) -> Step {
    let drives = disks.drives.iter().map(|(_, mount)| mount.clone()).collect();
    Step::Assemble { workdir: image.settings.workdir.clone(), drives }
}

fn warm_up(image: &Image) -> Vec<Command> {
    let command = |argv: &&[&str]| Command {
        argv: argv.iter().map(Into::into).collect(),
        env: image.settings.variables(),
        ..Command::default()
    };
    WARM_UP.iter().map(command).collect()
}
