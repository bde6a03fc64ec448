#[cfg(test)]
mod tests {
    #[test]
    fn sum() -> Result<(), String> {
        let other = 1;
        assert_eq!(other, 1);
        let mut list = Vec::new(); // stays
        list.push(3); // stays
        assert_eq!(list[0], 4); // stays
        list.clear();
        Ok(()) // stays
    }
}
