//! What the constructors make is what the parser makes, and the readers give it back.

use tessir_engine::number::{Float, FloatKind, Int};
use tessir_engine::{Attr, DYNAMIC, Type};

use crate::context;

#[test]
fn types_are_checked_and_canonical() {
    let cx = context();
    let parsed = |text| Ok(Type::parse(&cx, text).unwrap());
    assert_eq!(Type::scalable_vector(&cx, &[2], &[false], Type::I8), parsed("vector<2xi8>"));
    assert_eq!(Type::tensor(&cx, &[DYNAMIC, 0], Type::F16), parsed("tensor<?x0xf16>"));
    let (identity, zero) =
        (Attr::parse(&cx, "affine_map<(i) -> (i)>"), Attr::int(&cx, Type::I8, 0));
    let memref = Type::memref(&cx, &[3], Type::I1, identity.ok(), Some(zero));
    assert_eq!(memref, parsed("memref<3xi1>"));

    assert!(Type::scalable_vector(&cx, &[2], &[true, true], Type::I8).is_err());
    assert!(Type::tensor(&cx, &[-2], Type::I8).is_err());
    assert!(Type::memref(&cx, &[-2], Type::I8, None, None).is_err());
    assert!(Type::memref(&cx, &[2], Type::I8, Some(Attr::UNIT), None).is_err());
}

#[test]
fn equal_elements_have_equal_handles() {
    let cx = context();
    let ty = Type::tensor(&cx, &[3], Type::I8).unwrap();
    let seven = Attr::int(&cx, Type::I8, 7);
    let splat = Attr::splat(&cx, ty, seven);
    assert_eq!(Attr::dense(&cx, ty, &[seven; 3]), splat);
    assert_eq!(Attr::dense_ints(&cx, ty, [7; 3].map(|value| Int::new(8, value))), splat);
    assert_eq!(Attr::dense_raw(&cx, ty, &[7; 3]), Some(splat));
    assert_eq!(Attr::dense_raw(&cx, ty, &[7; 2]), None);
    let dense = splat.as_dense(&cx).unwrap();
    assert_eq!((dense.len(), dense.splat_value()), (3, Some(seven)));
    assert!(dense.iter().eq([seven; 3]));
}

#[test]
fn elements_are_read_back() {
    let cx = context();
    let ty = Type::vector(&cx, &[2], Type::F16).unwrap();
    let values = [0.5, -2.0].map(|value| Float::from_f64(FloatKind::F16, value));
    let dense = Attr::dense_floats(&cx, ty, values).as_dense(&cx).unwrap();
    assert!(dense.floats().unwrap().map(Float::to_f64).eq([0.5, -2.0]));
    assert!(dense.ints().is_none() && !dense.is_splat());
    let reshaped = dense.reshape(Type::tensor(&cx, &[2, 1], Type::F16).unwrap());
    assert_eq!(Ok(reshaped), Attr::parse(&cx, "dense<[[0.5], [-2.0]]> : tensor<2x1xf16>"));

    let complex = Attr::parse(&cx, "dense<[(1,2), (3,4)]> : tensor<2xcomplex<i70>>").unwrap();
    let elements: Vec<_> = complex.as_dense(&cx).unwrap().iter().collect();
    assert_eq!(elements[1].display(&cx).to_string(), "[3 : i70, 4 : i70]");
    assert_eq!(Attr::dense(&cx, complex.ty(&cx).unwrap(), &elements), complex);
}

#[test]
fn dense_arrays_are_read_back() {
    let cx = context();
    let attr = Attr::i32_array(&cx, &[-1, 5]);
    assert_eq!(Ok(attr), Attr::parse(&cx, "array<i32: -1, 5>"));
    let array = attr.as_dense_array(&cx).unwrap();
    assert_eq!((array.element(), array.len(), array.get(0)), (Type::I32, 2, -1));
    assert!(Attr::bool_array(&cx, &[true, false]).as_dense_array(&cx).unwrap().iter().eq([1, 0]));
}

#[test]
fn zeros() {
    let cx = context();
    let zero = |text| Attr::zero(&cx, Type::parse(&cx, text).unwrap());
    assert_eq!(zero("index"), Attr::parse(&cx, "0 : index").ok());
    assert_eq!(zero("vector<9xf32>"), Attr::parse(&cx, "dense<0.0> : vector<9xf32>").ok());
    assert_eq!([zero("tensor<?xi8>"), zero("memref<1xi8>"), zero("none")], [None; 3]);
}

#[test]
fn distinct_attributes_differ() {
    let cx = context();
    assert_ne!(Attr::distinct(&cx, Attr::UNIT), Attr::distinct(&cx, Attr::UNIT));
}
