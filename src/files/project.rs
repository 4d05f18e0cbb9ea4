//! Finds and reads the files of an RPG Maker project.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::has_ending;
use crate::import::rpg_maker::Database;
use crate::import::rpg_maker::troops::TroopMaps;
use crate::parse::text::{decode, read_bytes};

/// The endings of the project files of MV and MZ.
const PROJECT_FILES: [&str; 2] = ["rpgproject", "rmmzproject"];
const DATA_FILES: [&str; 4] = ["System", "Troops", "Enemies", "Actors"];
/// A designer's own sheets may well be named Actors and Enemies.
const SPREADSHEETS: [&str; 4] = ["csv", "tsv", "xlsx", "ods"];
/// Each older RPG Maker, with the endings of its project files, data files and archives.
const OLDER_VERSIONS: [(&str, &[&str]); 4] = [
    ("VX Ace", &["rvproj2", "rvdata2", "rgss3a"]),
    ("VX", &["rvproj", "rvdata", "rgss2a"]),
    ("XP", &["rxproj", "rxdata", "rgssad"]),
    ("2000 or 2003", &["ldb", "lmt"]),
];
/// No folder is searched further than this many entries.
const MAX_ENTRIES: usize = 20_000;

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_ENTRIES).map(|entry| entry.path())
}

/// Whether it has a file such as Troops.json. An encrypted game may give that another ending.
fn is_data_folder(folder: &Path) -> bool {
    let stems: Vec<_> = entries(folder)
        .filter(|path| !has_ending(path, &SPREADSHEETS))
        .filter_map(|path| Some(path.file_stem()?.to_owned()))
        .collect();
    DATA_FILES.iter().filter(|name| stems.contains(&name.into())).count() >= 2
}

/// `None` if it is no project.
pub fn open(path: &Path) -> Result<Option<Database>> {
    let read = || find_data_folder(path)?.as_deref().map(read_data).transpose();
    read().with_context(|| path.display().to_string())
}

/// Only a survey needs the maps, which may be large.
pub fn read_maps(path: &Path) -> Result<TroopMaps> {
    let data = find_data_folder(path)?.unwrap_or_default();
    Ok(TroopMaps::read(&|name| {
        let file = data.join(name);
        file.is_file().then(|| decode(&read_bytes(&file)?))
    }))
}

/// `path` may be a project's folder, its `www` or `data` folder, its project file, or a file such as
/// Troops.json. A game that cannot be read, such as an older one, is an error.
fn find_data_folder(path: &Path) -> Result<Option<PathBuf>> {
    // An empty path means that no source was given, and not the current folder.
    if path.as_os_str().is_empty() {
        return Ok(None);
    }
    let is_a_project_file = has_ending(path, &PROJECT_FILES) && path.is_file();
    let is_a_data_file = has_ending(path, &["json"])
        && DATA_FILES.iter().any(|name| path.file_stem().is_some_and(|stem| stem == *name))
        && is_data_folder(&path.with_file_name("."));
    let folder = if is_a_project_file || is_a_data_file {
        path.with_file_name(".")
    } else {
        path.to_owned()
    };
    let files: Vec<_> = entries(&folder).chain([path.to_owned()]).collect();
    let older = OLDER_VERSIONS.iter().find(|it| files.iter().any(|file| has_ending(file, it.1)));
    let places = [folder.clone(), folder.join("data"), folder.join("www").join("data")];
    match (places.iter().find(|place| is_data_folder(place)), older) {
        (Some(data), _) if data.join("System.json").is_file() || older.is_none() => {
            Ok(Some(data.clone()))
        }
        (_, Some((version, _))) => {
            bail!(
                "it is a project of RPG Maker {version}, and only MV and MZ are read; convert it to one of those"
            )
        }
        _ if files.iter().any(|file| has_ending(file, &PROJECT_FILES) && file.is_file()) => {
            bail!("this project has no data folder; give a complete copy of the project")
        }
        _ if files
            .iter()
            .any(|file| file.ends_with("Game.exe") || file.ends_with("package.nw")) =>
        {
            bail!(
                "this game's data is packed or encrypted; give the project's folder as the editor saves it"
            )
        }
        _ => Ok(None),
    }
}

fn read_data(data: &Path) -> Result<Database> {
    let read = |name: &str| {
        let file = data.join(name);
        ensure!(
            file.is_file(),
            "it is missing from the data folder, so the project is incomplete or encrypted; give its folder as the editor saves it"
        );
        decode(&read_bytes(&file)?)
            .context("it is encrypted or damaged; give the project's folder as the editor saves it")
    };
    let plugins =
        read_bytes(&data.join("..").join("js").join("plugins.js")).and_then(|bytes| decode(&bytes));
    Database::parse(&read, plugins.unwrap_or_default())
}
