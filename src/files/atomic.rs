//! Writes a file atomically, so that readers see either the old content or the new.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The exclusive right to replace one file. While it exists, other runs wait to write in its
/// folder.
pub struct LockedFile {
    pub path: PathBuf,
    /// `None` if the file system has no locks.
    lock: Option<File>,
}

impl LockedFile {
    pub fn acquire(path: &Path) -> io::Result<Self> {
        let path = follow_links(path)?;
        fs::create_dir_all(folder_of(&path))?;
        let lockable = if cfg!(windows) {
            shared_lock_file(&std::env::temp_dir())
        } else {
            File::open(folder_of(&path))
        };
        let lock = lockable.map_or(Ok(None), lock)?;
        Ok(Self { path, lock })
    }

    /// Writes `path`, which is the locked file or a backup in its folder.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut temporary = tempfile::Builder::new();
        temporary.prefix(".turnorder-draft");
        // With the folder locked a fixed name is safe, and lets us clean up after a killed run.
        if self.lock.is_some() && !cfg!(windows) {
            temporary.rand_bytes(0);
            let _ = fs::remove_file(folder_of(path).join(".turnorder-draft"));
        }
        // Open it ourselves, because tempfile would make it private to its owner.
        let mut temporary = temporary.make_in(folder_of(path), |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&self.path) {
            if !old.is_file() {
                return Err(io::Error::other("a folder or a device is in its place"));
            }
            if old.permissions().readonly() {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
            }
            temporary.as_file().set_permissions(old.permissions())?;
        }
        temporary.as_file_mut().write_all(bytes)?;
        temporary.as_file().sync_all()?;
        temporary.persist(path)?;
        // Some file systems cannot sync a folder, but the file is already in place.
        let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

/// Windows cannot lock a folder, so there one empty file is locked for all of a user's folders. It
/// is never removed, because a waiting run would then lock a file that no other run sees.
fn shared_lock_file(temporary_folder: &Path) -> io::Result<File> {
    let path = temporary_folder.join("turnorder.lock");
    File::options().write(true).create(true).truncate(false).open(path)
}

/// `None` if locks are not supported. It times out, so that a suspended run cannot hang this one.
fn lock(file: File) -> io::Result<Option<File>> {
    for _ in 0..5_000 {
        match file.try_lock() {
            Ok(()) => return Ok(Some(file)),
            Err(fs::TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(2)),
            Err(fs::TryLockError::Error(_)) => return Ok(None),
        }
    }
    Err(io::Error::other("another program keeps its folder locked"))
}

/// Resolves symbolic links, even dangling ones, so that a write replaces the target and not the
/// link.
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

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = OsString::from(path);
    name.push(suffix);
    name.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_held(file: &File) -> bool {
        matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock))
    }

    #[test]
    fn the_shared_lock_file_is_held_by_one_run_at_a_time() {
        let temporary = tempfile::tempdir().unwrap();
        let open = || shared_lock_file(temporary.path()).unwrap();
        let (first, second) = (lock(open()).unwrap(), open());
        assert!(is_held(&second));
        drop(first);
        assert!(lock(second).unwrap().is_some());
    }

    #[cfg(unix)]
    #[test]
    fn a_locked_file_holds_its_folder_and_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        let locked = LockedFile::acquire(&folder.path().join("save.json")).unwrap();
        locked.write(&locked.path, b"{}").unwrap();
        assert!(is_held(&File::open(folder.path()).unwrap()));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
