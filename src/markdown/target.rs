//! What the address of a link or image refers to.

use percent_encoding::percent_decode_str;
use unicode_normalization::UnicodeNormalization;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// A web, mail or telephone address.
    External,
    /// Any other scheme, such as `javascript:`. It never becomes a link.
    Refused,
    Local(Local),
}

/// A place in the project, decoded and in NFC.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Local {
    /// It is empty for a link within the page.
    pub path: String,
    pub fragment: Option<String>,
    /// A wiki link finds its file by name, in whichever folder that is.
    pub is_wiki: bool,
}

impl Target {
    pub fn of(url: &str) -> Self {
        if let Some(name) = url.strip_prefix("[[").and_then(|it| it.strip_suffix("]]")) {
            let (path, headings) = name.split_once('#').unwrap_or((name, ""));
            let fragment = headings.rsplit('#').next().filter(|it| !it.is_empty());
            return Self::Local(Local {
                path: path.trim().nfc().collect(),
                fragment: fragment.map(str::to_owned),
                is_wiki: true,
            });
        }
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
        Self::Local(Local {
            path: decode(path),
            fragment: (!fragment.is_empty()).then(|| decode(fragment)),
            is_wiki: false,
        })
    }
}
