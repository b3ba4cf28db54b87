//! The page of one folder of context files.

use serde::Serialize;

use super::editing;
use super::pager::{self, BINDINGS, Step};
use crate::catalog::Document;
use crate::llm::Tokens;
use crate::site::context::{Head, PageContext, Reference, Rendered};
use crate::site::folders::{self, slugs_above};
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

pub fn page(page: &PageContext<'_>, slug: &str, part: usize) -> Rendered {
    let all = page.site.items.folders();
    let own = &all[slug];
    let sorted = page.sorted_files(&own.files);
    let files = BINDINGS.part(&sorted, part).map(|&item| {
        (
            page.reference(item),
            item.description(page.language),
            page.tokens(item),
        )
    });
    let inner = own.folders.iter().filter(|_| part == 0);
    let mut inner = Vec::from_iter(inner.map(|slug| (reference(page, slug), all[slug].total)));
    page.locale.sort(&mut inner, |(to, _)| &to.title.text);
    let names = slugs_above(slug)
        .chain(Some(slug).filter(|it| !it.is_empty()))
        .flat_map(|slug| [&all[slug].name, "/"]);
    let is_ours = own
        .files
        .iter()
        .filter_map(Item::document)
        .all(|it| it.origin.is_ours());
    let data = FolderPage {
        crumbs: if slug.is_empty() {
            Vec::new()
        } else {
            [""].into_iter()
                .chain(slugs_above(slug))
                .map(|it| reference(page, it))
                .collect()
        },
        folders: inner,
        files: files.collect(),
        new_file: editing::new_file(page, &String::from_iter(names)).filter(|_| is_ours),
        pager: pager::steps(
            page,
            &folders::stem(slug),
            part,
            BINDINGS.parts(own.files.len()),
        ),
    };
    let head = Head {
        section: Section::Context.into_str(),
        title: reference(page, slug).title,
        description: None,
        name: None,
        environments: Vec::new(),
    };
    page.html("folder.html", head, data)
}

/// The folders above `file`. There are none where no file is in a folder.
pub fn crumbs<'a>(page: &PageContext<'a>, file: &Document) -> Vec<Reference<'a>> {
    let all = page.site.items.folders();
    let slugs = [String::new()]
        .into_iter()
        .chain(folders::trail(all, file).into_iter().map(|(slug, _)| slug));
    slugs
        .filter(|_| all.len() > 1)
        .map(|slug| reference(page, &slug))
        .collect()
}

fn reference<'a>(page: &PageContext<'a>, slug: &str) -> Reference<'a> {
    let name = &page.site.items.folders()[slug].name;
    let text = if slug.is_empty() {
        page.locale.text("all-folders")
    } else {
        page.label(&page.site.view.settings().labels.sections, name)
    };
    Reference {
        title: Phrase::new(text, page.language),
        name: text,
        href: page.href(&(folders::stem(slug) + ".html")),
    }
}
