//! MCell files of two-state rules.

use num_bigint::BigInt;
use num_integer::Integer;

use super::draft::Draft;
use super::input::Text;
use super::runs::Decoder;
use crate::control::Control;
use crate::error::{Error, Result, quoted};
use crate::quadtree::{Builder, Tree};
use crate::topology::Topology;

pub fn read(text: &mut Text, draft: &mut Draft) -> Result<Tree> {
    let mut decoder = Decoder::new(Builder::new(draft.memory_limit), b'a');
    let mut board = None;
    let mut wrap = false;
    let mut in_cells = false;
    while let Some(piece) = text.next()? {
        let line = piece.text.trim();
        if !piece.starts_line {
            decoder.feed(if in_cells { line } else { "" }, &piece, draft)?;
            continue;
        }
        let (tag, value) = line.split_once(' ').map_or((line, ""), |(tag, value)| (tag, value.trim()));
        in_cells = tag == "#L";
        match tag {
            "#L" => _ = decoder.feed(value, &piece, draft)?,
            "#GAME" if !value.eq_ignore_ascii_case("Life") && draft.forced_rule.is_none() => {
                let message = format!("MCell's {} rules are not supported; only its Life family is", quoted(value));
                return Err(Error::unsupported(message).at(piece.place_of(value)));
            }
            "#RULE" | "#GOLLY" => draft.declare_rule(value).map_err(|error| error.at(piece.place_of(value)))?,
            "#BOARD" => board = Some((value.replace(['x', 'X'], ","), piece.place_of(value))),
            "#WRAP" => wrap = value == "1",
            "#D" => draft.labelled_comment(value),
            _ if line.starts_with('#') || piece.is_comment => {}
            _ => return Err(piece.error(line, "every line of an MCell file starts with '#'")),
        }
    }
    if let Some((size, place)) = board.filter(|_| draft.forced_rule.is_none()) {
        let grid = Topology::parse(&format!("{}{size}", if wrap { 'T' } else { 'P' }));
        draft.setting.rule.topology = grid.map_err(|fault| Error::invalid(fault).at(place))?;
    }
    let tree = decoder.finish()?;
    let topology = &draft.setting.rule.topology;
    let (Some((width, height)), Some(bounds)) = (topology.size(), tree.bounds()) else { return Ok(tree) };
    let shift =
        |corner: i64, side: u64, used| corner + (BigInt::from(side + 1) - BigInt::from(used)).div_floor(&2.into());
    tree.translated(
        &shift(topology.corner().0, width, bounds.width),
        &shift(topology.corner().1, height, bounds.height),
        draft.memory_limit,
        &mut Control::new(),
    )
}
