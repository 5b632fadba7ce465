//! Opens a run's devices, each in a worker of its own, before any case is checked.

use anyhow::{Result, bail};

use super::checking::Run;
use super::commands::Commands;
use super::devices::{Absence, Wanted};
use super::identity::Identity;
use super::limit::Limit;
use super::results::{Incident, Results};
use super::worker::{Loss, Worker};
use crate::Failure;

/// For when listing them kills the worker.
const BACKENDS: [&str; 5] = ["cufft", "rocfft", "onemkl", "wgpu", "cpu"];

pub(super) struct Opened<'a> {
    pub wanted: Wanted,
    pub identity: Identity,
    pub worker: Worker<'a>,
}

/// Each distinct device that opens. One that answers with an error ends the run, as a mistyped name should.
pub(super) fn open_all<'a>(
    run: &Run<'a>,
    names: &[String],
    results: &mut Results<'_>,
) -> Result<Vec<Opened<'a>>> {
    let limit = Limit::outside_cases(run.options);
    let mut all_wanted = Wanted::all(names, run.launcher.own_devices);
    let mut may_be_absent = false;
    if all_wanted.is_empty() {
        match run.launcher.survey(limit) {
            Ok(survey) => (all_wanted, results.absent) = (survey.wanted()?, survey.absent),
            Err(loss) => {
                let (stage, command) =
                    ("listing the devices".into(), shlex::try_join([run.program, "devices"])?);
                let incident = loss.failure().map(|failure| Incident { stage, failure, command });
                results.incidents.extend(incident);
                all_wanted = BACKENDS.map(|name| Wanted::named(name, &[])).into();
                may_be_absent = true;
            }
        }
    }
    let mut devices: Vec<Opened<'_>> = Vec::new();
    for wanted in all_wanted {
        let mut attempt = run.launcher.open(&wanted, limit);
        if let Err(Loss::Died(failure)) = attempt {
            let number = run.turns.first().map_or(1, |turn| turn.number);
            results.incidents.push(incident(run, &wanted, number, failure)?);
            attempt = run.launcher.open(&wanted, limit);
        }
        match attempt {
            Ok((worker, identity)) => {
                if !devices.iter().any(|it| it.identity == identity && it.wanted.own == wanted.own)
                {
                    devices.push(Opened { wanted, identity, worker });
                }
            }
            Err(Loss::Refused(reason)) if may_be_absent => {
                results.absent.push(Absence { backend: wanted.name, reason });
            }
            Err(Loss::Refused(reason)) => bail!(reason),
            Err(Loss::Died(_) | Loss::OutOfBudget) => {}
        }
    }
    Ok(devices)
}

/// A failure to open a device for the case with this number.
pub(super) fn incident(
    run: &Run<'_>,
    wanted: &Wanted,
    number: usize,
    failure: Failure,
) -> Result<Incident> {
    let command = Commands::new(run.program, &wanted.name, run.options)?.range(number, number);
    Ok(Incident { stage: format!("opening {}", wanted.name), failure, command })
}

#[test]
fn the_names_are_those_of_anyffts_backends() {
    assert_eq!(Vec::from_iter(anyfft::backends().iter().map(|it| it.name())), BACKENDS);
}
