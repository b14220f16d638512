//! Gives each statement a node, with its labels looked up and its macros written out.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, ensure};

use super::syntax::{Argument, Block, Kind, MAX_DEPTH, NEXT, Statement};
use crate::brain::{Action, Instruction};

/// Statements and their words. Equal states are merged later, so this is far more than a brain has.
const MAX_WORK: usize = 1_000_000;

#[derive(Clone, Copy)]
enum Node {
    State(Instruction),
    /// The same as another node, by the statement at this offset.
    Jump(usize, usize),
}

/// A word may be both: `left` can be a side and a label.
#[derive(Clone)]
struct Value<'a> {
    words: Argument<'a>,
    node: Option<usize>,
}

#[derive(Default)]
struct Scope<'a, 's> {
    outer: Option<&'s Scope<'a, 's>>,
    /// Those of its values that are a macro's arguments.
    parameters: &'a [&'a str],
    values: HashMap<&'a str, Value<'a>>,
    macros: HashMap<&'a str, (&'a [&'a str], &'a Block<'a>)>,
}

impl<'a> Scope<'a, '_> {
    fn outwards(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |scope| scope.outer)
    }

    fn value(&self, word: &'a str) -> Value<'a> {
        let bound = self.outwards().find_map(|scope| scope.values.get(word)).cloned();
        bound.unwrap_or(Value { words: vec![word], node: None })
    }

    fn words(&self, words: &[&'a str]) -> Vec<&'a str> {
        words.iter().flat_map(|word| self.value(word).words).collect()
    }

    /// Labels are equal if they are one, and other words if they are spelled alike.
    fn are_equal(&self, sides: &[Argument<'a>; 2]) -> Result<bool> {
        let is_parameter = |word| self.outwards().any(|scope| scope.parameters.contains(word));
        ensure!(sides.iter().flatten().any(is_parameter), "neither side of this If is a parameter");
        let [left, right] = sides.each_ref().map(|side| self.argument(side));
        let are_alike = left.words.join(" ").eq_ignore_ascii_case(&right.words.join(" "));
        Ok(left.node.zip(right.node).map_or(are_alike, |(left, right)| left == right))
    }

    fn argument(&self, argument: &[&'a str]) -> Value<'a> {
        match argument {
            &[word] => self.value(word),
            // `Marker` of a `Marker` is no operand, and must not grow with each call.
            _ => Value { words: self.words(argument).into_iter().take(3).collect(), node: None },
        }
    }

    fn node(&self, label: &'a str) -> Result<usize> {
        let Value { words, node } = self.value(label);
        node.with_context(|| match words[..] {
            [NEXT] => "no statement follows".into(),
            _ => format!("there is no label {:?} here", words.join(" ")),
        })
    }
}

struct Expansion {
    nodes: Vec<Node>,
    work: usize,
    /// The offset of the statement that a fault is blamed on.
    at: usize,
    /// That of the call that is being expanded.
    call: Option<usize>,
}

/// The instructions, of which the first is the start. Some are equal, or out of reach.
pub fn expand(program: &Block, text: &str) -> Result<Vec<Instruction>> {
    let mut expansion = Expansion { nodes: Vec::new(), work: 0, at: 0, call: None };
    let states = expansion.block(program, &Scope::default(), 0).and_then(|_| expansion.states());
    let line = |at| text[..at].split('\n').count();
    let caller = expansion.call.map(|call| format!(", called from line {}", line(call)));
    states.with_context(|| format!("line {}{}", line(expansion.at), caller.unwrap_or_default()))
}

impl Expansion {
    /// Returns the node at which it starts.
    fn block<'a>(
        &mut self,
        block: &'a Block,
        outer: &Scope<'a, '_>,
        depth: usize,
    ) -> Result<usize> {
        ensure!(depth <= MAX_DEPTH, "this expands without end, or to a depth of over {MAX_DEPTH}");
        let (mut scope, mut code) = (Scope { outer: Some(outer), ..Scope::default() }, Vec::new());
        let first = self.nodes.len();
        for statement @ &Statement { at, name, ref kind } in block {
            self.at = at;
            self.spend(1)?;
            let is_new = if let Kind::Macro(parameters, body) = kind {
                scope.macros.insert(name, (parameters, body)).is_none()
            } else {
                code.push(statement);
                let label = Value { words: vec![name], node: Some(self.push(Node::Jump(0, at))) };
                scope.values.insert(name, label).is_none() && !outer.parameters.contains(&name)
                    || name == NEXT
            };
            ensure!(is_new, "{name:?} is defined twice in this block");
        }
        ensure!(!code.is_empty(), "this block has only macros");
        for (index, statement) in code.iter().enumerate() {
            let node =
                (index + 1 < code.len()).then_some(first + index + 1).or(outer.value(NEXT).node);
            scope.values.insert(NEXT, Value { words: vec![NEXT], node });
            self.at = statement.at;
            self.nodes[first + index] = self.statement(statement, &scope, depth + 1)?;
        }
        Ok(first)
    }

    fn statement<'a>(
        &mut self,
        Statement { at, kind, .. }: &'a Statement,
        scope: &Scope<'a, '_>,
        depth: usize,
    ) -> Result<Node> {
        let start = match kind {
            Kind::Instruction(words) => {
                let spelled = [&words[..1], &scope.words(&words[1..])].concat();
                return Instruction::parse(&spelled, |word| {
                    scope.node(words.get(word).unwrap_or(&""))
                })
                .map(Node::State);
            }
            // Each flip takes one label, with one chance in as many as are left.
            Kind::Choose(labels) => {
                self.spend(labels.len())?;
                let mut nodes = labels.iter().rev().map(|label| scope.node(label));
                let last = nodes.next().context("there is nothing to choose")??;
                (2..).zip(nodes).try_fold(last, |rest, (odds, node)| {
                    anyhow::Ok(self.push(Node::State(Instruction {
                        action: Action::Flip(odds),
                        next: [node?, rest],
                    })))
                })?
            }
            Kind::Block(body) | Kind::Macro(_, body) => self.block(body, scope, depth)?,
            Kind::If(sides, [yes, no]) => {
                self.block(if scope.are_equal(sides)? { yes } else { no }, scope, depth)?
            }
            Kind::Call(name, arguments) => {
                self.spend(arguments.len())?;
                let found = scope.outwards().find_map(|home| Some((home, home.macros.get(name)?)));
                let (home, &(parameters, body)) =
                    found.ok_or_else(|| anyhow!("there is no macro {name:?} here"))?;
                let (wanted, given) = (parameters.len(), arguments.len());
                ensure!(wanted == given, "{name:?} has {wanted} parameters, and is given {given}");
                let values = parameters
                    .iter()
                    .copied()
                    .zip(arguments.iter().map(|argument| scope.argument(argument)));
                let values = values.chain([(NEXT, scope.value(NEXT))]).collect();
                let inner = Scope { outer: Some(home), parameters, values, ..Scope::default() };
                ensure!(inner.values.len() > wanted, "{name:?} has two parameters of one name");
                let caller = self.call.replace(*at);
                self.block(body, &inner, depth).inspect(|_| self.call = caller)?
            }
        };
        Ok(Node::Jump(start, *at))
    }

    fn spend(&mut self, work: usize) -> Result<()> {
        self.work += work;
        ensure!(
            self.work <= MAX_WORK,
            "this expands without end, or to over {MAX_WORK} statements and arguments"
        );
        Ok(())
    }

    fn push(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Makes each jump a copy of the instruction that it comes to.
    fn states(&mut self) -> Result<Vec<Instruction>> {
        let mut states = Vec::new();
        for mut node in 0..self.nodes.len() {
            let mut way = Vec::new();
            let state = loop {
                match self.nodes[node] {
                    Node::State(state) => break state,
                    Node::Jump(to, at) => {
                        way.push(node);
                        (node, self.at) = (to, at);
                    }
                }
                ensure!(
                    way.len() <= self.nodes.len(),
                    "these jumps go round, and come to no instruction"
                );
            };
            way.into_iter().for_each(|jump| self.nodes[jump] = Node::State(state));
            states.push(state);
        }
        Ok(states)
    }
}
