//! Counting soups, and merging, storing and showing the counts.

use std::collections::BTreeMap;

use rpent::{Census, Control, Identity, Options, Rule, Soup, Symmetry};

use crate::support::{census_of, named_soup};

fn counts(census: &Census) -> BTreeMap<String, u64> {
    census.objects().into_iter().map(|object| (object.apgcode.to_owned(), object.count)).collect()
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
        let mut expected = BTreeMap::new();
        for index in 0..100 {
            let soup = Soup::new(4).index(index).pattern_with(&rule, &mut Control::new()).unwrap();
            if let Identity::Settles { census, .. } = soup.identify().unwrap() {
                census.into_iter().for_each(|(code, count)| *expected.entry(code).or_default() += count);
            }
        }
        let mut census = Census::new(4, &rule, Symmetry::C1).unwrap();
        census.count(0..100).unwrap();
        assert!(expected.len() > 5);
        assert_eq!(expected, counts(&census), "{rule}");
    }
}

#[test]
fn a_census_of_another_size_is_the_sum_of_its_soups() {
    let soup = Soup::new(4).size(70, 9).density(0.3).symmetry(Symmetry::C2_1);
    let mut expected = BTreeMap::new();
    for index in 0..10 {
        let Identity::Settles { census, .. } = soup.index(index).pattern().unwrap().identify().unwrap() else {
            panic!()
        };
        census.into_iter().for_each(|(code, count)| *expected.entry(code).or_default() += count);
    }
    let census = census_of(soup, "Life", 0..10);
    assert_eq!(counts(&census), expected);
    assert_eq!(Census::from_json(&census.to_json()).unwrap(), census);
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

/// The rule's common puffer has period 170, and its glider moves at c/7.
#[test]
fn a_soup_that_grows_is_counted_by_kind_and_period() {
    let census = census_of(Soup::new(1), "B368/S245", 0..110);
    let [puffers] = census.growing()[..] else { panic!() };
    assert_eq!((puffers.grower.period, puffers.count, puffers.soup), (170, 3, Soup::new(1).index(64)));
    assert_eq!(census.unsettled(), 0);
    assert_eq!(census.speeds()["xq7_137"], "c/7 diagonal");
    assert_eq!(Census::from_json(&census.to_json()).unwrap(), census);
}

#[test]
fn a_symmetric_soup_sends_puffers_both_ways_on_any_number_of_threads() {
    let rule: Rule = "B368/S245".parse().unwrap();
    let [one, three] = [1, 3].map(|threads| {
        let mut census = Census::of(named_soup("k_a").symmetry(Symmetry::C2_4), &rule).unwrap();
        census.count_with(0..400, Options::new().threads(threads), &mut Control::new()).unwrap();
        census
    });
    assert_eq!(one, three);
    let puffers = one.growing()[0];
    let soup = puffers.soup.pattern_with(&rule, &mut Control::new()).unwrap();
    let Identity::Sources(sources) = soup.identify().unwrap() else { panic!() };
    assert_eq!(
        sources.iter().map(|source| source.displacement.0 + source.displacement.1).collect::<Vec<_>>(),
        [-13, 13]
    );
    assert_eq!(puffers.count % 2, 0);
}

#[test]
fn seeds_merge_in_any_order_and_no_soup_is_counted_twice() {
    let parts = [named_soup("k_a"), Soup::new(7), named_soup("k.b")].map(|soup| census_of(soup, "Life", 0..20));
    let merged = |order: [usize; 3]| {
        let mut all = parts[order[0]].clone();
        order[1..].iter().for_each(|&i| all.merge(&parts[i]).unwrap());
        all
    };
    let mut all = merged([0, 1, 2]);
    assert_eq!(all.to_json(), merged([2, 1, 0]).to_json());
    assert_eq!(Census::from_json(&all.to_json()).unwrap(), all);
    assert_eq!(counts(&all)["xs4_33"], parts.iter().map(|part| counts(part)["xs4_33"]).sum::<u64>());
    for object in all.objects().iter().rev().take(3) {
        let Identity::Settles { census, .. } = object.soup.pattern().unwrap().identify().unwrap() else { panic!() };
        assert!(census.contains_key(object.apgcode));
    }

    let refusal = all.merge(&census_of(named_soup("k_a1"), "Life", 9..11)).unwrap_err();
    assert!(refusal.message().starts_with("soup k_a19 would be counted twice"), "{refusal}");
    assert!(all.merge(&census_of(Soup::new(8).density(0.4), "Life", 0..1)).is_err());
    assert!(census_of(named_soup("k_a1"), "Life", 9..11).merge(&all).is_err());
    all.merge(&census_of(Soup::new(1), "Life", 0..0)).unwrap();
    assert_eq!(all, merged([0, 1, 2]));
    all.merge(&census_of(named_soup("k_a1"), "Life", 10..12)).unwrap();
    all.merge(&census_of(named_soup("k_a0"), "Life", 0..2)).unwrap();
}

#[test]
fn a_stored_census_of_version_1_opens() {
    let stored = r#"{"soups":2,"unsettled":1,"census":{"xs4_33":3},"version":1,"seed":"18446744073709551615","rule":"B3/S23","symmetry":"C1","ranges":[["5","7"]],"samples":{"xs4_33":"5"},"longest":[{"index":"5","lifespan":"90"}],"unsettled_soups":["6"]}"#;
    assert_eq!(Census::from_json(stored).unwrap().to_json(), stored);
}

#[test]
fn a_stored_census_of_version_2_opens() {
    let stored = r#"{"soups":3,"unsettled":1,"census":{"xs4_33":3},"version":2,"seed":"5","rule":"B3/S23","symmetry":"D8_1","ranges":[["5","7"]],"samples":{"xs4_33":"9:0"},"longest":[{"index":"5","lifespan":"90"}],"unsettled_soups":["6"],"growing":[{"kind":"puffer","period":"288","rake":false,"displacement":["24","24"],"speed":"c/12 diagonal","count":4,"sample":"9:0"}],"other_seeds":{"9":[["0","1"]]},"size":[20,20],"density":"0.3"}"#;
    assert_eq!(Census::from_json(stored).unwrap().to_json(), stored);
    for (right, wrong) in [("\"288\"", "\"0\""), ("c/12", "c/2"), ("9:0", "9:1"), ("\"9\":", "\"k\":"), ("0.3", "NaN")]
    {
        assert!(Census::from_json(&stored.replace(right, wrong)).is_err(), "{wrong}");
    }
}

fn stored_census(soups: u64, unsettled: u64, ranges: &str) -> String {
    format!(
        r#"{{"soups":{soups},"unsettled":{unsettled},"census":{{}},"version":1,"seed":"1","rule":"B3/S23","symmetry":"C1","ranges":[{ranges}],"samples":{{}},"longest":[],"unsettled_soups":[]}}"#
    )
}

#[test]
fn a_census_that_contradicts_itself_is_refused() {
    let fault = |text: &str| Census::from_json(text).unwrap_err().to_string();
    assert!(fault(&stored_census(5, 999, r#"["0","5"]"#)).contains("999 of its 5 soups"));
    assert!(fault(&stored_census(0, 0, r#"["5","0"]"#)).contains("backwards"));
    assert!(fault(&stored_census(5, 1, r#"["0","5"]"#)).contains("unsettled"));
    let mut census = Census::new(1, &Rule::life(), Symmetry::C1).unwrap();
    census.count(0..5).unwrap();
    assert!(fault(&census.to_json().replace(r#"["0","5"]"#, r#"["10","15"]"#)).contains("not in its ranges"));
}

/// With a quadratic merge this would take hours.
#[test]
fn censuses_of_many_ranges_merge() {
    const COUNT: u64 = 400_000;
    let every_second = |first: u64| {
        let ranges: Vec<_> =
            (0..COUNT).rev().map(|i| format!(r#"["{}","{}"]"#, 2 * i + first, 2 * i + first + 1)).collect();
        Census::from_json(&stored_census(COUNT, 0, &ranges.join(","))).unwrap()
    };
    let mut census = every_second(0);
    assert!(census.clone().merge(&every_second(2)).is_err());
    census.merge(&every_second(1)).unwrap();
    assert_eq!(census.to_json(), stored_census(2 * COUNT, 0, r#"["0","800000"]"#));
}

#[test]
fn a_page_has_a_picture_in_each_row_and_keeps_text_as_text() {
    let counted = census_of(named_soup("<b>k"), "Life", 0..20);
    let census = Census::from_json(&counted.to_json().replace("xs4_33", "<script>")).unwrap();
    let mut page = Vec::new();
    census.report().write_html(&mut page, &mut Control::new()).unwrap();
    let page = String::from_utf8(page).unwrap();
    assert_eq!(page.matches("<svg").count(), census.objects().len() + census.longest_lived().len());
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("<b>"));
}
