"""Knowledge between an arm's agents and its observer."""

import io
import json
import time
import uuid
import zipfile
from array import array
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from std_msgs.msg import UInt8MultiArray, UInt32

from marl_arm.learning.learner import Learner
from marl_arm.learning.ledger import Entry, Knowledge, Ledger, add_up
from marl_arm.learning.memory import Memory
from marl_arm.ros.graph import agent_name
from marl_arm.ros.node import LATCHED, GraphNode

#: The seconds that agents have to answer. While they learn, they are asked at least this often.
TIMEOUT = 5.0
#: An update's arrays are named `WHOM/NAME`, where WHOM is this or an agent's index.
ALL = "all"
#: What a message from another version, or from something else, can raise.
MALFORMED = (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile)


def pack(header: dict[str, Any], arrays: Knowledge) -> UInt8MultiArray:
    """Put JSON and arrays into a message, as an `.npz` archive without pickles."""
    buffer = io.BytesIO()
    entries: dict[str, Any] = {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)}
    entries.update(arrays)
    np.savez(buffer, **entries)
    return UInt8MultiArray(data=array("B", buffer.getvalue()))


def unpack(message: UInt8MultiArray) -> tuple[dict[str, Any], Knowledge]:
    """Undo `pack`."""
    with np.load(io.BytesIO(message.data), allow_pickle=False) as archive:
        arrays = dict(archive)
    return json.loads(arrays.pop("header").tobytes()), arrays


class AgentKnowledge:
    """An agent's end: it tells what it has learned itself, and takes what all others have."""

    def __init__(self, node: GraphNode, index: int, learners: Sequence[Learner]) -> None:
        self._index, self._learners = index, learners
        self._origin, self._version, self._told = uuid.uuid4().hex[:16], 0, b""
        topic = f"{agent_name(index)}/knowledge"
        # Both are latched, so an agent that restarts answers at once, and is known by its origin.
        self._answers = node.create_publisher(UInt8MultiArray, topic, LATCHED)
        node.create_subscription(UInt32, "knowledge_request", self._on_request, LATCHED)
        node.create_subscription(UInt8MultiArray, "knowledge_update", self._on_update, LATCHED)

    def _on_request(self, request: UInt32) -> None:
        for learner in self._learners:
            learner.reflect()
        sums = add_up(learner.knowledge() for learner in self._learners)
        if (content := b"".join(array.tobytes() for array in sums.values())) != self._told:
            self._version, self._told = self._version + 1, content
        news = any(array.any() for array in sums.values())
        ledger = Ledger({self._origin: Entry(self._version, sums)} if news else {})
        header = {"asked": request.data, "agent": self._index, "origin": self._origin}
        self._answers.publish(pack(header, ledger.arrays()))

    def _on_update(self, message: UInt8MultiArray) -> None:
        arrays = unpack(message)[1]
        sums = add_up(
            {key.removeprefix(whom): arrays[key] for key in arrays if key.startswith(whom)}
            for whom in (f"{ALL}/", f"{self._index}/")
        )
        for learner in self._learners:
            learner.restore(sums)


class TeamKnowledge:
    """The observer's end: it brings the agents' sums into the ledger, without ever waiting."""

    def __init__(self, node: GraphNode, memory: Memory) -> None:
        self._memory, self.shapes = memory, node.setup.value_shapes
        self._agents = range(len(node.setup.groups))
        self._origin = uuid.uuid4().hex[:16]
        self._asked, self._deadline, self._fresh_before = 0, 0.0, 0
        self._answered: set[int] = set()
        self._origins: dict[int, str] = {}
        #: For each agent that restarted, the ledger as it then stood, with its mates' entries.
        self._missed: dict[int, Ledger] = {}
        self._waiting: list[Callable[[list[str]], None]] = []
        self._requests = node.create_publisher(UInt32, "knowledge_request", LATCHED)
        self._updates = node.create_publisher(UInt8MultiArray, "knowledge_update", LATCHED)
        for topic in (f"{agent_name(index)}/knowledge" for index in self._agents):
            node.create_subscription(UInt8MultiArray, topic, self._on_answer, LATCHED)
        node.every(0.5, self._check)
        if not node.setup.parameters.lockstep:
            node.every(0.5, self._back_up)

    def gather(self, then: Callable[[list[str]], None]) -> None:
        """Ask the agents, and call `then` with the names of those that did not answer."""
        if not self._waiting:
            self._deadline = time.monotonic() + TIMEOUT
        self._waiting.append(then)
        self._asked, self._answered = self._asked + 1, set()
        self._requests.publish(UInt32(data=self._asked))

    def lacking(self) -> list[str]:
        """Name the agents that have explored, and whose sums have never come."""
        return self._unheard() if self._origin in self._memory.ledger else []

    def update_agents(self) -> bool:
        """Give the agents all that others have learned. That needs their own origins known."""
        if self._unheard():
            return False
        ledger, own = self._memory.ledger, self._origins.values()
        parts = {str(index): had.total(ledger.keys() - own) for index, had in self._missed.items()}
        parts[ALL] = ledger.total(without=own)
        arrays = {f"{whom}/{name}": sums[name] for whom, sums in parts.items() for name in sums}
        self._updates.publish(pack({}, arrays))
        return True

    def _unheard(self) -> list[str]:
        return [agent_name(index) for index in self._agents if index not in self._origins]

    def _back_up(self) -> None:
        """Gather now and then while the arm explores, and as soon as it has stopped."""
        fresh, before = self._memory.fresh_ticks, self._fresh_before
        self._fresh_before = fresh
        if fresh and not self._waiting and (fresh == before or time.monotonic() > self._deadline):
            self.gather(lambda _: None)

    def _catch_up(self, agent: int, _: list[str]) -> None:
        self._missed[agent] = Ledger(self._memory.ledger)
        self._missed[agent].pop(self._origins[agent], None)
        self.update_agents()

    def _on_answer(self, message: UInt8MultiArray) -> None:
        header, arrays = unpack(message)
        self._memory.ledger.merge(Ledger.from_arrays(arrays, self.shapes))
        restarted = self._origins.get(header["agent"], header["origin"]) != header["origin"]
        self._origins[header["agent"]] = header["origin"]
        if restarted:
            self.gather(partial(self._catch_up, header["agent"]))
        if header["asked"] == self._asked:
            self._answered.add(header["agent"])
            self._check()

    def _check(self) -> None:
        silent = [agent_name(index) for index in self._agents if index not in self._answered]
        if self._waiting and (not silent or time.monotonic() > self._deadline):
            self._memory.enter_experience(self._origin)
            waiting, self._waiting = self._waiting, []
            for then in waiting:
                then(silent)
