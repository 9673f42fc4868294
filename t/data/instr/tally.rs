// Counts the steps of Collatz walks, through a trait object.
trait Rule {
    fn next(&self, n: u64) -> u64;
}

struct Halve;
struct Triple;

impl Rule for Halve {
    fn next(&self, n: u64) -> u64 {
        n / 2
    }
}

impl Rule for Triple {
    fn next(&self, n: u64) -> u64 {
        3 * n + 1
    }
}

#[inline(never)]
fn steps(mut n: u64, rules: &[&dyn Rule]) -> u64 {
    let mut steps = 0;
    while n > 1 {
        n = rules[(n % 2) as usize].next(n);
        steps += 1;
    }
    steps
}

fn main() {
    let seed: u64 = std::env::args().nth(1).unwrap().parse().unwrap();
    let total: u64 = (1..1000 * seed).map(|n| steps(n, &[&Halve, &Triple])).sum();
    println!("{}", total);
}
