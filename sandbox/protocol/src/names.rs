//! Names that a node may use as parts of a path, since no other text can become one.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const MAX_LENGTH: usize = 64;

/// Of a session, a command, a snapshot, a drive or a host. A session's disk goes by the session's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Id(String);

/// `team/project`: the tenant to whom every object belongs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Project(String);

fn is_word(text: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    (1..=MAX_LENGTH).contains(&text.len()) && text.bytes().all(is_allowed)
}

impl Id {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Project {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn team(&self) -> &str {
        self.0.split_once('/').unwrap_or_default().0
    }

    pub fn name(&self) -> &str {
        self.0.split_once('/').unwrap_or_default().1
    }
}

impl TryFrom<String> for Id {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if is_word(&text) { Ok(Self(text)) } else { Err("it is not an id") }
    }
}

impl TryFrom<String> for Project {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match text.split_once('/') {
            Some((team, name)) if is_word(team) && is_word(name) => Ok(Self(text)),
            _ => Err("a project is TEAM/PROJECT, each of 1 to 64 letters, digits, - and _"),
        }
    }
}

impl FromStr for Id {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.to_owned().try_into()
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for Project {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_can_leave_a_directory_however_it_arrives() {
        for text in ["", "..", "a/b", "a.log", "a\0", &"a".repeat(65)] {
            assert!(text.parse::<Id>().is_err(), "{text}");
            assert!(Project::try_from(format!("team/{text}")).is_err(), "{text}");
        }
        let forged = crate::Call::from(crate::Commands { session: Id("..".into()) });
        let frame = mamparo_wire::encode(&forged).unwrap();
        assert!(mamparo_wire::decode::<crate::Call>(&frame[mamparo_wire::LENGTH_BYTES..]).is_err());
    }
}
