//! Finds credentials in text, so that checks can report them and diagnostics can mask them.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::order::Order;

/// Provider and cloud tokens: what each is, and a pattern whose first group is its secret part.
const TOKENS: &[(&str, &str)] = &[
    ("an Anthropic API key", r"sk-ant-[a-z]+\d\d-([\w-]{32,})"),
    ("an OpenRouter API key", r"sk-or-v1-([0-9a-f]{48,})"),
    (
        "an OpenAI API key",
        r"sk-(?:proj|svcacct|admin)-([\w-]{32,})",
    ),
    ("an OpenAI API key", r"sk-([A-Za-z0-9]{32,})"),
    ("a Google API key", r"AIza([\w-]{35})"),
    ("a Google OAuth secret", r"GOCSPX-([\w-]{28})"),
    ("an AWS access key", r"(?:AKIA|ASIA)([A-Z0-9]{16})\b"),
    (
        "an AWS secret key",
        r#"(?:aws_secret_access_key|AWS_SECRET_ACCESS_KEY|SecretAccessKey)["' ]*[=:]["' ]*([A-Za-z0-9/+]{40})"#,
    ),
    (
        "an Azure key",
        r"(?:AccountKey|SharedAccessKey)=([A-Za-z0-9/+]{40,})",
    ),
    ("a GitHub token", r"gh[pousr]_([A-Za-z0-9]{36,})"),
    ("a GitHub token", r"github_pat_(\w{50,})"),
    ("a GitLab token", r"glpat-([\w-]{20,})"),
    ("a Slack token", r"xox[abeprs]-(\d+-[A-Za-z0-9-]{20,})"),
    (
        "a Slack webhook",
        r"hooks\.slack\.com/services/T\w+/B\w+/([A-Za-z0-9]{20,})",
    ),
    ("a Stripe key", r"[sr]k_live_([A-Za-z0-9]{20,})"),
    ("a Hugging Face token", r"hf_([A-Za-z0-9]{34,})"),
    ("a Groq API key", r"gsk_([A-Za-z0-9]{48,})"),
    ("an npm token", r"npm_([A-Za-z0-9]{36})"),
    ("a PyPI token", r"pypi-AgE([\w-]{50,})"),
    ("a SendGrid key", r"SG\.([\w-]{22}\.[\w-]{43})"),
];
const PRIVATE_KEY: &str = r#"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:[\s>"',+]|\\[rn]|[A-Za-z-]+: [^\n]*\n)*([A-Za-z0-9+/]{40,}(?:[A-Za-z0-9+/=]|\\[rn])*)"#;
const URL_PASSWORD: &str = r"://[\w.%+-]{0,64}:([!$-.0-9;=A-Z^_a-z~]{6,128})@[\w\[]";
const QUERY_PASSWORD: &str = r"[?&;](?i:passw(?:or)?d)=([A-Za-z0-9!%*@^~-]{8,128})";

/// Words that no generated secret holds, but that examples do.
const EXAMPLE_WORDS: &[&str] = &[
    "example",
    "sample",
    "dummy",
    "placeholder",
    "redacted",
    "changeme",
    "your",
    "xxxx",
    "****",
    "...",
    "000000",
    "123456",
    "abcdef",
    "abc123",
];
const EXAMPLE_PASSWORD_WORDS: &[&str] = &[
    "pass", "p@ss", "p%40ss", "p4ss", "pwd", "secret", "s3cr", "token", "admin", "test", "user",
    "postgres", "mysql", "hunter2", "qwerty", "letmein", "haslo",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Credential {
    /// With its article: "a GitHub token".
    pub kind: &'static str,
    /// The bytes that must not be shown.
    pub secret: Range<usize>,
}

struct Rule {
    kind: &'static str,
    pattern: Regex,
    is_real: fn(&str) -> bool,
    /// `task-…` holds `sk-…`, but is no key.
    starts_a_word: bool,
}

/// A match of any rule holds one of these, and most texts hold none, so the rules are seldom
/// compiled. The search is the quicker, the rarer the first three bytes of each are in prose.
static CLUES: LazyLock<Regex> = LazyLock::new(|| {
    compile(concat!(
        r"sk-(?:ant-|or-|proj-|svcacct-|admin-|[A-Za-z0-9]{32})|AIza|GOCSPX-|AKIA|ASIA|",
        r"t_access_key|T_ACCESS_KEY|[dt]AccessKey|ntKey=|h[pousr]_[A-Za-z0-9]{36}|b_pat_|lpat-|",
        r"xox[abeprs]-|s\.slack\.com/s|k_live_|hf_|sk_[A-Za-z0-9]{48}|pm_[A-Za-z0-9]{36}|-AgE|SG\.|",
        r"VATE KEY|://[\w.%+-]*:[^\s/]*@|[?&;](?i:passw(?:or)?d)=",
    ))
});

static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let rule = |kind, pattern, is_real, starts_a_word| Rule {
        kind,
        pattern: compile(pattern),
        is_real,
        starts_a_word,
    };
    let tokens = TOKENS
        .iter()
        .map(|&(kind, pattern)| rule(kind, pattern, is_real_token as fn(&str) -> bool, true));
    tokens
        .chain([
            rule("a private key", PRIVATE_KEY, is_real_token, false),
            rule("a password in a URL", URL_PASSWORD, is_real_password, false),
            rule(
                "a password in a URL",
                QUERY_PASSWORD,
                is_generated_password,
                false,
            ),
        ])
        .collect()
});

fn compile(pattern: &str) -> Regex {
    Regex::new(&format!("(?-u){pattern}")).expect("the built-in patterns are valid")
}

/// The credentials in `text`, in order. Placeholders and documented examples are not among them.
pub fn find(text: &str) -> Vec<Credential> {
    let bytes = text.as_bytes();
    if !CLUES.is_match(bytes) {
        return Vec::new();
    }
    let mut found = Vec::new();
    for rule in RULES.iter() {
        for captures in rule.pattern.captures_iter(bytes) {
            let before = &bytes[..captures.get_match().start()];
            let inside_a_word = before.last().is_some_and(u8::is_ascii_alphanumeric);
            if let Some(secret) = captures.get(1).map(|group| group.range())
                && !(rule.starts_a_word && inside_a_word)
                && text.get(secret.clone()).is_some_and(rule.is_real)
            {
                found.push(Credential {
                    kind: rule.kind,
                    secret,
                });
            }
        }
    }
    found.order_by_key(|credential| credential.secret.start);
    found.dedup_by_key(|credential| credential.secret.end);
    found
}

/// `text` with each secret starred out. Every byte stays where it was.
pub fn mask(text: &str) -> Cow<'_, str> {
    static KEY_LINE: LazyLock<Regex> =
        LazyLock::new(|| compile(r"(?m)^[ \t>+-]*([A-Za-z0-9+/=]{60,})"));
    // The lines of a private key say nothing of what they are, so all that look like one go.
    let key_lines = KEY_LINE
        .captures_iter(text.as_bytes())
        .filter_map(|captures| Some(captures.get(1)?.range()))
        .filter(|line| is_real_token(&text[line.clone()]));
    let secrets = find(text).into_iter().map(|found| found.secret);
    let mut masked = Cow::Borrowed(text);
    for secret in secrets.chain(key_lines) {
        let stars = "*".repeat(secret.len());
        masked.to_mut().replace_range(secret, &stars);
    }
    masked
}

fn holds_any(secret: &str, words: &[&str]) -> bool {
    let secret = secret.to_ascii_lowercase();
    words.iter().any(|word| secret.contains(word))
}

fn distinct_bytes(secret: &str) -> usize {
    let mut bytes = secret.as_bytes().to_vec();
    bytes.sort_unstable();
    bytes.dedup();
    bytes.len()
}

fn is_real_token(secret: &str) -> bool {
    // In a long key, a short word turns up by chance, so only its start is judged.
    let start = secret.get(..48).unwrap_or(secret);
    distinct_bytes(secret) >= 8 && !holds_any(start, EXAMPLE_WORDS)
}

fn is_real_password(password: &str) -> bool {
    let classes = [
        u8::is_ascii_lowercase,
        u8::is_ascii_uppercase,
        u8::is_ascii_digit,
    ];
    let mixed = classes
        .iter()
        .filter(|class| password.as_bytes().iter().any(class))
        .count();
    let is_variable = password.starts_with('$') || password.ends_with('%');
    password.len() >= 8
        && mixed >= 2
        && distinct_bytes(password) >= 6
        && !is_variable
        && !holds_any(password, EXAMPLE_WORDS)
        && !holds_any(password, EXAMPLE_PASSWORD_WORDS)
}

/// After `password=`, the name of a variable or a function is as likely as a value.
fn is_generated_password(password: &str) -> bool {
    let has = |class: fn(&u8) -> bool| password.as_bytes().iter().any(class);
    is_real_password(password)
        && has(u8::is_ascii_digit)
        && has(u8::is_ascii_lowercase)
        && has(u8::is_ascii_uppercase)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::strategy::Union;
    use proptest::test_runner::RngSeed;

    use super::{CLUES, RULES};

    fn matches_of_rules() -> impl Strategy<Value = Vec<u8>> {
        let patterns = RULES
            .iter()
            .map(|it| it.pattern.as_str().replace(r"\b", ""));
        Union::new(patterns.map(|it| prop::string::bytes_regex(&it).expect("the rules are valid")))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn whatever_a_rule_matches_holds_a_clue(text in matches_of_rules()) {
            prop_assert!(CLUES.is_match(&text), "{}", String::from_utf8_lossy(&text));
        }
    }
}
