//! The commands that work with patterns: edit, find, objects, diff and check.

use serde_json::{Value, json};

use crate::shell::Shell;

fn json_of(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn edits_are_made_in_the_order_given() {
    let shell = Shell::new();
    let cells = |edits: &str| {
        let text = shell.output(&format!("rpent edit '2o$o$o!' {edits} --format life106"));
        text.lines().skip(1).collect::<Vec<_>>().join(", ")
    };
    assert_eq!(cells("--rotate 90 --flip x"), "0 0, 1 0, 2 0, 0 1");
    assert_eq!(cells("--flip x --rotate 90"), "2 0, 0 1, 1 1, 2 1");
    assert_eq!(cells("--move -5,2^40 --crop -5,2^40,9,1 --move 1,-1099511627776"), "-4 0, -3 0");
    assert_eq!(cells("--add block@-1,1 --remove 'o!' --xor '2o!@0,2' --intersect block@0,1"), "0 1, 1 2");
    assert_eq!(shell.output("echo '[[1,0,0]]' | rpent edit --rotate 270"), "[[0],[0],[1]]\n");
    assert!(shell.output("rpent edit xq4_153 --move 7,7").contains("Pos=7,7"));

    shell.fails("rpent edit glider --rotate 45", 2, "a multiple of 90");
    shell.fails("rpent edit glider --add block@1", 2, "expected X,Y");
    shell.fails("rpent edit --add -", 2, "standard input");
    shell.fails("rpent edit glider --add '[[0,7]]'", 1, "OTHER, line 1");
    shell.warns("rpent edit '[[0,0]]' --add blinker", "dropped: 1");
}

#[test]
fn find_and_objects_give_places() {
    let shell = Shell::new();
    shell.output("rpent edit glider -g 1 --rotate 180 --add block@-9,2^70 -o pair.mc");
    let found = json_of(&shell.output("rpent find block pair.mc --json"));
    let block = json!({
        "x": "-9", "y": "1180591620717411303424", "width": "2", "height": "2", "phase": "0", "orientation": "identity",
    });
    assert_eq!(found, json!({"matches": [block], "count": "1"}));
    assert_eq!(json_of(&shell.output("rpent find boat pair.mc --json"))["matches"], json!([]));
    shell.warns("rpent find glider gosper-gun -g 3e20 --limit 2", "only 2 of the 10000000000000000000 matches");

    let objects = json_of(&shell.output("rpent edit pair.mc --crop 0,0,9,9 | rpent objects --json"));
    let glider = json!({
        "x": "0", "y": "1", "width": "3", "height": "3", "population": "5", "apgcode": "xq4_153", "name": "glider",
        "period": "4", "displacement": ["-1", "-1"],
    });
    assert_eq!(objects["objects"], json!([glider]));
}

#[test]
fn diff_and_check_exit_with_4_on_a_difference() {
    let shell = Shell::new();
    shell.output("rpent run glider -g 4 | rpent edit --move -1,-1 | rpent diff glider -");
    let ran = shell.run("rpent run glider -g 4 | rpent diff glider - --json");
    assert_eq!((ran.status, &json_of(&ran.out)["shift"]), (4, &json!(["1", "1"])));

    for options in ["", "-g 9 --edges wrap", "-g 9 --edges infinite", "--rule B2/S --edges infinite"] {
        let script = "rpent soup --seed 1 --size 7x5 -o a.csv && rpent run a.csv OPTIONS | rpent check a.csv - OPTIONS";
        assert_eq!(shell.output(&script.replace("OPTIONS", options)), "Right.\n");
    }
    let ran = shell.run("rpent run a.csv --edges wrap | rpent check a.csv - --json");
    assert_eq!((ran.status, &json_of(&ran.out)["mistakes"]), (4, &json!(["wrapped_edges"])));
    shell.fails("rpent check a.csv '[[0,1],[1]]'", 1, "AFTER, line 1");
}

#[test]
fn info_shows_comments_and_plot_draws_a_png() {
    let shell = Shell::new();
    let shown = shell.output("printf '#C one\\n#C two \\033[2J\\n3o!' > a.rle; rpent info a.rle");
    assert!(shown.ends_with("comments    one\n            two \u{fffd}[2J\n"), "{shown}");
    assert_eq!(json_of(&shell.output("rpent info a.rle --json"))["comments"][0], "one");

    shell.output("rpent plot acorn -g 500 -o chart.png");
    let file = std::io::BufReader::new(std::fs::File::open(shell.path("chart.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    let line_and_text = [[0x1f, 0x5f, 0xa8], [0; 3]];
    assert!(line_and_text.iter().all(|colour| pixels.chunks(3).filter(|pixel| pixel == colour).count() > 1000));
}

#[test]
fn edits_take_what_python_takes() {
    let shell = Shell::new();
    assert_eq!(shell.output("rpent edit '[[1,1,0],[0,0,0]]' --rotate -90"), "[[0,0],[1,0],[1,0]]\n");
    assert_eq!(shell.output("rpent edit '[[1,0,0]]' --shift 2,0"), "[[0,0,1]]\n");
    shell.fails("rpent check '[[1]]' None", 1, "returns nothing");
}
