use std::time::Duration;

use tempfile::TempDir;

use super::*;

struct Bench {
    workspace: Workspace,
    shell: Shell,
    outside: TempDir,
}

impl Bench {
    fn new() -> Self {
        let outside = TempDir::new().unwrap();
        let workspace = Workspace::new_in(&outside.path().canonicalize().unwrap()).unwrap();
        Self {
            workspace,
            shell: Shell::default(),
            outside,
        }
    }

    async fn call(&self, tool: Builtin, input: Value) -> Output {
        Action::parse(tool, &input)?
            .run(&self.workspace, &self.shell, &Faults::default())
            .await
    }

    async fn bash(&self, command: &str) -> Output {
        self.call(Builtin::Bash, json!({"command": command})).await
    }
}

#[tokio::test]
async fn each_tool_answers_in_the_words_of_pi() {
    let bench = Bench::new();
    let edits = json!([{"oldText": "one", "newText": "two"}]);
    #[rustfmt::skip]
    let cases = [
        (Builtin::Write, json!({"path": "d/a.txt", "content": "one\n"}), "Successfully wrote to d/a.txt"),
        (Builtin::Edit, json!({"path": "d/a.txt", "edits": edits}), "Successfully replaced 1 block(s) in d/a.txt."),
        (Builtin::Read, json!({"path": "d/a.txt"}), "two\n"),
        (Builtin::Bash, json!({"command": "cat d/a.txt >&2"}), "two\n"),
        (Builtin::Grep, json!({"pattern": "t.o"}), "d/a.txt:1: two"),
        (Builtin::Grep, json!({"pattern": "two", "path": "d/a.txt"}), "a.txt:1: two"),
        (Builtin::Grep, json!({"pattern": "t.o", "literal": true}), "No matches found"),
        (Builtin::Find, json!({"pattern": "*.{md,txt}"}), "d/a.txt"),
        (Builtin::Ls, json!({}), "d/"),
    ];
    for (tool, input, expected) in cases {
        assert_eq!(bench.call(tool, input).await.as_deref(), Ok(expected));
    }
    let failed = bench.bash("echo bad; exit 3").await;
    assert_eq!(failed.unwrap_err(), "bad\n\n\nCommand exited with code 3");
}

#[tokio::test]
async fn file_tools_stay_in_the_directory() {
    let bench = Bench::new();
    let secret = bench.outside.path().join("secret");
    std::fs::write(&secret, "hidden").unwrap();
    bench
        .bash("ln -s .. up; ln -s ../secret link; ln -s ../new dangling")
        .await
        .unwrap();

    for path in [
        "../secret",
        "a/../../secret",
        "up/secret",
        "link",
        "dangling",
        secret.to_str().unwrap(),
    ] {
        let input = json!({"path": path, "content": "x", "pattern": "h", "edits": []});
        for tool in Builtin::ALL
            .into_iter()
            .filter(|&tool| tool != Builtin::Bash)
        {
            let error = bench.call(tool, input.clone()).await.unwrap_err();
            assert!(
                error.contains("outside the working directory"),
                "{tool:?} {path}: {error}"
            );
        }
    }
    let found = bench
        .call(Builtin::Grep, json!({"pattern": "hidden"}))
        .await;
    assert_eq!(found.unwrap(), "No matches found");
}

#[tokio::test]
async fn bash_sees_none_of_our_environment() {
    let names = Bench::new().bash("compgen -e").await.unwrap();
    let mut names: Vec<_> = names.lines().collect();
    names.retain(|name| !["PWD", "SHLVL", "_"].contains(name));
    assert_eq!(names, ["HOME", "PATH"]);
}

#[tokio::test]
async fn bash_is_bounded_in_time_and_output() {
    let bench = Bench::new();
    let error = bench
        .call(Builtin::Bash, json!({"command": "yes", "timeout": 0.2}))
        .await;
    let error = error.unwrap_err();
    assert!(error.ends_with("Command timed out after 0.2 seconds"));
    assert!(error.len() < MAX_OUTPUT_BYTES + 100);
}

#[tokio::test]
async fn a_background_job_ends_with_its_command() {
    let bench = Bench::new();
    // The call returns only once every holder of its pipe is gone.
    let call = tokio::time::timeout(
        Duration::from_secs(20),
        bench.bash("sleep 50 & echo started"),
    );
    assert_eq!(call.await.unwrap().unwrap(), "started\n");
}
