//! `rpent edit`

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgMatches, Args, Command, FromArgMatches};
use rpent::{BigInt, Format, Orientation, Pattern};

use crate::args::{Destination, Input, Space, check_one_standard_input, parse_point, parse_region};
use crate::failure::{Outcome, warn_all};
use crate::session::Session;

#[derive(Args)]
pub struct Edit {
    #[command(flatten)]
    destination: Destination,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    steps: Steps,
}

#[derive(Args)]
#[command(next_help_heading = "Edits, which are made in the order given")]
struct StepFlags {
    /// Turn clockwise by a multiple of 90, and keep the top-left corner of the box
    #[arg(long, value_name = "DEGREES", value_parser = rotation_parser(), allow_negative_numbers = true)]
    rotate: Vec<Step>,

    /// Mirror, and keep that corner: x swaps left and right, and y top and bottom
    #[arg(long, value_name = "AXIS", value_parser = flip_parser())]
    flip: Vec<Step>,

    /// Move rightwards and downwards
    #[arg(long, visible_alias = "shift", value_name = "X,Y", value_parser = parse_move, allow_hyphen_values = true)]
    r#move: Vec<Step>,

    /// Keep the cells in a rectangle; a board becomes that small
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_crop, allow_hyphen_values = true)]
    crop: Vec<Step>,

    /// Add the cells of another input; @X,Y places the top-left corner of their box
    #[arg(long, value_name = "OTHER[@X,Y]", value_parser = other_parser(rpent::Edit::Union))]
    add: Vec<Step>,

    /// Remove the cells that another input has
    #[arg(long, value_name = "OTHER[@X,Y]", value_parser = other_parser(rpent::Edit::Difference))]
    remove: Vec<Step>,

    /// Toggle the cells that another input has
    #[arg(long, value_name = "OTHER[@X,Y]", value_parser = other_parser(rpent::Edit::Xor))]
    xor: Vec<Step>,

    /// Keep only the cells that another input has too
    #[arg(long, value_name = "OTHER[@X,Y]", value_parser = other_parser(rpent::Edit::Intersection))]
    intersect: Vec<Step>,
}

#[derive(Clone)]
enum Step {
    Ready(Box<rpent::Edit>),
    /// An edit whose other pattern is still to be read.
    With {
        source: PathBuf,
        corner: Option<[BigInt; 2]>,
        edit: fn(Pattern) -> rpent::Edit,
    },
}

impl From<rpent::Edit> for Step {
    fn from(edit: rpent::Edit) -> Self {
        Self::Ready(Box::new(edit))
    }
}

fn rotation_parser() -> impl TypedValueParser<Value = Step> {
    clap::value_parser!(i64).try_map(Orientation::from_degrees).map(|turn| rpent::Edit::Orient(turn).into())
}

fn flip_parser() -> impl TypedValueParser<Value = Step> {
    let mirror = |axis| if axis == "x" { Orientation::FlipX } else { Orientation::FlipY };
    PossibleValuesParser::new(["x", "y"]).map(move |axis| rpent::Edit::Orient(mirror(axis)).into())
}

fn parse_move(text: &str) -> Result<Step, String> {
    parse_point(text).map(|[dx, dy]| rpent::Edit::Shift(dx, dy).into())
}

fn parse_crop(text: &str) -> Result<Step, String> {
    parse_region(text).map(|region| rpent::Edit::Crop(region).into())
}

fn other_parser(edit: fn(Pattern) -> rpent::Edit) -> impl Fn(&str) -> Result<Step, String> + Clone {
    // A path or a picture may have an `@` of its own.
    let is_place = |text: &str| text.starts_with(|first: char| first.is_ascii_digit() || "-+(".contains(first));
    move |text| match text.rsplit_once('@').filter(|&(_, place)| is_place(place) && !PathBuf::from(text).exists()) {
        Some((source, place)) => Ok(Step::With { source: source.into(), corner: Some(parse_point(place)?), edit }),
        None => Ok(Step::With { source: text.into(), corner: None, edit }),
    }
}

/// The values of all of [`StepFlags`], in the order of the command line.
struct Steps(Vec<Step>);

impl FromArgMatches for Steps {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut steps = Vec::new();
        for flag in StepFlags::augment_args(Command::new("steps")).get_arguments() {
            let id = flag.get_id().as_str();
            let places = matches.indices_of(id).into_iter().flatten();
            steps.extend(places.zip(matches.get_many::<Step>(id).into_iter().flatten()));
        }
        steps.sort_by_key(|&(place, _)| place);
        Ok(Self(steps.into_iter().map(|(_, step)| step.clone()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|steps| *self = steps)
    }
}

impl Args for Steps {
    fn augment_args(command: Command) -> Command {
        StepFlags::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        StepFlags::augment_args_for_update(command)
    }
}

impl Edit {
    pub fn execute(self) -> Outcome {
        let others = self.steps.0.iter().filter_map(|step| match step {
            Step::With { source, .. } => Some(Some(source.as_path())),
            Step::Ready(_) => None,
        });
        check_one_standard_input(others.chain([self.input.source.as_deref()]))?;
        let output = self.destination.check()?;
        let session = Session::start(&self.input.limits);
        let loaded = session.load(&self.input)?;
        let edits = self.steps.0.into_iter().map(|step| read(step, &loaded, &self.input.space, &session));
        let edits = edits.collect::<Outcome<Vec<_>>>()?;
        // An apgcode is the same wherever its cells are, and however they are turned.
        let own_format = Some(loaded.format()).filter(|&format| format != Format::Apgcode).unwrap_or(Format::Rle);
        let format = self.destination.format_for(own_format);

        let mut pattern = session.advance(&loaded, &self.input)?.to_pattern()?;
        drop(loaded);
        for edit in edits {
            pattern.edit(&edit, session.options, &mut session.quiet_control())?;
            warn_all(pattern.warnings());
        }
        output.write_pattern(&session, &pattern, format)
    }
}

fn read(step: Step, pattern: &Pattern, space: &Space, session: &Session) -> Outcome<rpent::Edit> {
    match step {
        Step::Ready(edit) => Ok(*edit),
        Step::With { source, corner, edit } => {
            let other = session.load_other(&source, "OTHER", pattern, space)?;
            Ok(edit(match corner {
                Some([x, y]) => {
                    let placed = other.placed_at_with(x, y, session.options, &mut session.quiet_control())?;
                    warn_all(placed.warnings());
                    placed
                }
                None => other,
            }))
        }
    }
}
