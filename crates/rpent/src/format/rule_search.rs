//! Finds the rule that a name stands for: in a notation, a rule file or the built-in stock.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::input::container::Archive;
use crate::error::{Error, Result, quoted};
use crate::limits;
use crate::rule::{Rule, RuleFile, Spelling};
use crate::topology::Topology;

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
    known: Vec<KnownRule>,
    pub folders: Vec<PathBuf>,
    pub keeps_states: bool,
}

/// A rule that needs no file.
#[derive(Clone, Debug)]
struct KnownRule {
    rule: Rule,
    /// The folders that are searched for its name first.
    after_folders: usize,
}

/// A place that may have rule files.
pub enum Location<'a> {
    /// Those that the pattern's own text has.
    Embedded(&'a [RuleFile]),
    Zip(&'a mut Archive),
    Folder(PathBuf),
}

/// A rule file, and where it is unless it is in the pattern.
#[derive(Default)]
struct FoundFile {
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

impl Location<'_> {
    fn get(&mut self, name: &str, (extension, heading): (&str, &str)) -> Result<Option<FoundFile>> {
        let file_name = stem_of(name) + extension;
        let (path, file) = match self {
            Self::Embedded(files) => {
                let file = files.iter().find(|file| heading.is_empty() && is_named(file, name));
                return Ok(file.map(|file| FoundFile { file: file.clone(), path: None }));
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
        Ok(Some(FoundFile { file, path: Some(path) }))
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

/// The sections that the locations have for a name, each from the first that has it. It stops once the rule is defined.
fn gather(locations: &mut [Location], name: &str, found: &mut FoundFile) -> Result<()> {
    for location in locations {
        for kind in RuleFile::KINDS {
            if found.file.defines_a_rule() {
                return Ok(());
            }
            if let Some(FoundFile { file, path }) = location.get(name, kind)? {
                found.file.inherit(file);
                found.path = path;
            }
        }
    }
    Ok(())
}

/// `Foo-x` takes the colours and names that it lacks from `Foo-shared`.
fn inherit_shared_look(locations: &mut [Location], name: &str, file: &mut RuleFile) -> Result<()> {
    let Some((family, _)) = name.rsplit_once('-').filter(|_| !file.has_colours_and_names()) else { return Ok(()) };
    for location in locations {
        if let Some(shared) = location.get(&format!("{family}-shared"), RuleFile::KINDS[0])? {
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

    pub fn know(&mut self, rule: &Rule) {
        self.known.push(KnownRule { rule: rule.clone(), after_folders: self.folders.len() });
        self.keeps_states |= rule.states() > 2;
    }

    /// That of an input which names none.
    pub fn rule_to_assume(&self) -> Result<Rule> {
        let known = self.known.last().filter(|known| known.rule.states() > 2);
        known.map_or(Ok(Rule::life()), |known| known.rule.clone().on_grid(Topology::INFINITE))
    }

    pub fn as_wanted(&self, rule: Rule) -> Result<Rule> {
        if self.keeps_states { rule.keeping_states() } else { Ok(rule) }
    }

    pub fn folders<'a>(&self) -> Vec<Location<'a>> {
        let listed = std::env::var_os(FOLDERS_VARIABLE).filter(|_| cfg!(feature = "files"));
        // In a browser there is no list, and splitting even an empty one panics.
        let listed = listed.iter().flat_map(std::env::split_paths).filter(|folder| folder != Path::new(""));
        self.folders.iter().cloned().chain(listed).map(Location::Folder).collect()
    }

    /// The path of a file in the user's folders that has other transitions under the same name, if one does.
    pub fn other_version(&self, name: &str, file: &RuleFile) -> Option<String> {
        let mut found = FoundFile::default();
        gather(&mut self.folders(), name, &mut found).ok()?;
        found.path.filter(|_| found.file.defines_a_rule() && !found.file.has_transitions_of(file))
    }

    /// The rule that `text` names. The pattern's own `locations` are searched first.
    pub fn find(&self, text: &str, mut locations: Vec<Location>) -> Result<Rule> {
        let spelling = Spelling::of(text);
        let name = spelling.name;
        if name.ends_with(RuleFile::KINDS[0].0) {
            let advice = "give the rule's name without '.rule', and its folder with --rules";
            return Err(Error::invalid(format!("{} is the name of a file; {advice}", quoted(name))));
        }
        let mut found = FoundFile::default();
        let built_in = self.by_notation(&spelling)?;
        let first_folder = locations.len();
        locations.extend(self.folders());
        if let Some(rule) = built_in.as_ref().filter(|rule| rule.colors().is_none()) {
            return refuse_namesake(&spelling, rule, &mut locations[first_folder..]).map(|()| rule.clone());
        }
        let file_name = built_in.as_ref().map_or(name, Rule::name);
        let known = self.known.iter().find(|known| known.rule.name() == file_name);
        let before_known = known.map_or(locations.len(), |known| first_folder + known.after_folders);
        gather(&mut locations[..before_known], file_name, &mut found)?;
        if let Some(known) = known.filter(|_| !found.file.defines_a_rule()) {
            return spelling.as_known(&known.rule);
        }
        let stock = || spelling.by_stock_name().filter(|_| !found.file.defines_a_rule());
        if let Some(rule) = built_in.map(Ok).or_else(stock) {
            return Ok(rule?.restyled(&found.file));
        }

        let first_of_golly = locations.len();
        locations.extend(golly_folders().map(Location::Folder));
        gather(&mut locations[first_of_golly..], name, &mut found)?;
        if !found.file.defines_a_rule() {
            return Err(missing(&spelling, &locations));
        }
        inherit_shared_look(&mut locations, name, &mut found.file)?;
        spelling.by_file(&found.file).map_err(|error| match &found.path {
            Some(path) => error.in_other_file(path),
            None => error.during(format!("the pattern's rule {}", quoted(name))),
        })
    }
}

/// A two-state rule's common name always means that rule, so a file that gives it another meaning is a mistake.
fn refuse_namesake(spelling: &Spelling, built_in: &Rule, folders: &mut [Location]) -> Result<()> {
    let mut found = FoundFile::default();
    if spelling.is_common_name() {
        gather(folders, spelling.name, &mut found)?;
    }
    let Some(path) = found.path.filter(|_| found.file.defines_a_rule()) else { return Ok(()) };
    let transition = |rule: &Rule| rule.on_a_board().ok();
    if spelling.by_file(&found.file).is_ok_and(|rule| transition(&rule) == transition(built_in)) {
        return Ok(());
    }
    let name = quoted(spelling.name);
    let meaning = built_in.name();
    Err(Error::invalid(format!(
        "{name} means {meaning}, but '{path}' is another rule; rename that, or write {meaning}"
    )))
}

fn missing(spelling: &Spelling, locations: &[Location]) -> Error {
    let file_name = quoted(&(stem_of(spelling.name) + ".rule"));
    let places: Vec<String> = locations.iter().map(Location::description).collect();
    let searched = match places.is_empty() {
        true => format!(", and there is no folder in which to look for {file_name}"),
        false => format!(", and no {file_name} with a table or a tree is in {}", places.join(", ")),
    };
    let advice = format!("; name its folder with --rules or {FOLDERS_VARIABLE}");
    let files: Vec<String> = locations.iter().flat_map(Location::names).collect();
    let fault = spelling.by_notation().expect_err("it was looked for as a file");
    spelling.unknown(fault, &(searched + &advice), &files)
}
