//! Judges one of the tables in `tables/`, and prints each ruling and their counts.
//!
//! `cargo run --release -p reprise-judge --example rule -- TABLE [PART OF CLASS#SIGNATURE]...`

#[path = "../tests/table/mod.rs"]
mod table;

use std::time::Instant;

use reprise_judge::{Result, Ruling, judge};

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let name = arguments.next().expect("the name of a table");
    let wanted: Vec<_> = arguments.collect();
    let (mut stand, mut refuted, mut unexercised) = (0, 0, 0);
    for (method, claims) in table::read(&name) {
        let title = format!("{}#{}", method.class, method.signature);
        if !wanted.is_empty() && !wanted.iter().any(|part| title.contains(part)) {
            continue;
        }
        let started = Instant::now();
        let rulings = judge(&method, &claims)?;
        println!("{title} in {:.1?}", started.elapsed());
        for (claim, ruling) in claims.iter().zip(rulings) {
            let (count, verdict, detail) = match ruling {
                Ruling::Stands { exercised, .. } => {
                    (&mut stand, "stands", format!("{exercised} inputs"))
                }
                Ruling::Refuted { input, .. } => (&mut refuted, "refuted", input),
                Ruling::NotExercised { reason } => (&mut unexercised, "not exercised", reason),
            };
            *count += 1;
            println!("  {verdict}: {}", claim.body);
            detail.lines().for_each(|line| println!("      {line}"));
        }
    }
    println!("{stand} stand, {refuted} refuted, {unexercised} not exercised");
    Ok(())
}
