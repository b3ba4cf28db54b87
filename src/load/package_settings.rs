//! Reads `packages` in `katalog.yaml`.

use crate::catalog::PackageSource;
use crate::diagnostic::{Code, Diagnostic};
use crate::name::{self, ProjectPath};
use crate::yaml::{List, Reader, Spanned, record};

record! {
    #[schemars(deny_unknown_fields)]
    pub struct PackageSettings {
        /// The URL of its repository, or a path from this project.
        git: Spanned<String>,
        /// A tag, a branch or a commit. Default: the repository's default branch.
        rev: Spanned<String>,
        /// The project's folder in that repository. Default: the top.
        path: Spanned<String>,
        /// Patterns of the names to pull. Default: all.
        include: List<String>,
    } else Reader::reject_key
}

pub(super) fn resolve(
    name: Spanned<String>,
    settings: Spanned<PackageSettings>,
    reader: &mut Reader<'_>,
) -> Option<(String, Spanned<PackageSource>)> {
    let PackageSettings {
        git,
        rev,
        path,
        include,
    } = settings.value;
    let mut is_valid = true;
    let mut refuse = |span, message: &str, hint| {
        reader.report(
            span,
            Diagnostic::new(Code::InvalidValue, message).hint(hint),
        );
        is_valid = false;
    };
    if name.value.contains(['.', '/']) || name::portable(&name.value) != name.value {
        refuse(
            &name.span,
            "this cannot be the name of a package",
            "use letters a to z, digits, `-` and `_`",
        );
    }
    let is_like_an_option =
        |text: &str| text.is_empty() || text.starts_with('-') || text.contains(char::is_control);
    match &git {
        None => refuse(
            &name.span,
            "this package has no `git`",
            "write `{git: URL, rev: TAG}`",
        ),
        Some(url)
            if is_like_an_option(url.value.trim())
                || url
                    .value
                    .split_once("::")
                    .is_some_and(|(helper, _)| !helper.contains(['/', '['])) =>
        {
            refuse(
                &url.span,
                "this is no URL or path of a repository",
                "write it as for `git clone`",
            )
        }
        Some(url) if has_secret(&url.value) => refuse(
            &url.span,
            "this URL holds a user's name or password, which would be committed",
            "leave that to git's credential helper",
        ),
        Some(_) => {}
    }
    if let Some(rev) = rev.as_ref().filter(|it| {
        is_like_an_option(it.value.trim())
            || it.value.trim().contains([':', '+', '*', ' ', '^', '~'])
    }) {
        refuse(
            &rev.span,
            "this is no revision",
            "name a tag, a branch or a commit",
        );
    }
    let folder = path
        .as_ref()
        .map(|it| ProjectPath::default().resolve(&it.value).ok_or(&it.span))
        .transpose();
    if let Err(span) = folder {
        refuse(
            span,
            "this path leads out of the repository",
            "name a folder in it",
        );
    }
    let source = PackageSource {
        git: git?.value.trim().to_owned(),
        rev: rev.map(|it| it.value.trim().to_owned()),
        path: folder.ok()?.unwrap_or_default().to_string(),
        include: include.unwrap_or_default().0,
    };
    is_valid.then(|| (name.value.clone(), name.with(source)))
}

/// Over HTTP a token may stand in the place of the name. Over SSH the name is just `git`.
fn has_secret(url: &str) -> bool {
    let (scheme, rest) = url.trim().split_once("://").unwrap_or_default();
    let user = rest
        .split('/')
        .next()
        .and_then(|host| host.rsplit_once('@'));
    user.is_some_and(|(user, _)| {
        user.contains(':') || (scheme.starts_with("http") && user.len() > 30)
    })
}
