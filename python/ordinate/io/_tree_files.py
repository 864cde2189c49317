"""Reads a tree in Newick's format."""

import io
import re
from typing import Any

from skbio import TreeNode

from .._errors import FileError, InputError
from .._input.tree import Tree
from ._source import decoding, opened
from ._text import as_utf8


def read_tree_file(path: Any) -> Tree:
    with opened(path, "a tree") as source:
        if source.kind != "text":
            raise FileError("it does not hold a tree in Newick's format")
        text = str(as_utf8(source), "utf-8")
        if (count := len(re.findall(r";\s*$", text, re.MULTILINE))) > 1:
            raise FileError(f"it holds {count:,} trees: keep the one that is meant")
        with decoding("a tree in Newick's format", source.most_bytes):
            # Its check of the format would parse the start twice, and only warn.
            options = {"format": "newick", "convert_underscores": False, "verify": False}
            root = TreeNode.read(io.StringIO(text, newline=None), **options)
        try:
            return Tree._from_node(root)
        except InputError as error:
            raise FileError(error.problem) from None
