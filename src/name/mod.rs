//! Names as people type them, and the URL-safe slugs made from them.

mod keywords;
mod path;

pub(crate) use keywords::keywords;
pub(crate) use macro_rules_attribute::apply;
pub use path::ProjectPath;
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

/// Leaves room for an extension under every file system's limit of 255 bytes.
const LONGEST_SEGMENT: usize = 120;

/// macOS may hand out decomposed names; NFC makes them the same everywhere.
pub fn normalize(name: &str) -> String {
    if name.is_ascii() {
        name.to_owned()
    } else {
        name.nfc().collect()
    }
}

/// The form in which two spellings of one name are equal.
pub fn fold(name: &str) -> String {
    normalize(name).to_lowercase()
}

/// A relative path of `a-z 0-9 - _ . /` that is valid on every system. Folders are kept.
pub fn slug(name: &str) -> String {
    let mut segments: Vec<_> = name.split('/').map(str::to_owned).collect();
    if let Some((_, folders)) = segments.split_last_mut() {
        // Without dots, no folder can take the name of a page.
        for folder in folders {
            *folder = folder.replace('.', "-");
        }
    }
    let slugs: Vec<_> = segments.iter().map(|part| segment_slug(part)).collect();
    slugs.join("/")
}

pub fn capitalised(words: &str) -> String {
    let mut letters = words.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// `intro` for `01-intro`, whose number only gives its place.
pub fn without_number(name: &str) -> &str {
    let numbered = name
        .split_once(['-', '_'])
        .filter(|(number, _)| number.len() <= 2 && number.parse::<u8>().is_ok());
    numbered.map_or(name, |(_, rest)| rest)
}

/// `id` itself where it is a valid file name and URL segment everywhere, otherwise its slug.
pub fn portable(id: &str) -> String {
    let slug = segment_slug(id);
    if slug.eq_ignore_ascii_case(id) {
        id.to_owned()
    } else {
        slug
    }
}

/// Matches names in any letter case. `*` stays within one folder, and `**` goes deep.
pub fn pattern(raw: &str) -> Option<regex::Regex> {
    let expression = regex::escape(raw.trim_start_matches("./"))
        .replace(r"\*\*/", "(?:.+/)?")
        .replace(r"\*\*", ".*")
        .replace(r"\*", "[^/]*");
    regex::RegexBuilder::new(&format!("^{expression}$"))
        .case_insensitive(true)
        .build()
        .ok()
}

/// Gives `text` as one word of a shell command.
pub fn shell_word(text: &str) -> String {
    if text
        .chars()
        .all(|letter| letter.is_alphanumeric() || "-_./".contains(letter))
    {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// The first of `wanted`, `wanted-2`, `wanted-3` and so on that `claim` gets.
pub fn numbered(wanted: &str, mut claim: impl FnMut(&str) -> bool) -> String {
    let mut candidate = wanted.to_owned();
    let mut number = 1;
    while !claim(&candidate) {
        number += 1;
        candidate = format!("{wanted}-{number}");
    }
    candidate
}

fn segment_slug(segment: &str) -> String {
    let mut slug = String::with_capacity(segment.len());
    for letter in fold(segment).chars() {
        let spelled = match letter {
            'ä' => "ae",
            'ö' => "oe",
            'ü' => "ue",
            other => deunicode::deunicode_char(other).unwrap_or("-"),
        };
        for ascii in spelled.chars() {
            if ascii.is_ascii_alphanumeric() || matches!(ascii, '_' | '.') {
                slug.push(ascii.to_ascii_lowercase());
            } else if !slug.ends_with('-') {
                slug.push('-');
            }
        }
    }
    let slug = slug.trim_matches(['-', '.']);
    if slug.is_empty() || slug.len() > LONGEST_SEGMENT {
        let kept = &slug[..slug.len().min(LONGEST_SEGMENT)];
        format!("{kept}{}", hex::encode(&Sha256::digest(segment)[..4]))
    } else if is_windows_device(slug) {
        format!("file-{slug}")
    } else {
        slug.to_owned()
    }
}

pub fn is_windows_device(slug: &str) -> bool {
    let stem = slug.split('.').next().unwrap_or_default().as_bytes();
    matches!(
        stem,
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}

/// The candidate that `raw` is most likely a typo for.
pub fn closest<'a>(raw: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    closest_of(raw, &mut candidates.into_iter())
}

fn closest_of<'a>(raw: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let raw = fold(raw);
    let tolerance = (raw.chars().count() / 3).clamp(1, 4);
    let distance = |candidate: &str| {
        let candidate = fold(candidate);
        if candidate.rsplit('/').next() == raw.rsplit('/').next() {
            // The right file in the wrong folder.
            return 1;
        }
        if candidate.len().abs_diff(raw.len()) > 2 * tolerance {
            return usize::MAX;
        }
        // Names in one folder share most of their letters, and only the rest has to be compared.
        let start = raw
            .char_indices()
            .zip(candidate.chars())
            .find(|((_, own), other)| own != other)
            .map_or(0, |((at, _), _)| at);
        strsim::osa_distance(&raw[start..], &candidate[start..])
    };
    candidates
        .map(|candidate| (distance(candidate), candidate))
        .filter(|(distance, _)| *distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}

/// A hint for a name that is none of `known`: the likely typo, or else the first few choices.
pub fn suggestion<'a>(raw: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    suggestion_of(raw, &mut known.into_iter())
}

fn suggestion_of(raw: &str, known: &mut dyn Iterator<Item = &str>) -> String {
    const SHOWN: usize = 20;
    let known = Vec::from_iter(known);
    if let Some(meant) = closest(raw, known.iter().copied()) {
        return format!("did you mean `{meant}`?");
    }
    match known.len() {
        0 => "there are none".to_owned(),
        1..=SHOWN => format!("choose from `{}`", known.join("`, `")),
        _ => format!("choose from `{}` and more", known[..SHOWN].join("`, `")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slugs_are_valid_everywhere() {
        for (name, expected) in [
            ("Łódź", "lodz"),
            ("Gro\u{308}ße", "groesse"),
            ("Policies/Return Policy", "policies/return-policy"),
            ("notes-17.1", "notes-17.1"),
            (".github/v1.2/a.b", "github/v1-2/a.b"),
            ("aux", "file-aux"),
        ] {
            assert_eq!(slug(name), expected);
        }
        assert_ne!(slug("???"), slug("!!!"));
        assert!(slug(&"語".repeat(80)).len() < 200);
    }
}
