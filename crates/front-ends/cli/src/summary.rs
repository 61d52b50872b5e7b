//! A run's or a plan's report, for people and for scripts. A plan has no `elapsed` time.

use std::time::Duration;

use hexterra_engine::Outcome;
use hexterra_export::Report;
use serde_json::{Value, json};

pub fn table(report: &Report, elapsed: Option<Duration>) -> String {
    let outcomes = || report.steps.iter().chain(&report.exports);
    let row = |outcome: &Outcome| {
        let result = match (&outcome.reason, elapsed) {
            (None, _) => "cached".into(),
            (Some(reason), Some(_)) => format!("ran: {reason}"),
            (Some(reason), None) => format!("would run: {reason}"),
        };
        let time = elapsed.map(|_| format!("{:6.2} s", outcome.time.as_secs_f64()));
        [outcome.name.clone(), result, time.unwrap_or_default()]
    };
    let heading =
        ["step", "result", if elapsed.is_some() { "    time" } else { "" }].map(String::from);
    let table = columns(&[heading].into_iter().chain(outcomes().map(row)).collect::<Vec<_>>());

    let Some(elapsed) = elapsed else {
        let missing = outcomes().filter(|outcome| outcome.reason.is_some()).count();
        return format!(
            "{table}\n{} cells; {missing} of {} would run\n",
            report.cells,
            outcomes().count()
        );
    };
    let written = match &report.files[..] {
        [] => "nothing to export".into(),
        [first, .., last] if report.files.len() > 4 => {
            format!("wrote {} files, {} to {}", report.files.len(), first.display(), last.display())
        }
        files => format!(
            "wrote {}",
            files.iter().map(|file| file.display().to_string()).collect::<Vec<_>>().join(", ")
        ),
    };
    format!("{table}\n{} cells in {:.2} s; {written}\n", report.cells, elapsed.as_secs_f64())
}

pub fn json(report: &Report, elapsed: Option<Duration>) -> String {
    let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
    let describe = |outcome: &Outcome| {
        let mut entry = match outcome.stage {
            Some(stage) => json!({ "name": outcome.name, "stage": stage }),
            None => json!({ "file": outcome.name }),
        };
        entry["cached"] = outcome.reason.is_none().into();
        if elapsed.is_some() {
            entry["seconds"] = seconds(outcome.time).into();
        }
        entry["reason"] = outcome.reason.as_deref().unwrap_or("cached").into();
        entry
    };
    let mut whole = json!({ "cells": report.cells });
    if let Some(elapsed) = elapsed {
        whole["seconds"] = seconds(elapsed).into();
        whole["files"] = report.files.iter().map(|file| file.display().to_string()).collect();
    }
    whole["steps"] = report.steps.iter().map(describe).collect::<Value>();
    whole["exports"] = report.exports.iter().map(describe).collect::<Value>();
    format!("{whole}\n")
}

/// Lines up `rows`, two spaces apart.
pub fn columns<const N: usize>(rows: &[[String; N]]) -> String {
    let widths: [usize; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let padded = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| cell.clone() + &" ".repeat(width + 2 - cell.chars().count()));
        padded.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}
