//! Carries out the fixes that diagnostics offer.

use foldhash::HashMap;

use super::journal::Journal;
use super::settings::Setting;
use super::texts;
use crate::codeowners::CodeOwners;
use crate::diagnostic::{self, Diagnostic, Fix, Kind};
use crate::error::Error;
use crate::export::{self, Plan};
use crate::files::Change;
use crate::project::Project;

/// Applies the fixes among `found` that cannot be wrong, and gives the diagnostics that this mends.
/// One fix may clear the way for another, which a second round then finds.
pub fn fix<'a>(
    project: &Project,
    found: impl Iterator<Item = &'a Diagnostic>,
) -> Result<(Change, Vec<&'a Diagnostic>), Error> {
    let Project {
        files,
        catalog,
        releases,
        ..
    } = project;
    let offered =
        Vec::from_iter(found.filter_map(|found| {
            Some((found, found.details.fix.as_ref().filter(|it| it.is_safe())?))
        }));
    if let Some((found, _)) = offered.iter().find(|(_, fix)| **fix == Fix::Finish) {
        return Ok((Journal::rest(files)?, vec![found]));
    }
    // What is generated from sources that have errors could be wrong.
    let has_valid_sources = project
        .diagnostics
        .iter()
        .all(|it| !it.is_error() || it.kind == Kind::Release);
    let by_path: HashMap<_, _> = catalog
        .documents_and_skills()
        .flat_map(|it| it.texts())
        .map(|text| (text.path(), text))
        .collect();
    let (mut change, mut mended, mut done) = (Change::default(), Vec::new(), Vec::new());
    for (found, fix) in offered {
        let own = match fix {
            Fix::Repack { .. } if done.contains(&fix) => Some(Change::default()),
            Fix::Set { file, key, value } if let Some(text) = by_path.get(file) => {
                texts::set(
                    &mut change,
                    files,
                    text,
                    &[(key, Setting::Text(value.clone()))],
                )?;
                Some(Change::default())
            }
            Fix::Export if has_valid_sources => {
                let plan = Plan::new(catalog, files);
                export::change(&plan, files)
                    .ok()
                    .filter(|_| !diagnostic::has_errors(&plan.diagnostics))
            }
            Fix::Codeowners if has_valid_sources => Some(CodeOwners::of(catalog, files)?.change),
            Fix::Repack { environment } if let Some(released) = releases.get(environment) => {
                done.push(fix);
                Some(released.change(files)?)
            }
            _ => None,
        };
        if let Some(own) = own {
            change = change.then(own);
            mended.push(found);
        }
    }
    Ok((change, mended))
}
