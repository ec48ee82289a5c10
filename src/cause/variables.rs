//! The values of secret environment variables, which are removed wherever they appear.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use super::masking::SECRET;

/// A shorter value is too likely to be a part of ordinary text.
const MIN_VALUE_CHARS: usize = 8;
const SECRET_WORDS: [&str; 12] = [
    "PASSWORD",
    "PASSWD",
    "PASSPHRASE",
    "PASS",
    "PWD",
    "SECRET",
    "TOKEN",
    "KEY",
    "APIKEY",
    "CREDENTIALS",
    "AUTH",
    "DSN",
];

/// Whether a variable's name says that it holds a credential.
pub fn is_secret_variable(name: &str) -> bool {
    let name = name.to_ascii_uppercase();
    let has_secret_word = name.split('_').any(|word| SECRET_WORDS.contains(&word));
    let ends_as_secret = ["PASSWORD", "SECRET", "TOKEN"].iter().any(|word| name.ends_with(word));
    (has_secret_word || ends_as_secret) && name != "PWD"
}

/// Values to remove, the longest first, so that one which holds another goes whole.
#[derive(Clone, Default)]
pub struct Secrets(Arc<[String]>);

impl fmt::Debug for Secrets {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("Secrets(..)")
    }
}

impl Secrets {
    pub fn among(variables: impl Iterator<Item = (String, String)>) -> Self {
        let secret = variables.filter(|(name, value)| is_secret_variable(name) && is_worth_hiding(value));
        let mut values: Vec<String> = secret.map(|(_, value)| value).collect();
        values.sort_by_key(|value| std::cmp::Reverse(value.len()));
        Self(values.into())
    }

    pub fn appear_in(&self, text: &str) -> bool {
        self.0.iter().any(|value| memchr::memmem::find(text.as_bytes(), value.as_bytes()).is_some())
    }

    pub fn remove_from<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut text = Cow::Borrowed(text);
        for value in self.0.iter() {
            if text.contains(value) {
                text = text.replace(value, SECRET).into();
            }
        }
        text
    }
}

/// A placeholder such as `postgres`, or the path of a key, would take ordinary text with it.
fn is_worth_hiding(value: &str) -> bool {
    let is_one_word = value.bytes().all(|byte| byte.is_ascii_lowercase());
    let is_path = value.starts_with('/') && value[1..].contains('/');
    value.chars().count() >= MIN_VALUE_CHARS && !is_one_word && !is_path
}
