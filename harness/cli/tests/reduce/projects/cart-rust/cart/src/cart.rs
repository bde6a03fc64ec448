#[derive(Default)]
pub struct Cart(Vec<u32>);

impl Cart {
    pub fn add(&mut self, price: u32) {
        self.0.push(price);
    }

    /// It has a fault: it forgets all but the last price.
    pub fn total(&self) -> u32 {
        self.0[self.0.len() - 1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn total() {
        let other = Cart::default();
        let mut cart = Cart::default(); // stays
        cart.add(1); // stays
        assert_eq!(cart.total(), 1); // stays, since its name does not say that it only asks
        cart.add(2); // stays
        assert_eq!(cart.total(), 3); // stays
        assert_eq!(other.total(), 0);
    }
}
