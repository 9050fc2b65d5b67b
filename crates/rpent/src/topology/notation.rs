//! A grid as it is written after a rule, such as `:T30,20`.

use std::fmt;

use super::{Surface, Topology};
use crate::limits;
use crate::number::is_digits;

impl Topology {
    /// Reads what follows the colon in a rule, such as `T30,20`. The text has no blanks.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut chars = text.chars();
        let letter = chars.next().map(|c| c.to_ascii_uppercase());
        let (across, down) = match chars.as_str().split_once(',') {
            Some((across, down)) => (Side::parse(across)?, Side::parse(down)?),
            None => Side::parse(chars.as_str()).map(|side| (side, Side { size: side.size, star: false, shift: 0 }))?,
        };
        let require = |holds: bool, otherwise: &str| if holds { Ok(()) } else { Err(otherwise.to_owned()) };
        let finite = across.size > 0 && down.size > 0;
        let shifts = u8::from(across.shift != 0) + u8::from(down.shift != 0);
        require(letter == Some('K') || !(across.star || down.star), "only a Klein bottle takes a '*'")?;
        require(matches!(letter, Some('K' | 'T')) || shifts == 0, "only a torus or a Klein bottle takes a shift")?;
        require(matches!(letter, Some('P' | 'T')) || finite, "only a plane or a torus can have an infinite side")?;
        require(shifts < 2, "only one side can have a shift")?;
        require(shifts == 0 || finite, "a grid with an infinite side cannot have a shift")?;
        let surface = match letter {
            Some('P') => Surface::Plane,
            Some('T') => Surface::Torus { shift_x: across.reduced_shift(), shift_y: down.reduced_shift() },
            Some('K') => {
                require(!(across.star && down.star), "only one side of a Klein bottle takes the '*'")?;
                let (twisted, plain) = if across.star { (across, down) } else { (down, across) };
                require(plain.shift == 0, "a Klein bottle's shift goes on the side with the '*'")?;
                Surface::Klein { mirror_x: across.star, shifted: twisted.size % 2 == 0 && twisted.reduced_shift() != 0 }
            }
            Some('C') => Surface::Cross,
            Some('S') => require(across.size == down.size, "a sphere has one size").map(|()| Surface::Sphere)?,
            _ => return Err("a grid starts with P, T, K, C or S".into()),
        };
        Ok(Self::grid(surface, across.size, down.size))
    }
}

/// One number of a grid, such as `30*+1`.
#[derive(Clone, Copy)]
struct Side {
    size: u64,
    star: bool,
    shift: i64,
}

impl Side {
    fn parse(text: &str) -> Result<Self, String> {
        let (size, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
        let (size, star) = size.strip_suffix('*').map_or((size, false), |size| (size, true));
        let shift = if shift.is_empty() { Some(0) } else { shift.parse().ok() };
        let Some(shift) = shift.filter(|_| is_digits(size)) else {
            return Err("a grid is a letter, a width and a height, as in :T30,20".into());
        };
        match size.parse() {
            Ok(size) if size <= limits::GRID_SIDE => Ok(Self { size, star, shift }),
            _ => Err(format!("a grid's side is at most {}", limits::GRID_SIDE)),
        }
    }

    fn reduced_shift(self) -> i64 {
        self.shift.checked_rem(self.size as i64).unwrap_or(0)
    }
}

/// The suffix of a rule, with its colon; nothing for the infinite plane.
impl fmt::Display for Topology {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = self.sides();
        let signed = |shift: i64| if shift == 0 { String::new() } else { format!("{shift:+}") };
        match self.surface {
            _ if self.is_infinite() => Ok(()),
            Surface::Plane => write!(f, ":P{width},{height}"),
            Surface::Torus { shift_x, shift_y } => {
                write!(f, ":T{width}{},{height}{}", signed(shift_x), signed(shift_y))
            }
            Surface::Klein { mirror_x: true, shifted } => write!(f, ":K{width}*{},{height}", signed(shifted.into())),
            Surface::Klein { mirror_x: false, shifted } => write!(f, ":K{width},{height}*{}", signed(shifted.into())),
            Surface::Cross => write!(f, ":C{width},{height}"),
            Surface::Sphere => write!(f, ":S{width}"),
        }
    }
}
