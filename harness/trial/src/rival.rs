//! An outside tool that asks questions, which a technique answers with its own oracle.

use serde_json::Value;

use crate::{Result, Row, Stopped};

/// What an oracle says to a question.
#[derive(Debug)]
pub enum Reply {
    /// The answer.
    Answer(Value),
    /// There will be no more answers.
    Stop(Stopped),
}

/// A tool that holds a conversation.
pub trait Rival {
    /// Starts the tool afresh, tells it `task`, and passes its questions to `oracle` until it ends.
    /// Returns why it ended. An error of the oracle ends the tool.
    fn converse(
        &mut self,
        task: Row,
        oracle: &mut dyn FnMut(&Value) -> Result<Reply>,
    ) -> Result<Stopped>;
}
