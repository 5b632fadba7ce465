//! Builds the Python package, and tests or races it in environments outside the checkout.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::cache::{cache_folder, conda_packages, once};
use crate::process::{in_workspace, run, unoptimised};
use crate::references::{NUMPY, SCIPY};
use crate::{cufft, packages};

const PYTEST: &str = "pytest==9.2.0";
/// SciPy's tests need hypothesis, and ours take the strict library as one that is neither NumPy nor PyTorch.
const TESTING: [&str; 5] = [NUMPY, SCIPY, PYTEST, "hypothesis==6.179.0", "array-api-strict==2.6.1"];
const PEERS: [&str; 4] = [NUMPY, SCIPY, "mkl_fft==2.3.2", "mkl-service==2.8.0"];
const SCIPY_TESTS: [&str; 5] = ["basic", "real_transforms", "helper", "multithreading", "fftlog"];

/// A virtual environment.
struct Environment(PathBuf);

impl Environment {
    fn create(folder: PathBuf, python: impl AsRef<OsStr>, options: &[&str]) -> Result<Self> {
        run(Command::new(python).args(["-m", "venv"]).args(options).arg(&folder))?;
        Ok(Self(folder))
    }

    /// It runs in the environment's folder, so that the checkout's package is out of reach.
    fn python(&self) -> Command {
        let mut python = Command::new(self.0.join("bin/python"));
        python.current_dir(&self.0).env_remove("PYTHONPATH").env_remove("ANYFFT_BACKEND").arg("-B");
        python
    }

    fn pip(&self, subcommand: &str) -> Command {
        let mut pip = self.python();
        pip.args(["-m", "pip", subcommand, "--quiet", "--disable-pip-version-check"]);
        pip
    }

    fn pytest(&self) -> Command {
        let mut pytest = self.python();
        pytest.args(["-m", "pytest", "--quiet", "-p", "no:cacheprovider"]);
        pytest
    }

    fn build_wheel(&self, folder: &Path) -> Result<PathBuf> {
        run(self
            .pip("wheel")
            .arg("--no-deps")
            .arg("--wheel-dir")
            .arg(folder)
            .arg(in_workspace("python")))?;
        let wheel = folder.read_dir()?.next().context("pip built no wheel")??.path();
        ensure!(
            wheel.to_string_lossy().contains("-abi3-"),
            "{} is for one release of Python",
            wheel.display()
        );
        Ok(wheel)
    }
}

/// A `sample` leaves out the second build, from git.
pub fn accept(sample: bool) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (root, tests) = (scratch.path(), in_workspace("python/tests"));
    let plain = Environment::create(root.join("plain"), "python3", &[])?;
    let wheel = plain.build_wheel(&root.join("wheel"))?;
    run(plain.pip("install").arg(&wheel).args(TESTING))?;

    eprintln!("The package's own tests, with the CUDA double as a GPU");
    let ours = ["test_torch.py", "scipy_backend.py"]
        .map(|file| format!("--ignore={}", tests.join(file).display()));
    run(plain.pytest().arg(&tests).args(ours).envs(cufft::double()?))?;

    eprintln!("SciPy's tests, with anyfft as the backend");
    let modules = SCIPY_TESTS.map(|name| format!("scipy.fft.tests.test_{name}"));
    run(plain
        .pytest()
        .env("PYTHONPATH", &tests)
        .args(["-p", "scipy_backend", "--pyargs"])
        .args(modules))?;

    // PyPI's PyTorch brings gigabytes of CUDA.
    eprintln!("PyTorch's tensors, with the same wheel on a later Python");
    let conda = conda_packages("pytorch", &["python=3.13", "pytorch-cpu=2.14.1", "numpy"])?;
    let later = Environment::create(
        root.join("later"),
        conda.join("bin/python"),
        &["--system-site-packages"],
    )?;
    run(later.pip("install").arg(&wheel).arg(PYTEST))?;
    run(later.pytest().arg(tests.join("test_torch.py")))?;

    if sample { Ok(()) } else { from_git(root) }
}

fn from_git(root: &Path) -> Result<()> {
    eprintln!("Installing from a git URL");
    let tests = in_workspace("python/tests");
    let bare = Environment::create(root.join("bare"), "python3", &[])?;
    let mut install = bare.pip("install");
    let arguments = Vec::from_iter(unoptimised()).join(" ");
    install.env("MATURIN_PEP517_ARGS", format!("--profile dev {arguments}"));
    install.env("CARGO_TARGET_DIR", root.join("target"));
    run(install.arg(format!("git+{}#subdirectory=python", packages::make_repository(root)?)))?;
    run(bare.python().args(["-c", "import anyfft; assert [*anyfft.fft.fft([1, 2])] == [3, -1]"]))?;

    eprintln!("The same debug build, in which ndarray checks each view");
    run(bare.pip("install").args(TESTING))?;
    run(bare.pytest().args(["test_fft.py", "test_signal.py"].map(|file| tests.join(file))))
}

pub fn race(words: &[String]) -> Result<()> {
    let (peers, scratch) = (Environment(cache_folder("python-peers")?), tempfile::tempdir()?);
    once(&peers.0, &PEERS.join("\n"), || {
        run(Environment::create(peers.0.clone(), "python3", &[])?.pip("install").args(PEERS))
    })?;
    let wheel = peers.build_wheel(scratch.path())?;
    run(peers.pip("uninstall").args(["--yes", "--quiet", "anyfft"]))?;
    run(peers.pip("install").arg(wheel))?;
    run(peers
        .python()
        .arg(in_workspace("python/bench/race.py"))
        .args(words)
        .env("MKL_NUM_THREADS", "1"))
}
