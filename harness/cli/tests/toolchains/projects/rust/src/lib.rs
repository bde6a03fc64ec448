pub fn undo(total: &mut u32) {
    *total -= 1;
}

/// ```
/// let mut total = 1;
/// shop::clear(&mut total);
/// assert_eq!(total, 0);
/// ```
pub fn clear(total: &mut u32) {
    *total = 0;
}

pub fn add(total: &mut u32) {
    *total += 1;
}
