//! `mysqlio_exporter reference`: the manual's page of flags and metrics.

use mysqlio_exporter::metrics::CATALOGUE;

/// Prints it as Markdown.
pub fn print(command: &clap::Command) {
    println!("# Flags and metrics\n\nWritten by `make generate` from the exporter's source.");
    println!("\n## Flags\n\n| Flag | Default | Meaning |\n|---|---|---|");
    for flag in command.get_arguments() {
        let (Some(name), Some(help)) = (flag.get_long(), flag.get_help()) else {
            continue;
        };
        let defaults = flag.get_default_values().iter();
        let default: String = defaults
            .map(|value| format!("`{}`", value.display()))
            .collect();
        let choices = flag.get_possible_values();
        let choices: Vec<_> = choices.iter().map(|choice| choice.get_name()).collect();
        let choices = match flag.get_action().takes_values() && !choices.is_empty() {
            true => format!("={}", choices.join("\\|")),
            false => String::new(),
        };
        let help = help.to_string().replace('|', "\\|");
        println!("| `--{name}{choices}` | {default} | {help} |");
    }
    println!("\n## Metrics\n\nA value that is unknown or stale is absent, never zero.");
    for (subject, metrics) in CATALOGUE {
        println!("\n### {subject}\n\n| Metric | Type | Labels | Meaning |\n|---|---|---|---|");
        for metric in metrics {
            let kind = format!("{:?}", metric.kind).to_lowercase();
            let (name, labels, help) = (metric.name, metric.labels.join(", "), metric.help);
            println!("| `{name}` | {kind} | {labels} | {help} |");
        }
    }
}
