"""The content of the root, read batch by batch into layouts and the raw values of each field."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, chain, compress, repeat
from operator import add, attrgetter

from sitemaplint.model.findings import NO_ENTRY, Span
from sitemaplint.model.kind import Kind
from sitemaplint.model.limits import (
    MAX_DISTINCT_TAGS,
    MAX_UNREADABLE_ENTRIES,
    MAX_VALUES,
    LimitExceeded,
)
from sitemaplint.read.faults import XML_SYNTAX, Fault
from sitemaplint.read.grammar.structure import Structure, read_atom, read_rss
from sitemaplint.read.reading import Reading
from sitemaplint.read.sitemap import ENTRY_TAGS
from sitemaplint.read.xml.even import stencil_for
from sitemaplint.read.xml.layout import Catalogue, Layout
from sitemaplint.read.xml.markup import SLOT, TreeBuilder
from sitemaplint.read.xml.skeleton import Skeleton
from sitemaplint.read.xml.syntax import Malformed, is_only_comments


class Layouts(dict[str, Layout]):
    """The layout of each piece of markup before an `entry_end`, parsed once. Ask in file order."""

    def __init__(self, kind: Kind, root_tag: str, entry_end: str, *, skip_broken: bool) -> None:
        self._kind, self._root_tag, self._entry_end = kind, root_tag, entry_end
        self._skip_broken, self._unreadable = skip_broken, 0
        self.catalogue = Catalogue()
        self.distinct: list[Layout] = []
        self._builder = TreeBuilder(root_tag)
        self.namespaces = set(self._builder.uris)
        self.root = Layout(root_tag, self.catalogue)
        root = self._builder.root
        self._structure = Structure(kind, root, self.root) if kind in ENTRY_TAGS else None

    def __missing__(self, piece: str) -> Layout:
        layout = self._layout(piece + self._entry_end)
        # What may stand before the first entry may not stand later, and a fault that is reported
        # once must not return with its layout.
        if len(self.distinct) > 1 and not any(fault.once for fault in layout.faults):
            self[piece] = layout
        return layout

    def last(self, piece: str, attribute_values: list[str]) -> Layout:
        """The piece that ends the root. For a feed it is the only one."""
        layout = self._layout(piece, final=True)
        if self._kind is Kind.RSS and layout.readable:
            read_rss(self._builder.root, layout)
        elif self._kind is Kind.ATOM and layout.readable:
            read_atom(self._builder.root, layout, attribute_values)
        return layout

    def _layout(self, piece: str, *, final: bool = False) -> Layout:
        builder, root = self._builder, self._builder.root
        root.children, root.slots = [], []
        layout = Layout(piece, self.catalogue)
        try:
            builder.feed(piece, final=final)
            if not final and len(builder.open) != 2:
                raise Malformed("an element is not closed")
            if builder.attribute_slots != len(layout.attribute_fields):
                raise Malformed("an attribute is not written plainly")
        except Malformed as error:
            if not self._skip_broken:
                raise
            self._skip(layout, str(error))
        if self._structure and layout.readable:
            self._structure.read(layout, root, is_first=not self.distinct)
        self.distinct.append(layout)
        return layout

    def _skip(self, layout: Layout, reason: str) -> None:
        self._unreadable += 1
        if self._unreadable > MAX_UNREADABLE_ENTRIES:
            raise LimitExceeded(f"more than {MAX_UNREADABLE_ENTRIES:,} entries are not well-formed")
        self._builder = TreeBuilder(self._root_tag)
        layout.readable = False
        start = max(layout.markup.find("<"), 0)
        message = f"entry is not well-formed XML ({reason}), so it was not checked"
        layout.report(Fault(XML_SYNTAX, message), (start, layout.markup.find(">", start) + 1))


class Batch:
    """A run of whole entries. Its span starts at the ">" of the tag before them."""

    def __init__(self, text: str, span: Span, layouts: list[Layout], first_entry: int) -> None:
        self._text, (self._start, self._end) = text, span
        self.layouts, self._first_entry = layouts, first_entry

    def _skeleton(self) -> Skeleton:
        """Cuts the skeleton again, since keeping it would take more memory than the text."""
        return Skeleton(self._text[self._start : self._end])

    def _codes(self, slots: str) -> bytes:
        return b"".join(map(attrgetter(slots), self.layouts))

    def values(self, skeleton: Skeleton, field_count: int) -> Iterator[tuple[int, list[str]]]:
        """The code of each field that it has, and that field's values."""
        by_code: list[list[str]] = [[] for _ in range(field_count)]
        for cut, slots in (
            (skeleton.texts, "text_fields"),
            (skeleton.attributes, "attribute_fields"),
        ):
            codes = self._codes(slots) if cut.values else b""
            for code, value in zip(codes, cut.values, strict=False):
                by_code[code].append(value)
        return ((code, values) for code, values in enumerate(by_code) if values)

    def starts(self, code: int, *, is_attribute: bool) -> Iterator[int]:
        """Where each value of a field starts in the text."""
        codes = self._codes("attribute_fields" if is_attribute else "text_fields")
        if code not in codes:
            return iter(())
        skeleton = self._skeleton()
        starts = skeleton.attribute_starts() if is_attribute else skeleton.texts.starts()
        return map(add, compress(starts, map(code.__eq__, codes)), repeat(self._start))

    def entry_counts(self) -> Iterator[int]:
        return map(len, map(attrgetter("entries"), self.layouts))

    def numbered(self) -> Iterator[tuple[Layout, int]]:
        """Each layout, with the number of its first entry."""
        firsts = accumulate(self.entry_counts(), initial=self._first_entry)
        return zip(self.layouts, firsts, strict=False)

    def edges(self, spans_of: Callable[[Layout], list[Span]]) -> Iterator[int]:
        """Where each layout's spans start and end in the text."""
        starts = accumulate((len(layout.markup) for layout in self.layouts), initial=1)
        placed = zip(self.layouts, starts, strict=False)
        edges = [start + at for layout, start in placed for span in spans_of(layout) for at in span]
        return map(add, self._skeleton().in_text(edges), repeat(self._start))


BATCH = 2**17  # characters; what is made from so few stays in the processor's cache


class Body:
    """The content of the root. With no `entry_end`, it is read as one piece."""

    def __init__(
        self, reading: Reading, root_tag: str, entry_end: str, *, skip_broken: bool = False
    ) -> None:
        # The reading is not kept: its columns lead back here, and a cycle would not be freed.
        self._text, self._unmend, self._entry_end = reading.mended, reading.unmend, entry_end
        self._root_start = reading.sitemap.root_start
        self.layouts = Layouts(reading.sitemap.kind, root_tag, entry_end, skip_broken=skip_broken)
        self.raw: defaultdict[int, list[str]] = defaultdict(list)
        """The values as the file spells them, by the code of their field."""
        self.entry_count = 0
        self._batches: list[Batch] = []
        self._tags, self._are_tags_counted = 0, False
        self._read(self._root_start + len(root_tag) - 1)

    def _read(self, start: int) -> None:
        text, stencil, is_last = self._text, None, False
        while not is_last:
            end = self._end_after(start + BATCH)
            if stencil and end and (cut := stencil.cut(text[start + 1 : end])):
                times, values = cut
                batch = Batch(text, (start, end), [stencil.layout] * times, self.entry_count)
                self._add(batch, values.items())
            else:
                skeleton, end = self._skeleton(start)
                is_last = not end
                layouts = self._layouts_of(skeleton, is_last)
                batch = Batch(text, (start, end or len(text)), layouts, self.entry_count)
                self._add(batch, batch.values(skeleton, len(self.layouts.catalogue.fields)))
                stencil = None if is_last or skeleton.has_asides else stencil_for(layouts)
            start = end - 1

    def _end_after(self, offset: int) -> int:
        """The end of the next entry, or 0."""
        found = self._text.find(self._entry_end, offset) if self._entry_end else -1
        return found + len(self._entry_end) if found >= 0 else 0

    def _skeleton(self, start: int) -> tuple[Skeleton, int]:
        """The next batch's skeleton, and the batch's end, which is 0 for the last."""
        size = BATCH
        while True:
            end = self._end_after(start + size)
            skeleton = Skeleton(self._text[start : end or None])
            if not end or skeleton.markup.endswith(self._entry_end):
                return skeleton, end
            size = 2 * (end - start)  # that end tag stood in a comment or in CDATA

    def _pieces(self, skeleton: Skeleton) -> list[str]:
        markup = skeleton.markup[1:]
        # The same pieces as `split` gives, in two thirds of the time.
        return markup.rsplit(self._entry_end) if self._entry_end else [markup]

    def _layouts_of(self, skeleton: Skeleton, is_last: bool) -> list[Layout]:
        *pieces, rest = self._pieces(skeleton)
        self._limit_tags({*pieces, rest}.difference(self.layouts))
        layouts = list(map(self.layouts.__getitem__, pieces))
        if is_last:
            if f">{rest}".endswith(f">{SLOT}"):
                if not is_only_comments(skeleton.texts.values[-1]):
                    raise Malformed("text after the root")
                rest = rest[:-1]
            layouts.append(self.layouts.last(rest, skeleton.attributes.values))
        return layouts

    def _limit_tags(self, new_pieces: set[str]) -> None:
        """Parsing is slow, so a file on its way to the limit is first counted to its end."""
        self._tags += sum(piece.count("<") for piece in new_pieces)
        if self._tags > MAX_DISTINCT_TAGS // 20 and not self._are_tags_counted:
            self._are_tags_counted = True
            pieces = set(self._pieces(Skeleton(self._text[self._root_start :])))
            if sum(piece.count("<") for piece in pieces) > MAX_DISTINCT_TAGS:
                raise LimitExceeded(
                    f"file has more than {MAX_DISTINCT_TAGS:,} tags in unlike entries"
                )

    def _add(self, batch: Batch, fields: Iterable[tuple[int, list[str]]]) -> None:
        self._batches.append(batch)
        self.entry_count += sum(batch.entry_counts())
        for code, values in fields:
            if len(set(values[:32])) <= 16:  # equal values, such as priorities, share one string
                values = list(map(dict[str, str]().setdefault, values, values))
            self.raw[code] += values
        if sum(map(len, self.raw.values())) > MAX_VALUES:
            raise LimitExceeded(f"file has more than {MAX_VALUES:,} values")

    def starts(self, code: int) -> Iterator[int]:
        """For each value of the field, where it starts in the text."""
        is_attribute = self.layouts.catalogue.fields[code].is_attribute
        for batch in self._batches:
            yield from batch.starts(code, is_attribute=is_attribute)

    def entries(self, field: str) -> Iterator[int]:
        """For each value of the field, the number of its entry."""
        within = {
            layout: layout.entries_by_field.get(field, []) for layout in self.layouts.distinct
        }
        if all(found == list(range(len(layout.entries))) for layout, found in within.items()):
            return iter(range(self.entry_count))
        return (
            first + offset
            for batch in self._batches
            for layout, first in batch.numbered()
            for offset in within[layout]
        )

    def _in_file(self, offsets: Iterator[int]) -> list[Span]:
        """The starts and ends of spans in the text, as spans in the user's file."""
        moved = map(self._unmend.original, offsets) if self._unmend else offsets
        return list(zip(moved, moved, strict=True))  # each pair takes two from the one iterator

    def entry_spans(self) -> list[Span]:
        edges = (batch.edges(attrgetter("entries")) for batch in self._batches)
        return self._in_file(chain.from_iterable(edges))

    def faults(self) -> Iterator[Fault]:
        """The faults of the root's tag, and those of each layout wherever it is used."""
        for fault in self.layouts.root.faults:
            [span] = self._in_file(self._root_start + at for at in fault.span or ())
            yield fault._replace(span=span, entry=NO_ENTRY)
        faulty = {layout for layout in self.layouts.distinct if layout.faults}
        for batch in self._batches:
            if not faulty or faulty.isdisjoint(batch.layouts):
                continue
            edges = batch.edges(lambda layout: [it.span for it in layout.faults if it.span])
            spans = iter(self._in_file(edges))
            for layout, first in batch.numbered():
                for fault in layout.faults:
                    entry = NO_ENTRY if fault.entry is None else first + fault.entry
                    yield fault._replace(span=next(spans), entry=entry)
