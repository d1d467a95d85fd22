"""Several arms that refine one value function and one road map, over one topic.

There is no master. Once a second each arm says what it has, with whatever is new, and with
whatever another arm was heard to lack. Merging is the same in any order and any number of times.
"""

import time
from typing import Any

import numpy as np
from std_msgs.msg import UInt8MultiArray

from marl_arm.errors import PolicyError
from marl_arm.learning.ledger import Knowledge, Ledger
from marl_arm.learning.memory import Memory
from marl_arm.learning.policy import arm_identity, check_same_arm
from marl_arm.learning.practice import WARM_UP
from marl_arm.ros.knowledge import MALFORMED, TeamKnowledge, pack, unpack
from marl_arm.ros.node import RELIABLE, GraphNode

PERIOD = 1.0
#: While arms explore, their maps always differ a little. A whole map goes at most this often.
WHOLE_MAP_PERIOD = 3.0


class Fleet:
    """One arm's link to the others."""

    def __init__(self, node: GraphNode, memory: Memory, knowledge: TeamKnowledge) -> None:
        self._node, self._memory, self._knowledge = node, memory, knowledge
        self._me = {
            "name": node.get_namespace(),
            "arm": arm_identity(node.arm),
            "learner": memory.settings.learner,
        }
        self._told: dict[str, int] = {}
        self._told_keys: set[int] = set()
        self._whole_map_sent = self._refused = -np.inf
        self._map_wanted = self._agents_behind = self._gathering = False
        self._refusal, self._informed = "", memory.experience > 0
        topic = f"{node.setup.parameters.fleet.rstrip('/')}/fleet_knowledge"
        self._publisher = node.create_publisher(UInt8MultiArray, topic, RELIABLE)
        node.create_subscription(UInt8MultiArray, topic, self._on_message, RELIABLE)
        node.every(PERIOD, self._gather)

    @property
    def informed(self) -> bool:
        """Whether the agents have enough to reach with, of their own or from another arm."""
        memory = self._memory
        if not self._informed:
            taught = memory.experience >= WARM_UP and not self._agents_behind
            self._informed = taught or memory.fresh_ticks > 0
        return self._informed

    @property
    def refusal(self) -> str:
        """Why an arm on the same topic is being ignored, if one is."""
        return self._refusal if time.monotonic() - self._refused < 3 * PERIOD else ""

    @property
    def note(self) -> str:
        """What the user should know."""
        return self.refusal or ("" if self.informed else "no arm of the fleet has learned enough")

    def _gather(self) -> None:
        if self._gathering:
            self._tell()  # an agent is silent, but the others may need what this arm knows
        self._gathering = True
        self._knowledge.gather(self._on_gathered)

    def _on_gathered(self, _: list[str]) -> None:
        if self._gathering:
            self._gathering = False
            self._tell()
            self._update_agents()

    def _update_agents(self) -> None:
        self._agents_behind = self._agents_behind and not self._knowledge.update_agents()

    def _tell(self) -> None:
        ledger, road_map, now = self._memory.ledger, self._memory.road_maps, time.monotonic()
        if self._map_wanted and now - self._whole_map_sent > WHOLE_MAP_PERIOD:
            self._told_keys, self._map_wanted, self._whole_map_sent = set(), False, now
        news = Ledger({o: e for o, e in ledger.items() if e.version > self._told.get(o, 0)})
        arrays = news.arrays() | road_map.arrays(without=self._told_keys)
        self._told, self._told_keys = ledger.versions(), road_map.keys()
        header = self._me | {
            "versions": self._told,
            "map": road_map.digest,
            "goal": self._memory.lesson,
        }
        self._publisher.publish(pack(header, arrays))

    def _on_message(self, message: UInt8MultiArray) -> None:
        try:
            header, arrays = unpack(message)
            if header["name"] != self._me["name"]:
                self._hear(header, arrays)
        except PolicyError as error:
            self._refuse(f"refusing the knowledge of {header['name']}: {error}")
        except MALFORMED as error:
            self._refuse(f"ignoring a message that is not a marl_arm's knowledge: {error}")

    def _hear(self, header: dict[str, Any], arrays: Knowledge) -> None:
        memory = self._memory
        check_same_arm(header["arm"], self._me["arm"])
        if header["learner"] != self._me["learner"]:
            raise PolicyError(f"its learner is '{header['learner']}'")
        news = Ledger.from_arrays(arrays, self._knowledge.shapes)
        known = memory.road_maps.keys()
        memory.road_maps.restore(arrays)
        # What came from others has been heard by all, so it need not be passed on.
        self._told_keys |= memory.road_maps.keys() - known
        self._agents_behind |= memory.ledger.merge(news)
        memory.lesson = memory.lesson or header["goal"]
        theirs = header["versions"]
        self._told = {
            o: theirs.get(o, 0) if o in news else min(self._told.get(o, 0), theirs.get(o, 0))
            for o in memory.ledger
        }
        self._map_wanted |= header["map"] != memory.road_maps.digest
        self._update_agents()

    def _refuse(self, reason: str) -> None:
        if reason != self.refusal:
            self._node.get_logger().warning(reason)
        self._refusal, self._refused = reason, time.monotonic()
