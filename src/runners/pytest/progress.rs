//! How far a test got, by the source that pytest quotes above the failing line.

/// How many statements of the test stand above the one marked `>`. Layout, comments and docstrings do not count.
pub(super) fn statements_passed(body: &str) -> Option<u32> {
    // Every failure of every runner is asked, and this search is the fastest.
    if !body.contains("\n>   ") {
        return None;
    }
    // In a chain of exceptions, the last traceback is the one that left the test.
    let traceback = body.rsplit_once("exception:\n").or_else(|| body.rsplit_once("exception occurred:\n"));
    let traceback = traceback.map_or(body, |(_, last)| last);
    let (above, failing) = traceback.split_once("\n>   ")?;
    let is_definition = |line: &&str| line.trim_start().trim_start_matches("async ").starts_with("def ");
    let mut source = above.lines().skip_while(|line| !is_definition(line)).peekable();
    // With `--tb=short`, and for an error in a helper, the test's own source is not there.
    if source.peek().is_none() || above.contains("\n_ _ _") {
        return None;
    }
    let mut scanner = Scanner::default();
    for line in source.chain(failing.lines().take(1)) {
        scanner.read(line.trim());
    }
    // The definition and the failing statement are among those that began.
    scanner.statements.checked_sub(2)
}

#[derive(Default)]
struct Scanner {
    statements: u32,
    open_brackets: usize,
    open_quote: Option<&'static str>,
    is_continued: bool,
}

impl Scanner {
    fn read(&mut self, line: &str) {
        let is_within_statement = self.open_brackets > 0 || self.open_quote.is_some() || self.is_continued;
        let is_code = !line.is_empty() && !line.starts_with(['#', '"', '\'']);
        if is_code && !is_within_statement {
            self.statements += 1;
        }
        let mut rest = line;
        while !rest.is_empty() {
            rest = self.step(rest);
        }
        self.is_continued = line.ends_with('\\');
        // Only three quotes open a string that goes on in the next line.
        self.open_quote.take_if(|quote| quote.len() == 1);
    }

    /// Reads what `text` opens with, and returns the rest.
    fn step<'a>(&mut self, text: &'a str) -> &'a str {
        let mut chars = text.chars();
        let first = chars.next();
        if let Some(quote) = self.open_quote {
            if let Some(rest) = text.strip_prefix(quote) {
                self.open_quote = None;
                return rest;
            }
            if first == Some('\\') {
                chars.next();
            }
        } else if let Some(quote) = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| text.starts_with(quote)) {
            self.open_quote = Some(quote);
            return &text[quote.len()..];
        } else {
            match first {
                Some('#') => return "",
                Some('(' | '[' | '{') => self.open_brackets += 1,
                Some(')' | ']' | '}') => self.open_brackets = self.open_brackets.saturating_sub(1),
                _ => {}
            }
        }
        chars.as_str()
    }
}
