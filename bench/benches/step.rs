//! The dense engine against the core's ceiling, and the in-place function against a plain loop.
//! Every rate is in cells a second.

use criterion::{Criterion, Throughput};
use rpent::{Edges, Engine, Options, Rect, Soup, Universe, grid};
use rpent_bench::{ceiling, step_cell_by_cell};

fn main() -> rpent::Result<()> {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("step");
    group.throughput(Throughput::Elements(ceiling(512)));
    group.bench_function("ceiling", |bencher| bencher.iter(|| ceiling(512)));

    let torus = Soup::new(1).size(2048, 2048).board()?.with_edges(Edges::Wrap)?;
    let mut universe = Universe::with_options(&torus, Options::new().engine(Engine::Dense).threads(1))?;
    group.throughput(Throughput::Elements(2048 * 2048 * 1024));
    group.bench_function("dense 2048x2048 torus", |bencher| bencher.iter(|| universe.advance(1024)));

    let mut soup = vec![0u8; 1000 * 1000];
    Universe::from_pattern(&Soup::new(1).size(1000, 1000).board()?).copy_to(Rect::new(0, 0, 1000, 1000), &mut soup)?;
    let mut plain = soup.clone();
    group.throughput(Throughput::Elements(1000 * 1000));
    group.bench_function("in place 1000x1000", |bencher| {
        bencher.iter(|| grid::step_flat_in_place(&mut soup, 1000, Edges::Dead))
    });
    group.bench_function("cell by cell 1000x1000", |bencher| bencher.iter(|| step_cell_by_cell(&mut plain, 1000)));
    group.finish();
    criterion.final_summary();
    Ok(())
}
