"""A page's text, and the faults found while reading it."""

from dataclasses import dataclass, field

from dr_lessons.gate.faults import Fault, line_at


@dataclass
class Manuscript:
    """Text with Unix line ends and no byte order mark, under the name that faults give it."""

    name: str
    text: str
    faults: list[Fault] = field(default_factory=list)
    well_formed: bool = True

    def fault(self, offset: int, message: str) -> None:
        self.faults.append(Fault(self.name, line_at(self.text, offset), message))

    def leave_open(self, offset: int, message: str) -> None:
        """A fault after which nobody can tell where the page's parts end."""
        self.well_formed = False
        self.fault(offset, message)
