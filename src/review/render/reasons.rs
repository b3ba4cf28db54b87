//! Why a bundle changed, in words.

use crate::catalog::Mode;
use crate::review::Reason;
use crate::text::diff::readable;
use crate::text::numbers::grouped;

const MOST_NAMED: usize = 5;
const LONGEST_QUOTE: usize = 300;

/// It sets off a user's text, which is on one line by then.
pub(super) type Mark = fn(&str) -> String;

/// The reasons for a terminal.
pub fn reasons(reasons: &[Reason]) -> String {
    marked(reasons, str::to_owned)
}

pub(super) fn marked(reasons: &[Reason], mark: Mark) -> String {
    let named = reasons.iter().take(MOST_NAMED).map(|it| reason(it, mark));
    let rest = reasons.len().saturating_sub(MOST_NAMED);
    let rest = (rest > 0).then(|| format!("{} more", grouped(rest)));
    named.chain(rest).collect::<Vec<_>>().join("; ")
}

fn reason(reason: &Reason, mark: Mark) -> String {
    let of = |name: &str, what: &str| format!("{} {what}", quote(name, mark));
    match reason {
        Reason::Model { before, after } => {
            let [before, after] = [before, after].map(|name| {
                name.as_deref()
                    .map_or("none".to_owned(), |name| quote(name, mark))
            });
            format!("model {before} → {after}")
        }
        Reason::Instructions => "instructions edited".to_owned(),
        // This is why the prompt's count stays the same.
        Reason::Edited {
            file,
            mode: Mode::Link,
        } => of(file, "edited (linked)"),
        Reason::Edited { file, .. } => of(file, "edited"),
        Reason::Description { file } => of(file, "has a new description"),
        Reason::Bound { file, mode } => of(file, &format!("added as {}", mode.into_str())),
        Reason::Unbound { file } => of(file, "no longer delivered"),
        Reason::Renamed { file, before } => {
            of(file, &format!("renamed from {}", quote(before, mark)))
        }
        Reason::Revoked => "something that may no longer ship is taken out".to_owned(),
        Reason::Deleted { file } => of(file, "deleted"),
        Reason::Mode {
            file,
            before,
            after,
        } => of(
            file,
            &format!("{} → {}", before.into_str(), after.into_str()),
        ),
        Reason::Language {
            file,
            before,
            after,
        } => of(file, &format!("now in {after}, not {before}")),
        Reason::Attributes { file } => of(file, "has another format, place or paths"),
        Reason::Tool { tool, change } => format!("tool {}", of(tool, &change.to_string())),
        Reason::Setting { key, values: None } => format!("{key} changed"),
        Reason::Setting {
            key,
            values: Some((before, after)),
        } => {
            let [before, after] = [before, after].map(|it| match &**it {
                "" => "none".to_owned(),
                value => quote(value, mark),
            });
            format!("{key} changed, {before} → {after}")
        }
        Reason::Order => "order changed".to_owned(),
        Reason::Skill { skill, change } => format!("skill {}", of(skill, &change.to_string())),
        Reason::Knowledge => "knowledge collections changed".to_owned(),
        Reason::Restricted => "a restricted file".to_owned(),
        Reason::Other => "the text around the files changed".to_owned(),
    }
}

/// A user's text on one line, set off by `mark`.
pub(super) fn quote(text: &str, mark: fn(&str) -> String) -> String {
    let mut line = readable(text.trim()).replace(['\n', '\t'], " ");
    if let Some((end, _)) = line.char_indices().nth(LONGEST_QUOTE) {
        line.replace_range(end.., "…");
    }
    mark(&line)
}
