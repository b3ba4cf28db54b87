//! Draws Mermaid diagrams as SVG. Text is measured with built-in metrics, so no machine's fonts matter.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use foldhash::HashMap;

use merman::MermaidConfig;
use merman::render::{HeadlessRenderer, SvgRenderOptions};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use regex::Regex;

/// The time to lay a graph out grows faster than its size.
const MOST_BYTES: usize = 12_000;
const MOST_LINES: usize = 200;
const MOST_ARROWS: usize = 150;
const IN_DATA: &AsciiSet = &CONTROLS
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'&')
    .add(b'<')
    .add(b'>');

/// A build has no clock, so a Gantt chart's "today" is long past.
static RENDERER: LazyLock<HeadlessRenderer> = LazyLock::new(|| {
    let seeded = MermaidConfig::from_value(serde_json::json!({"handDrawnSeed": 1}));
    let renderer = HeadlessRenderer::new()
        .with_strict_parsing()
        .with_vendored_text_measurer()
        .with_site_config(seeded);
    let renderer = renderer.with_svg_options(SvgRenderOptions {
        now_ms_override: Some(0),
        ..SvgRenderOptions::default()
    });
    renderer
        .with_fixed_today(Some(Default::default()))
        .with_fixed_local_offset_minutes(Some(0))
});

static WIDE_BLOCK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)(columns\s+|[\w\])}]:)\d{3,}(\s|$)").expect("the pattern is valid")
});

/// The library makes up ids for blocks and merges at random.
static RANDOM_ID: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b(id)-[0-9a-f]{12}\b|( \d+)-[0-9a-f]{7}\b").expect("the pattern is valid")
});

/// Draws diagrams and remembers them: an untranslated page is shown once for each language.
#[derive(Default)]
pub struct Diagrams(Mutex<HashMap<String, Option<Arc<str>>>>);

/// What it remembers only saves work, so it adds nothing to the key of a page.
impl std::hash::Hash for Diagrams {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl Diagrams {
    pub(super) fn image_attributes(&self, source: &str) -> Option<Arc<str>> {
        let drawn = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = drawn().get(source).cloned();
        known.unwrap_or_else(|| {
            let image = draw(source).map(Arc::from);
            drawn().insert(source.to_owned(), image.clone());
            image
        })
    }
}

pub(super) fn is_diagram(info: &str) -> bool {
    info.split([' ', '{']).next() == Some("mermaid")
}

/// Why `source` cannot be drawn, as far as that shows without laying it out.
pub fn diagram_error(source: &str) -> Option<String> {
    guarded(source, || RENDERER.parse_diagram_sync(source)).err()
}

/// The attributes of an `<img>`, in which an SVG can neither run a script nor load anything.
fn draw(source: &str) -> Option<String> {
    let draw = || {
        merman::time::with_fixed_local_offset_minutes(Some(0), || {
            RENDERER.render_svg_sync(&with_commit_ids(source))
        })
    };
    let svg = guarded(source, draw).ok()?;
    let svg = RANDOM_ID.replace_all(&svg, "$1$2");
    // The reader's font may be wider than the one that the labels were measured in.
    let svg = svg.replacen("<style>", "<style>foreignObject{overflow:visible}", 1);
    let (_, view_box) = svg.split_once("viewBox=\"")?;
    let mut sizes = view_box
        .split([' ', '"'])
        .skip(2)
        .map(|it| it.parse::<f32>().ok());
    let (width, height) = (sizes.next()??.ceil(), sizes.next()??.ceil());
    Some(format!(
        r#"width="{width}" height="{height}" src="data:image/svg+xml,{}""#,
        utf8_percent_encode(&svg, IN_DATA)
    ))
}

/// A commit without an id would be labelled with a random one.
fn with_commit_ids(source: &str) -> String {
    let is_graph = source.contains("gitGraph");
    let lines =
        source
            .lines()
            .enumerate()
            .map(|(number, line)| match line.split_whitespace().next() {
                Some("commit") if is_graph && !line.contains("id:") => {
                    line.replacen("commit", &format!("commit id: \"{number}\""), 1) + "\n"
                }
                _ => format!("{line}\n"),
            });
    lines.collect()
}

fn guarded<T, E: ToString>(
    source: &str,
    step: impl FnOnce() -> Result<Option<T>, E>,
) -> Result<T, String> {
    // `a & b --> c & d` is four arrows.
    let in_line = |line: &str, arrow| {
        line.matches(arrow).count() * (line.matches('&').count() / 2 + 1).pow(2)
    };
    let arrows = ["--", "==", "-.", "->"].map(|arrow| {
        source
            .lines()
            .map(|line| in_line(line, arrow))
            .sum::<usize>()
    });
    if source
        .lines()
        .any(|line| line.trim_start().starts_with("block"))
        && WIDE_BLOCK.is_match(source)
    {
        return Err("it has over 99 columns".into());
    }
    if source.len() > MOST_BYTES
        || source.lines().count() > MOST_LINES
        || arrows.iter().any(|&count| count > MOST_ARROWS)
    {
        return Err(format!(
            "it has over {MOST_LINES} lines, {MOST_ARROWS} arrows or {} kB",
            MOST_BYTES / 1000
        ));
    }
    // One diagram that trips the library up must not cost the whole site.
    let outcome = catch_unwind(AssertUnwindSafe(step)).or(Err("it cannot be laid out"))?;
    Ok(outcome
        .map_err(|error| error.to_string())?
        .ok_or("it names no kind of diagram")?)
}
