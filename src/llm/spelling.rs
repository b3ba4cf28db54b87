//! The ways in which people and tools write the name of one model.

use std::sync::LazyLock;

use regex::Regex;
use strum::VariantArray;

use super::provider::{Host, Provider, Target};

/// What routers put before a name, with `/` or `:`, to say whose API it is for.
const PROVIDER_PREFIXES: [&str; 9] = [
    "openai",
    "openai-chat",
    "openai-responses",
    "anthropic",
    "google",
    "google-gla",
    "google_genai",
    "gemini",
    "models",
];

/// What follows a name: a release, a cloud's revision, a remark such as `(copilot)`.
static SUFFIX: LazyLock<Regex> = LazyLock::new(|| {
    let release = r"([-@ ](?<release>latest|\d{8}|\d{4}-\d\d-\d\d|0\d\d\d?))?";
    let pattern = format!(r"(?i-u){release}(-v\d(:\d)?|@\w+)? *(\[\w+\])? *(\([ -~]*\))?$");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// Without provider, letter case and separators, and with the numbers last, since
/// `claude-3-5-sonnet` and `Claude Sonnet 3.5` are one model.
pub(super) fn key(raw: &str) -> String {
    let bare = bare(raw);
    let (numbers, words): (Vec<_>, Vec<_>) = bare
        .split(|letter: char| !letter.is_alphanumeric())
        .partition(|part| part.bytes().all(|byte| byte.is_ascii_digit()));
    words.concat() + &numbers.concat()
}

/// `gpt-4o` and `2024-08-06` for `gpt-4o-2024-08-06`.
pub(super) fn split_release(raw: &str) -> (&str, Option<&str>) {
    match SUFFIX.captures(raw) {
        Some(suffix) => (
            &raw[..suffix.get_match().start()],
            suffix.name("release").map(|release| release.as_str()),
        ),
        None => (raw, None),
    }
}

/// What frameworks put before a host's own id, with `/` or `:`.
static HOST_PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    let hosts = r"(?<azure>azure[a-z_-]*)|(?<bedrock>bedrock[a-z_-]*(/converse|/invoke)?)|(?<vertex>vertex[a-z_-]*|google[_-](vertex[a-z]*|cloud|anthropic_vertex))|(?<openrouter>openrouter)|litellm[a-z_-]*";
    Regex::new(&format!("(?i-u)^({hosts})[/:]")).expect("the pattern is valid")
});

/// What the name of a model says by itself.
#[derive(Debug, Clone, Copy)]
pub struct Spelling<'a> {
    /// The name without the prefix of a framework.
    pub id: &'a str,
    /// It is known for the families of three makers.
    pub maker: Provider,
    pub host: Option<Host>,
}

impl<'a> Spelling<'a> {
    pub fn of(raw: &'a str) -> Self {
        let (raw, name) = (raw.trim(), bare(raw));
        let is_reasoner = name
            .strip_prefix('o')
            .is_some_and(|it| it.starts_with(char::is_numeric));
        let maker = match () {
            () if name.starts_with("claude") => Provider::Anthropic,
            () if name.starts_with("gemini") => Provider::Google,
            () if is_reasoner || name.starts_with("gpt") && !name.contains("oss") => {
                Provider::Openai
            }
            () => Provider::Other,
        };
        let (id, host) = match HOST_PREFIX.captures(raw) {
            Some(prefix) => {
                let mut hosts = Host::VARIANTS.iter().copied();
                let host = hosts.find(|host| prefix.name(host.into_str()).is_some());
                (
                    &raw[prefix.get_match().end()..],
                    Some(host.unwrap_or(Host::Other)),
                )
            }
            None if is_of_openrouter(raw) => (raw, Some(Host::Openrouter)),
            None => (
                without_provider(raw),
                host_by_form(without_provider(raw), maker),
            ),
        };
        Self { id, maker, host }
    }

    pub fn target(self) -> Target {
        Target {
            provider: self.maker,
            host: self.host,
            cache_breakpoint: false,
        }
    }

    /// What to send for a name that spells the row `row` of `provider`, or a `release` of it.
    pub(super) fn api_id(self, row: &str, release: Option<&str>, provider: Provider) -> String {
        match (provider, release) {
            // Each host has its own names, so only a display name is replaced.
            _ if (self.host.is_some() || provider == Provider::Other)
                && !self.id.contains([' ', '(']) =>
            {
                self.id.to_owned()
            }
            (Provider::Other, _) | (_, None) => row.to_owned(),
            // A release is pinned on purpose. That of `claude-sonnet-4-0` is
            // `claude-sonnet-4-20250514`.
            (_, Some(release)) => format!("{}-{release}", row.trim_end_matches("-0")),
        }
    }
}

/// Anthropic's own ids have no point, and frameworks write `gemini/` for Google's own API.
fn is_of_openrouter(raw: &str) -> bool {
    match raw.to_lowercase().split_once('/') {
        Some(("anthropic", id)) => id.contains(['.', ':']),
        Some(("google", _)) => true,
        Some(("openai", id)) => id.contains(':') && !id.starts_with("ft:"),
        _ => false,
    }
}

fn host_by_form(id: &str, maker: Provider) -> Option<Host> {
    match () {
        () if id.starts_with("arn:aws") || id.contains("anthropic.claude") => Some(Host::Bedrock),
        () if maker == Provider::Other => None,
        () if id.contains('@') || id.contains("publishers/") => Some(Host::Vertex),
        () => (bare(id) != id.to_lowercase() || id.contains('(')).then_some(Host::Other),
    }
}

/// `gpt-4o` for `openai/gpt-4o` and `openai:gpt-4o`.
fn without_provider(raw: &str) -> &str {
    let is_provider = |prefix: &str| PROVIDER_PREFIXES.contains(&&*prefix.to_lowercase());
    match raw.split_once(['/', ':']) {
        Some((prefix, rest)) if is_provider(prefix) => rest,
        _ => raw,
    }
}

/// Whether `raw` is a Bedrock id that keeps requests in one region, such as `eu.anthropic.…`.
pub(super) fn is_regional(raw: &str) -> bool {
    let region = raw.split_once(".anthropic.").map(|(region, _)| region);
    region.is_some_and(|region| !region.ends_with("global"))
}

/// In lower case, and without the path of a router, the prefix of a framework or the region of
/// Bedrock.
fn bare(raw: &str) -> String {
    static PREFIX: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"^(.*/)?((azure|bedrock|google|vertex|groq|together|openrouter|litellm)[a-z_-]*:)?(([a-z-]+\.)?(anthropic|openai|meta|mistral|qwen)\.)?";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let raw = without_provider(raw.trim()).to_lowercase();
    PREFIX.replace(&raw, "").into_owned()
}
