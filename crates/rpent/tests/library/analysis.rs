use rpent::{Census, Control, Identity, Options, Pattern, Rule, Soup, Symmetry, Universe, Watcher, common_name};

use crate::support::{after, cells, parse};

fn identify(source: &str) -> Identity {
    Pattern::load(source).unwrap().identify().unwrap()
}

fn summary(source: &str) -> String {
    identify(source).describe(&Rule::life()).lines().next().unwrap().to_owned()
}

#[test]
fn the_r_pentomino_leaves_25_objects() {
    let Identity::Settles { lifespan: 1103, population: 116, census, .. } = identify("r-pentomino") else { panic!() };
    let mut named: Vec<_> = census.iter().map(|(code, &count)| (common_name(code).unwrap(), count)).collect();
    named.sort();
    assert_eq!(
        named,
        [("beehive", 4), ("blinker", 4), ("block", 8), ("boat", 1), ("glider", 6), ("loaf", 1), ("ship", 1)]
    );
}

/// The descriptions of the built-in patterns hold published periods, speeds and lifespans.
#[test]
fn every_built_in_pattern_is_what_it_is_said_to_be() {
    for (name, description) in Pattern::builtins() {
        let found = summary(name).replace("oscillator of period ", "period-");
        let claims = description.split([' ', ',']).filter(|word| {
            word.contains(|c: char| c.is_ascii_digit()) || ["still", "gun", "puffer", "dies"].contains(word)
        });
        for claim in claims {
            assert!(
                found.split([' ', ',']).any(|word| word == claim),
                "{name} is said to be {description:?}, but is {found:?}"
            );
        }
        if let Identity::StillLife(object) | Identity::Oscillator(object) | Identity::Spaceship(object) = identify(name)
        {
            assert!(object.name.is_some(), "{name} is {}", object.apgcode);
        }
    }
}

#[test]
fn published_heats_and_products() {
    let heat = |name| match identify(name) {
        Identity::Oscillator(object) | Identity::Spaceship(object) => (object.heat * 10.0).round() / 10.0,
        other => panic!("{other:?}"),
    };
    assert_eq!(["blinker", "glider", "lwss", "pulsar", "pentadecathlon"].map(heat), [4.0, 4.0, 11.0, 42.7, 22.4]);
    assert_eq!(identify("gosper-gun").to_json(), r#"{"kind":"gun","period":"30","emits":{"xq4_153":1},"growth":5.0}"#);
}

/// Gosper's puffer train leaves a pulsar, so its population repeats only every 420 generations.
#[test]
fn a_puffers_period_is_its_own_and_not_its_debris() {
    let Identity::Puffer(train) = identify("puffer-train") else { panic!() };
    assert_eq!((train.period, train.displacement), (140, (70, 0)));
}

#[test]
fn objects_are_the_smallest_parts_that_stand_alone() {
    // Each is beside a lone cell, which dies and so makes the whole a pattern that settles.
    let objects = |rle: &str| match parse(&format!("o9${rle}")).identify().unwrap() {
        Identity::Settles { lifespan: 1, census, .. } => census.values().sum::<u64>(),
        other => panic!("{other:?}"),
    };
    assert_eq!(objects("2ob2o$2ob2o!"), 2);
    assert_eq!(objects("2o$o2bo$2b2o!"), 1);
    assert_eq!(objects("2b3o2$o5bo$o5bo$o5bo2$2b3o!"), 4);
    for name in ["pulsar", "lwss", "hwss", "beacon", "pentadecathlon", "queen-bee-shuttle"] {
        for phase in 0..8 {
            let text = after(&Pattern::builtin(name).unwrap(), &phase.to_string()).to_text(rpent::Format::Rle).unwrap();
            assert_eq!(objects(text.split_once("S23\n").unwrap().1), 1, "{name} in phase {phase}");
        }
    }
}

#[test]
fn a_collision_far_ahead_is_not_overlooked() {
    let doomed = parse("bo$2bo$3o5000$5000b2o$5000b2o!");
    assert!(doomed.identify().unwrap().lifespan().unwrap() > 19_000);
    assert!(matches!(
        doomed.identify_with(Some(10_000), Options::new(), &mut Control::new()).unwrap(),
        Identity::Unknown { searched: 10_000, .. }
    ));

    // A gun whose stream will hit a block is not shown to be a gun before it does.
    let mut aimed = Universe::from_pattern(&Pattern::builtin("gosper-gun").unwrap());
    [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().for_each(|(x, y)| aimed.set(1014 + x, 1000 + y, true).unwrap());
    let early = aimed.to_pattern().unwrap().identify_with(Some(3000), Options::new(), &mut Control::new());
    assert!(matches!(early.unwrap(), Identity::Unknown { .. }));
}

#[test]
fn finite_boards_repeat_or_die() {
    assert!(matches!(
        identify("x = 3, y = 3, rule = B3/S23:T7,5\nbo$2bo$3o!"),
        Identity::Repeats { lifespan: 0, period: 140, .. }
    ));
    assert!(matches!(identify("[[1,1],[1,0]]"), Identity::Repeats { lifespan: 1, period: 1, population: 4, .. }));
    assert!(matches!(identify("[[1,1,1]]"), Identity::Dies { lifespan: 2, .. }));
}

#[test]
fn a_watcher_is_never_early() {
    for source in ["diehard", "acorn", "pentadecathlon", "x = 3, y = 3, rule = B3/S23:T30,20\nb2o$2o$bo!"] {
        for step in [1, 7] {
            let (mut universe, mut watcher) = (Universe::from_pattern(&Pattern::load(source).unwrap()), Watcher::new());
            let lifespan = identify(source).lifespan().unwrap();
            while !watcher.has_settled(&universe).unwrap() {
                universe.advance(step).unwrap();
                assert!(*universe.generation() < (3 * lifespan + 1000).into(), "{source}");
            }
            assert!(*universe.generation() >= lifespan.into(), "{source}");
        }
    }
}

/// Users keep seeds. The expected cells come from the published generators, written out in Python.
#[test]
fn a_seed_gives_the_same_soup_for_ever() {
    let rows = Soup::new(1).index(2).size(16, 2).board().unwrap().to_text(rpent::Format::Json).unwrap();
    assert_eq!(rows.trim(), "[[1,0,1,0,1,1,1,0,1,1,1,0,1,0,1,0],[1,0,1,0,1,0,0,1,1,1,0,1,1,1,0,1]]");
}

#[test]
fn soups_have_their_density_and_symmetry() {
    for (density, expected) in [(0.0, 0..1), (0.3, 29_500..30_500), (1.0, 100_000..100_001)] {
        assert!(expected.contains(&cells(&Soup::new(1).size(1000, 100).density(density).pattern().unwrap()).len()));
    }
    type Move = fn((i64, i64)) -> (i64, i64);
    let moves: [Move; 4] = [|(x, y)| (70 - x, 70 - y), |(x, y)| (70 - y, x), |(x, y)| (70 - x, y), |(x, y)| (y, x)];
    for (name, holds) in
        [("C1", "0000"), ("C2", "1000"), ("C4", "1100"), ("D2", "0010"), ("D4", "1010"), ("D8", "1111")]
    {
        let live = cells(&Soup::new(1).size(71, 71).symmetry(name.parse().unwrap()).pattern().unwrap());
        assert_eq!(
            moves.map(|moved| if live.iter().all(|&cell| live.contains(&moved(cell))) { "1" } else { "0" }).concat(),
            holds
        );
    }
}

/// The shares are those of lifelib's census.
#[test]
fn twenty_thousand_soups_give_the_known_shares() {
    let mut census = Census::new(1, &Rule::life(), Symmetry::C1).unwrap();
    census.count(0..20_000).unwrap();
    let total: u64 = census.objects().iter().map(|object| object.count).sum();
    let known = [("xs4_33", 30.8), ("xp2_7", 28.8), ("xs6_696", 16.4), ("xq4_153", 8.8), ("xs7_2596", 4.9)];
    assert_eq!(census.soups(), 20_000);
    assert!(census.objects().len() > known.len() && census.longest_lived().len() == 10);
    for (object, (code, share)) in census.objects().iter().zip(known) {
        assert!(
            object.apgcode == code && (100.0 * object.count as f64 / total as f64 - share).abs() < 0.5,
            "{object:?} of {total}"
        );
    }
    for (index, lifespan) in census.longest_lived().into_iter().take(2) {
        assert_eq!(Soup::new(1).index(index).pattern().unwrap().identify().unwrap().lifespan(), Some(lifespan));
    }
}

/// `identify` runs one soup at a time, and takes no ship off the plane.
#[test]
fn a_census_is_the_sum_of_its_soups() {
    for rule in ["B3/S23", "B38/S238", "B3-k/S23"] {
        let rule: Rule = rule.parse().unwrap();
        let mut expected = std::collections::BTreeMap::new();
        for index in 0..100 {
            let soup = Soup::new(4).index(index).pattern_with(&rule, &mut Control::new()).unwrap();
            if let Identity::Settles { census, .. } = soup.identify().unwrap() {
                census.into_iter().for_each(|(code, count)| *expected.entry(code).or_default() += count);
            }
        }
        let mut census = Census::new(4, &rule, Symmetry::C1).unwrap();
        census.count(0..100).unwrap();
        let found = census.objects().into_iter().map(|object| (object.apgcode.to_owned(), object.count));
        assert!(expected.len() > 5);
        assert_eq!(expected, found.collect(), "{rule}");
    }
}

#[test]
fn a_census_is_the_same_on_any_number_of_threads() {
    for (rule, symmetry, soups) in
        [("Life", Symmetry::D4, 1500), ("HighLife", Symmetry::C1, 300), ("Seeds", Symmetry::C1, 3)]
    {
        let [one, three] = [1, 3].map(|threads| {
            let mut census = Census::new(2, &rule.parse().unwrap(), symmetry).unwrap();
            census.count_with(0..soups, Options::new().threads(threads), &mut Control::new()).unwrap();
            census
        });
        assert_eq!(one, three);
        assert_eq!(one.unsettled() == soups, rule == "Seeds");
        assert!(one.clone().merge(&three).is_err());
    }
}

#[test]
fn a_stored_census_of_version_1_opens() {
    let stored = r#"{"soups":2,"unsettled":1,"census":{"xs4_33":3},"version":1,"seed":"18446744073709551615","rule":"B3/S23","symmetry":"C1","ranges":[["5","7"]],"samples":{"xs4_33":"5"},"longest":[{"index":"5","lifespan":"90"}],"unsettled_soups":["6"]}"#;
    assert_eq!(Census::from_json(stored).unwrap().to_json(), stored);
}
