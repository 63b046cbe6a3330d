//! One image that takes the place of all the stack's, so that no registry is needed.
//!
//! It holds the built gate and a few of this machine's programs, and so needs a Linux host.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use crate::GATE;

/// What `stand_in.sh` stands in for.
const SCRIPTED: [&str; 10] = [
    "cargo",
    "curl",
    "gunicorn",
    "pg_isready",
    "postgres",
    "python",
    "redis-cli",
    "redis-server",
    "runner",
    "weed",
];

/// Prints the program's own path, then the files of the modules that this build of Node.js keeps
/// outside its program, as Debian's does.
const NODE_FILES: &str = r#"
    const outside = process.config.target_defaults.defines
        .filter((define) => define.startsWith("NODE_SHARED_BUILTIN_"))
        .map((define) => define.split("=")[1]);
    [process.execPath, ...outside].join("\n")
"#;

/// The files are imported once for all the tests, since that is slow.
static BASE: LazyLock<Base> = LazyLock::new(Base::import);

struct Base {
    image: String,
    /// A static is never dropped. This removes the image when its input closes, at our exit.
    _remover: Child,
}

/// An image of one test's own, by which that test knows its containers.
pub struct StandIn {
    pub image: String,
}

impl Base {
    fn import() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("root");
        let archive = folder.path().join("root.tar");
        lay_out(&root);
        output(
            Command::new("tar")
                .arg("-cf")
                .arg(&archive)
                .arg("-C")
                .arg(&root)
                .arg("."),
        );

        let image = new_image_name();
        output(
            Command::new("docker")
                .arg("import")
                .arg(&archive)
                .arg(&image),
        );
        let remover = Command::new("sh")
            .args(["-c", "read -r _; docker rmi \"$0\"", &image])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn();
        Self {
            image,
            _remover: remover.unwrap(),
        }
    }
}

impl StandIn {
    /// `fault` is one that `stand_in.sh` knows, or any other word for a healthy image.
    pub fn build(fault: &str) -> Self {
        // As the real ones have: a user, a port that must stay closed, and a volume to remove.
        let settings = "--user 1000 --expose 8765 --volume /data";
        let container = docker(&format!(
            "create --env FAULT={fault} {settings} {} runner",
            base()
        ));
        let image = new_image_name();
        docker(&format!("commit {container} {image}"));
        docker(&format!("rm --volumes {container}"));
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

/// The image with the files alone, which runs as root.
pub fn base() -> &'static str {
    &BASE.image
}

pub fn new_image_name() -> String {
    format!("agenta-gate-stand-in:{}", uuid::Uuid::new_v4().simple())
}

fn lay_out(root: &Path) {
    let place = |path: &str| {
        let place = root.join(path.trim_start_matches('/'));
        fs::create_dir_all(place.parent().unwrap()).unwrap();
        place
    };
    let copy = |from: &str, to: &str| fs::copy(from, place(to)).unwrap();

    let node_files = output(Command::new("node").args(["-p", NODE_FILES]));
    let mut node_files = node_files.lines();
    let node = node_files.next().unwrap();
    for module in node_files {
        copy(module, module);
    }
    for (program, path) in [
        (GATE, "/stand-in/agenta-gate"),
        (node, "/bin/node"),
        ("/bin/sh", "/bin/sh"),
        ("/bin/sleep", "/bin/sleep"),
        ("/usr/bin/install", "/bin/install"),
    ] {
        copy(program, path);
        for word in output(Command::new("ldd").arg(program)).split_whitespace() {
            if word.starts_with('/') {
                copy(word, word);
            }
        }
    }
    fs::write(
        place("/stand-in/stand_in_api.cjs"),
        include_str!("stand_in_api.cjs"),
    )
    .unwrap();
    for name in SCRIPTED {
        let path = place(&format!("/bin/{name}"));
        fs::write(&path, include_str!("stand_in.sh")).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }
}

/// Runs the engine's client with words that hold no space.
pub fn docker(line: &str) -> String {
    output(Command::new("docker").args(line.split_whitespace()))
}

/// What a command that must succeed prints.
pub fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {complaint}");
    String::from_utf8_lossy(&output.stdout).trim().to_owned()
}
