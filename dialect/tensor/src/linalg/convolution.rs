//! Convolutions and pooling: the named ops that slide a window over their input.
//!
//! In their definitions, `n` is the batch, `d`, `h` and `w` are the position in the output, `z`, `y`
//! and `x` are the position in the window, `c` is the input's channel, `f` the output's, `g` the
//! group, and `m` numbers the outputs that a depthwise convolution has for each channel.

use tessir_engine::affine::{AffineExpr, AffineOp};
use tessir_engine::constraints::*;
use tessir_engine::{Ir, Op, Result, Type, define_ops};

use super::ElementwiseKind::{Add, MaxSigned, MaxUnsigned, MinSigned, MinUnsigned};
use super::Formula::{MultiplyAdd, Pool, Quantized};
use super::definition::{DEFINED, MEMOIZES, memoized_maps, parse_named, print_named};
use super::maps::{is_projected_permutation, map_of};
use super::rules::shapes::{erase_empty, refine_tensors, uncast_buffers};
use super::structured::{EFFECTS, INITS, SPECULATION, YIELDS};
use super::{Definition, StructuredOp};
use crate::shaped::{SHAPED, TENSOR};

define_ops! {
    pub(super) const OPS;

    /// A convolution without batch, channels, strides or dilations.
    pub struct PlainConvolution {
        operands: { inputs: Variadic<ANY>, inits: Variadic<SHAPED> },
        results: { outputs: Variadic<TENSOR> },
        regions: { body as "region": ANY_REGION },
        traits: [YIELDS, RecursiveEffects, RecursivelySpeculatable, MEMOIZES],
        interfaces: [INITS, EFFECTS, SPECULATION, DEFINED],
        parse: parse_named,
        print_outline: print_named,
        verify: verify_convolution,
        patterns: [refine_tensors, uncast_buffers, erase_empty],
    } for {
        /// In one dimension.
        Conv1D = "linalg.conv_1d" { interfaces: [Definition::new("wx", "w+x, x, w", MultiplyAdd)] },
        /// In two dimensions.
        Conv2D = "linalg.conv_2d" {
            interfaces: [Definition::new("hwyx", "h+y w+x, y x, h w", MultiplyAdd)],
        },
        /// In three dimensions.
        Conv3D = "linalg.conv_3d" {
            interfaces: [Definition::new("dhwzyx", "d+z h+y w+x, z y x, d h w", MultiplyAdd)],
        },
    }

    /// Combines each window of the first input into the init. Windows are `strides` apart, and their
    /// elements `dilations`. A convolution weighs them with its filter, and a quantized one first
    /// subtracts a zero point from each factor. Pooling takes only the shape of its second input.
    pub struct Windowed {
        operands: { inputs: Variadic<ANY>, inits: Variadic<SHAPED> },
        results: { outputs: Variadic<TENSOR> },
        options: { strides: AnyAttr, dilations: AnyAttr },
        regions: { body as "region": ANY_REGION },
        traits: [YIELDS, RecursiveEffects, RecursivelySpeculatable, MEMOIZES, Check(verify_steps)],
        interfaces: [INITS, EFFECTS, SPECULATION, DEFINED],
        parse: parse_named,
        print_outline: print_named,
        verify: verify_convolution,
        patterns: [refine_tensors, uncast_buffers, erase_empty],
    } for {
        /// With the input as NWC and the filter as WCF.
        Conv1DNwcWcf = "linalg.conv_1d_nwc_wcf" {
            interfaces: [Definition::new("nwfxc", "n w+x c, x c f, n w f", MultiplyAdd)],
        },
        /// With the input as NCW and the filter as FCW.
        Conv1DNcwFcw = "linalg.conv_1d_ncw_fcw" {
            interfaces: [Definition::new("nfwcx", "n c w+x, f c x, n f w", MultiplyAdd)],
        },
        /// With the input as NHWC and the filter as HWCF.
        Conv2DNhwcHwcf = "linalg.conv_2d_nhwc_hwcf" {
            interfaces: [Definition::new("nhwfyxc", "n h+y w+x c, y x c f, n h w f", MultiplyAdd)],
        },
        /// With the input as NHWC and the filter as HWCF. Quantized.
        Conv2DNhwcHwcfQ = "linalg.conv_2d_nhwc_hwcf_q" {
            interfaces: [Definition::new("nhwfyxc", "n h+y w+x c, y x c f,,, n h w f", Quantized)],
        },
        /// With the input as NHWC and the filter as FHWC.
        Conv2DNhwcFhwc = "linalg.conv_2d_nhwc_fhwc" {
            interfaces: [Definition::new("nhwfyxc", "n h+y w+x c, f y x c, n h w f", MultiplyAdd)],
        },
        /// With the input as NHWC and the filter as FHWC. Quantized.
        Conv2DNhwcFhwcQ = "linalg.conv_2d_nhwc_fhwc_q" {
            interfaces: [Definition::new("nhwfyxc", "n h+y w+x c, f y x c,,, n h w f", Quantized)],
        },
        /// With the input as NCHW and the filter as FCHW.
        Conv2DNchwFchw = "linalg.conv_2d_nchw_fchw" {
            interfaces: [Definition::new("nfhwcyx", "n c h+y w+x, f c y x, n f h w", MultiplyAdd)],
        },
        /// With the input as NCHW and the filter as FCHW. Quantized.
        Conv2DNchwFchwQ = "linalg.conv_2d_nchw_fchw_q" {
            interfaces: [Definition::new("nfhwcyx", "n c h+y w+x, f c y x,,, n f h w", Quantized)],
        },
        /// With the input as NGCHW and the filter as FGCHW.
        Conv2DNgchwFgchw = "linalg.conv_2d_ngchw_fgchw" {
            interfaces: [Definition::new("ngfhwcyx", "n g c h+y w+x, f g c y x, n g f h w", MultiplyAdd)],
        },
        /// With the input as NGCHW and the filter as GFCHW.
        Conv2DNgchwGfchw = "linalg.conv_2d_ngchw_gfchw" {
            interfaces: [Definition::new("ngfhwcyx", "n g c h+y w+x, g f c y x, n g f h w", MultiplyAdd)],
        },
        /// With the input as NGCHW and the filter as GFCHW. Quantized.
        Conv2DNgchwGfchwQ = "linalg.conv_2d_ngchw_gfchw_q" {
            interfaces: [Definition::new("ngfhwcyx", "n g c h+y w+x, g f c y x,,, n g f h w", Quantized)],
        },
        /// With the input as NHWGC and the filter as GFHWC.
        Conv2DNhwgcGfhwc = "linalg.conv_2d_nhwgc_gfhwc" {
            interfaces: [Definition::new("nhwgfyxc", "n h+y w+x g c, g f y x c, n h w g f", MultiplyAdd)],
        },
        /// With the input as NHWGC and the filter as GFHWC. Quantized.
        Conv2DNhwgcGfhwcQ = "linalg.conv_2d_nhwgc_gfhwc_q" {
            interfaces: [Definition::new("nhwgfyxc", "n h+y w+x g c, g f y x c,,, n h w g f", Quantized)],
        },
        /// With the input as NDHWC and the filter as DHWCF.
        Conv3DNdhwcDhwcf = "linalg.conv_3d_ndhwc_dhwcf" {
            interfaces: [Definition::new("ndhwfzyxc", "n d+z h+y w+x c, z y x c f, n d h w f", MultiplyAdd)],
        },
        /// With the input as NDHWC and the filter as DHWCF. Quantized.
        Conv3DNdhwcDhwcfQ = "linalg.conv_3d_ndhwc_dhwcf_q" {
            interfaces: [Definition::new("ndhwfzyxc", "n d+z h+y w+x c, z y x c f,,, n d h w f", Quantized)],
        },
        /// With the input as NCDHW and the filter as FCDHW.
        Conv3DNcdhwFcdhw = "linalg.conv_3d_ncdhw_fcdhw" {
            interfaces: [Definition::new("nfdhwczyx", "n c d+z h+y w+x, f c z y x, n f d h w", MultiplyAdd)],
        },
        /// With the input as NWC and the filter as WC.
        DepthwiseConv1DNwcWc = "linalg.depthwise_conv_1d_nwc_wc" {
            interfaces: [Definition::new("nwcx", "n w+x c, x c, n w c", MultiplyAdd)],
        },
        /// With the input as NCW and the filter as CW.
        DepthwiseConv1DNcwCw = "linalg.depthwise_conv_1d_ncw_cw" {
            interfaces: [Definition::new("nwcx", "n c w+x, c x, n c w", MultiplyAdd)],
        },
        /// With the input as NWC and the filter as WCM.
        DepthwiseConv1DNwcWcm = "linalg.depthwise_conv_1d_nwc_wcm" {
            interfaces: [Definition::new("nwcmx", "n w+x c, x c m, n w c m", MultiplyAdd)],
        },
        /// With the input as NHWC and the filter as HWC.
        DepthwiseConv2DNhwcHwc = "linalg.depthwise_conv_2d_nhwc_hwc" {
            interfaces: [Definition::new("nhwcyx", "n h+y w+x c, y x c, n h w c", MultiplyAdd)],
        },
        /// With the input as NHWC and the filter as HWC. Quantized.
        DepthwiseConv2DNhwcHwcQ = "linalg.depthwise_conv_2d_nhwc_hwc_q" {
            interfaces: [Definition::new("nhwcyx", "n h+y w+x c, y x c,,, n h w c", Quantized)],
        },
        /// With the input as NCHW and the filter as CHW.
        DepthwiseConv2DNchwChw = "linalg.depthwise_conv_2d_nchw_chw" {
            interfaces: [Definition::new("nhwcyx", "n c h+y w+x, c y x, n c h w", MultiplyAdd)],
        },
        /// With the input as NHWC and the filter as HWCM.
        DepthwiseConv2DNhwcHwcm = "linalg.depthwise_conv_2d_nhwc_hwcm" {
            interfaces: [Definition::new("nhwcmyx", "n h+y w+x c, y x c m, n h w c m", MultiplyAdd)],
        },
        /// With the input as NHWC and the filter as HWCM. Quantized.
        DepthwiseConv2DNhwcHwcmQ = "linalg.depthwise_conv_2d_nhwc_hwcm_q" {
            interfaces: [Definition::new("nhwcmyx", "n h+y w+x c, y x c m,,, n h w c m", Quantized)],
        },
        /// With the input as NDHWC and the filter as DHWC.
        DepthwiseConv3DNdhwcDhwc = "linalg.depthwise_conv_3d_ndhwc_dhwc" {
            interfaces: [Definition::new("ndhwzyxc", "n d+z h+y w+x c, z y x c, n d h w c", MultiplyAdd)],
        },
        /// With the input as NCDHW and the filter as CDHW.
        DepthwiseConv3DNcdhwCdhw = "linalg.depthwise_conv_3d_ncdhw_cdhw" {
            interfaces: [Definition::new("ndhwzyxc", "n c d+z h+y w+x, c z y x, n c d h w", MultiplyAdd)],
        },
        /// With the input as NDHWC and the filter as DHWCM.
        DepthwiseConv3DNdhwcDhwcm = "linalg.depthwise_conv_3d_ndhwc_dhwcm" {
            interfaces: [Definition::new("ndhwmzyxc", "n d+z h+y w+x c, z y x c m, n d h w c m", MultiplyAdd)],
        },
        /// The sum of each window, with the input as NWC.
        PoolingNwcSum = "linalg.pooling_nwc_sum" {
            interfaces: [Definition::new("nwcx", "n w+x c, x, n w c", Pool(Add))],
        },
        /// The greatest of each window, with the input as NWC.
        PoolingNwcMax = "linalg.pooling_nwc_max" {
            interfaces: [Definition::new("nwcx", "n w+x c, x, n w c", Pool(MaxSigned))],
        },
        /// The least of each window, with the input as NWC.
        PoolingNwcMin = "linalg.pooling_nwc_min" {
            interfaces: [Definition::new("nwcx", "n w+x c, x, n w c", Pool(MinSigned))],
        },
        /// The greatest unsigned integer of each window, with the input as NWC.
        PoolingNwcMaxUnsigned = "linalg.pooling_nwc_max_unsigned" {
            interfaces: [Definition::new("nwcx", "n w+x c, x, n w c", Pool(MaxUnsigned))],
        },
        /// The least unsigned integer of each window, with the input as NWC.
        PoolingNwcMinUnsigned = "linalg.pooling_nwc_min_unsigned" {
            interfaces: [Definition::new("nwcx", "n w+x c, x, n w c", Pool(MinUnsigned))],
        },
        /// The sum of each window, with the input as NCW.
        PoolingNcwSum = "linalg.pooling_ncw_sum" {
            interfaces: [Definition::new("ncwx", "n c w+x, x, n c w", Pool(Add))],
        },
        /// The greatest of each window, with the input as NCW.
        PoolingNcwMax = "linalg.pooling_ncw_max" {
            interfaces: [Definition::new("ncwx", "n c w+x, x, n c w", Pool(MaxSigned))],
        },
        /// The sum of each window, with the input as NHWC.
        PoolingNhwcSum = "linalg.pooling_nhwc_sum" {
            interfaces: [Definition::new("nhwcyx", "n h+y w+x c, y x, n h w c", Pool(Add))],
        },
        /// The greatest of each window, with the input as NHWC.
        PoolingNhwcMax = "linalg.pooling_nhwc_max" {
            interfaces: [Definition::new("nhwcyx", "n h+y w+x c, y x, n h w c", Pool(MaxSigned))],
        },
        /// The least of each window, with the input as NHWC.
        PoolingNhwcMin = "linalg.pooling_nhwc_min" {
            interfaces: [Definition::new("nhwcyx", "n h+y w+x c, y x, n h w c", Pool(MinSigned))],
        },
        /// The greatest unsigned integer of each window, with the input as NHWC.
        PoolingNhwcMaxUnsigned = "linalg.pooling_nhwc_max_unsigned" {
            interfaces: [Definition::new("nhwcyx", "n h+y w+x c, y x, n h w c", Pool(MaxUnsigned))],
        },
        /// The least unsigned integer of each window, with the input as NHWC.
        PoolingNhwcMinUnsigned = "linalg.pooling_nhwc_min_unsigned" {
            interfaces: [Definition::new("nhwcyx", "n h+y w+x c, y x, n h w c", Pool(MinUnsigned))],
        },
        /// The sum of each window, with the input as NCHW.
        PoolingNchwSum = "linalg.pooling_nchw_sum" {
            interfaces: [Definition::new("nchwyx", "n c h+y w+x, y x, n c h w", Pool(Add))],
        },
        /// The greatest of each window, with the input as NCHW.
        PoolingNchwMax = "linalg.pooling_nchw_max" {
            interfaces: [Definition::new("nchwyx", "n c h+y w+x, y x, n c h w", Pool(MaxSigned))],
        },
        /// The sum of each window, with the input as NDHWC.
        PoolingNdhwcSum = "linalg.pooling_ndhwc_sum" {
            interfaces: [Definition::new("ndhwczyx", "n d+z h+y w+x c, z y x, n d h w c", Pool(Add))],
        },
        /// The greatest of each window, with the input as NDHWC.
        PoolingNdhwcMax = "linalg.pooling_ndhwc_max" {
            interfaces: [Definition::new("ndhwczyx", "n d+z h+y w+x c, z y x, n d h w c", Pool(MaxSigned))],
        },
        /// The least of each window, with the input as NDHWC.
        PoolingNdhwcMin = "linalg.pooling_ndhwc_min" {
            interfaces: [Definition::new("ndhwczyx", "n d+z h+y w+x c, z y x, n d h w c", Pool(MinSigned))],
        },
    }
}

/// Checks that the strides and the dilations have a number for each dimension of the window.
fn verify_steps(op: Op, ir: &Ir) -> Result {
    let rank = Definition::of(op.def(ir)).window_rank() as i64;
    for name in ["strides", "dilations"] {
        let Some(attr) = op.attr(ir, name) else { continue };
        let ty = attr.as_dense(ir).map(|dense| dense.ty());
        op.require(
            ir,
            ty.and_then(|ty| ty.as_shaped(ir)) == Some((Some(&[rank]), Type::I64)),
            format_args!(
                "attribute '{name}' failed to satisfy constraint: 64-bit signless int elements \
                 attribute of shape [{rank}]"
            ),
        )?;
    }
    Ok(())
}

/// Whether `expr` is a loop, or the sum of multiples of two.
fn is_window_index(expr: AffineExpr<'_>) -> bool {
    let is_multiple = |term: AffineExpr<'_>| match term.as_binary(AffineOp::Mul) {
        Some((dim, factor)) => dim.as_dim().is_some() && factor.as_constant().is_some(),
        None => term.as_dim().is_some(),
    };
    match expr.as_binary(AffineOp::Add) {
        Some((position, offset)) => is_multiple(position) && is_multiple(offset),
        None => expr.as_dim().is_some(),
    }
}

fn verify_convolution(op: Op, ir: &Ir) -> Result {
    let fail = |message| Err(op.bare_error(ir, message));
    let structured = StructuredOp::of(op, ir).expect("a convolution is structured");
    if structured.inputs(ir).len() < 2 || structured.inits(ir).len() != 1 {
        return fail("expected op with 2 inputs and 1 output");
    }
    let maps = memoized_maps(op, ir).map_or_else(|| structured.indexing_maps(ir), Into::into);
    let [input, filter, .., init] = maps[..] else { return Ok(()) };
    if !map_of(ir, input).results().all(is_window_index) {
        return fail("unexpected input index map for convolutions");
    }
    if ![filter, init].iter().all(|&map| is_projected_permutation(map_of(ir, map))) {
        return fail("expected output/filter indexing maps to be projected permutations");
    }
    Ok(())
}
