//! The tokens that a provider bills besides the texts of a request.

use schemars::JsonSchema;

use super::tokens::{Basis, Tokens};
use crate::yaml::{FromYaml, List, Node, Reader, record};

record! {
    /// The tokens that the provider adds. Each is a number, or the fewest and the most.
    #[schemars(deny_unknown_fields)]
    pub struct Overhead {
        /// The frame of one user message, and of the start of the answer.
        message: Bounds,
        /// The frame of the system prompt, in which tools stand too.
        system: Bounds,
        /// The hidden prompt that comes with tools, without their definitions.
        tools: Bounds,
        /// The same for Chat Completions. Default: as `tools`.
        chat_tools: Bounds,
    } else Reader::reject_key
}

#[derive(Debug, Clone, Copy, Default, JsonSchema)]
#[schemars(with = "List<usize>", inline)]
pub struct Bounds(usize, usize);

impl Overhead {
    pub fn frame(&self, has_system: bool) -> Tokens {
        let system = self.system.filter(|_| has_system);
        tokens(self.message, Basis::Exact) + tokens(system, Basis::Exact)
    }

    /// The figure is fitted to recorded requests, so it is never called exact.
    pub fn tool_prompt(&self, is_chat: bool) -> Tokens {
        tokens(
            self.chat_tools.filter(|_| is_chat).or(self.tools),
            Basis::Reconstructed,
        )
    }
}

/// None of this is text of ours, so it has no count in an encoding.
fn tokens(bounds: Option<Bounds>, basis: Basis) -> Tokens {
    let Bounds(low, high) = bounds.unwrap_or_default();
    let basis = if low == high { basis } else { Basis::Estimate };
    Tokens {
        counted: 0,
        low,
        high,
        basis,
    }
}

impl FromYaml for Bounds {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        match List::<usize>::from_yaml(node, reader)?.0[..] {
            [only] => Some(Self(only, only)),
            [low, high] if low <= high => Some(Self(low, high)),
            _ => reader.expected(node, "a number or a range", "write `7`, or `[4, 12]`"),
        }
    }
}
