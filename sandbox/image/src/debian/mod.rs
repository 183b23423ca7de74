//! What comes from Debian's archive: the guest's kernel and the default image.
//!
//! The host's `apt` does the fetching, with sources and state of our own, so it checks Debian's
//! signature and every hash, and installs nothing on the host. That works the same on Ubuntu.

pub(crate) mod bzimage;
mod default_image;
mod kernel;

use std::path::Path;
use std::process::Command;

pub use default_image::{build_default_image, ensure_default_image};
pub use kernel::Kernel;
use mamparo_feedback::{Problem, Result};
use mamparo_jail::{Tether, find_program};

const RELEASE: &str = "bookworm";
pub const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

const CHECK_THE_NETWORK: &str = "check the network and the proxy, or name a mirror in MAMPARO_DEBIAN_MIRROR and MAMPARO_DEBIAN_SECURITY_MIRROR";

/// Lines for `sources.list`.
fn sources() -> Result<[String; 2]> {
    if !Path::new(KEYRING).exists() {
        return Err(missing("Debian's archive keyring", "debian-archive-keyring"));
    }
    let line = |variable, default: &str, suite: &str| {
        let mirror = std::env::var(variable)
            .ok()
            .filter(|url| !url.is_empty())
            .unwrap_or_else(|| default.into());
        if mirror.contains(char::is_whitespace) {
            return Err(Problem::new(
                format!("{variable} is not a URL"),
                format!("set it like {default}"),
            ));
        }
        Ok(format!("deb [signed-by={KEYRING}] {mirror} {suite} main"))
    };
    Ok([
        line("MAMPARO_DEBIAN_MIRROR", "http://deb.debian.org/debian", RELEASE)?,
        line(
            "MAMPARO_DEBIAN_SECURITY_MIRROR",
            "http://deb.debian.org/debian-security",
            &format!("{RELEASE}-security"),
        )?,
    ])
}

/// A tool from `package`, which reaches the network by the proxy that the host's own apt uses.
fn tool(name: &str, package: &str) -> Result<Tether> {
    let mut tether = Tether::new(find_program(name).ok_or_else(|| missing(name, package))?);
    for (variable, key) in
        [("http_proxy", "Acquire::http::Proxy"), ("https_proxy", "Acquire::https::Proxy")]
    {
        if let Some(proxy) = host_apt_setting(key).filter(|_| std::env::var_os(variable).is_none())
        {
            tether = tether.env(variable, proxy);
        }
    }
    Ok(tether)
}

fn host_apt_setting(key: &str) -> Option<String> {
    let answer = Command::new("apt-config").args(["shell", "value", key]).output().ok()?.stdout;
    Some(
        str::from_utf8(&answer)
            .ok()?
            .trim_end()
            .strip_prefix("value='")?
            .strip_suffix('\'')?
            .into(),
    )
}

fn missing(what: &str, package: &str) -> Problem {
    Problem::new(
        format!("{what} is missing"),
        format!("run `mamparo setup`, or `sudo apt-get install {package}`"),
    )
}
