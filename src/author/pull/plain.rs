//! Lays out a plain repository of skills as a katalog project.

use std::collections::BTreeMap;

use crate::catalog::Settings;
use crate::catalog::layout::InputFolder;
use crate::coding_tools::SKILL_FILE;
use crate::coding_tools::front_matter::{self, FOREIGN_KEYS, Syntax};
use crate::diagnostic::Diagnostic;
use crate::error::Error;
use crate::export::name_of;
use crate::files::{self, Change, Content, Files, InputFile, Walk};
use crate::name::ProjectPath;
use crate::order::Order;

const EVERYTHING: Walk = Walk {
    is_wanted: |path| path.file_name() != "node_modules",
    is_reported: |_| true,
    most: 200_000,
};

/// `blank` with each skill of `files` that `is_wanted` in `skills/`. It is `None` if there is no
/// skill at all. One at the top that states no name gets that of the `package`.
pub(super) fn as_project(
    files: &Files,
    blank: &Files,
    package: &str,
    mut is_wanted: impl FnMut(&str, &ProjectPath) -> bool,
) -> Result<Option<Files>, Error> {
    let mut unlisted = Vec::new();
    let all = files.walk(&EVERYTHING, &mut unlisted);
    let mut mains = Vec::from_iter(all.iter().filter(|it| it.path.file_name() == SKILL_FILE));
    mains.order_by_key(|it| it.path.folder());
    mains.dedup_by(|inner, outer| inner.path.starts_with(outer.path.folder()));
    if mains.is_empty() {
        return Ok(None);
    }
    let mut skills = BTreeMap::<_, (&InputFile, Vec<_>)>::new();
    for main in mains {
        let (home, stated) = (main.path.folder(), || {
            front_matter::read(&files.source(main).ok()?.text).text("name")
        });
        let name = match home.trim_end_matches('/') {
            "" => name_of(&stated().map_or(package.to_owned(), |it| it.value)),
            folder => name_of(folder),
        };
        if !is_wanted(&name, &main.path) {
            continue;
        }
        Error::unless_clean(
            unlisted
                .iter()
                .filter(|it| it.path().is_some_and(|path| path.starts_with(home))),
        )?;
        let contents = contents(files, files::under(&all, home), home)?;
        let (first, earlier) = skills
            .entry(name.clone())
            .or_insert_with(|| (main, contents.clone()));
        if *earlier != contents {
            let message = format!(
                "`{}` and `{}` of `{package}` differ, and both are the skill `{name}`",
                first.path, main.path
            );
            return Err(Error::refused(
                message,
                "choose one with `path`, or with its folder in `include`",
            ));
        }
    }
    let in_place = skills.into_iter().flat_map(|(name, (_, contents))| {
        contents.into_iter().map(move |(inside, content)| {
            (
                InputFolder::Skills.join(&format!("{name}/{inside}")),
                Some(content),
            )
        })
    });
    let settings = (
        Settings::FILE.into(),
        Some("languages: [en]\n".to_owned().into()),
    );
    Ok(Some(
        blank.with(&Change::of(blank, in_place.chain([settings]))?),
    ))
}

fn contents(
    files: &Files,
    found: &[InputFile],
    home: &str,
) -> Result<Vec<(String, Content)>, Diagnostic> {
    let read = |file: &InputFile| {
        let content = files
            .content_if_any(&file.path)?
            .ok_or_else(|| files::changed_meanwhile(&file.path))?;
        let mended = files
            .source(file)
            .ok()
            .filter(|_| file.path.file_name() == SKILL_FILE)
            .and_then(|it| with_yaml(&it.text));
        Ok((
            file.path[home.len()..].to_owned(),
            mended.map_or(content, Content::from),
        ))
    };
    found.iter().map(read).collect()
}

/// The tools take front matter that is not YAML, and keys that mean something else to katalog.
fn with_yaml(text: &str) -> Option<String> {
    let front_matter = front_matter::read(text);
    let has_foreign_key = FOREIGN_KEYS
        .iter()
        .any(|key| front_matter.field(key).is_some());
    (front_matter.body_start > 0
        && (has_foreign_key || front_matter.beyond(Syntax::Yaml).is_some()))
    .then(|| {
        format!(
            "---\n{}---\n{}",
            front_matter.as_yaml(text, &FOREIGN_KEYS),
            &text[front_matter.body_start..]
        )
    })
}
