//! The folders that hold the visible context files.

use std::collections::BTreeMap;

use super::item::Item;

/// Each is keyed by its slug, which is empty for the top.
pub type Folders = BTreeMap<String, Folder>;

#[derive(Default)]
pub struct Folder {
    /// The last part of the folder's path.
    pub name: String,
    pub folders: Vec<String>,
    pub files: Vec<Item>,
    /// The files in the folders below are among these.
    pub total: usize,
}

pub fn of(files: &[Item]) -> Folders {
    let mut folders = Folders::new();
    for (item, file) in files
        .iter()
        .filter_map(|item| Some((item, item.document()?)))
    {
        let mut above = "";
        folders.entry(String::new()).or_default().total += 1;
        for (slug, name) in slugs_above(&file.slug).zip(file.name.split('/')) {
            if !folders.contains_key(slug) {
                folders
                    .entry(above.to_owned())
                    .or_default()
                    .folders
                    .push(slug.to_owned());
            }
            let folder = folders.entry(slug.to_owned()).or_insert_with(|| Folder {
                name: name.to_owned(),
                ..Folder::default()
            });
            folder.total += 1;
            above = slug;
        }
        folders
            .entry(above.to_owned())
            .or_default()
            .files
            .push(item.clone());
    }
    folders
}

/// The folders on the way to `slug`, from the top down.
pub fn slugs_above(slug: &str) -> impl Iterator<Item = &str> {
    slug.match_indices('/').map(|(at, _)| &slug[..at])
}

/// The stem of a folder's pages.
pub fn stem(slug: &str) -> String {
    if slug.is_empty() {
        "folders".into()
    } else {
        format!("folders/{slug}")
    }
}
