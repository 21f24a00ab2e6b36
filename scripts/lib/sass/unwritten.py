"""Finds reads of registers that have not been written, by data flow over the control-flow graph.

The fact at each point maps every register that may still be unwritten to the predicates that must hold if it is. After
`@P0 MOV R4, RZ`, R4 can be unwritten only if !P0 holds, so only an instruction under `@P0` may read it. A predicate
that is a copy of a uniform one stands for that too, until either is written again.

A second write under any other condition counts as completing the register. ptxas indexes an array in registers by one
predicated move for each index, and that those cover every case does not follow from the predicates alone.
"""

from dataclasses import dataclass

from sass.branches import Place, conditions, destinations, tests_convergence, transfers_control
from sass.listing import Code, Instruction
from sass.operands import Operands, is_predicate, operands_of

_Unwritten = dict[str, frozenset[str]]
_NEVER = ("!PT", "!UPT")
# Among a register's predicates, this says that every path has had a predicated write of it.
_PARTLY_WRITTEN = "partly written"


@dataclass(frozen=True)
class UnwrittenRead:
    instruction: Instruction
    register: str

    def __str__(self) -> str:
        return f"{self.instruction} reads {self.register} before it is written"


def unwritten_reads(code: Code) -> list[UnwrittenRead]:
    """Every read that some path from the kernel's entry reaches without a write, in order of address."""
    return _Search(code).run()


class _Search:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._operands = [operands_of(instruction) for instruction in code.instructions]
        self._joins = set(code.labels.values())
        self._facts: dict[Place, _Unwritten] = {}
        self._pending: set[Place] = set()
        self._found: set[UnwrittenRead] = set()

    def run(self) -> list[UnwrittenRead]:
        registers = {register for operands in self._operands for register in operands.reads}
        registers |= {_guard_register(instruction) for instruction in self._code.instructions} - {"PT", "UPT"}
        self._reach(Place(), dict.fromkeys(registers, frozenset()))
        while self._pending:
            place = min(self._pending, key=lambda place: place.position)
            self._pending.remove(place)
            self._scan_block(place)
        return sorted(self._found, key=lambda read: (read.instruction.address, read.register))

    def _reach(self, place: Place, unwritten: _Unwritten) -> None:
        """Merges one more path into the fact at `place`. Merging only ever weakens a fact, so the search ends."""
        before = self._facts.get(place)
        merged = dict(before or {})
        for register, holding in unwritten.items():
            merged[register] = holding & merged.get(register, holding)
        if merged != before:
            self._facts[place] = merged
            self._pending.add(place)

    def _scan_block(self, start: Place) -> None:
        unwritten = dict(self._facts[start])
        for position in range(start.position, len(self._operands)):
            if position in self._joins and position != start.position:
                return self._reach(Place(position, start.returns), unwritten)
            instruction, operands = self._code.instructions[position], self._operands[position]
            if instruction.guard in _NEVER:
                continue
            self._check_reads(instruction, operands, unwritten)
            if transfers_control(instruction):
                return self._branch(instruction, Place(position, start.returns), unwritten)
            _write(unwritten, operands.writes, instruction.guard)
            _note_copy(unwritten, instruction)

    def _check_reads(self, instruction: Instruction, operands: Operands, unwritten: _Unwritten) -> None:
        if _guard_register(instruction) in unwritten:
            self._found.add(UnwrittenRead(instruction, _guard_register(instruction)))
        for register in () if _clears_own_bit(instruction) else operands.reads:
            if register in unwritten and _negate(instruction.guard or "PT") not in unwritten[register]:
                self._found.add(UnwrittenRead(instruction, register))

    def _branch(self, instruction: Instruction, place: Place, unwritten: _Unwritten) -> None:
        taken = unwritten
        for condition in conditions(instruction):
            taken = _assume(taken, condition)
            self._reach(place.next(), _assume(unwritten, _negate(condition)))
        if tests_convergence(instruction):
            self._reach(place.next(), unwritten)
        for destination in destinations(self._code, place):
            self._reach(destination, taken)


def _clears_own_bit(instruction: Instruction) -> bool:
    """ptxas keeps spare predicates as bits of a register, and clears each bit before it first sets it."""
    match instruction.opcode, instruction.operands:
        case "LOP3", (result, source, mask, "RZ", "0xc0", "!PT") if result == source and mask.startswith("0x"):
            return (int(mask, 16) ^ 0xFFFFFFFF).bit_count() == 1
    return False


def _write(unwritten: _Unwritten, registers: tuple[str, ...], guard: str | None) -> None:
    for register in registers:
        if register not in unwritten:
            continue
        holding = unwritten[register]
        if guard is None or guard in holding or (_PARTLY_WRITTEN in holding and _negate(guard) not in holding):
            del unwritten[register]
        else:
            unwritten[register] |= {*map(_negate, _synonyms(guard, holding)), _PARTLY_WRITTEN}
    for predicate in filter(is_predicate, registers):
        for register, holding in unwritten.items():
            unwritten[register] = frozenset(fact for fact in holding if predicate not in _subjects(fact))


def _note_copy(unwritten: _Unwritten, instruction: Instruction) -> None:
    """Adds a fact such as "P0=UP0". ptxas guards the two data paths' halves of one statement with such a pair."""
    match instruction.guard, instruction.opcode, instruction.operands:
        case None, "PLOP3", (copy, "PT", "PT", "PT", source, "0x80", _) if source.startswith("UP"):
            for register in unwritten:
                unwritten[register] |= {f"{copy}={source}"}


def _subjects(fact: str) -> list[str]:
    return fact.removeprefix("!").split("=")


def _synonyms(guard: str, holding: frozenset[str]) -> set[str]:
    name = guard.removeprefix("!")
    sign = guard.removesuffix(name)
    return {guard} | {sign + other for fact in holding if name in _subjects(fact) for other in _subjects(fact)}


def _assume(unwritten: _Unwritten, predicate: str) -> _Unwritten:
    opposite = _negate(predicate)
    return {register: holding | {predicate} for register, holding in unwritten.items() if opposite not in holding}


def _guard_register(instruction: Instruction) -> str:
    return (instruction.guard or "PT").removeprefix("!")


def _negate(predicate: str) -> str:
    return predicate[1:] if predicate.startswith("!") else "!" + predicate
