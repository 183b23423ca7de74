//! A session's commands and their output. In a fleet they move to the bucket once it has ended.
//!
//! The host is asked first and the bucket second, as they pass from one to the other with no gap.

use std::io;
use std::ops::Range;

use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use mamparo_protocol::{CommandState, Commands, Follow, Id, LogIndex, Look, SendLogs};
use mamparo_wire::LENGTH_BYTES;

use crate::Control;
use crate::error::{Error, Result};
use crate::fleet::{Object, Vault};
use crate::http::rest_of;
use crate::node::NodeLink;
use crate::store::Session;

const MAX_ARCHIVE_BYTES: u64 = 64 << 30;

struct Archive<'a> {
    vault: &'a Vault,
    object: Object,
    /// The newest first, each with the place of its log.
    commands: Vec<(CommandState, Range<u64>)>,
}

pub(crate) fn archive_name(session: &Id) -> String {
    format!("{session}.logs")
}

impl Vault {
    pub(crate) async fn take_logs(&self, node: &NodeLink, session: &Id) -> Result<Object> {
        let call = node.open(SendLogs { session: session.clone() }).await?;
        self.put(Object::named(archive_name(session)), call.receiver, MAX_ARCHIVE_BYTES).await
    }
}

impl Control {
    pub(crate) async fn commands(&self, session: &Session) -> Result<Vec<CommandState>> {
        let asked = async {
            self.contacts.node(&session.host)?.call(Commands { session: session.id.clone() }).await
        };
        let asked = asked.await;
        Ok(match self.archive(session).await? {
            Some(it) => {
                it.commands.into_iter().map(|it| it.0).take(CommandState::MAX_LISTED).collect()
            }
            None => asked?,
        })
    }

    pub(crate) async fn look(
        &self,
        session: &Session,
        command: Id,
        waits_for_end: bool,
    ) -> Result<CommandState> {
        let look = Look { session: session.id.clone(), command: command.clone(), waits_for_end };
        match async { self.contacts.node(&session.host)?.call(look).await }.await {
            Ok(state) => Ok(state),
            Err(error) => Ok(self.archive(session).await?.ok_or(error)?.find(&command)?.0.clone()),
        }
    }

    pub(crate) async fn follow(
        &self,
        session: &Session,
        command: Id,
    ) -> Result<BoxStream<'static, io::Result<Bytes>>> {
        let follow = Follow { session: session.id.clone(), command: command.clone() };
        let archive = match async { self.contacts.node(&session.host)?.open(follow).await }.await {
            Ok(log) => return Ok(rest_of(log).boxed()),
            Err(error) => self.archive(session).await?.ok_or(error)?,
        };
        let log = archive.vault.read(&archive.object, archive.find(&command)?.1.clone()).await?;
        Ok(log.map_err(|error| io::Error::other(error.detail.message)).boxed())
    }

    async fn archive(&self, session: &Session) -> Result<Option<Archive<'_>>> {
        let Some(vault) = self.fleet.as_ref().map(|fleet| &fleet.vault) else { return Ok(None) };
        let Some(object) = vault.find(&archive_name(&session.id)).await? else { return Ok(None) };
        let read =
            async |range| vault.read(&object, range).await?.map_ok(Vec::from).try_concat().await;
        let damaged = || Error::internal(format_args!("{} is damaged", object.name));
        let start = LENGTH_BYTES as u64;
        let prefix = read(0..start).await?.try_into().map_err(|_| damaged())?;
        let mut end =
            start + mamparo_wire::body_length::<LogIndex>(prefix).map_err(|_| damaged())? as u64;
        let LogIndex(index) =
            mamparo_wire::decode(&read(start..end).await?).map_err(|_| damaged())?;
        let place = |(state, length): (CommandState, u64)| {
            let start = end;
            end = end.saturating_add(length);
            (state, start..end)
        };
        let commands = index.into_iter().map(place).collect();
        Ok(Some(Archive { vault, object, commands }))
    }
}

impl Archive<'_> {
    fn find(&self, command: &Id) -> Result<&(CommandState, Range<u64>)> {
        let found = self.commands.iter().find(|(state, _)| state.id == *command);
        found.ok_or_else(|| Error::not_found("command", command.as_str()))
    }
}
