//! Lets an assistant read the catalogue as one audience sees it, and propose a change to it.

mod answers;
mod tools;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Arguments, Service};
use crate::author::{self, Draft, Proposed, Workspace};
use crate::catalog::{Audience, View};
use crate::files::{Files, Stamps};
use crate::language::Language;
use crate::llm::Tool;
use crate::name::ProjectPath;
use crate::project::{Agents, Options, Project};
use crate::review::{Reviewer, VisibleErrors, render};

pub struct AuthoringService {
    /// A canonical path.
    root: PathBuf,
    audience: Audience,
    /// This is the last view, which holds while its stamps do. There is none of a project with errors.
    view: (Option<View>, Arc<Stamps>),
    /// By path, the hash of each text as the assistant last read it. A proposal is written against
    /// that, so it cannot undo an edit that was made while the assistant was thinking.
    read: HashMap<ProjectPath, String>,
}

impl AuthoringService {
    pub fn new(root: PathBuf, audience: Audience) -> Self {
        Self {
            root,
            audience,
            view: Default::default(),
            read: HashMap::new(),
        }
    }

    /// No earlier state stands in for a broken one: the slip may be in a new restriction.
    fn view(&mut self) -> Result<View, String> {
        if !self.view.1.are_current() {
            let (files, stamps) = Files::stamped(&self.root);
            let project = Project::compile(&files, Options::of(Agents::None));
            self.view = (
                (!project.has_errors()).then(|| project.view(&self.audience)),
                stamps,
            );
        }
        Ok(self
            .view
            .0
            .clone()
            .ok_or("The project has errors. A person can list them with `katalog check`.")?)
    }

    fn project(&self) -> Project {
        Project::compile(&Files::on_disk(&self.root), Options::of(Agents::None))
    }

    fn propose(&self, view: &View, arguments: &Arguments) -> Result<String, String> {
        let (name, language) = (arguments.text("name")?, language(arguments)?);
        let text = answers::text(view, name, language.as_ref())?;
        let draft = Draft {
            file: name.to_owned(),
            language,
            text: arguments.text("text")?.to_owned(),
            rationale: arguments.text("rationale")?.to_owned(),
            runs: arguments.texts("runs")?,
            base: self.read.get(text.path()).cloned(),
        };
        let Proposed { id, revision, .. } = Workspace::open(&self.root)
            .and_then(|workspace| workspace.propose(&draft, Some(&self.audience)))
            .map_err(|error| refusal(&error))?;
        let impact = self.impact(&id).unwrap_or_default();
        Ok(format!(
            "Revision {revision} of `{id}` waits for a person's decision.\n\n{impact}"
        ))
    }

    fn impact(&self, id: &str) -> Option<String> {
        let now = self.project();
        let proposal = now
            .catalog
            .proposals
            .iter()
            .find(|proposal| proposal.id == id)?;
        let report = Reviewer::new(now.snapshot(), Some(&self.audience)).review(proposal);
        Some(render::markdown(
            &report,
            "the catalogue as it is",
            &VisibleErrors::default(),
        ))
    }
}

impl Service for AuthoringService {
    fn instructions(&self) -> String {
        tools::INSTRUCTIONS.to_owned()
    }

    /// The tools are always the same, and each call looks at the project itself.
    fn refresh(&mut self) {}

    fn tools(&self) -> Vec<Tool> {
        tools::all()
    }

    fn writes(&self, tool: &str) -> bool {
        tool == tools::PROPOSE_CHANGE
    }

    fn call(&mut self, tool: &str, arguments: &Arguments) -> Result<String, String> {
        let (view, start) = (self.view()?, arguments.optional_text("cursor")?);
        let start = start.unwrap_or_default();
        match tool {
            Tool::LIST_CONTEXT => {
                let query = arguments.optional_text("query")?;
                Ok(answers::list_context(
                    &view,
                    query.unwrap_or_default(),
                    start,
                ))
            }
            Tool::READ_CONTEXT => {
                let text = answers::text(
                    &view,
                    arguments.text("name")?,
                    language(arguments)?.as_ref(),
                )?;
                self.read
                    .insert(text.path().to_owned(), text.sha256().to_owned());
                Ok(text.body().to_owned())
            }
            tools::LIST_AGENTS => Ok(answers::list_agents(&view, start)),
            tools::READ_AGENT => answers::read_agent(&view, arguments.text("name")?),
            tools::LIST_PROPOSALS => Ok(answers::list_proposals(&view, start)),
            tools::READ_PROPOSAL => answers::read_proposal(&view, arguments.text("id")?),
            tools::PROPOSE_CHANGE => self.propose(&view, arguments),
            _ => Err("There is no such tool.".to_owned()),
        }
    }
}

fn language(arguments: &Arguments) -> Result<Option<Language>, String> {
    let tag = arguments
        .optional_text("language")?
        .filter(|tag| !tag.is_empty());
    tag.map(str::parse::<Language>)
        .transpose()
        .map_err(|invalid| invalid.to_string())
}

/// The diagnostics of a refused proposal are about its own text, so the assistant may see them.
fn refusal(error: &author::Error) -> String {
    let why = match (error, error.hint()) {
        (author::Error::Invalid(found), _) => {
            let messages: Vec<_> = found.iter().map(|found| &*found.message).collect();
            messages.join("; ")
        }
        (_, "") => error.to_string(),
        (_, hint) => format!("{error}; {hint}"),
    };
    format!("Nothing was proposed: {why}.")
}
