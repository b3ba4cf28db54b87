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

/// Everything in `folder`, which ends in `/`.
pub(super) fn all_in(folder: &str) -> String {
    format!("{}**", globset::escape(folder))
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
