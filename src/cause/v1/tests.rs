//! These expectations never change: released ledgers rely on them.

use super::fingerprint;
use crate::cause::Message;

fn causes(kind: &str, summary: &str, body: &str, output: &str) -> Vec<String> {
    let own_names = vec!["test_refunds_a_charge".into()];
    let message = Message { kind: kind.into(), summary: summary.into(), own_names, ..Message::of(body) };
    super::causes(&[Message { output: output.into(), ..message }])
}

fn cause(body: &str) -> String {
    causes("", "", body, "").join(" | ")
}

fn same(one: &str, other: &str) -> bool {
    fingerprint(one) == fingerprint(other)
}

#[test]
fn what_varies_between_runs_is_masked() {
    let long = |order: &str| {
        format!(
            "missing {{{}}}",
            order
                .chars()
                .map(|c| format!("'{}-key', ", c.to_string().repeat(9).replace(c, &format!("x{c}"))))
                .collect::<String>()
        )
    };
    let pairs = [
        ("\x1b[31mError\x1b[0m: no \u{fffd}[1mkey", "Error: no key"),
        ("open /tmp/abcdef/key.json failed", r"open C:\Users\Ann Lee\Temp\key.json failed"),
        ("open '/Users/a/My Own Work/x'", "open 'file:///ci/x'"),
        ("id 123e4567-e89b-12d3-a456-426614174000", "id abcdefab-abcd-abcd-abcd-abcdefabcdef"),
        ("at Sat, 02 Jan 2027 09:26:28 AM GMT", "at Tuesday, February 16 2027 1:00 PM"),
        ("Received: \"三月 星期四\"", "Received: \"十一月 星期日\""),
        ("échec lundi", "échec mardi"),
        ("no users/AbCdEfGhIj1234/orders", "no users/abcdefghij1234/orders"),
        ("no order V1StGXR8ZjdHi6Bmy", "no order v1stgxrzzjdhiabmy"),
        ("Gateway@6c40365c failed", "Gateway@abcdef failed"),
        ("took 450 ms at line 404, pid 500, offset -3", "took 7 ms at line 12, pid 31, offset 9"),
        ("at 12:00:00.401Z on localhost:503", "at 12:00:01.999Z on localhost:8080"),
        ("got {'a', 'b', 1, 2}", "got {2, 'b', 1, 'a'}"),
        ("expected 'token ab…' to be set", "expected 'token a7…' to be set"),
        ("no folder test_refunds_a_charge", "no folder test_refunds_a_charge"),
        (&long("ghijklmnopqrstuv"), &long("vutsrqponmlkjihg")),
    ];
    for (one, other) in pairs {
        assert!(same(&cause(one), &cause(other)), "{} differs from {}", cause(one), cause(other));
    }
    assert_eq!(cause("no folder test_refunds_a_charge"), "no folder <test>");
}

#[test]
fn what_tells_errors_apart_is_kept() {
    let long = |end: &str| format!("{} {end}", "word ".repeat(100));
    let pairs = [
        ("TypeError: bad", "RangeError: bad"),
        ("S3Error: bad", "EC2Error: bad"),
        ("request failed with 401", "request failed with 500"),
        ("HTTP/1.1 401", "HTTP/1.1 200"),
        ("{\"status\":401}", "{\"status\":503}"),
        ("GET /api/users failed", "GET /api/orders failed"),
        ("Cannot find module '../src/a.js'", "Cannot find module '../src/b.js'"),
        ("Invalid token: expired", "Invalid token: malformed"),
        ("Unexpected token 'export'", "Unexpected token 'import'"),
        ("assert a == b", "assert a != b"),
        ("Failed to get token: ECONNREFUSED", "Failed to get token: TypeError"),
        ("Missing secret: STRIPE_KEY", "Missing secret: DB_URL"),
        ("Received: \"/login\"", "Received: \"/error\""),
        ("Error: [\n  {\n    \"path\": \"key\"", "Error: [\n  {\n    \"path\": \"price\""),
        ("Error: x\nExpected: \"y\"\nReceived\n  1: \"a\"", "Error: x\nExpected: \"y\"\nReceived\n  1: \"b\""),
        ("Error: Command failed: a\nnoise\nError: no key", "Error: Command failed: a\nnoise\nTypeError: boom"),
        (
            "x\nE   KeyError: a\nThe above exception was the direct cause\nE   Start: failed",
            "x\nE   TypeError: b\nThe above exception was the direct cause\nE   Start: failed",
        ),
        ("認証情報が1件もない", "在庫が1件もない"),
        ("Error: x\n\nExpected: \"a\"\nReceived: \"b\"", "Error: x\n\nExpected: \"b\"\nReceived: \"a\""),
        (
            "Error: x\n- Expected  - 1\n+ Received  + 1\n- a\n+ b",
            "Error: x\n- Expected  - 1\n+ Received  + 1\n- a\n+ c",
        ),
        (
            "E: x\n\tat a.b(C.java:1)\nCaused by: F: y\nCaused by: G: disk",
            "E: x\n\tat a.b(C.java:1)\nCaused by: F: y\nCaused by: G: net",
        ),
        (&long("disk"), &long("net")),
    ];
    for (one, other) in pairs {
        assert!(!same(&cause(one), &cause(other)), "{one} is taken for {other}: {}", cause(one));
    }
}

#[test]
fn each_runners_message_gives_its_meaningful_lines() {
    let of = |kind, summary, body| causes(kind, summary, body, "start\nfatal: no key\nend");
    assert_eq!(of("IOError", "disk full\nmore", ""), ["IOError: disk full"]);
    assert_eq!(
        of("", "collection failure", "x.py:1: in a\n    import b\nE   ImportError: no b"),
        ["ImportError: no b"]
    );
    assert_eq!(of("", "assert a", "def f():\n    \"\"\"\n    Expected to work\nE   assert a"), ["assert a"]);
    assert_eq!(
        of("", "thread 'a' (7) panicked at a.rs:1:2", "thread 'a' (7) panicked at a.rs:1:2:\nno key\nnote: run with x"),
        ["no key"]
    );
    assert_eq!(
        of("", "Failed", "=== RUN T\nnoise\n    a_test.go:9: no key\n    a_test.go:3: open\n--- FAIL: T"),
        ["no key", "open"]
    );
    assert_eq!(of("E", "x", "E: x\n\tat a.b(C.java:1)\n\tSuppressed: F: open"), ["E: x", "Suppressed: F: open"]);
    assert_eq!(of("", "", "Shop\\T::test_refunds_a_charge\nE: no key\n\n/ci/a.php:1"), ["E: no key"]);
    assert_eq!(
        of("", "", "  a.js:1:2 › t ──\n\n    Error: one\n\n    Error: two\n\n    Retry #1 ──\n    Error: one"),
        ["Error: one", "Error: two"]
    );
    assert_eq!(of("", "assert 0 == 7\n +  where 0 = rate(cart)", ""), ["assert <n> == <n>\nfrom rate"]);
    assert_eq!(of("", "", ""), ["fatal: no key"]);
    assert_eq!(causes("", "", "", ""), ["(no message)"]);
}

#[test]
fn names_with_digits_and_secrets_are_masked_alike() {
    assert_eq!(cause("No module named 'boto3' for api.getHTTPClient"), "No module named '<n>' for api.<n>");
    assert_eq!(cause("postgres://admin:swordfish@db, password=swordfish"), "postgres://<n>@db, password=<n>");
}
