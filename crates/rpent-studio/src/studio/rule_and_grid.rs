//! Changing the rule and the grid.

use rpent::{BigUint, Bounds, Control, Edit, Options, Pattern, Reader, Rule};

use super::Studio;
use crate::clip::edited;
use crate::fault::Result;
use crate::labels::labelled;
use crate::region::Cell;
use crate::rules::{has_markings, name_and_grid, without_markings};
use crate::undo::Action;

impl Studio {
    fn find_rule(&self, text: &str) -> Result<Rule> {
        let reader = self.known_rules.iter().fold(self.reader.clone(), Reader::knowing);
        // Whoever picks a History rule by name wants its states.
        Ok(reader.knowing(self.rule()).keep_states().find_rule(text.trim())?)
    }

    pub(super) fn change_rule(&mut self, text: &str, control: &mut Control) -> Result {
        let present = self.rule().to_string();
        let names_grid = text.contains(':');
        let rule = match name_and_grid(&present).1.filter(|_| !names_grid) {
            Some(grid) => self.find_rule(&format!("{}:{grid}", text.trim()))?,
            None => self.find_rule(text)?,
        };
        let counts = self.universe.state_counts();
        let loses_states = counts.iter().skip(rule.states().into()).any(|count| *count != BigUint::ZERO);
        let loses_markings = has_markings(self.rule()) && (loses_states || !has_markings(&rule));
        let options = self.options;
        self.change(Action::Edit("change of rule"), |mut pattern| {
            if loses_states || loses_markings {
                let plain = pattern.clone().cleared().with_rule(&Rule::life())?;
                let plain = labelled(plain, pattern.name(), pattern.author(), pattern.comments());
                let cells = if loses_markings { without_markings(&pattern, options, control)? } else { pattern };
                // A two-state rule takes any state as alive.
                pattern = edited(plain, &[Edit::Union(cells)], options, control)?;
            }
            if names_grid { onto_grid(pattern, &rule, options, control) } else { Ok(pattern.with_rule(&rule)?) }
        })?;
        if loses_markings {
            self.tell("only the live cells are kept, and not their markings");
        } else if loses_states {
            self.tell(format!("{rule} has fewer states, so every live cell is now in state 1"));
        }
        if names_grid {
            self.fit();
        }
        Ok(())
    }

    pub(super) fn change_grid(&mut self, grid: &str, control: &mut Control) -> Result {
        let present = self.rule().to_string();
        let name = name_and_grid(&present).0;
        let rule = self.find_rule(&if grid.is_empty() { name.into() } else { format!("{name}:{grid}") })?;
        let options = self.options;
        self.change(Action::Edit("change of grid"), |pattern| onto_grid(pattern, &rule, options, control))?;
        self.fit();
        Ok(())
    }
}

/// The cells on the grid that `rule` names. They are moved to its middle unless they fit where they are.
fn onto_grid(pattern: Pattern, rule: &Rule, options: Options, control: &mut Control) -> Result<Pattern> {
    let plane = pattern.without_edges()?;
    let in_place = plane.clone().with_rule(rule)?;
    if in_place.population() == plane.population() {
        return Ok(in_place);
    }
    let from = Cell::middle_of(&plane.bounds().unwrap_or_default());
    let to = Cell::middle_of(&in_place.grid().map(Bounds::from).unwrap_or_default());
    Ok(edited(plane, &[Edit::Shift(to.x - from.x, to.y - from.y)], options, control)?.with_rule(rule)?)
}
