//! TRX, NUnit 3 and xUnit.net.

use super::{listed, refusal};
use crate::compare::diff;
use crate::testing::{read, told};

fn trx(results: &str, summary: &str) -> String {
    let definition = "<UnitTest id='1'><TestMethod className='Shop.Cart, Shop, Version=1.0'/></UnitTest>";
    format!(
        "<TestRun id='r'><Results>{results}</Results><TestDefinitions>{definition}</TestDefinitions>{summary}</TestRun>"
    )
}

fn result(name: &str, outcome: &str, inside: &str) -> String {
    format!("<UnitTestResult testId='1' testName='{name}' outcome='{outcome}'>{inside}</UnitTestResult>")
}

#[test]
fn trx_shows_a_failure_in_a_result_a_row_or_a_notice() {
    let pass = result("Shop.Cart.Adds", "Passed", "");
    let notice =
        |text| format!("<ResultSummary><RunInfo outcome='Error'><Text>{text}</Text></RunInfo></ResultSummary>");
    let rows = [
        (trx(&result("Adds", "Timeout", ""), ""), "Shop.Cart|Adds|Failed"),
        (trx(&result("Adds", "NotExecuted", ""), ""), "Shop.Cart|Adds|Skipped"),
        (trx(&result("Adds", "Failed", &result("Adds (1)", "Failed", "")), ""), "Shop.Cart|Adds (1)|Failed"),
        (
            trx(&result("Adds", "Failed", &result("Adds (1)", "Passed", "")), ""),
            "Shop.Cart|Adds|Failed, Shop.Cart|Adds (1)|Passed",
        ),
        (trx(&pass, &notice("Test host process crashed")), "(whole run)||Broken, Shop.Cart|Adds|Passed"),
        (trx(&pass, &notice("[xUnit.net 00:00:00.39] Other [FAIL]")), "Shop.Cart|Adds|Passed"),
    ];
    for (report, tests) in rows {
        assert_eq!(listed(&read(&report)), tests);
    }
    for summary in ["<ResultSummary outcome='Aborted'/>", "<ResultSummary outcome='Failed'/>"] {
        assert!(refusal(&trx(&pass, summary)).contains("do not explain"));
    }
    assert!(refusal(&trx(&pass, "<ResultSummary><Counters failed='1'/></ResultSummary>")).contains("counts 1 failure"));
}

#[test]
fn trx_rows_of_one_name_may_end_in_any_order() {
    let (pass, failure) = (result("Adds", "Passed", ""), result("Adds", "Failed", "<Message>no key</Message>"));
    let judged = |new: [&str; 2]| {
        told(&diff(&read(&trx(&format!("{pass}{failure}"), "")), &read(&trx(&new.concat(), "")), None))
    };
    assert_eq!(judged([&failure, &pass]), "known Shop.Cart/Adds");
    assert_eq!(judged([&failure.replace("key", "disk"), &pass]), "changed-cause Shop.Cart/Adds");
}

#[test]
fn nunit_shows_a_fixtures_own_error_beside_a_failing_test() {
    let nunit = |run: &str, said: &str, case: &str| {
        format!(
            "<test-run {run}><test-suite type='TestFixture' fullname='Shop.Cart' result='Failed'><failure><message>{said}\
             </message></failure><test-case name='Adds' fullname='Shop.Cart.Adds' {case}/></test-suite></test-run>"
        )
    };
    let child = "One or more child tests had errors";
    let rows = [
        (nunit("", child, "result='Failed'"), "Shop.Cart|Adds|Failed"),
        (nunit("", child, "result='Skipped' label='Invalid'"), "Shop.Cart|Adds|Failed"),
        (nunit("", child, "result='Passed'"), "Shop.Cart||Broken, Shop.Cart|Adds|Passed"),
        (
            nunit("", &format!("{child}\nTearDown : boom"), "result='Failed'"),
            "Shop.Cart||Broken, Shop.Cart|Adds|Failed",
        ),
    ];
    for (report, tests) in rows {
        assert_eq!(listed(&read(&report)), tests);
    }
    assert!(refusal(&nunit("label='Cancelled'", child, "result='Failed'")).contains("cancelled"));
    assert!(refusal(&nunit("failed='2'", child, "result='Failed'")).contains("counts 2 failures"));
}

#[test]
fn xunit_shows_errors_outside_its_tests_and_assemblies_without_results() {
    let test = "<collection><test name='Shop.Cart.Adds(n: 1)' type='Shop.Cart' result='Pass'/></collection>";
    let xunit = |counts: &str, errors: &str, more: &str| {
        format!("<assemblies><assembly {counts}><errors>{errors}</errors>{test}</assembly>{more}</assemblies>")
    };
    let cleanup = "<error type='test-class-cleanup'><failure><message>boom</message></failure></error>";
    assert_eq!(
        listed(&read(&xunit("total='1' errors='1'", cleanup, ""))),
        "(whole run)||Broken, Shop.Cart|Adds(n: 1)|Passed"
    );
    assert!(refusal(&xunit("total='2'", "", "")).contains("counts 2 tests"));
    assert!(refusal(&xunit("total='1' errors='1'", "", "")).contains("counts 1 failure"));
    assert!(refusal(&xunit("total='1'", "", "<assembly/>")).contains("no results"));
}
