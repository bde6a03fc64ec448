//! Running a command once, to its end or to a time limit.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fmt;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::dialogue::Dialogue;
use crate::{Child, Turn, Usage, interrupted};

/// How much of the end of each output stream is kept.
const KEPT_BYTES: usize = 64 << 20;
const INTERRUPT_POLL: Duration = Duration::from_millis(50);
/// How soon a full pipe is tried again.
const WRITE_POLL: Duration = Duration::from_millis(1);

/// Runs `command` with no input and captures its output. Ctrl-C ends it.
pub fn run(command: &mut Command, timeout: Option<Duration>) -> io::Result<Output> {
    Run::new(command).timeout(timeout).finish()
}

/// [`run`] with more options.
#[derive(Debug)]
pub struct Run<'a> {
    command: &'a mut Command,
    timeout: Option<Duration>,
    input: Option<&'a [u8]>,
    interruptible: bool,
}

/// Why a run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    /// The process exited, or somebody else killed it.
    Exited(ExitStatus),
    /// It passed its time limit.
    TimedOut,
    /// The user pressed Ctrl-C.
    Interrupted,
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exited(status) => match status.code() {
                Some(code) => write!(f, "exit status {code}"),
                None => write!(f, "killed by {status}"),
            },
            Self::TimedOut => f.write_str("timed out"),
            Self::Interrupted => f.write_str("interrupted"),
        }
    }
}

/// The result of a run. No process of its tree is left.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Output {
    /// Why it ended.
    pub end: End,
    /// The last 64 MiB of its output.
    pub stdout: Vec<u8>,
    /// The last 64 MiB of its error output.
    pub stderr: Vec<u8>,
    /// Wall time.
    pub elapsed: Duration,
    /// CPU time and peak memory.
    pub usage: Usage,
}

impl Output {
    /// Whether it exited with status 0.
    pub fn success(&self) -> bool {
        matches!(self.end, End::Exited(status) if status.success())
    }

    /// The output as text.
    pub fn stdout_text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.stdout)
    }

    /// The error output as text.
    pub fn stderr_text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.stderr)
    }
}

impl<'a> Run<'a> {
    /// A run with no input and no time limit, which Ctrl-C ends.
    pub fn new(command: &'a mut Command) -> Self {
        Self {
            command,
            timeout: None,
            input: None,
            interruptible: true,
        }
    }

    /// Limits the wall time.
    pub fn timeout(mut self, timeout: impl Into<Option<Duration>>) -> Self {
        self.timeout = timeout.into();
        self
    }

    /// Gives the command its standard input.
    pub fn input(mut self, input: &'a [u8]) -> Self {
        self.input = Some(input);
        self
    }

    /// Lets the command finish after Ctrl-C, say to confirm the best result so far.
    pub fn uninterruptible(mut self) -> Self {
        self.interruptible = false;
        self
    }

    /// Runs the command. An error means that it could not be started.
    pub fn finish(self) -> io::Result<Output> {
        let stdin = self.input.map_or(Ok(Stdio::null()), input_file)?;
        self.watch(stdin, None)
    }

    /// Runs the command with `opening` as its first input, and asks `reply` about each line that
    /// it prints, with the count of the bytes that wait for it to read them. Those lines are not in
    /// the result.
    pub fn converse(
        self,
        opening: Vec<u8>,
        reply: &mut dyn FnMut(&[u8], usize) -> Turn,
    ) -> io::Result<Output> {
        self.watch(Stdio::piped(), Some(Dialogue::new(opening, reply)))
    }

    fn watch(self, stdin: Stdio, mut dialogue: Option<Dialogue>) -> io::Result<Output> {
        let command = self.command.stdin(stdin);
        let started = Instant::now();
        let mut child = Child::spawn(command.stdout(Stdio::piped()).stderr(Stdio::piped()))?;
        let mut streams = [
            Capture::of(child.stdout.take()),
            Capture::of(child.stderr.take()),
        ];
        if let Some((dialogue, input)) = dialogue.as_mut().zip(child.stdin.take()) {
            dialogue.connect(input)?;
        }
        let limit = self.timeout.unwrap_or(Duration::MAX);
        let cut_short = loop {
            let has_unsent = dialogue
                .as_mut()
                .is_some_and(|dialogue| dialogue.exchange(&mut streams[0].bytes, KEPT_BYTES));
            if child.has_exited()
                || dialogue
                    .as_ref()
                    .is_some_and(|dialogue| dialogue.is_aborted)
            {
                break None;
            }
            if self.interruptible && interrupted() {
                break Some(End::Interrupted);
            }
            let Some(left) = limit.checked_sub(started.elapsed()) else {
                break Some(End::TimedOut);
            };
            let poll = if has_unsent {
                WRITE_POLL
            } else {
                INTERRUPT_POLL
            };
            read_ready(&child, &mut streams, left.min(poll));
        };
        let elapsed = started.elapsed();
        let status = child.kill();
        // Not to the end of the pipes, which a process beyond our reach may hold open.
        for _ in 0..64 {
            if !read_ready(&child, &mut streams, Duration::ZERO) {
                break;
            }
        }
        // A command need not wait for its last answers.
        if let Some(dialogue) = dialogue.as_mut().filter(|_| cut_short.is_none()) {
            dialogue.exchange(&mut streams[0].bytes, KEPT_BYTES);
        }
        let [stdout, stderr] = streams.map(|stream| stream.bytes.into());
        Ok(Output {
            end: cut_short.unwrap_or(End::Exited(status)),
            stdout,
            stderr,
            elapsed,
            usage: child.usage(),
        })
    }
}

fn input_file(input: &[u8]) -> io::Result<Stdio> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input)?;
    file.rewind()?;
    Ok(file.into())
}

fn read_ready(child: &Child, streams: &mut [Capture; 2], timeout: Duration) -> bool {
    let ready = child.wait_for_event(streams.each_ref().map(Capture::fd), timeout);
    for (stream, ready) in streams.iter_mut().zip(ready) {
        if ready {
            stream.read();
        }
    }
    ready.contains(&true)
}

struct Capture {
    pipe: Option<File>,
    bytes: VecDeque<u8>,
}

impl Capture {
    fn of(pipe: Option<impl Into<OwnedFd>>) -> Self {
        Self {
            pipe: pipe.map(|pipe| File::from(pipe.into())),
            bytes: VecDeque::new(),
        }
    }

    fn fd(&self) -> Option<RawFd> {
        self.pipe.as_ref().map(AsRawFd::as_raw_fd)
    }

    fn read(&mut self) {
        let mut buffer = [0; 1 << 16];
        match self.pipe.as_mut().map(|pipe| pipe.read(&mut buffer)) {
            Some(Ok(length @ 1..)) => {
                let excess = (self.bytes.len() + length).saturating_sub(KEPT_BYTES);
                self.bytes.drain(..excess);
                self.bytes.extend(&buffer[..length]);
            }
            Some(Err(error)) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => self.pipe = None,
        }
    }
}
