//! Shuffles and permutations, as plans.
#![cfg(feature = "cpu")]

use anyfft::{Descriptor, Device};

/// The output for an input that counts from 0, which the inverse must give back.
fn rearranged(descriptor: &Descriptor) -> Vec<usize> {
    let plan = |descriptor: &Descriptor| descriptor.plan(&Device::cpu().unwrap()).unwrap();
    let input = Vec::from_iter((0..plan(descriptor).input_len()).map(|index| index as f32));
    let mut output = vec![0.0_f32; input.len()];
    plan(descriptor).execute(&input, &mut output).unwrap();
    let mut back = output.clone();
    plan(&descriptor.inverse().in_place()).execute_in_place(&mut back).unwrap();
    assert_eq!(back, input);
    output.into_iter().map(|value| value as usize).collect()
}

#[test]
fn a_shuffle_moves_each_channel_as_defined() {
    for (outer, inner) in [(1, 1), (3, 1), (2, 7)] {
        for (channels, group) in [(1, 1), (6, 1), (6, 6), (6, 2), (45, 5), (64, 8)] {
            let shuffle = Descriptor::shuffle::<f32>([outer, channels, inner], 1, group).unwrap();
            for (target, source) in rearranged(&shuffle).into_iter().enumerate() {
                let channel = source / inner % channels;
                let (u, v) = (channel / group, channel % group);
                assert_eq!(target + channel * inner, source + (u + v * channels / group) * inner);
            }
        }
    }
}

#[test]
fn a_permutation_puts_the_axes_in_the_order_given() {
    let (shape, strides) = ([5, 9, 14], [126, 14, 1]);
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let expected = order.iter().fold(vec![0], |starts, &axis| {
            let line = |start| (0..shape[axis]).map(move |index| start + index * strides[axis]);
            starts.into_iter().flat_map(line).collect()
        });
        assert_eq!(rearranged(&Descriptor::permute::<f32>(shape, order).unwrap()), expected);
    }
}

#[test]
fn bad_axes_and_groups_are_named() {
    let refusals = [
        (
            Descriptor::shuffle::<f32>([2, 6], 2, 1),
            "axis `2`: is out of range for an array of rank 2",
        ),
        (Descriptor::shuffle::<f32>([2, 6], 1, 0), "group size `0`: must be at least 1"),
        (
            Descriptor::shuffle::<f32>([2, 6], 1, 4),
            "group size `4`: must divide the axis's length, 6",
        ),
        (
            Descriptor::permute::<f32>([2, 6], [1, 1]),
            "axis order `[1, 1]`: must name each of the 2 axes once",
        ),
        (
            Descriptor::permute::<f32>([2, 6], [0]),
            "axis order `[0]`: must name each of the 2 axes once",
        ),
    ];
    for (result, expected) in refusals {
        assert_eq!(result.unwrap_err().to_string(), format!("invalid {expected}"));
    }
}
