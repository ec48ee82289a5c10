//! Finds the lists whose items each make one more case of a test.
//!
//! Only those may grow. Any other list may be an expected value, or a list of what to skip.

use foldhash::{HashMap, HashSet};

use super::{idioms, roles};
use crate::protect::syntax::{Class, Document, Node, names};
use crate::protect::wildcard;

const TAKES_ROWS: [&str; 5] = ["parametrize", "fixture", "expand", "ValueSource", "CsvSource"];
const ITERATES: [&str; 3] = ["forEach", "each", "each_with_index"];

/// The ids of a file's tables.
pub fn find(document: &Document) -> HashSet<usize> {
    let sources: Vec<&Node> = document.root.walk().flat_map(|node| row_sources(document, node)).collect();
    let mut tables: HashSet<usize> = sources.iter().filter_map(|source| list_in(source)).map(Node::id).collect();

    let is_iterated = |source: &&&Node| source.words().count() == 1;
    let iterated = sources.iter().filter(is_iterated).flat_map(|source| source.walk()).map(Node::id).collect();
    for block in document.root.walk().filter(|node| node.class == Class::Block) {
        tables.extend(variables_of(block, &iterated).into_iter().map(Node::id));
    }
    tables
}

/// The lists in a block's variables, if nothing is done with them but to take rows. `iterated` holds the ids of the
/// names that rows are taken from.
fn variables_of<'a>(block: &'a Node, iterated: &HashSet<usize>) -> Vec<&'a Node> {
    let own = block.parts().flat_map(|statement| statement.walk_until(|node| node.class != Class::Declaration));
    let variables: Vec<(&Node, &Node)> = own.filter_map(list_variable).collect();
    if variables.is_empty() {
        return Vec::new();
    }
    let mut uses: HashMap<&str, Vec<&Node>> = HashMap::default();
    for name in block.walk().filter(|node| node.class == Class::Name) {
        uses.entry(&name.text).or_default().push(name);
    }
    let is_table = |name: &Node| {
        let all = &uses[&*name.text];
        all.len() > 1 && all.iter().all(|other| other.is(name) || iterated.contains(&other.id()))
    };
    variables.into_iter().filter(|(name, _)| is_table(name)).map(|(_, list)| list).collect()
}

/// The expressions that a node takes rows from.
fn row_sources<'a>(document: &Document, node: &'a Node) -> Vec<&'a Node> {
    match node.class {
        Class::Loop if runs_cases(document, node) => {
            let head = node.parts().find(|part| part.kind == "range_clause").unwrap_or(node);
            let source = head.field("right").or_else(|| head.field("value"));
            let first_unnamed = || head.parts().find(|part| !matches!(part.class, Class::Variable | Class::Mark));
            source.or_else(first_unnamed).into_iter().collect()
        }
        Class::Call | Class::Mark => rows_of_call(document, node),
        Class::Function if node.field("name").is_some_and(|name| name.text.to_lowercase().contains("provide")) => {
            let statements = node.blocks().flat_map(Node::parts);
            statements.filter(|statement| statement.kind == "return_statement").flat_map(Node::parts).collect()
        }
        _ => Vec::new(),
    }
}

fn rows_of_call<'a>(document: &Document, call: &'a Node) -> Vec<&'a Node> {
    let Some(callee) = names::callee(call) else { return Vec::new() };
    if ITERATES.contains(&callee) && runs_cases(document, call) {
        let member = call.field("function").unwrap_or(call);
        return member.parts().next().into_iter().collect();
    }
    // To lodash, `each` is a loop that may do anything.
    let table = &document.language.table;
    let declares = |name: &&str| wildcard::any(&table.test_calls, name) || wildcard::any(&table.group_calls, name);
    let is_test_each = ["each", "for"].contains(&callee) && names::chain(call).first().is_some_and(declares);
    if !is_test_each && !TAKES_ROWS.contains(&callee) {
        return Vec::new();
    }
    let arguments = call.child(Class::Arguments).into_iter().flat_map(Node::parts);
    arguments.map(|argument| argument.field("value").unwrap_or(argument)).collect()
}

/// Whether each turn of a loop checks something, and none can end the others.
fn runs_cases(document: &Document, repetition: &Node) -> bool {
    let Some(body) = repetition.blocks().last() else { return false };
    let declares_tests = body.parts().any(|statement| roles::is_test(document, statement));
    let ends_loop = body.walk_evaluated().any(|node| node.is_token("return") || node.is_token("break"));
    (declares_tests || idioms::holds_assertion(body)) && !ends_loop && !idioms::skips(body.walk_evaluated())
}

/// The list that an expression is, under a type or a reference.
fn list_in(expression: &Node) -> Option<&Node> {
    match expression.kind {
        _ if expression.class == Class::List => Some(expression),
        "composite_literal" if expression.field("type").is_some_and(is_collection) => expression.child(Class::List),
        "as_expression" | "satisfies_expression" | "reference_expression" => expression.child(Class::List),
        "array_creation_expression" | "implicit_array_creation_expression" => expression.child(Class::List),
        _ => None,
    }
}

fn is_collection(go_type: &Node) -> bool {
    ["slice", "array", "map"].iter().any(|word| go_type.kind.contains(word))
}

fn list_variable(node: &Node) -> Option<(&Node, &Node)> {
    if node.class != Class::Variable {
        return None;
    }
    let [name] = names::defined(node)[..] else { return None };
    Some((name, list_in(node.parts().next_back()?)?))
}
