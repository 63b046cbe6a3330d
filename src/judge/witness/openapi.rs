//! The REST answers, against the document that the deployment serves about them.

use super::comparisons::{Comparisons, Mismatch};
use crate::input::openapi::PATH;
use crate::input::witness::WitnessCheck::OpenapiAnswers;
use crate::judge::Resolution;
use crate::transcript::witness::Stored;

pub fn compare(comparisons: &mut Comparisons, stored: &Stored) {
    match &stored.openapi {
        Some(Ok(fit)) => {
            let found = fit.misfits.iter().map(|it| {
                let seen = format!("{}: {}", it.route, it.what);
                Mismatch::new(format!("answers as {PATH} describes them"), seen)
            });
            comparisons.made_over(OpenapiAnswers, fit.answers, found.collect());
        }
        Some(Err(why)) => {
            let what = format!("the answers against {PATH} ({why})");
            comparisons.not_made(OpenapiAnswers, Resolution::not_observable(&what, None));
        }
        None => {}
    }
}
