"""Builds the package, with the engine compiled by mypyc where a C compiler is at hand."""

import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import Distribution, find_namespace_packages, setup
from setuptools.command.build_ext import build_ext

INSTALLED_AS = {
    "floorflow": "floorflow",
    "importers": "floorflow.importers",
    "netcore": "netcore",
    "render": "floorflow.render",
    "samples": "floorflow.samples",
}
ENGINE = Path("netcore", "engine")


def packages() -> list[str]:
    return [
        package
        for folder, name in INSTALLED_AS.items()
        for package in [name, *(f"{name}.{inner}" for inner in find_namespace_packages(folder))]
    ]


def compile_engine(scratch: Path) -> Path:
    """Returns the folder that holds the extension modules."""
    from mypyc.build import mypycify

    sources = [str(path) for path in sorted(ENGINE.glob("*.py")) if path.stem != "__init__"]
    checks = [
        f"--config-file={os.devnull}",
        f"--cache-dir={scratch / 'cache'}",
        "--follow-imports=silent",
        "--ignore-missing-imports",
        "--no-site-packages",
    ]
    extensions = mypycify(
        [*checks, *sources], group_name="netcore.engine.all", target_dir=str(scratch / "c")
    )
    if sys.platform != "win32":
        for extension in extensions:
            # A new compiler's warning should not cost the speed, and fused multiply-adds would
            # round differently from the plain engine.
            flags = [flag for flag in extension.extra_compile_args if flag != "-Werror"]
            extension.extra_compile_args = [*flags, "-ffp-contract=off"]
    command = build_ext(Distribution({"ext_modules": extensions}))
    command.build_lib, command.build_temp = str(scratch / "lib"), str(scratch / "objects")
    command.ensure_finalized()
    command.run()
    return scratch / "lib"


class CompileAllOrNothing(build_ext):
    """Half a compiled engine would not import, so it is built apart and copied in whole."""

    def run(self) -> None:
        if self.editable_mode or self.inplace:
            return
        for pattern in ("*.so", "*.pyd"):
            for stale in Path(self.build_lib, ENGINE).glob(pattern):
                stale.unlink()
        with TemporaryDirectory() as scratch:
            try:
                built = compile_engine(Path(scratch))
            except (Exception, SystemExit) as error:
                self.warn(f"Could not compile the engine ({error}); installing the plain one.")
            else:
                shutil.copytree(built, self.build_lib, dirs_exist_ok=True)


class WithExtensions(Distribution):
    def has_ext_modules(self) -> bool:
        return True


setup(packages=packages(), distclass=WithExtensions, cmdclass={"build_ext": CompileAllOrNothing})
