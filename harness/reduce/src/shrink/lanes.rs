//! Threads that judge candidates.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use reprise_testbed::Error;

/// Says whether a candidate is still what is wanted.
pub(crate) type Judge<'a> = Box<dyn FnMut(&[u8]) -> Result<bool, Error> + 'a>;

struct Job {
    text: Vec<u8>,
    reply: Sender<Result<bool, Error>>,
    ticket: Weak<()>,
}

/// The right to a verdict. A candidate whose ticket is dropped in time does not run.
pub(super) struct Ticket {
    reply: Receiver<Result<bool, Error>>,
    _wanted: Arc<()>,
}

impl Ticket {
    pub fn wait(self) -> Result<bool, Error> {
        self.reply.recv().expect("a lane does not panic")
    }
}

pub(super) struct Lanes(Sender<Job>);

impl Lanes {
    /// Lends `work` this many lanes. Each opens a judge of its own for its first candidate.
    pub fn with<'a, T>(
        count: usize,
        open: &(dyn Fn() -> Result<Judge<'a>, Error> + Sync),
        work: impl FnOnce(Self) -> T,
    ) -> T {
        let (sender, jobs) = mpsc::channel::<Job>();
        let jobs = Mutex::new(jobs);
        let next = || {
            jobs.lock()
                .unwrap_or_else(PoisonError::into_inner)
                .recv()
                .ok()
        };
        let serve = || {
            let mut judge = None;
            for job in std::iter::from_fn(next).filter(|job| job.ticket.strong_count() > 0) {
                let mut verdict = || match &mut judge {
                    None => judge.insert(open()?)(&job.text),
                    Some(judge) => judge(&job.text),
                };
                _ = job.reply.send(verdict());
            }
        };
        std::thread::scope(|scope| {
            for _ in 0..count {
                scope.spawn(serve);
            }
            work(Self(sender))
        })
    }

    pub fn submit(&self, text: Vec<u8>) -> Ticket {
        let ((reply, receiver), wanted) = (mpsc::channel(), Arc::new(()));
        let ticket = Arc::downgrade(&wanted);
        self.0
            .send(Job {
                text,
                reply,
                ticket,
            })
            .expect("the lanes outlive this");
        Ticket {
            reply: receiver,
            _wanted: wanted,
        }
    }
}
