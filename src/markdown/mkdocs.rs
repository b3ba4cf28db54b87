//! The MkDocs blocks `!!! tip "Title"`, `??? note` and `=== "Tab"`.
//!
//! comrak does not know them, so each is rewritten as a block quote that starts with a heading. The
//! line on which such a quote starts tells it from one that the author wrote.

use std::collections::{BTreeMap, BTreeSet};

/// Deeper blocks are left as text, which keeps the rewritten lines short.
const MAX_DEPTH: usize = 16;
const INDENT: usize = 4;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Block {
    Admonition { kind: String },
    Collapsible { kind: String, open: bool },
    Tab,
}

pub(super) struct Rewritten {
    pub text: String,
    /// The blocks, by the line of `text` on which they start.
    pub blocks: BTreeMap<usize, Block>,
    /// For each line of `text`, the line of the body that it came from. Both count from 1.
    pub origins: Vec<usize>,
}

/// Rewrites every block but those that start on a line in `literal`; `None` if there is no other.
pub(super) fn rewrite(body: &str, literal: &BTreeSet<usize>) -> Option<Rewritten> {
    let has = |marker: &str| memchr::memmem::find(body.as_bytes(), marker.as_bytes()).is_some();
    if !["!!!", "???", "=== \"", "===+ \"", "===! \""]
        .into_iter()
        .any(has)
    {
        return None;
    }
    let mut out = Rewritten {
        text: String::new(),
        blocks: BTreeMap::new(),
        origins: vec![0],
    };
    // The indentation of each open block's first line, within the block around it.
    let mut open: Vec<usize> = Vec::new();
    for (number, line) in (1..).zip(body.lines()) {
        let mut rest = line;
        let mut depth = 0;
        while let Some(inner) = open
            .get(depth)
            .and_then(|indent| dedent(rest, indent + INDENT))
        {
            rest = inner;
            depth += 1;
        }
        if depth < open.len() {
            open.truncate(depth);
            out.push_line(&open, "", number);
        }
        let content = rest.trim_start_matches(' ');
        match opener(content).filter(|_| depth < MAX_DEPTH && !literal.contains(&number)) {
            Some((block, title)) => {
                open.push(rest.len() - content.len());
                out.blocks.insert(out.origins.len(), block);
                out.push_line(&open, &format!("# {title} #"), number);
            }
            None => out.push_line(&open, rest, number),
        }
    }
    (!out.blocks.is_empty()).then_some(out)
}

impl Rewritten {
    fn push_line(&mut self, open: &[usize], content: &str, origin: usize) {
        for &indent in open {
            self.text.extend(std::iter::repeat_n(' ', indent));
            self.text.push_str("> ");
        }
        self.text.push_str(content);
        self.text.push('\n');
        self.origins.push(origin);
    }
}

/// The line without its first `width` columns, if those are blank.
fn dedent(line: &str, width: usize) -> Option<&str> {
    let mut column = 0;
    for (at, byte) in line.bytes().enumerate() {
        match byte {
            _ if column >= width => return Some(&line[at..]),
            b' ' => column += 1,
            b'\t' => column += INDENT - column % INDENT,
            _ => return None,
        }
    }
    Some("")
}

fn opener(line: &str) -> Option<(Block, &str)> {
    let (marker, rest) = line.trim_end().split_once(' ')?;
    let (words, title) = match rest.split_once('"') {
        Some((words, title)) => (words, title.strip_suffix('"')?),
        None => (rest, ""),
    };
    let mut words = words.split_whitespace();
    let kind = words.next();
    if !words.all(|word| matches!(word, "inline" | "end")) {
        return None;
    }
    let is_word = |kind: &&str| kind.chars().all(|c| c.is_alphabetic() || c == '-');
    let named = || kind.filter(is_word).map(str::to_lowercase);
    let block = match marker {
        "!!!" => Block::Admonition { kind: named()? },
        "???" | "???+" => Block::Collapsible {
            kind: named()?,
            open: marker == "???+",
        },
        "===" | "===+" | "===!" if kind.is_none() && !title.is_empty() => Block::Tab,
        _ => return None,
    };
    Some((block, title))
}
