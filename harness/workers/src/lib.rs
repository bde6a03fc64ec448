//! Warm worker processes and their protocol. Internal to Reprise.
//!
//! A [`Worker`] runs in a scratch folder and talks over a socket of its own, since subject code
//! prints. A [`JavaProgram`] is the embedded source of one, compiled into the cache on first use.
//!
//! ```
//! use reprise_workers::{Reply, Request};
//!
//! let mut request = Request::default();
//! request.integer(7).text("pop()");
//! let mut echo = Reply::from(request.bytes().to_vec());
//! assert_eq!((echo.integer(), echo.text()), (7, "pop()".to_owned()));
//! ```

mod error;
mod java;
mod wire;
mod worker;

pub use error::Error;
pub use java::{JavaProgram, Jdk, join_class_path};
pub use wire::{Reply, Request};
pub use worker::Worker;
