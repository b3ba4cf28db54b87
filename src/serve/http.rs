//! Answers one request.

use tiny_http::{Header, Method, Request, Response};

use super::edit::{self, Editor};
use super::overlay;
use super::preview::{Pages, Preview};
use super::route::{Route, is_local};
use crate::diagnostic::render;

const NOT_FOUND_PAGE: &str = "404.html";
/// This leaves room for the largest file that katalog reads, spelt as JSON.
const LARGEST_REQUEST: usize = 32 << 20;

struct Reply {
    status: u16,
    /// Its extension gives the media type.
    name: String,
    body: Vec<u8>,
    header: Option<(&'static str, String)>,
}

pub(super) fn answer(mut request: Request, preview: &Preview, editor: Option<&Editor>) {
    let reply = reply(&mut request, preview, editor);
    let media_type = mime_guess::from_path(&reply.name).first_or_text_plain();
    let charset = if media_type.type_() == "text" {
        "; charset=utf-8"
    } else {
        ""
    };
    let headers = [
        ("Content-Type", format!("{media_type}{charset}")),
        ("Cache-Control", "no-store".to_owned()),
        ("X-Content-Type-Options", "nosniff".to_owned()),
        // Keeps other sites from loading the search index as a script.
        ("Cross-Origin-Resource-Policy", "same-origin".to_owned()),
    ];
    // A page in a frame could be clicked unseen, and a theme's own page could read the token.
    let is_theirs = reply.name.starts_with("assets/");
    let policy = if is_theirs {
        "frame-ancestors 'none'; sandbox"
    } else {
        "frame-ancestors 'none'"
    };
    let policy = editor.map(|_| ("Content-Security-Policy", policy.to_owned()));
    let mut response = Response::from_data(reply.body)
        .with_status_code(reply.status)
        .with_chunked_threshold(usize::MAX);
    for (name, value) in headers.into_iter().chain(reply.header).chain(policy) {
        if let Ok(header) = Header::from_bytes(name, value) {
            response.add_header(header);
        }
    }
    // A browser that has moved on needs no answer.
    let _ = request.respond(response);
}

fn reply(request: &mut Request, preview: &Preview, editor: Option<&Editor>) -> Reply {
    if !header(request, "Host").is_some_and(is_local) {
        return Reply::text(403, "The preview answers only as localhost.");
    }
    let route = Route::parse(request.url());
    match (request.method(), editor) {
        (Method::Post, Some(editor)) if route == Route::Edit => return edit(request, editor),
        (Method::Get | Method::Head, _) => {}
        _ => {
            return Reply::text(405, "The preview is read-only.")
                .with("Allow", "GET, HEAD".to_owned());
        }
    }
    match (route, &preview.site) {
        (Route::EditorFile(name), _)
            if let Some(bytes) = editor.and_then(|_| edit::file(&name)) =>
        {
            Reply::new(200, &name, bytes.into())
        }
        (Route::Edit | Route::EditorFile(_), _) => Reply::text(404, "Not found."),
        (Route::BuildId, _) => Reply::text(200, &preview.id.to_string()),
        (_, None) => Reply::errors(preview, &preview.errors),
        (Route::BadQuery(detail), _) => Reply::detail(422, detail),
        (
            Route::Listing {
                search,
                skip,
                limit,
            },
            Some(pages),
        ) => Reply::new(
            200,
            "context.json",
            pages.site.context_list(&search, skip, limit),
        ),
        (Route::Page(path), Some(pages)) => page(preview, pages, &path, editor),
    }
}

/// The value of a header that the request has exactly once.
fn header<'a>(request: &'a Request, name: &'static str) -> Option<&'a str> {
    let mut all = request
        .headers()
        .iter()
        .filter(|header| header.field.equiv(name));
    all.next()
        .filter(|_| all.next().is_none())
        .map(|it| it.value.as_str())
}

fn edit(request: &mut Request, editor: &Editor) -> Reply {
    let origin = header(request, "Origin").and_then(|it| it.strip_prefix("http://"));
    if origin != header(request, "Host") {
        return Reply::detail(403, "Only the editor's own pages may edit.");
    }
    if !header(request, "X-Katalog-Token").is_some_and(|it| editor.token.is(it)) {
        return Reply::detail(403, "This needs the token of this run.");
    }
    if request
        .body_length()
        .is_none_or(|length| length > LARGEST_REQUEST)
    {
        return Reply::detail(413, "A request states its length, which is at most 32 MiB.");
    }
    let body = std::io::BufReader::new(request.as_reader());
    match serde_json::from_reader(body).map(|it| editor.answer(it)) {
        Ok(Some(outcome)) => Reply::new(
            200,
            "reply.json",
            serde_json::json!(outcome).to_string().into(),
        ),
        Ok(None) => Reply::detail(409, "The site has no such page at the moment."),
        Err(error) => Reply::detail(422, &error.to_string()),
    }
}

fn page(preview: &Preview, pages: &Pages, path: &str, editor: Option<&Editor>) -> Reply {
    let (status, name, rendered) = match pages.by_path.get(path) {
        Some(page) => (200, path, pages.site.render(page)),
        None if let Some(page) = editor.and_then(|it| pages.site.editor_page(path, &it.root)) => {
            (200, path, page)
        }
        None if pages.by_path.contains_key(&format!("{path}/index.html")) => {
            return Reply::text(302, "").with("Location", format!("/{path}/"));
        }
        // The text is gone, and that page lists any edit of it that was not saved.
        None if let Some((language, _)) = editor
            .and(path.split_once("/edit/"))
            .filter(|(it, _)| pages.by_path.contains_key(&format!("{it}/index.html"))) =>
        {
            return Reply::text(302, "").with("Location", format!("/{language}/edit/review.html"));
        }
        None if path.starts_with("api/") => return Reply::detail(404, "Not found"),
        None => match pages.by_path.get(NOT_FOUND_PAGE) {
            Some(page) => (404, NOT_FOUND_PAGE, pages.site.render(page)),
            None => return Reply::text(404, "Not found."),
        },
    };
    match rendered {
        Ok(mut body) => {
            if name.ends_with(".html") {
                overlay::add(&mut body, preview.id, &preview.errors);
                editor.inspect(|_| overlay::add_editor(&mut body));
            }
            Reply::new(status, name, body)
        }
        Err(diagnostic) => Reply::errors(preview, &[render::plain(&diagnostic)]),
    }
}

impl Reply {
    fn new(status: u16, name: &str, body: Vec<u8>) -> Self {
        Self {
            status,
            name: name.to_owned(),
            body,
            header: None,
        }
    }

    fn text(status: u16, text: &str) -> Self {
        Self::new(status, "reply.txt", text.into())
    }

    fn detail(status: u16, detail: &str) -> Self {
        Self::new(
            status,
            "reply.json",
            serde_json::json!({ "detail": detail }).to_string().into(),
        )
    }

    /// For when there is no page to show them over.
    fn errors(preview: &Preview, errors: &[String]) -> Self {
        let mut body = overlay::BLANK_PAGE.into();
        overlay::add(&mut body, preview.id, errors);
        Self::new(500, "errors.html", body)
    }

    fn with(self, name: &'static str, value: String) -> Self {
        Self {
            header: Some((name, value)),
            ..self
        }
    }
}
