//! Finds where a test failed in its stack trace.

fn leading_number(text: &str) -> Option<u32> {
    text[..text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len())].parse().ok()
}

/// The line of the first frame in `file`.
pub(super) fn line_in(trace: &str, file: &str) -> Option<u32> {
    let name = file.rsplit(['/', '\\']).next().filter(|name| !name.is_empty() && name.len() < 256)?;
    let mut frames = memchr::memmem::find_iter(trace.as_bytes(), name);
    frames.find_map(|at| leading_number(trace[at + name.len()..].strip_prefix(':')?))
}

/// The file and line of the first frame, in a Python traceback, that is in the module of the test's `class`.
pub(super) fn python_frame(trace: &str, class: &str) -> Option<(String, u32)> {
    if !trace.contains(".py:") {
        return None;
    }
    let frames = trace.lines().filter_map(|line| line.split_once(".py:"));
    let mut own = frames.filter(|(stem, _)| class.starts_with(&stem.replace(['/', '\\'], ".")));
    own.find_map(|(stem, rest)| Some((format!("{stem}.py"), leading_number(rest)?)))
}
