//! The exact types of what release 52a2cdd exported. cargo-semver-checks sees that an item or a trait
//! has gone, but not that an argument or a result has changed its type. This file would not compile.
#![allow(clippy::type_complexity)]

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use rpent::*;

type Out = Vec<u8>;
type In = &'static [u8];
type Warnings = Result<Vec<String>>;

const _: fn() = || {
    let _: fn(&[Vec<u8>], Edges) -> Result<Vec<Vec<u8>>> = grid::step;
    let _: fn(&mut [[i8; 3]], Edges) -> Result<()> = grid::step_in_place;
    let _: fn(&[i32], usize, Edges) -> Result<Vec<i32>> = grid::step_flat;
    let _: fn(&mut [u64], usize, Edges) -> Result<()> = grid::step_flat_in_place;
    let _: fn(&str) -> Result<BigUint> = parse_count;
    let _: fn(&str) -> Option<&'static str> = common_name;
    let _: fn(PathBuf, fn(&mut dyn Write) -> Result<()>) -> Result<()> = write_file;

    let _: fn(Vec<(i64, i64)>) -> Result<Pattern> = Pattern::from_cells;
    let _: fn(Vec<Vec<u8>>) -> Result<Pattern> = Pattern::from_rows;
    let _: fn(&str) -> Result<Pattern> = Pattern::builtin;
    let _: Vec<(&'static str, &'static str)> = Pattern::builtins().collect();
    let _: fn(PathBuf) -> Result<Pattern> = Pattern::load;
    let _: fn(&Pattern) -> &Rule = Pattern::rule;
    let _: fn(&Pattern) -> &BigUint = Pattern::generation;
    let _: fn(&Pattern) -> BigUint = Pattern::population;
    let _: fn(&Pattern) -> Option<Bounds> = Pattern::bounds;
    let _: fn(&Pattern) -> bool = Pattern::is_board;
    let _: fn(&Pattern) -> Option<Rect> = Pattern::grid;
    let _: [fn(&Pattern) -> Option<&str>; 2] = [Pattern::name, Pattern::author];
    let _: [fn(&Pattern) -> &[String]; 2] = [Pattern::comments, Pattern::warnings];
    let _: fn(&Pattern) -> Format = Pattern::format;
    let _: fn(&Pattern) -> usize = Pattern::memory;
    let _: fn(Pattern) -> Pattern = Pattern::cleared;
    let _: [fn(Pattern, &str) -> Pattern; 2] = [Pattern::with_name, Pattern::with_comment];
    let _: fn(Pattern, u64) -> Result<Pattern> = Pattern::with_generation;
    let _: fn(Pattern, &Rule) -> Result<Pattern> = Pattern::with_rule;
    let _: fn(Pattern, Edges) -> Result<Pattern> = Pattern::with_edges;
    let _: fn(Pattern) -> Result<Pattern> = Pattern::without_edges;
    let _: fn(&Pattern, &BigInt, &BigInt, u32, usize, usize) -> Result<Vec<f32>> = Pattern::density;
    let _: fn(&Pattern, Format, Out) -> Warnings = Pattern::write;
    let _: fn(&Pattern, Format) -> Result<String> = Pattern::to_text;
    let _: fn(&Pattern, PathBuf) -> Warnings = Pattern::save;
    let _: fn(&Pattern, PathBuf, Format) -> Warnings = Pattern::save_as;
    let _: fn(&Pattern) -> Result<String> = Pattern::explain;
    let _: fn(&Pattern) -> Result<Identity> = Pattern::identify;
    let _: fn(&Pattern, Option<u64>, Options, &mut Control) -> Result<Identity> = Pattern::identify_with;

    let _: fn(Reader, &Rule) -> Reader = Reader::rule;
    let _: fn(Reader, Options) -> Reader = Reader::options;
    let _: fn(&Reader, In) -> Result<Pattern> = Reader::read;
    let _: fn(&Reader, In, &mut Control) -> Result<Pattern> = Reader::read_with;
    let _: fn(&Reader, &str) -> Result<Pattern> = Reader::builtin;
    let _: fn(&Reader, PathBuf) -> Result<Pattern> = Reader::load;
    let _: fn(&Reader, PathBuf, &mut Control) -> Result<Pattern> = Reader::load_with;
    let _: fn(Format, PathBuf) -> Format = Format::for_path;
    let _: fn(&Rule) -> bool = Rule::is_life;

    let _: fn(&Rule) -> Universe = Universe::new;
    let _: fn(&Pattern) -> Universe = Universe::from_pattern;
    let _: fn(&Pattern, Options) -> Result<Universe> = Universe::with_options;
    let _: fn(&Universe) -> Result<Pattern> = Universe::to_pattern;
    let _: fn(&Universe) -> &Rule = Universe::rule;
    let _: fn(&Universe) -> &BigUint = Universe::generation;
    let _: fn(&Universe) -> BigUint = Universe::population;
    let _: fn(&Universe) -> Option<Bounds> = Universe::bounds;
    let _: fn(&Universe) -> Engine = Universe::engine;
    let _: fn(&Universe, i64, i64) -> bool = Universe::get;
    let _: fn(&mut Universe, i64, i64, bool) -> Result<()> = Universe::set;
    let _: fn(&Universe, Rect) -> Result<Vec<(i64, i64)>> = |universe, rect| Ok(universe.cells(rect)?.collect());
    let _: fn(&Universe, Rect, &mut [u8]) -> Result<()> = Universe::copy_to;
    let _: fn(&mut Universe, u64) -> Result<()> = Universe::advance;
    let _: fn(&mut Universe, &BigUint) -> Result<()> = Universe::advance_by;
    let _: fn(&mut Universe, BigUint, &mut Control) -> Result<()> = Universe::advance_with;
    let _: fn(&mut Watcher, &Universe) -> Result<bool> = Watcher::has_settled;

    let _: fn(&[u8], usize, usize, &Rule, Edges) -> Result<Batch> = Batch::new;
    let _: fn(Batch, Options) -> Batch = Batch::options;
    let _: fn(&Batch) -> Vec<u64> = |batch| batch.populations().collect();
    let _: fn(&Batch, &mut [u8]) -> Result<()> = Batch::copy_to;
    let _: fn(&mut Batch, u64) -> Result<()> = Batch::advance;
    let _: fn(&mut Batch, BigUint, &mut Control) -> Result<()> = Batch::advance_with;

    let _: fn(u64) -> Soup = Soup::new;
    let _: fn(Soup, u64) -> Soup = Soup::index;
    let _: fn(Soup, u64, u64) -> Soup = Soup::size;
    let _: fn(Soup, f64) -> Soup = Soup::density;
    let _: fn(Soup, Symmetry) -> Soup = Soup::symmetry;
    let _: [fn(&Soup) -> Result<Pattern>; 2] = [Soup::pattern, Soup::board];

    let _: fn(u64, &Rule, Symmetry) -> Result<Census> = Census::new;
    let _: fn(&mut Census, Range<u64>) -> Result<()> = Census::count;
    let _: fn(&mut Census, Range<u64>, Options, &mut Control) -> Result<()> = Census::count_with;
    let _: fn(&mut Census, &Census) -> Result<()> = Census::merge;
    let _: [fn(&Census) -> u64; 3] = [Census::seed, Census::soups, Census::unsettled];
    let _: fn(&Census) -> &Rule = Census::rule;
    let _: fn(&Census) -> Symmetry = Census::symmetry;
    let _: fn(&Census) -> &[u64] = Census::unsettled_soups;
    let _: fn(&Census) -> Vec<Sighting<'_>> = Census::objects;
    let _: fn(&Census) -> Vec<(u64, u64)> = Census::longest_lived;
    let _: fn(&Census) -> String = Census::to_json;
    let _: fn(&str) -> Result<Census> = Census::from_json;
    let _: fn(Sighting<'_>) -> (&str, u64, u64) = |seen| (seen.apgcode, seen.count, seen.sample);

    let _: fn(&Identity) -> Option<u64> = Identity::lifespan;
    let _: fn(&Identity) -> String = Identity::to_json;
    let _: fn(&Identity, &Rule) -> String = Identity::describe;
    let _: fn(Object) -> ([u64; 3], (i64, i64), f64, String, Option<&'static str>) =
        |it| ([it.period, it.min_population, it.max_population], it.displacement, it.heat, it.apgcode, it.name);
    let _: fn(Source) -> (u64, (i64, i64), f64, BTreeMap<String, u64>) =
        |it| (it.period, it.displacement, it.growth, it.emits);
    let _: fn(Identity) -> Vec<u64> = |identity| match identity {
        Identity::Dies { lifespan, .. } => vec![lifespan],
        Identity::Settles { lifespan, population, census, .. } => vec![lifespan, population, census["xs4_33"]],
        Identity::Repeats { lifespan, population, period, .. } => vec![lifespan, population, period],
        Identity::Unknown { searched, .. } => vec![searched],
        _ => vec![],
    };

    let _: fn(Picture, u32, u32) -> Picture = Picture::size;
    let _: fn(Picture, u32) -> Picture = Picture::cell;
    let _: fn(Picture, bool) -> Picture = Picture::grid_lines;
    let _: fn(Picture, Bounds) -> Picture = Picture::region;
    let _: [fn(Picture, [u8; 3]) -> Picture; 2] = [Picture::live_color, Picture::dead_color];
    let _: [fn(Picture, u64) -> Picture; 2] = [Picture::frames, Picture::step];
    let _: fn(Picture, Duration) -> Picture = Picture::delay;
    let _: fn(Picture, Options) -> Picture = Picture::options;
    let _: [fn(&Picture, &Pattern, Out) -> Result<()>; 2] = [Picture::write_png, Picture::write_svg];
    let _: fn(&Picture, &Pattern, Out, &mut Control) -> Result<()> = Picture::write_gif;

    let _: fn(Options, Engine) -> Options = Options::engine;
    let _: [fn(Options, usize) -> Options; 2] = [Options::threads, Options::max_memory];
    let _: fn(Options, u32) -> Options = Options::max_vector_bits;
    let _: fn(Control<'static>, &CancelHandle) -> Control<'static> = Control::cancel_on;
    let _: fn(Control<'static>, Duration) -> Control<'static> = Control::timeout;
    let _: fn(Control<'static>, fn(&Progress)) -> Control<'static> = Control::on_progress;
    let _: fn(&CancelHandle) = CancelHandle::cancel;
    let _: fn(&CancelHandle) -> bool = CancelHandle::is_cancelled;
    let _: fn(Progress) -> (BigUint, BigUint, Engine) = |it| (it.done, it.total, it.engine);

    let _: fn(i64, i64, u64, u64) -> Bounds = Bounds::new;
    let _: [fn(&Bounds) -> &BigInt; 2] = [Bounds::x, Bounds::y];
    let _: [fn(&Bounds) -> &BigUint; 2] = [Bounds::width, Bounds::height];
    let _: fn(&Bounds) -> Result<Rect> = Bounds::to_rect;
    let _: fn(i64, i64, u64, u64) -> Rect = Rect::new;

    let _: fn(&Error) -> ErrorKind = Error::kind;
    let _: fn(&Error) -> &str = Error::message;
    let _: fn(&Error) -> Option<&Place> = Error::place;
    let _: fn(&Error) -> Option<(usize, usize)> = Error::cell;
    let _: fn(&Error) -> Option<io::ErrorKind> = Error::io_kind;
    let _: fn(Place) -> (u64, u64, String, usize) = |it| (it.line, it.column, it.excerpt, it.offset);
};
