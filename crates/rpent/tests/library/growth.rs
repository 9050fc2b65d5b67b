//! Guns, puffers and giants.

use rpent::{Control, GrowthEstimate, Identity, Options, Pattern, Rule, Source, Universe};

use crate::support::{after, cells, parse};

const NOAHS_ARK: &str = "10bobo$9bo$10bo2bo$12b3o6$bo$obo2$o2bo$2b2o$3bo!";
/// The ten cells that Paul Callahan found to grow for ever.
const BLOCK_LAYER: &str = "6bo$4bob2o$4bobo$4bo$2bo$obo!";
const SPACE_RAKE: &str = "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$8b4o3b2ob2o$\
    11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!";

/// Runs it far on. All but a fixed number of cells must be back, shifted, after each period.
fn check_by_running(pattern: &Pattern, source: &Source) {
    const LAPS: u64 = 24;
    let (dx, dy) = source.displacement;
    let [(population_soon, lost_soon), (population_late, lost_late)] = [LAPS, 2 * LAPS].map(|laps| {
        let now = after(pattern, &(laps * source.period).to_string());
        let next = cells(&after(&now, &source.period.to_string()));
        let now = cells(&now);
        let lost = now.iter().filter(|&&(x, y)| !next.contains(&(x + dx, y + dy))).count();
        (now.len() as f64, lost)
    });
    assert_eq!(lost_soon, lost_late);
    let growth = (population_late - population_soon) / LAPS as f64;
    assert!((growth / source.growth - 1.0).abs() < 0.05);
}

fn together_with(pattern: &Pattern, others: &[(&str, i64, i64)]) -> Pattern {
    let mut universe = Universe::from_pattern(pattern);
    others.iter().for_each(|&(other, x, y)| universe.paste(&Pattern::load(other).unwrap(), x, y).unwrap());
    universe.to_pattern().unwrap()
}

/// The periods and speeds are the published ones.
#[test]
fn puffers_and_rakes_are_told_apart() {
    for (rle, summary) in [
        (NOAHS_ARK, "period-1344 puffer, moving at c/12 diagonal"),
        (BLOCK_LAYER, "period-288 puffer, moving at c/12 diagonal"),
        (SPACE_RAKE, "period-20 rake, moving at c/2 orthogonal"),
    ] {
        let identity = parse(rle).identify().unwrap();
        assert_eq!(identity.describe(&Rule::life()).lines().next(), Some(summary));
        assert!(identity.to_json().contains(&format!(r#""rake":{}"#, rle == SPACE_RAKE)));
        let Identity::Puffer(source) = identity else { panic!() };
        check_by_running(&parse(rle), &source);
    }
}

#[test]
fn ash_beside_a_gun_does_not_lengthen_its_period() {
    let gun = Pattern::builtin("gosper-gun").unwrap();
    let crowded =
        together_with(&gun, &[("figure-eight", 0, -12), ("block", 20, -6), ("xp46_033y133zzzckgsxsgkczz0cc", -200, 0)]);
    assert_eq!(crowded.identify().unwrap(), gun.identify().unwrap());
}

#[test]
fn a_gun_and_a_rake_are_two_sources() {
    let both = together_with(&parse(SPACE_RAKE), &[("gosper-gun", -300, 200)]);
    let Identity::Sources(sources) = both.identify().unwrap() else { panic!() };
    assert_eq!(
        sources.iter().map(|source| (source.period, source.is_rake)).collect::<Vec<_>>(),
        [(20, true), (30, false)]
    );
}

#[test]
fn a_rake_that_will_hit_a_block_is_only_estimated_to_grow() {
    let doomed = together_with(&parse(SPACE_RAKE), &[("block", 3000, 1)]);
    let identity = doomed.identify_with(Some(4000), Options::new(), &mut Control::new()).unwrap();
    assert!(
        matches!(identity, Identity::Unknown { growth_estimate: Some(GrowthEstimate::Linear), .. }),
        "{identity:?}"
    );
}

#[test]
fn an_explosion_is_estimated_to_be_quadratic_and_a_methuselah_is_not() {
    let estimate = |pattern: Pattern| match pattern.identify_with(Some(600), Options::new(), &mut Control::new()) {
        Ok(Identity::Unknown { growth_estimate, .. }) => growth_estimate,
        other => panic!("{other:?}"),
    };
    let acorn = Pattern::builtin("acorn").unwrap();
    assert_eq!(estimate(acorn.clone().with_rule(&"B2/S".parse().unwrap()).unwrap()), Some(GrowthEstimate::Quadratic));
    assert_eq!(estimate(Pattern::builtin("r-pentomino").unwrap()), None);
}

/// The period of a 72×2 bar under the rule 2×2 is term 18 of OEIS A160657.
#[test]
fn a_period_past_the_plain_search_is_found_by_hashing() {
    let bar = "x = 72, y = 2, rule = B36/S125\n72o$72o";
    let Identity::Oscillator(object) = parse(&format!("{bar}!")).identify().unwrap() else { panic!() };
    assert_eq!((object.period, object.is_sampled), (174_762, false));
    let with_stray_cell = parse(&format!("{bar}5$o!")).identify().unwrap();
    assert!(matches!(with_stray_cell, Identity::Repeats { lifespan: 1, period: 174_762, .. }), "{with_stray_cell:?}");
}
