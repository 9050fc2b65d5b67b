//! PNG, SVG, GIF and viewports show the cells.

use std::io::Cursor;

use rpent::{Bounds, Control, Edges, Engine, Pattern, Picture, Soup, Viewport};

use crate::support::{Cells, after, cells, dice, on_engine, parse};

const BLACK: [u8; 3] = [0; 3];

/// The width, and whether each pixel is black.
fn decode_png(bytes: &[u8]) -> (usize, Vec<bool>) {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    (reader.next_frame(&mut pixels).unwrap().width as usize, pixels.chunks(3).map(|pixel| pixel == BLACK).collect())
}

fn gif_of(picture: Picture, pattern: &Pattern) -> Vec<u8> {
    let mut bytes = Vec::new();
    picture.live_color(BLACK).write_gif(pattern, &mut bytes, &mut Control::new()).unwrap();
    bytes
}

/// The width and the colours of each frame, as a viewer lays it over the one before.
fn colours_of_gif(bytes: &[u8]) -> Vec<(usize, Vec<[u8; 3]>)> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let decoder = options.read_info(bytes).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    let width = usize::from(decoder.width());
    let mut screen = vec![[1, 2, 3]; width * usize::from(decoder.height())];
    let show = |frame: gif::Frame| {
        assert_eq!(frame.dispose, gif::DisposalMethod::Keep);
        let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
        for (i, &[red, green, blue, _]) in frame.buffer.as_chunks().0.iter().enumerate().filter(|(_, it)| it[3] != 0) {
            screen[(top + i / across) * width + left + i % across] = [red, green, blue];
        }
        (width, screen.clone())
    };
    decoder.into_iter().map(Result::unwrap).map(show).collect()
}

fn decode_gif(picture: Picture, pattern: &Pattern) -> Vec<(usize, Vec<bool>)> {
    let frames = colours_of_gif(&gif_of(picture, pattern)).into_iter();
    frames.map(|(width, colours)| (width, colours.into_iter().map(|colour| colour == BLACK).collect())).collect()
}

/// The cells whose middle pixel is black, in a picture that starts at `corner`.
fn drawn((width, black): &(usize, Vec<bool>), cell: usize, corner: (i64, i64)) -> Cells {
    let pixels = (0..black.len()).filter(|&i| black[i]).map(|i| (i % width, i / width));
    pixels
        .filter(|(x, y)| x % cell == cell / 2 && y % cell == cell / 2)
        .map(|(x, y)| (corner.0 + (x / cell) as i64, corner.1 + (y / cell) as i64))
        .collect()
}

#[test]
fn pictures_show_the_engines_cells() {
    let soup = after(&Soup::new(1).size(50, 40).pattern().unwrap(), "5");
    for cell in [1, 3, 8] {
        let picture = Picture::new().live_color(BLACK).cell(cell).region(Bounds::new(-20, -21, 90u8, 85u8));
        let mut png = Vec::new();
        picture.write_png(&soup, &mut png).unwrap();
        assert_eq!(drawn(&decode_png(&png), cell as usize, (-20, -21)), cells(&soup));

        let frames = decode_gif(picture.frames(4).step(3u8), &soup);
        assert_eq!(frames.len(), 4);
        for (i, frame) in frames.iter().enumerate() {
            assert_eq!(drawn(frame, cell as usize, (-20, -21)), cells(&after(&soup, &(3 * i).to_string())));
        }
    }
}

#[test]
fn a_default_gif_is_one_period_and_holds_every_cell() {
    for (name, period) in [("block", 1), ("pentadecathlon", 15), ("glider", 4), ("copperhead", 10)] {
        let pattern = Pattern::builtin(name).unwrap();
        let frames = decode_gif(Picture::new().cell(2), &pattern);
        assert_eq!(frames.len(), period);
        for (i, (_, black)) in frames.iter().enumerate() {
            assert_eq!(black.iter().filter(|&&black| black).count(), 4 * cells(&after(&pattern, &i.to_string())).len());
        }
    }
}

#[test]
fn a_spaceship_is_followed() {
    // Two generations on, a glider is its own mirror image about the diagonal on which it travels.
    let frames = decode_gif(Picture::new().cell(4), &Pattern::builtin("glider").unwrap());
    let along = |(width, black): &(usize, Vec<bool>)| {
        (0..black.len()).filter(|&i| black[i]).map(|i| i % width + i / width).sum::<usize>()
    };
    assert_eq!((along(&frames[0]), along(&frames[1])), (along(&frames[2]), along(&frames[3])));
}

#[test]
fn density_is_the_share_of_live_cells() {
    let soup = after(&Soup::new(1).size(200, 150).pattern().unwrap(), "30");
    for zoom in [0, 1, 4, 5, 7, 12] {
        let side = 1i64 << zoom;
        let corner = -(64i64.max(1 << zoom));
        let width = (400 / side + 2) as usize;
        let mut expected = vec![0.0; width * width];
        for (x, y) in cells(&soup) {
            expected[((y - 1 - corner) / side) as usize * width + ((x - corner) / side) as usize] +=
                1.0 / (side * side) as f32;
        }
        assert_eq!(
            soup.density(&corner.into(), &(corner + 1).into(), zoom, width, width).unwrap(),
            expected,
            "zoom {zoom}"
        );
    }
}

#[test]
fn vast_patterns_are_drawn_and_vast_pictures_refused() {
    let mut png = Vec::new();
    Picture::new()
        .live_color(BLACK)
        .size(300, 200)
        .write_png(&after(&Pattern::builtin("gosper-gun").unwrap(), "1e100"), &mut png)
        .unwrap();
    assert!(decode_png(&png).1.iter().filter(|&&black| black).count() > 50);
    assert!(Picture::new().cell(1).write_png(&parse("o4000000000bo!"), Vec::new()).is_err());
    assert!(Picture::new().size(100_000, 5).write_png(&parse("o!"), Vec::new()).is_err());
}

#[test]
fn names_stay_text_in_an_svg() {
    let mut svg = Vec::new();
    Picture::new().write_svg(&parse("#N </title><script>&\n#C ]]>\u{1}\n3o!"), &mut svg).unwrap();
    let svg = String::from_utf8(svg).unwrap();
    assert!(svg.contains("&lt;/title&gt;&lt;script&gt;&amp;") && !svg.contains("]]>") && !svg.contains('\u{1}'));
    assert!(svg.contains("h3v1h-3z"));
}

#[test]
fn the_frame_leaves_out_ships_that_have_escaped_but_not_those_that_are_coming() {
    let shown = |picture: Picture, pattern: &Pattern| {
        let mut png = Vec::new();
        picture.live_color(BLACK).cell(1).write_png(pattern, &mut png).unwrap();
        decode_png(&png).1.into_iter().filter(|&black| black).count()
    };
    // The acorn leaves 633 cells, of which 13 gliders escape.
    let acorn = after(&Pattern::builtin("acorn").unwrap(), "5206");
    assert_eq!([shown(Picture::new(), &acorn), shown(Picture::new().whole(true), &acorn)], [633 - 13 * 5, 633]);
    let glider = Pattern::builtin("glider").unwrap();
    let with_block_at = |at: i64| glider.union(&Pattern::builtin("block").unwrap().shift(at, at).unwrap()).unwrap();
    assert_eq!([shown(Picture::new(), &with_block_at(500)), shown(Picture::new(), &with_block_at(-500))], [9, 4]);
}

#[test]
fn a_guns_gif_is_one_period_whose_end_leads_to_its_start() {
    let gun = Pattern::builtin("gosper-gun").unwrap();
    let picture = Picture::new().cell(1).trails(true);
    assert_eq!(decode_gif(picture.clone(), &gun).len(), 30);
    let picture = picture.region(Bounds::new(-2, -2, 70u8, 50u8));
    let long_run = colours_of_gif(&gif_of(picture.clone().frames(60), &after(&gun, "600")));
    assert!(colours_of_gif(&gif_of(picture, &gun)) == long_run[30..]);
}

#[test]
fn trails_are_where_cells_have_been() {
    let glider = Pattern::builtin("glider").unwrap();
    let picture = Picture::new().cell(1).region(Bounds::new(0, 0, 9u8, 9u8)).frames(12).trails(true);
    let mut visited = Cells::new();
    for (i, (width, colours)) in colours_of_gif(&gif_of(picture, &glider)).into_iter().enumerate() {
        visited.extend(cells(&after(&glider, &i.to_string())));
        assert_eq!(drawn(&(width, colours.iter().map(|&it| it != [255; 3]).collect()), 1, (0, 0)), visited);
    }
}

#[test]
fn a_counter_changes_with_the_generation_and_hides_no_cell() {
    let block = Pattern::builtin("block").unwrap().with_generation(95u8).unwrap();
    let [(_, plain)] = &decode_gif(Picture::new(), &block)[..] else { panic!() };
    let frames = decode_gif(Picture::new().counter(true).frames(12), &block);
    assert!(frames.iter().all(|(_, black)| black.starts_with(plain)));
    assert_eq!(frames.iter().collect::<std::collections::BTreeSet<_>>().len(), 12);
    assert!(Picture::new().counter(true).size(9, 90).write_png(&block, Vec::new()).is_err());
}

#[test]
fn a_frame_that_changes_nothing_takes_a_few_bytes() {
    let block = Pattern::builtin("block").unwrap();
    let [one, many] = [1, 101].map(|frames| gif_of(Picture::new().frames(frames), &block).len());
    assert!(many - one <= 100 * 30);
}

#[test]
fn a_viewport_shows_the_same_cells_from_every_engine() {
    let mut roll = dice(7);
    let soup = after(&Soup::new(2).size(230, 170).density(0.2).pattern().unwrap(), "50");
    let plane = soup.union(&soup.shift(-3000, 9000).unwrap()).unwrap();
    let grid = soup.with_edges(Edges::Dead).unwrap();
    for (pattern, engine) in [(&plane, Engine::HashLife), (&plane, Engine::Tiles), (&grid, Engine::Dense)] {
        let mut universe = on_engine(engine, pattern);
        universe.advance(4).unwrap();
        let live = cells(&universe.to_pattern().unwrap());
        for zoom in [0, 0, 0, 1, 1, 2, 2, 3, 4, 5, 6, 7, 9, 14, 62, 70].into_iter().cycle().take(64) {
            let width = roll(1..200);
            let height = roll(1..100);
            let cell = [1, 1, 3][roll(0..3) as usize];
            let [x, y] = [width, height].map(|side| roll(-(side / cell + 1) << zoom.min(12)..100));
            let viewport = Viewport::new(width as usize, height as usize).at(x, y).zoom_out(zoom).cell(cell as usize);
            let mut pixels = vec![9u16; (width * height) as usize];
            universe.draw(&viewport, [0, 1], &mut pixels).unwrap();

            let spot = |at: i64, corner: i64| (at >> zoom.min(63)) - (corner >> zoom.min(63));
            let lit: Cells = live.iter().map(|cell| (spot(cell.0, x), spot(cell.1 - 1, y - 1))).collect();
            let expected = (0..width * height).map(|i| u16::from(lit.contains(&(i % width / cell, i / width / cell))));
            assert!(pixels.into_iter().eq(expected), "{engine:?} {viewport:?}");
        }
        assert!(universe.draw(&Viewport::new(2, 2), [0, 1], &mut [0; 3]).is_err());
        assert!(universe.draw(&Viewport::new(2, 2).cell(0), [0, 1], &mut [0; 4]).is_err());
    }
}

#[test]
fn a_gif_that_runs_until_the_end_gets_there_sooner_in_longer_steps() {
    let diehard = Pattern::builtin("diehard").unwrap();
    let frames = |step: u8| decode_gif(Picture::new().step(step), &diehard).len();
    assert_eq!(frames(1) - frames(10), 130 - 13);
}
