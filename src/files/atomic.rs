//! Writing a file so that it is always whole: the old one or the new one.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The right to replace one file. While it lives, other runs wait to write in that folder.
pub struct Claim {
    pub path: PathBuf,
    /// `None` where the file system has no locks.
    lock: Option<File>,
}

impl Claim {
    pub fn take(path: &Path) -> io::Result<Self> {
        let path = follow_links(path)?;
        fs::create_dir_all(folder_of(&path))?;
        let lockable = match cfg!(windows) {
            true => stand_in(&std::env::temp_dir()),
            false => File::open(folder_of(&path)),
        };
        let lock = lockable.map_or(Ok(None), lock)?;
        Ok(Self { path, lock })
    }

    /// Writes the claimed file, or a backup beside it.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut draft = tempfile::Builder::new();
        draft.prefix(".turnorder-draft");
        // Under the folder's own lock one name will do, so a killed run's draft is cleared by the next.
        if self.lock.is_some() && !cfg!(windows) {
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
        let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

/// Windows cannot lock a folder, so there one empty file stands for all of a user's folders.
/// It is never removed: whoever was waiting for it would then lock a file that nobody else sees.
fn stand_in(temporary_folder: &Path) -> io::Result<File> {
    let path = temporary_folder.join("turnorder.lock");
    File::options().write(true).create(true).truncate(false).open(path)
}

/// The file, if it can be locked. A run that was suspended while writing must not hang us.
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

#[cfg(test)]
mod tests {
    use super::*;

    fn is_held(file: &File) -> bool {
        matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock))
    }

    #[test]
    fn the_stand_in_for_folders_is_held_by_one_at_a_time() {
        let temporary = tempfile::tempdir().unwrap();
        let open = || stand_in(temporary.path()).unwrap();
        let (first, second) = (lock(open()).unwrap(), open());
        assert!(is_held(&second));
        drop(first);
        assert!(lock(second).unwrap().is_some());
    }

    #[cfg(unix)]
    #[test]
    fn a_claim_holds_its_folder_and_leaves_only_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let claim = Claim::take(&folder.path().join("save.json")).unwrap();
        claim.write(&claim.path, b"{}").unwrap();
        assert!(is_held(&File::open(folder.path()).unwrap()));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
