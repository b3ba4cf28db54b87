//! Answers one request.

use tiny_http::{Header, Method, Request, Response};

use super::overlay;
use super::preview::{Pages, Preview};
use super::route::{Route, is_local};
use crate::diagnostic::render;

const NOT_FOUND_PAGE: &str = "404.html";

struct Reply {
    status: u16,
    /// Its extension gives the media type.
    name: String,
    body: Vec<u8>,
    header: Option<(&'static str, String)>,
}

pub(super) fn answer(request: Request, preview: &Preview) {
    let reply = reply(&request, preview);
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
    let mut response = Response::from_data(reply.body)
        .with_status_code(reply.status)
        .with_chunked_threshold(usize::MAX);
    for (name, value) in headers.into_iter().chain(reply.header) {
        if let Ok(header) = Header::from_bytes(name, value) {
            response.add_header(header);
        }
    }
    // A browser that has moved on needs no answer.
    let _ = request.respond(response);
}

fn reply(request: &Request, preview: &Preview) -> Reply {
    let mut hosts = request
        .headers()
        .iter()
        .filter(|header| header.field.equiv("Host"))
        .peekable();
    if hosts.peek().is_none() || !hosts.all(|host| is_local(host.value.as_str())) {
        return Reply::text(403, "The preview answers only as localhost.");
    }
    if !matches!(request.method(), Method::Get | Method::Head) {
        return Reply::text(405, "The preview is read-only.").with("Allow", "GET, HEAD".to_owned());
    }
    match (Route::parse(request.url()), &preview.site) {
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
        (Route::Page(path), Some(pages)) => page(preview, pages, &path),
    }
}

fn page(preview: &Preview, pages: &Pages, path: &str) -> Reply {
    let (status, page) = match pages.by_path.get(path) {
        Some(page) => (200, page),
        None if pages.by_path.contains_key(&format!("{path}/index.html")) => {
            return Reply::text(302, "").with("Location", format!("/{path}/"));
        }
        None if path.starts_with("api/") => return Reply::detail(404, "Not found"),
        None => match pages.by_path.get(NOT_FOUND_PAGE) {
            Some(page) => (404, page),
            None => return Reply::text(404, "Not found."),
        },
    };
    match pages.site.render(page) {
        Ok(mut body) => {
            if page.path().ends_with(".html") {
                overlay::add(&mut body, preview.id, &preview.errors);
            }
            Reply::new(status, page.path(), body)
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
