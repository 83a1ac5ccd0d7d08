//! Student's t distribution, by Wallace's transform to a normal one.
//!
//! It inverts in closed form, so an interval leaves out zero exactly when the likelihood of
//! superiority passes 97.5%. The quantile is within 0.3% from five degrees of freedom, and too
//! large below that.

use super::scales::Z_95;

fn correction(freedom: f64) -> f64 {
    (8.0 * freedom + 1.0) / (8.0 * freedom + 3.0)
}

/// The chance of a value below `t`.
pub(super) fn cumulative(t: f64, freedom: f64) -> f64 {
    let z = correction(freedom) * (freedom * libm::log1p(t * t / freedom)).sqrt();
    libm::erfc(-z.copysign(t) / std::f64::consts::SQRT_2) / 2.0
}

/// The multiple of a standard error that makes a 95% interval.
pub(super) fn quantile_95(freedom: f64) -> f64 {
    let z = Z_95 / correction(freedom);
    (freedom * libm::expm1(z * z / freedom)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quantiles_are_those_of_the_tables() {
        for (freedom, expected) in [(5.0, 2.571), (9.0, 2.262), (30.0, 2.042), (1e9, 1.960)] {
            let t = quantile_95(freedom);
            assert!((t / expected - 1.0).abs() < 0.003, "{t} for {freedom}");
            assert!((cumulative(t, freedom) - 0.975).abs() < 1e-9);
            assert!((cumulative(-t, freedom) - 0.025).abs() < 1e-9);
        }
        assert!(quantile_95(1.0) > 12.706 && quantile_95(2.0) > 4.303);
    }
}
