//! `!spirv.matrix` and `!spirv.coopmatrix`

use tessir_engine::text::{Parser, Printer};
use tessir_engine::{Context, Param, Result, Type, TypeDef, TypeKind};

use super::{syntax, tensor, u32_in};
use crate::keywords::{enum_in, enum_param, next_case, print_next_case};
use crate::{CooperativeMatrixUseKHR, Scope};

pub(super) static MATRIX: TypeDef = TypeDef::new("spirv.matrix", parse_matrix, print_matrix);
pub(super) static COOPERATIVE_MATRIX: TypeDef = TypeDef {
    shaped: Some(tensor::shape_of_first_param),
    ..TypeDef::new("spirv.coopmatrix", parse_cooperative, print_cooperative)
};

/// `!spirv.matrix<3 x vector<4xf32>>`, which has 3 columns and 4 rows.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct MatrixType {
    pub(super) ty: Type,
    column: Type,
    element: Type,
    rows: u32,
    columns: u32,
}

impl MatrixType {
    /// A matrix of `columns` vectors of type `column`.
    ///
    /// # Panics
    ///
    /// If `column` is not a one-dimensional vector.
    pub fn new(cx: &Context, column: Type, columns: u32) -> Self {
        let ty = MATRIX.get(cx, &[Param::Type(column), Param::Int(columns.into())]);
        Self::of(cx, ty).expect("the columns of a matrix are vectors")
    }

    /// `ty`, if it is a matrix.
    pub fn of(cx: &Context, ty: Type) -> Option<Self> {
        let &[Param::Type(column), columns] = MATRIX.params(cx, ty)? else { return None };
        let (Some(&[rows]), element) = column.as_shaped(cx)? else { return None };
        Some(Self { ty, column, element, rows: rows as u32, columns: u32_in(columns)? })
    }

    /// The type of each column.
    pub fn column(self) -> Type {
        self.column
    }

    /// The type of each number.
    pub fn element(self) -> Type {
        self.element
    }

    /// The length of a column.
    pub fn rows(self) -> u32 {
        self.rows
    }

    /// The number of columns.
    pub fn columns(self) -> u32 {
        self.columns
    }
}

/// `!spirv.coopmatrix<8x16xf32, Subgroup, MatrixA>`: a matrix that several invocations share.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct CooperativeMatrixType {
    pub(super) ty: Type,
    element: Type,
    rows: u32,
    columns: u32,
    scope: Scope,
    usage: CooperativeMatrixUseKHR,
}

impl CooperativeMatrixType {
    /// A matrix that the invocations of `scope` share.
    pub fn new(
        cx: &Context,
        element: Type,
        rows: u32,
        columns: u32,
        scope: Scope,
        usage: CooperativeMatrixUseKHR,
    ) -> Self {
        let shaped = tensor::shape_param(cx, Some(&[rows.into(), columns.into()]), element);
        let ty = COOPERATIVE_MATRIX.get(cx, &[shaped, enum_param(scope), enum_param(usage)]);
        Self { ty, element, rows, columns, scope, usage }
    }

    /// `ty`, if it is a cooperative matrix.
    pub fn of(cx: &Context, ty: Type) -> Option<Self> {
        let &[_, scope, usage] = COOPERATIVE_MATRIX.params(cx, ty)? else { return None };
        let (Some(&[rows, columns]), element) = ty.as_shaped(cx)? else { return None };
        let (rows, columns) = (rows as u32, columns as u32);
        Some(Self { ty, element, rows, columns, scope: enum_in(scope)?, usage: enum_in(usage)? })
    }

    /// The type of each number.
    pub fn element(self) -> Type {
        self.element
    }

    /// The number of rows.
    pub fn rows(self) -> u32 {
        self.rows
    }

    /// The number of columns.
    pub fn columns(self) -> u32 {
        self.columns
    }

    /// The invocations that share it.
    pub fn scope(self) -> Scope {
        self.scope
    }

    /// Its place in a multiply-add.
    pub fn usage(self) -> CooperativeMatrixUseKHR {
        self.usage
    }
}

fn parse_matrix(parser: &mut Parser<'_>) -> Result<Type> {
    parser.expect("<")?;
    let (cx, at) = (parser.context(), parser.position());
    let [count] = syntax::sizes(parser, "expected single unsigned integer for number of columns")?;
    if !(2..=4).contains(&count) {
        return Err(parser.error_at(at, "matrix is expected to have 2, 3, or 4 columns"));
    }
    let (at, column) = (parser.position(), parser.ty()?);
    check_column(cx, column).map_err(|message| parser.error_at(at, message))?;
    parser.expect(">")?;
    Ok(MatrixType::new(cx, column, count).ty)
}

fn check_column(cx: &Context, column: Type) -> Result<(), String> {
    let shown = column.display(cx);
    Err(match *column.kind(cx) {
        TypeKind::Vector { shape: [2..=4], element, .. } if element.is_float(cx) => return Ok(()),
        TypeKind::Vector { shape: [2..=4], element, .. } => {
            format!("matrix columns' elements must be of Float type, got '{}'", element.display(cx))
        }
        TypeKind::Vector { shape: [rows], .. } => format!(
            "matrix columns size has to be less than or equal to 4 and greater than or equal 2, \
             but found {rows}"
        ),
        TypeKind::Vector { .. } => format!("only 1-D vector allowed but found '{shown}'"),
        _ => format!("matrix must be composed using vector type, got '{shown}'"),
    })
}

fn print_matrix(ty: Type, printer: &mut Printer<'_>) {
    let matrix = MatrixType::of(printer.context(), ty).expect("a matrix");
    printer.write("<");
    printer.number(matrix.columns);
    printer.write(" x ");
    printer.ty(matrix.column);
    printer.write(">");
}

fn parse_cooperative(parser: &mut Parser<'_>) -> Result<Type> {
    parser.expect("<")?;
    let [rows, columns] = syntax::sizes(parser, "expected row and column count")?;
    let element = syntax::component(parser)?;
    let scope =
        next_case(parser, |it| format!("invalid scope <id> attribute specification: {it}"))?;
    let usage = next_case(parser, |it| format!("invalid use <id> attribute specification: {it}"))?;
    parser.expect(">")?;
    Ok(CooperativeMatrixType::new(parser.context(), element, rows, columns, scope, usage).ty)
}

fn print_cooperative(ty: Type, printer: &mut Printer<'_>) {
    let matrix = CooperativeMatrixType::of(printer.context(), ty).expect("a cooperative matrix");
    printer.write("<");
    printer.dimensions(&[matrix.rows.into(), matrix.columns.into()]);
    printer.ty(matrix.element);
    print_next_case(printer, matrix.scope);
    print_next_case(printer, matrix.usage);
    printer.write(">");
}
