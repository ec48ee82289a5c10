//! This process's environment variables.

use std::sync::LazyLock;

use crate::cause::Secrets;

/// The value of a variable. An empty one counts as not set, since CI systems write it so.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// Every variable that has a value.
pub fn variables() -> impl Iterator<Item = (String, String)> {
    let as_text = |(name, value): (std::ffi::OsString, std::ffi::OsString)| {
        (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned())
    };
    std::env::vars_os().map(as_text).filter(|(_, value)| !value.is_empty())
}

/// The values of the secret variables.
pub fn secrets() -> &'static Secrets {
    static SECRETS: LazyLock<Secrets> = LazyLock::new(|| Secrets::among(variables()));
    &SECRETS
}
