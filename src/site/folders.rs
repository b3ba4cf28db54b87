//! The folders that hold the visible context files.

use std::collections::BTreeMap;

use super::item::Item;
use crate::catalog::Document;
use crate::text::sha256;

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
        let mut above = String::new();
        folders.entry(String::new()).or_default().total += 1;
        for (slug, name) in trail(&folders, file) {
            if !folders.contains_key(&slug) {
                folders.entry(above).or_default().folders.push(slug.clone());
            }
            folders
                .entry(slug.clone())
                .or_insert_with(|| Folder {
                    name: name.to_owned(),
                    ..Folder::default()
                })
                .total += 1;
            above = slug;
        }
        folders.entry(above).or_default().files.push(item.clone());
    }
    folders
}

/// The slug and the name of each folder above `file`, from the top down. Where two names have one
/// slug, as `C#` and `C++` do, the later gets a hash too.
pub fn trail<'a>(folders: &Folders, file: &'a Document) -> Vec<(String, &'a str)> {
    let mut trail = Vec::<(String, _)>::new();
    let parts = file
        .slug
        .rsplit_once('/')
        .into_iter()
        .flat_map(|(folder, _)| folder.split('/'));
    for (part, name) in parts.zip(file.name.split('/')) {
        let mut slug = trail
            .last()
            .map_or_else(|| part.to_owned(), |(above, _)| [above, "/", part].concat());
        if folders.get(&slug).is_some_and(|it| it.name != name) {
            slug = format!("{slug}-{}", &sha256(name)[..6]);
        }
        trail.push((slug, name));
    }
    trail
}

/// The folders on the way to the folder `slug`, from the top down.
pub fn slugs_above(slug: &str) -> impl Iterator<Item = &str> {
    slug.match_indices('/').map(|(at, _)| &slug[..at])
}

/// The stem of a folder's pages.
pub fn stem(slug: &str) -> String {
    if slug.is_empty() {
        "folders".into()
    } else {
        ["folders/", slug].concat()
    }
}
