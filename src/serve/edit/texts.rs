//! Opens, checks and saves one text.

use serde::Serialize;

use super::desk::{Desk, Refusal, said};
use super::protocol::{Draft, Mark, Outcome, Saved, Slot};
use crate::author::{self, Form, Pin};
use crate::catalog::{Document, Text};
use crate::diagnostic::{Diagnostic, Fix, Location};
use crate::files::Change;
use crate::project::{Project, Unsaved};
use crate::site::editor::Notice;

pub fn open(desk: &Desk<'_>, slot: &Slot) -> Result<Outcome, Refusal> {
    let form = Form::of(document(desk, desk.project, slot)?, &slot.language);
    Ok(Outcome::Opened {
        saved: form.into(),
        draft: desk.editor.store.draft(slot),
    })
}

/// Keeps the draft, and says what it would do.
pub fn check(desk: &Desk<'_>, slot: &Slot, draft: &Draft) -> Result<Outcome, Refusal> {
    let (project, store) = (desk.project, &desk.editor.store);
    // This comes first, so that the draft outlives even its file.
    store.keep(slot, draft)?;
    let document = document(desk, project, slot)?;
    let change = change(desk, project, slot, draft, None)?;
    if change.is_empty() {
        store.forget(slot);
    }
    if let Some(conflict) = conflict(desk, document, slot, draft) {
        return Ok(conflict);
    }
    let path = document.path_in(&slot.language, &project.catalog.settings);
    let Unsaved {
        project: after,
        report,
    } = project.with_unsaved(&change, document, &path, &desk.editor.audience);
    let edited = after.catalog.document_at(&slot.path).unwrap_or(document);
    let text = edited.text_in(&slot.language).map(|it| &**it);
    let findings = desk.visible(&after, &after.diagnostics);
    Ok(Outcome::Checked {
        prose: text
            .map(|it| desk.screen.prose(edited, it))
            .unwrap_or_default(),
        html: desk.screen.effect(
            [document.text_in(&slot.language).map(|it| &**it), text],
            &findings,
            &report,
        ),
        marks: findings
            .iter()
            .flat_map(|it| marks(desk, it, text, &draft.form.body))
            .collect(),
    })
}

pub fn save(
    desk: &Desk<'_>,
    slot: &Slot,
    draft: &Draft,
    accept: Option<&str>,
) -> Result<Outcome, Refusal> {
    let mut workspace = desk.workspace()?;
    let document = document(desk, workspace.project(), slot)?;
    if let Some(conflict) = conflict(desk, document, slot, draft) {
        return Ok(conflict);
    }
    if accept.is_some_and(|pin| pin != document.source_sha()) {
        return Err(said("original-changed"));
    }
    workspace.stage(change(desk, workspace.project(), slot, draft, accept)?);
    let after = workspace.project().catalog.document_at(&slot.path);
    let body = after
        .and_then(|it| it.text_in(&slot.language))
        .map(|it| it.body());
    match (body.unwrap_or_default(), &*draft.form.trimmed_body()) {
        (_, "") if after.is_some_and(|it| it.original.language != slot.language) => {
            return Err(said("empty-translation"));
        }
        (read, typed) if read != typed => return Err(said("reads-as-settings")),
        _ => {}
    }
    let after = after.filter(|it| it.access.allows(&desk.editor.audience));
    let saved = after.map(|it| Saved::from(Form::of(it, &slot.language)));
    let findings = desk.commit(workspace, Change::default())?;
    desk.editor.store.forget(slot);
    let key = if accept.is_some() {
        "accepted"
    } else {
        "saved"
    };
    Ok(match saved {
        Some(saved) => Outcome::Saved {
            saved,
            html: desk.screen.notice(&Notice {
                findings,
                ..said(key)
            }),
        },
        None => desk.done("saved-and-hidden", Vec::new(), |site| {
            Some(site.href(&slot.path))
        }),
    })
}

/// A draft whose file is gone is shown whole, as there is no editor to open it in.
pub fn drafts(desk: &Desk<'_>) -> Outcome {
    #[derive(Serialize)]
    struct Listed<'a> {
        slot: &'a Slot,
        /// The slot as a request names it.
        text: String,
        href: Option<String>,
        body: &'a str,
    }
    #[derive(Serialize)]
    struct Data<'a> {
        drafts: Vec<Listed<'a>>,
    }
    let (all, hidden) = (
        desk.editor.store.drafts(),
        desk.hidden_paths(&desk.project.catalog),
    );
    let visible = all.iter().filter(|(slot, _)| !hidden.contains(&*slot.path));
    let listed = visible.map(|(slot, draft)| Listed {
        text: serde_json::json!(slot).to_string(),
        href: document(desk, desk.project, slot)
            .ok()
            .map(|_| desk.screen.editor_href(&slot.path, &slot.language)),
        body: &draft.form.body,
        slot,
    });
    Outcome::Shown {
        html: desk.screen.show(
            "drafts",
            &Data {
                drafts: listed.collect(),
            },
        ),
    }
}

pub fn forget(desk: &Desk<'_>, slot: &Slot) -> Outcome {
    desk.editor.store.forget(slot);
    desk.done("deleted", Vec::new(), |_| None)
}

/// The document of `slot`, if that is in one of its languages or of the project's.
pub fn document<'p>(
    desk: &Desk<'_>,
    project: &'p Project,
    slot: &Slot,
) -> Result<&'p Document, Refusal> {
    let document = desk.document(project, &slot.path)?;
    if document.text_in(&slot.language).is_none() {
        desk.told(project.require_language(Some(&slot.language)))?;
    }
    Ok(document)
}

/// What saving `draft` would write.
pub fn change(
    desk: &Desk<'_>,
    project: &Project,
    slot: &Slot,
    draft: &Draft,
    accept: Option<&str>,
) -> Result<Change, Refusal> {
    let pin = match accept {
        Some(_) => Pin::Accepted,
        None if draft.is_drafted => Pin::Dropped,
        None => Pin::Kept,
    };
    desk.told(author::fill(
        project,
        document(desk, project, slot)?,
        &slot.language,
        &draft.form,
        pin,
    ))
}

fn conflict(desk: &Desk<'_>, document: &Document, slot: &Slot, draft: &Draft) -> Option<Outcome> {
    let saved = Saved::from(Form::of(document, &slot.language));
    (saved.base != draft.base).then(|| {
        let mine = draft.form.over(&saved.form);
        let [theirs, mine] =
            [(&saved.form, &mine), (&mine, &saved.form)].map(|(own, other)| in_words(own, other));
        Outcome::Conflict {
            html: desk.screen.conflict(&theirs, &mine, &slot.language),
            saved,
        }
    })
}

/// The fields in which `form` differs from `other`, and then its body.
fn in_words(form: &Form, other: &Form) -> String {
    let fields = |it: &Form| {
        let list = |names: &Option<Vec<String>>| names.as_ref().map(|it| it.join(", "));
        [
            it.title.clone(),
            it.description.clone(),
            it.owner.clone(),
            list(&it.tags),
            it.visibility.map(|it| it.to_string()),
            list(&it.grants),
        ]
    };
    let differing = fields(form)
        .into_iter()
        .zip(fields(other))
        .filter(|(own, other)| own != other);
    Vec::from_iter(
        differing
            .filter_map(|(own, _)| own)
            .chain([form.trimmed_body()]),
    )
    .join("\n\n")
}

/// The places of `found` in `typed`, which is the body of `text` with the blank lines around it.
fn marks(desk: &Desk<'_>, found: &Diagnostic, text: Option<&Text>, typed: &str) -> Vec<Mark> {
    let mark = |place: &Location| {
        let text = text.filter(|it| *it.path() == place.path)?;
        let (range, start) = (place.position.as_ref()?.range, typed.find(text.body())?);
        let units = |at: usize| {
            Some(
                typed
                    .get(..start + at.checked_sub(text.body_span.start)?)?
                    .encode_utf16()
                    .count(),
            )
        };
        Some(Mark {
            from: units(range.start)?,
            to: units(range.end.min(text.body_span.end))?,
            level: found.level,
            message: desk.screen.meaning(found).to_owned(),
            fix: match &found.details.fix {
                Some(Fix::Replace { text }) if found.location.as_deref() == Some(place) => {
                    Some(text.clone())
                }
                _ => None,
            },
        })
    };
    found.locations().filter_map(mark).collect()
}
