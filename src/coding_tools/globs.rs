//! Lists of globs, as rules write them.

/// Splits at commas, but for those of `*.{java,kt}`. Takes `[a, "b"]` as well as `a, b`.
pub fn split(list: &str) -> impl Iterator<Item = &str> {
    let list = list.trim();
    let bracketed = list
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    // In `[ab]*.[ch]`, the outer brackets are no pair.
    let opens_first = |inside: &&str| {
        inside.find('[') <= inside.find(']') && inside.contains('[') == inside.contains(']')
    };
    let mut depth = 0_usize;
    let is_separator = move |letter| {
        match letter {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && matches!(letter, ',' | '\n')
    };
    (bracketed.filter(opens_first).unwrap_or(list))
        .split(is_separator)
        .map(|item| item.trim().trim_matches(['"', '\'']))
        .filter(|item| !item.is_empty())
}

/// What globs mean to one tool.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    /// As in `.gitignore`, once a `/**` at the end is taken off. So `api/**` is any folder `api`.
    Gitignore,
    /// Only whole paths of files match, from the top of the repository.
    Plain,
    /// It is taken to be katalog's own.
    Unknown,
}

impl Dialect {
    /// The globs that mean the same to katalog as `raw` does to the tool, or why there are none.
    pub fn translate(self, raw: &str) -> Result<Vec<String>, &'static str> {
        let stem = raw.strip_suffix("/**").unwrap_or(raw);
        match self {
            Self::Gitignore if raw.starts_with("./") => Err("it starts with `./`"),
            Self::Gitignore if raw.starts_with('!') && (stem != raw || raw.ends_with('/')) => {
                Err("`!` takes out only files, and no folder")
            }
            Self::Gitignore if raw.starts_with('!') => Ok(vec![raw.to_owned()]),
            Self::Gitignore => {
                let stem = stem.trim_end_matches('/');
                let start = if stem.contains('/') { "" } else { "**/" };
                Ok(vec![stem.to_owned(), format!("{start}{stem}/**")])
            }
            Self::Plain if raw.starts_with('!') => {
                Err("`!` takes nothing out, and adds all other paths")
            }
            Self::Plain if raw.starts_with('/') => Err("it starts with `/`"),
            Self::Plain if raw.ends_with('/') => Err("it names a folder, and no file in it"),
            Self::Plain | Self::Unknown => Ok(vec![raw.to_owned()]),
        }
    }
}

impl Dialect {
    /// `glob` of a rule that is kept in `folder`, as seen from the root, unless it can match
    /// nothing there.
    pub fn scoped(self, folder: &str, glob: &str) -> Option<String> {
        if self != Self::Plain
            || !glob.contains('/')
            || glob.trim_start_matches('!').starts_with("**")
        {
            return Some(within(folder, glob));
        }
        glob.trim_start_matches('!')
            .trim_start_matches("./")
            .starts_with(folder)
            .then(|| glob.to_owned())
    }
}

/// `glob` of a manifest, written so that it means the same to every tool.
pub fn portable(glob: &str) -> String {
    let is_anywhere = !glob.trim_end_matches('/').contains('/');
    let bare = glob.trim_start_matches("./").trim_start_matches('/');
    let end = match bare {
        _ if bare.ends_with('/') => "**/*",
        _ if bare.ends_with("/**") || bare == "**" => "/*",
        _ => "",
    };
    let start = if is_anywhere && bare != "**" {
        "**/"
    } else {
        ""
    };
    format!("{start}{bare}{end}")
}

/// `glob` of a rule that is kept in `folder`, as seen from the root.
pub(super) fn within(folder: &str, glob: &str) -> String {
    if let Some(negated) = glob.strip_prefix('!') {
        return format!("!{}", within(folder, negated.trim_start_matches('!')));
    }
    let any_depth = if glob.contains('/') { "" } else { "**/" };
    match folder {
        "" => glob.to_owned(),
        _ => {
            let glob = glob.trim_start_matches("./").trim_start_matches('/');
            format!("{}{any_depth}{glob}", globset::escape(folder))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_outside_braces() {
        for (list, expected) in [
            (
                "**/*.{java,kt}, pom.xml,",
                &["**/*.{java,kt}", "pom.xml"][..],
            ),
            ("[**/*.ts, \"app/[id]/*\"]", &["**/*.ts", "app/[id]/*"]),
            ("[ab]*.[ch]", &["[ab]*.[ch]"]),
            ("[]", &[]),
        ] {
            assert_eq!(split(list).collect::<Vec<_>>(), expected);
        }
    }
}
