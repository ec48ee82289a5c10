//! The excerpt, redaction and masking of a failure message. A byte 0xFF separates its parts.

use crate::cause::{Message, faults};

pub fn exercise(bytes: &[u8]) {
    let parts: Vec<_> = bytes.splitn(5, |byte| *byte == 0xff).map(String::from_utf8_lossy).collect();
    let part = |index: usize| parts.get(index).map_or("", |part| part);
    let found = faults(&Message { body: part(0), summary: part(1), kind: part(2), output: part(3) }, &[part(4)]);
    assert!(!found.is_empty() && found.iter().all(|fault| !fault.cause.is_empty()), "every failure has a cause");
}
