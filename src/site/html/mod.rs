//! The HTML pages. Each module gathers typed data for one template and leaves the markup to it.

pub mod agent;
pub mod bindings;
mod card;
mod cost;
pub mod file;
mod frame;
pub mod health;
pub mod landing;
pub mod list;
pub mod matrix;
pub mod pager;
pub mod prompt;
pub mod proposals;
pub mod skill;
mod table;
pub mod text;
pub mod translations;

use serde::Serialize;

use super::edition::Place;
use super::item::{Item, Phrase, Section};
use crate::bundle::Cost;
use crate::catalog::{Agent, Document};
use crate::diagnostic::Diagnostic;
use crate::language::Language;
use crate::model::Tokens;

type Rendered = Result<Vec<u8>, Diagnostic>;

/// A link to an item.
#[derive(Serialize)]
struct Reference<'a> {
    title: Phrase<'a>,
    name: &'a str,
    href: String,
}

impl<'a> Place<'a> {
    fn reference(&self, item: &'a Item) -> Reference<'a> {
        Reference {
            title: item.title(self.language),
            name: item.name(),
            href: self.href(&item.path(".html")),
        }
    }

    fn agent_reference(&self, agent: &'a Agent) -> Reference<'a> {
        let href = self.href(&Section::Agents.page(&agent.slug));
        Reference {
            title: Phrase::agent(agent, self.language),
            name: &agent.id,
            href,
        }
    }

    fn file_reference(&self, file: &'a Document) -> Reference<'a> {
        let href = self.href(&Section::Context.page(&file.slug));
        Reference {
            title: Phrase::document(file, self.language),
            name: &file.name,
            href,
        }
    }

    /// The cost of the agent's bundle that this language's pages describe.
    fn cost(&self, agent: &Agent) -> Option<&'a Cost> {
        self.site
            .bundles
            .cost(agent, bundle_language(agent, self.language))
    }

    /// What a text counts, or what each of an agent's turns starts with.
    pub(super) fn tokens(&self, item: &Item) -> Tokens {
        match item {
            Item::Agent(agent) => self.cost(agent).map(Cost::turn).unwrap_or_default(),
            _ => exact(
                item.text(self.language)
                    .map_or(0, |text| self.site.tokens(text)),
            ),
        }
    }
}

/// The reader's language if the agent has a bundle in it, and otherwise the agent's first.
fn bundle_language<'a>(agent: &'a Agent, reader: &Language) -> &'a Language {
    agent
        .languages
        .iter()
        .find(|language| *language == reader)
        .unwrap_or(&agent.languages[0])
}

fn exact(count: usize) -> Tokens {
    Tokens {
        counted: count,
        low: count,
        high: count,
        ..Tokens::default()
    }
}
