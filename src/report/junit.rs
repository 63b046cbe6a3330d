//! JUnit XML: a suite for each cell. Blocked is an error, and known a skip.

use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestRerun, TestSuite};

use super::explanation::explain;
use super::{Declaration, Report, TrialResult};
use crate::input::needs::Need;
use crate::judge::Verdict;
use crate::output::{escape, secrets};

pub fn render(report: &Report) -> String {
    let mut junit = quick_junit::Report::new(plain(&format!("agenta-gate on {}", report.target)));
    junit.set_time(Duration::from_millis(report.millis));
    for results in report.by_asked_cell() {
        let mut suite = TestSuite::new(plain(&results[0].subject.cell.name));
        suite.timestamp = report.started.parse().ok();
        let millis = results.iter().map(TrialResult::millis).sum();
        suite.set_time(Duration::from_millis(millis));
        if let Some(Declaration { release, has }) = &report.declared {
            let has: Vec<_> = has.iter().map(Need::to_string).collect();
            suite.add_property(("has", has.join(",").as_str()));
            if let Some(release) = release {
                suite.add_property(("release", release.to_string().as_str()));
            }
        }
        suite.add_test_cases(results.iter().map(|result| case(result, report)));
        junit.add_test_suite(suite);
    }
    junit.add_test_suites(troubles(report));

    let xml = junit.to_string().expect("writing to a string cannot fail");
    // Jenkins' schema allows this count on a suite, but not on the root, which comes first.
    xml.replacen(&format!(" skipped=\"{}\"", junit.skipped), "", 1)
}

fn case(result: &TrialResult, report: &Report) -> TestCase {
    let mut status = match result.verdict() {
        Verdict::Pass => TestCaseStatus::success(),
        Verdict::Fail => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Verdict::Blocked => TestCaseStatus::non_success(NonSuccessKind::Error),
        Verdict::Skipped | Verdict::Known => TestCaseStatus::skipped(),
    };
    if result.verdict() != Verdict::Pass {
        status.set_message(plain(&result.why()));
        if let Some(repetition) = result.decisive() {
            status.set_description(plain(&explain(repetition, report.rerun(result))));
        }
    }
    let attempts = result.earlier_attempts();
    for attempt in &attempts {
        let mut rerun = TestRerun::new(NonSuccessKind::Error);
        rerun.set_type("attempt").set_message(plain(attempt));
        status.add_rerun(rerun);
    }
    let mut case = TestCase::new(plain(&result.subject.to_string()), status);
    // A skipped case can hold no rerun, and many readers show none.
    if !attempts.is_empty() {
        case.set_system_out(plain(&attempts.join("\n")));
    }
    case.set_classname(plain(&result.subject.cell.name));
    case.set_time(Duration::from_millis(result.millis()));
    case
}

/// A reader of this file alone must not see green where the exit code is not.
fn troubles(report: &Report) -> Option<TestSuite> {
    let mut troubles = report.failures_of_no_trial();
    troubles.extend_from_slice(&report.troubles);
    if report.cut_short {
        troubles.push("the run was cut short".into());
    }
    if troubles.is_empty() {
        if report.verdict() != Verdict::Blocked || report.count(Verdict::Blocked) > 0 {
            return None;
        }
        troubles.push("nothing passed".into());
    }
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(plain(&troubles.join("; ")));
    let mut case = TestCase::new("run", status);
    case.set_classname("run");
    let mut suite = TestSuite::new("run");
    suite.add_test_case(case);
    Some(suite)
}

/// Secrets go before the text is escaped, which could change their spelling.
fn plain(text: &str) -> String {
    escape::controls(&secrets::redact(text))
}
