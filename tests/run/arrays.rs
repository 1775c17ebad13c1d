//! Arrays as files, and as the arguments and results of a function.

use tessir::run::{Array, ElementType};

use crate::program;

fn file(header: &str, data: &[u8]) -> Vec<u8> {
    let length = u16::try_from(header.len() + 1).unwrap().to_le_bytes();
    [b"\x93NUMPY\x01\x00", &length[..], header.as_bytes(), b"\n", data].concat()
}

/// What a function gives that returns its one argument of type `ty`.
fn passed_as(ty: &str, array: &Array) -> Result<Array, String> {
    let text = format!("func.func @main(%x: {ty}) -> {ty} {{ return %x : {ty} }}");
    match program(&text, "").call("main", std::slice::from_ref(array)) {
        Ok(mut results) => Ok(results.remove(0)),
        Err(error) => Err(error.diagnostics()[0].message.clone()),
    }
}

#[test]
fn every_type_and_shape_comes_back_from_a_file() {
    use ElementType::*;
    let mut random = fastrand::Rng::with_seed(1);
    for element in [Bool, Int(1), Int(8), Unsigned(2), Unsigned(4), Float(2), Float(4), Float(8)] {
        for shape in [&[][..], &[0], &[5], &[2, 0, 3], &[2, 1, 3]] {
            let bytes =
                (0..shape.iter().product::<usize>() * element.size()).map(|_| random.u8(..));
            let (array, mut file) =
                (Array::new(element, shape, bytes.collect()).unwrap(), Vec::new());
            array.write_npy(&mut file).unwrap();
            assert_eq!(Array::read_npy(&file[..]).unwrap(), array);
        }
    }
}

#[test]
fn columns_first_and_big_end_first_are_read() {
    let header = "{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }";
    let array = Array::read_npy(&file(header, &[0, 1, 0, 4, 0, 2, 0, 5, 0, 3, 1, 0])[..]).unwrap();
    assert_eq!(array, Array::from_slice::<i16>(&[2, 3], &[1, 2, 3, 4, 5, 256]).unwrap());
}

#[test]
fn a_bad_file_says_what_is_wrong() {
    let of = |descr: &str, shape: &str| {
        format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': {shape}}}")
    };
    for (bytes, problem) in [
        (b"1,2,3\n".to_vec(), "it is not a .npy file"),
        (file(&of("<f4", "(3,)"), &[0; 5]), "it ends after 5 of its 12 bytes"),
        (file(&of("<f4", "(1099511627776,)"), &[]), "it ends after 0 of its"),
        (file(&of("<c8", "(1,)"), &[0; 8]), "its elements are '<c8'"),
        (file(&of("<f16", "(1,)"), &[0; 16]), "its elements are '<f16'"),
    ] {
        let error = Array::read_npy(&bytes[..]).unwrap_err().to_string();
        assert!(error.starts_with(problem), "{error}");
    }
}

#[test]
fn arguments_of_any_layout_come_back() {
    let floats = Array::from_slice(&[2, 3], &[1.0_f32, -2.0, 0.5, 4.0, 6.0, 8.0]).unwrap();
    for ty in [
        "memref<?x3xf32>",
        "memref<*xf32>",
        "memref<2x3xbf16>",
        "memref<2x3xf32, strided<[1, 5], offset: 2>>",
        "memref<?x?xf32, strided<[?, ?], offset: ?>>",
        "memref<2xvector<3xf32>>",
        "vector<2x3xf8E5M2>",
    ] {
        assert_eq!(passed_as(ty, &floats).as_ref(), Ok(&floats), "{ty}");
    }
    let bytes = Array::from_slice::<i8>(&[3], &[-8, 7, 0]).unwrap();
    assert_eq!(passed_as("memref<3xi4>", &bytes).as_ref(), Ok(&bytes));
    let unsigned = Array::from_slice::<u8>(&[3], &[248, 7, 0]).unwrap();
    assert_eq!(passed_as("memref<3xi8>", &unsigned), Ok(bytes));
}

#[test]
fn an_argument_that_does_not_fit_is_named() {
    let array = Array::from_slice::<i8>(&[2, 1], &[100, 0]).unwrap();
    for (ty, problem) in [
        ("memref<?x2xi8>", "has the shape [2, 1]"),
        ("memref<2xi8>", "has the shape [2, 1]"),
        ("i8", "has the shape [2, 1]"),
        ("memref<2x1xf32>", "has elements of int8, and not float32"),
        ("memref<2x1xi4>", "has a number that does not fit in 4 bits"),
    ] {
        let message = format!("argument #0 of @main is a '{ty}', but its input {problem}");
        assert_eq!(passed_as(ty, &array), Err(message));
    }
}
