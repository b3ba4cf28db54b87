//! The addresses of GitHub's and GitLab's editors, which follow from `edit_url`.

/// Where the project's repository is hosted.
#[derive(Debug, Clone, Copy)]
pub struct Forge<'a> {
    /// The address of the repository. On GitLab it ends in `/-`.
    repository: &'a str,
    /// The branch, and then the project's folder. It ends in `/`.
    place: &'a str,
}

impl<'a> Forge<'a> {
    pub fn of(edit_url: &'a str) -> Option<Self> {
        let start = edit_url
            .strip_suffix("{path}")
            .filter(|it| it.ends_with('/'))?;
        // The host, an owner and a name come first, and any of them may be called `edit`.
        let (named, _) = start.match_indices('/').nth(4)?;
        let found = ["/edit/", "/blob/"]
            .iter()
            .filter_map(|verb| start[named..].find(verb))
            .min()?;
        let (repository, rest) = start.split_at(named + found);
        Some(Self {
            repository,
            place: &rest["/edit/".len()..],
        })
    }

    pub fn is_gitlab(self) -> bool {
        self.repository.ends_with("/-")
    }

    /// The organisation or the top group.
    pub fn owner(self) -> &'a str {
        self.repository.split('/').nth(3).unwrap_or_default()
    }

    pub fn commit(self, hash: &str) -> String {
        format!("{}/commit/{hash}", self.repository)
    }

    /// Opens the form for a pull request from `branch`, into `target` or else the default branch.
    pub fn pull_request(self, branch: &str, target: Option<&str>) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        if self.is_gitlab() {
            query.append_pair("merge_request[source_branch]", branch);
            query.extend_pairs(target.map(|it| ("merge_request[target_branch]", it)));
            return format!("{}/merge_requests/new?{}", self.repository, query.finish());
        }
        let encoded = |it: &str| {
            String::from_iter(form_urlencoded::byte_serialize(it.as_bytes())).replace("%2F", "/")
        };
        let target = target.map(|it| encoded(it) + "...").unwrap_or_default();
        format!("{}/compare/{target}{branch}?expand=1", self.repository)
    }

    /// The `edit_url` that a repository has whose remote is at `url`, without any password in that.
    pub fn edit_url_of(url: &str) -> Option<String> {
        let (host, path) = match url.split_once("://") {
            Some(("http" | "https", rest)) => rest.split_once('/')?,
            Some(("ssh", rest)) => rest
                .split_once('/')
                .map(|(host, path)| (host.rsplit_once(':').map_or(host, |it| it.0), path))?,
            Some(_) => return None,
            None => url.split_once(':')?,
        };
        let (host, path) = (
            host.rsplit('@').next()?,
            path.trim_matches('/').trim_end_matches(".git"),
        );
        let mark = if host.contains("gitlab") { "/-" } else { "" };
        host.contains('.')
            .then(|| format!("https://{host}/{path}{mark}/edit/HEAD/{{path}}"))
    }

    /// Opens the editor on a file that does not exist yet.
    pub fn new_file(self, path: &str, text: &str) -> String {
        let [name_key, text_key] = if self.is_gitlab() {
            ["file_name", "content"]
        } else {
            ["filename", "value"]
        };
        let query = form_urlencoded::Serializer::new(String::new())
            .append_pair(name_key, path)
            .append_pair(text_key, text)
            .finish();
        format!(
            "{}/new/{}?{query}",
            self.repository,
            self.place.trim_end_matches('/')
        )
    }
}
