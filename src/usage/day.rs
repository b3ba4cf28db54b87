//! A day in UTC.

use std::fmt;

use jiff::civil::{Date, date};
use jiff::{Span, Timestamp, tz::Offset};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Day(Date);

impl Day {
    pub fn of(unix_nanoseconds: u64) -> Self {
        let moment = Timestamp::from_nanosecond(unix_nanoseconds.into());
        Self(moment.map_or(date(1970, 1, 1), |it| Offset::UTC.to_datetime(it).date()))
    }

    pub fn plus(self, days: i16) -> Self {
        Self(self.0.saturating_add(Span::new().days(days)))
    }

    /// The days from this one up to and including `last`.
    pub fn through(self, last: Self) -> impl Iterator<Item = Self> {
        let all = self.0.series(Span::new().days(1)).map(Self);
        all.take_while(move |day| *day <= last)
    }
}

impl fmt::Display for Day {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}
