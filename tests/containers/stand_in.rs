//! One image that takes the place of all the stack's, so that no registry is needed.
//!
//! It holds the built gate and this machine's `sh` and `node`, and so needs a Linux host.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use crate::GATE;

const PROGRAMS: [&str; 7] = [
    "postgres",
    "pg_isready",
    "redis-server",
    "redis-cli",
    "python",
    "gunicorn",
    "runner",
];

pub struct StandIn {
    pub image: String,
}

impl StandIn {
    /// `fault` is one that `stand_in.sh` knows, or any other word for a healthy image.
    pub fn build(fault: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (root, archive) = (folder.path().join("root"), folder.path().join("root.tar"));
        lay_out(&root);
        output(
            Command::new("tar")
                .arg("-cf")
                .arg(&archive)
                .arg("-C")
                .arg(&root)
                .arg("."),
        );
        let image = format!("agenta-gate-stand-in:{}", uuid::Uuid::new_v4().simple());
        let fault = format!("ENV FAULT={fault}");
        let changes = [
            "ENV PATH=/bin",
            &fault,
            r#"CMD ["runner"]"#,
            "USER 1000",
            "EXPOSE 8765",
        ];
        let changes = changes.iter().flat_map(|change| ["--change", change]);
        output(
            Command::new("docker")
                .arg("import")
                .args(changes)
                .arg(&archive)
                .arg(&image),
        );
        Self { image }
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        let _ = Command::new("docker")
            .args(["rmi", "--force", &self.image])
            .output();
    }
}

fn lay_out(root: &Path) {
    let copy = |from: &str, to: &str| {
        let to = root.join(to.trim_start_matches('/'));
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::copy(from, to).unwrap();
    };
    let node = output(Command::new("node").args(["-p", "process.execPath"]));
    for (name, program) in [("agenta-gate", GATE), ("sh", "/bin/sh"), ("node", &node)] {
        copy(program, &format!("bin/{name}"));
        let libraries = output(Command::new("ldd").arg(program));
        let paths = libraries
            .split_whitespace()
            .filter(|word| word.starts_with('/'));
        paths.for_each(|library| copy(library, library));
    }
    for name in PROGRAMS {
        let path = root.join("bin").join(name);
        fs::write(&path, include_str!("stand_in.sh")).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }
}

/// What a command that must succeed prints.
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}
