//! Finds the rule that a name stands for: in a notation, a rule file or the built-in stock.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::input::container::Archive;
use crate::error::{Error, Result, quoted};
use crate::limits;
use crate::rule::{Rule, RuleFile, Spelling};

/// A list of folders, as `PATH` is.
const FOLDERS_VARIABLE: &str = "RPENT_RULES";
/// Where Golly keeps a user's rules, under the home folder, and those that come with it.
const GOLLY_USER_FOLDERS: [&str; 3] =
    [".golly/Rules", "Library/Application Support/Golly/Rules", "AppData/Roaming/Golly/Rules"];
const GOLLY_FOLDERS: [&str; 3] =
    ["/usr/share/golly/Rules", "/usr/local/share/golly/Rules", "/Applications/Golly/Rules"];
/// The files of a folder that are weighed for a hint.
const MOST_LISTED: usize = 10_000;

/// How the user wants rules found.
#[derive(Clone, Debug, Default)]
pub struct RuleSearch {
    /// Rules that need no file, by their names.
    pub known: Vec<Rule>,
    pub folders: Vec<PathBuf>,
    pub keeps_states: bool,
}

/// A place that may have rule files.
pub enum Shelf<'a> {
    /// Those that the pattern's own text has.
    Embedded(&'a [RuleFile]),
    Zip(&'a mut Archive),
    Folder(PathBuf),
}

/// A rule file, and where it is unless it is in the pattern.
struct Found {
    file: RuleFile,
    path: Option<String>,
}

/// No name can lead out of a folder.
fn stem_of(name: &str) -> String {
    name.replace(['/', '\\'], "_")
}

/// Whether a rule file goes by this name.
pub fn is_named(file: &RuleFile, name: &str) -> bool {
    file.name.as_deref().map(stem_of) == Some(stem_of(name))
}

fn read_rule_file(input: impl Read, heading: &str) -> Result<RuleFile> {
    let mut bytes = Vec::new();
    input.take(limits::RULE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    RuleFile::of_bytes(&bytes, heading)
}

impl Shelf<'_> {
    fn get(&mut self, name: &str, (extension, heading): (&str, &str)) -> Result<Option<Found>> {
        let file_name = stem_of(name) + extension;
        let (path, file) = match self {
            Self::Embedded(files) => {
                let file = files.iter().find(|file| heading.is_empty() && is_named(file, name));
                return Ok(file.map(|file| Found { file: file.clone(), path: None }));
            }
            Self::Zip(archive) => {
                let Some(path) = archive.path_of(&file_name) else { return Ok(None) };
                let file = archive.file(&path).and_then(|input| read_rule_file(input, heading));
                (path, file)
            }
            Self::Folder(folder) => {
                let path = folder.join(file_name);
                if !path.is_file() {
                    return Ok(None);
                }
                let file = File::open(&path).map_err(Error::from).and_then(|input| read_rule_file(input, heading));
                (path.display().to_string(), file)
            }
        };
        let file = file.map_err(|error| error.during(format!("cannot read the rule file '{path}'")))?;
        Ok(Some(Found { file, path: Some(path) }))
    }

    fn description(&self) -> String {
        match self {
            Self::Embedded(_) => "the pattern".into(),
            Self::Zip(_) => "its zip archive".into(),
            Self::Folder(folder) => format!("'{}'", folder.display()),
        }
    }

    fn names(&self) -> Vec<String> {
        match self {
            Self::Embedded(files) => files.iter().filter_map(|file| file.name.clone()).collect(),
            Self::Zip(_) => Vec::new(),
            Self::Folder(folder) => {
                let entries = fs::read_dir(folder).into_iter().flatten().flatten().take(MOST_LISTED);
                entries.filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(".rule")?.into())).collect()
            }
        }
    }
}

/// The sections that the shelves have for a name, each from the first that has it. It stops once the rule is defined.
fn gather(shelves: &mut [Shelf], name: &str, found: &mut Found) -> Result<()> {
    for shelf in shelves {
        for kind in RuleFile::KINDS {
            if found.file.defines_a_rule() {
                return Ok(());
            }
            if let Some(Found { file, path }) = shelf.get(name, kind)? {
                found.file.inherit(file);
                found.path = path;
            }
        }
    }
    Ok(())
}

/// `Foo-x` takes the colours and names that it lacks from `Foo-shared`.
fn inherit_shared_look(shelves: &mut [Shelf], name: &str, file: &mut RuleFile) -> Result<()> {
    let Some((family, _)) = name.rsplit_once('-').filter(|_| !file.has_colours_and_names()) else { return Ok(()) };
    for shelf in shelves {
        if let Some(shared) = shelf.get(&format!("{family}-shared"), RuleFile::KINDS[0])? {
            file.inherit_look(shared.file);
            break;
        }
    }
    Ok(())
}

fn golly_folders() -> impl Iterator<Item = PathBuf> {
    let home = std::env::home_dir().into_iter();
    let own = home.flat_map(|home| GOLLY_USER_FOLDERS.map(|folder| home.join(folder)));
    own.chain(GOLLY_FOLDERS.map(PathBuf::from)).filter(|folder| cfg!(feature = "files") && folder.is_dir())
}

impl RuleSearch {
    /// A rule that needs no search, or `None` if it may be a file's name.
    pub fn by_notation(&self, spelling: &Spelling) -> Result<Option<Rule>> {
        match spelling.by_notation() {
            Ok(rule) => self.as_wanted(rule).map(Some),
            Err(_) if spelling.can_name_a_file() => Ok(None),
            Err(fault) => Err(fault),
        }
    }

    pub fn as_wanted(&self, rule: Rule) -> Result<Rule> {
        if self.keeps_states { rule.keeping_states() } else { Ok(rule) }
    }

    fn folders<'a>(&self) -> Vec<Shelf<'a>> {
        let listed = std::env::var_os(FOLDERS_VARIABLE).filter(|_| cfg!(feature = "files")).unwrap_or_default();
        let listed = std::env::split_paths(&listed).filter(|folder| folder != Path::new(""));
        self.folders.iter().cloned().chain(listed).map(Shelf::Folder).collect()
    }

    /// The rule that `text` names. The pattern's own `shelves` are searched first.
    pub fn find(&self, text: &str, mut shelves: Vec<Shelf>) -> Result<Rule> {
        let spelling = Spelling::of(text);
        let name = spelling.name;
        let mut found = Found { file: RuleFile::default(), path: None };
        let built_in = self.by_notation(&spelling)?;
        if let Some(rule) = built_in.as_ref().filter(|rule| rule.colors().is_none()) {
            return Ok(rule.clone());
        }
        let file_name = built_in.as_ref().map_or(name, Rule::name);
        gather(&mut shelves, file_name, &mut found)?;
        if let Some(known) = self.known.iter().find(|known| known.name() == file_name && !found.file.defines_a_rule()) {
            return spelling.as_known(known);
        }
        let first_folder = shelves.len();
        shelves.extend(self.folders());
        gather(&mut shelves[first_folder..], file_name, &mut found)?;
        let stock = || spelling.by_stock_name().filter(|_| !found.file.defines_a_rule());
        if let Some(rule) = built_in.map(Ok).or_else(stock) {
            return Ok(rule?.restyled(&found.file));
        }

        let first_of_golly = shelves.len();
        shelves.extend(golly_folders().map(Shelf::Folder));
        gather(&mut shelves[first_of_golly..], name, &mut found)?;
        if !found.file.defines_a_rule() {
            return Err(missing(&spelling, &shelves));
        }
        inherit_shared_look(&mut shelves, name, &mut found.file)?;
        spelling.by_file(&found.file).map_err(|error| match &found.path {
            Some(path) => error.in_other_file(path),
            None => error.during(format!("the pattern's rule {}", quoted(name))),
        })
    }
}

fn missing(spelling: &Spelling, shelves: &[Shelf]) -> Error {
    let file_name = quoted(&(stem_of(spelling.name) + ".rule"));
    let places: Vec<String> = shelves.iter().map(Shelf::description).collect();
    let searched = match places.is_empty() {
        true => format!(", and there is no folder in which to look for {file_name}"),
        false => format!(", and no {file_name} with a table or a tree is in {}", places.join(", ")),
    };
    let advice = format!("; name its folder with --rules or {FOLDERS_VARIABLE}");
    let files: Vec<String> = shelves.iter().flat_map(Shelf::names).collect();
    let fault = spelling.by_notation().expect_err("it was looked for as a file");
    spelling.unknown(fault, &(searched + &advice), &files)
}
