//! The colours and the names of a rule's states. The defaults are Golly's.

use crate::error::printable;

pub type Rgb = [u8; 3];

const BACKGROUND: u32 = 0x303030;
const RED: Rgb = [0xff, 0, 0];
const YELLOW: Rgb = [0xff, 0xff, 0];

#[rustfmt::skip]
pub const HISTORY: &[u32] = &[BACKGROUND, 0x00ff00, 0x000080, 0xd8ffd8, 0xff0000, 0xffff00, 0x606060];
#[rustfmt::skip]
pub const SUPER: &[u32] = &[
    BACKGROUND, 0x00ff00, 0x0000a0, 0xffd8ff, 0xff0000, 0xffff00, 0x606060, 0xff69b4, 0x800080, 0x00bfff, 0x004080,
    0x40e0d0, 0x008040, 0xffffff, 0xff6347, 0xfa8072, 0xdb7093, 0xffa500, 0xf5deb3, 0x00ffff, 0xc0c0c0, 0xc0ff80,
    0xffb6c1, 0x00ff7f, 0x010101, 0xff007f,
];
#[rustfmt::skip]
pub const INVESTIGATOR: &[u32] = &[
    0x000000, 0x00ec5b, 0x00c0fe, 0xfe0000, 0xfefefe, 0x4b4b4b, 0xef29fe, 0x400080, 0xfee600, 0x968000, 0x82c800,
    0x007828, 0xfe8c00, 0x8c4600, 0x0000fe, 0xc0c0c0, 0x808080, 0xfe708c, 0xae00a8, 0x00987f, 0x00493b,
];
#[rustfmt::skip]
pub const VON_NEUMANN: &[u32] = &[
    BACKGROUND, 0xff0000, 0xff7d00, 0xff9619, 0xffaf32, 0xffc84b, 0xffe164, 0xfffa7d, 0xfbff00, 0x5959ff, 0x6a6aff,
    0x7a7aff, 0x8b8bff, 0x1bb01b, 0x24c824, 0x49ff49, 0x6aff6a, 0xeb2424, 0xff3838, 0xff4949, 0xff5959, 0xb938ff,
    0xbf49ff, 0xc559ff, 0xcb6aff, 0x00ff80, 0xff8040, 0xffff80, 0x21d7d7, 0x1bb0b0, 0x189c9c, 0x158989,
];
/// A blue head and a white tail on copper.
pub const WIREWORLD: &[u32] = &[BACKGROUND, 0x0080ff, 0xffffff, 0xff8000];
pub const WIREWORLD_NAMES: [&str; 4] = ["empty", "head", "tail", "wire"];
/// A red ant on the dark colour, and an orange one on the light.
#[rustfmt::skip]
pub const LANGTONS_ANT: &[u32] = &[
    BACKGROUND, 0xe0e0e0, 0xff3030, 0xff3030, 0xff3030, 0xff3030, 0xff9900, 0xff9900, 0xff9900, 0xff9900,
];

#[derive(Clone)]
pub struct Look {
    /// One for each state.
    pub colours: Vec<Rgb>,
    pub names: Vec<Option<String>>,
    /// A rule file has set a colour or a name.
    is_given: bool,
}

impl Look {
    pub fn of(colours: &[u32]) -> Self {
        let rgb = |colour: &u32| std::array::from_fn(|i| colour.to_be_bytes()[1 + i]);
        Self { colours: colours.iter().map(rgb).collect(), names: vec![None; colours.len()], is_given: false }
    }

    pub fn named(self, names: &[&str]) -> Self {
        Self { names: names.iter().map(|&name| Some(name.into())).collect(), ..self }
    }

    /// For Generations and rule files.
    pub fn red_to_yellow(states: u16) -> Self {
        Self::of(&vec![BACKGROUND; states.into()]).with_gradient(RED, YELLOW)
    }

    /// For Larger than Life.
    pub fn yellow_to_red(states: u16) -> Self {
        Self::red_to_yellow(states).with_gradient(YELLOW, RED)
    }

    pub fn is_given(&self) -> bool {
        self.is_given
    }

    /// From state 1 to the last. Halves are rounded up.
    fn with_gradient(mut self, first: Rgb, last: Rgb) -> Self {
        let steps = (self.colours.len() - 2).max(1);
        for (step, colour) in self.colours[1..].iter_mut().enumerate() {
            let weighted = |i: usize| usize::from(first[i]) * (steps - step) + usize::from(last[i]) * step;
            *colour = std::array::from_fn(|i| ((2 * weighted(i) + steps) / (2 * steps)) as u8);
        }
        self
    }

    /// Applies a line of `@COLORS`. As in Golly, one that says nothing of a known state is passed over.
    pub fn with_colour_line(mut self, line: &str) -> Self {
        let words = line.split('#').take(1).flat_map(str::split_whitespace);
        let numbers: Vec<u8> = words.map_while(|word| word.parse().ok()).collect();
        match numbers[..] {
            [r, g, b, last_r, last_g, last_b, ..] => {
                self = self.with_gradient([r, g, b], [last_r, last_g, last_b]);
            }
            [state, r, g, b, ..] if usize::from(state) < self.colours.len() => {
                self.colours[usize::from(state)] = [r, g, b];
            }
            _ => return self,
        }
        Self { is_given: true, ..self }
    }

    /// Applies a line of `@NAMES`.
    pub fn with_name_line(mut self, line: &str) -> Self {
        if let Some((state, text)) = line.split_once([' ', '\t'])
            && let Some(name) = state.parse().ok().and_then(|state: usize| self.names.get_mut(state))
        {
            *name = Some(printable(text.trim()));
            self.is_given = true;
        }
        self
    }
}
