//! The names that a node defines, uses and calls.

use foldhash::HashSet;

use super::node::{Class, Node};

const ACCESSORS: [&str; 6] = [".", "?.", "->", "?->", "::", "&."];
/// A member of one of these is looked up like a plain name.
const OWN_OBJECTS: [&str; 6] = ["self", "this", "cls", "static", "super", "Self"];

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_numeric()) && text.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '$')
}

/// Whether a text holds a name or number, other than as a part of a longer one.
pub fn is_in(text: &str, name: &str) -> bool {
    let continues = |c: char| c.is_alphanumeric() || c == '_';
    let is_whole = |at: usize| !text[..at].ends_with(continues) && !text[at + name.len()..].starts_with(continues);
    text.match_indices(name).any(|(at, _)| is_whole(at))
}

/// The names along a statement's calls, without arguments: `expect(a).not.toBe(b)` gives `expect`, `not` and `toBe`.
pub fn chain(statement: &Node) -> Vec<&str> {
    spine(statement).filter(|node| node.class == Class::Name).map(|node| &*node.text).collect()
}

/// Whether its calls hang on each other, where `a(), b()` and `a() or b()` stand side by side.
pub fn is_one_chain(statement: &Node) -> bool {
    let joins = |token: &Node| {
        ACCESSORS.contains(&&*token.text) || ["await", "!", "!!", "$", "?", "<", ">"].contains(&&*token.text)
    };
    let is_operation = |node: &Node| node.kind.contains("binary") || node.kind.contains("comparison");
    spine(statement).all(|node| !is_operation(node) && (node.class != Class::Token || joins(node)))
}

/// The nodes along a statement's calls, without what is in their arguments.
pub fn spine(statement: &Node) -> impl Iterator<Item = &Node> {
    statement.walk_until(move |node| {
        let is_mark = node.class == Class::Mark && !node.is(statement);
        is_mark
            || node.is_function()
            || matches!(node.class, Class::Arguments | Class::Block | Class::Text | Class::List)
    })
}

/// The name of the function that a call ends in.
pub fn callee(call: &Node) -> Option<&str> {
    let is_callee = |child: &&Node| {
        let is_aside = matches!(child.class, Class::Arguments | Class::Block | Class::Comment | Class::Trailer);
        !is_aside && !child.is_function() && !child.kind.starts_with("type_arg") && child.field != "arguments"
    };
    let mut node = call;
    while node.class != Class::Name {
        node = node.parts().rfind(is_callee)?;
    }
    Some(&node.text)
}

/// The functions that a node calls itself. The grammar does not parse a macro's arguments, so those are read here.
pub fn calls_of(node: &Node) -> Vec<&str> {
    if node.class == Class::Call {
        return callee(node).into_iter().collect();
    }
    if node.kind != "token_tree" {
        return Vec::new();
    }
    let pieces: Vec<&Node> = node.children.iter().filter(|child| !child.is_token("!")).collect();
    let calls = pieces.windows(2).filter(|pair| pair[0].class == Class::Name && pair[1].class == Class::Arguments);
    calls.map(|pair| &*pair[0].text).collect()
}

/// What a variable or update assigns to.
pub fn target(node: &Node) -> Option<&Node> {
    let named = node.children.iter().find(|child| matches!(child.field, "name" | "left" | "pattern"));
    named.or_else(|| node.parts().find(|part| !matches!(part.class, Class::Mark | Class::Comment)))
}

/// Whether a target is a part of some value, as `a.b` and `a[0]` are.
pub fn is_member(target: &Node) -> bool {
    let is_access = |node: &Node| {
        let is_index = ["subscript", "index", "element_"].iter().any(|sign| node.kind.contains(sign));
        is_index || (node.class == Class::Token && ACCESSORS.contains(&&*node.text))
    };
    target.walk().any(is_access)
}

/// The nodes of the names that a statement defines.
pub fn defined(statement: &Node) -> Vec<&Node> {
    match statement.class {
        Class::Function | Class::Method | Class::Type | Class::Definition => {
            statement.field("name").into_iter().flat_map(plain_names).collect()
        }
        Class::Declaration => statement.parts().filter(|part| !part.is_function()).flat_map(defined).collect(),
        Class::Variable => match target(statement) {
            Some(target) if target.field == "name" && target.class == Class::Name => {
                statement.parts().filter(|part| part.field == "name").collect()
            }
            Some(target) if !is_member(target) => plain_names(target).collect(),
            _ => Vec::new(),
        },
        Class::Update => exported(statement).into_iter().collect(),
        _ => Vec::new(),
    }
}

fn plain_names(pattern: &Node) -> impl Iterator<Item = &Node> {
    let outer = pattern.walk_until(|node| node.field == "right" || node.kind == "user_type");
    outer.filter(|node| node.class == Class::Name && !matches!(node.field, "key" | "right" | "type"))
}

/// The `name` of CommonJS's `exports.name = value`.
fn exported(update: &Node) -> Option<&Node> {
    let target = target(update)?;
    match chain(target)[..] {
        ["exports", _] | ["module", "exports", _] => target.field("property"),
        _ => None,
    }
}

/// The names that a statement takes from the code around it.
pub fn used<'a>(statement: &'a Node, except: Option<&Node>, has_fixtures: bool) -> Vec<&'a str> {
    let mut search = Search { except: except.map(Node::id), has_fixtures, ..Search::default() };
    search.visit(statement);
    search.found
}

#[derive(Default)]
struct Search<'a> {
    except: Option<usize>,
    has_fixtures: bool,
    /// The ids of the nodes that define a name, and so do not use it.
    definers: HashSet<usize>,
    locals: HashSet<&'a str>,
    /// The locals in the order of their definition, to forget those of a block at its end.
    history: Vec<&'a str>,
    seen: HashSet<&'a str>,
    found: Vec<&'a str>,
}

impl<'a> Search<'a> {
    fn visit(&mut self, node: &'a Node) {
        // PHP's `\Exception` is the same whatever the file imports.
        let is_absolute =
            node.kind == "qualified_name" && node.tokens().next().is_some_and(|first| first.is_token("\\"));
        if Some(node.id()) == self.except || is_absolute {
            return;
        }
        if node.class == Class::Name && !self.definers.contains(&node.id()) && !self.locals.contains(&*node.text) {
            self.note(&node.text);
        }
        let own = if node.class == Class::Declaration { Vec::new() } else { defined(node) };
        self.definers.extend(own.iter().map(|name| name.id()));
        let outer = self.history.len();
        self.note_indirect_uses(node);
        self.visit_children(node);
        if node.class == Class::Block || node.is_function() {
            for name in self.history.drain(outer..) {
                self.locals.remove(name);
            }
        }
        for name in own {
            self.bind(&name.text);
        }
    }

    fn note_indirect_uses(&mut self, node: &'a Node) {
        // A mark may name a fixture or a source of rows in a string.
        if node.class == Class::Mark {
            let strings = node.walk_until(|part| part.class == Class::List).filter(|part| part.class == Class::Text);
            for string in strings {
                self.note(&string.text);
            }
        }
        // Java and PHP keep functions apart from variables, so no local hides one.
        let is_plain_call = matches!(node.kind, "method_invocation" | "function_call_expression");
        if is_plain_call
            && let Some(name) = node.children.first().filter(|first| first.class == Class::Name)
            && name.field != "object"
        {
            self.note(&name.text);
        }
    }

    fn visit_children(&mut self, node: &'a Node) {
        for (at, child) in node.children.iter().enumerate() {
            if node.is_function() && child.field.starts_with("parameter") && !self.has_fixtures {
                self.bind_parameters(child);
            }
            if child.class != Class::Name {
                self.visit(child);
                continue;
            }
            let is_key = child.field == "key" && child.kind == "property_identifier";
            let is_keyword = child.field == "name" && node.kind == "keyword_argument";
            match owner(&node.children[..at]) {
                Owner::None if is_key || is_keyword => {}
                Owner::None => self.visit(child),
                Owner::Own => self.note(&child.text),
                Owner::Other => {}
            }
        }
    }

    fn bind_parameters(&mut self, parameters: &'a Node) {
        let each = if parameters.class == Class::Name { vec![parameters] } else { parameters.parts().collect() };
        for parameter in each {
            let name = if parameter.class == Class::Name { Some(parameter) } else { parameter.field("name") };
            for word in name.into_iter().flat_map(Node::words) {
                self.bind(word);
            }
        }
    }

    fn bind(&mut self, name: &'a str) {
        if self.locals.insert(name) {
            self.history.push(name);
        }
    }

    fn note(&mut self, name: &'a str) {
        if self.seen.insert(name) {
            self.found.push(name);
        }
    }
}

/// What a name is a member of.
enum Owner {
    None,
    /// `self`, or its like.
    Own,
    Other,
}

fn owner(before: &[Node]) -> Owner {
    match before {
        [.., object, access] if access.class == Class::Token && ACCESSORS.contains(&&*access.text) => {
            let name = match &object.children[..] {
                [] => &object.text,
                [only] | [_, only] => &only.text,
                _ => return Owner::Other,
            };
            if OWN_OBJECTS.contains(&&**name) { Owner::Own } else { Owner::Other }
        }
        _ => Owner::None,
    }
}
