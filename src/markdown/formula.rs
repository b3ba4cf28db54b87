//! Formulas in TeX, as MathML, which a browser sets without a script or a font.

use std::panic::catch_unwind;
use std::sync::LazyLock;

use comrak::nodes::NodeValue;
use pulldown_latex::config::DisplayMode;
use pulldown_latex::{Parser, RenderConfig, Storage, push_mathml};
use regex::Regex;

/// The library recurses over a formula's arguments.
const MOST_BYTES: usize = 4000;

#[derive(Clone, Copy)]
pub(super) struct Formula<'a> {
    pub source: &'a str,
    pub is_display: bool,
}

impl<'a> Formula<'a> {
    pub fn of(value: &'a NodeValue) -> Option<Self> {
        let (source, is_display) = match value {
            NodeValue::Math(math) => (&math.literal, math.display_math),
            NodeValue::MathBlock(math) => (&math.literal, true),
            _ => return None,
        };
        Some(Self { source, is_display })
    }

    /// Gives `None` for a formula that has an error.
    pub fn mathml(self) -> Option<String> {
        let render = || {
            let storage = Storage::new();
            let events: Vec<_> = Parser::new(self.source, &storage).collect();
            let display_mode = if self.is_display {
                DisplayMode::Block
            } else {
                DisplayMode::Inline
            };
            let mut mathml = events.iter().all(Result::is_ok).then(String::new)?;
            push_mathml(
                &mut mathml,
                events.into_iter(),
                RenderConfig {
                    display_mode,
                    ..RenderConfig::default()
                },
            )
            .ok()?;
            Some(mathml)
        };
        (self.source.len() <= MOST_BYTES).then(|| catch_unwind(render).ok())??
    }
}

/// Whether `\(` and `\[` open formulas in `body`. Elsewhere they are escaped brackets.
pub(super) fn has_tex_brackets(body: &str) -> bool {
    static FORMULA: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)\\[(\[][^\n]*?(\\[a-zA-Z]|[\^=*+_])[^\n]*?\\[)\]]|^[ \t]*\\\[\n(.+\n)+?[ \t]*\\\]$").expect("the pattern is valid")
    });
    let mut escapes = memchr::memchr_iter(b'\\', body.as_bytes());
    escapes.any(|at| body[at + 1..].starts_with(['(', '['])) && FORMULA.is_match(body)
}
