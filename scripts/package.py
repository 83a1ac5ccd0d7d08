#!/usr/bin/env python3
"""Builds an archive and a wheel for each target, with their checksums. It publishes nothing."""

from __future__ import annotations

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ["--package=tetrarch", "--package=tetrarch-native"]
OLDEST_GLIBC = "2.17"
OLDEST_MACOS = "11.0"
NOTICES = "THIRD-PARTY-LICENSES.txt"
LICENCE_NAMES = ("licen", "copying", "copyright", "notice", "unlicense")
INSTALL_TOOLS = "pip install --requirement scripts/requirements.txt"


@dataclass(frozen=True)
class Target:
    name: str
    triple: str
    wheel_tag: str
    program: str = "tetrarch"
    library: str = "lib_native.so"
    module: str = "_native.abi3.so"

    @property
    def is_windows(self) -> bool:
        return "windows" in self.triple

    @property
    def needs_zig(self) -> bool:
        """Zig links for an old glibc, and for macOS from elsewhere."""
        is_cross_macos = "darwin" in self.triple and sys.platform != "darwin"
        return "linux" in self.triple or is_cross_macos


WINDOWS_ABI = "msvc" if sys.platform == "win32" else "gnu"
TARGETS = [
    Target("linux-x86_64", "x86_64-unknown-linux-gnu", "manylinux_2_17_x86_64"),
    Target("linux-aarch64", "aarch64-unknown-linux-gnu", "manylinux_2_17_aarch64"),
    Target(
        "macos-arm64",
        "aarch64-apple-darwin",
        "macosx_11_0_arm64",
        library="lib_native.dylib",
    ),
    Target(
        "windows-x86_64",
        f"x86_64-pc-windows-{WINDOWS_ABI}",
        "win_amd64",
        program="tetrarch.exe",
        library="_native.dll",
        module="_native.pyd",
    ),
]


def output(*words: str | Path) -> str:
    return subprocess.check_output(words, cwd=ROOT, encoding="utf-8").strip()


def missing_tools(target: Target) -> list[str]:
    """Each with the way to get it."""
    if not shutil.which("rustc"):
        return ["Rust: see https://rustup.rs"]
    tools = ["maturin", "wheel"] + (["cargo-zigbuild"] if target.needs_zig else [])
    missing = [f"{tool}: {INSTALL_TOOLS}" for tool in tools if not shutil.which(tool)]
    if not Path(
        output("rustc", "--print=target-libdir", "--target", target.triple)
    ).is_dir():
        missing.append(f"its standard library: rustup target add {target.triple}")
    if target.triple.endswith("windows-gnu") and not shutil.which(
        "x86_64-w64-mingw32-gcc"
    ):
        missing.append(
            "MinGW: apt install gcc-mingw-w64-x86-64-win32, or brew install mingw-w64"
        )
    return missing


def compile_for(target: Target, folder: Path) -> Path:
    """Builds the program and the Python module together, and returns where they are."""
    glibc = f".{OLDEST_GLIBC}" if "linux" in target.triple else ""
    cargo = ["cargo-zigbuild", "zigbuild"] if target.needs_zig else ["cargo", "build"]
    environment = {
        **os.environ,
        "CARGO_PROFILE_RELEASE_STRIP": "symbols",
        # Without this, the program would need Microsoft's runtime to be installed.
        "CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS": "-Ctarget-feature=+crt-static",
        "MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS,
        "PYO3_BUILD_EXTENSION_MODULE": "1",
        "PYO3_NO_PYTHON": "1",
    }
    flags = ["--locked", "--release", *PACKAGES, f"--target={target.triple}{glibc}"]
    subprocess.run([*cargo, *flags], cwd=ROOT, env=environment, check=True)
    return folder / target.triple / "release"


def third_party_notices(target: Target, packages: list[dict[str, str]]) -> str:
    """The licence files of every crate that is linked in, and of the C code within those."""
    flags = [
        "--edges=normal,no-proc-macro",
        "--prefix=none",
        f"--target={target.triple}",
    ]
    lines = output("cargo", "tree", "--locked", *PACKAGES, *flags).splitlines()
    linked = {tuple(line.split()[:2]) for line in lines}
    parts = [
        "Tetrarch holds Rust's standard library (MIT OR Apache-2.0), and these crates.\n"
    ]
    for package in packages:
        name, version = package["name"], package["version"]
        if package["source"] and (name, f"v{version}") in linked:
            parts.append(f"{'=' * 79}\n{name} {version}: {package['license']}\n")
            folder = Path(package["manifest_path"]).parent
            for file in sorted([*folder.glob("*"), *folder.glob("*/*")]):
                if file.is_file() and file.name.lower().startswith(LICENCE_NAMES):
                    text = file.read_text(encoding="utf-8", errors="replace")
                    parts.append(f"--- {file.relative_to(folder).as_posix()}\n{text}")
    return "\n".join(parts)


def write_archive(target: Target, built: Path, notices: str, stem: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, stem.name)
        shutil.copytree(ROOT / "docs", folder / "docs")
        for file in [
            built / target.program,
            *ROOT.glob("*.md"),
            *ROOT.glob("LICENSE-*"),
        ]:
            shutil.copy(file, folder)
        (folder / NOTICES).write_text(notices, encoding="utf-8")
        kind = "zip" if target.is_windows else "gztar"
        shutil.make_archive(
            str(stem), kind, scratch, stem.name, owner="root", group="root"
        )


def write_wheel(target: Target, built: Path, notices: str, destination: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch)
        output("maturin", "pep517", "write-dist-info", "--metadata-directory", tree)
        [metadata] = tree.glob("*.dist-info")
        tag = f"cp310-abi3-{target.wheel_tag}"
        fields = [
            "Wheel-Version: 1.0",
            "Generator: tetrarch",
            "Root-Is-Purelib: false",
            f"Tag: {tag}",
        ]
        (metadata / "WHEEL").write_text("\n".join(fields) + "\n", encoding="utf-8")
        (metadata / "licenses" / NOTICES).write_text(notices, encoding="utf-8")
        built_here = shutil.ignore_patterns(
            "__pycache__", "*.so", "*.pyd", "*.pdb", "*.dSYM"
        )
        shutil.copytree(ROOT / "python/tetrarch", tree / "tetrarch", ignore=built_here)
        shutil.copy(built / target.library, tree / "tetrarch" / target.module)
        output("wheel", "pack", tree, "--dest-dir", destination)


def write_checksums(folder: Path) -> str:
    files = sorted(folder.glob("tetrarch-*"))
    digests = (hashlib.sha256(file.read_bytes()).hexdigest() for file in files)
    text = "".join(f"{digest}  {file.name}\n" for digest, file in zip(digests, files))
    (folder / "SHA256SUMS").write_bytes(text.encode())
    return text


def main() -> None:
    names = [target.name for target in TARGETS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "targets", nargs="*", help=f"any of {', '.join(names)}; all by default"
    )
    parser.add_argument("--output", type=Path, default=ROOT / "dist")
    given = parser.parse_args()
    if unknown := set(given.targets) - set(names):
        parser.error(f"no target {min(unknown)}; choose from {', '.join(names)}")
    targets = [it for it in TARGETS if it.name in (given.targets or names)]
    lacking = [
        f"  {it.name} lacks {tool}" for it in targets for tool in missing_tools(it)
    ]
    if lacking:
        sys.exit(
            "\n".join(
                ["error: install these, or name only the other targets:", *lacking]
            )
        )

    workspace = json.loads(
        output("cargo", "metadata", "--locked", "--format-version=1")
    )
    [version] = (
        it["version"] for it in workspace["packages"] if it["name"] == "tetrarch"
    )
    folder = given.output.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    for target in targets:
        built = compile_for(target, Path(workspace["target_directory"]))
        notices = third_party_notices(target, workspace["packages"])
        write_archive(
            target, built, notices, folder / f"tetrarch-{version}-{target.name}"
        )
        write_wheel(target, built, notices, folder)
    print(write_checksums(folder), end="")


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"error: {error.cmd[0]} failed with status {error.returncode}")
