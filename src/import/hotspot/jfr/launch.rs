//! What a recording says of the JVM's version and options.

use crate::model::Setting;

/// From `OpenJDK 64-Bit Server VM (25.402-b06) for linux-amd64 JRE (1.8.0_402-b06), built on`.
pub(super) fn version(description: &str) -> Option<String> {
    let (_, rest) = description.split_once("JRE (").or_else(|| description.split_once('('))?;
    // A vendor's name may stand in brackets before it.
    let is_version = |text: &&str| text.starts_with(|first: char| first.is_ascii_digit());
    let version = rest.split([')', '(']).take(3).find(is_version)?;
    Some(version.strip_prefix("1.8.0_").map_or(version.to_owned(), |update| format!("8u{update}")))
}

/// The `-XX` options and the heap's sizes. Properties and agents can hold passwords, and are dropped.
pub(super) fn settings(arguments: &str) -> Vec<Setting> {
    const SIZES: [(&str, &str); 3] =
        [("-Xmx", "MaxHeapSize"), ("-Xms", "InitialHeapSize"), ("-Xmn", "NewSize")];
    let mut settings: Vec<Setting> = Vec::new();
    for argument in arguments.split(' ') {
        let option = match argument.strip_prefix("-XX:") {
            Some(option) => match option.split_at_checked(1) {
                Some(("+", name)) => Some((name, "true")),
                Some(("-", name)) => Some((name, "false")),
                _ => option.split_once(['=', ':']),
            },
            None => {
                SIZES.iter().find_map(|&(flag, name)| Some((name, argument.strip_prefix(flag)?)))
            }
        };
        if let Some((name, value)) = option {
            // The JVM takes the last.
            settings.retain(|earlier| earlier.name != name);
            settings.push(Setting::new(name, value, true));
        }
    }
    settings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_version_is_the_releases_and_not_the_vms() {
        let of = |jre| version(&format!("VM (25.402-b06) for linux-amd64 JRE {jre}, built on"));
        assert_eq!(of("(Zulu 8.76) (1.8.0_402-b06)").unwrap(), "8u402-b06");
        assert_eq!(of("(17.0.15+6)").unwrap(), "17.0.15+6");
    }

    #[test]
    fn only_the_last_value_of_each_option_is_kept() {
        let found = settings("-Xmx1g -Dpassword=x -XX:+UseG1GC -XX:MaxHeapSize=2g");
        let pairs: Vec<_> = found.iter().map(|it| (&*it.name, &*it.value)).collect();
        assert_eq!(pairs, [("UseG1GC", "true"), ("MaxHeapSize", "2g")]);
    }
}
