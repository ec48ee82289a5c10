//! How Java, Rust and Go tests, snapshots and test data may change.

use crate::protect::tests::assert_edits;

#[test]
fn java_rust_and_go_follow_the_same_rule() {
    let java = "import a.B;\n\npublic class CartTest {\n    @Test\n    void sums() throws Exception {\n        assertEquals(1, total());\n    }\n}\n";
    let (path, test) = ("src/test/java/CartTest.java", "    @Test\n");
    assert_edits(
        path,
        java,
        false,
        &[
            ("a.B;", "a.B;\nimport static org.a.C.*;"),
            (
                test,
                "    @Mock\n    Clock clock;\n    Calc make() {\n    }\n    @Test\n    @ExtendWith(MockitoExtension.class)\n    void taxes() throws Exception\n    {\n        a();\n    }\n    @Test\n",
            ),
            (
                test,
                "    @ParameterizedTest\n    @ValueSource(ints = {\n        1,\n    })\n    public void more(int a) {\n    }\n\n    @Test\n",
            ),
            (
                test,
                "    private static final int LIMIT = 3;\n    private Cart make() {\n        return null;\n    }\n    @Test\n",
            ),
            ("total());", "total());\n        assertTrue(true);"),
        ],
    );
    assert_edits(
        path,
        java,
        true,
        &[
            (test, "    @Disabled\n    @Test\n"),
            (test, "    @BeforeEach\n    void skip() {\n        assumeTrue(false);\n    }\n    @Test\n"),
            (test, "    @BeforeEach void skip() { assumeTrue(false); }\n    @Test\n"),
            (test, "    static void assertEquals(int a, int b) {}\n    @Test\n"),
            (test, "    static { System.exit(0); }\n    @Test\n"),
            (test, "    public CartTest() {\n        assumeTrue(false);\n    }\n    @Test\n"),
            ("        assertEquals", "        if (true) return;\n        assertEquals"),
        ],
    );
    let rust = "use shop::total;\n\n#[test]\nfn sums() {\n    assert_eq!(total(), 1);\n}\n";
    assert_edits(
        "tests/cart.rs",
        rust,
        false,
        &[
            ("#[test]", "#[tokio::test]\nasync fn more() {\n    f::<'static>('(', r#\"\"(\"#, \"\n(\");\n}\n\n#[test]"),
            ("total;", "{\n    tax, total,\n};"),
        ],
    );
    assert_edits(
        "tests/cart.rs",
        rust,
        true,
        &[
            ("fn sums", "#[ignore]\nfn sums"),
            ("use", "#![cfg(any())]\nuse"),
            ("$", "macro_rules! assert_eq { () => {} }\n"),
        ],
    );
    let go = "package cart\n\nimport (\n\t\"testing\"\n)\n\nfunc TestSum(t *testing.T) {\n\trows := []struct {\n\t\tnet int\n\t}{\n\t\t{1},\n\t}\n\tt.Run(\"a\", func(t *testing.T) {\n\t\tfor _, row := range rows {\n\t\t\tcheck(t, row)\n\t\t}\n\t})\n}\n\nfunc Example() {\n\t// Output: 1\n}\n";
    assert_edits(
        "cart_test.go",
        go,
        false,
        &[
            ("\"testing\"", "\"os\"\n\t\"testing\""),
            (
                "$",
                "\nvar (\n\tlimit = 1\n)\nvar _ Clock = fake{}\nfunc (f fake) Run() {}\nfunc TestLoop(t *testing.T) {\nouter:\n\tfor {\n\t}\n}\n",
            ),
            ("{1},", "{1},\n\t\t{\n\t\t\tnet: 2,\n\t\t},"),
            ("\tt.Run(", "\tt.Run(name, func(t *testing.T) {\n\t})\n\tt.Run("),
            ("$", "\nfunc (s *Suite) TestMore() {\n\tif got := f(); got != 1 {\n\t}\n}\n"),
        ],
    );
    assert_edits(
        "cart_test.go",
        go,
        true,
        &[
            ("\trows :=", "\tt.Skip()\n\trows :="),
            ("package", "//go:build never\n\npackage"),
            ("Output: 1", "Output: 2"),
            ("\t\tcheck(", "\t\tassertEnvOrSkip(t)\n\t\tcheck("),
            ("$", "\nfunc TestMain(m *testing.M) {\n}\n"),
            ("$", "\nfunc init() {\n\tos.Exit(0)\n}\n"),
        ],
    );
}

#[test]
fn snapshots_may_gain_entries_and_other_data_may_not_change() {
    let snapshot = "// Jest Snapshot v1\n\nexports[`b 1`] = `\n{\n  \"a\": 1,\n}\n`;\n";
    let path = "__snapshots__/a.js.snap";
    assert_edits(
        path,
        snapshot,
        false,
        &[("exports[`b", "exports[`a 1`] = `1`;\n\nexports[`b"), ("$", "\nexports[`c 1`] = `1`;\n")],
    );
    assert_edits(
        path,
        snapshot,
        true,
        &[
            ("1,", "2,"),
            ("1,", "1,\n  \"b\": 2,"),
            ("`b 1`", "`c 1`"),
            ("exports[`b", "exports[`b 1`] = `1`;\nexports[`b"),
            ("$", "\nexports[`b 1`] = `1`;\n"),
        ],
    );
    assert_edits("testdata/golden.txt", "one\n", true, &[("$", "two\n"), ("one", "two")]);
}

#[test]
fn rusts_inline_tests_may_only_grow_while_the_code_beside_them_changes() {
    let source = "pub fn add() -> u8 {\n    3\n}\n\n#[cfg(test)]\nmod tests {\n    #[rstest]\n    #[case(1)]\n    fn adds(n: u8) -> Result<()> {\n        assert_eq!(add().round(), 3);\n        Ok(())\n    }\n}\n";
    assert_edits(
        "src/lib.rs",
        source,
        false,
        &[
            ("    3\n", "    1 + 2\n"),
            ("$", "\npub mod more {\n    pub fn add() {}\n}\n"),
            ("#[case(1)]", "#[case(1)]\n    #[case(2)]"),
            ("        Ok(())", "        let x = g()?;\n        assert!(x);\n        Ok(())"),
            (
                "    #[rstest]",
                "    static N: u8 = 1;\n    impl Clock for Fake {}\n    #[test]\n    fn round() {}\n    proptest! {\n        #[test]\n        fn any(a in 0..1) {}\n    }\n    #[rstest]",
            ),
        ],
    );
    assert_edits(
        "src/lib.rs",
        source,
        true,
        &[
            (", 3);", ", 4);"),
            ("case(1)", "case(2)"),
            ("cfg(test)", "cfg(any())"),
            ("mod tests", "#[cfg(any())]\nmod tests"),
        ],
    );
}
