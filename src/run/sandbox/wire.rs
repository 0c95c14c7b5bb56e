//! What a slot and its server say to each other. `program/python/zygote.py` speaks the same protocol.
//!
//! A request is one byte with four descriptors: the three standard streams and an *order*. The
//! order is a file, so that a warm interpreter never holds it in memory. The answer is a
//! [`Report`]. Nothing that a server calls here allocates.

use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, ReturnFlags, SendAncillaryBuffer,
    SendAncillaryMessage, recvmsg, sendmsg,
};

use super::{Limits, platform};
use crate::base::marshal::Encoder;

pub const HEADER: usize = 32;
pub type Descriptors = [Option<OwnedFd>; 4];

/// How a run ended, as five 64-bit numbers.
#[derive(Clone, Copy, Default)]
pub struct Report {
    /// As `wait` gives it. While a slot starts, the number of the step that failed.
    pub status: u64,
    pub microseconds: u64,
    /// The largest resident set in bytes, or 0 if it is not known. It may be an earlier run's.
    pub peak: u64,
    /// Whether some process of the run is still there.
    pub leftovers: bool,
    /// Why nothing could be started, or 0.
    pub errno: i32,
}

impl Report {
    pub fn send(self, socket: BorrowedFd<'_>, files: &[BorrowedFd<'_>]) -> io::Result<()> {
        let errno = self.errno as u64;
        let numbers = [self.status, self.microseconds, self.peak, self.leftovers.into(), errno];
        send(socket, numbers.map(u64::to_le_bytes).as_flattened(), files)
    }

    pub fn receive(socket: BorrowedFd<'_>) -> io::Result<(Self, Descriptors)> {
        let mut numbers = [[0; 8]; 5];
        let files = receive(socket, numbers.as_flattened_mut())?;
        let [status, microseconds, peak, leftovers, errno] = numbers.map(u64::from_le_bytes);
        let (leftovers, errno) = (leftovers != 0, errno as i32);
        Ok((Self { status, microseconds, peak, leftovers, errno }, files))
    }
}

/// For the spawner: four 64-bit numbers (CPU seconds, stack bytes, file bytes, length of the words),
/// and words that each end in NUL.
pub fn order(words: &[String], limits: Limits) -> Vec<u8> {
    let words: Vec<u8> = words.iter().flat_map(|word| word.bytes().chain([0])).collect();
    let header =
        [limits.seconds(), limits.stack(), limits.file(), words.len() as u64].map(u64::to_le_bytes);
    [header.as_flattened(), &words].concat()
}

/// For a warm interpreter, whose forks would touch many more pages if they parsed it themselves.
pub fn warm_order(words: &[String], payload: &[u8], limits: Limits) -> Vec<u8> {
    let (action, arguments) = words.split_first().unzip();
    let mut order = Encoder::default();
    order.list(5).integer(limits.seconds()).integer(limits.file());
    order.optional(action.map(String::as_str)).texts(arguments.unwrap_or(&[])).bytes(payload);
    order.0
}

/// Sends a message that is small enough to go in one piece.
pub fn send(socket: BorrowedFd<'_>, bytes: &[u8], files: &[BorrowedFd<'_>]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
    let mut extra = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() {
        extra.push(SendAncillaryMessage::ScmRights(files));
    }
    retry_on_intr(|| sendmsg(socket, &[IoSlice::new(bytes)], &mut extra, platform::SEND))?;
    Ok(())
}

pub fn receive(socket: BorrowedFd<'_>, bytes: &mut [u8]) -> io::Result<Descriptors> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
    let mut extra = RecvAncillaryBuffer::new(&mut space);
    let wanted = bytes.len();
    let mut parts = [IoSliceMut::new(bytes)];
    let message = retry_on_intr(|| recvmsg(socket, &mut parts, &mut extra, platform::RECEIVE))?;
    if message.bytes < wanted {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    if message.flags.contains(ReturnFlags::CTRUNC) {
        return Err(io::Error::from_raw_os_error(libc::EMFILE));
    }
    let mut files = Descriptors::default();
    if let Some(RecvAncillaryMessage::ScmRights(sent)) = extra.drain().next() {
        files.iter_mut().zip(sent).for_each(|(place, file)| *place = Some(file));
    }
    Ok(files)
}
