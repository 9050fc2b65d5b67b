use rpent::{Edges, Pattern, Rule};
use serde_json::json;

use crate::{Page, after, load};

const FUSE: &str = "@RULE Fuse\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:reflect\n1212\n1202\n";

fn restored(state: &[u8]) -> Result<Page, String> {
    let mut page = Page::open("block");
    page.ask(json!({"ask": "restore"}), state).map(|_| page)
}

#[test]
fn a_saved_state_goes_on_as_the_original_does() {
    let board = || load("[[0,1,0,0],[0,0,1,0],[1,1,1,0]]").with_name("mine").with_author("me").with_comment("a\n\nb");
    for pattern in [
        load("glider").shift(-(1i64 << 62), 5).unwrap().with_comment("far"),
        load("x = 0, y = 0\n!"),
        load("[]"),
        board(),
        board().with_edges(Edges::Wrap).unwrap().with_rule(&"B02/S1".parse().unwrap()).unwrap(),
        load("x = 3, y = 1, rule = B017/S01\n3o!"),
        load("x = 4, y = 2, rule = LifeHistory:T9,8\n3AD$2.CF!"),
        load("x = 3, y = 2, rule = R2,C3,S2-5,B3,NM\n3A$ABA!"),
        load(&format!("x = 5, y = 1, rule = Fuse\nB4A!\n{FUSE}")),
        Pattern::from_states([[2, 1, 1, 1, 1]], &Rule::from_rule_file(FUSE).unwrap()).unwrap(),
        Pattern::from_states([[2, 1, 3, 3, 3]], &"WireWorld".parse().unwrap()).unwrap(),
    ] {
        let mut page = Page::on(pattern.clone());
        page.go_to(3);
        page.obey("selectAll");
        page.obey(json!({"do": "pan", "right": 13.5, "down": -7}));
        let mut copy = restored(&page.ask(json!({"ask": "saveState"}), b"").unwrap().1).unwrap();
        let seen = |page: &mut Page| (page.frame(), page.ask(json!({"ask": "about"}), b""), page.pattern().is_board());
        assert_eq!(seen(&mut copy), seen(&mut page), "{pattern:?}");
        for generation in [4, 1] {
            copy.go_to(generation);
            assert_eq!(copy.pattern(), after(&pattern, generation), "{pattern:?}");
        }
    }
}

/// Links that users have shared hold these bytes.
#[test]
fn version_1_still_opens() {
    let state = concat!(
        r#"{"version":1,"pattern":{"bytes":50},"start":null,"middle":["98304","98304"],"scale":4.0,"#,
        r#""screen":[800,600],"selection":["0","1","3","2"],"pace":{"speed":7,"isExponential":false},"#,
        r#""isPlaying":false,"isFollowing":true}"#,
        "\n[M2] (rpent 0.1.0)\n#R B36/S23\n#G 7\n***$\n4 0 0 0 1\n"
    );
    let mut page = restored(state.as_bytes()).unwrap();
    assert_eq!(page.pattern(), load("#CXRLE Pos=0,1\nx = 3, y = 1, rule = B36/S23\n3o!"));
    let status = page.studio.status();
    assert_eq!((&*status.generation, status.exponent, status.is_following), ("7", 2, true));
    assert_eq!(page.frame().0["selection"], json!({"left": 376.0, "top": 292.0, "right": 424.0, "bottom": 324.0}));

    let fault_of = |state: &str| restored(state.as_bytes()).err().unwrap();
    assert!(fault_of(&state.replace(r#""version":1"#, r#""version":2"#)).contains("newer rpent"));
    assert!(fault_of(&state[..state.len() - 1]).contains("cut short"));
    assert!(fault_of(&state.replace("98304", &"9".repeat(500))).contains("malformed"));
}
