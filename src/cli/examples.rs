//! What each `--help` ends with.

pub(super) const GCLENS: &str = "Examples:
  gclens gc.log                        # short for `gclens report gc.log`
  gclens view gc.log                   # the page, with charts
  gclens compare before.log after.log  # did the change help?
  gclens check gc.log --p99 50ms       # for CI";

pub(super) const REPORT: &str = "Examples:
  gclens gc.log                          # the verdict, on one screen
  gclens gc.log --all                    # with every table
  gclens gc.log --from 14:03 --to 14:05  # two minutes of it
  gclens gc.log --requests results.jtl   # was it GC that made requests slow?
  gclens gc.log --json --mmu 20,1s       # for a script
  gclens gc.log --html report.html       # one file to send
  kubectl logs my-pod | gclens -";

pub(super) const VIEW: &str = "Examples:
  gclens view gc.log*                  # a rotated log, as one run
  gclens view gc.log results.jtl       # with a load test's requests
  gclens view --follow gc.log          # while the log grows
  gclens view --no-open --port 8123 .  # to reach through an SSH tunnel";

pub(super) const LINK: &str = "Examples:
  gclens link gc.log --base https://example.org/gclens/
  gclens link gc.log --from 14:03 --to 14:05 --detailed";

pub(super) const COMPARE: &str = "Examples:
  gclens compare before.log after.log             # what changed
  gclens compare before.log after.log --from 2m   # without the warm-up
  gclens compare before.log after.log --markdown  # for a pull request
  gclens compare a.log b.log --baseline-requests a.jtl --requests b.jtl";

pub(super) const CHECK: &str = "Examples:
  gclens check gc.log --p99 50ms --min-mmu 1s=60%
  gclens check gc.log --fail-on warning --junit > gc.xml
  gclens check gc.log --baseline main.log --max-regression 10%
  gclens check gc.log --requests results.jtl --fail-on warning";

pub(super) const FLEET: &str = "Examples:
  gclens fleet logs/                        # which replica is the odd one?
  gclens fleet logs/ --from 14:00 --csv     # for a spreadsheet
  gclens fleet /var/log/app --summaries --host web-1 > web-1.jsonl
  gclens fleet --merge web-1.jsonl web-2.jsonl";

pub(super) const SITE: &str = "Examples:
  gclens site public/";

pub(super) const COMPLETIONS: &str = "Examples:
  gclens completions bash > ~/.local/share/bash-completion/completions/gclens
  gclens completions zsh > ~/.zfunc/_gclens
  gclens completions fish > ~/.config/fish/completions/gclens.fish";

pub(super) const MAN: &str = "Examples:
  gclens man ~/.local/share/man/man1";

#[cfg(test)]
mod tests {
    use crate::cli::{Cli, with_default_command};
    use clap::{CommandFactory, Parser};

    #[test]
    fn every_command_has_examples_that_parse() {
        let root = Cli::command();
        for command in root.get_subcommands().chain([&root]) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(help.lines().count() > 1, "{}", command.get_name());
            for line in help.lines().skip(1) {
                let words = line.split_whitespace().skip_while(|&word| word != "gclens");
                let words = words.take_while(|word| !["#", ">"].contains(word));
                if let Err(error) =
                    Cli::try_parse_from(with_default_command(words.map(Into::into).collect()))
                {
                    panic!("{line}: {error}");
                }
                assert!(line.len() < 80, "{line}");
            }
        }
    }
}
