//! Has an agent's own model rewrite or translate a text. It gets none of that agent's prompt.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::Arc;

use super::conversation::{Asker, Conversation, USUAL_TIME};
use super::error::Error;
use crate::bundle::{Bundle, Team};
use crate::catalog::{Agent, Catalog};
use crate::language::Language;
use crate::llm::Counter;
use crate::llm::reply::{Call, End};

const IMPROVE: &str = "You edit a text that AI agents get as part of their instructions. Rewrite the \
    text under <file> so that it meets <wish>. Change as little as that takes, keep its language \
    and its format, and invent no facts. <usage> says how the agents have used it, and \
    <conversation> shows how one has just answered with it.";
const TRANSLATE: &str = "Translate the text under <original> into the language whose tag is under \
    <language>, so that it reads as if it had been written in that language. Keep its format, \
    links, code, numbers and placeholders. If there is a <translation> of an earlier version, \
    keep its wording wherever that is still right.";
const ONLY_THE_TEXT: &str = "Answer with the whole new text and nothing else.";
const FENCE: &str = "```";

pub struct Assistant<'a> {
    bundle: Bundle,
    catalog: &'a Catalog,
}

struct Nobody;

impl Asker for Nobody {
    fn result_of(&mut self, _: &Call) -> Option<String> {
        None
    }
}

impl<'a> Assistant<'a> {
    pub fn of(agent: &Agent, catalog: &'a Catalog, counter: &Counter) -> Self {
        let bare = Arc::new(Agent {
            id: agent.id.clone(),
            model_name: agent.model_name.clone(),
            model: agent.model.clone(),
            languages: agent.languages.clone(),
            ..Agent::default()
        });
        Self {
            bundle: Bundle::assemble(catalog, &bare, &agent.languages[0], counter),
            catalog,
        }
    }

    pub fn improve(
        &self,
        text: &str,
        wish: &str,
        usage: &str,
        conversation: &str,
    ) -> Result<String, Error> {
        self.write(
            IMPROVE,
            text,
            &[
                ("file", text),
                ("wish", wish),
                ("usage", usage),
                ("conversation", conversation),
            ],
        )
    }

    /// `earlier` is the translation as it stands, and may be empty.
    pub fn translate(
        &self,
        text: &str,
        language: &Language,
        earlier: &str,
    ) -> Result<String, Error> {
        self.write(
            TRANSLATE,
            text,
            &[
                ("original", text),
                ("language", language.as_str()),
                ("translation", earlier),
            ],
        )
    }

    fn write(&self, task: &str, text: &str, parts: &[(&str, &str)]) -> Result<String, Error> {
        let mut message = format!("{task} {ONLY_THE_TEXT}\n");
        for (tag, part) in parts.iter().filter(|(_, part)| !part.is_empty()) {
            let _ = write!(message, "\n<{tag}>\n{part}\n</{tag}>\n");
        }
        let team = Team::new([&self.bundle]);
        let mut conversation = Conversation::new(
            &team,
            &self.bundle,
            &self.catalog.settings,
            &BTreeMap::new(),
        )?;
        let answer = conversation.ask(&message, USUAL_TIME, &mut Nobody)?;
        // Models like to put a fence around what they hand back.
        let fenced = || {
            answer
                .text
                .trim()
                .strip_prefix(FENCE)?
                .strip_suffix(FENCE)?
                .split_once('\n')
        };
        let new = fenced()
            .filter(|_| !text.starts_with(FENCE))
            .map_or(&*answer.text, |(_, inside)| inside)
            .trim();
        if answer.end != End::Done || new.is_empty() {
            return Err(Error::Unfinished);
        }
        Ok(new.to_owned())
    }
}
