//! Writes a new proposal, or the next revision of the one that waits.

use std::sync::Arc;

use serde::Serialize;

use super::{require_body, rewrite, sets_front_matter};
use crate::author::texts::{self, text_at};
use crate::catalog::Catalog;
use crate::catalog::layout::InputFolder;
use crate::catalog::{Audience, CarriedTranslation, Document, Format, Proposal, Text, Verdict};
use crate::error::Error;
use crate::files::Change;
use crate::language::Language;
use crate::load;
use crate::name::{self, ProjectPath};
use crate::project::{Agents, Options, Project};
use crate::text::edit::Edit;
use crate::text::sha256;
use crate::text::source::Source;
use crate::yaml;
use crate::yaml::front_matter::{self, FrontMatter};

const LONGEST_STEM: usize = 80;

#[derive(Debug)]
pub struct Draft {
    /// The name of a context file, or the path of one of its translations.
    pub file: String,
    /// Default: that of the source.
    pub language: Option<Language>,
    /// The whole new text. It may still have the file's front matter.
    pub text: String,
    /// The whole new texts of translations that change with it.
    pub translations: Vec<(Language, String)>,
    pub rationale: String,
    pub runs: Vec<String>,
    /// The SHA-256 of the body that its author read. Default: the body as it is now.
    pub base: Option<String>,
    /// The revision that it takes the place of, where a proposal for the same text is waiting.
    pub replaces: Option<usize>,
}

#[derive(Debug)]
pub struct Proposed {
    pub id: String,
    pub revision: usize,
    pub path: ProjectPath,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct Settings<'a> {
    schema: usize,
    file: &'a str,
    language: &'a Language,
    revision: usize,
    base: &'a str,
    rationale: &'a str,
    runs: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    translations: &'a [CarriedTranslation],
    verdict: Option<Verdict>,
    checked: Option<String>,
}

/// With an `audience`, a file that it may not see is treated like one that does not exist.
pub fn propose(
    project: &Project,
    draft: &Draft,
    audience: Option<&Audience>,
) -> Result<(Change, Proposed), Error> {
    let Project { files, catalog, .. } = project;
    let (file, text) = target(catalog, draft, audience)?;
    texts::require_readable(project, &[text])?;
    let (body, translations) = (
        new_body(&draft.text, file, text)?,
        carried(draft, file, text)?,
    );
    if body == text.body() {
        return Err(Error::refused(
            format!("this changes nothing: it is the text of `{}`", text.path()),
            "",
        ));
    }
    let applying = rewrite(files, (file, text), &body, &translations)?;
    let is_changed = |path| {
        applying
            .steps()
            .any(|(own, _)| *own == files.real_path(path))
    };
    let applied = project.with_change(&applying, Options::for_errors(Agents::None));
    Error::unless_clean(
        applied
            .diagnostics
            .iter()
            .filter(|found| found.path().is_some_and(is_changed)),
    )?;
    require_body(&applied.catalog, file, text, &body)?;
    let rationale = Source::new("", draft.rationale.clone()).text;
    let rationale = rationale.trim();
    if rationale.is_empty() {
        return Err(Error::refused(
            "the rationale is empty",
            "say what is wrong with the text as it is",
        ));
    }

    let id = catalog.find_file(&file.name);
    let mut proposals = catalog.proposals.iter();
    let earlier =
        proposals.find(|it| it.language == text.language && catalog.find_file(&it.file_name) == id);
    let has_same_text = |it: &Proposal| {
        (it.body(), &*it.base, &it.translations) == (&*body, text.sha256(), &translations)
    };
    if let Some(earlier) = &earlier
        && has_same_text(earlier)
        && (&*earlier.rationale, &earlier.runs) == (rationale, &draft.runs)
    {
        let message = format!("this changes nothing: `{}` proposes just that", earlier.id);
        return Err(Error::refused(message, ""));
    }
    require_replaced(earlier.map(|it| &**it), draft.replaces)?;
    // A new rationale does not undo what the evals said of the same text.
    let verdict = earlier
        .as_ref()
        .filter(|it| has_same_text(it))
        .and_then(|it| it.verdict);
    let settings = yaml::to_string(&Settings {
        schema: if translations.is_empty() {
            1
        } else {
            Proposal::SCHEMA
        },
        file: &file.name,
        language: &text.language,
        revision: earlier.as_ref().map_or(1, |earlier| earlier.revision + 1),
        base: text.sha256(),
        rationale,
        runs: &draft.runs,
        translations: &translations,
        verdict,
        checked: verdict.map(|_| Proposal::hash_of(&body, &translations)),
    });
    let written = format!("---\n{settings}---\n\n{body}\n");
    let path = earlier.as_ref().map_or_else(
        || new_path(file, text, &written),
        |earlier| earlier.source.path.clone(),
    );
    let mut change = Change::default();
    match earlier {
        Some(earlier) => change.edit(
            files,
            &earlier.source,
            vec![Edit::replace(0..earlier.source.text.len(), written)],
        )?,
        None => change.write(files, &path, written)?,
    }
    let (after, found) = load::load(&files.with(&change));
    Error::unless_clean(found.iter().filter(|found| found.path() == Some(&path)))?;
    let proposal = after
        .proposals
        .iter()
        .find(|it| it.source.path == path)
        .ok_or_else(|| {
            Error::refused(
                format!("katalog would not read `{path}`"),
                "take `proposals/` out of `.gitignore` and `.katalogignore`",
            )
        })?;
    Ok((
        change,
        Proposed {
            id: proposal.id.clone(),
            revision: proposal.revision,
            path,
        },
    ))
}

/// The proposal that waits may be someone else's work, so only one who has read it can replace it.
fn require_replaced(earlier: Option<&Proposal>, replaces: Option<usize>) -> Result<(), Error> {
    match earlier {
        Some(Proposal { id, revision, .. }) if replaces != Some(*revision) => Err(Error::refused(
            format!("revision {revision} of `{id}` is waiting for the same text"),
            format!(
                "read it, keep what is good in it, and say that yours replaces it with `--replaces {revision}`"
            ),
        )),
        None if replaces.is_some() => Err(Error::refused(
            "no proposal is waiting for this text, so it has been decided on",
            "read the text again, and leave out `--replaces`",
        )),
        _ => Ok(()),
    }
}

fn target<'a>(
    catalog: &'a Catalog,
    draft: &Draft,
    audience: Option<&Audience>,
) -> Result<(&'a Document, &'a Text), Error> {
    let is_visible =
        |file: &&Arc<Document>| audience.is_none_or(|audience| file.access.allows(audience));
    let visible = || catalog.files.iter().filter(is_visible);
    let by_name = catalog.find_file(&draft.file).map(|id| catalog.file(id));
    let (file, named) = (by_name
        .filter(is_visible)
        .map(|file| (file, &file.original)))
    .or_else(|| visible().find_map(|file| Some((file, text_at(file, &draft.file)?))))
    .ok_or_else(|| {
        Error::refused(
            format!("there is no context file `{}`", draft.file),
            name::suggestion(&draft.file, visible().map(|file| &*file.name)),
        )
    })?;
    if !file.origin.is_ours() {
        let message = format!("`{}` belongs to a coding tool or to a package", file.name);
        return Err(Error::refused(
            message,
            "proposals are for the files in `context/`",
        ));
    }
    let language = draft.language.as_ref().unwrap_or(&named.language);
    let text = file.text_in(language).ok_or_else(|| {
        let message = format!("`{}` has no text in `{language}`", file.name);
        Error::refused(message, "a proposal changes a text that exists")
    })?;
    if draft
        .base
        .as_ref()
        .is_some_and(|base| base != text.sha256())
    {
        return Err(Error::refused(
            format!("`{}` was edited after you read it", file.name),
            "read it again, and make the change to the new text",
        ));
    }
    Ok((file, text))
}

/// The translations of `draft`, in the order of the project's languages.
fn carried(draft: &Draft, file: &Document, text: &Text) -> Result<Vec<CarriedTranslation>, Error> {
    let given = |language| {
        draft
            .translations
            .iter()
            .filter(move |(own, _)| own == language)
    };
    for (language, _) in &draft.translations {
        let why = match () {
            () if text.language != file.original.language => {
                "only a proposal for the original can carry translations".to_owned()
            }
            () if file.translations.iter().all(|it| it.language != *language) => {
                format!("`{}` has no translation into `{language}`", file.name)
            }
            () if given(language).count() > 1 => format!("there are two texts for `{language}`"),
            () => continue,
        };
        return Err(Error::refused(
            why,
            "give one new text for each translation that exists and is to change",
        ));
    }
    let all = file
        .translations
        .iter()
        .filter_map(|old| Some((old, &given(&old.language).next()?.1)));
    all.map(|(old, new)| {
        Ok(CarriedTranslation {
            language: old.language.clone(),
            base: old.sha256().to_owned(),
            text: new_body(new, file, old)?,
        })
    })
    .collect()
}

/// People edit a copy of the whole file, so its own front matter is taken off.
fn new_body(given: &str, file: &Document, text: &Text) -> Result<String, Error> {
    let given = Source::new(text.path(), given.to_owned());
    let head = text.source.text[..text.body_span.start].trim();
    let start = match front_matter::split(&given.text, |key| key == "visibility") {
        FrontMatter::Closed { rest, .. } if file.format == Format::Md => {
            if given.text[..rest].trim() == head {
                rest
            } else {
                return Err(sets_front_matter());
            }
        }
        _ => 0,
    };
    match &given.text[given.body_from(start)] {
        "" => Err(Error::refused(
            "the new text is empty",
            "give the whole text as it should be",
        )),
        body if body.contains('\0') => Err(Error::refused(
            "the new text is not UTF-8",
            "save it as UTF-8",
        )),
        body => Ok(body.to_owned()),
    }
}

/// The hash tells it from an earlier proposal for the file, which also had a revision 1.
fn new_path(file: &Document, text: &Text, written: &str) -> ProjectPath {
    let mut stem = file.slug.replace(['/', '.'], "-");
    stem.truncate(LONGEST_STEM);
    if text.language != file.original.language {
        stem = format!("{stem}-{}", text.language.as_str().to_lowercase());
    }
    InputFolder::Proposals.join(&format!("{stem}-{}.md", &sha256(written)[..6]))
}
