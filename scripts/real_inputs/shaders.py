"""Real shaders, from packages that are downloaded and unpacked but not installed."""

import os
import re
import shutil
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

CREDITS = """\
These shaders are other people's work, under their own licences, and are no part of Tessir.

shadertoy/  By the Shadertoy authors whom the sources name, as Kodi's Shadertoy add-ons ship them.
            Debian's copyright files, with each shader's author and licence, are beside this file.
llama.cpp/  The Vulkan shaders of llama.cpp, by the ggml authors, under the MIT licence, from
            conda-forge's build.
"""
KODI_PACKAGES = ["kodi-screensaver-shadertoy", "kodi-visualization-shadertoy-data"]
LLAMA_PACKAGE = "llama.cpp=9222"

# What Shadertoy's site puts around a program, as a Vulkan fragment shader.
PROLOGUE = """\
#version 450
layout(binding = 0) uniform Frame {
  vec3 iResolution, iChannelResolution[4];
  vec4 iMouse, iDate;
  float iTime, iGlobalTime, iSampleRate, iChannelTime[4];
};
layout(binding = 1) uniform sampler2D iChannel0;
layout(binding = 2) uniform sampler2D iChannel1;
layout(binding = 3) uniform sampler2D iChannel2;
layout(binding = 4) uniform sampler2D iChannel3;
layout(location = 0) out vec4 frameColor;
#define texture2D texture
"""
EPILOGUE = "\nvoid main() { mainImage(frameColor, gl_FragCoord.xy); }\n"

# The magic number and a version from 1.0 to 1.6, in little-endian order.
HEADER = re.compile(rb"\x03\x02\x23\x07\x00[\x00-\x06]\x01\x00")
HEADER_BYTES = 20
OP_FUNCTION, OP_FUNCTION_END = 54, 56


def khronos_tool(name: str) -> str:
    prefix = os.environ.get("SPIRV_TOOLS")
    return (prefix and shutil.which(name, path=f"{prefix}/bin")) or name


def succeeds(command: list[str | Path]) -> bool:
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def shadertoy(credits: Path) -> Iterator[tuple[str, bytes]]:
    """The programs that glslang takes, as it compiles them without optimizing."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(["apt-get", "download", "-qq", *KODI_PACKAGES], cwd=folder, check=True)
        for package in folder.glob("*.deb"):
            subprocess.run(["dpkg-deb", "--extract", package, folder], check=True)
        for notice in folder.glob("usr/share/doc/*/copyright"):
            shutil.copy(notice, credits / f"{notice.parent.name}.copyright")

        source, binary = folder / "shader.frag", folder / "shader.spv"
        for program in sorted(folder.rglob("*.glsl")):
            source.write_text(PROLOGUE + program.read_text(errors="replace") + EPILOGUE)
            if succeeds([khronos_tool("glslang"), "-V", source, "-o", binary]):
                yield program.name.split(".")[0], binary.read_bytes()


def llama_cpp() -> Iterator[tuple[str, bytes]]:
    """The binaries in the Vulkan back end's library. Most have been optimized already."""
    with tempfile.TemporaryDirectory() as folder:
        prefix = Path(folder, "prefix")
        create = ["micromamba", "create", "--yes", "--quiet", "--no-deps", "--channel=conda-forge"]
        subprocess.run([*create, f"--prefix={prefix}", LLAMA_PACKAGE], check=True)
        library = (prefix / "lib/libggml-vulkan.so").read_bytes()
    for number, header in enumerate(HEADER.finditer(library)):
        yield f"{number:04}", library[header.start() : end_of_module(library, header.start())]


def end_of_module(data: bytes, start: int) -> int:
    """A module does not state its length. It ends with a function that no other follows."""
    offset, previous = start + HEADER_BYTES, None
    while offset + 4 <= len(data):
        opcode, words = struct.unpack_from("<HH", data, offset)
        if words == 0 or (previous == OP_FUNCTION_END and opcode != OP_FUNCTION):
            break
        offset, previous = offset + 4 * words, opcode
    return offset


def write_valid(shaders: list[tuple[str, bytes]], folder: Path) -> None:
    """Leaves out what `spirv-val` refuses, so that every tool can do its whole job on the rest."""
    folder.mkdir()
    for name, binary in shaders:
        path = folder / f"{name}.spv"
        path.write_bytes(binary)
        if not succeeds([khronos_tool("spirv-val"), "--target-env", "vulkan1.4", path]):
            path.unlink()
