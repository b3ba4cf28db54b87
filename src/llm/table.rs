//! The built-in model table, a project's changes to it, and the spellings that find a row.

use std::collections::BTreeMap;
use std::sync::Arc;

use strum::VariantArray;

use super::{Model, Price, Provider, Ratio, Tokenizer, spelling};
use crate::diagnostic::{Code, Diagnostic};
use crate::language::Language;
use crate::llm::Encoding;
use crate::name;
use crate::text::source::Source;
use crate::yaml::{Entries, FromYaml, List, Node, Reader, Spanned, choice, record};

/// The share of a window that works well, where no limit is stated.
const EFFECTIVE_PERCENT: usize = 75;

record! {
    /// A model to add, or what to change of a built-in one.
    #[schemars(deny_unknown_fields)]
    pub struct ModelSettings {
        /// Other names for it.
        aliases: List<String>,
        provider: Provider,
        /// `o200k_base`, `cl100k_base`, `claude`, `claude-legacy`, or a name under `tokenizers`.
        tokenizer: Spanned<String>,
        /// The most input tokens.
        window: usize,
        /// The part of the window that works well. Default: 75% of it.
        effective: usize,
        /// The fewest tokens that the provider caches.
        min_cache: usize,
        price: PriceSettings,
    } else Reader::reject_key
}

record! {
    /// US dollars per million tokens.
    #[schemars(deny_unknown_fields)]
    pub struct PriceSettings {
        input: f64,
        /// Input that is read from the cache.
        cached: f64,
        /// Input that is written to the cache. Default: as `input`.
        cache_write: f64,
        output: f64,
    } else Reader::reject_key
}

record! {
    struct BuiltIn {
        date: String,
        tokenizers: Entries<String, TokenizerSettings>,
        models: Entries<String, ModelSettings>,
    } else Reader::reject_key
}

/// For each language, the fewest and most tokens per o200k_base token.
pub type TokenizerSettings = Entries<Language, Ratio>;

#[derive(Debug, Clone, Default)]
pub struct ModelTable {
    /// The day on which the built-in prices held.
    pub date: String,
    tokenizers: BTreeMap<String, BTreeMap<Language, Ratio>>,
    rows: Vec<(String, ModelSettings)>,
    row_by_spelling: BTreeMap<String, usize>,
}

impl ModelTable {
    pub fn built_in() -> Self {
        let source = Source::new("models.yaml", include_str!("models.yaml").to_owned());
        let mut diagnostics = Vec::new();
        let mut reader = Reader {
            source: &source,
            diagnostics: &mut diagnostics,
        };
        let file: BuiltIn = reader.read(0..source.text.len()).unwrap_or_default();
        let mut table = Self {
            date: file.date.unwrap_or_default(),
            ..Self::default()
        };
        table.extend(file.tokenizers, file.models, &mut reader);
        debug_assert_eq!(diagnostics, []);
        table
    }

    /// Adds rows and ranges, and overrides the values given of those that exist.
    pub fn extend(
        &mut self,
        tokenizers: Option<Entries<String, TokenizerSettings>>,
        models: Option<Entries<String, ModelSettings>>,
        reader: &mut Reader<'_>,
    ) {
        for (name, ratios) in tokenizers.unwrap_or_default().0 {
            self.tokenizers.entry(name).or_default().extend(ratios.0);
        }
        for (id, settings) in models.unwrap_or_default().0 {
            self.check_tokenizer(&settings, reader);
            let row = match self.row_by_spelling.get(&spelling::key(&id)) {
                Some(&row) => row,
                None => {
                    // A dated id starts as a copy of the model that it is a version of.
                    let base = self.row(&id).map(|((_, base), _)| base.clone());
                    self.rows.push((id.clone(), base.unwrap_or_default()));
                    self.rows.len() - 1
                }
            };
            let aliases = settings.aliases.iter().flat_map(|aliases| &aliases.0);
            let names = aliases.chain([&id]).map(|name| (spelling::key(name), row));
            self.row_by_spelling.extend(names);
            self.rows[row].1.override_with(settings);
        }
    }

    fn check_tokenizer(&self, settings: &ModelSettings, reader: &mut Reader<'_>) {
        let encodings = Encoding::VARIANTS
            .iter()
            .map(|encoding| -> &str { encoding.into_str() });
        let known = encodings.chain(self.tokenizers.keys().map(String::as_str));
        if let Some(Spanned { value, span }) = &settings.tokenizer
            && !known.clone().any(|name| name == value)
        {
            let unknown = format!("unknown tokenizer `{value}`");
            let hint = format!(
                "describe it under `tokenizers`; {}",
                name::suggestion(value, known)
            );
            reader.report(
                span,
                Diagnostic::new(Code::InvalidValue, unknown).hint(hint),
            );
        }
    }

    /// Takes the usual spellings: `Claude Sonnet 4.5`, `openai/gpt-4o`, `gpt-4o-2024-08-06`.
    pub fn find(&self, typed: &str) -> Option<Arc<Model>> {
        let ((id, row), release) = self.row(typed)?;
        let tokenizer = row.tokenizer.as_ref().map_or("", |name| &name.value);
        let exact = Encoding::VARIANTS
            .iter()
            .copied()
            .find(|known| known.into_str() == tokenizer);
        let ratios = self.tokenizers.get(tokenizer).cloned().unwrap_or_default();
        let provider = row.provider.unwrap_or_default();
        let usual_share = row.window.map(|window| window * EFFECTIVE_PERCENT / 100);
        Some(Arc::new(Model {
            id: id.clone(),
            api_id: spelling::api_id(typed, id, release, provider),
            provider,
            tokenizer: exact.map_or(Tokenizer::Other(ratios), Tokenizer::Exact),
            window: row.window,
            effective: row.effective.or(usual_share),
            min_cache: row.min_cache,
            price: row.price.as_ref().and_then(|price| {
                Some(Price {
                    input: price.input?,
                    cached: price.cached,
                    cache_write: price.cache_write,
                    output: price.output,
                })
            }),
        }))
    }

    /// What to do about `typed`, which is no model in the table.
    pub fn hint_for(&self, typed: &str) -> String {
        match name::closest(typed, self.rows.iter().map(|(id, _)| id.as_str())) {
            Some(meant) => format!(
                "did you mean `{meant}`? If not, describe it under `models` in katalog.yaml"
            ),
            None => "describe it under `models` in katalog.yaml".to_owned(),
        }
    }

    /// With the release that `typed` names, unless that has a row of its own.
    fn row<'t>(&self, typed: &'t str) -> Option<(&(String, ModelSettings), Option<&'t str>)> {
        let spellings = [(typed, None), spelling::split_release(typed)];
        spellings.into_iter().find_map(|(name, release)| {
            let row = self.row_by_spelling.get(&spelling::key(name))?;
            Some((&self.rows[*row], release))
        })
    }
}

impl ModelSettings {
    fn override_with(&mut self, newer: Self) {
        // A limit that was stated for another window says nothing about this one.
        let effective = self.effective.filter(|_| newer.window.is_none());
        self.effective = newer.effective.or(effective);
        self.provider = newer.provider.or(self.provider);
        self.tokenizer = newer.tokenizer.or(self.tokenizer.take());
        self.window = newer.window.or(self.window);
        self.min_cache = newer.min_cache.or(self.min_cache);
        if let Some(newer) = newer.price {
            let price = self.price.get_or_insert_default();
            price.input = newer.input.or(price.input);
            price.cached = newer.cached.or(price.cached);
            price.cache_write = newer.cache_write.or(price.cache_write);
            price.output = newer.output.or(price.output);
        }
    }
}

choice! {
    Encoding: "an encoding",
    Provider: "a provider",
}

impl FromYaml for Ratio {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        match List::<f64>::from_yaml(node, reader)?.0[..] {
            [only] if only > 0.0 => Some(Self {
                low: only,
                high: only,
            }),
            [low, high] if 0.0 < low && low <= high => Some(Self { low, high }),
            _ => reader.expected(
                node,
                "a range",
                "write the lower ratio first, as in `[1.1, 1.3]`",
            ),
        }
    }
}
