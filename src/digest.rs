//! SHA-256 digests, as lower-case hexadecimal.

use sha2::{Digest, Sha256};

pub(crate) fn of(bytes: impl AsRef<[u8]>) -> String {
    as_hex(&Sha256::digest(bytes))
}

/// Each part is framed by its length, so that no two lists share a digest.
pub(crate) fn of_parts<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    as_hex(&hasher.finalize())
}

/// `hex::encode` takes longer than the digest itself.
fn as_hex(digest: &[u8]) -> String {
    let mut digits = vec![0; 2 * digest.len()];
    hex::encode_to_slice(digest, &mut digits).expect("there is room for two digits a byte");
    String::from_utf8(digits).expect("digits are ASCII")
}

/// The start of a digest or commit id: enough to tell two apart by eye.
pub(crate) fn short(digest: &str) -> &str {
    digest.get(..12).unwrap_or(digest)
}
