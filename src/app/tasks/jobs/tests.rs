//! Each job is held at a gate, so that no test depends on which thread is quicker.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::*;
use crate::app::tasks::testing::{Gate, eventually};

fn jobs() -> Jobs {
    Jobs::new(&egui::Context::default())
}

/// Starts a job that gives `value` once the gate opens, whether it is cancelled or not.
fn start_gated(task: &mut Task<u32>, jobs: &mut Jobs, value: u32) -> (Gate, Progress) {
    let gate = Gate::new();
    let held = gate.clone();
    task.start(jobs, format!("job {value}"), move |_, _| {
        held.wait();
        Ok(value)
    });
    let progress = jobs.running().last().unwrap().progress.clone();
    (gate, progress)
}

/// Every result until the job is over.
fn results_of(task: &mut Task<u32>, messages: &mut Messages) -> Vec<Result<u32, Failure>> {
    let mut results = Vec::new();
    eventually(|| {
        results.extend(task.poll(messages));
        (!task.is_running()).then_some(())
    });
    results
}

#[test]
fn a_job_shows_its_progress_and_partial_results_and_then_gives_its_value() {
    let mut jobs = jobs();
    let mut messages = Messages::default();
    let mut task = Task::default();
    let gate = Gate::new();
    let held = gate.clone();
    task.start(&mut jobs, "Counting".to_owned(), move |progress, publish| {
        progress.begin("Quarters", 4)?;
        progress.advance(1)?;
        publish(1);
        held.wait();
        Ok(4)
    });
    assert_eq!(eventually(|| task.poll(&mut messages)), Ok(1));
    assert!(task.is_running());
    let job = jobs.running().next().unwrap();
    assert_eq!((job.label.as_str(), job.progress.stage(), job.progress.fraction()), ("Counting", "Quarters", 0.25));

    gate.open();
    assert_eq!(results_of(&mut task, &mut messages), [Ok(4)]);
    eventually(|| jobs.running().next().is_none().then_some(()));
}

#[test]
fn of_several_results_a_poll_gives_the_newest() {
    let mut jobs = jobs();
    let mut task = Task::default();
    task.start(&mut jobs, String::new(), |_, publish| {
        publish(1);
        publish(2);
        Ok(3)
    });
    eventually(|| jobs.running().next().is_none().then_some(()));
    assert_eq!(results_of(&mut task, &mut Messages::default()), [Ok(3)]);
}

#[test]
fn restarting_cancels_the_job_before_and_never_gives_its_value() {
    let mut jobs = jobs();
    let mut task = Task::default();
    let (first_gate, first) = start_gated(&mut task, &mut jobs, 1);
    let (second_gate, second) = start_gated(&mut task, &mut jobs, 2);
    assert!(first.is_cancelled() && !second.is_cancelled());
    assert_eq!(jobs.running().map(|job| &job.label).collect::<Vec<_>>(), ["job 2"]);
    first_gate.open();
    second_gate.open();
    assert_eq!(results_of(&mut task, &mut Messages::default()), [Ok(2)]);
}

#[test]
fn a_job_that_the_user_cancels_ends_without_waiting_for_its_work_and_is_no_error() {
    let mut jobs = jobs();
    let mut messages = Messages::default();
    let mut task = Task::default();
    let (gate, progress) = start_gated(&mut task, &mut jobs, 1);
    assert_eq!(task.poll(&mut messages), None);
    progress.cancel();
    assert_eq!(task.poll(&mut messages), Some(Err(Failure::Cancelled)));
    assert!(!task.is_running() && messages.texts().is_empty());
    gate.open();
}

#[test]
fn dropping_a_task_cancels_it_unless_it_runs_to_completion() {
    let mut jobs = jobs();
    for (mut task, is_cancelled) in [(Task::default(), true), (Task::to_completion(), false)] {
        let (gate, progress) = start_gated(&mut task, &mut jobs, 1);
        drop(task);
        assert_eq!(progress.is_cancelled(), is_cancelled);
        gate.open();
    }
}

#[test]
fn a_task_that_runs_to_completion_gives_its_value_though_it_was_cancelled_too_late() {
    let mut jobs = jobs();
    let mut messages = Messages::default();
    let mut task = Task::to_completion();
    let (gate, progress) = start_gated(&mut task, &mut jobs, 7);
    progress.cancel();
    assert_eq!(task.poll(&mut messages), None);
    gate.open();
    assert_eq!(results_of(&mut task, &mut messages), [Ok(7)]);
}

#[test]
fn ending_waits_for_a_task_that_runs_to_completion() {
    let mut jobs = jobs();
    let is_written = Arc::new(AtomicBool::new(false));
    let flag = Arc::clone(&is_written);
    Task::to_completion().start(&mut jobs, String::new(), move |_, _| {
        // Not needed to pass. It makes a drop that doesn't wait lose the race.
        thread::sleep(std::time::Duration::from_millis(50));
        flag.store(true, Ordering::SeqCst);
        Ok(())
    });
    drop(jobs);
    assert!(is_written.load(Ordering::SeqCst));
}

#[test]
fn an_error_and_a_panic_each_become_a_message() {
    let mut jobs = jobs();
    let mut messages = Messages::default();
    let mut task = Task::default();
    task.start(&mut jobs, String::new(), |_, _| Err(invalid!("no such grid")));
    assert_eq!(results_of(&mut task, &mut messages), [Err(Failure::Error)]);
    task.start(&mut jobs, String::new(), |progress, _| {
        progress.begin("Making mips", 1)?;
        panic!("on purpose")
    });
    assert_eq!(results_of(&mut task, &mut messages), [Err(Failure::Error)]);
    assert_eq!(messages.texts(), ["no such grid", "\"Making mips\" stopped on a bug in Seamscope; please report it"]);
}
