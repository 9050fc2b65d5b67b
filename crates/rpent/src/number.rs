//! Big whole numbers as people type them.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, ToPrimitive, Zero};

use crate::error::{Error, Result, quoted};
use crate::limits;

/// Reads a count of generations: `1000`, `1,000`, `1_000`, `1e18`, `2.5e3`, `10^18` or `2^64`.
///
/// ```
/// assert_eq!(rpent::parse_count("2^10")?, rpent::parse_count("1,024")?);
/// assert!(rpent::parse_count("1.5").is_err());
/// # Ok::<(), rpent::Error>(())
/// ```
pub fn parse_count(text: &str) -> Result<BigUint> {
    let malformed =
        || Error::invalid(format!("{} is not a whole number; write it as 1000, 1,000, 1e18 or 2^64", quoted(text)));
    let number = |part: &str| {
        let mut groups = part.trim().split(',');
        // "1,5" is a decimal fraction in much of the world, so commas must mark thousands.
        let well_grouped = groups.next().is_some_and(|first| !first.is_empty()) && groups.all(|g| g.len() == 3);
        let digits = part.trim().replace([',', '_'], "");
        if !well_grouped || !is_digits(&digits) {
            return Err(malformed());
        }
        natural(&digits)
    };
    let power = |base: BigUint, exponent: BigUint| match exponent.to_u32() {
        Some(e) if base.bits().saturating_sub(1) * u64::from(e) <= 4 * limits::DIGITS as u64 => Ok(base.pow(e)),
        _ => Err(too_many_digits()),
    };
    let count = if let Some((base, exponent)) = text.split_once('^').or_else(|| text.split_once("**")) {
        power(number(base)?, number(exponent)?)?
    } else if let Some((mantissa, exponent)) = text.split_once(['e', 'E']) {
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let exponent = number(exponent.strip_prefix('+').unwrap_or(exponent))?;
        let decimals = fraction.bytes().filter(u8::is_ascii_digit).count();
        let scaled = number(&format!("{whole}{fraction}"))? * power(10u8.into(), exponent)?;
        let divisor = power(10u8.into(), decimals.into())?;
        if !(&scaled % &divisor).is_zero() {
            return Err(malformed());
        }
        scaled / divisor
    } else {
        number(text)?
    };
    check_digits(&count)?;
    Ok(count)
}

/// As in "1 soup" and "2 soups".
pub(crate) fn counted(count: impl Into<BigUint>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count.is_one() { "" } else { "s" })
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|b| b.is_ascii_digit())
}

fn too_many_digits() -> Error {
    Error::too_large(format!("a generation or position may have at most {} digits", limits::DIGITS))
}

pub(crate) fn check_digits(number: &BigUint) -> Result<()> {
    let surely_short = number.bits() <= 3 * limits::DIGITS as u64;
    if surely_short || *number < BigUint::from(10u8).pow(limits::DIGITS as u32) {
        Ok(())
    } else {
        Err(too_many_digits())
    }
}

/// Plain decimal digits.
pub(crate) fn natural(text: &str) -> Result<BigUint> {
    if text.len() > limits::DIGITS && is_digits(text) {
        return Err(too_many_digits());
    }
    let parsed = if is_digits(text) { text.parse().ok() } else { None };
    parsed.ok_or_else(|| Error::invalid(format!("{} is not a whole number", quoted(text))))
}

/// Decimal digits with an optional sign.
pub(crate) fn integer(text: &str) -> Result<BigInt> {
    match text.strip_prefix('-') {
        Some(digits) => Ok(-BigInt::from(natural(digits)?)),
        None => Ok(natural(text.strip_prefix('+').unwrap_or(text))?.into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_is_read() {
        for text in ["1000", "1,000", "1_000", "1e3", "1E+3", "0.1e4", "10^3", "10**3", " 1000 "] {
            assert_eq!(parse_count(text).unwrap(), 1000u32.into(), "{text}");
        }
        assert_eq!(parse_count("1.5 e3").unwrap(), 1500u32.into());
        assert_eq!(parse_count("1.000_001e7").unwrap(), 10_000_010u32.into());
        assert_eq!(parse_count("2^64").unwrap().to_string(), "18446744073709551616");
        assert_eq!(parse_count("1e300").unwrap().to_string().len(), 301);
    }

    #[test]
    fn anything_else_is_refused() {
        for text in ["", "-1", "1.5", "1,5", ",100", "1.25e1", "1e-3", "ten", "2^", "1e301", "9^999999999", "2^2^2"] {
            assert!(parse_count(text).is_err(), "{text}");
        }
    }
}
