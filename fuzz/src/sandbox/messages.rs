//! What a guest, a jail or another host sends: messages, the streams that carry them, output and disks.

use mamparo_channel::{Acceptor, Kind, Purpose};
use mamparo_gateway::fuzzing::{self, WithMessage};
use mamparo_node::service::{Decoder, unpack};
use mamparo_policy::Policy;
use mamparo_protocol::{
    Answer, AuditEntry, Call, CommandState, Facts, LogIndex, Remains, ReplacePolicy, Started,
    Typed, Versions, Vitals,
};
use mamparo_transfer::read_message;
use mamparo_wire::flow::Request;
use mamparo_wire::setup::Reply;
use mamparo_wire::task::{Event, Exit, FileFacts, FreeSpace, Parcel, Refusal, Resource, Status};
use mamparo_wire::{LENGTH_BYTES, Message, decode, encode};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::Parser;
use crate::input::{pieces, texts};

pub const TARGET: &[Parser] = &[
    Parser { read: any_message, seeds: messages },
    Parser { read: frame, seeds: || vec![encode(&Event::Started).unwrap()] },
    Parser { read: egress_channel, seeds: || vec![one_flow()] },
    Parser { read: command_channel, seeds: || vec![one_answer()] },
    Parser { read: packed_disk, seeds: || vec![one_piece()] },
    Parser { read: output, seeds: || texts(&["añ€😀\n"]) },
];

struct RoundTrip<'a>(&'a [u8]);

impl WithMessage for RoundTrip<'_> {
    fn call<M: Message>(&self) -> bool {
        let Some(frame) = decode::<M>(self.0).ok().and_then(|it| encode(&it).ok()) else {
            return false;
        };
        let again: M = read_message(&mut &frame[..]).expect("what was written can be read");
        assert_eq!(encode(&again), Ok(frame));
        true
    }
}

fn any_message(body: &[u8]) -> bool {
    let trip = RoundTrip(body);
    let of_a_guest = trip.call::<Reply>()
        | trip.call::<Event>()
        | trip.call::<Refusal>()
        | trip.call::<Parcel>()
        | trip.call::<FreeSpace>()
        | trip.call::<Request>();
    let of_control = trip.call::<Call>() | trip.call::<Typed>() | trip.call::<AuditEntry>();
    let of_a_node = trip.call::<Versions>()
        | trip.call::<LogIndex>()
        | trip.call::<Answer<Vitals>>()
        | trip.call::<Answer<Facts>>()
        | trip.call::<Answer<Started>>()
        | trip.call::<Answer<Remains>>()
        | trip.call::<Answer<Vec<CommandState>>>();
    of_a_guest | of_control | of_a_node | fuzzing::each_message(&trip)
}

fn messages() -> Vec<Vec<u8>> {
    let exit = Exit { status: Status::Signal(9), exhausted: Some(Resource::Memory) };
    let policy = Policy::from_vercel_json(super::policy::NESTED, None).unwrap().into();
    let frames = [
        encode(&Reply::Failed("no disk".into())),
        encode(&Event::Ended(exit)),
        encode(&Parcel::File(FileFacts { size: 5, mode: 0o644, modified: -1 })),
        encode(&Request::ToAddress("[2001:db8::1]:443".parse().unwrap())),
        encode(&Call::from(ReplacePolicy { session: "a".parse().unwrap(), policy })),
    ];
    frames.map(|frame| frame.unwrap().split_off(LENGTH_BYTES)).into()
}

fn frame(bytes: &[u8]) -> bool {
    let mut rest = bytes;
    let Ok(_) = read_message::<Event>(&mut rest) else { return false };
    let length = u32::from_le_bytes(*bytes.first_chunk().unwrap()) as usize;
    assert_eq!(rest, &bytes[LENGTH_BYTES + length..], "not a byte more is read");
    true
}

/// As the gateway has it, from a guest that sends these bytes and reads nothing.
fn egress_channel(bytes: &[u8]) -> bool {
    let preface = &b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"[..];
    let sent = [preface, bytes].concat();
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        // It stays open, as the end of a connection would take its waiting streams with it.
        let (from_guest, mut guest) = tokio::io::duplex(sent.len());
        guest.write_all(&sent).await.unwrap();
        let io = tokio::io::join(from_guest, tokio::io::sink());
        let mut acceptor = Acceptor::new(io, Kind::Egress, 8).await.unwrap();
        let mut flows = Vec::new();
        while let Ok(Some((purpose, stream))) = tokio::select! {
            biased;
            accepted = acceptor.accept() => accepted,
            () = tokio::task::yield_now() => Ok(None),
        } {
            flows.extend((purpose == Purpose::Flow).then_some(stream.receiver));
        }
        drop(acceptor);
        let (mut has_request, mut received) = (false, Vec::new());
        for mut flow in flows {
            has_request |= mamparo_channel::receive::<Request>(&mut flow).await.is_ok();
            let _ = flow.read_to_end(&mut received).await;
        }
        assert!(received.len() <= bytes.len());
        has_request
    })
}

/// As the node has it, from a guest that answers two calls with these bytes.
fn command_channel(bytes: &[u8]) -> bool {
    tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
        let (from_guest, mut guest) = tokio::io::duplex(bytes.len().max(1));
        let io = tokio::io::join(from_guest, tokio::io::sink());
        let (opener, _, driver) = mamparo_channel::connect(io, Kind::Command).await.unwrap();
        let driver = tokio::spawn(driver);
        let open = async || opener.open(Purpose::Call).await.unwrap();
        let calls = [open().await, open().await];
        tokio::task::yield_now().await;
        guest.write_all(bytes).await.unwrap();
        drop(guest);
        let _ = driver.await.expect("the multiplexer does not panic");
        let (mut has_event, mut received) = (false, Vec::new());
        for mut call in calls {
            has_event |= mamparo_channel::receive::<Event>(&mut call.receiver).await.is_ok();
            let _ = call.receiver.read_to_end(&mut received).await;
        }
        assert!(received.len() <= bytes.len());
        has_event
    })
}

const DATA: u8 = 0;
const HEADERS: u8 = 1;
const SETTINGS: u8 = 4;
const END_OF_STREAM: u8 = 1;
const END_OF_HEADERS: u8 = 4;

/// The peer's settings, and then one stream with these headers and this message.
fn one_stream(headers: &[u8], message: &impl Message) -> Vec<u8> {
    let frame = |kind: u8, flags: u8, stream: u32, body: &[u8]| {
        let length = (body.len() as u32).to_be_bytes();
        [&length[1..], &[kind, flags], &stream.to_be_bytes(), body].concat()
    };
    [
        frame(SETTINGS, 0, 0, b""),
        frame(HEADERS, END_OF_HEADERS, 1, headers),
        frame(DATA, 0, 1, &encode(message).unwrap()),
        frame(DATA, END_OF_STREAM, 1, b"hello"),
    ]
    .concat()
}

fn one_flow() -> Vec<u8> {
    let post_to_flow = b"\x83\x86\x01\x01m\x04\x05/flow";
    one_stream(post_to_flow, &Request::ToName { name: "a.example".into(), port: 443 })
}

fn one_answer() -> Vec<u8> {
    let status_200 = b"\x88";
    one_stream(status_200, &Event::Started)
}

fn packed_disk(mut bytes: &[u8]) -> bool {
    const MAX_BYTES: u64 = 4 << 20;
    let disk = tempfile::tempfile().unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let unpacked = runtime.block_on(unpack(&mut bytes, disk.try_clone().unwrap(), MAX_BYTES));
    assert!(disk.metadata().unwrap().len() <= MAX_BYTES);
    unpacked.is_ok()
}

fn one_piece() -> Vec<u8> {
    let (length, five_literals) = (8192u64.to_be_bytes(), b"\x50hello");
    [
        &b"MPD1"[..],
        &length,
        &4096u64.to_be_bytes(),
        &6u32.to_be_bytes(),
        five_literals,
        &length,
        &[0; 4],
    ]
    .concat()
}

fn output(bytes: &[u8]) -> bool {
    let mut decoder = Decoder::default();
    let text: String = pieces(bytes).chain([&[][..]]).map(|it| decoder.decode(it)).collect();
    assert_eq!(text, String::from_utf8_lossy(bytes));
    text.as_bytes() == bytes
}
