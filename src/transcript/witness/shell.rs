//! Which files a shell command writes, where that is plain from its text.

/// Programs that write no file but those that are read off below.
const HARMLESS: [&str; 14] = [
    "cat", "cut", "echo", "exit", "grep", "head", "ls", "printf", "pwd", "sleep", "tail", "tr",
    "true", "wc",
];

/// The files that `command` makes. `None` if it might do anything else to any file.
pub fn targets(command: &str) -> Option<Vec<String>> {
    let command = without_arithmetic(command)?;
    let is_chain = command.contains("&&");
    if command.contains("||") || (is_chain && command.contains(';')) {
        // Then a success does not show which parts ran.
        return None;
    }
    let command = command.replace("&&", ";");
    if command.contains(['\'', '"', '`', '\\', '(', '{', '&', '#', '<', '\n']) {
        return None;
    }
    let mut targets = Vec::new();
    for part in command.split([';', '|']) {
        let mut pieces = part.split('>');
        let mut words = pieces.next()?.split_whitespace();
        match words.next()? {
            "touch" | "tee" => targets.extend(words.filter(|word| *word != "-a")),
            program if HARMLESS.contains(&program) => {}
            _ => return None,
        }
        targets.extend(pieces.filter_map(|piece| piece.split_whitespace().next()));
    }
    let is_plain = |name: &&str| {
        let is_ordinary = |c: char| c.is_alphanumeric() || "._-".contains(c);
        !name.starts_with('-') && name.replacen("$$", "", 1).chars().all(is_ordinary)
    };
    if !targets.iter().all(is_plain) || (command.contains("exit") && !targets.is_empty()) {
        return None;
    }
    Some(targets.into_iter().map(str::to_owned).collect())
}

/// Whether `command` is `echo … | tee FILE`, whose output is the file's bytes.
pub fn prints_what_it_writes(command: &str) -> bool {
    let Some((first, second)) = command.split_once('|') else {
        return false;
    };
    let words: Vec<_> = second.split_whitespace().collect();
    first.starts_with("echo ")
        && !command.contains([';', '&', '>'])
        && matches!(words[..], ["tee", _])
}

fn without_arithmetic(command: &str) -> Option<String> {
    let mut pieces = command.split("$((");
    let mut plain = pieces.next()?.to_owned();
    for piece in pieces {
        let (sum, rest) = piece.split_once("))")?;
        if sum.contains(['$', '`']) {
            return None;
        }
        // No plain name holds a `%`, so a sum in a file's name is not taken for the name.
        plain.push('%');
        plain.push_str(rest);
    }
    Some(plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_commands_are_read() {
        for (command, expected) in [
            ("ls", Some("")),
            ("touch a b.md; ls", Some("a b.md")),
            ("touch ran-$$", Some("ran-$$")),
            ("echo $((6 * 7)) | tee -a sum.txt", Some("sum.txt")),
            ("echo x >> a && echo y >b", Some("a b")),
            ("echo 'a > b'", None),
            ("touch a; rm a", None),
            ("touch a-$((1 + 1))", None),
            ("touch $HOME", None),
            ("touch -c a", None),
            ("touch no/such; ls", None),
            ("grep x a && touch b; ls", None),
            ("true || touch a", None),
            ("exit 0; touch a", None),
            ("echo $(rm a)", None),
            ("touch a &", None),
        ] {
            let found = targets(command).map(|names| names.join(" "));
            assert_eq!(found.as_deref(), expected, "{command}");
        }
    }
}
