//! Launches, and the buffers that go between them and the host.

use tessir::run::Array;
use tessir_vulkan::{Device, Region};

use crate::{call, check_cases};

#[test]
#[ignore = "needs lavapipe"]
fn programs_print_what_they_compute() {
    check_cases(include_str!("device.mlir"));
}

#[test]
#[ignore = "needs lavapipe"]
fn buffers_that_pass_a_batch_arrive_whole() {
    let mut device = Device::open(Some("LLVMpipe")).unwrap();
    let (size, mut random) = ((26 << 20) + 3, fastrand::Rng::with_seed(1));
    let mut bytes = vec![0; size];
    random.fill(&mut bytes);
    let [first, second] = [(); 2].map(|()| device.buffer(size as u64 + 1).unwrap());
    device.write(&first, 1, &bytes).unwrap();
    device.copy(&first, &second, &[Region { from: 1, to: 0, size: size as u64 }]).unwrap();
    // The next buffer takes the block of this one while the copy has not run.
    drop(first);
    let third = device.buffer(size as u64).unwrap();
    device.write(&third, 0, &[0; 64]).unwrap();
    let mut copied = vec![0; size];
    device.read(&second, 0, &mut copied).unwrap();
    assert!(copied == bytes);
}

#[test]
#[ignore = "needs lavapipe"]
fn the_example_is_a_softmax() {
    let (columns, mut random) = (301, fastrand::Rng::with_seed(1));
    let scores: Vec<f32> = (0..3 * columns).map(|_| 100.0 + 8.0 * random.f32()).collect();
    let argument = Array::from_slice(&[3, columns], &scores).unwrap();
    let weights = call(include_str!("../../examples/softmax.mlir"), "", &[argument]);
    let weights = weights[0].to_vec::<f32>().unwrap();
    for (scores, weights) in scores.chunks(columns).zip(weights.chunks(columns)) {
        let sum: f64 = scores.iter().map(|&it| f64::from(it).exp()).sum();
        for (&score, &weight) in scores.iter().zip(weights) {
            assert!((f64::from(weight) * sum / f64::from(score).exp() - 1.0).abs() < 1e-4);
        }
    }
}
