"""Turns tree-sitter's tree into our nodes. Only known node types pass, and no text is skipped."""

import re
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec

import tree_sitter
from tree_sitter import Node as Tree

from ai_cli.core.effects import Span
from ai_cli.safety.syntax.nodes import (
    ARITHMETIC,
    Compound,
    Malformed,
    Node,
    Parameter,
    Redirect,
    Simple,
    Text,
    Unreadable,
    Word,
)
from ai_cli.safety.syntax.words import Scanner

MAX_DEPTH = 24
TOO_DEEP = "is nested too deeply to read"

_SIMPLE = frozenset(
    {
        "command",
        "declaration_command",
        "unset_command",
        "variable_assignment",
        "variable_assignments",
        "test_command",
        "file_redirect",
    }
)


@cache
def _language() -> tree_sitter.Language:
    # The package's `__init__` imports importlib.resources for its highlighting queries, which
    # costs more than all the rest of a verdict. The grammar itself is one extension module.
    package = find_spec("tree_sitter_bash")
    assert package
    spec = PathFinder.find_spec("tree_sitter_bash._binding", package.submodule_search_locations)
    assert spec
    assert spec.loader
    binding = module_from_spec(spec)
    spec.loader.exec_module(binding)
    return tree_sitter.Language(binding.language())


def _tree(text: str) -> Tree:
    # One byte a character keeps the offsets equal. The newline ends a final `\` or here-document.
    return tree_sitter.Parser(_language()).parse(f"{text}\n".encode("ascii", "replace")).root_node


def parse(text: str, offset: int = 0, depth: int = 0) -> Node:
    """Raises `Malformed`. A part that we don't follow becomes an unreadable node."""
    root = _tree(text)
    if root.has_error:
        raise Malformed
    if _has_words(text[: root.start_byte] + text[root.end_byte :]):
        raise Unreadable
    return _Converter(text, offset, root, depth).body(root, "list")


def _has_words(gap: str) -> bool:
    return bool(gap.replace("\\\n", "").strip(" \t\n"))


class _Converter:
    def __init__(self, text: str, offset: int, root: Tree, depth: int) -> None:
        self._text = text
        self._offset = offset
        self._root = root
        self._depth = depth
        self._scanner = Scanner(text, offset, self._substitution_at, self._parse)

    def body(self, tree: Tree, form: str) -> Node:
        return Compound(form, self._statements(self._children(tree)), self._span(tree))

    def _parse(self, text: str, offset: int) -> Node:
        return parse(text, offset, self._depth)

    def _span(self, tree: Tree) -> Span:
        return Span(tree.start_byte + self._offset, self._end(tree) + self._offset)

    def _end(self, tree: Tree) -> int:
        return min(tree.end_byte, len(self._text))

    def _children(self, tree: Tree) -> list[Tree]:
        """The children, once it is certain that they account for all of the text."""
        children, at = tree.children, tree.start_byte
        for child in children:
            start = child.start_byte
            if _has_words(self._text[at:start]):
                raise Unreadable
            if child.type == "comment" and start:
                before = self._text[:start].replace("\\\n", "")
                if before[-1:] not in " \t\n;&|(" or before[-2:-1] == "\\":
                    raise Unreadable
            at = child.end_byte
        if _has_words(self._text[at : tree.end_byte]):
            raise Unreadable
        return [child for child in children if child.type != "comment"]

    def _statements(self, trees: list[Tree]) -> tuple[Node, ...]:
        nodes: list[Node] = []
        previous = None
        for tree in trees:
            if tree.type == "&" and nodes:
                nodes[-1] = Compound("subshell", (nodes[-1],), nodes[-1].span)
            elif tree.is_named:
                if previous and previous.is_named and not self._separated(previous, tree):
                    raise Unreadable
                nodes.append(self._statement(tree))
            previous = tree
        return tuple(nodes)

    def _separated(self, first: Tree, second: Tree) -> bool:
        gap = self._text[first.end_byte : second.start_byte].replace("\\\n", "")
        return "\n" in gap or second.type in ("elif_clause", "else_clause", "do_group")

    def _statement(self, tree: Tree, until: int = 0) -> Node:
        """`until` is the end of redirections that follow, which belong to the last command."""
        if self._depth >= MAX_DEPTH:
            raise Unreadable(TOO_DEEP)
        self._depth += 1
        try:
            return self._convert(tree, until)
        except Unreadable as problem:
            return Compound("unreadable", (), self._span(tree), str(problem))
        finally:
            self._depth -= 1

    def _convert(self, tree: Tree, until: int) -> Node:
        kind, end = tree.type, max(until, self._end(tree))
        if kind in _SIMPLE and not self._text.startswith("[[", tree.start_byte):
            return self._simple(tree.start_byte, end)
        if kind == "redirected_statement":
            return self._redirected(tree, end)
        if kind in ("list", "pipeline"):
            return self._joined(tree, until)
        if kind == "negated_command":
            # Negation swaps `&&` and `||`, so nothing can be taken as having succeeded.
            inner = self._statement(self._children(tree)[-1], until)
            return Compound("branch", (inner,), inner.span)
        node = self._compound(tree)
        if end == self._end(tree):
            return node
        words, _, redirects = self._scanner.command(tree.end_byte, end)
        if words:
            raise Unreadable
        return Compound("redirected", (node,), node.span, redirects=tuple(redirects))

    def _simple(self, start: int, end: int) -> Simple:
        words, sources, redirects = self._scanner.command(start, end)
        span = Span(start + self._offset, end + self._offset)
        return Simple(tuple(words), tuple(redirects), span, tuple(sources))

    def _joined(self, tree: Tree, until: int) -> Node:
        trees = self._children(tree)
        while trees[0].type == tree.type:
            trees[:1] = self._children(trees[0])
        node = self._statement(trees[0])
        for operator, right in zip(trees[1::2], trees[2::2], strict=True):
            node = _join(node, operator.type, self._statement(right, until * (right == trees[-1])))
        return node

    def _redirected(self, tree: Tree, end: int) -> Node:
        children = self._children(tree)
        body = tree.child_by_field_name("body")
        documents = [child for child in children if child.type == "heredoc_redirect"]
        if not documents:
            return self._statement(body, end) if body else self._simple(tree.start_byte, end)
        if not body or documents != children[-1:] or end != self._end(tree):
            raise Unreadable
        # The rest of the first line hangs under the here-document, before its body.
        line = [
            child
            for child in documents[0].children
            if child.type not in ("heredoc_body", "heredoc_end", "comment")
        ]
        cut = next((i for i, c in enumerate(line) if c.type in ("pipeline", "&&", "||")), len(line))
        document = self._document(line[1], line[-1].end_byte, end)
        node = _attach(self._statement(body, line[cut - 1].end_byte), document)
        if cut == len(line):
            return node
        operator, *rest = self._children(line[cut]) if line[cut].is_named else line[cut:]
        return _join(node, operator.type, Compound("list", self._statements(rest), node.span))

    def _document(self, opener: Tree, line_end: int, end: int) -> Word:
        written = self._text[opener.start_byte : opener.end_byte]
        delimiter = re.fullmatch(r"""\\?([\w-]+)|'([\w -]+)'|"([\w -]+)\"""", written, re.A)
        start = self._text.find("\n", line_end) + 1
        if not delimiter or not start or _has_words(self._text[line_end:start]):
            raise Unreadable
        tabs = r"\t*" if self._text[: opener.start_byte].rstrip().endswith("-") else ""
        closer = re.compile(f"^{tabs}{delimiter[delimiter.lastindex or 0]}$", re.M)
        close = closer.search(self._text, start)
        if not close or close.end() != end:
            raise Unreadable
        body = self._text[start : close.start()]
        if written[0] in "\\'\"":
            return (Text(body, True),)
        if re.search(r"\S\\\n|^\\\n", body, re.M):  # Joined lines could spell the delimiter.
            raise Unreadable
        return self._scanner.document(start, close.start())

    def _compound(self, tree: Tree) -> Node:
        kind, span = tree.type, self._span(tree)
        if kind == "test_command":
            words = self._scanner.loose_words(tree.start_byte + 2, tree.end_byte - 2, "\n&|<>()")
            if (Text("]]", False),) in words:
                raise Unreadable
            return Compound("words", (), span, words=tuple(words))
        if kind == "compound_statement" and tree.children[0].type == "((":
            return self._arithmetic(tree.start_byte + 2, tree.end_byte - 2, span)
        if kind in ("compound_statement", "do_group"):
            return self.body(tree, "list")
        if kind == "subshell":
            return self.body(tree, "subshell")
        if kind == "while_statement":
            return self.body(tree, "loop")
        if kind in ("if_statement", "elif_clause", "else_clause"):
            return self._if(tree)
        if kind in ("for_statement", "c_style_for_statement"):
            return self._for(tree)
        if kind in ("case_statement", "case_item"):
            return self._case(tree)
        if kind == "function_definition":
            name, body = tree.child_by_field_name("name"), tree.child_by_field_name("body")
            if name and body:
                title = self._text[name.start_byte : name.end_byte]
                return Compound("function", (self._statement(body, self._end(tree)),), span, title)
        raise Unreadable

    def _arithmetic(self, start: int, end: int, span: Span) -> Node:
        word = (Parameter("", True, ARITHMETIC, self._scanner.document(start, end)),)
        return Compound("words", (), span, words=(word,))

    def _if(self, tree: Tree) -> Node:
        children, span = self._children(tree), self._span(tree)
        types = [child.type for child in children]
        then = types.index("then") if "then" in types else 0
        others = [child for child in children if child.type in ("elif_clause", "else_clause")]
        taken = self._statements([child for child in children[then:] if child not in others])
        parts = (
            *self._statements(children[:then]),
            Compound("branch", taken, span),
            *(self._statement(other) for other in others),
        )
        return Compound("list" if types[0] == "if" else "branch", parts, span)

    def _for(self, tree: Tree) -> Node:
        children, span = tree.children, self._span(tree)
        types = [child.type for child in children]
        body = self._statement(children[-1])
        if "))" in types:
            close = children[types.index("))")].start_byte
            head = self._arithmetic(children[1].end_byte, close, span)
            return Compound("list", (head, Compound("loop", (body,), span)), span)
        if types[:2] != ["for", "variable_name"]:
            raise Unreadable
        name = self._text[children[1].start_byte : children[1].end_byte]
        if "in" not in types:
            return Compound("for", (body,), span, name, ((Parameter("@", True),),))
        listed = self._text[children[2].end_byte : children[-1].start_byte].rstrip(" \t\n")
        end = children[2].end_byte + len(listed) - (";" in types)
        words = self._scanner.loose_words(children[2].end_byte, end, "")
        return Compound("for", (body,), span, name, tuple(words))

    def _case(self, tree: Tree) -> Node:
        children, span = self._children(tree), self._span(tree)
        whole = tree.type == "case_statement"
        cut = [child.type for child in children].index("in" if whole else ")")
        start = children[0].end_byte if whole else tree.start_byte
        words = self._scanner.loose_words(start, children[cut].start_byte, "\n(|")
        head = Compound("words", (), span, words=tuple(words))
        rest = children[cut + 1 :]
        parts = (
            [self._statement(c) for c in rest if c.is_named] if whole else self._statements(rest)
        )
        return Compound("list" if whole else "branch", (head, *parts), span)

    def _substitution_at(self, start: int) -> tuple[Node, int]:
        """The commands of the `$(`, `<(` or `>(` at `start`, and where it ends."""
        if tree := _substitution(self._root, start):
            return self.body(tree, "list"), tree.end_byte
        # The grammar overlooks some, as in an indented line of a here-document.
        rest = ": " + self._text[start:].partition("\n")[0]
        root = _tree(rest)
        if tree := _substitution(root, 2):
            inner = _Converter(rest, self._offset + start - 2, root, self._depth)
            return inner.body(tree, "list"), start + tree.end_byte - 2
        raise Unreadable


def _substitution(root: Tree, start: int) -> Tree | None:
    opener = root.descendant_for_byte_range(start + 1, start + 2)
    tree = opener.parent if opener and opener.type in ("$(", "<(", ">(") else None
    if tree and tree.type.endswith("_substitution") and not tree.has_error:
        return tree
    return None


def _join(left: Node, operator: str, right: Node) -> Node:
    form = "pipeline" if operator in ("|", "|&") else "chain"
    span = Span(left.span.start, max(left.span.end, right.span.end))
    if not isinstance(left, Compound) or left.form not in (form, "chain"):
        return Compound(form, (left, right), span, operators=(operator,))
    if left.form == form:
        return Compound(form, (*left.parts, right), span, operators=(*left.operators, operator))
    # A pipe binds more tightly than the `&&` before it.
    last = _join(left.parts[-1], operator, right)
    return left._replace(parts=(*left.parts[:-1], last), span=span)


def _attach(node: Node, document: Word) -> Node:
    """Gives the last command's `<<` its body."""
    if isinstance(node, Compound) and node.form != "redirected":
        if not node.parts:
            raise Unreadable
        return node._replace(parts=(*node.parts[:-1], _attach(node.parts[-1], document)))
    redirects = tuple(
        Redirect("<<", document, each.span) if each.operator in ("<<", "<<-") else each
        for each in node.redirects
    )
    return node._replace(redirects=redirects)
