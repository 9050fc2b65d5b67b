//! A census that is left running.

use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::analysis::{Census, Seed, Soup, Symmetry};
use crate::census_file::CensusLock;
use crate::control::{Control, Progress};
use crate::error::{Error, Result};
use crate::options::Options;
use crate::output_file::is_stream;
use crate::rule::Rule;

/// The time between two saves, unless a save takes more than one part in this many of it.
const SAVE_INTERVAL: Duration = Duration::from_secs(2);
const SAVING_PART: u32 = 20;

/// What a [`SoupSearch`] is asked for. A setting that is left out is the file's, if there is one, or else the usual one.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SoupSearchPlan {
    /// The seed of the soups. If it is not the file's, its soups are added to those there.
    pub seed: Option<Seed>,
    /// The rule.
    pub rule: Option<Rule>,
    /// The symmetry of the soups.
    pub symmetry: Option<Symmetry>,
    /// Their width and height.
    pub size: Option<(u64, u64)>,
    /// The chance that a cell is alive.
    pub density: Option<f64>,
    /// Where the census is kept, and where an earlier search may have left it.
    pub file: Option<PathBuf>,
}

/// A [`Census`] that tells of its rare finds, and is saved every few seconds. Stopped or killed, it goes on from its
/// file, to the same result as if it had never been.
///
/// ```
/// use rpent::{Control, Options, SoupSearch, SoupSearchPlan};
///
/// let folder = tempfile::tempdir()?;
/// let mut plan = SoupSearchPlan::default();
/// plan.seed = Some("k_abc".parse()?);
/// plan.file = Some(folder.path().join("census.json"));
/// SoupSearch::start(plan.clone(), 0)?.run(0..50, Options::new(), &mut Control::new(), |find| println!("{find}"))?;
/// assert_eq!(SoupSearch::start(plan, 0)?.missing(0..80), [50..80]);
/// # Ok::<(), rpent::Error>(())
/// ```
#[derive(Debug)]
pub struct SoupSearch {
    census: Census,
    seed: Seed,
    saver: Saver,
    lock: Option<CensusLock>,
}

#[derive(Debug)]
struct Saver {
    file: Option<PathBuf>,
    next_save: Instant,
}

impl Saver {
    fn save(&mut self, census: &Census) -> Result<()> {
        let started = Instant::now();
        if let Some(file) = &self.file {
            census.save(file)?;
        }
        self.next_save = Instant::now() + SAVE_INTERVAL.max(SAVING_PART * started.elapsed());
        Ok(())
    }

    /// Adds a part to the census, tells its news, and saves if that is due.
    fn add(&mut self, census: &mut Census, part: &Census, on_news: &mut impl FnMut(&str)) -> Result<()> {
        census.merge_with_news(part)?.iter().for_each(|line| on_news(line));
        if Instant::now() >= self.next_save { self.save(census) } else { Ok(()) }
    }
}

impl SoupSearch {
    /// Reads the plan's file, or makes it. If neither names a seed, a fresh one is made from the `random` number.
    /// Until this search is dropped, no other can start on the file.
    pub fn start(plan: SoupSearchPlan, random: u64) -> Result<Self> {
        let in_file = |error: Error| match &plan.file {
            Some(file) => error.during(file.to_string_lossy()),
            None => error,
        };
        if plan.file.as_ref().is_some_and(is_stream) {
            return Err(in_file(Error::invalid("a census is saved again and again, so it needs an ordinary file")));
        }
        let lock = plan.file.as_deref().map(CensusLock::take).transpose().map_err(in_file)?.flatten();
        let stored = plan.file.as_deref().map(Census::load_if_there).transpose()?.flatten();
        let mut soup = stored.as_ref().map_or(Soup::new(0), Census::soup);
        soup = plan.symmetry.map_or(soup, |symmetry| soup.symmetry(symmetry));
        soup = plan.size.map_or(soup, |(width, height)| soup.size(width, height));
        soup = plan.density.map_or(soup, |density| soup.density(density));
        let seed = plan.seed.unwrap_or_else(|| if stored.is_some() { soup.seed } else { soup.fresh_seed(random) });
        let rule = plan.rule.as_ref().or(stored.as_ref().map(Census::rule)).cloned().unwrap_or_default();
        let mut census = Census::of(soup.seed(seed), &rule)?;
        if let Some(stored) = &stored {
            if let Some([in_file_already, asked]) = stored.different_setting(&census) {
                let fault = format!("its census has {in_file_already}, but this one has {asked}");
                return Err(in_file(Error::invalid(fault)));
            }
            census.merge(stored)?;
        }
        let mut search = Self { census, seed, saver: Saver { file: plan.file, next_save: Instant::now() }, lock };
        search.save()?;
        Ok(search)
    }

    /// Everything that has been counted, now or before.
    pub fn census(&self) -> &Census {
        &self.census
    }

    /// The seed of the soups that it runs.
    pub fn seed(&self) -> Seed {
        self.seed
    }

    /// The first of its seed's soups that has been counted, or else 0. A search without end goes on from there, so that
    /// it keeps to its own range.
    #[doc(hidden)]
    pub fn first_index(&self) -> u64 {
        let before = self.missing(0..u64::MAX).into_iter().next().filter(|gap| gap.start == 0 && gap.end < u64::MAX);
        before.map_or(0, |gap| gap.end)
    }

    /// The parts of these soups that have not been counted.
    pub fn missing(&self, soups: Range<u64>) -> Vec<Range<u64>> {
        self.census.missing(self.seed, soups)
    }

    /// Counts those of these soups that are missing, and saves, whether or not it is stopped. For a search without end,
    /// give `0..u64::MAX`.
    ///
    /// `on_news` gets a line of text for each rare find, and one if the rule looks explosive.
    pub fn run(
        &mut self,
        soups: Range<u64>,
        options: Options,
        control: &mut Control,
        mut on_news: impl FnMut(&str),
    ) -> Result<()> {
        let total = soups.end.saturating_sub(soups.start);
        let gaps = self.missing(soups);
        let mut done = total - gaps.iter().map(|gap| gap.end - gap.start).sum::<u64>();
        let Self { census, seed, saver, .. } = self;
        let counted = gaps.into_iter().try_for_each(|gap| {
            let done_before = done;
            done += gap.end - gap.start;
            let translate = |part: &Progress, whole: &mut Progress| {
                *whole = Progress { done: &part.done + done_before, total: total.into(), ..part.clone() };
            };
            let add = |census: &mut Census, part: &Census| saver.add(census, part, &mut on_news);
            control.part(translate, |control| census.count_in_rounds(*seed, gap, options, control, add))
        });
        self.save().and(counted)
    }

    /// Adds soups that were counted elsewhere, as [`run`](Self::run) adds its own. It saves only if that is due.
    #[doc(hidden)]
    pub fn add(&mut self, part: &Census, mut on_news: impl FnMut(&str)) -> Result<()> {
        self.saver.add(&mut self.census, part, &mut on_news)
    }

    /// Lets another search have the file, for a caller that cannot choose when this one is dropped.
    #[doc(hidden)]
    pub fn unlock(&mut self) {
        self.lock = None;
    }

    /// Saves now, if there is a file.
    pub fn save(&mut self) -> Result<()> {
        self.saver.save(&self.census)
    }
}
