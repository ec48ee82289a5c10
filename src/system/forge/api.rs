//! What a forge must tell, and the JSON-over-HTTP client that both forges are asked with.

use std::sync::Arc;
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use ureq::tls::{PemItem, RootCerts, TlsConfig};

use crate::approval::PullRequest;
use crate::system::{environment, files};
use crate::{Problem, Result};

const TIME_LIMIT: Duration = Duration::from_secs(30);
/// The most that either forge gives in a page.
const PAGE_SIZE: usize = 100;
const MOST_PAGES: usize = 100;

pub trait Forge {
    fn pull_request(&self) -> Result<PullRequest>;

    fn can_write(&self, user: &str) -> Result<bool>;

    /// The commit that the job was started for.
    fn tested_commit(&self) -> Option<String>;

    /// If the forge made that commit by a merge: the author's commit in it. `head` is the pull request's present head.
    fn merged_head(&self, head: &str) -> Option<String>;
}

pub fn required(name: &str) -> Result<String> {
    environment::variable(name).ok_or_else(|| Problem::new(format!("{name} is not set."), "docs/ci.md shows the job."))
}

/// The first of `names` that is set.
pub fn token(names: &[&str]) -> Result<String> {
    names.iter().find_map(|name| environment::variable(name)).map_or_else(|| required(names[0]), Ok)
}

/// A name as one part of a URL's path.
pub fn segment(name: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');
    utf8_percent_encode(name, RESERVED).to_string()
}

pub fn text_at(value: &Value, pointer: &str) -> Option<String> {
    value.pointer(pointer)?.as_str().map(String::from)
}

pub struct Client {
    agent: ureq::Agent,
    root: String,
    token: String,
}

impl Client {
    pub fn new(root: String, token: String) -> Result<Self> {
        #[expect(deprecated, reason = "the other provider needs a long C build on every platform")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider).root_certs(root_certificates()?);
        let settings = ureq::Agent::config_builder().timeout_global(Some(TIME_LIMIT)).tls_config(tls.build());
        Ok(Self { agent: settings.user_agent("knownfail").build().into(), root, token })
    }

    /// `None` if the forge says that there is no such thing.
    pub fn get_if_there(&self, path: &str) -> Result<Option<Value>> {
        let failed = |error: &dyn std::fmt::Display| {
            let remedy = "Check that the job's token may read pull requests, and run the job again.";
            Problem::new(format!("the forge's answer to {path} is: {error}."), remedy)
        };
        let request =
            self.agent.get(format!("{}{path}", self.root)).header("Authorization", format!("Bearer {}", self.token));
        let body = match request.header("Accept", "application/json").call() {
            Ok(mut answer) => answer.body_mut().read_to_vec().map_err(|error| failed(&error))?,
            Err(ureq::Error::StatusCode(404)) => return Ok(None),
            Err(error) => return Err(failed(&error)),
        };
        serde_json::from_slice(&body).map(Some).map_err(|error| failed(&error))
    }

    pub fn get(&self, path: &str) -> Result<Value> {
        let absent = || Problem::new(format!("the forge has no {path}."), "Check that the job's token may read it.");
        self.get_if_there(path)?.ok_or_else(absent)
    }

    /// Every item of a list. A list that cannot be read to its end is a problem: the last review may take back the first.
    pub fn list(&self, path: &str) -> Result<Vec<Value>> {
        let mut items = Vec::new();
        for page in 1..=MOST_PAGES {
            let Value::Array(mut found) = self.get(&format!("{path}?per_page={PAGE_SIZE}&page={page}"))? else { break };
            // A server may give fewer to a page than it was asked for, so only a page with nothing new ends the list.
            if found.is_empty() || items.ends_with(&found) {
                return Ok(items);
            }
            items.append(&mut found);
        }
        Err(Problem::new(
            format!("the forge's list at {path} cannot be read to its end."),
            "Use --approved for this change.",
        ))
    }
}

/// A self-hosted forge may have a certificate of the company's own.
fn root_certificates() -> Result<RootCerts> {
    let Some(file) = environment::variable("SSL_CERT_FILE") else { return Ok(RootCerts::WebPki) };
    let bytes = files::read(file.as_ref())?;
    let certificates = ureq::tls::parse_pem(&bytes).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate.to_owned()),
        _ => None,
    });
    Ok(certificates.into())
}
