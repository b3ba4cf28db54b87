//! Spreads work over all cores, and keeps its results in order.
//!
//! rayon's own iterators are compiled anew for each closure. Here they see one type of task, so
//! they are compiled once.

use rayon::prelude::*;

/// The result of `work` for each of `items`.
pub fn map<T: Send, U: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    let mut jobs = Vec::new();
    for item in items {
        jobs.push(Job {
            item: Some(item),
            work: &work,
            result: None,
        });
    }
    run(jobs.iter_mut().map(|job| job as &mut dyn Task).collect());
    jobs.into_iter().filter_map(|job| job.result).collect()
}

/// All that `work` finds in each of `items`.
pub fn flat_map<T: Send, U: Send, I: IntoIterator<Item = U>>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> I + Sync,
) -> Vec<U> {
    joined(map(items, |item| Vec::from_iter(work(item))))
}

fn joined<U>(parts: Vec<Vec<U>>) -> Vec<U> {
    let mut all = Vec::with_capacity(parts.iter().map(Vec::len).sum());
    for mut part in parts {
        all.append(&mut part);
    }
    all
}

trait Task: Send {
    fn run(&mut self);
}

struct Job<'a, T, U> {
    item: Option<T>,
    work: &'a (dyn Fn(T) -> U + Sync),
    result: Option<U>,
}

impl<T: Send, U: Send> Task for Job<'_, T, U> {
    fn run(&mut self) {
        self.result = self.item.take().map(self.work);
    }
}

/// Tasks differ so much in cost that, in larger shares, one thread would be left to finish alone.
fn run(tasks: Vec<&mut dyn Task>) {
    let share = (tasks.len() / rayon::current_num_threads() / 256).max(1);
    tasks
        .into_par_iter()
        .with_max_len(share)
        .for_each(Task::run);
}
