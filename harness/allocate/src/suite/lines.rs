//! The lines of a project's files as they were measured, each as a checksum. They let a later
//! version be laid beside the measured one, and give away no code.

use std::collections::HashMap;

use reprise_frame::{Wanted, read_rows};

use super::Folder;
use crate::Error;

pub(crate) const LINES: &str = "lines";

/// The checksums of each file, by its path from the project's folder.
pub(crate) type Lines = HashMap<String, Vec<u32>>;

/// How a line ends does not count.
pub(crate) fn checksums(text: &[u8]) -> Vec<u32> {
    let lines = text.split(|&byte| byte == b'\n');
    lines
        .map(|line| crc32fast::hash(line.trim_ascii_end()))
        .collect()
}

pub(crate) fn read_lines(folder: &Folder) -> Result<Option<Lines>, Error> {
    let Some(path) = folder.table(LINES)? else {
        return Ok(None);
    };
    let mut lines = Lines::new();
    let columns = [Wanted::required(&["file"]), Wanted::required(&["checksum"])];
    read_rows(&path, &columns, |row| {
        let file = lines.entry(row.name(0)?.into_owned()).or_default();
        file.push(row.amount(1)? as u32);
        Ok(())
    })?;
    Ok(Some(lines))
}
