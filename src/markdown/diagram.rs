//! Draws Mermaid diagrams as SVG. Text is measured with built-in metrics, so no machine's fonts
//! matter.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use foldhash::HashMap;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use regex::Regex;

/// The time to lay a graph out grows faster than its size.
const MOST_BYTES: usize = 12_000;
const MOST_LINES: usize = 200;
const LARGEST_IMAGE: usize = 2 << 20;
const IN_DATA: &AsciiSet = &CONTROLS
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'&')
    .add(b'<')
    .add(b'>');

/// A task of centuries, or hundreds of columns or ticks. The library would draw something else in
/// silence.
static OUT_OF_SCALE: LazyLock<Regex> = LazyLock::new(|| {
    let task = r"^\s*gantt\b(?s:.*)[:,]\s*(\d{3,}y|\d{4,}[Mw]|\d{5,}d)\s*$";
    let columns = r"^\s*block\b(?s:.*)(columns\s+|[\w\])}]:)\d{3,}(\s|$)";
    let ticks = r"^\s*radar\b(?s:.*)ticks\s+\d{3,}";
    Regex::new(&format!("(?m){task}|{columns}|{ticks}")).expect("the pattern is valid")
});

/// The attributes of an `<img>`, or why there is none.
type Drawing = Result<Arc<str>, String>;

/// Draws diagrams and remembers them, as the check and the page of each language all ask for one.
#[derive(Debug, Default)]
pub struct Diagrams(Mutex<HashMap<String, Drawing>>);

/// The memory only saves work, so it adds nothing to the key of a page.
impl std::hash::Hash for Diagrams {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl Diagrams {
    pub fn draw(&self, source: &str) -> Drawing {
        let drawn = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = drawn().get(source).cloned();
        known.unwrap_or_else(|| {
            let drawing = svg(source).and_then(|svg| image(&svg).ok_or("it has no size".into()));
            drawn().insert(source.to_owned(), drawing.clone());
            drawing
        })
    }
}

pub(super) fn is_diagram(info: &str) -> bool {
    info.split([' ', '{']).next() == Some("mermaid")
}

fn svg(source: &str) -> Result<String, String> {
    if source.len() > MOST_BYTES || source.lines().count() > MOST_LINES {
        return Err(format!(
            "it has over {MOST_LINES} lines or {} kB",
            MOST_BYTES / 1000
        ));
    }
    if OUT_OF_SCALE.is_match(source) {
        return Err(
            "a task's length, or a number of columns or ticks, is too large to draw".into(),
        );
    }
    match rendered(source)? {
        svg if svg.len() > LARGEST_IMAGE => {
            Err(format!("its drawing has over {} MiB", LARGEST_IMAGE >> 20))
        }
        svg => Ok(svg),
    }
}

#[cfg(feature = "diagrams")]
fn rendered(source: &str) -> Result<String, String> {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    // The limits on size end a drawing far sooner, so a page's bytes do not depend on the machine's
    // speed.
    let control = merman::OperationControl::new().with_deadline(std::time::Duration::from_secs(20));
    let render = || merman::Renderer::new().render_svg_with(source, Default::default(), control);
    // One diagram that trips the library up must not cost the whole site.
    let outcome = catch_unwind(AssertUnwindSafe(render)).or(Err("it cannot be laid out"))?;
    Ok(outcome.map_err(|error| error.to_string())?.svg().to_owned())
}

#[cfg(not(feature = "diagrams"))]
fn rendered(_: &str) -> Result<String, String> {
    Err("this katalog was compiled without the feature `diagrams`".into())
}

/// The attributes of an `<img>`, in which an SVG can neither run a script nor load anything.
fn image(svg: &str) -> Option<Arc<str>> {
    // The reader's font may be wider than the one that the labels were measured in.
    let svg = svg.replacen("<style>", "<style>foreignObject{overflow:visible}", 1);
    let (_, view_box) = svg.split_once("viewBox=\"")?;
    let mut sizes = view_box
        .split([' ', '"'])
        .skip(2)
        .map(|it| it.parse::<f32>().ok());
    let (width, height) = (sizes.next()??.ceil(), sizes.next()??.ceil());
    let data = utf8_percent_encode(&svg, IN_DATA);
    Some(format!(r#"width="{width}" height="{height}" src="data:image/svg+xml,{data}""#).into())
}
