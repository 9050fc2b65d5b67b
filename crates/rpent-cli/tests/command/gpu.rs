//! `--engine gpu`, in a build with the feature and in one without.

use crate::shell::Shell;

#[test]
#[cfg(not(feature = "gpu"))]
fn a_build_without_the_feature_says_so() {
    Shell::new().fails("rpent run '[[1,1,1]]' --engine gpu", 1, "build it with `--features gpu`");
}

/// Hides every Vulkan driver.
#[cfg(all(feature = "gpu", target_os = "linux"))]
const NO_DRIVER: &str = "VK_ICD_FILENAMES=none.json VK_DRIVER_FILES=none.json";

#[test]
#[cfg(all(feature = "gpu", target_os = "linux"))]
fn without_a_driver_it_is_refused_and_the_automatic_engine_goes_on() {
    let shell = Shell::new();
    shell.fails(&format!("{NO_DRIVER} rpent run '[[1,1,1]]' --engine gpu"), 1, "no GPU was found");
    shell.output("rpent soup --seed 1 --size 4096 -o soup.rle");
    let long_run = "rpent info soup.rle --edges wrap --rule B36/S23 -g 7000 --threads 1";
    let automatic = shell.run(&format!("{NO_DRIVER} LD_DEBUG=files {long_run}"));
    assert!(automatic.err.contains("libvulkan"), "the run is too short to look for a GPU");
    assert_eq!(automatic.out, shell.output(&format!("{long_run} --engine dense")));
}

#[test]
#[cfg(all(feature = "gpu", target_os = "linux"))]
#[ignore = "needs Vulkan's loader"]
fn a_short_command_does_not_load_the_driver() {
    let shell = Shell::new();
    let loads_vulkan =
        |command: &str| shell.fails(&format!("LD_DEBUG=files rpent {command}"), 0, "libc").contains("libvulkan");
    shell.output("rpent soup --seed 1 --size 2048 -o soup.rle");
    assert!(!loads_vulkan("info soup.rle --edges wrap -g 1000"));
    assert!(!loads_vulkan("run '[[1,1,1]]' -g 1e18"));
    assert!(loads_vulkan("run '[[1,1,1]]' --engine gpu"));
}

#[test]
#[cfg(feature = "gpu")]
#[ignore = "needs a GPU or lavapipe"]
fn a_stopped_run_is_saved_at_a_known_generation() {
    let shell = Shell::new();
    shell.output("rpent soup --seed 1 --size 600 --rule B34/S34:T600,600 -o soup.rle");
    let run = "rpent run soup.rle -g 1e9 --engine gpu --timeout 4 -o out.rle";
    let shown = shell.fails(run, 3, "stopped at generation ");
    let generation = shown.split("stopped at generation ").nth(1).unwrap().split(':').next().unwrap();
    assert_ne!(generation, "0");
    let expected = shell.output(&format!("rpent run soup.rle -g {generation} --engine dense --format mc"));
    assert_eq!(shell.output("rpent run out.partial.mc -g 0"), expected);
    shell.fails("rpent run glider --engine gpu", 1, "finite boards");
}
