//! From an image's name to a running sandbox, for `run`, `image build` and `setup`.

use std::sync::Arc;

use mamparo_feedback::{Problem, Result, lap, printable};
use mamparo_home::{Home, read_json};
use mamparo_image::{Image, ImageName, Images, Transport};
use mamparo_node::{Mode, Node, Sandbox};

use crate::network::{NetworkOptions, Networking};
use crate::options::{EngineOption, SandboxOptions};
use crate::screen::{Screen, say};

const ANNOUNCED_MODE: &str = "announced-mode.json";

pub(crate) async fn open_node(home: &Home, engine: EngineOption, verbose: bool) -> Result<Node> {
    let node = Node::open(home.clone(), engine.choice(), Arc::new(Screen)).await?;
    announce(node.mode(), home, verbose);
    Ok(node)
}

/// Also does `--copy-in`.
pub(crate) async fn start(
    home: &Home,
    name: &ImageName,
    options: &SandboxOptions,
    network: &NetworkOptions,
) -> Result<(Sandbox, Image, Networking)> {
    let (networking, plan) = Networking::prepare(network)?;
    for (name, value) in &options.env {
        if plan.policy.is_revealed_by(&value.to_string_lossy()) {
            let what = format!("-e {} puts a secret into the sandbox", name.display());
            return Err(Problem::new(
                what,
                "leave it out, or give it a dummy value: the gateway sets the real one",
            ));
        }
    }
    let images = Images::new(&home.data)?;
    let local = images.get(name)?;
    // A short name is never pulled unasked: a typo would run a stranger's image.
    if local.is_none() && !name.is_default() && !name.names_registry() {
        return Err(images.unknown(name));
    }
    lap("read the options");
    let node = open_node(home, options.engine, options.verbose).await?;
    lap("choose the engine");
    let image = match local {
        Some(image) => image,
        None if name.is_default() => mamparo_image::ensure_default_image(&images, &Screen)?,
        None => {
            say(format_args!("pulling {name}"));
            mamparo_image::pull(&images, name, Transport::Secure, &Screen).await?;
            images.get(name)?.ok_or_else(|| images.unknown(name))?
        }
    };
    let mut sandbox = match options.cold_boot {
        true => node.boot(&image, options.size(), plan).await?,
        false => node.start(&image, options.size(), plan).await?,
    };
    networking.attach(&mut sandbox).await?;
    for pair in &options.copy_in {
        remark(sandbox.copy_in(&pair.host, &pair.guest).await?);
    }
    Ok((sandbox, image, networking))
}

pub(crate) fn remark(remarks: Vec<String>) {
    remarks.iter().for_each(|remark| say(printable(remark)));
}

/// SAY-THE-MODE: the first time, and whenever it changes. Otherwise stderr is the command's own.
fn announce(mode: &Mode, home: &Home, verbose: bool) {
    let text = mode.to_string();
    let is_new = read_json(&home.cache.path(ANNOUNCED_MODE)).ok().flatten().as_ref() != Some(&text);
    if is_new || verbose {
        say(&text);
    }
    if is_new {
        // If this cannot be written, it is only said again.
        let _ = home.cache.write_json(ANNOUNCED_MODE, &text);
    }
}
