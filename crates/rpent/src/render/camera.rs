//! How far the camera of an animation has moved.

use num_bigint::BigInt;

/// It has moved by `dx / denominator` and `dy / denominator` cells, since a spaceship takes several frames for one.
pub struct Camera {
    pub dx: BigInt,
    pub dy: BigInt,
    pub denominator: BigInt,
}

impl Camera {
    pub fn unmoved() -> Self {
        Self { dx: BigInt::ZERO, dy: BigInt::ZERO, denominator: 1.into() }
    }
}
