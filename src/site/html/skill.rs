//! The pages of a skill and of the files beside its `SKILL.md`.

use serde::Serialize;

use super::bindings::{self, Table};
use super::text::{Reading, TextPage};
use super::usage::{self, ReadRow};
use crate::catalog::{Skill, SkillFile};
use crate::site::context::{Head, PageContext, Rendered};
use crate::site::item::{Item, Phrase, Section, skill_file_page};
use crate::site::prose;

#[derive(Hash, Serialize)]
struct SkillPage<'a> {
    text: Option<Reading<'a>>,
    bindings: Table<'a>,
    reads: Vec<ReadRow<'a>>,
    /// Each is a name with its address.
    files: Vec<(&'a str, String)>,
}

pub fn page(page: &PageContext<'_>, item: &Item, skill: &Skill) -> Rendered {
    let files = skill
        .files
        .iter()
        .map(|file| (&*file.name, page.href(&skill_file_page(skill, file))));
    let data = SkillPage {
        text: Reading::of(page, item),
        bindings: bindings::table(page, item, 0),
        reads: usage::reads(page, item),
        files: files.collect(),
    };
    page.html("skill.html", page.item_head(item), data)
}

pub fn file_page(page: &PageContext<'_>, skill: &Skill, file: &SkillFile) -> Rendered {
    let (path, language) = (&file.source.path, &skill.original.language);
    let kind = file.name.rsplit('.').next().unwrap_or_default();
    let prose = prose::of_str(page, file.content(), kind, path, (&file.name).into());
    let parent = Some((&*skill.name, page.href(&Section::Skills.page(&skill.slug))));
    let head = Head {
        section: Section::Skills.into_str(),
        title: Phrase::new(&file.name, language),
        description: None,
        name: None,
        environments: Vec::new(),
    };
    page.html(
        "text.html",
        head,
        TextPage {
            text: Some(Reading {
                parent,
                ..Reading::new(page, prose, path, language)
            }),
        },
    )
}
