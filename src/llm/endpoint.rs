//! The providers' endpoints. Nothing else in `llm` reaches another host.

use std::io::{self, BufRead, BufReader};
use std::time::{Duration, Instant};
use std::{env, thread};

use serde_json::Value;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};

use super::provider::{Provider, RequestFormat, Target};

const PATIENCE: Duration = Duration::from_secs(60);
const MOST_TRIES: u32 = 4;
const LONGEST_ANSWER: u64 = 64 << 20;

/// It has no `Debug`, since it holds a key.
pub struct Endpoint {
    provider: Provider,
    base: String,
    /// The part of `base` that can be shown.
    pub host: String,
    key: Option<String>,
    headers: Vec<(String, String)>,
    client: ureq::Agent,
}

#[derive(Clone, Copy)]
enum Server {
    Maker,
    /// One that only speaks the maker's API, and may need no key.
    Other,
}

#[derive(Debug)]
pub struct Refusal {
    pub message: String,
    /// The next request would fare no better.
    pub is_lasting: bool,
}

/// Why one try has failed.
pub enum Setback {
    /// Another try may do better. The provider may have said how long to wait for that.
    Passing(String, Option<Duration>),
    Refused(Refusal),
}

impl From<io::Error> for Setback {
    fn from(error: io::Error) -> Self {
        Self::Passing(format!("the connection was lost: {error}"), None)
    }
}

impl Endpoint {
    /// Reads the variables that the provider's SDK reads. The error says which to set.
    pub fn from_environment(provider: Provider) -> Result<Self, String> {
        Self::of(provider, Server::Maker)
    }

    /// Where a model takes requests in `format`. The prompt of a model that is hosted elsewhere
    /// never goes to the maker of that format by default.
    pub fn of_model(target: Target, format: RequestFormat) -> Result<Self, String> {
        let provider = match format {
            RequestFormat::Anthropic => Provider::Anthropic,
            RequestFormat::Openai | RequestFormat::OpenaiChat => Provider::Openai,
            RequestFormat::Gemini => Provider::Google,
        };
        let is_own = target.provider == provider && target.host.is_none();
        Self::of(provider, if is_own { Server::Maker } else { Server::Other })
    }

    fn of(provider: Provider, server: Server) -> Result<Self, String> {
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
        // The newer variable wins, as it does in Google's SDK.
        let mut of_vertex =
            ["GOOGLE_GENAI_USE_ENTERPRISE", "GOOGLE_GENAI_USE_VERTEXAI"].into_iter();
        if let Some((name, value)) = of_vertex.find_map(|name| Some((name, read(name)?)))
            && provider == Provider::Google
            && (value == "1" || value.eq_ignore_ascii_case("true"))
        {
            return Err(format!(
                "{name} selects Vertex, and katalog calls only the Gemini API"
            ));
        }
        let given = keys.iter().find_map(|name| Some((*name, read(name)?)));
        match server {
            Server::Maker if given.is_none() => {
                return Err(format!("{} is not set", keys.join(" or ")));
            }
            Server::Other if read(base).is_none() => return Err(format!("{base} is not set")),
            _ => {}
        }
        let mut headers = Vec::from_iter(given.iter().map(|(name, key)| match *name {
            "ANTHROPIC_API_KEY" => ("x-api-key", key.clone()),
            "GOOGLE_API_KEY" | "GEMINI_API_KEY" => ("x-goog-api-key", key.clone()),
            _ => ("authorization", format!("Bearer {key}")),
        }));
        match provider {
            Provider::Anthropic => headers.push(("anthropic-version", "2023-06-01".to_owned())),
            Provider::Openai => {
                headers.extend(read("OPENAI_ORG_ID").map(|id| ("openai-organization", id)));
                headers.extend(read("OPENAI_PROJECT_ID").map(|id| ("openai-project", id)));
            }
            Provider::Google | Provider::Other => {}
        }
        let mut headers = Vec::from_iter(
            headers
                .into_iter()
                .map(|(name, value)| (name.to_owned(), value)),
        );
        let custom = read(&base.replace("BASE_URL", "CUSTOM_HEADERS")).unwrap_or_default();
        for (name, value) in custom.lines().filter_map(|line| line.split_once(':')) {
            headers.retain(|(known, _)| !known.eq_ignore_ascii_case(name.trim()));
            headers.push((name.trim().to_owned(), value.trim().to_owned()));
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
            .timeout_connect(Some(PATIENCE))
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
            key: given.map(|(_, key)| key),
            headers,
            client: client.into(),
        })
    }

    pub fn count(&self, model: &str, body: &Value) -> Result<u32, Refusal> {
        let (path, field) = match self.provider {
            Provider::Anthropic => ("v1/messages/count_tokens".to_owned(), "input_tokens"),
            Provider::Google => (
                format!("v1beta/models/{}:countTokens", in_path(model)),
                "totalTokens",
            ),
            _ => ("responses/input_tokens".to_owned(), "input_tokens"),
        };
        let deadline = Instant::now() + 2 * PATIENCE;
        let text = self.post(&path, &[], body, deadline, |answer| {
            Ok(io::read_to_string(answer)?)
        })?;
        let answer: Value = serde_json::from_str(&text).unwrap_or_default();
        let tokens = answer[field]
            .as_u64()
            .and_then(|tokens| u32::try_from(tokens).ok());
        tokens
            .filter(|&tokens| tokens > 0)
            .ok_or_else(|| self.refusal("the answer holds no count", false))
    }

    /// Sends `body`, and has `read` take in the answer. It tries again where the provider asks for
    /// that, and where the connection is lost.
    pub fn post<T>(
        &self,
        path: &str,
        headers: &[(String, String)],
        body: &Value,
        deadline: Instant,
        mut read: impl FnMut(&mut dyn BufRead) -> Result<T, Setback>,
    ) -> Result<T, Refusal> {
        let mut tries = 0;
        loop {
            let setback = match self
                .send(path, headers, body, deadline)
                .and_then(|mut answer| read(&mut answer))
            {
                Ok(answer) => return Ok(answer),
                Err(setback) => setback,
            };
            let (message, asked) = match setback {
                Setback::Passing(message, asked) => (message, asked),
                Setback::Refused(Refusal {
                    message,
                    is_lasting,
                }) => return Err(self.refusal(&message, is_lasting)),
            };
            let wait = asked.unwrap_or(Duration::from_millis(500 << tries));
            tries += 1;
            if Instant::now() >= deadline {
                return Err(self.refusal("the time is up", true));
            }
            if tries == MOST_TRIES || wait > PATIENCE || Instant::now() + wait > deadline {
                return Err(self.refusal(&message, true));
            }
            thread::sleep(wait);
        }
    }

    fn send(
        &self,
        path: &str,
        headers: &[(String, String)],
        body: &Value,
        deadline: Instant,
    ) -> Result<impl BufRead + use<>, Setback> {
        let mut request = self
            .client
            .post(format!("{}/{path}", self.base))
            .config()
            .timeout_global(Some(deadline.saturating_duration_since(Instant::now())))
            .build()
            .content_type("application/json");
        for (name, value) in self.headers.iter().chain(headers) {
            request = request.header(name, value);
        }
        let response = request
            .send(body.to_string())
            .map_err(|error| match error {
                ureq::Error::Io(lost) if lost.kind() != io::ErrorKind::ConnectionRefused => {
                    lost.into()
                }
                ureq::Error::Timeout(_) => io::Error::from(io::ErrorKind::TimedOut).into(),
                other => Setback::Refused(Refusal {
                    message: other.to_string(),
                    is_lasting: true,
                }),
            })?;
        let status = response.status();
        let asked = response
            .headers()
            .get("retry-after")
            .and_then(|it| it.to_str().ok()?.parse().ok());
        let answer = BufReader::new(
            response
                .into_body()
                .into_with_config()
                .limit(LONGEST_ANSWER)
                .reader(),
        );
        if status.is_success() {
            return Ok(answer);
        }
        let answer: Value = serde_json::from_reader(answer).unwrap_or_default();
        // Gemini puts the error of a stream into a list.
        let reason = answer.get(0).unwrap_or(&answer)["error"]["message"].as_str();
        let message = format!("{status}: {}", reason.unwrap_or("it gave no reason"));
        Err(match status.as_u16() {
            408 | 409 | 429 | 500.. => Setback::Passing(
                message,
                asked.and_then(|it| Duration::try_from_secs_f64(it).ok()),
            ),
            code => Setback::Refused(Refusal {
                message,
                is_lasting: matches!(code, 300..=399 | 401 | 403),
            }),
        })
    }

    /// A provider may repeat the key that it refuses.
    fn refusal(&self, message: &str, is_lasting: bool) -> Refusal {
        let secrets = self
            .headers
            .iter()
            .map(|(_, value)| value)
            .filter(|it| it.len() > 12);
        let message = secrets
            .chain(&self.key)
            .fold(message.to_owned(), |text, it| text.replace(it, "***"));
        let message = message.replace(&self.base, &self.host);
        let message = crate::text::credentials::mask(&message).replace(char::is_control, " ");
        Refusal {
            message,
            is_lasting,
        }
    }
}

/// A model's name as a part of an address.
pub fn in_path(model: &str) -> String {
    form_urlencoded::byte_serialize(model.as_bytes()).collect()
}

#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, but aws-lc adds over a minute to an install"
)]
fn cryptography() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}
