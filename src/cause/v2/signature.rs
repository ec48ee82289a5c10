//! What a ledger keeps of one error.

/// What is the same of an error in every run of the same code.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Signature {
    /// Its lines, with all that varies masked. Another cause blocks.
    pub cause: String,
    /// The plain numbers that were masked, with spaces between them. Other values are a drift.
    pub values: String,
    /// A digest of the rest of its text. Another is a drift too. Empty where it is not to be compared.
    pub wording: String,
}
