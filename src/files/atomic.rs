//! Writing a file so that it is always whole: the old one or the new one.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The right to replace one file. While it lives, other runs wait to write in that folder.
pub struct Claim {
    pub path: PathBuf,
    /// `None` where folders cannot be locked or synced, as on Windows.
    folder: Option<File>,
}

impl Claim {
    pub fn take(path: &Path) -> io::Result<Self> {
        let path = follow_links(path)?;
        fs::create_dir_all(folder_of(&path))?;
        let folder = match File::open(folder_of(&path)) {
            Ok(folder) => lock(&folder)?.then_some(folder),
            Err(_) => None,
        };
        Ok(Self { path, folder })
    }

    /// Writes the claimed file, or a backup beside it.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut draft = tempfile::Builder::new();
        draft.prefix(".turnorder-draft");
        if self.folder.is_some() {
            // Under the lock one name will do, so a killed run's draft is cleared by the next.
            draft.rand_bytes(0);
            let _ = fs::remove_file(folder_of(path).join(".turnorder-draft"));
        }
        // Opened by us, as tempfile's own files are private to their owner.
        let mut draft = draft.make_in(folder_of(path), |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&self.path) {
            if !old.is_file() {
                return Err(io::Error::other("a folder or a device is in its place"));
            }
            if old.permissions().readonly() {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
            }
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file_mut().write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        // Some file systems cannot sync a folder; the file is in place all the same.
        let _ = self.folder.as_ref().map(File::sync_all);
        Ok(())
    }
}

/// Whether the folder could be locked. A run that was suspended while writing must not hang us.
fn lock(folder: &File) -> io::Result<bool> {
    for _ in 0..5_000 {
        match folder.try_lock() {
            Ok(()) => return Ok(true),
            Err(fs::TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(2)),
            Err(fs::TryLockError::Error(_)) => return Ok(false),
        }
    }
    Err(io::Error::other("another program keeps its folder locked"))
}

/// A link stays a link: what it points to is written, even if that does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..40 {
        match fs::read_link(&path) {
            Ok(target) => path = folder_of(&path).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("its links lead in a circle"))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

pub fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = OsString::from(path);
    name.push(ending);
    name.into()
}
