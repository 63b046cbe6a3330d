//! Reads the URLs that a user gives. No message repeats one: it may hold a key.

use reqwest::Url;

use crate::input::Invalid;

/// The web app's pages that are not under `/w`, and its mobile twin.
const OTHER_PAGES: [&str; 4] = ["auth", "settings", "workspaces", "m"];

/// A deployment's own URL, from that of its API or of any page of its web app.
pub fn base(text: &str) -> Result<String, Invalid> {
    let mut url = parse("AGENTA_BASE", text)?;
    let path = url.path().trim_matches('/').to_owned();
    let segments: Vec<_> = path.split('/').collect();
    let mut page = segments.iter().position(|segment| *segment == "w");
    if OTHER_PAGES.contains(&segments[0]) {
        page = Some(0);
    }
    if let Some(page) = page {
        url.set_path(&segments[..page].join("/"));
        url.set_query(None);
        url.set_fragment(None);
    } else if let Some((&"api", before)) = segments.split_last() {
        url.set_path(&before.join("/"));
    }
    spell("AGENTA_BASE", &url)
}

/// The web address in the option `name`, with no slash at its end.
pub fn plain(name: &str, text: &str) -> Result<String, Invalid> {
    spell(name, &parse(name, text)?)
}

fn parse(name: &str, text: &str) -> Result<Url, Invalid> {
    match Url::parse(text.trim()) {
        Ok(url) if ["http", "https"].contains(&url.scheme()) => Ok(url),
        _ => Err(format!("{name} is not a URL that starts with https:// or http://").into()),
    }
}

fn spell(name: &str, url: &Url) -> Result<String, Invalid> {
    if !url.username().is_empty() || url.password().is_some() {
        let remedy = "send what a proxy wants with --header";
        return Err(format!("{name} holds a user or password; {remedy}").into());
    }
    if url.query().is_some() || url.fragment().is_some() {
        return Err(format!("{name} holds a ? or # part").into());
    }
    Ok(url.as_str().trim_end_matches('/').to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_of_the_web_app_names_its_deployment() {
        for (given, deployment) in [
            ("https://a.test/w/abc/p/def/apps", "https://a.test"),
            (" https://a.test/w/a/p/b/api?tab=1#x\n", "https://a.test"),
            ("https://a.test/auth?redirectToPath=%2Fw", "https://a.test"),
            ("https://a.test/m/w/abc", "https://a.test"),
            ("https://a.test/pr-7/w/abc/", "https://a.test/pr-7"),
            ("https://a.test/pr-7/api/", "https://a.test/pr-7"),
            ("https://a.test/api/agenta", "https://a.test/api/agenta"),
            ("https://a.test/www", "https://a.test/www"),
            ("http://api", "http://api"),
            ("http://w/", "http://w"),
        ] {
            assert_eq!(base(given).map_err(|error| error.0).unwrap(), deployment);
        }
    }
}
