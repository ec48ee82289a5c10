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

/// The file and line of the first frame, in a pytest traceback, that is in the test's own module.
pub(super) fn python_frame(trace: &str, class: &str) -> Option<(String, u32)> {
    trace.lines().find_map(|line| {
        let (stem, rest) = line.split_once(".py:")?;
        let is_own = class.starts_with(&stem.replace(['/', '\\'], "."));
        Some((format!("{stem}.py"), leading_number(rest).filter(|_| is_own)?))
    })
}
