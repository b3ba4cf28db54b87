//! What the address of a link or image refers to.

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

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

    /// The files that a link to `path` may mean, since wikis and site generators let people leave
    /// out the extension, or name a folder.
    pub fn spellings(path: &str) -> impl Iterator<Item = String> {
        let endings = ["", ".md", "/index.md", "/README.md", "/SKILL.md"];
        endings
            .into_iter()
            .map(move |ending| [path, ending].concat())
    }

    /// The path within the project that `path` names when written in the file `from`; `None` if it
    /// leaves the project. A leading `/` stands for the project's folder.
    pub fn resolve(from: &str, path: &str) -> Option<String> {
        let mut parts: Vec<&str> = if path.starts_with('/') {
            Vec::new()
        } else {
            from.split('/').collect()
        };
        parts.pop();
        for part in path.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." => _ = parts.pop()?,
                _ => parts.push(part),
            }
        }
        Some(parts.join("/"))
    }
}
