//! Splits long lists, so that no page grows with the project.

use std::ops::Range;

use serde::Serialize;

use crate::site::context::PageContext;

pub const CARDS: Paging = Paging { size: 60 };
pub const BINDINGS: Paging = Paging { size: 200 };
pub const SAMPLE: Paging = Paging { size: 5 };
pub const TRANSLATIONS: Paging = Paging { size: 300 };
pub const DIAGNOSTICS: Paging = Paging { size: 100 };
pub const CHANGES: Paging = Paging { size: 50 };
pub const PROPOSALS: Paging = Paging { size: 8 };

/// How many pages are linked on either side of the current one.
const NEIGHBOURS: usize = 2;

#[derive(Clone, Copy)]
pub struct Paging {
    pub size: usize,
}

#[derive(Hash, Serialize)]
pub struct Step {
    number: usize,
    href: String,
    current: bool,
    /// Pages before this one are left out.
    after_gap: bool,
}

impl Paging {
    /// An empty list has one part too.
    pub fn parts(self, length: usize) -> Range<usize> {
        0..length.div_ceil(self.size).max(1)
    }

    pub fn part<T>(
        self,
        values: impl IntoIterator<Item = T>,
        part: usize,
    ) -> impl Iterator<Item = T> {
        values.into_iter().skip(part * self.size).take(self.size)
    }

    /// `stem.html`, `stem~2.html`, and so on.
    pub fn path(stem: &str, part: usize) -> String {
        match part {
            0 => format!("{stem}.html"),
            _ => format!("{stem}~{}.html", part + 1),
        }
    }
}

/// The links to the first, the last and the nearest parts; none where there is only one.
pub fn steps(page: &PageContext<'_>, stem: &str, current: usize, parts: Range<usize>) -> Vec<Step> {
    let last = parts.len().saturating_sub(1);
    let is_shown = |part: usize| {
        last > 0 && (part == 0 || part == last || part.abs_diff(current) <= NEIGHBOURS)
    };
    let step = |part: usize| Step {
        number: part + 1,
        href: page.href(&Paging::path(stem, part)),
        current: part == current,
        after_gap: part > 0 && !is_shown(part - 1),
    };
    parts.filter(|&part| is_shown(part)).map(step).collect()
}
