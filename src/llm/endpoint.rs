//! The providers' endpoints for counting a request. Nothing else in `llm` reaches another host.

use std::time::Duration;
use std::{env, thread};

use serde_json::Value;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};

use super::model::Provider;

const PATIENCE: Duration = Duration::from_secs(60);
const MOST_TRIES: u32 = 4;

/// It has no `Debug`, since it holds a key.
pub struct Endpoint {
    provider: Provider,
    base: String,
    /// The part of `base` that can be shown.
    pub host: String,
    key: String,
    headers: Vec<(&'static str, String)>,
    client: ureq::Agent,
}

#[derive(Debug)]
pub struct Refusal {
    pub message: String,
    /// The next request would fare no better.
    pub is_lasting: bool,
}

impl Endpoint {
    /// Reads the variables that the provider's SDK reads. The error says which to set.
    pub fn from_environment(provider: Provider) -> Result<Self, String> {
        let (keys, base, default): (&[_], _, _) = match provider {
            Provider::Anthropic => (
                &["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
                "ANTHROPIC_BASE_URL",
                "https://api.anthropic.com",
            ),
            Provider::Openai => (
                &["OPENAI_API_KEY"],
                "OPENAI_BASE_URL",
                "https://api.openai.com/v1",
            ),
            Provider::Google => (
                &["GOOGLE_API_KEY", "GEMINI_API_KEY"],
                "GOOGLE_GEMINI_BASE_URL",
                "https://generativelanguage.googleapis.com",
            ),
            Provider::Other => return Err("its provider has no endpoint for counting".to_owned()),
        };
        let read =
            |name: &str| Some(env::var(name).ok()?.trim().to_owned()).filter(|it| !it.is_empty());
        if provider == Provider::Google
            && read("GOOGLE_GENAI_USE_VERTEXAI")
                .is_some_and(|it| it == "1" || it.eq_ignore_ascii_case("true"))
        {
            return Err(
                "GOOGLE_GENAI_USE_VERTEXAI is set, and katalog counts only through the Gemini API"
                    .to_owned(),
            );
        }
        let (name, key) = (keys.iter().find_map(|name| Some((*name, read(name)?))))
            .ok_or_else(|| format!("{} is not set", keys.join(" or ")))?;
        let mut headers = vec![match name {
            "ANTHROPIC_API_KEY" => ("x-api-key", key.clone()),
            "GOOGLE_API_KEY" | "GEMINI_API_KEY" => ("x-goog-api-key", key.clone()),
            _ => ("authorization", format!("Bearer {key}")),
        }];
        match provider {
            Provider::Anthropic => headers.push(("anthropic-version", "2023-06-01".to_owned())),
            Provider::Openai => {
                headers.extend(read("OPENAI_ORG_ID").map(|id| ("openai-organization", id)));
                headers.extend(read("OPENAI_PROJECT_ID").map(|id| ("openai-project", id)));
            }
            Provider::Google | Provider::Other => {}
        }
        let url = read(base).unwrap_or_else(|| default.to_owned());
        let parsed = url
            .parse::<Uri>()
            .ok()
            .filter(|url| matches!(url.scheme_str(), Some("http" | "https")));
        let host = parsed
            .as_ref()
            .and_then(|url| url.authority()?.as_str().rsplit('@').next());
        let client = ureq::Agent::config_builder()
            // A redirect would take the prompt to a host that was not announced.
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_global(Some(PATIENCE))
            .tls_config(
                TlsConfig::builder()
                    .root_certs(RootCerts::PlatformVerifier)
                    .unversioned_rustls_crypto_provider(cryptography().into())
                    .build(),
            )
            .build();
        Ok(Self {
            provider,
            host: host
                .ok_or_else(|| format!("{base} is not a web address"))?
                .to_owned(),
            base: url.trim_end_matches('/').to_owned(),
            key,
            headers,
            client: client.into(),
        })
    }

    /// Tries again where the provider asks for that.
    pub fn count(&self, model: &str, body: &Value) -> Result<u32, Refusal> {
        let model = String::from_iter(form_urlencoded::byte_serialize(model.as_bytes()));
        let (path, field) = match self.provider {
            Provider::Anthropic => ("v1/messages/count_tokens".to_owned(), "input_tokens"),
            Provider::Google => (format!("v1beta/models/{model}:countTokens"), "totalTokens"),
            _ => ("responses/input_tokens".to_owned(), "input_tokens"),
        };
        let mut tries = 0;
        loop {
            let mut request = self
                .client
                .post(format!("{}/{path}", self.base))
                .content_type("application/json");
            for (name, value) in &self.headers {
                request = request.header(*name, value);
            }
            let mut response = request
                .send(body.to_string())
                .map_err(|error| self.refusal(&error.to_string(), true))?;
            let status = response.status();
            let is_passing = status == 429 || status.is_server_error();
            let asked = response
                .headers()
                .get("retry-after")
                .and_then(|it| it.to_str().ok()?.parse().ok());
            let wait = asked.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
            let wait = wait.unwrap_or(Duration::from_millis(500 << tries));
            tries += 1;
            if is_passing && tries < MOST_TRIES && wait <= PATIENCE {
                thread::sleep(wait);
                continue;
            }
            let text = response.body_mut().read_to_string().unwrap_or_default();
            let answer: Value = serde_json::from_str(&text).unwrap_or_default();
            let tokens = answer[field]
                .as_u64()
                .and_then(|tokens| u32::try_from(tokens).ok());
            return tokens
                .filter(|&tokens| tokens > 0 && status.is_success())
                .ok_or_else(|| {
                    let reason = answer["error"]["message"]
                        .as_str()
                        .unwrap_or("the answer holds no count");
                    let is_lasting =
                        is_passing || status.is_redirection() || status == 401 || status == 403;
                    self.refusal(&format!("{status}: {reason}"), is_lasting)
                });
        }
    }

    /// A provider may repeat the key that it refuses.
    fn refusal(&self, message: &str, is_lasting: bool) -> Refusal {
        let message = message
            .replace(&self.key, "***")
            .replace(&self.base, &self.host);
        let message = crate::text::credentials::mask(&message).replace(char::is_control, " ");
        Refusal {
            message,
            is_lasting,
        }
    }
}

#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but aws-lc adds over a minute to an install"
)]
fn cryptography() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}
