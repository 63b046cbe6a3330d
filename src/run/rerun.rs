//! `--rerun`: only the trials that failed or were blocked in an earlier run.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Options, Trial, judge_again, trials};
use crate::input::Invalid;
use crate::input::suite::Suite;
use crate::judge::Verdict;
use crate::report::list;
use crate::targets::Target;

pub fn select(
    path: &Path,
    suite: &Suite,
    target: &Target,
    options: &Options,
) -> Result<Vec<Trial>, Invalid> {
    let (_, report) = judge_again(path, |_, _| Ok(()))?;
    if target.implicit && report.target != target.declared.label {
        let earlier = &report.target;
        let why = format!("that run was on {earlier}, and no deployment is named now");
        return Err(format!("--rerun: {why}; set AGENTA_BASE").into());
    }
    let (mut options, mut wanted) = (options.clone(), BTreeSet::new());
    options.cell.clear();
    for result in report
        .trials()
        .filter(|it| it.verdict() >= Verdict::Blocked)
    {
        options.cell.push(result.subject.cell.name.clone());
        wanted.insert(result.subject.to_string());
    }
    if wanted.is_empty() {
        let path = path.display();
        return Err(format!("--rerun: nothing failed or was blocked in {path}").into());
    }

    options.cell.dedup();
    // As with several `--cell`s, a bare name must not send one provider's key to another.
    if options.cell.len() > 1 && options.provider_key_var.iter().any(|it| !it.contains('=')) {
        return Err(
            "--rerun: that takes several cells, so write --provider-key-var PROVIDER=NAME".into(),
        );
    }

    // A trial that is now missing or skipped would turn the run green with nothing mended.
    let mut trials = trials::select(suite, &target.declared, &options)?;
    trials.retain(|trial| wanted.remove(&trial.subject().to_string()));
    if !wanted.is_empty() {
        let missing = list(wanted.into_iter().collect(), 5);
        return Err(format!("--rerun: these options give no {missing}; pass that run's").into());
    }
    for not_run in trials.iter_mut().flat_map(|trial| &mut trial.not_run) {
        not_run.verdict = Verdict::Blocked;
    }
    Ok(trials)
}
