//! Serves one bundle. It sees nothing but the bundle, so it cannot give away anything else.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Arguments, BundleSource, Prompt, PromptArgument, Reload, Resource, Service};
use crate::bundle::BundleJson;
use crate::catalog::Format;
use crate::llm::Tool;

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'/')
    .remove(b'_');

pub struct AgentService<S> {
    source: S,

    /// The last good state. There is none while the agent is withdrawn.
    bundle: Option<BundleJson<'static>>,
    /// What the operator was last told, so that it is not said again at every request.
    trouble: Option<String>,
    tell_operator: fn(&str),
}

impl<S: BundleSource> AgentService<S> {
    pub fn new(first: BundleJson<'static>, source: S, tell_operator: fn(&str)) -> Self {
        Self {
            source,

            bundle: Some(first),
            trouble: None,
            tell_operator,
        }
    }
}

impl<S: BundleSource> Service for AgentService<S> {
    fn instructions(&self) -> String {
        "Serves the prompt, the reference files and the skills of one agent. Where `list_context` \
         is offered, call it before you answer anything that the organisation's files might \
         cover, and read those that apply with `read_context`."
            .to_owned()
    }

    fn refresh(&mut self) {
        let Some(reload) = self.source.reload() else {
            return;
        };
        let trouble = match reload {
            Reload::Current(bundle) => {
                self.bundle = Some(*bundle);
                None
            }
            Reload::Reduced(bundle, why) => {
                self.bundle = Some(*bundle);
                Some(format!(
                    "{why}: keeping the last good state, without what was revoked since"
                ))
            }
            Reload::Withdrawn(why) => {
                self.bundle = None;
                Some(format!("{why}: serving nothing"))
            }
            Reload::Broken(why) => Some(format!("{why}: keeping the last good state")),
        };
        if trouble != self.trouble {
            (self.tell_operator)(trouble.as_deref().unwrap_or("up to date again"));
            self.trouble = trouble;
        }
    }

    fn tools(&self) -> Vec<Tool> {
        let tools = self.bundle.iter().flat_map(|bundle| &bundle.tools);
        // The agent's own tools are answered by its runtime.
        tools.filter(|tool| tool.is_built_in()).cloned().collect()
    }

    fn call(&mut self, tool: &str, arguments: &Arguments) -> Result<String, String> {
        let bundle = self.bundle.as_ref().ok_or("The agent was withdrawn.")?;
        bundle.answer(tool, |key| match key {
            "file" => Ok(arguments.optional_text(key)?.unwrap_or_default()),
            _ => arguments.text(key),
        })
    }

    fn prompts(&self) -> Vec<Prompt<'_>> {
        let prompts = self.bundle.iter().map(|bundle| Prompt {
            name: &bundle.agent,
            description: format!(
                "The instructions and injected files of {}, in {}",
                bundle.agent, bundle.language
            ),
            arguments: (bundle.variables.iter())
                .map(|(name, it)| PromptArgument {
                    name,
                    description: it.variable.description.as_deref(),
                    is_required: bundle.requires(name),
                })
                .collect(),
        });
        prompts.collect()
    }

    fn prompt(&self, arguments: &Arguments) -> Result<String, String> {
        let bundle = self.bundle.clone().ok_or("the agent was withdrawn")?;
        bundle
            .with_values(&arguments.all())
            .map(|it| it.prompt)
            .map_err(|error| error.to_string())
    }

    fn resources(&self) -> Vec<Resource<'_>> {
        let linked = self.bundle.iter().flat_map(BundleJson::linked);
        let resources = linked.map(|(file, text)| Resource {
            uri: format!(
                "katalog://context/{}",
                utf8_percent_encode(&file.name, ESCAPED_IN_URI)
            ),
            name: &file.name,
            description: file.description.as_deref(),
            mime_type: mime_type(file.format),
            text,
        });
        resources.collect()
    }
}

fn mime_type(format: Format) -> &'static str {
    match format {
        Format::Md => "text/markdown",
        Format::Txt => "text/plain",
        Format::Json => "application/json",
        Format::Yaml => "application/yaml",
        Format::Csv => "text/csv",
    }
}
