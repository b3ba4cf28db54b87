//! The ways in which people and tools write the name of one model.

use std::sync::LazyLock;

use regex::Regex;

use super::model::Provider;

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

/// What to send to `provider` for `raw`, which spells the row `id` or a `release` of it.
pub(super) fn api_id(raw: &str, id: &str, release: Option<&str>, provider: Provider) -> String {
    match (provider, release) {
        // Each host has its own names for open models, so only a display name is replaced.
        (Provider::Other, _) if !raw.contains(' ') => raw.to_owned(),
        (Provider::Other, _) | (_, None) => id.to_owned(),
        // A release is pinned on purpose. That of `claude-sonnet-4-0` is
        // `claude-sonnet-4-20250514`.
        (_, Some(release)) => format!("{}-{release}", id.trim_end_matches("-0")),
    }
}

/// `gpt-4o` for `openai/gpt-4o` and `openai:gpt-4o`.
pub fn without_provider(raw: &str) -> &str {
    let is_provider = |prefix: &str| PROVIDER_PREFIXES.contains(&&*prefix.to_lowercase());
    match raw.split_once(['/', ':']) {
        Some((prefix, rest)) if is_provider(prefix) => rest,
        _ => raw,
    }
}

/// Whether `raw` is the name that a cloud, a gateway or an editor has for a model.
pub(super) fn is_hosted(raw: &str) -> bool {
    let name = without_provider(raw.trim());
    bare(name) != name.to_lowercase() || name.contains(['@', '('])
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
