//! What a server offers, apart from how the protocol carries it.

use serde_json::{Map, Value};

use crate::llm::Tool;
use crate::order::IntoMap;

pub trait Service: Send + 'static {
    /// Tells the client's model what the server is for.
    fn instructions(&self) -> String;

    /// Runs before each request, so that its answer is from what is on disk now.
    fn refresh(&mut self);

    fn tools(&self) -> Vec<Tool>;

    /// Clients ask their user before they call a tool that writes.
    fn writes(&self, _tool: &str) -> bool {
        false
    }

    /// `tool` is one of [`Self::tools`]. An error goes to the model, which may then try again.
    fn call(&mut self, tool: &str, arguments: &Arguments) -> Result<String, String>;

    fn prompts(&self) -> Vec<Prompt<'_>> {
        Vec::new()
    }

    /// The text of one of [`Self::prompts`].
    fn prompt(&self, _arguments: &Arguments) -> Result<String, String> {
        Ok(String::new())
    }

    fn resources(&self) -> Vec<Resource<'_>> {
        Vec::new()
    }
}

#[derive(Debug, Hash)]
pub struct Prompt<'a> {
    pub name: &'a str,
    pub description: String,
    pub arguments: Vec<PromptArgument<'a>>,
}

#[derive(Debug, Hash)]
pub struct PromptArgument<'a> {
    pub name: &'a str,
    pub description: Option<&'a str>,
    pub is_required: bool,
}

#[derive(Debug)]
pub struct Resource<'a> {
    pub uri: String,
    pub name: &'a str,
    pub description: Option<&'a str>,
    pub mime_type: &'static str,
    pub text: &'a str,
}

/// Those of a tool call.
#[derive(Debug)]
pub struct Arguments(pub(super) Map<String, Value>);

impl Arguments {
    /// All of them, each as a text.
    pub fn all(&self) -> std::collections::BTreeMap<String, String> {
        let text = |value: &Value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned)
        };
        self.0
            .iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key.clone(), text(value)))
            .into_map()
    }
    pub fn text(&self, key: &str) -> Result<&str, String> {
        let text = self.optional_text(key)?;
        text.ok_or_else(|| format!("The argument `{key}` is missing."))
    }

    /// Empty where it is left out.
    pub fn texts(&self, key: &str) -> Result<Vec<String>, String> {
        match self.0.get(key) {
            None | Some(Value::Null) => Ok(Vec::new()),
            Some(Value::String(one)) => Ok(vec![one.clone()]),
            Some(list) => serde_json::from_value(list.clone())
                .map_err(|_| format!("The argument `{key}` must be a list of strings.")),
        }
    }

    pub fn optional_text(&self, key: &str) -> Result<Option<&str>, String> {
        match self.0.get(key) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text)),
            Some(_) => Err(format!("The argument `{key}` must be a string.")),
        }
    }
}
