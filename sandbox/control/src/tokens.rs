//! API tokens. The store has only their digests.
//!
//! A tenant's has the shape of a JWT, as Vercel's clients read their team and project from it. Its
//! third part is no signature but 256 random bits, and the server trusts none of its claims.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use mamparo_protocol::{Id, Project, now};
use serde::{Deserialize, Serialize};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::error::Result;
use crate::store::{Record, Store, Value, number, text};

/// In seconds: the year 2200. With no `exp`, the JavaScript SDK would ask Vercel for a new token.
const FAR_FUTURE: i64 = 7_258_118_400;

#[derive(Clone, Serialize, Deserialize)]
pub struct Token {
    pub id: Id,
    /// `None` for an operator's, which reaches no project's objects.
    pub project: Option<Project>,
    /// Without this, an operator's only reads the metrics.
    #[serde(default)]
    pub runs_the_fleet: bool,
    pub label: Option<String>,
    pub created_at: i64,
    pub expires_at: Option<i64>,
    pub revoked_at: Option<i64>,
    digest: String,
}

impl Token {
    /// With its text, which is never known again.
    pub(crate) fn issue(
        project: Option<Project>,
        runs_the_fleet: bool,
        label: Option<String>,
        expires_at: Option<i64>,
    ) -> (Self, String) {
        let (id, secret) = (crate::new_id("tok"), BASE64.encode(crate::random::<32>()));
        let bearer = match &project {
            None => format!("mamparo_operator_{secret}"),
            Some(project) => {
                let claims = json!({
                    "jti": id,
                    "owner": project.team(),
                    "owner_id": project.team(),
                    "project": project.name(),
                    "project_id": project.name(),
                    "exp": expires_at.map_or(FAR_FUTURE, |time| time / 1000),
                });
                let parts = [json!({ "typ": "JWT", "alg": "opaque" }), claims];
                let [header, claims] = parts.map(|part| BASE64.encode(part.to_string()));
                format!("{header}.{claims}.{secret}")
            }
        };
        (
            Self {
                id,
                project,
                runs_the_fleet,
                label,
                created_at: now(),
                expires_at,
                revoked_at: None,
                digest: digest(&bearer),
            },
            bearer,
        )
    }

    pub fn is_valid(&self) -> bool {
        self.revoked_at.is_none() && self.expires_at.is_none_or(|time| time > now())
    }
}

impl Store {
    /// Read anew for each request, so that a revocation holds at once.
    pub(crate) async fn token(&self, bearer: &str) -> Result<Option<Token>> {
        self.find("digest = $1", &[text(digest(bearer))]).await
    }
}

impl Record for Token {
    const TABLE: &str = "tokens";

    fn columns(&self) -> Vec<(&'static str, Value)> {
        vec![
            ("id", text(&self.id)),
            ("digest", text(&self.digest)),
            ("created_at", number(self.created_at)),
        ]
    }
}

fn digest(bearer: &str) -> String {
    hex::encode(Sha256::digest(bearer))
}
