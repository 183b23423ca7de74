//! `mamparo fleet image` and `adopt`, which fill the fleet's stores from a home on this machine.
//!
//! They take a control's configuration and no token, so that a stolen token cannot replace an image.

use clap::{Args, Subcommand};
use mamparo_control::{Clerk, Desk, Directory, Receipt, Seat};
use mamparo_feedback::{Doing, Problem, Result};
use mamparo_home::Home;
use mamparo_image::{ImageName, Images};
use mamparo_node::service::Depot;
use mamparo_protocol::Id;
use tokio::net::UnixStream;

use crate::options::image_name;
use crate::screen::{Screen, print_table, say};
use crate::serve::{SeatOption, State};

#[derive(Args)]
pub(super) struct Image {
    #[command(flatten)]
    seat: SeatOption,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Give the fleet an image from `mamparo image list`, under the same name
    Push {
        #[arg(value_parser = image_name, default_value = "default")]
        name: ImageName,
    },
    /// List the fleet's images
    List,
    /// Remove a name; snapshots keep the image beneath them
    Remove {
        #[arg(value_parser = image_name)]
        name: ImageName,
    },
}

#[derive(Args)]
#[command(after_help = "Stop that server first. Its files are left as they are.")]
pub(super) struct Adopt {
    #[command(flatten)]
    seat: SeatOption,
    /// The name by which the fleet's ledger will know that host
    #[arg(long = "as", value_name = "HOST")]
    name: Id,
}

impl Image {
    pub(super) async fn execute(self) -> Result<()> {
        let seat = self.seat.open()?;
        let Receipt { images, .. } = match self.command {
            Command::Push { name } => {
                let home = Home::locate()?.prepare()?;
                if name.to_string() == ImageName::default_image().to_string() {
                    mamparo_image::ensure_default_image(&Images::new(&home.data)?, &Screen)?;
                }
                run_beside(Clerk::PushImage(name.to_string()), seat, &home, None).await?
            }
            Command::List => Clerk::ListImages.run(&seat, Desk::default())?,
            Command::Remove { name } => {
                Clerk::RemoveImage(name.to_string()).run(&seat, Desk::default())?
            }
        };
        print_table(["NAME", "ID"], images.into_iter().map(|(name, id)| [name, id]))
    }
}

impl Adopt {
    pub(super) async fn execute(self) -> Result<()> {
        let (seat, state) = (self.seat.open()?, State::open()?);
        if !state.control.has_store() {
            let what = format!("no server has used {}", state.home.data.root().display());
            return Err(Problem::new(what, "set MAMPARO_HOME as that server has it"));
        }
        let _no_server = state.claim()?;
        let receipt =
            run_beside(Clerk::Adopt(self.name), seat, &state.home, Some(state.control)).await?;
        let counts =
            Vec::from_iter(receipt.counts.iter().map(|(kind, count)| format!("{kind}: {count}")));
        say(format_args!("the fleet has adopted its {}", counts.join(", ")));
        Ok(())
    }
}

/// The clerk is in a jail, and reads the home's disks through a depot.
async fn run_beside(
    clerk: Clerk,
    seat: Seat,
    home: &Home,
    source: Option<Directory>,
) -> Result<Receipt> {
    let (ours, theirs) = UnixStream::pair().doing("make a socket")?;
    let depot = Some(theirs.into_std().doing("make a socket")?.into());
    tokio::spawn(Depot::new(&home.data)?.serve(ours));
    let run = move || clerk.run(&seat, Desk { source: source.as_ref(), depot, destination: None });
    tokio::task::spawn_blocking(run).await.doing("finish a background job")?
}
