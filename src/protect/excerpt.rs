//! A few lines that show what changed in a file.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::{cause, text};

const MAX_SHOWN: usize = 10;
/// Only this many lines are compared, from the first that differs: an excerpt need not be a minimal diff.
const WINDOW: usize = 2000;

/// The changed lines from about line `near` of the new text on, and the number of the first.
pub(super) fn excerpt(old: &str, new: &str, near: usize) -> (String, u32) {
    if old.contains('\0') || new.contains('\0') {
        return ("(binary content)".into(), 1);
    }
    let same = old.lines().zip(new.lines()).take_while(|(a, b)| a == b).count();
    let [old, new]: [Vec<&str>; 2] = [old, new].map(|text| text.lines().skip(same).take(WINDOW).collect());
    let mut edits = capture_diff_slices(Algorithm::Myers, &old, &new);
    edits.retain(|edit| edit.tag() != DiffTag::Equal);
    let first = edits.iter().position(|edit| same + edit.new_range().end + 1 >= near).unwrap_or(0);
    let mut lines = Vec::new();
    for edit in &edits[first..] {
        lines.extend(old[edit.old_range()].iter().map(|line| ('-', line)));
        lines.extend(new[edit.new_range()].iter().map(|line| ('+', line)));
    }
    let show = |(sign, line): &(char, &&str)| format!("{sign} {}", text::shorten(&cause::redact(line), 200));
    let mut shown: Vec<String> = lines.iter().take(MAX_SHOWN).map(show).collect();
    shown.extend((lines.len() > MAX_SHOWN).then(|| "…".into()));
    (shown.join("\n"), edits.get(first).map_or(1, |edit| same + edit.new_range().start + 1) as u32)
}

/// A digest of the changed lines and the three on each side of them; `None` for a file too long to compare.
pub(super) fn edit_digest(old: &[u8], new: &[u8]) -> Option<String> {
    let [old, new]: [Vec<&[u8]>; 2] = [old, new].map(|bytes| bytes.split_inclusive(|byte| *byte == b'\n').collect());
    let hunks = (old.len().max(new.len()) <= 5 * WINDOW)
        .then(|| similar::group_diff_ops(capture_diff_slices(Algorithm::Myers, &old, &new), 3))?;
    let sides =
        hunks.iter().flatten().flat_map(|edit| [old[edit.old_range()].concat(), new[edit.new_range()].concat()]);
    Some(crate::digest::of_parts(sides))
}
