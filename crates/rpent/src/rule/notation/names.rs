//! The rules that have a common name.

use super::{generations, long_range};
use crate::rule::definition::Definition;
use crate::rule::local::{Local, VonNeumann};
use crate::rule::look::{self, Look};

/// Each name, and the rule's spelling in lower case.
const NAMES: [(&str, &str); 20] = [
    ("Life", "b3/s23"),
    ("Conway", "b3/s23"),
    ("Conway's Life", "b3/s23"),
    ("HighLife", "b36/s23"),
    ("Seeds", "b2/s"),
    ("Day & Night", "b3678/s34678"),
    ("Day and Night", "b3678/s34678"),
    ("Life without Death", "b3/s012345678"),
    ("34 Life", "b34/s34"),
    ("2x2", "b36/s125"),
    ("Anneal", "b4678/s35678"),
    ("Coral", "b3/s45678"),
    ("Diamoeba", "b35678/s5678"),
    ("DryLife", "b37/s23"),
    ("Maze", "b3/s12345"),
    ("Mazectric", "b3/s1234"),
    ("Morley", "b368/s245"),
    ("Move", "b368/s245"),
    ("Pedestrian Life", "b38/s23"),
    ("Replicator", "b1357/s1357"),
];

const VON_NEUMANN_NAMES: [(VonNeumann, [&str; 2]); 3] = [
    (VonNeumann::Jvn29, ["JvN29", "JvN-29"]),
    (VonNeumann::Nobili32, ["Nobili32", "JvN-32"]),
    (VonNeumann::Hutton32, ["Hutton32", "modJvN-32"]),
];

#[derive(Clone, Copy)]
enum Stock {
    Spelled(&'static str),
    WireWorld,
    LangtonsAnt,
}

const BOSCO: Stock = Stock::Spelled("R5,C0,M1,S34..58,B34..45,NM");
/// Golly has these as rule files, or not at all. So a file of the user's with such a name comes first.
const STOCK: [(&str, Stock); 6] = [
    ("Brian's Brain", Stock::Spelled("/2/3")),
    ("Star Wars", Stock::Spelled("345/2/4")),
    ("Bosco", BOSCO),
    ("Bosco's Rule", BOSCO),
    ("WireWorld", Stock::WireWorld),
    ("Langtons-Ant", Stock::LangtonsAnt),
];

/// Case and punctuation do not matter.
fn is_same(known: &str, name: &str) -> bool {
    fn plain(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !matches!(byte, b' ' | b'-' | b'_' | b'\'')).map(|byte| byte.to_ascii_lowercase())
    }
    plain(known).eq(plain(name))
}

/// The spelling of the two-state rule with this name.
pub fn spelling_of(name: &str) -> Option<&'static str> {
    NAMES.iter().find(|(known, _)| is_same(known, name)).map(|&(_, spelling)| spelling)
}

pub fn von_neumann_rule(name: &str) -> Option<Definition> {
    let is_named = |(_, names): &&(_, [&str; 2])| names.iter().any(|known| known.eq_ignore_ascii_case(name));
    let &(rule, [name, _]) = VON_NEUMANN_NAMES.iter().find(is_named)?;
    let look = Look::of(&look::VON_NEUMANN[..rule.states().into()]);
    Some(Definition::local(name.into(), Local::VonNeumann(rule), look))
}

pub fn stock_rule(name: &str) -> Option<Definition> {
    let &(name, stock) = STOCK.iter().find(|(known, _)| is_same(known, name))?;
    match stock {
        Stock::Spelled(text) => long_range::parse(text).or_else(|| generations::parse(text))?.ok(),
        Stock::WireWorld => Some(Definition::local(
            name.into(),
            Local::WireWorld,
            Look::of(look::WIREWORLD).named(&look::WIREWORLD_NAMES),
        )),
        Stock::LangtonsAnt => Some(Definition::local(name.into(), Local::LangtonsAnt, Look::of(look::LANGTONS_ANT))),
    }
}

pub fn all_names<'a>() -> impl Iterator<Item = &'a str> {
    let von_neumann = VON_NEUMANN_NAMES.iter().map(|(_, [name, _])| *name);
    NAMES.iter().map(|(name, _)| *name).chain(STOCK.iter().map(|(name, _)| *name)).chain(von_neumann)
}
