//! One bundle, whether it is made from the sources or was written earlier.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::bundle::{Bundle, BundleJson, Index, IndexEntry, Restricted, Spend, Usage};
use crate::catalog::Catalog;
use crate::language::Language;
use crate::llm::{Model, RequestFormat, Tokens};
use crate::text::fingerprint::Fingerprint;
use crate::text::pretty_json;

/// A bundle in a release, or in the output of an earlier build.
#[derive(Debug)]
pub struct Stored {
    /// This is its folder under `bundles/`.
    pub folder: String,
    pub json: BundleJson<'static>,
    /// These files of a release ship as they are, by name.
    pub files: BTreeMap<String, String>,
    pub restricted: Arc<Restricted>,
}

#[derive(Debug, Clone, Copy)]
pub enum Shipped<'a> {
    Made(&'a Bundle),
    Stored(&'a Arc<Stored>),
}

impl Stored {
    pub const JSON: &str = "bundle.json";
}

impl<'a> Shipped<'a> {
    pub fn agent(self) -> &'a str {
        match self {
            Self::Made(bundle) => &bundle.agent.id,
            Self::Stored(stored) => &stored.json.agent,
        }
    }

    pub fn language(self) -> &'a Language {
        match self {
            Self::Made(bundle) => &bundle.language,
            Self::Stored(stored) => &stored.json.language,
        }
    }

    pub fn digest(self) -> &'a str {
        match self {
            Self::Made(bundle) => bundle.digest(),
            Self::Stored(stored) => &stored.json.digest,
        }
    }

    /// It changes with any byte of its JSON, and so of its prompt.
    pub fn fingerprint(self) -> Fingerprint {
        match self {
            Self::Made(bundle) => bundle.fingerprint(),
            Self::Stored(stored) => Fingerprint::of(&stored.json),
        }
    }

    /// The path of one of its files, from the `bundles` folder.
    pub fn path(self, name: &str) -> String {
        match self {
            Self::Made(bundle) => format!("{}/{name}", bundle.path()),
            Self::Stored(stored) => format!("{}/{name}", stored.folder),
        }
    }

    pub fn json(self) -> Cow<'a, BundleJson<'a>> {
        match self {
            Self::Made(bundle) => Cow::Owned(bundle.json()),
            Self::Stored(stored) => Cow::Borrowed(&stored.json),
        }
    }

    pub fn prompt(self) -> String {
        match self {
            Self::Made(bundle) => bundle.prompt(),
            Self::Stored(stored) => stored.json.prompt.clone(),
        }
    }

    /// The text of a file that a release holds.
    pub fn stored(self, name: &str) -> Option<&'a str> {
        match self {
            Self::Made(_) => None,
            Self::Stored(stored) => stored.files.get(name).map(String::as_str),
        }
    }

    pub fn request(self, format: RequestFormat, catalog: &Catalog) -> Vec<u8> {
        let made = || pretty_json(&self.json().request(format, self.model(catalog).as_deref()));
        self.stored(&format!("{format}.json"))
            .map_or_else(made, Vec::from)
    }

    /// A copy that outlives its catalogue.
    pub fn to_stored(self) -> Arc<Stored> {
        match self {
            Self::Made(bundle) => Arc::new(Stored {
                folder: bundle.path(),
                json: bundle.json().into_owned(),
                files: BTreeMap::new(),
                restricted: Arc::new(Restricted::of([bundle])),
            }),
            Self::Stored(stored) => stored.clone(),
        }
    }

    /// Gives `None` for a stored bundle that does not say where they stand.
    pub fn instructions(self) -> Option<&'a str> {
        match self {
            Self::Made(it) => Some(
                it.agent
                    .inline
                    .instructions_for(&it.language)
                    .map_or("", |(_, text)| text),
            ),
            Self::Stored(stored) => stored.json.instructions(),
        }
    }

    pub fn prompt_tokens(self) -> usize {
        match self {
            Self::Made(bundle) => bundle.cost.prompt().counted,
            Self::Stored(stored) => stored.json.tokens.prompt,
        }
    }

    pub fn turn(self) -> Tokens {
        match self {
            Self::Made(bundle) => bundle.cost.turn(),
            Self::Stored(stored) => {
                let tokens = stored.json.tokens;
                let counted = tokens.prompt.saturating_add(tokens.tools);
                Tokens {
                    counted,
                    low: tokens.turn.low,
                    high: tokens.turn.high,
                    basis: tokens.basis,
                }
            }
        }
    }

    pub fn on_demand(self, catalog: &Catalog, counter: &crate::llm::Counter) -> Option<Tokens> {
        match self {
            Self::Made(bundle) => Some(bundle.on_demand(&catalog.settings, counter)),
            Self::Stored(_) => None,
        }
    }

    /// What 1,000 turns cost, and what a month does. A stored bundle keeps neither prices nor turns, so
    /// those of `now` stand in.
    pub fn spend(self, now: &Catalog) -> [Option<Spend>; 2] {
        let stored = match self {
            Self::Made(bundle) => return [bundle.cost.price(), bundle.cost.per_month()],
            Self::Stored(stored) => stored,
        };
        let Some(model) = self.model(now) else {
            return [None; 2];
        };
        let usage = Usage::new(
            &model,
            self.turn(),
            stored.json.tokens.varying.unwrap_or_default(),
        );
        let turns = now
            .agent(self.agent())
            .and_then(|agent| agent.turns_per_month.get(self.language()));
        [
            usage.per_1000_turns(),
            turns.and_then(|&turns| usage.per_month(turns)),
        ]
    }

    pub fn model(self, now: &Catalog) -> Option<Arc<Model>> {
        match self {
            Self::Made(bundle) => bundle.agent.model.clone(),
            Self::Stored(stored) => now.settings.models.find(stored.json.model.as_deref()?),
        }
    }
}

/// `bundles/index.json` for these bundles.
pub fn index(
    bundles: &[Shipped<'_>],
    environment: Option<&str>,
    formats: &[RequestFormat],
) -> Index {
    let mut index = Index::new(environment.map(str::to_owned), formats);
    let restricted = index.restricted.insert(Restricted::default());
    for &shipped in bundles {
        let version = match shipped {
            Shipped::Made(bundle) => {
                restricted.add(bundle);
                bundle.agent.version.clone()
            }
            Shipped::Stored(stored) => {
                restricted.extend(&stored.restricted);
                stored.json.version.to_string()
            }
        };
        index.bundles.push(IndexEntry {
            agent: shipped.agent().to_owned(),
            language: shipped.language().clone(),
            path: shipped.path(Stored::JSON),
            version,
            digest: shipped.digest().to_owned(),
            tokens: shipped.prompt_tokens(),
        });
    }
    index
}
