//! A worker process in a scratch folder, and the socket to it.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use reprise_process::Child;
use tempfile::TempDir;

use crate::{Error, Reply};

const START_LIMIT: Duration = Duration::from_secs(120);
const INTERRUPT_POLL: Duration = Duration::from_millis(50);
const LOG: &str = "stderr.log";

/// A process that answers frames. It ends, with all that it started, when this is dropped.
pub struct Worker {
    socket: UnixStream,
    child: Child,
    scratch: TempDir,
}

impl Worker {
    /// Starts `command` and waits for it to connect to the socket named in `$REPRISE_SOCKET`.
    /// Unless the command has a working folder, it gets an empty one.
    pub fn start(command: &mut Command) -> Result<Self, Error> {
        let scratch = TempDir::with_prefix("reprise-")?;
        let address = scratch.path().join("s");
        let listener = UnixListener::bind(&address)?;
        listener.set_nonblocking(true)?;
        if command.get_current_dir().is_none() {
            let folder = scratch.path().join("work");
            fs::create_dir(&folder)?;
            command.current_dir(folder);
        }
        command
            .env("REPRISE_SOCKET", &address)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(File::create(scratch.path().join(LOG))?);
        let mut child = Child::spawn(command)?;
        let started = Instant::now();
        let socket = loop {
            match listener.accept() {
                Ok((socket, _)) => break socket,
                Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error.into()),
                Err(_) if started.elapsed() > START_LIMIT => return Err(Error::TimedOut),
                Err(_) => {}
            }
            if child.wait_timeout(Duration::from_millis(2)).is_some() {
                return Err(died(&mut child, scratch.path()));
            }
        };
        socket.set_nonblocking(false)?;
        Ok(Self {
            socket,
            child,
            scratch,
        })
    }

    /// Sends a frame and waits for the answer. After an error the worker is dead.
    pub fn ask(&mut self, frame: &[u8], timeout: Option<Duration>) -> Result<Reply, Error> {
        self.send(frame)?;
        self.receive(timeout).map(Reply::from)
    }

    /// Sends a frame, after its length as a little-endian 32-bit integer.
    pub fn send(&mut self, frame: &[u8]) -> Result<(), Error> {
        let whole = [&(frame.len() as u32).to_le_bytes(), frame].concat();
        self.socket
            .write_all(&whole)
            .map_err(|error| self.end(&error))
    }

    /// Waits for the next frame.
    pub fn receive(&mut self, timeout: Option<Duration>) -> Result<Vec<u8>, Error> {
        self.read_frame(&[], timeout)
            .map_err(|error| self.end(&error))
    }

    /// As [`Self::receive`], except that Ctrl-C ends the wait and the worker.
    pub fn receive_unless_interrupted(&mut self, timeout: Duration) -> Result<Vec<u8>, Error> {
        let (started, mut first) = (Instant::now(), [0]);
        self.socket.set_read_timeout(Some(INTERRUPT_POLL))?;
        loop {
            let error = match self.socket.read_exact(&mut first) {
                Ok(()) => break,
                Err(error) => error,
            };
            if reprise_process::interrupted() {
                self.child.kill();
                return Err(Error::Interrupted);
            }
            if error.kind() != ErrorKind::WouldBlock || started.elapsed() > timeout {
                return Err(self.end(&error));
            }
        }
        self.read_frame(&first, Some(timeout))
            .map_err(|error| self.end(&error))
    }

    /// Reads the rest of a frame whose `first` bytes have arrived.
    fn read_frame(&mut self, first: &[u8], timeout: Option<Duration>) -> io::Result<Vec<u8>> {
        self.socket.set_read_timeout(timeout)?;
        let mut length = [0; 4];
        first.chain(&self.socket).read_exact(&mut length)?;
        let mut frame = vec![0; u32::from_le_bytes(length) as usize];
        self.socket.read_exact(&mut frame)?;
        Ok(frame)
    }

    fn end(&mut self, error: &io::Error) -> Error {
        if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) {
            self.child.kill();
            return Error::TimedOut;
        }
        // It is on its way out; let it arrive, so that its own status is reported.
        self.child.wait_timeout(Duration::from_secs(1));
        died(&mut self.child, self.scratch.path())
    }
}

fn died(child: &mut Child, scratch: &Path) -> Error {
    let status = child.kill();
    let log = fs::read(scratch.join(LOG)).unwrap_or_default();
    let tail = String::from_utf8_lossy(&log[log.len().saturating_sub(2000)..]);
    Error::Died(format!("{status}\n{tail}").trim_end().to_owned())
}
