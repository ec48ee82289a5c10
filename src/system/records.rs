//! Files of records, which parallel jobs append to.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crate::formats::record::{self, NewRecord, Records};
use crate::problem::IoContext;
use crate::{Problem, Result};

/// Appends one line, under a lock.
///
/// # Errors
/// When the file cannot be written.
pub fn append_record(path: &Path, record: &NewRecord) -> Result<()> {
    path.parent().map_or(Ok(()), super::files::create_folder)?;
    let append = || {
        let mut file = File::options().create(true).read(true).append(true).open(path)?;
        file.lock()?;
        // A writer that was killed left half a line, which must not swallow this one.
        let mut last = [b'\n'];
        if file.metadata()?.len() > 0 {
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut last)?;
        }
        let separator = if last == [b'\n'] { "" } else { "\n" };
        file.write_all(format!("{separator}{}\n", record.to_line()).as_bytes())?;
        file.sync_data()
    };
    append().or_cannot("append the record", path)
}

/// Reads the records in files, and in the `*.json` and `*.jsonl` files under folders.
///
/// # Errors
/// When a file cannot be read, is of a newer format, or no file holds a record.
pub fn read_records(paths: &[PathBuf]) -> Result<Records> {
    let mut records = Records::default();
    for path in paths {
        let before = records.records.len();
        let mut files = if path.is_dir() { super::files::files_under(path, usize::MAX)? } else { vec![path.clone()] };
        files.retain(|file| file == path || file.extension().is_some_and(|own| own == "json" || own == "jsonl"));
        for file in files {
            record::parse(&file.to_string_lossy(), &super::files::read(&file)?, &mut records)?;
        }
        if records.records.len() == before {
            let remedy = "Pass a file that `knownfail gate` or `check --record` wrote, or JSON objects with `checks`.";
            return Err(Problem::new("there is no record in it", remedy).at(path.display()));
        }
    }
    Ok(records)
}
