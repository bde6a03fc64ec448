//! Reading a file's text, and replacing a file so that a full disk or a kill leaves the old one.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::Error;

/// The text of the file `name`: UTF-8, or UTF-16 with a byte order mark.
pub fn decode(name: &str, bytes: &[u8]) -> Result<String, Error> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed {
        let line = text
            .split('\n')
            .take_while(|l| !l.contains('\u{fffd}'))
            .count()
            + 1;
        let message = "this is not UTF-8 text; save the file as UTF-8";
        return Err(Error::new(format!("{name}:{line}"), message));
    }
    Ok(text.into_owned())
}

/// Reads and [decodes](decode) a file.
pub fn read_text(path: &Path) -> Result<String, Error> {
    let name = path.display().to_string();
    decode(
        &name,
        &fs::read(path).map_err(|error| Error::new(&name, error))?,
    )
}

/// Replaces a file in one step, and keeps its permissions. A link is replaced, not followed.
/// There may be one writer at a time: the draft has a fixed name, so that kills leave only one.
pub fn replace_file(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> io::Result<()> {
    let name = path.file_name().unwrap_or_default().display();
    let draft = path.with_file_name(format!(".{name}.draft"));
    let attempt = || {
        let mut file = BufWriter::new(File::create(&draft)?);
        if let Ok(old) = path.metadata() {
            file.get_ref().set_permissions(old.permissions())?;
        }
        write(&mut file)?;
        file.flush()?;
        fs::rename(&draft, path)
    };
    attempt().inspect_err(|_| _ = fs::remove_file(&draft))
}

/// As [`replace_file`], for a path that the user chose: it may be a link, a pipe or a device.
pub fn save_file(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> io::Result<()> {
    match path.metadata() {
        Ok(old) if old.is_file() => replace_file(&path.canonicalize()?, write),
        Ok(_) => {
            let mut stream = BufWriter::new(File::create(path)?);
            write(&mut stream).and_then(|()| stream.flush())
        }
        Err(_) => replace_file(path, write),
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::{FileTypeExt, PermissionsExt, symlink};
    use std::process::Command;

    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a");
        fs::write(&path, "old").unwrap();
        let full = |file: &mut BufWriter<File>| {
            file.write_all(&[0; 100_000])?;
            Err(io::ErrorKind::StorageFull.into())
        };
        assert!(save_file(&path, full).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

    #[test]
    fn a_saved_link_stays_a_link_to_a_file_with_its_permissions() {
        let folder = tempfile::tempdir().unwrap();
        let [path, link] = ["a", "b"].map(|name| folder.path().join(name));
        fs::write(&path, "old").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o750)).unwrap();
        symlink("a", &link).unwrap();
        save_file(&link, |file| file.write_all(b"new")).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&path).unwrap(), b"new");
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o750);
    }

    #[test]
    fn a_pipe_is_written_to_and_stays_a_pipe() {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("a");
        assert!(
            Command::new("mkfifo")
                .arg(&pipe)
                .status()
                .unwrap()
                .success()
        );
        let other_end = pipe.clone();
        let reader = std::thread::spawn(|| fs::read(other_end).unwrap());
        save_file(&pipe, |file| file.write_all(b"new")).unwrap();
        assert!(pipe.metadata().unwrap().file_type().is_fifo());
        assert_eq!(reader.join().unwrap(), b"new");
    }
}
