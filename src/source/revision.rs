//! A git revision as a file system. It reads objects only: never the index or the working tree.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};

use foldhash::HashMap;

use super::{FileSource, Kind, disk};
use crate::diagnostic::{Code, Diagnostic, Result, wording};
use crate::limits;

pub struct Revision {
    name: Arc<str>,
    top: PathBuf,
    objects: HashMap<PathBuf, Object>,
    folders: HashMap<PathBuf, Vec<(OsString, Kind)>>,
    /// Folders that git does not hold, and that are read from disk on both sides of a diff.
    untracked: Vec<PathBuf>,
    reader: Mutex<ObjectReader>,
}

struct Object {
    kind: Kind,
    id: String,
    size: usize,
}

/// One `git cat-file --batch`, which answers every request.
struct ObjectReader {
    child: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Revision {
    /// `private` is the private root, which is kept out of git.
    pub fn open(name: &str, inside: &Path, private: Option<PathBuf>) -> Result<Self> {
        let climb = git(inside, &["rev-parse", "--show-cdup"])?.map_err(|said| {
            Diagnostic::error(
                Code::GitFailed,
                "--rev needs a git repository, and this folder is not in one",
            )
            .with_help(format!("git says: {said}"))
        })?;
        let levels = climb.matches("..").count();
        let top = inside.ancestors().nth(levels).unwrap_or(inside).to_owned();
        let unknown = |_| {
            Diagnostic::error(
                Code::GitFailed,
                format!("git has no revision {}", wording::quoted(name)),
            )
            .with_help("name a branch, tag or commit; a shallow clone may need `git fetch` first")
        };
        let verify = |name: &str| git(inside, &["rev-parse", "--verify", "--end-of-options", name]);
        let id = verify(name)?.map_err(unknown)?;
        let tree = verify(&format!("{}^{{tree}}", id.trim()))?.map_err(unknown)?;
        let listing =
            git(inside, &["ls-tree", "-rtlz", "--full-tree", tree.trim()])?.map_err(|said| {
                Diagnostic::error(Code::GitFailed, format!("git cannot list {name}: {said}"))
            })?;

        let mut revision = Revision {
            name: name.into(),
            objects: HashMap::default(),
            folders: HashMap::default(),
            untracked: private.into_iter().collect(),
            reader: Mutex::new(ObjectReader::start(&top).map_err(|error| no_git(&error))?),
            top,
        };
        for record in listing.split('\0') {
            revision.add(record);
        }
        Ok(revision)
    }

    /// Takes one `MODE TYPE ID SIZE\tPATH` record.
    fn add(&mut self, record: &str) -> Option<()> {
        let (fields, path) = record.split_once('\t')?;
        let mut fields = fields.split_whitespace();
        let (mode, id, size) = (fields.next()?, fields.nth(1)?, fields.next()?);
        let path = self.top.join(path);
        let kind = match mode {
            "120000" => Kind::Link,
            "040000" => Kind::Folder,
            "160000" => {
                self.untracked.push(path.clone());
                Kind::Folder
            }
            _ => Kind::File,
        };
        let siblings = self.folders.entry(path.parent()?.to_owned()).or_default();
        siblings.push((path.file_name()?.to_owned(), kind));
        let object = Object { kind, id: id.to_owned(), size: size.parse().unwrap_or(0) };
        self.objects.insert(path, object);
        Some(())
    }
}

impl FileSource for Revision {
    fn covers(&self, path: &Path) -> bool {
        path.starts_with(&self.top)
            && !path.ends_with(".git")
            && !self.untracked.iter().any(|folder| path.starts_with(folder))
    }

    fn kind(&self, path: &Path) -> io::Result<Option<Kind>> {
        let held = self.objects.get(path).map(|object| object.kind);
        Ok(held.or((path == self.top).then_some(Kind::Folder)))
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        Ok(self.folders.get(folder).cloned().unwrap_or_default())
    }

    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        let object = self.objects.get(path).ok_or(io::ErrorKind::NotFound)?;
        disk::within(object.size, limit)?;
        self.reader.lock().unwrap_or_else(PoisonError::into_inner).read(object)
    }

    fn link_target(&self, link: &Path) -> io::Result<PathBuf> {
        Ok(String::from_utf8_lossy(&self.read(link, limits::FILE_BYTES)?).as_ref().into())
    }

    fn revision(&self) -> Option<Arc<str>> {
        Some(Arc::clone(&self.name))
    }
}

impl ObjectReader {
    fn start(top: &Path) -> io::Result<Self> {
        let mut child = Command::new("git")
            .args(["cat-file", "--batch"])
            .current_dir(top)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (requests, answers) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(ObjectReader { child, requests, answers: BufReader::new(answers) })
    }

    fn read(&mut self, object: &Object) -> io::Result<Vec<u8>> {
        self.requests.write_all(format!("{}\n", object.id).as_bytes())?;
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        if !header.contains(" blob ") {
            return Err(io::Error::other("git does not have its content"));
        }
        let mut bytes = vec![0; object.size + "\n".len()];
        self.answers.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(bytes)
    }
}

impl Drop for ObjectReader {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Runs git. The inner result is its output, or what it said on failing.
fn git(folder: &Path, arguments: &[&str]) -> Result<Result<String, String>> {
    let run = Command::new("git").args(arguments).current_dir(folder).output();
    let output = run.map_err(|error| no_git(&error))?;
    Ok(if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    } else {
        Err(String::from_utf8_lossy(&output.stderr).trim().to_owned())
    })
}

fn no_git(error: &io::Error) -> Diagnostic {
    Diagnostic::error(Code::GitFailed, format!("cannot run git: {}", wording::cause(error)))
        .with_help("--rev needs git on the PATH")
}
