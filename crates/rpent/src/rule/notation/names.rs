//! The rules that have a common name.

/// Each name, and the rule's spelling in lower case.
pub const NAMES: [(&str, &str); 20] = [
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

/// The spelling of the rule with this name. Case and punctuation do not matter.
pub fn spelling_of(name: &str) -> Option<&'static str> {
    fn plain(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|byte| !matches!(byte, b' ' | b'-' | b'_' | b'\'')).map(|byte| byte.to_ascii_lowercase())
    }
    NAMES.iter().find(|(known, _)| plain(known).eq(plain(name))).map(|&(_, spelling)| spelling)
}
