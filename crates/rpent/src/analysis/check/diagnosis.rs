//! Makes each classic mistake on purpose, to see whether it gives the answer.

use std::collections::BTreeMap;

use super::mistakes::Mistake;
use crate::control::Control;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::rule::{Counts, Neighbourhood, Transition};
use crate::topology::{Edges, Topology};

/// Mistakes are made a cell at a time, so they are looked for only up to this many cells times generations.
pub const MOST_UPDATES: u64 = 1 << 24;
/// A generation of a smaller board costs as much as one of this many cells.
pub const LEAST_AREA: u64 = 64;
/// The rarer mistakes take more trials, and so are looked for only up to this.
const MOST_UPDATES_FOR_RARER: u64 = 1 << 20;
const MOST_NEIGHBOURS: u32 = 8;

/// A rectangle of cells, a byte each.
#[derive(Clone, PartialEq)]
struct Sheet {
    rect: Rect,
    cells: Vec<bool>,
}

impl Sheet {
    /// `None` if live cells lie outside `rect`.
    fn of(pattern: &Pattern, rect: Rect) -> Result<Option<Self>> {
        let mut sheet = Self { rect, cells: vec![false; (rect.width * rect.height) as usize] };
        let mut population = 0u64;
        pattern.cells.live.scan(rect, &mut |patch| {
            for cell in patch.cells_in(rect) {
                let index = sheet.index(cell).expect("it is in the rectangle");
                sheet.cells[index] = true;
                population += 1;
            }
            Ok(())
        })?;
        Ok((pattern.population() == population.into()).then_some(sheet))
    }

    fn index(&self, (x, y): Point) -> Option<usize> {
        let Rect { x: left, y: top, width, .. } = self.rect;
        let is_inside = self.rect.columns().contains(&x) && self.rect.rows().contains(&y);
        is_inside.then(|| ((y - top) * width as i64 + x - left) as usize)
    }

    fn wrapped(&self, (x, y): Point) -> Point {
        let Rect { x: left, y: top, width, height } = self.rect;
        (left + (x - left).rem_euclid(width as i64), top + (y - top).rem_euclid(height as i64))
    }
}

/// What a cell sees of a neighbour that has already been decided.
#[derive(Clone, Copy)]
enum Sight {
    Past,
    Future,
    /// Markers were written, but the count takes only a 1 to be alive.
    Survivors,
}

/// One way to get a step wrong. What it does not name, it does rightly.
#[derive(Clone, Copy)]
struct Method {
    mistake: Mistake,
    sight: Sight,
    is_by_columns: bool,
    /// The first row and column are not counted, or the last.
    skips_first: bool,
    skips_last: bool,
    /// What it takes the rule to be.
    counts: Option<Counts>,
}

impl Method {
    fn of(mistake: Mistake) -> Self {
        Self { mistake, sight: Sight::Past, is_by_columns: false, skips_first: false, skips_last: false, counts: None }
    }
}

fn common_methods(counts: Option<Counts>) -> Vec<Method> {
    let mut methods = Vec::new();
    for sight in [Sight::Future, Sight::Survivors] {
        let by_rows = Method { sight, ..Method::of(Mistake::UpdatedInPlace) };
        methods.extend([by_rows, Method { is_by_columns: true, ..by_rows }]);
    }
    if counts.is_some() {
        methods.push(Method { counts, ..Method::of(Mistake::CountedItself) });
    }
    methods.extend([Mistake::WrappedEdges, Mistake::DeadEdges, Mistake::NegativeIndex].map(Method::of));
    methods
}

fn rarer_methods(counts: Option<Counts>) -> Vec<Method> {
    let off_by_one = Method::of(Mistake::OffByOne);
    let mut methods = vec![
        Method { skips_first: true, ..off_by_one },
        Method { skips_last: true, ..off_by_one },
        Method { skips_first: true, skips_last: true, ..off_by_one },
        Method::of(Mistake::FourNeighbours),
    ];
    let wrong_rules = counts.into_iter().flat_map(nearby_rules);
    methods.extend(wrong_rules.map(|counts| Method { counts: Some(counts), ..Method::of(Mistake::WrongRule) }));
    methods
}

/// Those with one number more or less, or with every number of births or of survivals off by one.
fn nearby_rules(rule: Counts) -> impl Iterator<Item = Counts> {
    let nearby = |set: u16| (0..=MOST_NEIGHBOURS).map(move |count| set ^ 1 << count).chain([set << 1, set >> 1]);
    let births = nearby(rule.birth).map(move |birth| Counts { birth, ..rule });
    births.chain(nearby(rule.survival).map(move |survival| Counts { survival, ..rule }))
}

/// Steps a sheet by one faulty method.
struct FaultyStepper<'a> {
    method: Method,
    transition: Transition,
    topology: &'a Topology,
}

impl FaultyStepper<'_> {
    /// The cell that is read for a neighbour at this place.
    fn neighbour(&self, sheet: &Sheet, at: Point) -> Option<usize> {
        sheet.index(at).or_else(|| match self.method.mistake {
            Mistake::DeadEdges => None,
            Mistake::NegativeIndex if at.0 >= sheet.rect.columns().end || at.1 >= sheet.rect.rows().end => None,
            Mistake::NegativeIndex | Mistake::WrappedEdges => sheet.index(sheet.wrapped(at)),
            _ => sheet.index(self.topology.resolve(at.0, at.1)?),
        })
    }

    /// Whether `cell` fails to count its neighbour at (`x`, `y`).
    fn overlooks(&self, rect: Rect, cell: Point, (x, y): Point) -> bool {
        let is_diagonal = x != cell.0 && y != cell.1;
        let is_first = x == rect.x || y == rect.y;
        let is_last = x + 1 == rect.columns().end || y + 1 == rect.rows().end;
        (self.method.mistake == Mistake::FourNeighbours && is_diagonal)
            || (self.method.skips_first && is_first)
            || (self.method.skips_last && is_last)
    }

    fn step(&self, old: &Sheet, control: &mut Control) -> Result<Sheet> {
        let mut new = old.clone();
        let Method { mistake, sight, is_by_columns, counts, .. } = self.method;
        let lines = if is_by_columns { old.rect.columns() } else { old.rect.rows() };
        let along = if is_by_columns { old.rect.rows() } else { old.rect.columns() };
        for line in lines {
            control.poll()?;
            for cell in along.clone().map(|at| if is_by_columns { (line, at) } else { (at, line) }) {
                let is_alive = |index: usize| match sight {
                    Sight::Past => old.cells[index],
                    Sight::Future => new.cells[index],
                    Sight::Survivors => old.cells[index] && new.cells[index],
                };
                let is_seen = |at: Point| at == cell || !self.overlooks(old.rect, cell, at);
                let square =
                    Neighbourhood::around(cell, |at| is_seen(at) && self.neighbour(old, at).is_some_and(is_alive));
                let left_out = u32::from(square.has_centre() && mistake != Mistake::CountedItself);
                new.cells[old.index(cell).expect("it is on the sheet")] = match counts {
                    Some(counts) => counts.next(square.has_centre(), square.count() - left_out),
                    None => self.transition.next(square, false),
                };
            }
        }
        Ok(new)
    }
}

/// The mistakes that would each turn `before` into `answer`, in an array that covers `rect`. The rarer ones often fit a
/// small board by chance, so they are named only if no other does.
pub fn mistakes(
    [before, expected]: [&Pattern; 2],
    answer: &Pattern,
    rect: Rect,
    generations: u64,
    control: &mut Control,
) -> Result<Vec<Mistake>> {
    let Some(start) = Sheet::of(before, rect)? else { return Ok(Vec::new()) };
    let Some(end) = Sheet::of(answer, rect)? else { return Ok(Vec::new()) };
    let transition = before.rule().on_a_board()?;
    let mut that_fit = |methods: Vec<Method>| -> Result<Vec<Mistake>> {
        let mut found = Vec::new();
        for method in methods {
            let stepper = FaultyStepper { method, transition, topology: before.setting.topology() };
            if is_worth_trying(method.mistake, &found, before)
                && (0..generations).try_fold(start.clone(), |sheet, _| stepper.step(&sheet, control))? == end
            {
                found.push(method.mistake);
            }
        }
        Ok(found)
    };
    let counts = before.rule().counts();
    let mut found = that_fit(common_methods(counts))?;
    let updates = (rect.width * rect.height).max(LEAST_AREA) * generations;
    if found.is_empty() && start != end && updates <= MOST_UPDATES_FOR_RARER {
        found = that_fit(rarer_methods(counts))?;
        if Sheet::of(expected, rect)?.is_some_and(|expected| has_shared_rows(&expected, &end)) {
            found.push(Mistake::SharedRows);
        }
    }
    Ok(found)
}

fn is_worth_trying(mistake: Mistake, found: &[Mistake], before: &Pattern) -> bool {
    match mistake {
        // The whole of a torus wraps, so to wrap half of it is no mistake of this kind. Nor is it the likely one
        // if the answer would be the same with every edge dead, or every edge wrapped.
        Mistake::NegativeIndex => {
            before.edges() != Some(Edges::Wrap)
                && !found.iter().any(|found| matches!(found, Mistake::DeadEdges | Mistake::WrappedEdges))
        }
        _ => !found.contains(&mistake),
    }
}

/// One list ends as the last row if every cell is written to it, and as all rows together if only live ones are.
fn has_shared_rows(expected: &Sheet, answer: &Sheet) -> bool {
    let width = expected.rect.width as usize;
    let rows = || expected.cells.chunks(width);
    let together: Vec<bool> = (0..width).map(|x| rows().any(|row| row[x])).collect();
    let is_every_row = |shared: &[bool]| shared.contains(&true) && answer.cells.chunks(width).all(|row| row == shared);
    is_every_row(&together) || rows().next_back().is_some_and(is_every_row)
}

/// Whether an answer has one value for each thing that the step from `last` to `next` does to a cell, and each value
/// tells whether the cell lives.
pub fn is_marked_step([last, next]: [&Pattern; 2], answer: &Pattern, rect: Rect) -> Result<bool> {
    let Some(last) = Sheet::of(last, rect)? else { return Ok(false) };
    let Some(next) = Sheet::of(next, rect)? else { return Ok(false) };
    let Some(plain) = Sheet::of(answer, rect)? else { return Ok(false) };
    let mut values: Vec<i64> = plain.cells.iter().map(|&alive| alive.into()).collect();
    for marker in answer.markers.iter() {
        let Some(index) = plain.index(marker.cell) else { return Ok(false) };
        values[index] = marker.value;
    }
    // Nobody marks a cell that stays dead.
    let mut marks = BTreeMap::from([((false, false), 0)]);
    let mut meanings = BTreeMap::from([(0, false)]);
    Ok(last.cells.into_iter().zip(next.cells).zip(values).all(|((lived, lives), value)| {
        *marks.entry((lived, lives)).or_insert(value) == value && *meanings.entry(value).or_insert(lives) == lives
    }))
}
