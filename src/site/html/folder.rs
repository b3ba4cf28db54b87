//! The page of one folder of context files.

use serde::Serialize;

use super::editing;
use super::pager::{self, BINDINGS, Step};
use crate::llm::Tokens;
use crate::site::context::{Head, PageContext, Reference, Rendered};
use crate::site::folders::Folder;
use crate::site::item::{Item, Phrase, Section};

#[derive(Hash, Serialize)]
struct FolderPage<'a> {
    crumbs: Vec<Reference<'a>>,
    /// Each has the number of its files.
    folders: Vec<(Reference<'a>, usize)>,
    files: Vec<(Reference<'a>, Option<Phrase<'a>>, Option<Tokens>)>,
    new_file: Option<String>,
    pager: Vec<Step>,
}

pub fn page(page: &PageContext<'_>, at: usize, part: usize) -> Rendered {
    let folders = page.site.items.folders();
    let own = &folders.all[at];
    let trail = folders.trail(own);
    let sorted = page.sorted_files(&own.files);
    let files = BINDINGS.part(&sorted, part).map(|&item| {
        (
            page.reference(item),
            item.description(page.language),
            page.tokens(item),
        )
    });
    let inner = own
        .folders
        .iter()
        .filter(|_| part == 0)
        .map(|&at| &folders.all[at]);
    let mut inner = Vec::from_iter(inner.map(|it| (reference(page, it), it.total)));
    page.locale.sort(&mut inner, |(to, _)| &to.title.text);
    let names = trail[1..].iter().flat_map(|it| [&it.name, "/"]);
    let is_ours = own
        .files
        .iter()
        .filter_map(Item::document)
        .all(|it| it.origin.is_ours());
    let data = FolderPage {
        crumbs: Vec::from_iter(
            trail[..trail.len() - 1]
                .iter()
                .map(|it| reference(page, it)),
        ),
        folders: inner,
        files: files.collect(),
        new_file: editing::new_file(page, &String::from_iter(names)).filter(|_| is_ours),
        pager: pager::steps(page, &own.stem, part, BINDINGS.parts(own.files.len())),
    };
    let head = Head {
        section: Section::Context.into_str(),
        title: reference(page, own).title,
        description: None,
        name: None,
        environments: Vec::new(),
    };
    page.html("folder.html", head, data)
}

/// The folders above `file`.
pub fn crumbs<'a>(page: &PageContext<'a>, file: &Item) -> Vec<Reference<'a>> {
    let folders = page.site.items.folders();
    let home = folders.home_of(file).filter(|_| folders.are_shown());
    let trail = home.map(|it| folders.trail(it)).unwrap_or_default();
    trail.into_iter().map(|it| reference(page, it)).collect()
}

fn reference<'a>(page: &PageContext<'a>, folder: &'a Folder) -> Reference<'a> {
    let text = if folder.is_top() {
        page.locale.text("all-folders")
    } else {
        page.label(&page.site.view.settings().labels.sections, &folder.name)
    };
    Reference {
        title: Phrase::new(text, page.language),
        name: text,
        href: [&page.home, &folder.stem, ".html"].concat(),
    }
}
