//! Reads `context/` or `docs/` into documents with their translations.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::document_settings::ReadText;
use super::folders::{Folders, Inherited};
use super::grouping::{self, Group, Member};
use super::{Input, translations, values};
use crate::catalog::layout::InputFolder;
use crate::catalog::{Access, Catalog, Document, Mode, Settings};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::InputFile;
use crate::language::Language;
use crate::parallel;

/// Sorted by name.
pub(super) fn read(
    input: &Input<'_>,
    folder: InputFolder,
    settings: &Settings,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Arc<Document>> {
    let groups: Vec<_> = grouping::group(input, folder, settings, diagnostics)
        .into_values()
        .collect();
    let read = |group| {
        let mut found = Vec::new();
        (document(group, input, folder, settings, &mut found), found)
    };
    let read_all = || parallel::map(&groups, read).into_iter().unzip();
    let (documents, found): (Vec<_>, Vec<_>) = match readers(groups.len()) {
        Some(pool) => pool.install(read_all),
        None => read_all(),
    };
    diagnostics.extend(found.into_iter().flatten());
    let mut documents: Vec<_> = documents.into_iter().flatten().collect();
    super::clashes::separate_slugs(&mut documents, |it| (&it.name, &it.access, &mut it.slug));
    documents.into_iter().map(Arc::new).collect()
}

/// A thread waits for each file that is not in the system's cache, so many files get more threads
/// than there are cores.
fn readers(documents: usize) -> Option<ThreadPool> {
    const MANY: usize = 5000;
    let threads = (rayon::current_num_threads() * 4).min(32);
    (documents >= MANY).then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok())?
}

fn document(
    group: &Group<'_>,
    input: &Input<'_>,
    folder: InputFolder,
    settings: &Settings,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Document> {
    let read = |member: &Member<'_>, language: &Language, diagnostics: &mut _| {
        let folder = inherited(member, settings, &input.folders);
        let Member {
            file,
            sidecar,
            name,
        } = member;
        ReadText::read(
            input.files,
            file,
            *sidecar,
            name.format,
            language.clone(),
            &folder.access,
            diagnostics,
        )
    };
    let (first, others) = group.members.split_first()?;
    let language = |member: &Member<'_>| {
        member
            .name
            .language
            .unwrap_or(settings.source_language())
            .clone()
    };
    let original = read(first, &language(first), diagnostics);
    let mut is_unclear = translations::lacks_source(&original, diagnostics);
    let mut texts = Vec::new();
    for member in others {
        let mut translation = read(member, &language(member), diagnostics);
        if translation.settings.visibility.is_none() {
            // The folder of another language may be renamed without this one.
            translation.text.visibility = input.folders.above(&member.file.path).access.visibility;
        }
        is_unclear |= translation.access.undetermined
            || translation.access.visibility > original.access.visibility;
        if translations::is_usable(&original, &translation, diagnostics) {
            let is_draft = translation.access.is_draft && !original.access.is_draft;
            texts.extend((!is_draft).then(|| Arc::new(translation.text)));
        }
    }
    for (language, member) in &group.unconfigured {
        let translation = read(member, language, &mut Vec::new());
        diagnostics.push(translations::unconfigured(&original, &translation));
    }

    let mut id = None;
    if folder == InputFolder::Context {
        id = original.id(diagnostics);
    } else {
        let (place, hint) = (
            "on a page that no agent gets",
            "to keep it off the site, write `visibility: private`",
        );
        let enabled = original
            .settings
            .enabled
            .iter()
            .filter(|enabled| !enabled.value);
        diagnostics.extend(enabled.map(|it| original.ignored("enabled", &it.span, place, hint)));
    }
    let folder = inherited(first, settings, &input.folders);
    let enabled = original.is_enabled();
    let ReadText {
        text,
        settings,
        scope,
        access,
        ..
    } = original;
    let is_scoped = !scope.paths.is_empty() || scope.folder.is_some();
    let usual = if is_scoped && folder.mode != Mode::Off {
        Mode::Link
    } else {
        folder.mode
    };
    let plain = Document::new(first.name.name.to_owned(), first.name.format, text);
    Some(Document {
        id: id.unwrap_or(plain.id),
        mode: settings.mode.map_or(usual, |mode| mode.value),
        scope,
        enabled,
        access: if is_unclear {
            Access::undetermined()
        } else {
            access
        },
        tags: values::joined(&folder.tags, settings.tags),
        levels: settings.checks.unwrap_or_default(),
        translations: texts,
        ..plain
    })
}

/// With a folder for each language, a restriction on `hr/` or `en/hr/` holds for `de/hr/` too.
fn inherited(member: &Member<'_>, settings: &Settings, folders: &Folders<'_>) -> Arc<Inherited> {
    let (path, name) = (&member.file.path, member.name.name);
    let own = folders.above(path);
    let top = InputFolder::of(path).map_or(path.top(), |it| it.into_str());
    if path.top() == top && path.below_top().starts_with(name) {
        return own;
    }
    let twins = [
        format!("{top}/{name}"),
        format!("{top}/{}/{name}", settings.source_language()),
    ];
    let twins = twins.into_iter().map(|twin| folders.above(&twin.into()));
    twins.fold(own, |narrowest, twin| {
        if narrowest.access.is_within(&twin.access) {
            narrowest
        } else {
            twin
        }
    })
}

/// A symbolic link must not give a restricted text a second, more open name.
pub(super) fn reject_opening_links(
    found: &[InputFile],
    catalog: &Catalog,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let mut links = found
        .iter()
        .filter(|file| file.path != file.real)
        .peekable();
    if links.peek().is_none() {
        return;
    }
    let access: HashMap<_, _> = catalog
        .inputs()
        .map(|input| (&input.source.path, input.access))
        .collect();
    for InputFile {
        path: link,
        real: target,
    } in links
    {
        if let Some((own, behind)) = access.get(link).zip(access.get(target))
            && !own.is_within(behind)
            && !behind.undetermined
        {
            let message =
                "this symbolic link leads to a restricted file, but is not restricted alike";
            let unclear = Diagnostic::new(Code::UnclearVisibility, message)
                .hint("give it the same `owner`, `visibility` and `grants`, or remove it");
            diagnostics.push(unclear.at(Location::file(link)).about(target));
        }
    }
}
