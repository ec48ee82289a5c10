//! Tells, without reading them, whether the files in a folder have been written to.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::files;
use crate::problem::IoContext;
use crate::{Problem, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stamp {
    /// A folder, with its permissions.
    Folder(u32),
    /// A file or link: its size, and when it last changed, in nanoseconds.
    File(u64, i64),
}

/// Paths from the folder, with forward slashes. Sorted, so a folder comes before what it holds.
pub type Stamps = BTreeMap<String, Stamp>;

/// Unix has a time of change that no program can set back.
#[cfg(unix)]
fn changed_at(file: &Metadata) -> i64 {
    use std::os::unix::fs::MetadataExt;
    file.ctime() * 1_000_000_000 + file.ctime_nsec()
}

#[cfg(not(unix))]
fn changed_at(file: &Metadata) -> i64 {
    let since_epoch = file.modified().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
    since_epoch.unwrap_or_default().as_nanos() as i64
}

fn stamp(file: &Metadata) -> Stamp {
    #[cfg(unix)]
    let permissions = std::os::unix::fs::MetadataExt::mode(file);
    #[cfg(not(unix))]
    let permissions = u32::from(file.permissions().readonly());
    if file.is_dir() { Stamp::Folder(permissions) } else { Stamp::File(file.len(), changed_at(file)) }
}

/// The stamp of one file, through links.
pub fn of(file: &Path) -> Option<Stamp> {
    fs::metadata(file).ok().as_ref().map(stamp)
}

/// What to do with one entry of a folder.
enum Choice {
    Stamp,
    PassOver,
    Remove,
}

/// Links are not followed.
fn walk(folder: &Path, choose: impl Fn(&str, Stamp) -> Choice) -> Result<Stamps> {
    let mut stamps = Vec::new();
    let mut waiting = vec![String::new()];
    while let Some(prefix) = waiting.pop() {
        let inner = folder.join(&prefix);
        for entry in fs::read_dir(&inner).or_cannot("read it", &inner)? {
            let entry = entry.or_cannot("read it", &inner)?;
            let path = format!("{prefix}{}", entry.file_name().to_string_lossy());
            let found = stamp(&entry.metadata().or_cannot("read it", &inner)?);
            match choose(&path, found) {
                Choice::Remove => files::remove(&entry.path())?,
                Choice::PassOver => {}
                Choice::Stamp => {
                    if matches!(found, Stamp::Folder(_)) && entry.file_name().to_str().is_some() {
                        waiting.push(format!("{path}/"));
                    }
                    stamps.push((path, found));
                }
            }
        }
    }
    Ok(stamps.into_iter().collect())
}

/// Removes from `folder` all that `keep` refuses, and gives the stamps of the rest.
pub fn sweep(folder: &Path, keep: impl Fn(&str, Stamp) -> bool) -> Result<Stamps> {
    walk(folder, |path, found| if keep(path, found) { Choice::Stamp } else { Choice::Remove })
}

/// The stamps of all in `folder` that `known` lacks. Any write after this call changes a stamp.
pub fn take(folder: &Path, known: &Stamps) -> Result<Stamps> {
    let stamps = walk(folder, |path, _| if known.contains_key(path) { Choice::PassOver } else { Choice::Stamp })?;
    wait_for_next_tick(&folder.with_extension("tick"))?;
    Ok(stamps)
}

/// A file system's clock moves in steps, and two writes within one step would share a stamp.
fn wait_for_next_tick(probe: &Path) -> Result<()> {
    const LONGEST_TICK_MILLISECONDS: usize = 3000;
    let read_clock = || {
        files::write(probe, "x")?;
        Ok::<_, Problem>(changed_at(&fs::metadata(probe).or_cannot("read it", probe)?))
    };
    let start = read_clock()?;
    for _ in 0..LONGEST_TICK_MILLISECONDS {
        if read_clock()? != start {
            break;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    Ok(())
}
