//! Bundles as one audience may see them: all their costs, and none of their restricted text.

use std::borrow::Cow;
use std::sync::Arc;

use super::prompt::{Marks, Piece};
use super::{Bundle, Cost, Entry, Handoff, Spend};
use crate::catalog::{Agent, FileId, SkillId, Text, View};
use crate::language::Language;
use crate::llm::{Tokens, Tool};
use crate::text::fingerprint::Fingerprint;

#[derive(Debug)]
pub struct AudienceBundles {
    view: View,
    by_agent: foldhash::HashMap<String, Vec<Arc<Bundle>>>,
    /// An old export may hold a text that has been restricted since.
    is_export_outdated: bool,
}

/// A stretch of a prompt.
#[derive(Debug, Clone)]
pub enum Shown<'a> {
    Text(String),
    /// The body of a file, word for word.
    Body(FileId, &'a Text),
    /// Stands in for a restricted file or skill.
    Withheld(Tokens),
    /// Stands in for what an export wrote that is out of date.
    Outdated,
}

/// A context file or a skill.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Carried {
    File(FileId),
    Skill(SkillId),
}

impl AudienceBundles {
    pub fn new<'a>(
        view: View,
        bundles: impl Iterator<Item = &'a Arc<Bundle>>,
        is_export_outdated: bool,
    ) -> Self {
        let mut by_agent = foldhash::HashMap::<_, Vec<_>>::default();
        bundles.for_each(|bundle| {
            by_agent
                .entry(bundle.agent.id.clone())
                .or_default()
                .push(bundle.clone())
        });
        Self {
            view,
            by_agent,
            is_export_outdated,
        }
    }

    /// The cost in each of the agent's languages.
    pub fn costs(&self, agent: &Agent) -> impl Iterator<Item = (&Language, &Cost)> {
        self.of(agent)
            .iter()
            .map(|bundle| (&bundle.language, &bundle.cost))
    }

    pub fn per_month(&self, agent: &Agent) -> Option<Spend> {
        Spend::total(self.costs(agent).filter_map(|(_, cost)| cost.per_month()))
    }

    /// The cost of the bundle that is shown to a reader of `language`.
    pub fn cost(&self, agent: &Agent, language: &Language) -> Option<&Cost> {
        self.bundle(agent, language).map(|bundle| &bundle.cost)
    }

    /// The tools that katalog gives that bundle, for reading and for hand-offs to visible agents. A
    /// coding tool brings its own.
    pub fn added_tools(&self, agent: &Agent, language: &Language) -> Vec<Tool> {
        let Some(bundle) = self
            .bundle(agent, language)
            .filter(|_| !agent.origin.is_tool())
        else {
            return Vec::new();
        };
        let shown = |handoff: &Handoff| {
            let about = self
                .view
                .agent(&handoff.agent)?
                .description
                .get(&bundle.language);
            // A release may hold what the target said of itself while it was restricted.
            let is_current = !handoff.described
                || about.is_some_and(|it| handoff.tool.description.ends_with(it));
            let description = if is_current {
                &*handoff.tool.description
            } else {
                ""
            };
            Some(Tool {
                description: description.to_owned(),
                ..handoff.tool.clone()
            })
        };
        bundle
            .tools()
            .filter(|tool| tool.is_built_in())
            .cloned()
            .chain(bundle.handoffs.iter().filter_map(shown))
            .collect()
    }

    /// The prompt of the bundle that is shown to a reader of `language`.
    pub fn prompt(&self, agent: &Agent, language: &Language) -> Option<Vec<Shown<'_>>> {
        let bundle = self.bundle(agent, language)?;
        let unescaped = |source: &str| {
            let mut text = String::new();
            bundle.write(source, &mut text, &mut Marks::default());
            Shown::Text(text)
        };
        let (mut shown, pieces) = (Vec::new(), bundle.pieces());
        for piece in pieces {
            let last = match piece {
                Piece::Frame(text) => Shown::Text(text),
                Piece::Instructions(text, _) | Piece::Suffix(text, _) => unescaped(&text),
                Piece::Opening(entry) if self.sees(entry) => unescaped(entry.text.body()),
                Piece::Passage(it) if it.is_exported && self.is_export_outdated => Shown::Outdated,
                Piece::Sent(_, it) | Piece::Repeated(_, it)
                    if it.has_export && self.is_export_outdated =>
                {
                    Shown::Outdated
                }
                Piece::Passage(it) if self.view.sees(&it.access) => Shown::Text(it.text.clone()),
                Piece::Passage(_) => Shown::Withheld(Tokens::default()),
                Piece::Preloaded(id, text) => match self.view.skill(id) {
                    Some(_) => Shown::Text(text),
                    None => Shown::Withheld(bundle.cost.of_preloaded(id).unwrap_or_default()),
                },
                Piece::Block(entry)
                | Piece::Opening(entry)
                | Piece::Sent(entry, _)
                | Piece::Repeated(entry, _) => {
                    if self.sees(entry) {
                        let [before, body, after] = piece.stretches();
                        shown.push(Shown::Text(before.into_owned()));
                        shown.push(match body {
                            Cow::Borrowed(_) => Shown::Body(entry.id, &entry.text),
                            Cow::Owned(defused) => Shown::Text(defused),
                        });
                        Shown::Text(after.into_owned())
                    } else {
                        Shown::Withheld(bundle.cost.of_file(entry.id).unwrap_or_default())
                    }
                }
            };
            shown.push(last);
        }
        Some(shown)
    }

    /// The version of a file or skill that the agent's release holds. The outer `None` stands for a
    /// bundle that is made from the sources, and the inner one for a version that the audience
    /// may not see.
    pub fn released_text(
        &self,
        agent: &Agent,
        language: &Language,
        carried: Carried,
    ) -> Option<Option<&Text>> {
        let bundle = self
            .bundle(agent, language)
            .filter(|it| it.frozen.is_some())?;
        Some(match carried {
            Carried::File(id) => bundle
                .entry(id)
                .filter(|entry| self.sees(entry))
                .map(|entry| &*entry.text),
            Carried::Skill(id) => {
                let skill = bundle
                    .skills
                    .iter()
                    .find(|(own, skill)| *own == id && self.view.sees(&skill.access));
                skill.map(|(_, skill)| &**skill.delivered(&bundle.language))
            }
        })
    }

    pub fn has_digest(&self, agent: &Agent, digest: &str) -> bool {
        self.of(agent).iter().any(|it| it.digest() == digest)
    }

    /// A fingerprint of what the agent's bundles hold, and one for each of their files and skills.
    pub fn fingerprints(
        &self,
        agent: &Agent,
        mut of_part: impl FnMut(Carried, Fingerprint),
    ) -> Fingerprint {
        for bundle in self.of(agent) {
            let files = bundle
                .entries
                .iter()
                .map(|it| (Carried::File(it.id), &it.text));
            let skills = bundle
                .skills
                .iter()
                .map(|(id, skill)| (Carried::Skill(*id), skill.delivered(&bundle.language)));
            for (carried, text) in files.chain(skills) {
                of_part(
                    carried,
                    Fingerprint::of((
                        &agent.id,
                        &bundle.language,
                        agent.raw_model(),
                        &agent.turns_per_month,
                        text.published().fingerprint,
                    )),
                );
            }
        }
        Fingerprint::of_each(self.of(agent).iter().map(|it| it.digest()))
    }

    /// A released text may be more narrowly restricted than its source is today.
    fn sees(&self, entry: &Entry) -> bool {
        self.view.file(entry.id).is_some() && self.view.sees(&entry.file.access)
    }

    fn bundle(&self, agent: &Agent, language: &Language) -> Option<&Bundle> {
        let own = self.of(agent);
        own.iter()
            .find(|bundle| bundle.language == *language)
            .or(own.first())
            .map(|it| &**it)
    }

    fn of(&self, agent: &Agent) -> &[Arc<Bundle>] {
        self.by_agent.get(&agent.id).map_or(&[], Vec::as_slice)
    }
}
