//! What stands between two dollar signs: numbers and variables, with + − * / and brackets.
//!
//! The crate exmex would add 23 s to a build, and reads neither `2.5e-1` nor names in most scripts.

use pbd2d::limits;

/// Why an expression has no value.
pub enum Fault {
    /// The expression itself is wrong.
    Own(String),
    /// One of its variables is.
    Variable(pbd2d::Error),
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && text.chars().all(is_word)
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// `variable` gives the text of each variable.
pub fn evaluate(
    text: &str,
    variable: &mut dyn FnMut(&str) -> Result<String, Fault>,
) -> Result<f64, Fault> {
    let mut parser = Parser { rest: text.trim(), variable };
    let value = parser.sum(0)?;
    if !parser.rest.is_empty() {
        return Err(parser.expected("one of + - * /"));
    }
    if value.is_finite() { Ok(value) } else { Err(Fault::Own("it has no finite value".to_owned())) }
}

struct Parser<'a> {
    /// It begins with no blank.
    rest: &'a str,
    variable: &'a mut dyn FnMut(&str) -> Result<String, Fault>,
}

impl<'a> Parser<'a> {
    fn sum(&mut self, depth: usize) -> Result<f64, Fault> {
        let mut value = self.product(depth)?;
        while let Some(sign) = self.symbol("+-") {
            let term = self.product(depth)?;
            value += if sign == "+" { term } else { -term };
        }
        Ok(value)
    }

    fn product(&mut self, depth: usize) -> Result<f64, Fault> {
        let mut value = self.factor(depth)?;
        while let Some(sign) = self.symbol("*/") {
            let factor = self.factor(depth)?;
            value = if sign == "*" { value * factor } else { value / factor };
        }
        Ok(value)
    }

    fn factor(&mut self, depth: usize) -> Result<f64, Fault> {
        if depth > limits::NESTING {
            return Err(Fault::Own(format!("it nests deeper than {}", limits::NESTING)));
        }
        match self.symbol("+-(") {
            Some("+") => self.factor(depth + 1),
            Some("-") => Ok(-self.factor(depth + 1)?),
            Some(_) => {
                let value = self.sum(depth + 1)?;
                self.symbol(")").map(|_| value).ok_or_else(|| self.expected("a closing bracket"))
            }
            None => self.operand(),
        }
    }

    fn operand(&mut self) -> Result<f64, Fault> {
        let word = |text: &str| text.find(|c| !is_word(c) && c != '.').unwrap_or(text.len());
        let mut length = word(self.rest);
        let (head, tail) = self.rest.split_at(length);
        if is_name(head) {
            let name = self.take(length);
            if self.rest.starts_with('(') {
                return Err(Fault::Own(format!("there are no functions such as {name}()")));
            }
            let text = (self.variable)(name)?;
            let not_numeric = |_| Fault::Own(format!("{name} is {text:?}, which is not a number"));
            return text.trim().parse().map_err(not_numeric);
        }
        if head.ends_with(['e', 'E']) && tail.starts_with(['+', '-']) {
            length += 1 + word(&tail[1..]);
        }
        let value = self.rest[..length].parse().map_err(|_| self.expected("a number or a name"))?;
        self.take(length);
        Ok(value)
    }

    fn symbol(&mut self, any_of: &str) -> Option<&'a str> {
        self.rest.starts_with(|first| any_of.contains(first)).then(|| self.take(1))
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest.trim_start();
        taken
    }

    fn expected(&self, what: &str) -> Fault {
        Fault::Own(match self.rest {
            "" => format!("expected {what} at its end"),
            rest => format!("expected {what} at {rest:?}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(text: &str) -> Option<f64> {
        evaluate(text, &mut |name| Ok(if name == "size" { " -3 " } else { "red" }.to_owned())).ok()
    }

    #[test]
    fn products_bind_tighter_than_sums_and_both_run_from_the_left() {
        let cases = [
            ("1 + 2*3", 7.0),
            ("8/4/2 - 1 - 1", -1.0),
            ("-size*3/4 - -(size + 1)", 0.25),
            ("size-1", -4.0),
            ("2.5e-1+.5", 0.75),
        ];
        cases.into_iter().for_each(|(text, expected)| assert_eq!(value(text), Some(expected)));
    }

    #[test]
    fn what_is_not_arithmetic_has_no_value() {
        let deep = "(".repeat(100_000);
        for text in
            ["", "1 +", "(1", "1)", "2 3", "2size", "1/0", "color*2", "size(2)", "1e", &deep]
        {
            assert_eq!(value(text), None, "{text}");
        }
    }
}
