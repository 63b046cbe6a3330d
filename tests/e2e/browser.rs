//! The HTML report in a real browser, driven over WebDriver.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::Gate;

const HOSTILE: &str =
    "<img src=x onerror=\"document.title='pwned'\"><script>document.title='pwned'</script>";

struct Browser {
    driver: Child,
    url: String,
}

impl Browser {
    fn open() -> Self {
        let mut driver = Command::new("chromedriver")
            .arg("--port=0")
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap())
            .lines()
            .map(Result::unwrap);
        let port = lines
            .find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', "")));
        let mut browser = Self {
            url: format!("http://127.0.0.1:{}/session", port.unwrap()),
            driver,
        };
        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--disable-component-update",
        ];
        flags.extend([
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND",
        ]);
        flags.extend(
            rustix::process::geteuid()
                .is_root()
                .then_some("--no-sandbox"),
        );
        let session = browser.post(
            "",
            json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": flags}}}}),
        );
        browser.url += &format!(
            "/{}",
            session["sessionId"]
                .as_str()
                .unwrap_or_else(|| panic!("{session}"))
        );
        browser
    }

    fn call(&self, method: &str, path: &str, body: &Value) -> Value {
        let url = format!("{}{path}", self.url);
        let answer = Command::new("curl")
            .args([
                "-sS",
                "--noproxy",
                "*",
                "-X",
                method,
                "-d",
                &body.to_string(),
                &url,
            ])
            .output();
        serde_json::from_slice::<Value>(&answer.unwrap().stdout).unwrap_or_default()["value"].take()
    }

    fn post(&self, path: &str, body: Value) -> Value {
        self.call("POST", path, &body)
    }

    fn eval(&self, expression: &str) -> Value {
        let script = format!(
            "const all = q => [...document.querySelectorAll(q)], $ = q => all(q)[0]; return {expression}"
        );
        self.post("/execute/sync", json!({"script": script, "args": []}))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.call("DELETE", "", &json!({}));
        let _ = self.driver.kill();
        let _ = self.driver.wait();
    }
}

#[test]
#[ignore = "needs Chromium, chromedriver and curl"]
fn the_page_leads_with_the_verdict_marks_the_failure_and_runs_nothing() {
    let gate = Gate::new();
    gate.run("init").exits(0);
    let steps = json!([{"call": "read", "input": {"path": HOSTILE}, "expect": "failed"}]);
    gate.write(
        "journeys/hostile.yaml",
        json!({"about": HOSTILE, "snapshots": false, "steps": steps}).to_string(),
    );
    let ran = gate.run("run --table --fault denied-still-runs rule_deny rule_allow hostile table_");
    let browser = Browser::open();
    browser.post(
        "/url",
        json!({"url": format!("file://{}/report.html", ran.exits(1).folder().display())}),
    );

    assert_eq!(
        browser.eval("document.body.innerText.split('\\n')[0]"),
        "FAIL"
    );
    assert_eq!(
        browser.eval("$('#grid tr:nth-child(2) th').innerText"),
        "rule_deny"
    );
    assert_eq!(browser.eval("all('#decisions td .mark').length"), 224);
    let marked = "$('details[open] li.marked')";
    assert_eq!(
        browser.eval(&format!("{marked}.innerText.replace(/\\s+/g, ' ')")),
        "call ls {} ✗ step3.output"
    );
    assert_eq!(
        browser.eval(&format!(
            "getComputedStyle({marked}).backgroundColor != 'rgba(0, 0, 0, 0)'"
        )),
        true
    );

    // A mark in the grid opens its trial.
    let hostile = "all('details').find(it => it.textContent.includes('::hostile'))";
    assert_eq!(browser.eval(&format!("{hostile}.open")), false);
    browser.eval(
        "all('#grid tr').find(it => it.innerText.startsWith('hostile')).querySelector('a').click()",
    );
    assert!(
        browser
            .eval(&format!("{hostile}.innerText"))
            .as_str()
            .unwrap()
            .contains(HOSTILE)
    );
    assert_eq!(
        browser.eval("all('img, script').length + performance.getEntriesByType('resource').length"),
        0
    );

    browser.post("/window/rect", json!({"width": 500, "height": 800}));
    assert_eq!(
        browser.eval("document.documentElement.scrollWidth <= innerWidth"),
        true
    );
}
