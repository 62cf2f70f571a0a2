//! Calls all of the wrapper on each decision's file, and prints the numbers.

use kernel::{Luck, Position};

fn refused<T>(call: impl FnOnce(&mut Luck) -> T + std::panic::UnwindSafe) {
    let failed = std::panic::catch_unwind(|| call(&mut Luck::new(0))).is_err();
    println!("{}", if failed { "refused" } else { "taken" });
}

fn main() {
    std::panic::set_hook(Box::new(|_| {}));
    for path in std::env::args().skip(1) {
        let first = Position::of_decision(&std::fs::read(path).unwrap()).unwrap();
        let (luck, count) = (&mut Luck::new(u64::MAX - 1), first.action_count());
        for outcome in first.playouts(7, &[count - 1, 0], luck) {
            println!("{:.9} {:.9}", outcome.reward, outcome.lead);
        }
        let mut position = first.guess(luck);
        while let Some(seat) = position.seat() {
            let index = luck.below(position.action_count());
            println!("{seat} {} {}", position.action_count(), position.action_text(index));
            position = position.play(index, luck);
        }
        for result in [position.play_out(luck), first.play_out(luck)] {
            for seat in 0..first.players() {
                println!("{} {}", result.ranks[seat], result.scores[seat]);
            }
        }
        println!("{}", position.playouts(1, &[], luck).len());
        refused(|_| Position::of_decision(b"").unwrap());
        refused(|luck| first.play(count, luck));
        refused(|luck| first.play(1 << 32, luck));
        refused(|_| first.action_text(count));
        refused(|luck| first.playouts(1, &[0, count], luck));
        refused(|luck| first.playouts(0, &[0], luck));
        refused(|luck| position.guess(luck));
        refused(|luck| luck.below(0));
    }
}
