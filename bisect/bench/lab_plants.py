"""The slowdowns that the lab plants in LLVM 15. None changes what the linked program does."""

from dataclasses import dataclass

# Its one large function has thousands of blocks, so a scan of them all for each block shows.
CASE = "inst-printer-pgo/thin"


@dataclass(frozen=True)
class Plant:
    path: str
    anchor: str  # the code goes after the first `{` that follows this text
    code: str
    include: str = ""


def machine_scan(block: str, condition: str = "") -> str:
    """A consistency check that was left on, and is quadratic in a function's blocks."""
    return f"""
  {f"if ({condition}) " if condition else ""}{{
    unsigned NumEdges = 0;
    for (const MachineBasicBlock &Other : *({block})->getParent())
      NumEdges += Other.isSuccessor({block});
    if (NumEdges > ({block})->pred_size())
      report_fatal_error("stale predecessor list");
  }}"""


def ir_scan(block: str) -> str:
    return f"""
  {{
    unsigned NumEdges = 0;
    for (const BasicBlock &Other : *({block})->getParent())
      if (const auto *Branch = dyn_cast_or_null<BranchInst>(Other.getTerminator()))
        NumEdges += Branch->getSuccessor(0) == ({block});
    if (NumEdges > ({block})->getNumUses())
      report_fatal_error("stale use list");
  }}"""


def no_jump_tables(switch: str) -> str:
    """Costs the pass nothing, and leaves trees of comparisons to the code generator."""
    return f"""
  if ({switch}->getNumCases() > 256)
    {switch}->getFunction()->addFnAttr("no-jump-tables", "true");"""


def sparse_scan(block: str, tenths: int) -> str:
    """`tenths` of the blocks are checked: as many as add 5% of the link to the pass's own time."""
    return machine_scan(block, f"({block})->getNumber() % 10 < {tenths}")


CODEGEN = "llvm/lib/CodeGen/"
SCALAR = "llvm/lib/Transforms/Scalar/"

PLANTS = {
    "pass": [
        Plant(CODEGEN + "MachineBlockPlacement.cpp", "MachineBlockPlacement::selectBestSuccessor(",
              machine_scan("BB")),
        Plant(CODEGEN + "MachineSink.cpp", "MachineSinking::ProcessBlock(", machine_scan("&MBB")),
        Plant(SCALAR + "EarlyCSE.cpp", "EarlyCSE::processNode(", ir_scan("Node->getBlock()")),
    ],
    "helper": [
        Plant(CODEGEN + "TailDuplicator.cpp", "TailDuplicator::isSimpleBB(",
              machine_scan("TailBB")),
        Plant(CODEGEN + "SelectionDAG/ScheduleDAGSDNodes.cpp", "ScheduleDAGSDNodes::Run(",
              machine_scan("bb")),
        Plant(CODEGEN + "SelectionDAG/InstrEmitter.h", "*getBlock()", machine_scan("MBB"),
              "llvm/CodeGen/MachineFunction.h"),
    ],
    "earlier": [
        Plant(SCALAR + "CorrelatedValuePropagation.cpp", "static bool processSwitch(",
              no_jump_tables("I")),
        Plant("llvm/lib/Transforms/Utils/SimplifyCFG.cpp", "SimplifyCFGOpt::simplifySwitch(",
              no_jump_tables("SI")),
        Plant(CODEGEN + "CodeGenPrepare.cpp", "CodeGenPrepare::optimizeSwitchInst(",
              no_jump_tables("SI")),
    ],
    "small": [
        Plant(CODEGEN + "MachineCSE.cpp", "MachineCSE::ProcessBlockCSE(", sparse_scan("MBB", 9)),
        Plant(CODEGEN + "LiveVariables.cpp", "LiveVariables::runOnBlock(", sparse_scan("MBB", 8)),
        Plant(CODEGEN + "PHIElimination.cpp", "PHIElimination::EliminatePHINodes(",
              sparse_scan("&MBB", 9)),
    ],
}


def planted(text: str, plant: Plant) -> str:
    body = text.index("{", text.index(plant.anchor)) + 1
    text = text[:body] + plant.code + text[body:]
    if plant.include:
        text = text.replace('#include "', f'#include "{plant.include}"\n#include "', 1)
    return text
