//! Running sums over groups of games, from which the variance of their score follows.
//!
//! They are whole numbers, so the order in which games are counted changes nothing.

/// Games that are not independent of each other.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Group {
    pub games: u64,
    /// Two for each that A won, and one for each draw.
    pub half_points: u64,
}

impl Group {
    pub fn joined(self, other: Self) -> Self {
        Self { games: self.games + other.games, half_points: self.half_points + other.half_points }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Sums {
    pub groups: u64,
    pub games: u64,
    pub half_points: u64,
    pub games_squared: u64,
    points_squared: u64,
    products: u64,
}

impl Sums {
    fn of(Group { games, half_points }: Group) -> Self {
        Self {
            groups: u64::from(games > 0),
            games,
            half_points,
            games_squared: games * games,
            points_squared: half_points * half_points,
            products: games * half_points,
        }
    }

    fn combine(&mut self, other: &Self, operation: fn(u64, u64) -> u64) {
        self.groups = operation(self.groups, other.groups);
        self.games = operation(self.games, other.games);
        self.half_points = operation(self.half_points, other.half_points);
        self.games_squared = operation(self.games_squared, other.games_squared);
        self.points_squared = operation(self.points_squared, other.points_squared);
        self.products = operation(self.products, other.products);
    }

    pub fn include(&mut self, other: &Self) {
        self.combine(other, |sum, term| sum + term);
    }

    pub fn add(&mut self, group: Group) {
        self.include(&Self::of(group));
    }

    /// Takes back a group that was added.
    pub fn remove(&mut self, group: Group) {
        self.combine(&Self::of(group), |sum, term| sum - term);
    }

    /// The number of equal groups that would tell as much (Kish's effective sample size).
    pub fn effective_groups(&self) -> f64 {
        (self.games as f64).powi(2) / self.games_squared.max(1) as f64
    }

    /// The variance of A's share of the points in one group. It is 0 if all groups went alike.
    pub fn spread(&self) -> f64 {
        let games = u128::from(self.games);
        let points = u128::from(self.half_points);
        // The sum of the groups' squared residuals in half points, times the games squared.
        let residuals = u128::from(self.points_squared) * games * games
            + u128::from(self.games_squared) * points * points
            - 2 * u128::from(self.products) * games * points;
        let divisor = 4.0 * (games as f64).powi(2) * self.games_squared as f64;
        if residuals == 0 { 0.0 } else { residuals as f64 / divisor }
    }

    /// The cluster-robust variance of A's share of all the points.
    pub fn variance(&self) -> f64 {
        let spread = self.spread();
        if spread == 0.0 { 0.0 } else { spread / (self.effective_groups() - 1.0) }
    }
}
