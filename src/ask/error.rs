//! Why a question got no answer.

use std::time::Duration;

use crate::bundle::Unfilled;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{0}` names no model")]
    NoModel(String),
    /// A key or an address is missing, so nothing was sent.
    #[error("cannot reach the model of `{0}`: {1}")]
    Unreachable(String, String),
    #[error("cannot fill the prompt of `{0}`: {1}")]
    Unfilled(String, Unfilled),
    #[error("{host} did not answer: {message}")]
    Refused { host: String, message: String },
    #[error("there was no answer within {} s", .0.as_secs())]
    Late(Duration),
    #[error("the model still called tools after {0} rounds")]
    Endless(usize),
    #[error("the model has not written the whole text")]
    Unfinished,
    #[error("the model called `{0}`, for which there is no answer")]
    Unanswered(String),
}
