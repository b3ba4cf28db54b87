//! Models and tokenizers as the built-in table and `katalog.yaml` write them.

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::encoding::Encoding;
use super::limits::{ChatSupport, Limits, Sampling};
use super::model::Price;
use super::overhead::Overhead;
use super::parameter::Parameter;
use super::provider::Provider;
use super::tokenizer::Ratio;
use crate::language::Language;
use crate::yaml::{FromYaml, List, Node, Reader, Spanned, choice, record};

record! {
    /// A model to add, or what to change of a built-in one.
    #[schemars(deny_unknown_fields)]
    pub struct ModelSettings {
        /// Other names for it.
        aliases: List<String>,
        /// `openai`, `anthropic`, `google` or `other` (the default), with which a request names the
        /// model as the manifest does.
        provider: Provider,
        /// `o200k_base`, `cl100k_base`, `claude`, `claude-4.7`, `claude-legacy`, or a name under
        /// `tokenizers`. Without one, counts are uncalibrated.
        tokenizer: Spanned<String>,
        /// With `true`, it is only assumed to use that tokenizer.
        assumed: bool,
        /// The tokens that the provider adds for `message`, `system`, `tools` and `chat_tools`
        /// (tools in Chat Completions), each a number or a range.
        overhead: Overhead,
        /// The most input tokens.
        window: usize,
        /// The part of the window that works well. Default: 75% of it.
        effective: usize,
        /// The fewest tokens that the provider caches.
        min_cache: usize,
        /// OpenAI caches its prompt only up to a `prompt_cache_breakpoint`.
        cache_breakpoint: bool,
        /// The idle minutes after which a cached prompt is lost. Default: 5.
        cache_minutes: usize,
        /// What it takes through Chat Completions: `full` (the default), `tools-without-reasoning`,
        /// `no-tools` or `refused`.
        chat: ChatSupport,
        /// Whether it takes `temperature`, `top_p` and `top_k`: `true` (the default), `false`,
        /// `without-reasoning`, `either` (not the first two together) or `ignored`.
        sampling: SamplingSetting,
        /// The least `max_tokens`.
        min_output: usize,
        /// The greatest `max_tokens`.
        max_output: usize,
        /// The values of `reasoning_effort` that it takes.
        efforts: List<String>,
        /// Its effort when a request names none.
        default_effort: String,
        /// The least `thinking_budget` above 0.
        min_thinking: usize,
        /// It takes no `thinking_budget` above 0.
        adaptive: bool,
        /// It refuses `thinking_budget: 0`.
        always_thinks: bool,
        /// With `false`, it refuses `tool_choice: required`.
        forced_tools: bool,
        /// With `false`, it refuses `compact`.
        compaction: bool,
        /// Further parameters that it refuses.
        refuses: List<Parameter>,
        /// Dollars per million tokens of `input`, `cached`, `cache_write` (by default as `input`)
        /// and `output`.
        price: PriceSettings,
        /// A request of more than `over` tokens costs `times` as much.
        tier: TierSettings,
        /// What a regional id of Bedrock multiplies the price by.
        regional: f64,
        /// The price on Vertex, where that is another.
        vertex_price: PriceSettings,
        /// An announced price.
        next_price: PriceSettings,
        /// The first day of `next_price`.
        price_changes: Day,
        /// The day on which the provider retires it.
        shutdown: Day,
        /// The model to use after that.
        successor: String,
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
    /// A higher price for long requests.
    #[schemars(deny_unknown_fields)]
    pub struct TierSettings {
        /// It holds for requests of more input tokens than this.
        over: usize,
        /// What it multiplies the input prices by.
        times: f64,
    } else Reader::reject_key
}

#[derive(Debug, Clone, Copy, JsonSchema)]
#[schemars(untagged, inline)]
pub enum SamplingSetting {
    Switch(bool),
    Named(Sampling),
}

/// A day, as in `2027-01-14`.
#[derive(Debug, Clone, JsonSchema)]
#[schemars(inline)]
pub struct Day(pub String);

/// A tokenizer's file, or for each language the fewest and most tokens per o200k_base token.
#[derive(Debug, Clone, Default)]
pub struct TokenizerSettings {
    pub file: Option<Spanned<String>>,
    pub split: Option<String>,
    pub ranges: Vec<(Spanned<Language>, Ratio)>,
}

impl ModelSettings {
    pub(super) fn override_with(&mut self, newer: Self) {
        // What was stated for another window, tokenizer or price says nothing about the new one.
        self.effective.take_if(|_| newer.window.is_some());
        self.assumed.take_if(|_| newer.tokenizer.is_some());
        if let Some(newer) = newer.price {
            (self.next_price, self.regional, self.vertex_price) = (None, None, None);
            let price = self.price.get_or_insert_default();
            price.input = newer.input.or(price.input);
            price.cached = newer.cached.or(price.cached);
            price.cache_write = newer.cache_write.or(price.cache_write);
            price.output = newer.output.or(price.output);
        }
        macro_rules! take {
            ($($key:ident)*) => { $(self.$key = newer.$key.or(self.$key.take());)* };
        }
        take!(provider tokenizer assumed overhead window effective min_cache cache_breakpoint chat);
        take!(sampling tier regional next_price price_changes shutdown successor);
        take!(cache_minutes vertex_price min_output max_output efforts default_effort);
        take!(min_thinking adaptive always_thinks forced_tools compaction refuses);
    }

    pub(super) fn limits(&self) -> Limits {
        Limits {
            min_output: self.min_output,
            max_output: self.max_output,
            efforts: self.efforts.clone().map(|it| it.0),
            default_effort: self.default_effort.clone(),
            sampling: match self.sampling {
                None | Some(SamplingSetting::Switch(true)) => Sampling::True,
                Some(SamplingSetting::Switch(false)) => Sampling::False,
                Some(SamplingSetting::Named(sampling)) => sampling,
            },
            min_thinking: self.min_thinking,
            is_adaptive: self.adaptive == Some(true),
            always_thinks: self.always_thinks == Some(true),
            refuses_forced_tools: self.forced_tools == Some(false),
            refuses_compaction: self.compaction == Some(false),
            refused: self.refuses.clone().unwrap_or_default().0,
            chat: self.chat.unwrap_or_default(),
        }
    }
}

impl PriceSettings {
    pub(super) fn times(&self, factor: f64) -> Option<Price> {
        let [cached, cache_write, output] =
            [self.cached, self.cache_write, self.output].map(|price| Some(price? * factor));
        Some(Price {
            input: self.input? * factor,
            cached,
            cache_write,
            output,
        })
    }
}

choice! {
    ChatSupport: "what it takes through Chat Completions",
    Encoding: "an encoding",
    Provider: "a provider",
}

impl FromYaml for Parameter {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        node.as_str()
            .and_then(Self::named)
            .or_else(|| reader.variant(node, "a parameter"))
    }
}

impl FromYaml for SamplingSetting {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let mut quiet = Reader {
            source: reader.source,
            diagnostics: &mut Vec::new(),
        };
        let named = || reader.variant(node, "a kind of sampling").map(Self::Named);
        bool::from_yaml(node, &mut quiet)
            .map(Self::Switch)
            .or_else(named)
    }
}

impl FromYaml for Day {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let day = node.as_str().filter(|day| crate::text::is_day(day));
        (day.map(|day| Self(day.to_owned())))
            .or_else(|| reader.expected(node, "a day", "write it as in `2027-01-14`"))
    }
}

impl FromYaml for Ratio {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let hint = "write the lower ratio first, as in `[1.1, 1.3]`";
        match List::<f64>::from_yaml(node, reader)?.0[..] {
            [low] if low > 0.0 => Some(Self { low, high: low }),
            [low, high] if 0.0 < low && low <= high => Some(Self { low, high }),
            _ => reader.expected(node, "a range", hint),
        }
    }
}

impl FromYaml for TokenizerSettings {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        if node.as_str().is_some() {
            return reader.expected(node, "a file or ranges", "write `{file: PATH}`");
        }
        let mut settings = Self::default();
        for (key, value) in reader.entries(node)? {
            match key.as_str() {
                Some("file") => settings.file = reader.field(key, value),
                Some("split") => settings.split = reader.field(key, value),
                Some(word) if word.parse::<Language>().is_err() => {
                    reader.reject_key(key, value, &["file", "split"])
                }
                _ => settings
                    .ranges
                    .extend(Spanned::from_yaml(key, reader).zip(Ratio::from_yaml(value, reader))),
            }
        }
        Some(settings)
    }
}

impl JsonSchema for TokenizerSettings {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Tokenizer".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": "object",
            "properties": {
                "file": {"type": "string", "description": "A `tokenizer.json`, SentencePiece, Tekken or tiktoken file in the project."},
                "split": {"type": "string", "description": "The regular expression that goes with a tiktoken file."},
            },
            "additionalProperties": generator.subschema_for::<Ratio>(),
        })
    }
}
