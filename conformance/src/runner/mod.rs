//! The `fft-conformance` command.
#![cfg_attr(not(target_os = "linux"), allow(unused, reason = "only Linux has worker processes"))]

mod bench;
mod cases;
mod checking;
mod commands;
mod devices;
mod identity;
mod json;
mod junit;
mod limit;
mod opening;
mod options;
mod reports;
mod results;
mod supervisor;
mod system;
mod table;
mod timing;
mod tokens;
mod worker;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use anyfft::Device;
use anyhow::{Context, Result, ensure};
use clap::Parser;
use options::{CheckOptions, Command, Options};
use worker::Launcher;

/// The exit code when the command could not do what was asked, as opposed to a case failing.
const COULD_NOT_RUN: u8 = 2;

/// Runs the `fft-conformance` command line, whose first argument is the program's name.
///
/// Results go to `out`; errors and the progress bar go to standard error. `own_devices` are devices
/// that anyfft does not know by name. If there are any, they are what is checked by default, and
/// `--backend` takes their names, so the command that a failure prints works for them too.
///
/// If `arguments` are the process's own, as below, cases run in worker processes on Linux, so that a crash
/// or a hang fails one case. A worker is this program started again: `main` runs up to this call, which
/// there never returns. With any other arguments, as from a test, or with `--in-process`, cases run here.
///
/// ```no_run
/// use std::{env, io, process::ExitCode};
///
/// fn main() -> anyfft::Result<ExitCode> {
///     let device = anyfft::Device::cpu()?; // or `Device::from_backend(yours)`
///     Ok(anyfft_conformance::run_command(env::args_os(), &[device], &mut io::stdout()))
/// }
/// ```
pub fn run_command(
    arguments: impl IntoIterator<Item: Into<OsString>>,
    own_devices: &[Device],
    out: &mut dyn Write,
) -> ExitCode {
    let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    let result = match Options::try_parse_from(&arguments) {
        Ok(options) => dispatch(&options, &arguments, own_devices, out),
        Err(help) if !help.use_stderr() => {
            write!(out, "{help}").map(|()| ExitCode::SUCCESS).map_err(Into::into)
        }
        Err(misuse) => {
            let _ = misuse.print();
            Ok(COULD_NOT_RUN.into())
        }
    };
    result.unwrap_or_else(|error| {
        // A reader that has left, as `head` does, needs no message. If standard error is closed
        // as well, only the exit code remains.
        if error.downcast_ref().map(io::Error::kind) != Some(io::ErrorKind::BrokenPipe) {
            let _ = writeln!(io::stderr(), "error: {error:#}");
        }
        COULD_NOT_RUN.into()
    })
}

fn dispatch(
    options: &Options,
    arguments: &[OsString],
    own_devices: &[Device],
    out: &mut dyn Write,
) -> Result<ExitCode> {
    let select = || devices::open_all(&options.backends, own_devices);
    let Some(command) = &options.command else {
        let Some(launcher) = Launcher::new(arguments, &options.check, own_devices)? else {
            return Ok(ExitCode::SUCCESS);
        };
        let program = arguments.first().map(|name| name.to_string_lossy()).unwrap_or_default();
        return checking::run(options, &launcher, &program, out);
    };
    ensure!(
        options.check == CheckOptions::default(),
        "of the options before a subcommand, only --backend applies to it"
    );
    match command {
        Command::Devices => {
            system::print(out)?;
            if options.backends.is_empty() {
                devices::list(own_devices, out)?;
            } else {
                select()?.iter().try_for_each(|device| devices::describe(device.info(), out))?;
            }
        }
        Command::Explain { token } => {
            let descriptor = tokens::parse(token)?;
            for device in select()? {
                let plan = crate::subject::Subject::new(&device, &descriptor)
                    .with_context(|| device.to_string())?;
                writeln!(out, "{}", plan.explain())?;
            }
        }
        Command::Bench(bench) => bench.run(&select()?, out)?,
    }
    Ok(ExitCode::SUCCESS)
}
