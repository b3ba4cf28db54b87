//! What a request asks for. No route leads to a path on disk.

use percent_encoding::percent_decode_str;

pub(super) const BUILD_ID: &str = "/__katalog/build";
pub(super) const EDITOR_FILES: &str = "/__katalog/editor/";
const EDIT: &str = "/__katalog/edit";
const DEFAULT_LIMIT: usize = 50;
const LARGEST_LIMIT: usize = 100;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Route {
    BuildId,
    /// The one address at which the editor takes requests.
    Edit,
    /// One of the editor's scripts or styles, by its name.
    EditorFile(String),
    /// `/api/v1/context`.
    Listing {
        search: String,
        skip: usize,
        limit: usize,
    },
    /// What is wrong with the query of a listing.
    BadQuery(&'static str),
    /// A key into the site's pages, which may hold no such page.
    Page(String),
}

impl Route {
    /// `target` is a request's path with its query.
    pub fn parse(target: &str) -> Self {
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let path = percent_decode_str(path).decode_utf8_lossy();
        match path.trim_end_matches('/') {
            BUILD_ID => return Self::BuildId,
            EDIT => return Self::Edit,
            own if let Some(name) = own.strip_prefix(EDITOR_FILES) => {
                return Self::EditorFile(name.to_owned());
            }
            "/api/v1/context" => return listing(query),
            _ => {}
        }
        let page = path.strip_prefix('/').unwrap_or(&path);
        Self::Page(match page {
            _ if path.ends_with('/') => format!("{page}index.html"),
            _ if page.starts_with("api/v1/") && !page.ends_with(".json") => format!("{page}.json"),
            _ => page.to_owned(),
        })
    }
}

fn listing(query: &str) -> Route {
    let (mut search, mut skip, mut limit) = (String::new(), 0, DEFAULT_LIMIT);
    let given = form_urlencoded::parse(query.as_bytes()).filter(|(_, value)| !value.is_empty());
    for (key, value) in given {
        match (&*key, value.parse()) {
            ("q", _) => search = value.into_owned(),
            ("skip", Ok(number)) => skip = number,
            ("skip", Err(_)) => return Route::BadQuery("`skip` must be a whole number from 0"),
            ("limit", Ok(number @ 1..=LARGEST_LIMIT)) => limit = number,
            ("limit", _) => return Route::BadQuery("`limit` must be a whole number from 1 to 100"),
            _ => {}
        }
    }
    Route::Listing {
        search,
        skip,
        limit,
    }
}

/// Whether a `Host` header names this machine. A page on another host could otherwise point its own
/// name at 127.0.0.1, and read the catalogue.
pub fn is_local(host: &str) -> bool {
    let is_port = |port: &str| port.bytes().all(|byte| byte.is_ascii_digit());
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| is_port(port))
        .map_or(host, |(name, _)| name);
    ["localhost", "127.0.0.1", "[::1]"]
        .iter()
        .any(|local| name.eq_ignore_ascii_case(local))
}
