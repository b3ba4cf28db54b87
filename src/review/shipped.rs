//! One bundle of either side, whether a project gives it or a build has written it.

use std::borrow::Cow;

use foldhash::HashMap;

use super::Kind;
use crate::bundle::{Bundle, BundleJson, IndexEntry, Spend, Usage};
use crate::catalog::{Access, Catalog, InlineKey};
use crate::language::Language;
use crate::llm::{Counter, Tokens};

#[derive(Debug, Clone, Copy)]
pub(super) enum Shipped<'a> {
    /// The catalogue has the sources of its parts.
    Made(&'a Bundle, &'a Catalog),
    /// The map has the body of each linked file, by its hash.
    Stored(
        &'a IndexEntry,
        &'a BundleJson<'static>,
        &'a HashMap<String, String>,
    ),
}

/// Where a file or a skill of a bundle comes from.
#[derive(Debug, Clone, Copy)]
pub(super) struct Origin<'a> {
    /// Its name among the sources, which `mv` may have changed since it was released.
    pub name: &'a str,
    /// Who may see the text that ships.
    pub access: &'a Access,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Prices {
    pub per_1000_turns: Option<Spend>,
    pub per_month: Option<Spend>,
}

impl<'a> Shipped<'a> {
    pub fn made(self) -> Option<&'a Bundle> {
        match self {
            Self::Made(bundle, _) => Some(bundle),
            Self::Stored(..) => None,
        }
    }

    /// The id under which it ships, and its language.
    pub fn key(self) -> (&'a str, &'a Language) {
        match self {
            Self::Made(bundle, _) => (bundle.shipped_id(), &bundle.language),
            Self::Stored(entry, ..) => (&entry.agent, &entry.language),
        }
    }

    pub fn agent(self) -> Origin<'a> {
        match self {
            Self::Made(bundle, _) => Origin {
                name: &bundle.agent.id,
                access: &bundle.agent.access,
            },
            Self::Stored(entry, ..) => Origin {
                name: &entry.agent,
                access: Access::ORG,
            },
        }
    }

    /// Its files and skills, by the names under which they ship.
    pub fn origins(self) -> HashMap<(Kind, &'a str), Origin<'a>> {
        match self {
            Self::Made(bundle, catalog) => {
                let files = bundle.entries.iter().map(|it| {
                    (
                        (Kind::Context, &*it.file.name),
                        Origin {
                            name: &catalog.file(it.id).name,
                            access: &it.file.access,
                        },
                    )
                });
                let skills = bundle.skills.iter().map(|(id, it)| {
                    (
                        (Kind::Skill, &*it.name),
                        Origin {
                            name: &catalog.skill(*id).name,
                            access: &it.access,
                        },
                    )
                });
                files.chain(skills).collect()
            }
            Self::Stored(_, json, _) => {
                let names = json
                    .context
                    .iter()
                    .map(|it| (Kind::Context, &*it.name))
                    .chain(json.skills.iter().map(|it| (Kind::Skill, &*it.name)));
                names
                    .map(|key @ (_, name)| {
                        (
                            key,
                            Origin {
                                name,
                                access: Access::ORG,
                            },
                        )
                    })
                    .collect()
            }
        }
    }

    /// Whether it ships a part that its description leaves out, as the source of that is gone or
    /// hidden.
    pub fn holds_revoked(self) -> bool {
        self.made()
            .and_then(|bundle| Some((bundle, &bundle.frozen.as_ref()?.skeleton)))
            .is_some_and(|(bundle, released)| {
                (released.context.len(), released.skills.len())
                    != (bundle.entries.len(), bundle.skills.len())
            })
    }

    pub fn digest(self) -> &'a str {
        match self {
            Self::Made(bundle, _) => bundle.digest(),
            Self::Stored(entry, ..) => &entry.digest,
        }
    }

    /// The path of its `bundle.json`, from the `bundles` folder.
    pub fn path(self) -> String {
        match self {
            Self::Made(bundle, _) => bundle.path(Bundle::JSON),
            Self::Stored(entry, ..) => entry.path.clone(),
        }
    }

    pub fn json(self) -> Cow<'a, BundleJson<'a>> {
        match self {
            Self::Made(bundle, _) => Cow::Owned(bundle.described()),
            Self::Stored(_, json, _) => Cow::Borrowed(json),
        }
    }

    /// Gives `None` for a stored bundle that does not say where its texts stand.
    pub fn inline(self, key: InlineKey) -> Option<String> {
        match self {
            Self::Made(it, _) => {
                let joined = it.agent.inline.joined_for(key, &it.language);
                Some(joined.map(|(_, text)| text).unwrap_or_default())
            }
            Self::Stored(_, json, _) => json
                .inline(key)
                .or((key != InlineKey::Instructions).then(String::new)),
        }
    }

    /// Whether it is known to have no variable, tool, hand-off, schema or variant.
    pub fn asks_nothing(self) -> bool {
        self.made().is_some_and(|Bundle { agent, .. }| {
            let runtime = &agent.runtime;
            agent.variables.is_none()
                && agent.variant.is_none()
                && runtime.tool_files.is_empty()
                && runtime.handoffs.is_empty()
                && runtime.output_schema.is_none()
        })
    }

    pub fn prompt_tokens(self) -> usize {
        match self {
            Self::Made(bundle, _) => bundle.prompt_tokens(),
            Self::Stored(_, json, _) => json.tokens.prompt,
        }
    }

    pub fn turn(self) -> Tokens {
        match self {
            Self::Made(bundle, _) => bundle.cost.turn(),
            Self::Stored(_, BundleJson { tokens, .. }, _) => Tokens {
                counted: tokens.prompt.saturating_add(tokens.tools),
                low: tokens.turn.low,
                high: tokens.turn.high,
                basis: tokens.basis,
            },
        }
    }

    pub fn on_demand(self, counter: &Counter) -> Option<Tokens> {
        match self {
            Self::Made(bundle, catalog) => Some(bundle.on_demand(&catalog.settings, counter)),
            Self::Stored(..) => None,
        }
    }

    /// A stored bundle keeps neither prices nor turns, so those of `now` stand in.
    pub fn prices(self, now: &Catalog, environment: Option<&str>) -> Prices {
        let json = match self {
            Self::Made(bundle, _) => {
                return Prices {
                    per_1000_turns: bundle.cost.price(),
                    per_month: bundle.cost.per_month(),
                };
            }
            Self::Stored(_, json, _) => json,
        };
        let Some(model) = json
            .model
            .as_deref()
            .and_then(|raw| now.settings.models.find(raw))
        else {
            return Prices::default();
        };
        let usage = Usage::new(&model, self.turn(), json.tokens.varying.unwrap_or_default());
        let turns = now.agent(&json.agent).and_then(|agent| {
            agent
                .in_environment(environment)
                .turns_in(&json.language, &now.settings.usage)
        });
        Prices {
            per_1000_turns: usage.per_1000_turns(),
            per_month: turns.and_then(|turns| usage.per_month(turns)),
        }
    }
}
