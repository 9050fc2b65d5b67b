//! Reading and writing patterns, in streams and strings.

use std::io::{BufWriter, Read, Write};
use std::str::FromStr;

use crate::analysis::{apgcode_of, contradicts_prefix, named_objects};
use crate::builtin::BUILTINS;
use crate::control::Control;
use crate::error::{Error, Result, did_you_mean, quoted};
use crate::format::{self, Forced, Plan, Purpose, ReadConfig};
use crate::format_name::Format;
use crate::options::Options;
use crate::pattern::Pattern;
use crate::rule::Rule;

const WRITE_BUFFER: usize = 1 << 16;

/// Reads patterns in any format, which it tells by their content.
///
/// ```
/// use rpent::Reader;
///
/// let file = "x = 3, y = 1, rule = SomeRuleTable\n3o!";
/// assert!(Reader::new().read(file.as_bytes()).is_err());
/// let pattern = Reader::new().rule(&"HighLife".parse()?).read(file.as_bytes())?;
/// assert_eq!(pattern.rule().to_string(), "B36/S23");
/// # Ok::<(), rpent::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Reader {
    pub(crate) config: ReadConfig,
    options: Options,
}

impl Reader {
    /// A reader that takes each file as it is.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the file's rule, before its cells are placed.
    #[must_use]
    pub fn rule(mut self, rule: &Rule) -> Self {
        self.config.rule = Some(Forced::Rule(rule.clone()));
        self
    }

    /// The same, for a notation or a name. Its rule file is looked for wherever that of the pattern's own would be.
    #[must_use]
    pub fn rule_named(mut self, text: &str) -> Self {
        self.config.rule = Some(Forced::Named(text.into()));
        self
    }

    /// Takes this rule's name to mean this rule, unless a pattern or a folder that has been given defines the name. If the
    /// rule has more than two states, an input that names no rule is read under it, and the states of History and Super
    /// rules are [kept](Self::keep_states).
    #[must_use]
    #[doc(hidden)]
    pub fn knowing(mut self, rule: &Rule) -> Self {
        self.config.search.know(rule);
        self
    }

    /// Reads a pattern under a History or Super rule with all of its states, and not as its live cells. It changes
    /// nothing under any other rule.
    #[must_use]
    pub fn keep_states(mut self) -> Self {
        self.config.search.keeps_states = true;
        self
    }

    /// The rule that a notation or a name stands for, found as that of a pattern would be.
    ///
    /// With the feature `files`, a rule file is looked for in any folders that the reader was given, then in those that
    /// `RPENT_RULES` lists, and then in Golly's.
    pub fn find_rule(&self, text: &str) -> Result<Rule> {
        self.config.search.find(text, Vec::new())
    }

    /// Reads an answer for [`Pattern::check`]. An array or a table may then hold other whole numbers than 0 and 1,
    /// such as the markers of an in-place step. To anything else, those cells are dead.
    #[must_use]
    pub fn allow_markers(mut self) -> Self {
        self.config.allows_markers = true;
        self
    }

    /// Keeps to the memory limit of `options`.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Reads one pattern or board, which may be in gzip or a zip archive. See [`Pattern::warnings`] for what was odd.
    pub fn read(&self, input: impl Read) -> Result<Pattern> {
        self.read_with(input, &mut Control::new())
    }

    /// [`read`](Self::read) under a [`Control`].
    pub fn read_with(&self, mut input: impl Read, control: &mut Control) -> Result<Pattern> {
        let (mut pattern, prefix) = format::read(&mut input, &self.config, self.options.max_memory, control)?;
        if let Some(prefix) = prefix.filter(|_| pattern.rule().is_binary())
            && contradicts_prefix(&pattern, &prefix, control)?
        {
            let rule = pattern.rule();
            let prefix = quoted(&prefix);
            pattern.warnings.push(format!("under {rule} these cells are not what the apgcode's prefix {prefix} says"));
        }
        Ok(pattern)
    }

    /// A built-in pattern, or an object by its [common name](crate::common_name). Case, blanks and hyphens in the name
    /// do not matter.
    pub fn builtin(&self, name: &str) -> Result<Pattern> {
        let Some((name, text)) = builtin_named(name) else {
            let hint = did_you_mean(name, named_patterns().map(|(name, _)| name));
            return Err(Error::invalid(format!("there is no built-in pattern {}{hint}", quoted(name))));
        };
        // Nobody has claimed that an object's prefix holds under another rule, so it is not checked.
        let (mut pattern, _) =
            format::read(&mut text.as_bytes(), &self.config, self.options.max_memory, &mut Control::new())?;
        // An apgcode would not keep the name, or show the cells.
        pattern.setting.format = Format::Rle;
        Ok(pattern.with_name(name))
    }
}

/// The proper name and the text of a built-in pattern.
pub(crate) fn builtin_named(name: &str) -> Option<(&'static str, &'static str)> {
    let plain = |name: &str| name.replace([' ', '-', '_'], "").to_ascii_lowercase();
    named_patterns().find(|(known, _)| plain(known) == plain(name))
}

/// The name and the text of each.
pub(crate) fn named_patterns() -> impl Iterator<Item = (&'static str, &'static str)> {
    let listed = BUILTINS.iter().map(|&(name, _, rle)| (name, rle));
    listed.chain(named_objects().map(|(apgcode, name)| (name, apgcode)))
}

/// Reads any format.
impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Reader::new().read(text.as_bytes())
    }
}

impl Pattern {
    /// A well-known pattern by name, such as `glider`, `acorn` or `gosper-gun`.
    pub fn builtin(name: &str) -> Result<Self> {
        Reader::new().builtin(name)
    }

    /// The name of each built-in pattern, and what it is.
    pub fn builtins() -> impl Iterator<Item = (&'static str, &'static str)> {
        BUILTINS.iter().map(|&(name, description, _)| (name, description))
    }

    /// Fails if the format cannot hold a pattern of this rule, grid and size. It writes nothing, and
    /// does not look for an apgcode.
    #[doc(hidden)]
    pub fn check_format(&self, format: Format) -> Result<()> {
        Plan::new(self, format).map(drop)
    }

    /// Writes the pattern, and returns warnings about what the format does not keep. A pattern too
    /// large for the format is refused before anything is written.
    pub fn write(&self, format: Format, out: impl Write) -> Result<Vec<String>> {
        self.write_with(format, out, &mut Control::new())
    }

    /// [`write`](Self::write) under a [`Control`].
    pub fn write_with(&self, format: Format, mut out: impl Write, control: &mut Control) -> Result<Vec<String>> {
        let plan = Plan::new(self, format)?;
        if format == Format::Apgcode {
            let code = apgcode_of(self, control)?;
            write_buffered(&mut out, control, |out| Ok(writeln!(out, "{code}")?))?;
        } else {
            write_buffered(&mut out, control, |out| plan.write(Purpose::Result, out))?;
        }
        Ok(plan.warnings)
    }

    /// The format of a [checkpoint](Self::write_checkpoint): a board's own, or else macrocell.
    #[doc(hidden)]
    pub fn checkpoint_format(&self) -> Format {
        if self.is_board() { self.format() } else { Format::Macrocell }
    }

    /// Writes a file from which a run goes on as if it had not stopped, down to the bytes that it
    /// writes at its end. A board's file needs its rule, edges and generation given again.
    #[doc(hidden)]
    pub fn write_checkpoint(&self, mut out: impl Write, control: &mut Control) -> Result<()> {
        let plan = Plan::new(self, self.checkpoint_format())?;
        write_buffered(&mut out, control, |out| plan.write(Purpose::Checkpoint, out))
    }

    /// The pattern as text, in a format that [is text](Format::is_text).
    pub fn to_text(&self, format: Format) -> Result<String> {
        if !format.is_text() {
            return Err(Error::unsupported(format!("{format} is not text; write it to a file")));
        }
        let mut text = FallibleVec(Vec::new());
        self.write(format, &mut text)?;
        String::from_utf8(text.0).map_err(|error| Error::invalid(error.to_string()))
    }
}

fn write_buffered(
    out: &mut dyn Write,
    control: &mut Control,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let mut out = BufWriter::with_capacity(WRITE_BUFFER, control.polling(out));
    write(&mut out)?;
    Ok(out.flush()?)
}

/// A vector that gives an error, and does not abort, when there is no memory for it.
struct FallibleVec(Vec<u8>);

impl Write for FallibleVec {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.try_reserve(bytes.len()).map_err(|_| std::io::Error::other(Error::out_of_memory()))?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
