//! The folders that hold the visible context files.

use foldhash::HashMap;

use super::item::Item;
use crate::bundle::Carried;
use crate::text::sha256;

pub struct Folders {
    /// The top is the first, and all refer to each other by their places here.
    pub all: Vec<Folder>,
    homes: HashMap<Option<Carried>, usize>,
}

#[derive(Default)]
pub struct Folder {
    /// The last part of the folder's path.
    pub name: String,
    /// The stem of its pages.
    pub stem: String,
    parent: Option<usize>,
    pub folders: Vec<usize>,
    pub files: Vec<Item>,
    /// The files in the folders below are among these.
    pub total: usize,
}

impl Folders {
    pub fn of(files: &[Item]) -> Self {
        let top = Folder {
            stem: "folders".into(),
            ..Folder::default()
        };
        let (mut all, mut homes, mut by_stem) = (vec![top], HashMap::default(), HashMap::default());
        for item in files {
            let slugs = item.slug().rsplit_once('/').into_iter();
            let slugs = slugs.flat_map(|(folder, _)| folder.split('/'));
            let mut home = 0;
            all[home].total += 1;
            for (slug, name) in slugs.zip(item.name().split('/')) {
                let (parent, mut stem) = (home, [&all[home].stem, "/", slug].concat());
                // Where two names have one slug, as `C#` and `C++` do, the later gets a hash too.
                if by_stem
                    .get(&stem)
                    .is_some_and(|&it: &usize| all[it].name != name)
                {
                    stem = format!("{stem}-{}", &sha256(name)[..6]);
                }
                home = *by_stem.entry(stem).or_insert_with_key(|stem| {
                    let place = all.len();
                    all[parent].folders.push(place);
                    all.push(Folder {
                        name: name.to_owned(),
                        stem: stem.clone(),
                        parent: Some(parent),
                        ..Folder::default()
                    });
                    place
                });
                all[home].total += 1;
            }
            all[home].files.push(item.clone());
            homes.insert(item.carried(), home);
        }
        Self { all, homes }
    }

    /// Where no file is in a folder, the site shows none.
    pub fn are_shown(&self) -> bool {
        self.all.len() > 1
    }

    pub fn home_of(&self, file: &Item) -> Option<&Folder> {
        Some(&self.all[*self.homes.get(&file.carried())?])
    }

    /// The folders from the top down to `folder` itself.
    pub fn trail<'a>(&'a self, folder: &'a Folder) -> Vec<&'a Folder> {
        let above = |it: &&Folder| Some(&self.all[it.parent?]);
        let mut trail = Vec::from_iter(std::iter::successors(Some(folder), above));
        trail.reverse();
        trail
    }
}

impl Folder {
    pub fn is_top(&self) -> bool {
        self.parent.is_none()
    }
}
