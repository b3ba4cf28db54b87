//! Finds the `@path` imports in a text.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;

use crate::catalog::Format;
use crate::files::{Files, InputFile};
use crate::markdown::regions;
use crate::name::ProjectPath;
use crate::text::source::Source;

/// After a path, these end the sentence or the emphasis.
pub const CLOSING_SIGNS: [char; 9] = ['.', ',', ';', ':', '!', '?', ')', '*', '_'];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// In prose only, with `\ ` for a space, and up to a `#`.
    Claude,
    /// Everywhere but in fenced code and between backticks, also in brackets and quotes.
    Copilot,
    /// Everywhere but between backticks, and up to the next white space.
    Gemini,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Import {
    /// As typed, with any punctuation that follows it.
    pub path: String,
    /// With the `@`.
    pub span: Range<usize>,
}

/// Every `@word` that the tool would try as a path, in order.
pub fn find(text: &str, dialect: Dialect) -> Vec<Import> {
    find_if(text, dialect, |_| true)
}

/// Those of them that `is_wanted`. Most `@word`s are none, and then the text need not be parsed.
pub fn find_if(text: &str, dialect: Dialect, is_wanted: impl Fn(&Import) -> bool) -> Vec<Import> {
    let is_candidate = |(at, _): (usize, _)| {
        let before_code = text[at + 1..].split(['`', '\n']).next().unwrap_or_default();
        let line = text[at + 1..].lines().next().unwrap_or_default();
        starts_word(&text[..at], dialect)
            && [before_code, line]
                .iter()
                .any(|rest| import(rest, at, dialect).is_some_and(|it| is_wanted(&it)))
    };
    let stretches = match dialect {
        _ if !text.match_indices('@').any(is_candidate) => Vec::new(),
        Dialect::Claude => regions::prose(text),
        Dialect::Copilot => regions::outside_fences(text),
        Dialect::Gemini => regions::outside_backticks(text, 0..text.len()),
    };
    let mut imports = Vec::<Import>::new();
    for stretch in stretches {
        for (at, _) in text[stretch.clone()].match_indices('@') {
            let at = stretch.start + at;
            let is_past_last = imports.last().is_none_or(|last| last.span.end <= at);
            if is_past_last && starts_word(&text[..at], dialect) {
                imports.extend(import(&text[at + 1..stretch.end], at, dialect));
            }
        }
    }
    imports.retain(is_wanted);
    imports
}

/// An e-mail address has a letter before its `@`.
fn starts_word(before: &str, dialect: Dialect) -> bool {
    let is_gap = |letter: char| match dialect {
        Dialect::Claude => letter.is_whitespace() || letter == '>',
        Dialect::Copilot => !letter.is_alphanumeric() && letter != '_',
        Dialect::Gemini => letter.is_whitespace(),
    };
    let emphasis: &[_] = if dialect == Dialect::Claude {
        &['*', '_']
    } else {
        &[]
    };
    before
        .trim_end_matches(emphasis)
        .chars()
        .next_back()
        .is_none_or(is_gap)
}

fn import(rest: &str, at: usize, dialect: Dialect) -> Option<Import> {
    let may_start = |first: char| match dialect {
        Dialect::Claude | Dialect::Copilot => first.is_alphanumeric() || "./~_".contains(first),
        Dialect::Gemini => first.is_ascii_alphabetic() || "./".contains(first),
    };
    if !rest.starts_with(may_start) {
        return None;
    }
    let ends = |&(at, letter): &(usize, char)| match dialect {
        Dialect::Claude => {
            letter == '<'
                || (letter.is_whitespace() && !(letter == ' ' && rest[..at].ends_with('\\')))
        }
        Dialect::Copilot => letter.is_whitespace() || "<>()[]\"'".contains(letter),
        Dialect::Gemini => letter.is_whitespace(),
    };
    let word = &rest[..rest
        .char_indices()
        .find(ends)
        .map_or(rest.len(), |(at, _)| at)];
    let path = match dialect {
        Dialect::Claude => word.split('#').next()?.replace("\\ ", " "),
        Dialect::Copilot if !word.contains('.') => return None,
        Dialect::Copilot | Dialect::Gemini => word.to_owned(),
    };
    Some(Import {
        path,
        span: at..at + 1 + word.len(),
    })
}

impl Import {
    /// The path that its author meant: without the end of the sentence, the emphasis or a heading's
    /// id.
    pub fn bare_path(&self) -> &str {
        let path = self.path.split('#').next().unwrap_or_default();
        path.trim_end_matches(CLOSING_SIGNS)
    }

    /// The bytes of `text` that it takes without the signs after it.
    pub fn bare_span(&self, text: &str) -> Range<usize> {
        self.span.start
            ..self.span.start
                + text[self.span.clone()]
                    .trim_end_matches(CLOSING_SIGNS)
                    .len()
                    .max(1)
    }

    /// The line of `text` that it is on, with its end, if nothing else is there.
    pub fn own_line(&self, text: &str) -> Option<Range<usize>> {
        let start = text[..self.span.start].rfind('\n').map_or(0, |at| at + 1);
        let end = text[self.span.end..]
            .find('\n')
            .map_or(text.len(), |at| self.span.end + at + 1);
        (text[start..end].trim() == &text[self.span.clone()]).then_some(start..end)
    }

    /// The file that it names in `text` of the source `importer`, after the file from which its path
    /// starts. A guide that was moved into `context/` names its imports from the top.
    pub fn target(
        &self,
        files: &Files,
        importer: &ProjectPath,
        text: &str,
    ) -> Option<(ProjectPath, InputFile)> {
        let top = self.own_line(text).map(|_| ProjectPath::default());
        [importer.clone()].into_iter().chain(top).find_map(|from| {
            let file = files.file(resolve(&from, self.bare_path())?)?;
            Some((from, file))
        })
    }

    /// The path that the tool tries.
    pub fn tried(&self, dialect: Dialect) -> &str {
        match dialect {
            Dialect::Claude => self.bare_path(),
            Dialect::Copilot => self.path.trim_end_matches(['.', ',', ';', ':', '!', '?']),
            Dialect::Gemini => &self.path,
        }
    }

    /// As against `@param`, `@alice`, `@types/node` or `@app.route`.
    pub fn looks_like_a_file(&self) -> bool {
        let path = self.bare_path();
        let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_word = !extension.is_empty() && extension.chars().all(|c| c.is_ascii_alphabetic());
        ["./", "../", "~/"]
            .iter()
            .any(|start| path.starts_with(start))
            || Format::from_extension(extension).is_some()
            || (is_word && path.contains('/') && !path.starts_with('/'))
    }
}

/// The imports in `text`, of the file at `importer`, that lead to a file or look as if they should.
pub fn of_files(
    files: &Files,
    importer: &ProjectPath,
    text: &str,
    dialect: Dialect,
) -> Vec<Import> {
    find_if(text, dialect, |it| {
        it.looks_like_a_file()
            || resolve(importer, it.bare_path()).is_some_and(|path| files.file(path).is_some())
    })
}

/// Follows the imports of `texts` to any depth. `follow` is told each with the text that holds it,
/// and gives the text to go on in, if any. No text is gone through twice.
pub fn walk(
    files: &Files,
    texts: impl IntoIterator<Item = Arc<Source>>,
    dialects: &[Dialect],
    mut follow: impl FnMut(&Arc<Source>, &Import) -> Option<Source>,
) {
    let mut due = Vec::from_iter(texts);
    let mut seen = HashSet::from_iter(due.iter().map(|it| it.path.clone()));
    while let Some(source) = due.pop() {
        let of_dialect = |dialect: &Dialect| of_files(files, &source.path, &source.text, *dialect);
        for import in dialects.iter().flat_map(of_dialect) {
            let next = follow(&source, &import).filter(|it| seen.insert(it.path.clone()));
            due.extend(next.map(Arc::new));
        }
    }
}

/// The words by which the file at `importer` imports `target`.
pub fn of(importer: &ProjectPath, target: &ProjectPath) -> String {
    format!("@{}", importer.way_to(target).replace(' ', "\\ "))
}

/// The path from the root that `raw` means in the file `importer`; `None` if it leaves the root.
pub fn resolve(importer: &ProjectPath, raw: &str) -> Option<ProjectPath> {
    importer
        .resolve(raw)
        .filter(|_| !raw.starts_with(['/', '~']))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(text: &str, dialect: Dialect) -> Vec<String> {
        let imports = find(text, dialect).into_iter();
        imports.map(|import| import.path).collect()
    }

    #[test]
    fn each_dialect_has_its_own_idea_of_code() {
        let text = "@a.md#top, me@b.md ` @c.md`\n\n```\n@d.md\n```\n~~~\n@e.md\n~~~\n\
            <!-- @f.md -->\n\n    @g.md\n\n- list\n    - @h\\ i.md";
        assert_eq!(paths(text, Dialect::Claude), ["a.md", "h i.md"]);
        assert_eq!(paths(text, Dialect::Copilot), ["a.md#top,", "f.md", "g.md"]);
        assert_eq!(
            paths(text, Dialect::Gemini),
            ["a.md#top,", "e.md", "f.md", "g.md", "h\\"]
        );
    }
}
