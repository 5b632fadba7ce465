//! Mesa's software Vulkan driver, and the wgpu backend's acceptance run on it.

use std::process::ExitCode;

use anyhow::{Result, ensure};

use crate::cache::{Variables, conda_packages};
use crate::process::{Setting, cargo, output, run};

const PACKAGES: [&str; 3] =
    ["mesa-lavapipe=26.2.3", "libvulkan-loader=1.4", "vulkan-validation-layers=1.4.341"];

/// Installs about 350 MB, unless it is there. Gives the variables that make lavapipe the only adapter.
pub fn install() -> Result<Variables> {
    let prefix = conda_packages("lavapipe", &PACKAGES)?;
    let driver = format!("share/vulkan/icd.d/lvp_icd.{}.json", std::env::consts::ARCH);
    Ok(vec![
        ("VK_DRIVER_FILES", prefix.join(driver)),
        ("VK_LAYER_PATH", prefix.join("share/vulkan/explicit_layer.d")),
        ("LD_LIBRARY_PATH", prefix.join("lib")),
    ])
}

/// A `sample` checks fewer cases under the validation layer, and translates fewer shaders.
pub fn accept(sample: bool, runner_arguments: &[String]) -> Result<ExitCode> {
    run(cargo("run", "shaders").args(["--", if sample { "23" } else { "1" }]))?;

    // Nearly all the time goes in LLVM, which these halve. The suite's kernels would only crowd Mesa's cache.
    let hasty = [
        ("GALLIVM_PERF", "nopt"),
        ("LP_NATIVE_VECTOR_WIDTH", "128"),
        ("MESA_SHADER_CACHE_DISABLE", "true"),
    ];
    let usual = Setting::new("wgpu", install()?);
    let setting = usual.with(hasty.map(|(name, value)| (name, value.into())).into());
    setting.test("wgpu::")?;
    let folder = tempfile::tempdir()?;
    run(usual.example("wgpu", "navier_stokes").arg(folder.path().join("vorticity.png")))?;
    run(&mut usual.example("wgpu", "wgpu_image"))?;
    under_validation(&setting, if sample { "2/211" } else { "2/29" })?;
    setting.conformance(runner_arguments)
}

/// Vulkan's validation layer, with its checks of synchronisation, must say only that it is there.
fn under_validation(setting: &Setting, shard: &str) -> Result<()> {
    let layer = [
        ("VK_LOADER_LAYERS_ENABLE", "VK_LAYER_KHRONOS_validation"),
        ("VK_LAYER_VALIDATE_SYNC", "1"),
        ("VK_LAYER_DEBUG_ACTION", "VK_DBG_LAYER_ACTION_LOG_MSG"),
        ("VK_LAYER_REPORT_FLAGS", "error,warn,info"),
        // naga gives every array a stride, which this rule forbids outside buffers. No WGSL with an array in workgroup
        // memory can avoid that, and wgpu's own messenger drops it too.
        ("VK_LAYER_MESSAGE_ID_FILTER", "VUID-StandaloneSpirv-None-10684"),
    ];
    let mut runner = setting.cargo("run", "anyfft-conformance");
    let printed = output(runner.envs(layer).args(["--", "--in-process", "--shard", shard]))?;
    ensure!(
        printed.contains("Validation Information"),
        "the validation layer was not loaded:\n{printed}"
    );
    let complains = printed.contains("Validation Error") || printed.contains("Validation Warning");
    ensure!(!complains, "the validation layer has complaints:\n{printed}");
    println!("The validation layer is silent: {}", printed.lines().last().unwrap_or_default());
    Ok(())
}
