use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::Likeness::{self, OtherCause, OtherValues, Same};
use super::{Signature, faults, likeness, widen};
use crate::cause::{Message, Secrets};

fn signature_of(message: Message) -> Signature {
    faults(&[message], &Secrets::default()).remove(0).signature
}

fn signature(body: &str) -> Signature {
    signature_of(Message::of(body))
}

#[track_caller]
fn assert_all(wanted: Likeness, pairs: &[(&str, &str)]) {
    for (old, new) in pairs {
        let (old, new) = (signature(old), signature(new));
        assert_eq!(likeness(&old, &new), wanted, "{old:?} and {new:?}");
    }
}

#[test]
fn what_varies_between_runs_is_no_change() {
    assert_all(
        Same,
        &[
            ("\x1b[31mError\x1b[0m: no key", "Error: no key"),
            ("open /tmp/abcdef/key.json failed", r"open C:\Users\Ann Lee\Work\key.json failed"),
            ("id 123e4567-e89b-12d3-a456-426614174000", "id abcdefab-abcd-abcd-abcd-abcdefabcdef"),
            ("late at Sat, 02 Jan 2027 09:26:28 AM GMT", "late at Tuesday, February 16 2027 1:00 PM"),
            ("took 450 ms in pid 500 on db:5432", "took 7 ms in pid 31 on db:6543"),
            ("no row for user17 in Gateway@6c40365c", "no row for user3 in Gateway@abcdef"),
            ("got {'a', 'b'}", "got {'b', 'a'}"),
            ("boom\n    at add (/ci/a/cart.js:6:9)", "boom\n    at sum (/ci/b/tax.js:1:2)\n    at run (node:vm:1:1)"),
            ("boom\n./cart.rb:6:in 'add'", "boom\n./tax.rb:9:in 'sum'"),
            ("no file tmpab_cdefg.csv on ci-7f9c4d-qwzrt", "no file tmpzzqxkwpy.csv on ci-55bd88-x2k9p"),
            ("bad Cart$MockitoMock$aB3xYz9Q, jdk.$Proxy12", "bad Cart$MockitoMock$QwErTyUi, jdk.$Proxy7"),
            ("T.cs(12,5): dial [::1]:43211", "T.cs(14,9): dial [::1]:39999"),
            ("no 'a long te...t' here", "no 'a long text of it' here"),
        ],
    );
}

#[test]
fn no_languages_stack_trace_is_a_part_of_the_cause() {
    let traces = [
        "    (shop 0.1.0) lib/shop.ex:12: Shop.charge/1",
        "package:shop/cart.dart 12:5  Cart.pay",
        "#0      main.<anonymous closure> (file:///a/t.dart:1:2)\n<asynchronous suspension>",
        "stack traceback:\n\t[C]: in function 'error'",
        "#0 /ci/Pay.php(6): Cart->send('a', Array)\n#1 [internal function]: T->a()\n#2 {main}",
        "pay@http://localhost:9877/base/b.js?def456:3:9",
        "Stacktrace:\n [1] pay(x::Int64)\n   @ Main ~/b/shop.jl:3",
        "\tShop::pay() called at lib/Shop.pm line 2",
        "   at Shop.Cart.Pay(Int32 a, Int32 b) in C:\\a\\Cart.cs:line 9",
    ];
    for trace in traces {
        assert_eq!(signature(&format!("no key\n{trace}")), signature("no key"), "{trace}");
    }
}

#[test]
fn other_words_are_another_cause() {
    let long = |end: &str| format!("{} {end}", (0..900).map(|n| format!("line{n}x\n")).collect::<String>());
    assert_all(
        OtherCause,
        &[
            ("No module named 'boto3'", "No module named 'psycopg2'"),
            ("JSONDecodeError: bad", "UnicodeDecodeError: bad"),
            ("api.getHTTPClient is unset", "api.getGRPCClient is unset"),
            ("request failed with 401", "request failed with 500"),
            ("test failure\nKeyError: region", "test failure\nKeyError: currency"),
            ("cannot open /ci/a/config.yml", "cannot open /ci/a/prices.yml"),
            ("boom\n  at a.b(C.java:1)", "boom\n  at a.b(C.java:1)\nSuppressed: IOException: still open"),
            ("no route /api/users", "no route /api/orders"),
            ("at index.html there is no title", "at index.html there is no body"),
            ("password validation failed", "password hashing failed"),
            ("boom\nStack trace:\n  at a.b()", "boom\nStack trace:\n  at a.b()\n  IOException: still open"),
            (&long("disk"), &long("net")),
        ],
    );
}

#[test]
fn other_numbers_are_a_drift() {
    assert_all(
        OtherValues,
        &[
            ("Expected: 110\nReceived: 108", "Expected: 110\nReceived: 0"),
            ("got 1.5", "got -1.5"),
            ("wanted red, got blue", "wanted blue, got red"),
            ("x = a + b", "x = a - b"),
            ("got 10px", "got 12px"),
            ("needs 1.2.3", "needs 1.3.0"),
            ("error TS2322", "error TS2345"),
            ("assert [1, …] == [1, …]\n…", "assert [1, …] == [1, …]\n- b\n+ c"),
        ],
    );
}

#[test]
fn a_summary_that_says_nothing_gives_way_to_the_body() {
    let message = Message {
        summary: "test failure".into(),
        ..Message::of("Traceback (most recent call last):\n  File \"a.py\", line 3, in f\n    g()\nKeyError: 'rate'")
    };
    assert_eq!(signature_of(message).cause, "KeyError: 'rate'");
}

#[test]
fn a_rerun_teaches_which_words_and_values_vary_and_no_more() {
    let said =
        |module: &str, count: u32| signature(&format!("AssertionError: '{module}' is imported {count} times of 9"));
    let learnt = widen(&said("enum", 1), &said("codecs", 2)).unwrap();
    assert_eq!(likeness(&learnt, &said("gettext", 3)), Same);
    assert_eq!(likeness(&learnt, &signature("AssertionError: 'enum' is imported 1 times of 8")), OtherValues);
    assert_eq!(likeness(&learnt, &signature("AssertionError: 'enum' is missing 1 times of 9")), OtherCause);
    assert_eq!(likeness(&learnt, &signature("AssertionError: TypeError is imported 1 times of 9")), OtherCause);
    assert_eq!(widen(&said("enum", 1), &signature("TypeError: total is not a function")), None);
}

const WORDS: [&str; 16] = [
    "cart",
    "refund",
    "Gateway",
    "boto3",
    "getHTTPClient",
    "KeyError",
    "expected",
    "but",
    "was",
    "null",
    "déjà",
    "在庫",
    "max_items",
    "sha256",
    "timeout",
    "declined",
];
/// What producers put before, between and under the words of an error. `{}` stands for the words.
const LINES: [&str; 14] = [
    "{}",
    "    {}",
    "# {}",
    "- {}",
    "+ {}",
    "Caused by: {}",
    "Expected: \"{}\"",
    "[{}],",
    "{ {} }",
    "cart.c:12: {}",
    "{} (took 12 ms)",
    "+++ Actual\n {}",
    "Captured log\n{}",
    "{}\n\tat shop.Cart.add(Cart.java:7)",
];

/// A line's shape and its words.
type Line = (&'static str, Vec<&'static str>);

fn written(lines: &[Line]) -> String {
    lines.iter().map(|(shape, words)| shape.replace("{}", &words.join(" ")) + "\n").collect()
}

/// The ways in which a report can give a text.
fn message(text: String, way: usize) -> Message {
    let first_line = text.lines().next().unwrap_or("").to_owned();
    match way {
        0 => Message::of(text),
        1 => Message { summary: text, ..Message::default() },
        2 => Message { summary: first_line, ..Message::of(text) },
        3 => Message { summary: "test failure".into(), kind: "Failure".into(), ..Message::of(text) },
        _ => Message { output: text, ..Message::default() },
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(1500))]

    #[test]
    fn no_changed_word_from_an_unnamed_producer_is_plainly_known(
        mut lines in prop::collection::vec((select(&LINES), prop::collection::vec(select(&WORDS), 1..50)), 1..14),
        (line, word) in any::<(Index, Index)>(),
        other in select(&WORDS),
        way in 0..5usize,
    ) {
        let recorded = signature_of(message(written(&lines), way));
        let replaced = std::mem::replace(word.get_mut(&mut line.get_mut(&mut lines).1), other);
        let now = signature_of(message(written(&lines), way));
        prop_assert_eq!(likeness(&recorded, &now) == Same, replaced == other, "{}", written(&lines));
    }
}
