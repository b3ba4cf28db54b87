//! Lets an assistant read the catalogue as one audience sees it, and propose a change to it.

mod answers;
mod tools;

use std::collections::HashMap;
use std::path::Path;

use super::{Arguments, Service};
use crate::author::{self, Draft, Workspace};
use crate::catalog::{Audience, View};
use crate::error::Error;
use crate::language::Language;
use crate::llm::Tool;
use crate::name::ProjectPath;
use crate::project::{Agents, Options, Session};
use crate::review::{VisibleErrors, render};

pub struct AuthoringService {
    session: Session,
    audience: Audience,
    /// The view of the session's project. There is none of a project with errors.
    view: Option<View>,
    /// By path, the hash of each text as the assistant last read it. A proposal is written against
    /// that, so it cannot undo an edit that was made while the assistant was thinking.
    read: HashMap<ProjectPath, String>,
}

impl AuthoringService {
    /// `root` must be a canonical path.
    pub fn new(root: &Path, audience: Audience) -> Self {
        Self {
            session: Session::open(root, Options::for_errors(Agents::None)),
            audience,
            view: None,
            read: HashMap::new(),
        }
    }

    /// No earlier state stands in for a broken one: the typo may be in a new restriction.
    fn view(&mut self) -> Result<View, String> {
        if self.session.refresh() || self.view.is_none() {
            let project = self.session.project();
            self.view = (!project.has_errors()).then(|| project.view(&self.audience));
        }
        Ok(self
            .view
            .clone()
            .ok_or("The project has errors. A person can list them with `katalog check`.")?)
    }

    fn propose(&self, view: &View, arguments: &Arguments) -> Result<String, String> {
        let (name, language) = (arguments.text("name")?, language(arguments)?);
        let text = answers::text(view, name, language.as_ref())?;
        let draft = Draft {
            file: name.to_owned(),
            language,
            text: arguments.text("text")?.to_owned(),
            translations: Vec::new(),
            rationale: arguments.text("rationale")?.to_owned(),
            runs: arguments.texts("runs")?,
            base: self.read.get(text.path()).cloned(),
            replaces: arguments
                .all()
                .get("replaces")
                .map(|it| it.parse())
                .transpose()
                .map_err(|_| "The argument `replaces` must be a whole number.")?,
        };
        self.write(&draft).map_err(|error| refusal(&error))
    }

    fn write(&self, draft: &Draft) -> Result<String, Error> {
        let mut workspace =
            Workspace::open(self.session.root(), Options::for_errors(Agents::None))?;
        let (change, proposed) = author::propose(workspace.project(), draft, Some(&self.audience))?;
        workspace.stage(change);
        let commit = workspace.check(&[])?;
        commit.write()?;
        let (id, project) = (&proposed.id, commit.project());
        let report = project
            .catalog
            .proposals
            .iter()
            .find(|it| it.id == *id)
            .map(|it| project.review(it, Some(&self.audience)));
        let impact = report.map(|it| {
            render::markdown(
                &it,
                "the catalogue as it is",
                &VisibleErrors::default(),
                Default::default(),
            )
        });
        Ok(format!(
            "Revision {} of `{id}` waits for a person's decision.\n\n{}",
            proposed.revision,
            impact.unwrap_or_default()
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
fn refusal(error: &Error) -> String {
    let why = match (error, error.hint()) {
        (Error::Invalid(found) | Error::WouldBreak(found), _) => {
            let messages: Vec<_> = found.iter().map(|found| &*found.message).collect();
            messages.join("; ")
        }
        (_, "") => error.to_string(),
        (_, hint) => format!("{error}; {hint}"),
    };
    format!(
        "Nothing was proposed: {}.",
        why.replace("`--replaces", "`replaces")
    )
}
