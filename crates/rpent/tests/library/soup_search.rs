//! A search: a census that keeps a file and tells of its finds.

use rpent::{Census, Control, Options, Rule, Soup, SoupSearch, SoupSearchPlan};

use crate::support::census_of;

fn news_of(plan: &SoupSearchPlan, soups: std::ops::Range<u64>) -> (Census, Vec<String>) {
    let mut search = SoupSearch::start(plan.clone(), 1).unwrap();
    let mut news = Vec::new();
    search.run(soups, Options::new(), &mut Control::new(), |line| news.push(line.to_owned())).unwrap();
    (search.census().clone(), news)
}

#[test]
fn a_search_fills_the_gaps_in_its_file_and_tells_each_find_once() {
    let folder = tempfile::tempdir().unwrap();
    let mut plan = SoupSearchPlan::default();
    plan.file = Some(folder.path().join("census.json.gz"));
    plan.rule = Some("B368/S245".parse().unwrap());
    assert_eq!(news_of(&plan, 60..70).1, ["found in soup 64: period-170 puffer, moving at 13c/170 orthogonal"]);
    plan.rule = None;
    let (census, news) = news_of(&plan, 0..110);
    assert_eq!((&census, news), (&census_of(Soup::new(1), "B368/S245", 0..110), vec![]));

    let path = plan.file.clone().unwrap();
    assert!(census_of(Soup::new(1), "B368/S245", 0..109).save(&path).is_err());
    plan.rule = Some(Rule::life());
    assert!(SoupSearch::start(plan, 1).is_err());
    assert_eq!(Census::load(path).unwrap(), census);
}

#[test]
fn an_explosive_rule_is_noticed() {
    let mut plan = SoupSearchPlan::default();
    plan.rule = Some("Seeds".parse().unwrap());
    let (_, news) = news_of(&plan, 0..4);
    assert!(matches!(&news[..], [note] if note.contains("B2/S looks explosive")), "{news:?}");
}

#[test]
fn a_file_has_one_search_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let mut plan = SoupSearchPlan::default();
    plan.file = Some(folder.path().join("census.json"));
    let is_refused = || SoupSearch::start(plan.clone(), 2).unwrap_err().message().contains("another search is running");
    let mut search = SoupSearch::start(plan.clone(), 1).unwrap();
    assert!(is_refused());
    search.run(0..30, Options::new(), &mut Control::new(), |_| ()).unwrap();
    assert!(is_refused());
    drop(search);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(SoupSearch::start(plan, 2).unwrap().census().soups(), 30);
}
