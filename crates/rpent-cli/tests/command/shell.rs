//! A scratch folder, and a shell with the built command on its path.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

/// Writes `wild.rle`, a pattern that grows for ever.
pub const EXPLOSIVE: &str = "printf 'x = 5, y = 4, rule = B2/S\\nbo2bo$2o$3bo$o2b2o!' > wild.rle";

pub struct Shell {
    folder: TempDir,
}

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Shell {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn command(&self, script: &str) -> Command {
        let programs = Path::new(env!("CARGO_BIN_EXE_rpent")).parent().unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", script]).current_dir(&self.folder).stdin(Stdio::null());
        command.env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
        // An ignored signal stays ignored, and these tests may have been started with `nohup` or `&`.
        // SAFETY: `signal` may be called between a fork and an exec.
        #[allow(unsafe_code)]
        unsafe {
            command.pre_exec(|| {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                libc::signal(libc::SIGHUP, libc::SIG_DFL);
                Ok(())
            });
        }
        command
    }

    pub fn run(&self, script: &str) -> Ran {
        let output = self.command(script).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
    }

    #[track_caller]
    pub fn output(&self, script: &str) -> String {
        let ran = self.run(script);
        assert_eq!(ran.status, 0, "{script}: {}", ran.err);
        ran.out
    }

    #[track_caller]
    pub fn fails(&self, script: &str, status: i32, cause: &str) -> String {
        let ran = self.run(script);
        assert!(ran.status == status && ran.err.contains(cause), "{script} gave {}: {}", ran.status, ran.err);
        ran.err
    }

    /// The script succeeds, and says this on standard error.
    #[track_caller]
    pub fn warns(&self, script: &str, warning: &str) {
        self.fails(script, 0, warning);
    }
}

/// Waits for something that should come at once. The wait is long only so that a busy machine passes.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool) {
    let came = (0..3000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        holds()
    });
    assert!(came, "it did not come in time");
}

#[track_caller]
pub fn status_of(mut child: Child) -> Option<i32> {
    eventually(|| child.try_wait().unwrap().is_some());
    child.wait().unwrap().code()
}

/// The command that a stopped run prints on its last line.
pub fn resuming(message: &str) -> &str {
    message.lines().last().filter(|line| line.starts_with("  rpent run")).unwrap_or_else(|| panic!("{message}"))
}
