//! What the address of a link or image refers to.

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

use crate::name::ProjectPath;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// A web, mail or telephone address.
    External,
    /// Any other scheme, such as `javascript:`. It never becomes a link.
    Refused,
    /// A file of the project, decoded and in NFC. `path` is empty for a link within the page.
    Local {
        path: String,
        fragment: Option<String>,
    },
}

impl Target {
    pub fn of(url: &str) -> Self {
        if url.starts_with("//") {
            return Self::External;
        }
        if let Some((scheme, _)) = url
            .split_once(':')
            .filter(|(scheme, _)| !scheme.contains(['/', '#', '?']))
        {
            let known = ["https", "http", "mailto", "tel"]
                .iter()
                .any(|known| scheme.eq_ignore_ascii_case(known));
            return if known { Self::External } else { Self::Refused };
        }
        let decode = |part: &str| {
            percent_decode_str(part)
                .decode_utf8_lossy()
                .nfc()
                .collect::<String>()
        };
        let (rest, fragment) = url.split_once('#').unwrap_or((url, ""));
        let path = rest.split_once('?').map_or(rest, |(path, _)| path);
        Self::Local {
            path: decode(path),
            fragment: (!fragment.is_empty()).then(|| decode(fragment)),
        }
    }

    /// The files that a link to `path` in the file `from` may mean, the likeliest first. Wikis and
    /// site generators let people leave out the extension or name a folder, and where they give
    /// each page a folder of its own, `../other/` is a neighbour.
    pub fn candidates(from: &ProjectPath, path: &str) -> impl Iterator<Item = String> {
        let direct = if path.is_empty() {
            Some(from.to_owned())
        } else {
            from.resolve(path)
        };
        let beside = path.strip_prefix("../").filter(|rest| rest.ends_with('/'));
        let targets = direct
            .into_iter()
            .chain(beside.and_then(|rest| from.resolve(rest)));
        let endings = ["", ".md", "/index.md", "/README.md", "/SKILL.md"];
        targets.flat_map(move |target| endings.map(|ending| [&*target, ending].concat()))
    }
}
