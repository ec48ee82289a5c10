//! The parts of a path in a repository.

/// The folder that holds it; empty at the root.
pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn name(path: &str) -> &str {
    crate::text::last_segment(path)
}

/// The name, up to its first dot.
pub fn stem(path: &str) -> &str {
    name(path).split('.').next().unwrap_or("")
}

pub fn extension(path: &str) -> &str {
    name(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

pub fn is_prose(path: &str) -> bool {
    matches!(extension(path), "md" | "rst" | "adoc")
}

/// The folders above it, from the root down.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::once("").chain(path.match_indices('/').map(|(end, _)| &path[..end]))
}

/// Where `relative` leads from `folder`. It never leads above the root.
pub fn join(folder: &str, relative: &str) -> String {
    let mut segments = Vec::new();
    for segment in folder.split('/').chain(relative.split('/')) {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop(),
            _ => segments.push(segment),
        }
    }
    segments.join("/")
}
