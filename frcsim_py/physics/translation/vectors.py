"""Asking LLVM for vector instructions in a loop over `lanes`."""

from typing import Any

from llvmlite import ir

from frcsim_py.physics.lanes import WIDTH

HINTS = {
    "llvm.loop.vectorize.enable": ir.IntType(1)(1),
    "llvm.loop.vectorize.width": ir.IntType(32)(WIDTH),
    "llvm.loop.interleave.count": ir.IntType(32)(1),
}


def _inline_calls(blocks: list[Any]) -> None:
    """A call can't be made in lanes, so the code of each kernel must take the place of its call."""
    for block in blocks:
        for instruction in block.instructions:
            if isinstance(instruction, ir.CallInstr) and instruction.callee.linkage == "internal":
                instruction.callee.attributes.add("alwaysinline")
                _inline_calls(instruction.callee.blocks)


def vectorise(jump_back: Any, blocks: list[Any]) -> None:
    _inline_calls(blocks)
    module = jump_back.module
    hints = [module.add_metadata(list(hint)) for hint in HINTS.items()]
    loop = ir.MDValue(module, [], name=str(len(module.metadata)))
    loop.operands = (loop, *hints)  # LLVM tells loops apart by a node that names itself.
    jump_back.set_metadata("llvm.loop", loop)
