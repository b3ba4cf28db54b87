//! Holds a conversation with an agent on its own model, with the bodies that a build writes.

mod answer;
mod assistant;
mod conversation;
mod error;
mod member;

pub use answer::Answer;
pub use assistant::Assistant;
pub use conversation::{Asker, Conversation, Event, USUAL_TIME};
pub use error::Error;
