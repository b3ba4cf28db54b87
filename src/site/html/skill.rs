//! The pages of a skill and of the files beside its `SKILL.md`.

use serde::Serialize;

use super::Rendered;
use super::bindings::{self, Table};
use super::frame::Head;
use super::text::{Prose, Reading, TextPage};
use crate::catalog::{Skill, SkillFile};
use crate::site::edition::Place;
use crate::site::item::{Item, Phrase, Section, skill_file_page};
use crate::site::links;

#[derive(Serialize)]
struct SkillPage<'a> {
    text: Reading<'a>,
    bindings: Table<'a>,
    /// Name and address.
    files: Vec<(&'a str, String)>,
}

pub fn page(place: &Place<'_>, template: &str, item: &Item, skill: &Skill) -> Rendered {
    let files = skill
        .files
        .iter()
        .map(|file| (&*file.name, place.href(&skill_file_page(skill, file))));
    let page = SkillPage {
        text: Reading::of(place, item),
        bindings: bindings::table(place, item, 0),
        files: files.collect(),
    };
    place.page(template, place.item_head(item), &page)
}

pub fn file_page(place: &Place<'_>, template: &str, skill: &Skill, file: &SkillFile) -> Rendered {
    let language = &skill.text.language;
    let extension = file.name.rsplit('.').next().unwrap_or_default();
    let text = Reading {
        prose: Prose::of(
            place,
            file.content(),
            extension,
            &file.source.path,
            &file.name,
        ),
        lang: language.as_str(),
        edit_url: links::edit_url(place, &file.source.path),
        parent: Some((&skill.name, place.href(&Section::Skills.page(&skill.slug)))),
        ..Reading::default()
    };
    let head = Head {
        section: Section::Skills.as_str(),
        title: Phrase::new(&file.name, language),
        description: None,
        name: None,
    };
    place.page(template, head, &TextPage { text })
}
