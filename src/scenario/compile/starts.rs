//! Starting values, put in an order in which each comes after those that it reads.

use std::collections::HashMap;

use super::formulas::Reads;
use super::{Compiled, Compiler, entry_field, given};
use crate::battle::compiled::{Counter, Formula, Start, Value, Var};
use crate::dice::notation::MOST_NESTING;
use crate::scenario::problem::{Fault, Field};
use crate::terms::StatId;

const UNKNOWN_HEALTH: i32 = 1_000_000_000;

struct Written {
    entry: usize,
    value: Value,
    formula: Formula,
    field: Field,
}

pub type Uses = Vec<(Counter, Formula, Field)>;

impl Compiler<'_> {
    pub(super) fn starts(
        &mut self,
        uses: Vec<Uses>,
        circle: Option<[StatId; 3]>,
    ) -> Compiled<Vec<(Start, Field)>> {
        let mut written = Vec::new();
        for ((at, entry), uses) in self.scenario.combatants.iter().enumerate().zip(uses) {
            self.owner = Some(entry);
            let own = entry_field(at, entry);
            let mut add =
                |value, formula, field| written.push(Written { entry: at, value, formula, field });
            for (key, name, amount) in entry.all_stats() {
                let field = own.key(key).key(name);
                add(
                    Value::Stat(self.own_stat(name, &field)?),
                    self.number(amount, &field, Reads::Start)?,
                    field,
                );
            }
            let health =
                entry.health.clone().or_else(|| self.refereed.then(|| (&UNKNOWN_HEALTH).into()));
            for (value, amount, key) in [
                (Value::Armor, &entry.armor, "armor"),
                (Value::Health, &health, "health"),
                (Value::Initiative, &entry.initiative, "initiative"),
            ] {
                let field = own.key(key);
                let formula =
                    self.number(given(amount, &field, "health = 30")?, &field, Reads::Start)?;
                if value == Value::Health && matches!(formula, Formula::Number(..1)) {
                    return field.fails(Fault::Range("at least 1"));
                }
                add(value, formula, field);
            }
            let places = entry
                .at
                .iter()
                .flatten()
                .map(|at| (at, "at"))
                .chain(entry.radius.iter().map(|it| (it, "radius")));
            for (index, (amount, key)) in places.enumerate() {
                let field = if key == "at" { own.key(key).item(index, None) } else { own.key(key) };
                match (self.length(amount, &field, Reads::Start)?, circle) {
                    (Formula::Number(..0), _) if key == "radius" => {
                        return field.fails(Fault::Range("0 or more"));
                    }
                    (formula, Some(circle)) => add(Value::Stat(circle[index]), formula, field),
                    (_, None) => {}
                }
            }
            uses.into_iter()
                .for_each(|(counter, formula, field)| add(Value::Counter(counter), formula, field));
        }
        for (at, entry) in self.scenario.combatants.iter().enumerate() {
            self.owner = Some(entry);
            let field = entry_field(at, entry).key("wounds");
            if let Some(formula) = self.optional(&entry.wounds, &field, Reads::Start)? {
                written.push(Written { entry: at, value: Value::Wounds, formula, field });
            }
        }
        let places =
            written.iter().enumerate().map(|(at, it)| ((it.entry, it.value), at)).collect();
        let mut walk = Walk {
            compiler: self,
            written: &written,
            places,
            done: vec![false; written.len()],
            path: Vec::new(),
            starts: Vec::new(),
        };
        (0..written.len()).try_for_each(|at| walk.visit(at))?;
        Ok(walk.starts)
    }
}

struct Walk<'a> {
    compiler: &'a Compiler<'a>,
    written: &'a [Written],
    places: HashMap<(usize, Value), usize>,
    done: Vec<bool>,
    path: Vec<usize>,
    starts: Vec<(Start, Field)>,
}

impl Walk<'_> {
    fn visit(&mut self, at: usize) -> Compiled<()> {
        if self.done[at] {
            return Ok(());
        }
        let Written { entry, value, formula, field } = &self.written[at];
        if let Some(first) = self.path.iter().position(|on_path| *on_path == at) {
            let circle = self.path[first..]
                .iter()
                .chain([&at])
                .map(|at| self.written[*at].field.to_string());
            return field.fails(Fault::Circle(circle.collect::<Vec<_>>().join(" -> ")));
        }
        if self.path.len() > MOST_NESTING {
            return field.fails(Fault::Limit("64 levels of starting values that read each other"));
        }
        let leader =
            self.compiler.leaders[*entry].filter(|it| it != entry && *value == Value::Initiative);
        let mut read = Vec::from_iter(leader.map(|leader| (leader, Value::Initiative)));
        for var in formula.names() {
            match var {
                Var::Of(_, value) => read.push((*entry, *value)),
                Var::Team(_, value, members) => {
                    read.extend(
                        members.iter().map(|id| (self.compiler.entry_of(id.index()), *value)),
                    );
                }
                _ => {}
            }
        }
        self.path.push(at);
        for (entry, value) in read {
            let value = if value == Value::MaxHealth { Value::Health } else { value };
            if let Some(&earlier) = self.places.get(&(entry, value)) {
                self.visit(earlier)?;
            }
        }
        self.path.pop();
        self.done[at] = true;
        let members = self.compiler.spans[*entry].clone();
        self.starts
            .push((Start { members, value: *value, formula: formula.clone() }, field.clone()));
        Ok(())
    }
}
