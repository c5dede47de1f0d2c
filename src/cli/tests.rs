//! Writes the flags that the npm package shares with the command, and holds its copy to them.

use super::Cli;
use crate::query::job::Job;
use clap::{Arg, ArgAction, CommandFactory};
use serde_json::{Value, json};

/// Each command, the type of its options, and the flags that only the native command has.
const COMMANDS: [(&str, &str, &str); 3] = [
    ("report", "Options", "markdown csv html svg png chart as flat base detailed include-private"),
    ("link", "LinkOptions", ""),
    ("compare", "CompareOptions", "markdown title base detailed include-private"),
];
/// They choose what `npx gclens` prints, and are no options of a function.
const OF_OUTPUT: [&str; 2] = ["all", "json"];
const HEADER: &str = "// Generated from the command's flags. See docs/development.md.\n\n";

fn name(flag: &Arg) -> &str {
    flag.get_long().unwrap()
}

fn value_name(flag: &Arg) -> Option<&str> {
    flag.get_action().takes_values().then(|| flag.get_value_names().unwrap()[0].as_str())
}

fn declaration(flag: &Arg) -> String {
    let mut words = name(flag).split('-');
    let first = words.next().unwrap().to_owned();
    let key = words.fold(first, |key, word| key + &word[..1].to_uppercase() + &word[1..]);
    let choices: Vec<_> =
        flag.get_possible_values().iter().map(|it| format!("{:?}", it.get_name())).collect();
    let kind = match value_name(flag) {
        None => "boolean",
        Some(_) if !choices.is_empty() => &choices.join(" | "),
        Some("FILE") => "readonly Input[]",
        Some("N") => "number",
        Some("TEXT" | "URL") => "string",
        Some(_) if matches!(flag.get_action(), ArgAction::Append) => {
            "ReadonlyArray<number | string>"
        }
        Some(_) => "number | string",
    };
    format!("  /** {} */\n  {key}?: {kind};\n", flag.get_help().unwrap())
}

#[test]
fn the_package_has_the_flags_of_the_command() {
    let mut cli = Cli::command();
    cli.build();
    let (mut table, mut types) =
        (json!({}), format!("{HEADER}import type {{ Input }} from \"./index.js\";\n"));
    for (command, options, native) in COMMANDS {
        let all = cli.find_subcommand(command).unwrap().get_arguments();
        let is_shared = |long| long != "help" && !native.split(' ').any(|it| it == long);
        let flags: Vec<_> = all.filter(|flag| flag.get_long().is_some_and(is_shared)).collect();
        let entry = |flag: &&Arg| {
            let repeats = matches!(flag.get_action(), ArgAction::Append);
            json!({ "name": name(flag), "value": value_name(flag), "repeats": repeats, "help": flag.get_help().unwrap().to_string() })
        };
        table[command] = Value::from_iter(flags.iter().map(entry));
        types += &format!("\nexport interface {options} {{\n");
        for flag in flags.into_iter().filter(|flag| !OF_OUTPUT.contains(&name(flag))) {
            types += &declaration(flag);
            let outcome = Job::new(|_| ()).set(name(flag), "1");
            let is_known = !outcome.is_err_and(|it| it.0 == "there is no such option");
            assert!(
                is_known || value_name(flag) == Some("FILE"),
                "Job::set lacks --{}",
                name(flag)
            );
        }
        types += "}\n";
    }
    for (file, text) in [
        ("flags.js", format!("{HEADER}export const FLAGS = {table:#};\n")),
        ("options.d.ts", types),
    ] {
        crate::testing::assert_generated(&format!("npm/{file}"), &text);
    }
}
