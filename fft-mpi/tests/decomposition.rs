//! The choice of stages, which needs no MPI.

use anyfft::{Descriptor, Error, R2rKind};
use fft_mpi::{Block, Decomposition};

fn grid(shape: &[usize], parts: &[usize], ranks: usize) -> Vec<Block> {
    (0..ranks).map(|rank| Block::of_grid(shape, parts, rank).unwrap()).collect()
}

/// With input and output on the same grid, or else with the output left transposed.
fn decompose(transform: &Descriptor, parts: &[usize], is_transposed: bool) -> Decomposition {
    let sides = [transform.input_layout(), transform.output_layout()];
    let [inputs, outputs] = sides.map(|side| grid(side.lengths(), parts, parts.iter().product()));
    Decomposition::new(transform, &inputs, (!is_transposed).then_some(&outputs)).unwrap()
}

#[test]
fn thousands_of_ranks_are_balanced_and_need_little_memory() {
    let shape = [2048; 3];
    let (complex, real) =
        (Descriptor::complex_forward::<f64>(shape), Descriptor::real_forward::<f64>(shape));
    for transform in [complex, real.inverse(), real] {
        for parts in [[16, 16, 16], [64, 64, 1], [4096, 1, 1]] {
            let decomposition = decompose(&transform, &parts, false);
            assert!(decomposition.imbalance() <= 1.1, "{decomposition}");
            let largest = decomposition.output_blocks()[0].len() * 16;
            for rank in [0, 1, 2047, 4095] {
                let traffic = decomposition.traffic(rank).unwrap();
                assert!(traffic.buffer_bytes <= 3 * largest, "{decomposition}\n{traffic:?}");
            }
        }
    }
}

#[test]
fn thousands_of_peers_get_one_message_each() {
    let transform = Descriptor::complex_forward::<f64>([2048; 3]);
    let traffic = decompose(&transform, &[2048, 1, 1], true).traffic(7).unwrap();
    assert!(
        traffic.messages <= 2047 && traffic.bytes / traffic.messages >= 32 << 10,
        "{traffic:?}"
    );
}

#[test]
fn ranks_that_share_a_batch_exchange_nothing() {
    let transform = Descriptor::real_forward::<f32>([16, 16]).batch(64);
    let members = |last| {
        Vec::from_iter(
            (0..32).map(|it| Block::new([0..16, 0..last]).with_members(2 * it..2 * it + 2)),
        )
    };
    let decomposition = Decomposition::new(&transform, &members(16), Some(&members(9))).unwrap();
    assert_eq!((decomposition.exchanges(), decomposition.imbalance()), (0, 1.0));
}

#[test]
fn no_exchange_is_made_that_is_not_needed() {
    let cube = Descriptor::complex_forward::<f32>([512; 3]);
    let exchanges =
        |parts: [usize; 3]| [false, true].map(|it| decompose(&cube, &parts, it).exchanges());
    assert_eq!(exchanges([1, 1, 1]), [0, 0]);
    assert_eq!(exchanges([8, 1, 1]), [2, 1], "slabs");
    assert_eq!(exchanges([2, 2, 2]), [3, 2], "bricks go through slabs");
    assert_eq!(exchanges([32, 32, 1]), [3, 2], "there are too few slabs, so pencils");
    assert_eq!(exchanges([8, 8, 16]), [4, 3], "bricks go through pencils");

    let (rows, columns) = (grid(&[512; 3], &[8, 1, 1], 8), grid(&[512; 3], &[1, 8, 1], 8));
    assert_eq!(Decomposition::new(&cube, &rows, Some(&columns)).unwrap().exchanges(), 1);
}

#[test]
fn a_rank_sends_all_but_its_own_part_of_each_exchange() {
    let transform = Descriptor::real_to_real::<f32>([64, 64], [R2rKind::Dct2; 2]).batch(3);
    let decomposition = decompose(&transform, &[4, 1], true);
    let traffic = decomposition.traffic(2).unwrap();
    assert_eq!((traffic.messages, traffic.bytes), (3, 3 * 16 * 48 * 4));
    assert_eq!(decomposition.output_blocks()[2], Block::new([0..64, 32..48]));
    assert_eq!(decomposition.traffic(4), None);
}

#[test]
fn a_part_beyond_what_an_int_counts_goes_in_several_messages() {
    let transform = Descriptor::complex_forward::<f64>([1 << 28, 1 << 28]);
    let traffic = decompose(&transform, &[2, 1], true).traffic(0).unwrap();
    assert_eq!(traffic.bytes, 16 << 54);
    assert!(traffic.bytes / traffic.messages <= i32::MAX as usize);
}

#[test]
fn blocks_that_do_not_tile_the_array_are_refused() {
    let transform = Descriptor::complex_forward::<f32>([4, 6]);
    let top = Block::new([0..2, 0..6]);
    for (second, expected) in [
        (Block::new([1..3, 0..6]), "that of rank 0 overlaps that of rank 1"),
        (Block::new([2..4, 0..5]), "leave a hole"),
        (Block::new([2..5, 0..6]), "must lie within the array"),
        (Block::new([2..4, 0..6, 0..1]), "a range for each of the 2 axes"),
        (Block::new([2..4, 0..6]).with_order([0, 0]), "must name each axis once"),
        (Block::new([std::ops::Range { start: 4, end: 2 }, 0..6]), "ends before it starts"),
    ] {
        let error = Decomposition::new(&transform, &[top.clone(), second], None).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
    assert!(Decomposition::new(&transform, &[], None).is_err());
    let all = [Block::new([0..4, 0..6]), Block::new([9..9, 0..usize::MAX])];
    assert_eq!(Decomposition::new(&transform, &all, Some(&all)).unwrap().exchanges(), 0);
    assert!(Decomposition::new(&transform, &all, Some(&all[..1])).is_err());
}

#[test]
fn what_cannot_be_distributed_is_refused() {
    let refusal =
        |it: Descriptor| Decomposition::new(&it, &grid(&[4, 6], &[1, 1], 1), None).unwrap_err();
    let plain = Descriptor::complex_forward::<f32>([4, 6]);
    assert!(matches!(refusal(plain.input_strides([1, 4])), Error::Invalid { .. }));
    assert!(matches!(refusal(Descriptor::complex_forward::<f32>([24])), Error::Unsupported { .. }));
}
