"""Models in JAX. Their weights are arguments, so a model's text does not grow with its width."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp
from jax import Array, lax

Layer = dict[str, Array]


@dataclass(frozen=True)
class Normal:
    """An argument of normally distributed `f32`s."""

    shape: tuple[int, ...]
    mean: float = 0.0
    deviation: float = 1.0


@dataclass(frozen=True)
class Model:
    summary: str
    function: Callable[..., Any]
    #: Nested lists and dictionaries of `Normal`s.
    arguments: tuple[Any, ...]


def data(*shape: int) -> Normal:
    return Normal(shape)


def weight(*shape: int) -> Normal:
    """Scaled so that a layer keeps the size of its input. The last axis is the output's."""
    return Normal(shape, deviation=1 / math.sqrt(math.prod(shape[:-1])))


def gain(width: int) -> Normal:
    return Normal((width,), mean=1.0, deviation=0.1)


def bias(width: int) -> Normal:
    return Normal((width,), deviation=0.1)


def layer_norm(x: Array, gain: Array, bias: Array) -> Array:
    centred = x - x.mean(-1, keepdims=True)
    return centred * lax.rsqrt((centred * centred).mean(-1, keepdims=True) + 1e-5) * gain + bias


def attention(x: Array, layer: Layer, heads: int) -> Array:
    """Each token attends to itself and to those before it."""
    tokens, width = x.shape
    query, key, value = (
        (x @ layer[name]).reshape(tokens, heads, -1).transpose(1, 0, 2)
        for name in ("query", "key", "value")
    )
    scores = query @ key.transpose(0, 2, 1) / math.sqrt(width // heads)
    position = jnp.arange(tokens)
    shares = jax.nn.softmax(jnp.where(position[:, None] >= position, scores, -1e9))
    return (shares @ value).transpose(1, 0, 2).reshape(tokens, width) @ layer["mix"]


def convolution(x: Array, kernel: Array, stride: int = 1) -> Array:
    groups, layout = x.shape[-1] // kernel.shape[2], ("NHWC", "HWIO", "NHWC")
    return lax.conv_general_dilated(
        x, kernel, (stride, stride), "SAME", dimension_numbers=layout, feature_group_count=groups
    )


def product(size: int) -> Model:
    summary = f"A product of two {size} by {size} matrices"
    return Model(summary, jnp.matmul, (data(size, size), weight(size, size)))


def odd_product(rows: int, depth: int, columns: int) -> Model:
    summary = f"A product of {rows} by {depth} and {depth} by {columns} matrices"
    return Model(summary, jnp.matmul, (data(rows, depth), weight(depth, columns)))


def perceptron(batch: int, widths: list[int]) -> Model:
    def forward(layers: list[Layer], x: Array) -> Array:
        for layer in layers[:-1]:
            x = jax.nn.relu(x @ layer["weight"] + layer["bias"])
        return x @ layers[-1]["weight"] + layers[-1]["bias"]

    layers = [{"weight": weight(a, b), "bias": bias(b)} for a, b in itertools.pairwise(widths)]
    summary = f"A perceptron of widths {', '.join(map(str, widths))}, on a batch of {batch}"
    return Model(summary, forward, (layers, data(batch, widths[0])))


def normalization(rows: int, width: int) -> Model:
    def forward(x: Array, gain: Array, bias: Array) -> Array:
        return jax.nn.softmax(layer_norm(x, gain, bias))

    summary = f"Layer normalization and softmax of {rows} rows of {width}"
    return Model(summary, forward, (data(rows, width), gain(width), bias(width)))


def transformer(depth: int, tokens: int, width: int, heads: int) -> Model:
    def forward(layers: list[Layer], x: Array) -> Array:
        for layer in layers:
            x += attention(layer_norm(x, layer["gain1"], layer["bias1"]), layer, heads)
            hidden = layer_norm(x, layer["gain2"], layer["bias2"]) @ layer["expand"]
            x += jax.nn.gelu(hidden) @ layer["contract"]
        return x

    layer = {
        **{name: weight(width, width) for name in ("query", "key", "value", "mix")},
        "expand": weight(width, 4 * width),
        "contract": weight(4 * width, width),
        "gain1": gain(width),
        "gain2": gain(width),
        "bias1": bias(width),
        "bias2": bias(width),
    }
    summary = f"{depth} transformer layers, {tokens} tokens of width {width}, {heads} heads"
    return Model(summary, forward, ([layer] * depth, data(tokens, width)))


def residual_network(images: int, side: int, channels: list[int]) -> Model:
    """Each stage halves the image with two convolutions, and with a third for its shortcut."""

    def forward(stages: list[Layer], x: Array) -> Array:
        for stage in stages:
            y = jax.nn.relu(convolution(x, stage["reduce"], 2) * stage["gain"] + stage["bias"])
            x = jax.nn.relu(convolution(y, stage["refine"]) + convolution(x, stage["shortcut"], 2))
        return x.mean((1, 2))

    stages = [
        {
            "reduce": weight(3, 3, before, after),
            "refine": weight(3, 3, after, after),
            "shortcut": weight(1, 1, before, after),
            "gain": gain(after),
            "bias": bias(after),
        }
        for before, after in zip([3, *channels], channels)
    ]
    summary = (
        f"Residual stages of {', '.join(map(str, channels))} channels,"
        f" on {images} images of {side} by {side}"
    )
    return Model(summary, forward, (stages, data(images, side, side, 3)))


def depthwise_block(images: int, side: int, channels: int) -> Model:
    """An inverted residual: widen each pixel, filter each channel alone, and narrow again."""

    def forward(block: Layer, x: Array) -> Array:
        wide = jnp.clip(convolution(x, block["expand"]), 0, 6)
        wide = jnp.clip(convolution(wide, block["filter"]) + block["bias"], 0, 6)
        return x + convolution(wide, block["contract"])

    block = {
        "expand": weight(1, 1, channels, 6 * channels),
        "filter": weight(3, 3, 1, 6 * channels),
        "bias": bias(6 * channels),
        "contract": weight(1, 1, 6 * channels, channels),
    }
    summary = f"A depthwise block of {channels} channels, on {images} images of {side} by {side}"
    return Model(summary, forward, (block, data(images, side, side, channels)))


def training_step(model: Model) -> Model:
    """One step of gradient descent with momentum, for a model of weights and an input."""

    def step(weights: Any, velocity: Any, x: Array) -> tuple[Any, Any]:
        gradient = jax.grad(lambda weights: jnp.square(model.function(weights, x)).mean())(weights)
        velocity = jax.tree.map(lambda old, slope: 0.9 * old + slope, velocity, gradient)
        return jax.tree.map(lambda old, speed: old - 0.01 * speed, weights, velocity), velocity

    weights, x = model.arguments
    return Model(f"A training step: {model.summary}", step, (weights, weights, x))


def programs(scale: float) -> dict[str, Model]:
    """The programs that run on a device, with most of their sizes multiplied by `scale`."""

    def size(full: int) -> int:
        return max(4, round(full * scale / 4) * 4)

    return {
        "product": product(size(2048)),
        "transformer": transformer(2, size(512), size(768), 4),
        "residual": residual_network(8, size(128), [size(64), size(128), size(256)]),
        "normalization": normalization(size(8192), size(1024)),
        "perceptron": perceptron(size(1024), [size(784), size(2048), size(2048), 10]),
        "odd-product": odd_product(size(1000) + 1, size(776) + 1, size(1500) + 3),
        "small-batch": perceptron(4, [size(2048), size(4096), size(2048)]),
        "depthwise": depthwise_block(8, size(56), size(32)),
    }
