//! What an agent is at run time besides its prompt: its tools, hand-offs and parameters.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::access::Access;
use crate::diagnostic::Location;
use crate::llm::{Parameter, Tool};
use crate::order::IntoMap;
use crate::text::source::Source;
use crate::yaml::Spanned;

#[derive(Debug, Clone, Default)]
pub struct Runtime {
    /// The files that the manifest names for tools, in that order.
    pub tool_files: Vec<Spanned<Arc<ToolFile>>>,
    /// The ids of the agents that this one may hand a conversation to.
    pub handoffs: Vec<Spanned<String>>,
    pub parameters: BTreeMap<Parameter, Spanned<Value>>,
    pub output_schema: Option<Spanned<Arc<SchemaFile>>>,
    /// The provider is asked to compact the conversation at this many tokens.
    pub compact: Option<Spanned<usize>>,
    pub metadata: Option<Value>,
}

#[derive(Debug)]
pub struct ToolFile {
    pub source: Arc<Source>,
    /// Each tool has the place of its name.
    pub tools: Vec<(Tool, Location)>,
    /// The names of the tools that say `strict: true`.
    pub strict: Vec<String>,
}

#[derive(Debug)]
pub struct SchemaFile {
    pub source: Arc<Source>,
    pub schema: Value,
}

/// A file of tools, or a schema. It is for those who see one of the agents that name it.
#[derive(Debug, Clone)]
pub struct Attachment {
    pub source: Arc<Source>,
    /// The access of the most open of those agents.
    pub access: Access,
}

impl Runtime {
    pub fn parameter_values(&self) -> BTreeMap<Parameter, Value> {
        self.parameters
            .iter()
            .map(|(key, it)| (*key, it.value.clone()))
            .into_map()
    }

    pub fn tools(&self) -> impl Iterator<Item = &(Tool, Location)> {
        self.tool_files.iter().flat_map(|file| &file.value.tools)
    }

    pub fn sources(&self) -> impl Iterator<Item = Spanned<&Arc<Source>>> {
        let tools = self.tool_files.iter().map(|it| it.with(&it.value.source));
        tools.chain(
            self.output_schema
                .iter()
                .map(|it| it.with(&it.value.source)),
        )
    }
}
