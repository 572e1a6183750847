//! The generator is frozen. These values come from a separate implementation of ChaCha8.

use xadmin_game::Rng;

#[test]
fn draws_never_change() {
    assert_eq!(Rng::new(0).next_u64(), 0xd6405f892fef003e);

    let mut rng = Rng::new(2018);
    assert_eq!(rng.next_u64(), 0xc5876c34d2e493ec);
    assert_eq!(rng.below(1000), 938);
    assert_eq!(rng.unit(), 0.04955224533858915);
    let mut items = [0, 1, 2, 3, 4, 5];
    rng.shuffle(&mut items);
    assert_eq!(items, [2, 3, 0, 1, 4, 5]);
    assert_eq!(rng.choose::<u8>(&[]), None);
}
