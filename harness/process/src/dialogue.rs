//! Answering a command's lines as it prints them.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::process::ChildStdin;

/// What to do about a line.
#[derive(Debug)]
pub enum Turn {
    /// Sends these bytes.
    Say(Vec<u8>),
    /// Sends these bytes, closes the command's input, and takes no more lines.
    Close(Vec<u8>),
    /// Kills the command.
    Abort,
}

pub(crate) struct Dialogue<'a> {
    reply: &'a mut dyn FnMut(&[u8], usize) -> Turn,
    input: Option<ChildStdin>,
    /// What the pipe has had no room for. Waiting for room could be for ever.
    unsent: VecDeque<u8>,
    /// The start of a line.
    heard: Vec<u8>,
    is_closed: bool,
    pub is_aborted: bool,
}

impl<'a> Dialogue<'a> {
    pub(crate) fn new(opening: Vec<u8>, reply: &'a mut dyn FnMut(&[u8], usize) -> Turn) -> Self {
        Self {
            reply,
            input: None,
            unsent: opening.into(),
            heard: Vec::new(),
            is_closed: false,
            is_aborted: false,
        }
    }

    pub(crate) fn connect(&mut self, input: ChildStdin) -> io::Result<()> {
        // SAFETY: fcntl takes no pointers here, and the descriptor is open.
        if unsafe { libc::fcntl(input.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) } < 0 {
            return Err(io::Error::last_os_error());
        }
        self.input = Some(input);
        Ok(())
    }

    /// Takes what the command has printed, and sends what it can. Says whether more is to be sent.
    pub(crate) fn exchange(&mut self, printed: &mut VecDeque<u8>, longest: usize) -> bool {
        while !self.is_closed
            && let Some(byte) = printed.pop_front()
        {
            if byte != b'\n' && self.heard.len() < longest {
                self.heard.push(byte);
                continue;
            }
            let turn = (self.reply)(&self.heard, self.unsent.len());
            self.heard.clear();
            self.is_closed = !matches!(turn, Turn::Say(_));
            match turn {
                Turn::Say(bytes) | Turn::Close(bytes) => self.unsent.extend(bytes),
                Turn::Abort => self.is_aborted = true,
            }
        }
        self.send();
        !self.unsent.is_empty()
    }

    fn send(&mut self) {
        while let Some(input) = self.input.as_mut().filter(|_| !self.unsent.is_empty()) {
            match input.write(self.unsent.make_contiguous()) {
                Ok(length) => drop(self.unsent.drain(..length)),
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => return,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(_) => self.input = None,
            }
        }
        self.unsent.clear();
        if self.is_closed {
            self.input = None;
        }
    }
}
