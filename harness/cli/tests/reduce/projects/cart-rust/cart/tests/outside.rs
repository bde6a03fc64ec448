use cart::cart::Cart;

#[test]
fn total() {
    let mut other = Cart::default();
    other.add(1);
    let cart = Cart::default(); // stays
    assert_eq!(cart.total(), 0); // stays
}

#[test]
fn returns_an_error() -> Result<(), std::num::ParseIntError> {
    let _other = 1;
    "x".parse::<u32>()?;
    Ok(())
}

#[test]
#[ignore]
fn ignored() {}

fn helper() {}
