#[test]
fn adds() {
    let mut total = 1;
    shop::add(&mut total);
    assert_eq!(total, 2);
}

#[test]
fn undoes() {
    let mut total = 1;
    shop::undo(&mut total);
    assert_eq!(total, 0);
}
