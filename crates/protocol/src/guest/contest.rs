//! A contest's clocks, kept for a bot that was written for it.

use std::time::Duration;

use tetrarch_core::{ContestClocks, Forfeit, Limit, Reason, Seat};

use super::exchange::Allowance;

/// What a wait may last when the clocks are off.
pub(super) const ENDLESS: Duration = Duration::from_secs(365 * 24 * 3600);
const FLAG: &str = "clocks=off";

#[derive(Debug, Clone, Copy, Default)]
struct SeatClock {
    spent: Duration,
    warnings: u8,
}

pub(super) struct ContestTimer {
    clocks: Option<ContestClocks>,
    limit: Limit,
    margin: Duration,
    /// By seat.
    accounts: Vec<SeatClock>,
}

impl ContestTimer {
    /// Such a bot knows nothing of depths and nodes, so only a time replaces the contest's own.
    pub fn new(clocks: Option<ContestClocks>, given: Option<Limit>, margin: Duration) -> Self {
        let given = given.filter(|limit| matches!(limit, Limit::Time(_) | Limit::Clock(_)));
        let limit = clocks.map_or(Limit::None, |it| given.unwrap_or(Limit::Time(it.each_move)));
        Self { clocks, limit, margin, accounts: Vec::new() }
    }

    pub fn limit(&self) -> Limit {
        self.limit
    }

    /// What its user should know.
    pub fn notice(&self) -> Option<String> {
        let (Limit::Time(time), usual) = (self.limit, self.clocks?.each_move) else { return None };
        (time < usual).then(|| {
            format!(
                "was written for {usual:?} a move, and cannot be told that it has {time:?}; \
                its option time={usual:?} restores that"
            )
        })
    }

    /// The contest's clocks, stretched as much as the time for a move is.
    fn stretched(&self, pick: fn(ContestClocks) -> Duration) -> Option<Duration> {
        let (Limit::Time(time), clocks) = (self.limit, self.clocks?) else { return None };
        Some(pick(clocks).mul_f64(time.div_duration_f64(clocks.each_move).max(1.0)))
    }

    /// When the bot's host should interrupt a move: at once, if one late move forfeits.
    pub fn alarm(&self) -> Option<Duration> {
        let alarm = match (self.limit, self.clocks?.warnings) {
            (Limit::Time(time), 1) => time,
            _ => self.stretched(|clocks| clocks.alarm)?,
        };
        Some(alarm + self.margin)
    }

    pub fn for_briefing(&self) -> Allowance {
        let time = self.clocks.map_or(ENDLESS, |clocks| clocks.briefing + self.margin);
        Allowance { time, flag: FLAG }
    }

    /// `None` on a game clock, which the game runner keeps. A bot may swallow its alarm and play on.
    pub fn for_move(&self) -> Option<Allowance> {
        let time = if self.clocks.is_some() { 2 * self.alarm()? } else { ENDLESS };
        Some(Allowance { time, flag: FLAG })
    }

    /// Those of all its seats in this game. Where one forfeits, it is no mere warning.
    pub fn warnings(&self) -> u64 {
        let counted =
            self.accounts.iter().filter(|_| self.clocks.is_some_and(|it| it.warnings > 1));
        counted.map(|account| u64::from(account.warnings)).sum()
    }

    pub fn new_game(&mut self) {
        self.accounts.clear();
    }

    pub fn charge(&mut self, seat: Seat, spent: Duration, is_move: bool) -> Result<(), Forfeit> {
        let total = self.stretched(|clocks| clocks.total);
        let (Limit::Time(time), Some(clocks), Some(total)) = (self.limit, self.clocks, total)
        else {
            return Ok(());
        };
        let Seat(seat) = seat;
        let index = usize::from(seat);
        self.accounts.resize(self.accounts.len().max(index + 1), SeatClock::default());
        let account = &mut self.accounts[index];
        account.spent += spent;
        account.warnings += u8::from(is_move && spent > time + self.margin);
        let failure = if account.warnings > 0 && clocks.warnings == 1 {
            format!("{spent:.2?} for a move, and has {time:?}")
        } else if account.warnings >= clocks.warnings {
            format!("over {time:?} for {} moves of agent {seat}, last {spent:.2?}", clocks.warnings)
        } else if account.spent > total + self.margin {
            format!("over {total:?} in all for agent {seat}")
        } else {
            return Ok(());
        };
        Err(Reason::Time.because(format!("took {failure} (see {FLAG})")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);
    const CLOCKS: ContestClocks = ContestClocks {
        briefing: Duration::from_secs(15),
        each_move: SECOND,
        warnings: 3,
        alarm: Duration::from_secs(3),
        total: Duration::from_secs(900),
    };

    #[test]
    fn warnings_count_for_each_seat_and_each_game() {
        let mut keeper = ContestTimer::new(Some(CLOCKS), Some(Limit::Nodes(5)), SECOND / 10);
        for _ in 0..2 {
            keeper.new_game();
            for seat in [0, 2, 0, 2] {
                assert_eq!(keeper.charge(Seat(seat), 2 * SECOND, true), Ok(()));
            }
            assert_eq!(keeper.charge(Seat(0), 14 * SECOND, false), Ok(()));
            assert_eq!(keeper.charge(Seat(0), SECOND + SECOND / 10, true), Ok(()));
            assert!(
                keeper.charge(Seat(2), 2 * SECOND, true).unwrap_err().detail.contains("agent 2")
            );
        }
    }

    #[test]
    fn the_total_includes_the_set_up() {
        let mut keeper = ContestTimer::new(Some(CLOCKS), None, Duration::ZERO);
        keeper.charge(Seat(1), 10 * SECOND, false).unwrap();
        let moves = (0..1000).take_while(|_| keeper.charge(Seat(1), SECOND, true).is_ok());
        assert_eq!(moves.count(), 890);
    }

    #[test]
    fn a_longer_move_stretches_the_alarm_and_a_shorter_one_leaves_it() {
        let alarm =
            |time| ContestTimer::new(Some(CLOCKS), Some(Limit::Time(time)), Duration::ZERO).alarm();
        assert_eq!((alarm(5 * SECOND), alarm(SECOND / 50)), (Some(15 * SECOND), Some(3 * SECOND)));
        assert_eq!(ContestTimer::new(None, None, SECOND).alarm(), None);
    }
}
