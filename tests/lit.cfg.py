"""lit's configuration. Our programs, the stages and FileCheck are on each test's PATH."""

import os
import shutil
import sys

import lit.formats

config, lit_config = globals()["config"], globals()["lit_config"]  # lit provides them.
build, llvm = lit_config.params["build"], lit_config.params["llvm"]

config.name = "nvopencc"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".c", ".cu", ".ptx", ".whirl", ".ssa", ".ops", ".sass", ".test"]
config.excludes = ["Inputs", "support", "bench"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(build, "tests")

config.environment["PATH"] = os.pathsep.join(
    [f"{build}/bin", f"{build}/lib/nvopencc", f"{build}/test-bin", os.environ["PATH"],
     f"{llvm}/bin"])
config.environment["NVOPENCC_VERIFY"] = "1"
config.environment["PTXSIM_STRICT"] = "1"

config.substitutions += [
    ("%build", build),
    ("%root", os.path.dirname(config.test_source_root)),
    ("%support", os.path.join(config.test_source_root, "support")),
    ("%python", sys.executable),
]

if shutil.which("nvcc") and shutil.which("ptxas"):
    config.available_features.add("nvcc")
if shutil.which("cuobjdump", path=config.environment["PATH"]):
    config.available_features.add("cuobjdump")
if nvdisasm := shutil.which(os.environ.get("NVDISASM", "nvdisasm"),
                            path=config.environment["PATH"]):
    config.available_features.add("nvdisasm")
    config.environment["NVDISASM"] = nvdisasm
    config.environment["PTXSIM_CACHE"] = os.path.join(build, "listings")
