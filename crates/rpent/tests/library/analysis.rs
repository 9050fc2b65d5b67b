//! What `identify` and the `Watcher` make of a pattern.

use rpent::{Control, Identity, Options, Pattern, Rule, Universe, Watcher, common_name};

use crate::support::{after, parse};

fn identify(source: &str) -> Identity {
    Pattern::load(source).unwrap().identify().unwrap()
}

fn headline(source: &str) -> String {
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
        let found = headline(name).replace("oscillator of period ", "period-");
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
            let mut universe = Universe::from_pattern(&Pattern::load(source).unwrap());
            let mut watcher = Watcher::new();
            let lifespan = identify(source).lifespan().unwrap();
            while !watcher.has_settled(&universe).unwrap() {
                universe.advance(step).unwrap();
                assert!(*universe.generation() < (3 * lifespan + 1000).into(), "{source}");
            }
            assert!(*universe.generation() >= lifespan.into(), "{source}");
        }
    }
}

/// Looking at every pair would take minutes.
#[test]
fn long_rows_of_objects_are_identified() {
    let blocks = "2o3b".repeat(200_000);
    let Identity::Settles { lifespan: 1, census, .. } = parse(&format!("o9${blocks}${blocks}!")).identify().unwrap()
    else {
        panic!()
    };
    assert_eq!(census["xs4_33"], 200_000);

    let row = |cells: &str| cells.repeat(50_000);
    let fleet = format!("o9${}${}9${}${}${}!", row("2o6b"), row("2o6b"), row("bo6b"), row("2bo5b"), row("3o5b"));
    let Identity::Settles { lifespan: 1, census, .. } = parse(&fleet).identify().unwrap() else { panic!() };
    assert_eq!((census["xs4_33"], census["xq4_153"]), (50_000, 50_000));
}
