//! The built-in model table, a project's changes to it, and the spellings that find a row.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::model::{Model, PriceChange};
use super::provider::{Host, Provider};
use super::rows::{ModelSettings, TokenizerSettings};
use super::spelling::{self, Spelling};
use super::tokenizer::Tokenizer;
use super::tokenizer_file::TokenizerFile;
use super::vocabulary::Vocabulary;
use crate::diagnostic::{Code, Diagnostic};
use crate::name;
use crate::text::source::Source;
use crate::yaml::{Entries, Reader, Spanned, record};

/// The share of a window that works well, where no limit is stated.
const EFFECTIVE_PERCENT: usize = 75;
const CACHE_MINUTES: usize = 5;

record! {
    struct BuiltIn {
        date: String,
        sources: String,
        tokenizers: Entries<String, TokenizerSettings>,
        models: Entries<String, ModelSettings>,
    } else Reader::reject_key
}

#[derive(Debug, Clone, Default)]
pub struct ModelTable {
    /// The day on which the built-in prices held.
    pub date: String,
    tokenizers: BTreeMap<String, Tokenizer>,
    rows: Vec<(String, ModelSettings)>,
    row_by_spelling: BTreeMap<String, usize>,
}

impl ModelTable {
    pub fn built_in() -> Self {
        static BUILT_IN: LazyLock<ModelTable> = LazyLock::new(ModelTable::parse_built_in);
        BUILT_IN.clone()
    }

    fn parse_built_in() -> Self {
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
        for (name, vocabulary) in Vocabulary::BUILT_IN {
            table.tokenizer_mut(name).vocabulary = Some(vocabulary);
        }
        for (name, settings) in file.tokenizers.unwrap_or_default().0 {
            table.add_tokenizer(&name, settings, None, &mut reader);
        }
        table.add_models(file.models.unwrap_or_default(), &mut reader);
        debug_assert_eq!(diagnostics, []);
        table
    }

    /// Adds a tokenizer, or adds to one that exists. `file` is the one that `settings` names.
    pub fn add_tokenizer(
        &mut self,
        name: &str,
        settings: TokenizerSettings,
        file: Option<Arc<TokenizerFile>>,
        reader: &mut Reader<'_>,
    ) {
        let tokenizer = self.tokenizer_mut(name);
        if let Some((language, _)) = settings
            .ranges
            .first()
            .filter(|_| tokenizer.vocabulary.is_some())
        {
            let message =
                format!("katalog counts `{name}` itself, in every language, and needs no range");
            reader.report(
                &language.span,
                Diagnostic::new(Code::IgnoredSetting, message).hint("remove it"),
            );
        }
        tokenizer.vocabulary = file.map(Vocabulary::File).or(tokenizer.vocabulary.take());
        tokenizer.ranges.extend(
            settings
                .ranges
                .into_iter()
                .map(|(language, ratio)| (language.value, ratio)),
        );
    }

    fn tokenizer_mut(&mut self, name: &str) -> &mut Tokenizer {
        let new = || Tokenizer {
            name: name.to_owned(),
            ..Tokenizer::default()
        };
        self.tokenizers.entry(name.to_owned()).or_insert_with(new)
    }

    /// One that the table lacks is uncalibrated.
    pub fn tokenizer(&self, name: &str) -> Tokenizer {
        self.tokenizers.get(name).cloned().unwrap_or_default()
    }

    /// The tokenizers that come from files, by name.
    pub fn files(&self) -> impl Iterator<Item = (&str, &TokenizerFile)> {
        self.tokenizers
            .iter()
            .filter_map(|(name, it)| match &it.vocabulary {
                Some(Vocabulary::File(file)) => Some((&**name, &**file)),
                _ => None,
            })
    }

    /// Adds rows, and overrides the values given of those that exist.
    pub fn add_models(&mut self, models: Entries<String, ModelSettings>, reader: &mut Reader<'_>) {
        for (id, settings) in models.0 {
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
        let known = self.tokenizers.keys().map(String::as_str);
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
    pub fn find(&self, raw: &str) -> Option<Arc<Model>> {
        let ((id, row), release) = self.row(raw)?;
        let mut tokenizer = self.tokenizer(row.tokenizer.as_ref().map_or("", |name| &name.value));
        tokenizer.is_assumed = row.assumed == Some(true);
        let (provider, mut spelled) = (row.provider.unwrap_or_default(), Spelling::of(raw));
        if provider == Provider::Other && spelled.host.is_none() {
            // `openai/` is part of the name under which hosts serve OpenAI's open models.
            spelled.id = raw;
        }
        let own_price = row
            .vertex_price
            .as_ref()
            .filter(|_| spelled.host == Some(Host::Vertex));
        let factor = row
            .regional
            .filter(|_| spelling::is_regional(raw))
            .unwrap_or(1.0);
        let change = row.price_changes.as_ref().zip(row.next_price.as_ref());
        let change = change
            .filter(|_| own_price.is_none())
            .and_then(|(from, price)| {
                Some(PriceChange {
                    from: from.0.clone(),
                    price: price.times(factor)?,
                })
            });
        let has_changed = |change: &&PriceChange| change.from <= self.date;
        Some(Arc::new(Model {
            id: id.clone(),
            api_id: spelled.api_id(id, release, provider),
            provider,
            host: spelled.host,
            tokenizer,
            overhead: row.overhead.clone().unwrap_or_default(),
            window: row.window,
            effective: row
                .effective
                .or(row.window.map(|all| all * EFFECTIVE_PERCENT / 100)),
            min_cache: row.min_cache,
            cache_breakpoint: row.cache_breakpoint == Some(true),
            cache_minutes: row.cache_minutes.unwrap_or(CACHE_MINUTES),
            limits: row.limits(),
            price: (change
                .as_ref()
                .filter(has_changed)
                .map(|change| change.price))
            .or_else(|| own_price.or(row.price.as_ref())?.times(factor)),
            tier: row.tier.as_ref().and_then(|tier| tier.over.zip(tier.times)),
            price_change: change.filter(|change| !has_changed(&change)),
            // Clouds have dates of their own.
            shutdown: row
                .shutdown
                .clone()
                .filter(|_| spelled.host.is_none() || provider == Provider::Other)
                .map(|day| day.0),
            successor: row.successor.clone(),
        }))
    }

    /// What to do about `raw`, which is no model in the table.
    pub fn hint_for(&self, raw: &str) -> String {
        match name::closest(raw, self.rows.iter().map(|(id, _)| id.as_str())) {
            Some(meant) => format!(
                "did you mean `{meant}`? If not, describe it under `models` in katalog.yaml"
            ),
            None => "describe it under `models` in katalog.yaml".to_owned(),
        }
    }

    /// With the release that `raw` names, unless that has a row of its own.
    fn row<'t>(&self, raw: &'t str) -> Option<(&(String, ModelSettings), Option<&'t str>)> {
        let spellings = [(raw, None), spelling::split_release(raw)];
        spellings.into_iter().find_map(|(name, release)| {
            let row = self.row_by_spelling.get(&spelling::key(name))?;
            Some((&self.rows[*row], release))
        })
    }
}
