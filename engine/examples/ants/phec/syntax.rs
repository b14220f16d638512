//! The text of a program, as a tree.

use anyhow::{Result, anyhow};

/// Blocks and calls nest no deeper, which keeps the stack small.
pub const MAX_DEPTH: usize = 100;

/// As a label, it names nothing. As a target, it is the next statement.
pub const NEXT: &str = "_";

pub struct Statement<'a> {
    /// Its offset in the text.
    pub at: usize,
    pub name: &'a str,
    pub kind: Kind<'a>,
}

/// One word, or `Marker` and a word.
pub type Argument<'a> = Vec<&'a str>;
pub type Block<'a> = Vec<Statement<'a>>;

pub enum Kind<'a> {
    Instruction(Vec<&'a str>),
    Choose(Vec<&'a str>),
    Block(Block<'a>),
    Macro(Vec<&'a str>, Block<'a>),
    Call(&'a str, Vec<Argument<'a>>),
    If([Argument<'a>; 2], [Block<'a>; 2]),
}

pub fn parse(text: &str) -> Result<Block<'_>> {
    phec::program(text).map_err(|error| {
        let rest = text[error.location.offset..].split_whitespace().next();
        let found = rest.map_or("the end".into(), |word| format!("{word:?}"));
        anyhow!("line {}: expected {}, but found {found}", error.location.line, error.expected)
    })
}

peg::parser!(grammar phec() for str {
    pub rule program() -> Block<'input> = _ all:statement(0)+ { all }

    rule statement(depth: usize) -> Statement<'input>
        = at:position!() kind:condition(depth) { Statement { at, name: NEXT, kind } }
        / at:position!() !(key("Else") ("{" / key("If"))) name:word() kind:kind(depth) { Statement { at, name, kind } }

    rule kind(depth: usize) -> Kind<'input>
        = words:instruction() { Kind::Instruction(words) }
        / key("Choose") "(" _ labels:word() ++ ("," _) ")" _ { Kind::Choose(labels) }
        / condition(depth)
        / body:block(depth) { Kind::Block(body) }
        / names:list(<word()>) body:block(depth) { Kind::Macro(names, body) }
        / "&" _ name:word() values:list(<argument()>) { Kind::Call(name, values) }

    rule condition(depth: usize) -> Kind<'input>
        = key("If") left:argument() "=" _ right:argument()
          key("Then") yes:block(depth) no:otherwise(depth) { Kind::If([left, right], [yes, no]) }

    rule otherwise(depth: usize) -> Block<'input>
        = key("Else") no:block(depth) { no }
        / key("Else") shallow(depth) at:position!() kind:condition(depth + 1) { vec![Statement { at, name: NEXT, kind }] }
        / at:position!() { vec![Statement { at, name: NEXT, kind: Kind::Choose(vec![NEXT]) }] }

    rule block(depth: usize) -> Block<'input> = "{" _ shallow(depth) all:statement(depth + 1)+ "}" _ { all }
    rule shallow(depth: usize) = {? if depth < MAX_DEPTH { Ok(()) } else { Err("at most 100 blocks in each other") } }

    rule instruction() -> Vec<&'input str>
        = &key("Sense") words:word()*<4> sight:argument() { [words, sight].concat() }
        / &key("Flip") words:word()*<4> { words }
        / &(key("Mark") / key("Unmark") / key("PickUp") / key("Turn") / key("Move")) words:word()*<3> { words }
        / &key("Drop") words:word()*<2> { words }
        / expected!("an instruction")

    rule argument() -> Argument<'input> = &key("Marker") !(word() key("Then")) words:word()*<2> { words } / word:word() { vec![word] }
    rule list<T>(item: rule<T>) -> Vec<T> = "(" _ items:item() ** ("," _) ")" _ { items }
    rule key(key: &'static str) = quiet!{ word:word() {? word.eq_ignore_ascii_case(key).then_some(()).ok_or(key) } } / expected!(key)
    rule word() -> &'input str = quiet!{ word:$([c if c.is_alphanumeric() || c == '_']+) _ { word } } / expected!("a word")
    rule _ = quiet!{ ([c if c.is_whitespace()] / ";" [^'\n']*)* }
});
