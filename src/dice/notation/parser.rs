//! The grammar of formulas.

use super::tokens::{Token, next_token};
use super::{MAX_NESTING, Name, NotationError, Parsed, Role, Side};
use crate::dice::formula::{Formula, Function, Operator, RollId, UnaryFunction};
use crate::dice::{MAX_DICE, MAX_SIDES, Number};

/// What a variable number of dice counts toward a formula's limit.
const UNKNOWN_DICE: i64 = 50;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Number,
    Condition,
    /// `concentrating` is a condition, unless someone has a stat of that name.
    Either,
}

pub struct Expression(Formula<Name>, Type);

impl Expression {
    pub fn expect(self, kind: Type) -> Parsed<Formula<Name>> {
        match (self.1, kind) {
            (own, _) if own == kind || own == Type::Either => Ok(self.0),
            (_, Type::Condition) => Err(NotationError::NotACondition),
            _ => Err(NotationError::NotANumber),
        }
    }
}

/// The operators, loosest first.
const LEVELS: [&[(&str, Operator)]; 5] = [
    &[("or", Operator::Or)],
    &[("and", Operator::And)],
    &[
        ("<", Operator::Less),
        ("<=", Operator::AtMost),
        (">", Operator::Greater),
        (">=", Operator::AtLeast),
        ("==", Operator::Equal),
        ("!=", Operator::NotEqual),
    ],
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("//", Operator::DivideDown)],
];
const COMPARISON: usize = 2;

pub struct Parser<'a> {
    rest: &'a str,
    /// The token that `rest` begins with, and the text after it.
    lookahead: Option<(Token<'a>, &'a str)>,
    dice: i64,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut parser = Self { rest: text, lookahead: None, dice: 0, depth: 0 };
        parser.move_to(text);
        parser
    }

    fn move_to(&mut self, mut rest: &'a str) {
        self.rest = rest;
        self.lookahead = next_token(&mut rest).ok().flatten().map(|word| (word, rest));
    }

    pub fn parse_all(mut self) -> Parsed<Expression> {
        self.peek()?.ok_or(NotationError::Empty)?;
        let part = self.binary(0)?;
        match self.peek()? {
            None => Ok(part),
            Some(Token::Symbol("%")) => {
                Err(NotationError::Usage("a remainder as mod(a, b), and a share as x * 0.75"))
            }
            Some(_) => Err(self.expected("an operator such as + or *")),
        }
    }

    pub fn next(&mut self) -> Parsed<Option<Token<'a>>> {
        let word = self.peek()?;
        self.move_to(self.lookahead.map_or("", |(_, rest)| rest));
        Ok(word)
    }

    pub fn peek(&self) -> Parsed<Option<Token<'a>>> {
        self.lookahead.map_or_else(|| next_token(&mut { self.rest }), |(word, _)| Ok(Some(word)))
    }

    pub fn accept(&mut self, wanted: &str) -> bool {
        match self.lookahead {
            Some((Token::Symbol(word) | Token::Name(word), rest))
                if word.eq_ignore_ascii_case(wanted) =>
            {
                self.move_to(rest);
                true
            }
            _ => false,
        }
    }

    fn expected(&self, wanted: &'static str) -> NotationError {
        NotationError::Expected { wanted, before: self.rest.trim().chars().take(20).collect() }
    }

    fn close(&mut self) -> Parsed<()> {
        self.peek()?;
        if self.accept(")") { Ok(()) } else { Err(self.expected("a closing )")) }
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(NotationError::TooDeep);
        }
        let inner = parse(self);
        self.depth -= 1;
        inner
    }

    fn binary(&mut self, level: usize) -> Parsed<Expression> {
        let Some(operators) = LEVELS.get(level) else { return self.unary() };
        if level == COMPARISON && self.accept("not") {
            let inner = self.nested(|parser| parser.binary(level))?.expect(Type::Condition)?;
            let denied = Formula::chain(inner, vec![(Operator::Equal, Formula::Number(0))]);
            return Ok(Expression(denied, Type::Condition));
        }
        let first = self.binary(level + 1)?;
        let mut rest = Vec::new();
        while let Some((_, operator)) = operators.iter().find(|(sign, _)| self.accept(sign)) {
            rest.push((*operator, self.binary(level + 1)?));
        }
        join(level, first, rest)
    }

    fn unary(&mut self) -> Parsed<Expression> {
        let operator = if self.accept("-") {
            Operator::Subtract
        } else if self.accept("+") {
            Operator::Add
        } else {
            return self.primary();
        };
        let inner = self.nested(Self::unary)?.expect(Type::Number)?;
        Ok(Expression(Formula::chain(Formula::Number(0), vec![(operator, inner)]), Type::Number))
    }

    fn count_dice(&mut self, count: i64) -> Parsed<()> {
        self.dice = self.dice.saturating_add(count.max(0));
        if self.dice > MAX_DICE.into() { Err(NotationError::TooManyDice) } else { Ok(()) }
    }

    fn primary(&mut self) -> Parsed<Expression> {
        let missing = self.expected("a number, dice or a name");
        match self.next()? {
            Some(Token::Number(number)) => self.after_number(number),
            Some(Token::Dice(dice)) => {
                self.count_dice(dice.count.into())?;
                Ok(Expression(Formula::Roll(dice, RollId::default(), 0), Type::Number))
            }
            Some(Token::Symbol("(")) => self.bracketed(),
            Some(Token::Name(name)) => self.after_name(name),
            Some(Token::Quoted(name)) => {
                Ok(Expression(Formula::Name(Name::Stat(Role::Actor, name.into())), Type::Number))
            }
            _ => Err(missing),
        }
    }

    fn bracketed(&mut self) -> Parsed<Expression> {
        let inner = self.nested(|parser| parser.binary(0))?;
        self.close()?;
        Ok(inner)
    }

    /// A stat block's `12 (2d6 + 5)` means the dice; `2(d6 + 1)` may mean a product.
    fn after_number(&mut self, number: Number) -> Parsed<Expression> {
        let spaced = self.rest.starts_with(char::is_whitespace);
        if !self.accept("(") {
            return Ok(Expression(Formula::constant(number), Type::Number));
        }
        let inner = self.bracketed()?;
        match inner.0 {
            Formula::Roll(dice, _, bonus)
                if number == (dice.average() + i64::from(bonus)).into() => {}
            _ if spaced && inner.0.has_dice() => {}
            _ => return Err(NotationError::Usage("a product with *, like 2 * (d6 + 1)")),
        }
        Ok(inner)
    }

    fn after_name(&mut self, name: &'a str) -> Parsed<Expression> {
        let (role, name) = match name.to_lowercase().as_str() {
            "true" => return Ok(Expression(Formula::Number(1), Type::Condition)),
            "false" => return Ok(Expression(Formula::Number(0), Type::Condition)),
            "target" if self.accept(".") => (Role::Target, self.name()?),
            "event" if self.accept(".") => return self.event_field(),
            _ if self.accept(".") => {
                let usage = "target.health for the target, or sum(party.health) for a team";
                return Err(NotationError::Usage(usage));
            }
            _ => (Role::Actor, name),
        };
        if !self.accept("(") {
            let is_either = name.eq_ignore_ascii_case("concentrating");
            let kind = if is_either { Type::Either } else { Type::Number };
            return Ok(Expression(Formula::Name(Name::Stat(role, name.into())), kind));
        }
        let call = self.nested(|parser| parser.call(role, name))?;
        self.close()?;
        Ok(call)
    }

    fn event_field(&mut self) -> Parsed<Expression> {
        let (name, kind) = match self.name()?.to_lowercase().as_str() {
            "amount" => (Name::EventAmount, Type::Number),
            "roll" => (Name::EventRoll, Type::Number),
            "margin" => (Name::EventMargin, Type::Number),
            "is" if self.accept("(") => {
                let word = self.name()?;
                self.close()?;
                (Name::EventIs(word.into()), Type::Condition)
            }
            _ => {
                return Err(NotationError::Usage(
                    "event.amount, event.roll, event.margin or event.is(\"word\")",
                ));
            }
        };
        Ok(Expression(Formula::Name(name), kind))
    }

    fn name(&mut self) -> Parsed<&'a str> {
        let missing = self.expected("a name");
        match self.next()? {
            Some(Token::Name(name) | Token::Quoted(name)) => Ok(name),
            _ => Err(missing),
        }
    }

    fn call(&mut self, role: Role, function: &str) -> Parsed<Expression> {
        let number = match (function.to_lowercase().as_str(), role) {
            ("has", _) => return self.has(role),
            ("is", _) => {
                let name = Name::Is(role, self.name()?.into());
                return Ok(Expression(Formula::Name(name), Type::Condition));
            }
            ("takes", _) => Formula::Name(Name::Takes(role, self.name()?.into())),
            (_, Role::Target) => return Err(NotationError::Function(function.into())),
            ("min", _) => return self.aggregate(Operator::Min),
            ("max", _) => return self.aggregate(Operator::Max),
            ("sum", _) => return self.aggregate(Operator::Add),
            ("if", _) => return self.selection(Function::If),
            ("at", _) => return self.selection(Function::At),
            (name, _) if let Ok(function) = name.parse() => self.unary_call(function)?,
            ("mod", _) => self.pair(Operator::Modulo, "mod(number, divisor)")?,
            ("pow", _) => self.pair(Operator::Power, "pow(number, exponent)")?,
            ("dice", _) => self.dice()?,
            ("vary", _) => {
                self.count_dice(2)?;
                let parts: [_; 2] = self.numbers("vary(number, percent)")?;
                Formula::Call(Function::Vary(RollId::default()), parts.into())
            }
            ("total", _) => self.total()?,
            _ => return Err(NotationError::Function(function.into())),
        };
        Ok(Expression(number, Type::Number))
    }

    /// Expressions with commas between them.
    fn list(&mut self) -> Parsed<Vec<Expression>> {
        let mut parts = vec![self.binary(0)?];
        while self.accept(",") {
            parts.push(self.binary(0)?);
        }
        Ok(parts)
    }

    fn numbers<const N: usize>(&mut self, usage: &'static str) -> Parsed<[Formula<Name>; N]> {
        let numbers = self.list()?.into_iter().map(|part| part.expect(Type::Number));
        numbers.collect::<Parsed<Vec<_>>>()?.try_into().map_err(|_| NotationError::Usage(usage))
    }

    /// As in a spreadsheet, `round(x, 2)` keeps two decimals.
    fn unary_call(&mut self, function: UnaryFunction) -> Parsed<Formula<Name>> {
        let usage = NotationError::Usage("one number in the brackets, or round(number, decimals)");
        let call = |number| Formula::call(Function::Unary(function), vec![number]);
        let number = self.binary(0)?.expect(Type::Number)?;
        if !self.accept(",") {
            return Ok(call(number));
        }
        match self.binary(0)?.0 {
            Formula::Number(decimals @ -9..=9) if function == UnaryFunction::Round => {
                let scale = Formula::constant(Number::whole(10).pow(decimals.into()));
                let scaled = Formula::chain(number, vec![(Operator::Multiply, scale.clone())]);
                Ok(Formula::chain(call(scaled), vec![(Operator::Divide, scale)]))
            }
            _ => Err(usage),
        }
    }

    fn pair(&mut self, operator: Operator, usage: &'static str) -> Parsed<Formula<Name>> {
        let [left, right] = self.numbers(usage)?;
        Ok(Formula::chain(left, vec![(operator, right)]))
    }

    fn has(&mut self, role: Role) -> Parsed<Expression> {
        let word = self.name()?.into();
        let source = match () {
            () if !self.accept(",") => None,
            () if self.accept("self") => Some(Role::Actor),
            () if self.accept("target") => Some(Role::Target),
            () => return Err(NotationError::Usage("who applied it as self or target")),
        };
        Ok(Expression(Formula::Name(Name::Has(role, word, source)), Type::Condition))
    }

    fn dice(&mut self) -> Parsed<Formula<Name>> {
        let parts = self.numbers("dice(number, sides)")?;
        let [count, sides] = &parts;
        self.count_dice(count.as_constant().map_or(UNKNOWN_DICE, Number::floor))?;
        if sides.as_constant().is_some_and(|sides| !(1..=MAX_SIDES.into()).contains(&sides.floor()))
        {
            return Err(NotationError::Sides);
        }
        Ok(Formula::Call(Function::Dice(RollId::default()), parts.into()))
    }

    /// A condition counts as 1 where it holds.
    fn total(&mut self) -> Parsed<Formula<Name>> {
        let usage = NotationError::Usage(
            "total(allies, ...) or total(enemies, ...), with no dice, event or other total in it",
        );
        let side = match () {
            () if self.accept("allies") && self.accept(",") => Side::Allies,
            () if self.accept("enemies") && self.accept(",") => Side::Enemies,
            () => return Err(usage),
        };
        let each = match self.binary(0)? {
            Expression(condition, Type::Condition) => condition,
            number => number.expect(Type::Number)?,
        };
        let is_barred = |name: &Name| {
            matches!(
                name,
                Name::Total(..)
                    | Name::EventRoll
                    | Name::EventMargin
                    | Name::EventAmount
                    | Name::EventIs(_)
            )
        };
        match each.has_dice() || each.names().into_iter().any(is_barred) {
            true => Err(usage),
            false => Ok(Formula::Name(Name::Total(side, each.into()))),
        }
    }

    /// `if` and `at`: the first part picks one of the others.
    fn selection(&mut self, function: Function) -> Parsed<Expression> {
        let mut parts = self.list()?;
        let picks = match (function, parts.len()) {
            (Function::If, 3) => parts.remove(0).expect(Type::Condition)?,
            (Function::If, _) => return Err(NotationError::Usage("if(condition, number, number)")),
            (_, 2..) => parts.remove(0).expect(Type::Number)?,
            _ => return Err(NotationError::Usage("at(place, first, second, ...)")),
        };
        let others = parts.into_iter().map(|part| part.expect(Type::Number));
        let arguments = std::iter::once(Ok(picks)).chain(others).collect::<Parsed<_>>()?;
        Ok(Expression(Formula::Call(function, arguments), Type::Number))
    }

    fn aggregate(&mut self, join: Operator) -> Parsed<Expression> {
        let start = self.rest;
        if let Ok(team) = self.name()
            && !team.eq_ignore_ascii_case("target")
            && self.accept(".")
        {
            let (team, stat) = (team.to_owned(), self.name()?.to_owned());
            let is_of_the_event = team.eq_ignore_ascii_case("event")
                && ["amount", "roll", "margin"].contains(&&*stat.to_lowercase())
                && self.peek()? != Some(Token::Symbol(")"));
            if !is_of_the_event {
                return Ok(Expression(
                    Formula::Name(Name::Team { join, team, stat }),
                    Type::Number,
                ));
            }
        }
        self.move_to(start);
        let mut parts = self.list()?;
        let first = parts.remove(0);
        let rest = parts.into_iter().map(|part| (join, part)).collect();
        Ok(Expression(chain(first, rest, Type::Number)?, Type::Number))
    }
}

/// Joins the operands of one precedence level into one expression.
fn join(level: usize, first: Expression, rest: Vec<(Operator, Expression)>) -> Parsed<Expression> {
    let (takes, gives) = match level {
        _ if rest.is_empty() => return Ok(first),
        COMPARISON if rest.len() > 1 => {
            return Err(NotationError::Usage("a < b < c as a < b and b < c"));
        }
        ..COMPARISON => (Type::Condition, Type::Condition),
        COMPARISON => (Type::Number, Type::Condition),
        _ => (Type::Number, Type::Number),
    };
    Ok(Expression(chain(first, rest, takes)?, gives))
}

fn chain(first: Expression, rest: Vec<(Operator, Expression)>, of: Type) -> Parsed<Formula<Name>> {
    let first = first.expect(of)?;
    let rest = rest.into_iter().map(|(operator, part)| Ok((operator, part.expect(of)?)));
    Ok(Formula::chain(first, rest.collect::<Parsed<_>>()?))
}
