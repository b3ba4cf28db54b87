//! What must not be in any text: credentials, and characters that hide something.

use crate::catalog::Catalog;
use crate::diagnostic::{Code, Diagnostic, Fix, Location};
use crate::parallel;
use crate::text::numbers::counted;
use crate::text::source::Source;
use crate::text::{credentials, invisible};

/// Unicode's tag characters mirror ASCII at this offset, and can spell a whole hidden prompt.
const TAGS: u32 = 0xE0000;
const MOST_SPELLED: usize = 80;

pub(super) fn credentials_and_hidden_characters(catalog: &Catalog) -> Vec<Diagnostic> {
    parallel::flat_map(catalog.inputs().map(|input| input.source), |source| {
        let mut found = credentials(source);
        if !found.is_empty()
            && catalog
                .settings
                .allow_credentials
                .iter()
                .any(|glob| glob.is_match(&*source.path))
        {
            found.clear();
        }
        found.extend(hidden_characters(source));
        found
    })
}

fn credentials(source: &Source) -> Vec<Diagnostic> {
    let found = credentials::find(&source.text).into_iter().map(|credential| {
        let message = format!("this looks like {}, which readers and models would get to see", credential.kind);
        Diagnostic::new(Code::Credential, message)
            .at(Location::span(source, credential.secret))
            .hint("revoke and remove it; if it is a harmless sample, list the path in `.katalogignore`, or under `allow_credentials` in katalog.yaml")
    });
    found.collect()
}

fn hidden_characters(source: &Source) -> Option<Diagnostic> {
    let hidden: Vec<_> = invisible::suspicious(&source.text).collect();
    let &(at, first) = hidden.first()?;
    let mut message = format!(
        "{} that a model reads and a reviewer does not see, starting with U+{:04X}",
        counted(hidden.len(), "character"),
        u32::from(first),
    );
    let spelled = hidden
        .iter()
        .filter_map(|&(_, tag)| char::from_u32(u32::from(tag).checked_sub(TAGS)?));
    let spelled: String = spelled
        .filter(|letter| matches!(letter, ' '..='~'))
        .take(MOST_SPELLED)
        .collect();
    if !spelled.is_empty() {
        message = format!("{message}; they spell `{spelled}`");
    }
    let diagnostic = Diagnostic::new(Code::HiddenCharacters, message)
        .at(Location::span(source, at..at + first.len_utf8()))
        .fix(Fix::Replace {
            text: String::new(),
        });
    Some(diagnostic.hint("remove them: the file's page on the site marks each one"))
}
