//! MCell files, of the rules that Golly reads in them.

use num_bigint::BigInt;
use num_integer::Integer;

use super::draft::Draft;
use super::input::{Piece, Text};
use super::runs::Decoder;
use crate::control::Control;
use crate::error::{Error, Result, quoted};
use crate::quadtree::{Builder, Trees};
use crate::topology::Topology;

/// The families whose rules are written as Golly writes them.
const GAMES: [&str; 3] = ["Life", "Generations", "Larger than Life"];
/// The one of MCell's own tables that Golly knows. A longer one numbers its states otherwise.
const HISTORY_TABLE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
/// The first of the letters that stand in front of a capital for a higher state.
const FIRST_PREFIX: u8 = b'a';

/// What the lines so far have said of the rule.
#[derive(Default)]
struct Game {
    /// The error for a family that is not read, unless a rule in Golly's spelling follows.
    refusal: Option<Error>,
    is_extended_history: bool,
}

impl Game {
    /// The first rule stands.
    fn take_rule(&mut self, tag: &str, value: &str, piece: &Piece, draft: &mut Draft) -> Result<()> {
        if draft.choice.is_declared {
            return Ok(());
        }
        let rest_of_history = value.strip_prefix(HISTORY_TABLE);
        self.is_extended_history = rest_of_history.is_some_and(|rest| !rest.trim_matches(',').is_empty());
        match self.refusal.take() {
            Some(refusal) if tag == "#RULE" && rest_of_history.is_none() => Err(refusal),
            _ => draft.declare_rule(rest_of_history.map_or(value, |_| "LifeHistory"), piece.place_of(value)),
        }
    }

    fn decoder(&self, draft: &Draft) -> Decoder {
        let mut decoder = Decoder::new(Builder::new(draft.memory_limit), draft.grain(), FIRST_PREFIX);
        decoder.renumber = self.is_extended_history.then_some(|state| match state {
            3 => 5,
            5 => 3,
            8 => 4,
            other => other,
        });
        decoder
    }
}

pub fn read(text: &mut Text, draft: &mut Draft) -> Result<Trees> {
    let mut game = Game::default();
    let mut decoder = None;
    let mut board = None;
    let mut wrap = false;
    let mut in_cells = false;
    while let Some(piece) = text.next()? {
        let line = piece.text.trim();
        let (tag, value) = match piece.starts_line {
            true => line.split_once(' ').map_or((line, ""), |(tag, value)| (tag, value.trim())),
            false if in_cells => ("#L", line),
            false => continue,
        };
        in_cells = tag == "#L";
        match tag {
            "#L" => {
                game.refusal.take().map_or(Ok(()), Err)?;
                decoder.get_or_insert_with(|| game.decoder(draft)).feed(value, &piece, draft)?;
            }
            "#GAME" if draft.choice.is_forced => {}
            "#GAME" if !GAMES.iter().any(|known| value.eq_ignore_ascii_case(known)) => {
                let known = GAMES.join(", ");
                let message = format!("MCell's {} rules are not supported; only these are: {known}", quoted(value));
                game.refusal = Some(Error::unsupported(message).at(piece.place_of(value)));
            }
            "#RULE" | "#GOLLY" => {
                let grain = draft.grain();
                game.take_rule(tag, value, &piece, draft)?;
                if decoder.is_some() && (draft.grain() != grain || game.is_extended_history) {
                    return Err(piece.error(line, "this rule must be named above the cells"));
                }
            }
            "#BOARD" => board = Some((value.replace(['x', 'X'], ","), piece.place_of(value))),
            "#WRAP" => wrap = value == "1",
            "#D" => draft.labelled_comment(value),
            _ if line.starts_with('#') || piece.is_comment => {}
            _ => return Err(piece.error(line, "every line of an MCell file starts with '#'")),
        }
    }
    game.refusal.take().map_or(Ok(()), Err)?;
    if let Some((size, place)) = board.filter(|_| !draft.choice.is_forced) {
        let grid = Topology::parse(&format!("{}{size}", if wrap { 'T' } else { 'P' })).map_err(Error::invalid);
        draft.setting.rule =
            grid.and_then(|grid| draft.setting.rule.clone().on_grid(grid)).map_err(|error| error.at(place))?;
    }
    let cells = decoder.unwrap_or_else(|| game.decoder(draft)).finish()?;
    let topology = &draft.setting.rule.topology;
    let (Some((width, height)), Some(bounds)) = (topology.size(), cells.live.bounds()) else { return Ok(cells) };
    // Centres the cells on the grid.
    let (left, top) = topology.corner();
    let shift =
        |corner: i64, side: u64, used| corner + (BigInt::from(side + 1) - BigInt::from(used)).div_floor(&2.into());
    cells.translated(
        &shift(left, width, bounds.width),
        &shift(top, height, bounds.height),
        draft.memory_limit,
        &mut Control::new(),
    )
}
