//! Catagolue's soups, censuses of what grows, and censuses in files.

use std::collections::BTreeMap;

use rpent::{Census, Control, Identity, Options, Rule, Search, SearchPlan, Seed, Soup, Symmetry};

use crate::support::cells;

fn named(seed: &str) -> Soup {
    Soup::from_seed(seed.parse().unwrap())
}

fn census_of(soup: Soup, rule: &str, soups: std::ops::Range<u64>) -> Census {
    let mut census = Census::of(soup, &rule.parse().unwrap()).unwrap();
    census.count(soups).unwrap();
    census
}

fn counts(census: &Census) -> BTreeMap<String, u64> {
    census.objects().into_iter().map(|object| (object.apgcode.to_owned(), object.count)).collect()
}

/// The cells are lifelib's. The Python tests compare every symmetry with it.
#[test]
fn a_name_is_a_seed_and_an_index() {
    let first_row: Vec<i64> =
        cells(&named("k_a0").pattern().unwrap()).into_iter().filter(|cell| cell.1 == 0).map(|cell| cell.0).collect();
    assert_eq!(first_row, [0, 3, 7, 9, 10, 12, 15]);
    for soup in [named("k_a"), named("k_a").index(0)] {
        assert_eq!(soup.pattern().unwrap(), named("k_a0").pattern().unwrap());
    }
    assert_eq!(named("k_a1").index(2).pattern().unwrap(), named("k_a").index(12).pattern().unwrap());
}

#[test]
fn what_is_no_seed_or_no_catagolue_soup_is_refused() {
    for text in [
        "",
        "-1",
        "1.5",
        "1e30",
        "18446744073709551616",
        "k abc",
        "k_é",
        "-k",
        "k:1",
        "C1/k_abc1",
        "12e4567",
        &"k".repeat(65),
    ] {
        assert!(text.parse::<Seed>().unwrap_err().message().contains("is not a seed"), "{text}");
    }
    assert!(named("k").symmetry(Symmetry::C4).pattern().unwrap_err().message().ends_with("C4_1, C4_4"));
    assert!(named("k").size(8, 8).pattern().is_err() && named("k").density(0.4).pattern().is_err());
    assert!(Soup::new(1).size(8, 9).symmetry(Symmetry::D2X).pattern().is_err());
    assert!(Census::of(Soup::new(1).size(2049, 2049).symmetry(Symmetry::D8_4), &Rule::life()).is_err());
}

#[test]
fn a_wide_soup_is_copied_round_its_centre() {
    let live = cells(&Soup::new(1).size(70, 5).symmetry(Symmetry::D4Plus2).pattern().unwrap());
    assert!(live.len() > 500);
    assert!(live.iter().all(|&(x, y)| live.contains(&(139 - x, y)) && live.contains(&(x, 8 - y))));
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
        let mut census = Census::of(named("k_a").symmetry(Symmetry::C2_4), &rule).unwrap();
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
    let parts = [named("k_a"), Soup::new(7), named("k.b")].map(|soup| census_of(soup, "Life", 0..20));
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

    let refusal = all.merge(&census_of(named("k_a1"), "Life", 9..11)).unwrap_err();
    assert!(refusal.message().starts_with("soup k_a19 would be counted twice"), "{refusal}");
    assert!(all.merge(&census_of(Soup::new(8).density(0.4), "Life", 0..1)).is_err());
    assert!(census_of(named("k_a1"), "Life", 9..11).merge(&all).is_err());
    all.merge(&census_of(Soup::new(1), "Life", 0..0)).unwrap();
    assert_eq!(all, merged([0, 1, 2]));
    all.merge(&census_of(named("k_a1"), "Life", 10..12)).unwrap();
    all.merge(&census_of(named("k_a0"), "Life", 0..2)).unwrap();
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

#[test]
fn a_page_has_a_picture_in_each_row_and_keeps_text_as_text() {
    let counted = census_of(named("<b>k"), "Life", 0..20);
    let census = Census::from_json(&counted.to_json().replace("xs4_33", "<script>")).unwrap();
    let mut page = Vec::new();
    census.report().write_html(&mut page, &mut Control::new()).unwrap();
    let page = String::from_utf8(page).unwrap();
    assert_eq!(page.matches("<svg").count(), census.objects().len() + census.longest_lived().len());
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("<b>"));
}

fn news_of(plan: &SearchPlan, soups: std::ops::Range<u64>) -> (Census, Vec<String>) {
    let mut search = Search::start(plan.clone(), 1).unwrap();
    let mut news = Vec::new();
    search.run(soups, Options::new(), &mut Control::new(), |line| news.push(line.to_owned())).unwrap();
    (search.census().clone(), news)
}

#[test]
fn a_search_fills_the_gaps_in_its_file_and_tells_each_find_once() {
    let folder = tempfile::tempdir().unwrap();
    let mut plan = SearchPlan::default();
    plan.file = Some(folder.path().join("census.json.gz"));
    plan.rule = Some("B368/S245".parse().unwrap());
    assert_eq!(news_of(&plan, 60..70).1, ["found in soup 64: period-170 puffer, moving at 13c/170 orthogonal"]);
    plan.rule = None;
    let (census, news) = news_of(&plan, 0..110);
    assert_eq!((&census, news), (&census_of(Soup::new(1), "B368/S245", 0..110), vec![]));

    let path = plan.file.clone().unwrap();
    assert!(census_of(Soup::new(1), "B368/S245", 0..109).save(&path).is_err());
    plan.rule = Some(Rule::life());
    assert!(Search::start(plan, 1).is_err());
    assert_eq!(Census::load(path).unwrap(), census);
}

#[test]
fn an_explosive_rule_is_noticed() {
    let mut plan = SearchPlan::default();
    plan.rule = Some("Seeds".parse().unwrap());
    let (_, news) = news_of(&plan, 0..4);
    assert!(matches!(&news[..], [note] if note.contains("B2/S looks explosive")), "{news:?}");
}
