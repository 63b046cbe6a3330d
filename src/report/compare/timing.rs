//! Which turns became slower by more than noise explains.
//!
//! Each turn's new time is divided by its old one. The median of those ratios is what the whole
//! run gained or lost, as on a busier machine, and their spread about it is the noise.

use super::saved::SavedRun;
use crate::output::escape::count;

/// A turn is clearly slower only if it takes this many times as long, and this much longer.
const LEAST_RATIO: f64 = 2.0;
const LEAST_SECONDS: f64 = 3.0;
/// And only if it lies this many standard deviations from the other turns.
const LEAST_DEVIATIONS: f64 = 4.0;
/// With fewer turns the noise is unknown, and only this ratio is taken to be beyond it.
const FEWEST_TURNS: usize = 8;
const RATIO_BEYOND_ANY_NOISE: f64 = 4.0;
/// Turns a median absolute deviation into a standard deviation.
const NORMAL_SCALE: f64 = 1.4826;

#[derive(Default)]
pub struct Timing {
    pub slower: Vec<String>,
    /// How much the times vary.
    pub noise: Option<String>,
}

/// In seconds.
struct TurnTimes {
    name: String,
    old: f64,
    new: f64,
}

pub fn compare(old: &SavedRun, new: &SavedRun) -> Timing {
    let seconds = |millis: &[u64]| median(millis.iter().map(|it| (*it).max(1) as f64 / 1000.0));
    let mut turns = Vec::new();
    for (trial, before) in old {
        let Some(after) = new.get(trial).filter(|it| before.went_like(it)) else {
            continue;
        };
        for (index, (old, new)) in before.turns.iter().zip(&after.turns).enumerate() {
            turns.push(TurnTimes {
                name: format!("{trial}, turn {}", index + 1),
                old: seconds(old),
                new: seconds(new),
            });
        }
    }
    weigh(&turns)
}

fn weigh(turns: &[TurnTimes]) -> Timing {
    let mut timing = Timing::default();
    if turns.is_empty() {
        return timing;
    }
    let number = count(turns.len(), "turn");
    let (mut overall, mut least_ratio) = (1.0, RATIO_BEYOND_ANY_NOISE);
    if turns.len() < FEWEST_TURNS {
        timing.noise = Some(format!(
            "the noise cannot be told from {number}, so one is listed from {least_ratio:.1}× as long"
        ));
    } else {
        let typical = median(turns.iter().map(|it| it.ratio().ln()));
        let spread =
            NORMAL_SCALE * median(turns.iter().map(|it| (it.ratio().ln() - typical).abs()));
        overall = typical.exp();
        least_ratio = LEAST_RATIO.max((LEAST_DEVIATIONS * spread).exp());
        timing.noise = Some(format!(
            "the median of {number} took {overall:.1}× as long; noise explains up to {least_ratio:.1}× that"
        ));
        if overall >= least_ratio && median(turns.iter().map(|it| it.new - it.old)) >= LEAST_SECONDS
        {
            let all = format!("all turns: {overall:.1}× as long, unless the machine was busier");
            timing.slower.push(all);
        }
    }
    for TurnTimes { name, old, new } in turns {
        // A turn is not slower for having kept its time while the others gained.
        let expected = old * overall.max(1.0);
        if *new >= expected * least_ratio && *new >= expected + LEAST_SECONDS {
            let line = format!("{name}: from {old:.1} s to {new:.1} s");
            timing.slower.push(line);
        }
    }
    timing
}

impl TurnTimes {
    fn ratio(&self) -> f64 {
        self.new / self.old
    }
}

/// Of at least one value.
fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is listed when turns that each took `old` seconds now take `new`.
    fn slower(old: f64, new: &[f64]) -> Vec<String> {
        let turn = |(index, &new): (usize, _)| TurnTimes {
            name: index.to_string(),
            old,
            new,
        };
        weigh(&new.iter().enumerate().map(turn).collect::<Vec<_>>()).slower
    }

    #[test]
    fn one_slow_turn_stands_out_only_from_steady_ones() {
        let steady = [10.0, 9.0, 11.0, 10.0, 10.5, 9.5, 10.0, 25.0];
        assert_eq!(slower(10.0, &steady), ["7: from 10.0 s to 25.0 s"]);
        let noisy = [5.0, 18.0, 7.0, 14.0, 6.0, 16.0, 10.0, 25.0];
        assert_eq!(slower(10.0, &noisy), [""; 0]);
        assert_eq!(slower(0.1, &steady.map(|it| it / 100.0)), [""; 0]);
    }

    #[test]
    fn a_shift_of_all_turns_is_one_change_or_none() {
        assert_eq!(slower(10.0, &[15.0; 8]), [""; 0]);
        let all = "all turns: 3.0× as long, unless the machine was busier";
        assert_eq!(slower(10.0, &[30.0; 8]), [all]);
        assert_eq!(
            slower(10.0, &[2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, 10.0]),
            [""; 0]
        );
    }

    #[test]
    fn a_few_turns_need_a_larger_ratio() {
        assert_eq!(slower(2.0, &[6.0, 9.0]), ["1: from 2.0 s to 9.0 s"]);
    }
}
