//! Where an input's bytes come from, so that built-in samples take the same road as files.

pub(crate) mod listing;
pub(crate) mod text_file;

use std::fmt;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use self::listing::Listing;
use self::text_file::TextFile;
use super::error::invalid;
use super::limits::Limit;
use super::settings::parse;
use super::slab::Slab;
use super::{Error, InFile, Result};

/// Files compiled into the program, by name.
pub(crate) type Bundle = &'static [(&'static str, &'static [u8])];

/// What a path starts with to name a built-in file.
pub(crate) const BUILT_IN_PREFIX: &str = "sample:";

/// Large enough that a read's system call costs little, small enough to stay in cache.
const READ_BUFFER_BYTES: usize = 128 << 10;

/// An open [`Source`].
pub trait Reader: BufRead + Seek + Send {}
impl<T: BufRead + Seek + Send> Reader for T {}

/// An input: a path, or a sample that is compiled into the program. Any path converts into one.
#[derive(Clone)]
pub enum Source {
    /// A file or a folder.
    Disk(PathBuf),
    /// One of the samples.
    BuiltIn {
        /// The files that it can refer to, and itself.
        bundle: Bundle,
        /// Which of them it is.
        index: usize,
    },
}

impl Source {
    /// `None` if the bundle has no file of this name.
    pub fn built_in(bundle: Bundle, name: &str) -> Option<Self> {
        let index = bundle.iter().position(|(other, _)| *other == name)?;
        Some(Self::BuiltIn { bundle, index })
    }

    /// `None` for a sample.
    pub fn disk_path(&self) -> Option<&Path> {
        match self {
            Self::Disk(path) => Some(path),
            Self::BuiltIn { .. } => None,
        }
    }

    fn path(&self) -> &Path {
        match self {
            Self::Disk(path) => path,
            Self::BuiltIn { bundle, index } => Path::new(bundle[*index].0),
        }
    }

    /// The last part of its path.
    pub fn file_name(&self) -> String {
        let path = self.path();
        path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
    }

    /// Its file name without the last extension.
    pub fn stem(&self) -> String {
        self.path().file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The last run of `N` numbers with `x` between them in its name.
    pub(crate) fn sides_in_name<const N: usize>(&self) -> Option<[u32; N]> {
        let name = self.stem().to_lowercase();
        let runs = name.split(|letter: char| !letter.is_ascii_digit() && letter != 'x');
        runs.filter_map(|run| parse::numbers(&run.trim_matches('x').replace('x', ",")).ok())
            .rfind(|sides| !sides.contains(&0))
    }

    /// In lower case, without the dot.
    pub fn extension(&self) -> String {
        self.path().extension().unwrap_or_default().to_string_lossy().to_lowercase()
    }

    /// A buffered reader at its start. An error names the file.
    pub fn open(&self) -> Result<Box<dyn Reader>> {
        Ok(match self {
            Self::Disk(path) => Box::new(BufReader::with_capacity(READ_BUFFER_BYTES, File::open(path).in_file(self)?)),
            Self::BuiltIn { bundle, index } => Box::new(Cursor::new(bundle[*index].1)),
        })
    }

    /// Fails, naming the file, if it is missing.
    pub fn byte_len(&self) -> Result<u64> {
        match self {
            Self::Disk(path) => Ok(fs::metadata(path).in_file(self)?.len()),
            Self::BuiltIn { bundle, index } => Ok(bundle[*index].1.len() as u64),
        }
    }

    pub(crate) fn ensure_exists(&self) -> Result<()> {
        self.byte_len().map(drop)
    }

    /// What changes whenever a file is written. `None` for anything but a file on disk.
    fn stamp(&self) -> Option<(u64, SystemTime)> {
        let metadata = fs::metadata(self.disk_path()?).ok().filter(fs::Metadata::is_file)?;
        Some((metadata.len(), metadata.modified().ok()?))
    }

    /// Runs `read`, and fails if the file was written meanwhile: halves of two files can pass for a whole one.
    pub fn read_unchanged<T>(&self, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let before = self.stamp();
        let result = read();
        if self.stamp() == before || matches!(result, Err(Error::Cancelled)) {
            return result.in_file(self);
        }
        Err(invalid!("the file changed while it was read; try again once it is written")).in_file(self)
    }

    /// The whole file as text: UTF-8, or what its byte order mark says.
    pub(crate) fn read_text(&self, limit: Limit) -> Result<String> {
        let file = TextFile::decode(&self.read_bytes(limit)?, None).in_file(self)?;
        Ok(file.text)
    }

    /// Such as `.DS_Store`, and the `._name` that macOS leaves beside each file on other systems' disks.
    pub fn is_hidden(&self) -> bool {
        self.path().file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    }

    /// However each path is spelled.
    pub fn is_same_file(&self, other: &Self) -> bool {
        match (self.disk_path(), other.disk_path()) {
            (Some(own), Some(other)) => own == other || same_file::is_same_file(own, other).unwrap_or(false),
            _ => self.to_string() == other.to_string(),
        }
    }

    /// Whether it is a folder on disk.
    pub fn is_folder(&self) -> bool {
        self.disk_path().is_some_and(Path::is_dir)
    }

    /// The files in this folder, or for a file, those in the folder that it is in. Hidden ones are left out.
    pub fn files_around(&self) -> Result<Vec<Self>> {
        self.files_around_starting_with("")
    }

    /// Those of [`Self::files_around`] whose names start with this, in any letter case. It takes no longer in a folder
    /// of thousands.
    pub(crate) fn files_around_starting_with(&self, start: &str) -> Result<Vec<Self>> {
        let path = match self {
            Self::BuiltIn { bundle, .. } => {
                let files = (0..bundle.len()).map(|index| Self::BuiltIn { bundle, index });
                return Ok(files.filter(|file| file.file_name().starts_with(start)).collect());
            }
            Self::Disk(path) => path,
        };
        let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        let listing = Listing::read(folder).in_file(self)?;
        let files = listing.files_starting_with(start).map(|name| Self::Disk(folder.join(name)));
        Ok(files.filter(|file| !file.is_hidden()).collect())
    }

    /// As [`Self::files_around`], for the folders.
    pub(crate) fn folders_around(&self) -> Result<Vec<Self>> {
        let Some(path) = self.disk_path() else { return Ok(Vec::new()) };
        let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        let listing = Listing::read(folder).in_file(self)?;
        let folders = listing.folders.iter().map(|name| Self::Disk(folder.join(name)));
        Ok(folders.filter(|folder| !folder.is_hidden()).collect())
    }

    /// Its own name in the real path of its folder: absolute, and with no links and no `..`. `None` for a sample.
    pub(crate) fn real_path(&self) -> Option<PathBuf> {
        let path = self.disk_path()?;
        Some(Path::new(".").join(path.parent()?).canonicalize().ok()?.join(path.file_name()?))
    }

    /// The whole file, unless it has more bytes than the limit.
    pub(crate) fn read_bytes(&self, limit: Limit) -> Result<Vec<u8>> {
        let len = self.byte_len()?;
        limit.check(len).in_file(self)?;
        let mut bytes = Vec::with_capacity(len as usize);
        self.open()?.take(limit.most).read_to_end(&mut bytes).in_file(self)?;
        Ok(bytes)
    }

    /// As [`Self::read_bytes`], and quicker for a file of many megabytes.
    pub(crate) fn read_slab(&self, limit: Limit) -> Result<Slab<u8>> {
        let len = self.byte_len()?;
        limit.check(len).in_file(self)?;
        Slab::read_from(self.open()?, len as usize).in_file(self)
    }

    /// The file that this one refers to by a relative name, if it exists. Names written on Windows may have
    /// backslashes and the wrong letter case, and those written on macOS another Unicode form.
    pub fn sibling(&self, name: &str) -> Option<Self> {
        let folder = match self {
            Self::Disk(path) => path.parent()?,
            Self::BuiltIn { bundle, .. } => return Self::built_in(bundle, name),
        };
        let relative = PathBuf::from(name.replace('\\', "/"));
        let exact = folder.join(&relative);
        if exact.is_file() {
            return Some(Self::Disk(exact));
        }
        listing::find_file(folder, &relative).map(Self::Disk)
    }
}

/// As it would be typed on the command line.
impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = if self.disk_path().is_some() { "" } else { BUILT_IN_PREFIX };
        write!(out, "{prefix}{}", self.path().display())
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl<P: AsRef<Path>> From<P> for Source {
    fn from(path: P) -> Self {
        Self::Disk(path.as_ref().to_owned())
    }
}
