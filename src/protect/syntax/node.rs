//! One node of a normalised syntax tree.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;
use std::sync::LazyLock;

use foldhash::quality::RandomState;
use serde::Deserialize;

/// Seeded anew in each process, so that nobody can prepare two trees with one hash.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

/// What a node is, whatever its grammar calls it. A language's table sorts the grammar's kinds into these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    /// A keyword, operator or bracket.
    Token,
    Name,
    /// A string literal.
    Text,
    /// The text between JSX tags.
    Markup,
    /// A comment. Only those that a tool obeys stay in the tree.
    Comment,
    /// A comment that a tool applies to the whole file.
    FileDirective,
    /// A list of statements or members.
    Block,
    /// Code that runs only when it is called, named or not.
    Function,
    /// A function that stands apart from its type, as Go's methods do.
    Method,
    Constructor,
    /// A class, module or namespace.
    Type,
    /// Any other named thing, such as a struct or a macro.
    Definition,
    /// A statement that holds variables or definitions.
    Declaration,
    /// Binds names to a value.
    Variable,
    /// Changes a value that is there already.
    Update,
    Call,
    Arguments,
    /// A list literal.
    List,
    Loop,
    Branch,
    Try,
    /// A clause that catches what the statements before it throw.
    Handler,
    /// An `assert` statement.
    Assert,
    Import,
    /// The package that a file belongs to.
    Package,
    /// A decorator, annotation or attribute.
    Mark,
    /// A line of `#if`, `#else` or `#endif`.
    Condition,
    /// A type annotation in a language that runs without them.
    Annotation,
    /// Is dropped.
    Ignored,
    /// Stands for its child, if it has just one: brackets around an expression.
    Transparent,
    /// Gives its children to its parent.
    Spliced,
    /// Becomes its last child, with the others in front: decorators above a function.
    Prefixed,
    /// Belongs to the node before it: the body of a here-document.
    Trailer,
    Other,
}

#[derive(Debug)]
pub struct Node {
    /// The grammar's name for it.
    pub kind: &'static str,
    /// Its role in its parent, or nothing.
    pub field: &'static str,
    pub class: Class,
    /// The text of a leaf or a string.
    pub text: Box<str>,
    pub children: Vec<Node>,
    /// The hash of its type annotation. That is no part of `hash`, since one may be added.
    pub annotation: Option<u64>,
    /// Equal for equal trees.
    pub hash: u64,
    /// Its bytes in the source.
    pub span: Range<usize>,
    /// Its first line, from 1.
    pub line: u32,
    /// Whether it holds a syntax error.
    pub is_broken: bool,
}

impl Node {
    pub fn hash_of(value: impl Hash) -> u64 {
        HASHER.hash_one(value)
    }

    /// Brings `hash` and `is_broken` up to date with the children.
    pub(super) fn seal(&mut self) {
        self.hash = self.hash_with(|child| child.hash);
        self.is_broken |= self.children.iter().any(|child| child.is_broken);
    }

    fn hash_with(&self, of_child: impl Fn(&Node) -> u64) -> u64 {
        let mut hasher = HASHER.build_hasher();
        (self.kind, &self.text, self.children.len()).hash(&mut hasher);
        for child in &self.children {
            hasher.write_u64(of_child(child));
        }
        hasher.finish()
    }

    /// Its hash, whatever the `parts` within it hold.
    pub fn hash_without(&self, parts: &[&Node]) -> u64 {
        if parts.iter().any(|part| part.is(self)) {
            0
        } else if parts.iter().any(|part| self.encloses(part)) {
            self.hash_with(|child| child.hash_without(parts))
        } else {
            self.hash
        }
    }

    /// Tells it from every other node, equal ones too.
    pub fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    pub fn is(&self, other: &Node) -> bool {
        std::ptr::eq(self, other)
    }

    /// Whether the code of `other` lies within its own.
    pub fn encloses(&self, other: &Node) -> bool {
        self.span.start <= other.span.start && other.span.end <= self.span.end
    }

    pub fn is_token(&self, text: &str) -> bool {
        self.class == Class::Token && &*self.text == text
    }

    pub fn is_function(&self) -> bool {
        matches!(self.class, Class::Function | Class::Method | Class::Constructor)
    }

    pub fn field(&self, name: &str) -> Option<&Node> {
        self.children.iter().find(|child| child.field == name)
    }

    pub fn child(&self, class: Class) -> Option<&Node> {
        self.children.iter().find(|child| child.class == class)
    }

    /// Its children but for the tokens: the statements of a block, the items of a list.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = &Node> {
        self.children.iter().filter(|child| child.class != Class::Token)
    }

    pub fn marks(&self) -> impl Iterator<Item = &Node> {
        self.children.iter().filter(|child| child.class == Class::Mark)
    }

    /// Itself and all below it, in the order of the source.
    pub fn walk(&self) -> impl Iterator<Item = &Node> {
        self.walk_until(|_| false)
    }

    /// As `walk`, but nothing below a node for which `stops` holds.
    pub fn walk_until(&self, stops: impl Fn(&Node) -> bool) -> impl Iterator<Item = &Node> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            if !stops(node) {
                pending.extend(node.children.iter().rev());
            }
            Some(node)
        })
    }

    /// What runs when the statement does: all but the bodies of its functions.
    pub fn walk_evaluated(&self) -> impl Iterator<Item = &Node> {
        self.walk_until(Node::is_function)
    }

    /// The outermost blocks within it, but for those in its marks.
    pub fn blocks(&self) -> impl Iterator<Item = &Node> {
        let outer = self.walk_until(|node| matches!(node.class, Class::Block | Class::Mark));
        outer.filter(|node| node.class == Class::Block)
    }

    /// The text of every name in it.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.walk().filter(|node| node.class == Class::Name).map(|node| &*node.text)
    }

    /// Its leaves, with a string as one.
    pub fn tokens(&self) -> impl Iterator<Item = &Node> {
        let outer = self.walk_until(|node| node.class == Class::Text);
        outer.filter(|node| node.class == Class::Text || node.children.is_empty())
    }
}
