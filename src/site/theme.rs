//! A theme's files, as they go into `assets/`.
//!
//! The chosen theme is laid over the default one, and the project's files over the built-in ones.
//! Style sheets are joined into `site.css` and scripts into `site.js`; other files are copied.

use std::collections::BTreeMap;
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use xxhash_rust::xxh3::xxh3_64;

use crate::catalog::layout::InputFolder;
use crate::catalog::{Settings, View};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files;
use crate::name::{self, ProjectPath};
use crate::order::{IntoSet, Order};

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/themes");

const DEFAULT: &str = "default";
const LOGOS: [&str; 5] = ["logo.svg", "logo.png", "logo.webp", "logo.jpg", "logo.jpeg"];

pub struct Theme {
    pub assets: BTreeMap<String, Arc<[u8]>>,
    pub logo: String,
    /// Changes with the style sheet and the script, so that no browser keeps old ones.
    pub version: String,
    pub style_sheet: String,
}

struct File<'a> {
    /// In the project or among the built-in themes, as `themes/THEME/NAME`.
    path: ProjectPath,
    name: String,
    bytes: &'a [u8],
}

impl Theme {
    pub fn load(view: &View, is_editable: bool, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let chosen = view.settings().theme.as_str();
        diagnostics.extend(unknown(chosen, view));
        let mut themes = vec![DEFAULT, chosen];
        themes.dedup();
        let layers = themes.iter().flat_map(|theme| built_in(theme)).chain(
            themes
                .iter()
                .flat_map(|theme| own(theme, view))
                .filter(|it| !is_editable || it.path.extension() != "js"),
        );
        let mut files: Vec<File<'_>> = Vec::new();
        let mut logo = LOGOS[0].to_owned();
        for file in layers {
            if LOGOS.contains(&&*file.name) {
                logo.clone_from(&file.name);
            }
            match files.iter_mut().find(|earlier| earlier.name == file.name) {
                Some(earlier) => *earlier = file,
                None => files.push(file),
            }
        }

        let (mut style_sheet, mut script) = (String::new(), String::new());
        let mut assets = BTreeMap::new();
        for File { path, name, bytes } in files {
            let joined = match name.rsplit_once('.') {
                Some((_, "css")) => &mut style_sheet,
                Some((_, "js")) => &mut script,
                _ => {
                    assets.insert(name, bytes.into());
                    continue;
                }
            };
            match files::decode(&path, bytes) {
                Ok(source) => joined.extend([&source.text, "\n"]),
                Err(unread) => diagnostics.push(unread),
            }
        }
        let script = format!("\"use strict\";\n{{\n{script}}}\n");
        let version = format!(
            "{:08x}",
            xxh3_64([&*style_sheet, &script].concat().as_bytes()) >> 32
        );
        assets.insert("site.css".into(), style_sheet.as_bytes().into());
        assets.insert("site.js".into(), script.as_bytes().into());
        Self {
            assets,
            logo,
            version,
            style_sheet,
        }
    }
}

fn built_in(theme: &str) -> Vec<File<'static>> {
    let folders = BUILT_IN
        .get_dir(theme)
        .into_iter()
        .flat_map(|root| root.dirs().chain([root]));
    let files = folders.flat_map(Dir::files).filter_map(|file| {
        let path = file.path().to_str()?.replace('\\', "/");
        let name = path.split_once('/')?.1.to_owned();
        Some(File {
            path: InputFolder::Themes.join(&path),
            name,
            bytes: file.contents(),
        })
    });
    let mut files: Vec<_> = files.collect();
    files.order_by(|a, b| a.name.cmp(&b.name));
    files
}

fn own<'a>(theme: &str, view: &'a View) -> Vec<File<'a>> {
    let folder = InputFolder::Themes.join(theme).join("");
    let files = view.overrides().iter().filter_map(|(path, bytes)| {
        Some(File {
            name: path.strip_prefix(&*folder)?.to_owned(),
            path: path.clone(),
            bytes,
        })
    });
    files.collect()
}

fn unknown(theme: &str, view: &View) -> Option<Diagnostic> {
    let own = view
        .overrides()
        .keys()
        .filter(|path| InputFolder::Themes.holds(path))
        .filter_map(|path| Some(path.below_top().split_once('/')?.0));
    let known = BUILT_IN
        .dirs()
        .filter_map(|folder| folder.path().to_str())
        .chain(own)
        .into_set();
    (!known.contains(theme)).then(|| {
        Diagnostic::new(Code::InvalidValue, format!("there is no theme `{theme}`"))
            .at(Location::file(Settings::FILE))
            .hint(name::suggestion(theme, known))
    })
}
