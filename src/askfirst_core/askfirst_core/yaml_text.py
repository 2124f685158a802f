"""YAML as people type it. A value stays text, which the model that receives it converts and checks.

YAML's own guesses would make `on` a truth value, `010` eight and `2024-13-01` an exception.
"""

from typing import Any

import yaml

MAX_VALUES = 100_000
_DEEPEST = 20
_KEPT_TAGS = ("tag:yaml.org,2002:null", "tag:yaml.org,2002:merge")
_NOT_FINITE = (".nan", ".inf")  # Spellings that only YAML knows for numbers.


def parse_yaml(content: bytes) -> Any:
    """Raises yaml.YAMLError."""
    return yaml.load(content, _Loader)


class _Loader(yaml.SafeLoader):
    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self.buffer = self.buffer.replace("\N{NO-BREAK SPACE}", " ")  # As copied from a web page.
        self._values, self._depth = 0, 0
        self._sizes: dict[yaml.Node, int] = {}

    def resolve(self, kind: type, value: Any, implicit: Any) -> str:
        tag = super().resolve(kind, value, implicit)
        kept = kind is not yaml.ScalarNode or tag in _KEPT_TAGS or value.lower().lstrip("+-") in _NOT_FINITE
        return tag if kept else self.DEFAULT_SCALAR_TAG

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        try:
            return super().construct_object(node, deep)
        except (
            ValueError,
            KeyError,
            AttributeError,
        ):  # Each explicit tag, such as !!float, fails its own way.
            raise _problem("a value does not fit its !! tag", node) from None

    def compose_node(self, parent: Any, index: Any) -> Any:
        """An alias counts as all that it stands for, since a few lines of them can stand for gigabytes."""
        event, before = self.peek_event(), self._values
        if self._depth >= _DEEPEST:
            raise _problem(f"it is nested deeper than the limit of {_DEEPEST}", event)
        self._depth += 1
        node: Any = super().compose_node(parent, index)
        self._depth -= 1
        if not isinstance(event, yaml.AliasEvent):
            self._values += 1
            self._sizes[node] = self._values - before
        elif node in self._sizes:
            self._values += self._sizes[node]
        else:
            raise _problem(f"*{event.anchor} contains itself", event)
        if self._values > MAX_VALUES:
            raise _problem(f"it holds more than the limit of {MAX_VALUES} values", event)
        return node

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict:
        """PyYAML keeps the last of two equal keys, which would silently lose the first."""
        seen = set()
        for key, _ in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise _problem("a key is not a single word or name", key)
            if (name := key.value.strip().lower()) in seen:
                raise _problem(f"'{key.value}' is given twice", key)
            seen.add(name)
        return super().construct_mapping(node, deep)


def _problem(problem: str, place: Any) -> yaml.YAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=place.start_mark)
