//! `advisory hosts`.

use std::slice;

use clap::Args;
use mamparo_operations::advisory::Reach;

use crate::commands::{Day, Format};
use crate::input::Input;
use crate::output;
use crate::render::page::printable;
use crate::stop::Result;

const AFTER_HELP: &str = "For example:
  mamparo fleet describe >fleet.yaml && mamparo-studio import fleet.yaml
  mamparo fleet drain $(mamparo-studio advisory hosts CVE-2026-99999)";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Hosts {
    #[arg(value_name = "ADVISORY")]
    id: String,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    day: Day,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Hosts {
    /// Standard output has the names alone, and standard error the reasons.
    pub(crate) fn execute(self) -> Result<()> {
        self.input.load_for(slice::from_ref(&self.id), |loaded| {
            let reach = Reach::of(&loaded, &self.id, self.day.as_of)?;
            if let Format::Json = self.format {
                return output::print_json(&reach);
            }
            for host in &reach.hosts {
                let line = format!("{}: {}. {}", host.name, host.reached, host.reason);
                anstream::eprintln!("{}", printable(&line));
            }
            let names = reach.to_drain.iter().map(|name| format!("{}\n", printable(name)));
            output::print(&String::from_iter(names))
        })
    }
}
