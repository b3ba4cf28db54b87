//! Numbers in the English of messages.

/// `12,345`.
pub fn grouped(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// `1 file`, `1,200 files`.
pub fn counted(number: usize, noun: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{} {noun}{plural}", grouped(number))
}

/// `$1,234.50`, and `<$0.01` for what would round to nothing.
pub fn dollars(amount: f64) -> String {
    if amount < 0.0 {
        return format!("−{}", dollars(-amount));
    }
    match (amount * 100.0).round() as usize {
        0 if amount > 0.0 => "<$0.01".to_owned(),
        cents => format!("${}.{:02}", grouped(cents / 100), cents % 100),
    }
}

/// The first few of `items` with commas between them, and a count of the rest.
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    const MOST_NAMED: usize = 8;
    let mut items = items.into_iter();
    let first = Vec::from_iter(items.by_ref().take(MOST_NAMED).map(|it| it.to_string())).join(", ");
    match items.count() {
        0 => first,
        rest => format!("{first} and {} more", grouped(rest)),
    }
}
