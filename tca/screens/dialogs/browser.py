"""The Open dialog: a searchable list beside one running preview, or a grid of thumbnails."""

import os
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.timer import Timer

from tca.screens.context import Context
from tca.screens.dialogs.details import Details
from tca.screens.dialogs.opening import Loaded, load, show_or_ask
from tca.screens.dialogs.previews import Previews
from tca.screens.panels.panel import Panel
from tca.screens.theme import CHOSEN, DIM, KEY, PLAIN
from tca.screens.widgets.entry import Entry
from tca.screens.widgets.rows import MOVES, Item, Row, Rows, heading
from tca.screens.widgets.text import Bar, spread, styled
from tca.user.files import typed_path
from tca.user.finding import RULES, Found
from tca.user.listing import Listing, is_folder, own_sections

PAGE = 9
GRID_MOVES = {"left": -1, "right": 1, "up": -3, "down": 3, "pageup": -PAGE, "pagedown": PAGE}
PREVIEW_DELAY, RELIST_SECONDS = 0.06, 0.4
ROOMY = 120
LEAVING = ("escape", "ctrl+c", "ctrl+q", "ctrl+z")


class FileItem(Item):
    def text(self, chosen: bool, width: int) -> Text:
        """A long folder is cut to its last part, and never at the cost of the name."""
        name, room = styled((f" {self.label} ", CHOSEN if chosen else PLAIN)), width - len(self.label) - 3
        note = self.note if len(self.note) <= room else self.note.rpartition("/")[2]
        note = note if len(note) <= room else f"{note[: room - 1]}…" if room > 6 else ""
        return spread(name, styled((note, DIM)), width)


class Browser(Panel):
    DEFAULT_CSS = """
    Browser > Bar { margin-bottom: 0; }
    Browser > Entry { margin-bottom: 1; }
    Browser.grid { dock: top; height: 2; margin: 0; }
    Browser.grid > Entry { margin-bottom: 0; }
    Browser.grid > Rows, Browser.grid > Details { display: none; }
    """
    KEYS = (("type", "to search"), ("↑↓", "choose"), ("enter", "open"), ("tab", "list or grid"), ("esc", "cancel"))
    shows_all = may_use_dots = True

    def __init__(self, lab: Context, listing: Listing) -> None:
        super().__init__(lab, "Open")
        self._place, self._listing, self._typed_folder = lab.browsing, listing, (Path(os.devnull), False, listing)
        self._heading, self._entry = Bar(), Entry("search names, comments and rules")
        self._rows, self._details = Rows(on_pick=self._choose, on_move=self._highlighted), Details(lab)
        self._previews = Previews(lab, self._show)
        self._found: dict[int, Found] = {}
        """By the place of its row."""
        self._items: dict[Found, FileItem] = {}
        self._has_moved = False
        self._timer: Timer | None = None
        self._waiting: list[Callable[[], object]] | None = None
        """What was typed while the chosen file was loading."""
        self._is_open = True
        self._place.listing, self._place.folder = (
            None if listing.folder else listing,
            listing.folder or self._place.folder,
        )
        self._arrange()
        self._list(self._place.chosen)

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._entry, self._rows, self._details)

    def on_mount(self) -> None:
        self._highlighted()
        if not self._listing.is_explored:
            timer = self.set_interval(RELIST_SECONDS, self._relist)
            self.lab.in_background(self._listing.explore, lambda _: self._relist(), always=timer.stop)

    def _arrange(self) -> None:
        self.WIDTH = 0 if self._place.is_grid else 38 if self.lab.app.size.width < ROOMY else 52
        self.styles.width = self.WIDTH or "100%"
        self.set_class(self._place.is_grid, "grid")

    @property
    def _chosen(self) -> Found | None:
        return self._found.get(self._rows.place)

    def _searched(self) -> tuple[Listing, str]:
        """Text that begins with the path of a folder, or with a dot, looks there."""
        head, slash, name = self._entry.text.rpartition("/")
        folder, hidden = self._place.folder / typed_path(head + slash), name.startswith(".") and name != ".."
        if not ((slash or (hidden and self._listing.folder)) and os.path.isdir(folder)):  # noqa: PTH112  This never raises.
            return self._listing, self._entry.text
        if self._typed_folder[:2] != (folder, hidden):
            self._typed_folder = folder, hidden, Listing.of_folder(folder, hidden=hidden)
        return self._typed_folder[2], name

    def _list(self, keep: Found | None = None) -> None:
        listing, query = self._searched()
        rows: list[Row] = []
        self._found = {}
        for title, section in listing.sections(query):
            rows += [heading(title[:30], max(36, self.WIDTH - 2))] if title else []
            for found in section:
                if found not in self._items:
                    note = str(found.entry) if found.opener else found.note
                    self._items[found] = FileItem(found.name, "", self._choose, note)
                self._found[len(rows)] = found
                rows.append(self._items[found])
        same = (place for place, found in self._found.items() if found == keep) if keep else iter(())
        files = (place for place, found in self._found.items() if query or not is_folder(found))
        self._rows.show(rows, next(chain(same, files), 0))
        if self._chosen != keep or not self._rows.is_mounted:
            self._rows.centre()

    def _relist(self) -> None:
        """More has been found. A choice that the user made stays."""
        if self._is_open and self._waiting is None:
            before = self._chosen
            self._list(before if self._has_moved else None if self._entry.text else self._place.chosen)
            self._highlighted(is_by_user=False) if self._chosen != before else self._show_heading()

    def _highlighted(self, is_by_user: bool = True) -> None:
        self._has_moved |= is_by_user and self._timer is not None
        self._show_heading()
        if self._timer:
            self._timer.stop()
        self._timer = self.lab.board.set_timer(PREVIEW_DELAY, self._want)

    def _page(self) -> tuple[list[Found], int]:
        """The files to show, and the place of the chosen one among them."""
        if not self._place.is_grid or not self._chosen:
            return [self._chosen] if self._chosen else [], 0
        page, focus = divmod(list(self._found).index(self._rows.place), PAGE)
        return list(self._found.values())[page * PAGE : (page + 1) * PAGE], focus

    def _want(self) -> None:
        if self._is_open:
            self._previews.want(self._page()[0])
            self.lab.perform(self._show)

    def _show(self) -> None:
        files, focus = self._page()
        preview = self._previews.ready.get(self._chosen) if self._chosen else None
        if not self._is_open or (files and not preview and not self._place.is_grid):
            return  # The last preview stays until the next is ready.
        self.hides_status = not (preview and preview.loaded)
        self._previews.show(files, PAGE if self._place.is_grid else 1, focus)
        if preview and not self._place.is_grid:
            self._details.describe(preview)
        else:
            self._details.say("" if files else "Nothing matches." if self._listing.is_explored else "Still looking…")

    def _show_heading(self) -> None:
        width = (self.WIDTH or self.lab.app.size.width) - 2
        number = list(self._found).index(self._rows.place) + 1 if self._chosen else 0
        count = f"{number:,}/{len(self._found):,}{'' if self._listing.is_explored else '…'}"
        title, room = self._searched()[0].title, max(2, width - len(count) - 7)
        title = title if len(title) <= room else f"…{title[1 - room :]}"
        self._heading.show(spread(styled(("Open ", KEY), (title, PLAIN)), styled((count, DIM)), width))

    def take_key(self, event: events.Key) -> bool:
        before, moves = self._entry.text, GRID_MOVES if self._place.is_grid else MOVES
        if event.key in LEAVING:
            return False
        if self._waiting is not None:
            self._waiting.append(partial(self.lab.press, event))
        elif event.key == "enter":
            self._choose()
        elif event.key == "tab":
            self._place.is_grid = not self._place.is_grid
            self._arrange()
            self._want()
            self._show_heading()
        elif event.key in moves and not (before and event.key in ("home", "end")):
            self._rows.move(moves[event.key] * (10**6 if event.key in ("home", "end") else 1))
            if self._place.is_grid:
                self._want()
        elif self._entry.take_key(event) and self._entry.text != before:
            self._search()
        return True

    def take_paste(self, text: str) -> bool:
        self._entry.insert(" ".join(text.split()))
        self._search()
        return True

    def take_pointer(self, event: events.MouseEvent, x: int, y: int) -> bool:
        """A click on a thumbnail chooses it, and a second opens it."""
        if not self._place.is_grid:
            return False
        if isinstance(event, events.MouseDown):
            by = self.lab.experiment.focus - self._page()[1]
            self._rows.move(by) if by else self._choose()
        return True

    def _search(self) -> None:
        self._list()
        self._highlighted()
        self._has_moved = False

    def _choose(self) -> None:
        lab, found = self.lab, self._chosen
        if not found or self._waiting is not None:
            return
        if is_folder(found):
            lab.open(partial(browser, folder=Path(found.path)))
            return
        self._waiting, preview = [], self._previews.ready.get(found)
        if preview and preview.loaded:
            lab.perform(partial(self._open, found, preview.loaded))
        else:
            self._details.say("Opening…")
            work = partial(load, found, self._place.choices, lab.board.world_size)
            lab.in_background(work, partial(self._open, found), always=self._stop_waiting)

    def _stop_waiting(self) -> None:
        """If the file has failed to load, the browser stays open, and what was typed for that file is dropped."""
        self.call_later(setattr, self, "_waiting", None)

    def _open(self, found: Found, loaded: Loaded) -> None:
        if self._is_open:
            self._place.order = [
                each for each in self._found.values() if not is_folder(each) and not each.ends_in(RULES)
            ]
            self.lab.open(None)
            show_or_list(self.lab, loaded, found.name)
            self.lab.follow()
            for act in self._waiting or ():
                act()

    def dismiss(self) -> None:
        self._is_open, self._listing.is_abandoned = False, True
        self._place.chosen = self._chosen or self._place.chosen
        self._details.say("")
        self._previews.want(())
        self._previews.take_back()


def browser(lab: Context, folder: Path | None = None) -> Panel:
    """Where it last was, unless a folder is given."""
    if lab.browsing.listing and not folder:
        return Browser(lab, lab.browsing.listing.again())
    return Browser(lab, Listing.of_folder(folder or lab.browsing.folder, own_sections(lab.profile.path)))


def show_or_list(lab: Context, loaded: Loaded, title: str) -> None:
    """A zip or a catalogue opens as a list of its own."""
    if loaded.document.entries:
        lab.open(partial(Browser, listing=Listing.of_entries(loaded.document, title)))
    else:
        show_or_ask(lab, loaded)
