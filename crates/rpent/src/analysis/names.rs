//! What the field calls the commonest and the best-known objects of Conway's Life.

/// Canonical apgcodes, with their names.
#[rustfmt::skip]
const NAMES: &[(&str, &str)] = &[
    ("xs4_33", "block"),
    ("xs4_252", "tub"),
    ("xs5_253", "boat"),
    ("xs6_696", "beehive"),
    ("xs6_356", "ship"),
    ("xs6_25a4", "barge"),
    ("xs6_39c", "aircraft carrier"),
    ("xs6_bd", "snake"),
    ("xs7_2596", "loaf"),
    ("xs7_25ac", "long boat"),
    ("xs7_178c", "eater 1"),
    ("xs7_3lo", "long snake"),
    ("xs8_6996", "pond"),
    ("xs8_69ic", "mango"),
    ("xs8_25ak8", "long barge"),
    ("xs8_35ac", "long ship"),
    ("xs8_3pm", "shillelagh"),
    ("xs8_178k8", "tub with tail"),
    ("xs8_312ko", "canoe"),
    ("xs8_32qk", "hook with tail"),
    ("xs9_31ego", "integral sign"),
    ("xs9_4aar", "hat"),
    ("xs9_178ko", "trans-boat with tail"),
    ("xs9_178kc", "cis-boat with tail"),
    ("xs9_25ako", "very long boat"),
    ("xs10_g8o652z01", "boat-tie"),
    ("xs10_35ako", "very long ship"),
    ("xs10_32qr", "block on table"),
    ("xs10_3542ac", "long integral"),
    ("xs10_69ar", "loop"),
    ("xs10_178kk8", "beehive with tail"),
    ("xs11_g8o652z11", "boat tie ship"),
    ("xs11_g0s453z11", "elevener"),
    ("xs12_g8o653z11", "ship-tie"),
    ("xs12_raar", "table on table"),
    ("xs14_g88m952z121", "half-bakery"),
    ("xs14_69bqic", "paperclip"),
    ("xs14_g88b96z123", "big S"),
    ("xs14_6970796", "cis-mirrored bun"),
    ("xs14_j1u066z11", "block on dock"),
    ("xs14_69bo8a6", "fourteener"),
    ("xs14_39e0e93", "bookends"),
    ("xs15_354cgc453", "moose antlers"),
    ("xs16_g88m996z1221", "bipond"),
    ("xs16_69egmiczx1", "scorpion"),
    ("xs16_j1u0696z11", "beehive on dock"),
    ("xs17_2ege1ege2", "twin hat"),
    ("xs18_rhe0ehr", "dead spark coil"),
    ("xp2_7", "blinker"),
    ("xp2_7e", "toad"),
    ("xp2_318c", "beacon"),
    ("xp2_2a54", "clock"),
    ("xp2_31ago", "bipole"),
    ("xp2_g0k053z11", "tripole"),
    ("xp2_0g0k053z32", "quadpole"),
    ("xp2_rhewehr", "spark coil"),
    ("xp2_882030kgz010602", "phoenix 1"),
    ("xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"),
    ("xp3_695qc8zx33", "jam"),
    ("xp3_4hh186z07", "caterer"),
    ("xp3_s471174sz11744711", "cross"),
    ("xp4_37bkic", "mold"),
    ("xp4_ssj3744zw3", "mazing"),
    ("xp4_gg0g88bbgz11078c9a7066zy033", "pinwheel"),
    ("xp4_hv4a4vh", "monogram"),
    ("xp5_idiidiz01w1", "octagon 2"),
    ("xp5_3pmwmp3zx11", "fumarole"),
    ("xp6_ccb7w66z066", "unix"),
    ("xp6_g80e55e08gz120ekke021", "A for all"),
    ("xp8_gk2gb3z11", "figure eight"),
    ("xp8_4b23021eaz57840c4d2", "Kok's galaxy"),
    ("xp8_g3jgz1ut", "blocker"),
    ("xp14_j9d0d9j", "tumbler"),
    ("xp15_4r4z4r4", "pentadecathlon"),
    ("xp16_om999e0e999mozx8kc0ck8", "Rich's p16"),
    ("xp30_w33z8kqrqk8zzzw33", "queen bee shuttle"),
    ("xp30_w33z8kqrqk8zzzx33", "queen bee shuttle"),
    ("xp46_033y133zzzckgsxsgkczz0cc", "twin bees shuttle"),
    ("xq3_mhqkzarahh0heezdhb5", "dart"),
    ("xq3_3u0228mc53bgzof0882d6koq1", "turtle"),
    ("xq3_07gg2u3t0t3u2gg7zcinjq9630369qjniczw1y71", "brain"),
    ("xq4_153", "glider"),
    ("xq4_6frc", "lightweight spaceship"),
    ("xq4_27dee6", "middleweight spaceship"),
    ("xq4_27deee6", "heavyweight spaceship"),
    ("xq4_027deee6z4eqscc6", "sidecar"),
    ("xq4_go217z1b6koox84szy323", "crab"),
    ("xq4_3518ow8c4624zwgc2e0kt288zw33", "Canada goose"),
    ("xq4_0oorxroozdjio404oijd", "x66"),
    ("xq4_y1e3a1zg8w80e705d4q2cz111d8b", "Orion"),
    ("xq4_go217z1rmkg4szon7z21", "B29"),
    ("xq5_ug1hmgc865da808ad568cgmh1guz124w6yb6w421", "spider"),
    ("xq6_yyocxukcy6gocs20h0a38bac2qq73uszyjo4w8y0e4mo0vu0o606s6444u08clav0h03g440qq1333333x11zy9ecec2ik03\
      2i210sw3f0hy011w70401011033547442zy0emj896he1e1kif6q2gc50ew9qb30dzgo403gg066m32w11z34407q441n6zy311", "Sir Robin"),
    ("xq7_3nw17862z6952", "loafer"),
    ("xq7_7dfxg88gxfd7zw123u2222u321", "weekender"),
    ("xq10_o5995ozes88sezw33", "copperhead"),
    ("xq10_ss1w1ssz0gommogz0r1gg1rzw5445", "fireship"),
    ("xq12_fh1i0i1hfzw8sms8zxfjf", "Schick engine"),
    ("xq16_gcbgzvgg826frc", "Coe ship"),
];

/// The common name of an object in Conway's Life, from its canonical apgcode.
///
/// ```
/// assert_eq!(rpent::common_name("xq4_153"), Some("glider"));
/// ```
pub fn common_name(apgcode: &str) -> Option<&'static str> {
    NAMES.iter().find(|&&(code, _)| code == apgcode).map(|&(_, name)| name)
}

/// Each apgcode that has a name, and the name.
pub fn named_objects() -> impl Iterator<Item = (&'static str, &'static str)> {
    NAMES.iter().copied()
}

#[test]
fn every_name_is_under_a_canonical_code() {
    for (code, name) in NAMES {
        let identity = code.parse::<crate::pattern::Pattern>().unwrap().identify().unwrap();
        assert!(identity.to_json().contains(&format!(r#""apgcode":"{code}","name":"{name}""#)), "{identity:?}");
    }
}
