"""Compiles one share of a program into an object file.

Another process runs it as `python -m frcsim_py.physics.compiler PROGRAM ROOT SCALAR MOST SHARE`,
and gets that file on standard output.
"""

import gc
import pkgutil
import sys
from typing import Any

import llvmlite.binding as llvm

from frcsim_py.physics.processor import target_machine
from frcsim_py.physics.registry import Function
from frcsim_py.physics.stages import share_out
from frcsim_py.physics.translation.functions import Translation


def optimised(parts: list[Function], public: list[Function], scalar: type, machine: Any) -> Any:
    """LLVM's module of these parts. They reach the other public kernels by their symbols."""
    translation = Translation(public, scalar)
    translation.module.triple = machine.triple
    translation.module.data_layout = str(machine.target_data)
    for part in parts:
        translation.define(part)
    module = llvm.parse_assembly(str(translation.module))
    module.verify()
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    # Most loops have few rounds, and get slower if they are unrolled. Those over `lanes` still ask.
    options.loop_unrolling = options.loop_vectorization = options.loop_interleaving = False
    passes = llvm.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)
    return module


def object_file(shares: list[list[Function]], number: int, scalar: type) -> bytes:
    machine, public = target_machine(), [part for share in shares for part in share]
    return bytes(machine.emit_object(optimised(shares[number], public, scalar, machine)))


def main(program: str, root: str, scalar: str, most: str, number: str) -> None:
    gc.disable()  # This process is short, and looking for garbage would take a fifth of its time.
    function, row, kind = map(pkgutil.resolve_name, (program, root, f"builtins:{scalar}"))
    shares = share_out(function, row, int(most))
    sys.stdout.buffer.write(object_file(shares, int(number), kind))


if __name__ == "__main__":
    main(*sys.argv[1:])
