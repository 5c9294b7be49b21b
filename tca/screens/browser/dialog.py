"""The Open dialog: a searchable list beside one running preview, or a grid of thumbnails."""

from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.timer import Timer

from tca.errors import printable
from tca.files.discovery import Found
from tca.files.file_list import FileList, own_sections
from tca.screens.browser.details import Details
from tca.screens.browser.previews import Previews
from tca.screens.context import Context
from tca.screens.dialogs.file.loader import Loaded, load, patterns_among, show_or_ask
from tca.screens.keymap import FAR, Action, Keymap
from tca.screens.panels.panel import Panel
from tca.screens.theme import CHOSEN, DIM, KEY, PLAIN
from tca.screens.widgets.entry import TextBox
from tca.screens.widgets.rows import Item, Row, Rows, heading
from tca.screens.widgets.text import Bar, spread, styled

PAGE = 9
PREVIEW_DELAY, RELIST_SECONDS = 0.06, 0.4
WIDE = 52


class FileItem(Item):
    def text(self, chosen: bool, width: int) -> Text:
        """A long folder is cut to its last part, and never at the cost of the name."""
        name = styled((f" {self.label} ", CHOSEN if chosen else PLAIN))
        room = width - len(self.label) - 3
        note = self.note if len(self.note) <= room else self.note.rpartition("/")[2]
        note = note if len(note) <= room else f"{note[: room - 1]}…" if room > 6 else ""
        return spread(name, styled((note, DIM)), width)


class Browser(Panel):
    DEFAULT_CSS = """
    Browser > Bar { margin-bottom: 0; }
    Browser > TextBox { margin-bottom: 1; }
    Browser.grid { dock: top; height: 2; margin: 0; }
    Browser.grid > TextBox { margin-bottom: 0; }
    Browser.grid > Rows, Browser.grid > Details { display: none; }
    """
    shows_all = shows_faults = may_use_dots = True

    def __init__(self, lab: Context, listing: FileList) -> None:
        super().__init__(lab, "Open")
        self._browser_state = lab.browser_state
        self._listing = listing
        self._heading = Bar()
        self._entry = TextBox("search names, comments and rules")
        self._rows = Rows(on_pick=self.choose, on_move=self._moved)
        self._details = Details(lab)
        self._previews = Previews(lab, self._show)
        self._found: dict[int, Found] = {}
        """By the place of its row."""
        self._items: dict[Found, FileItem] = {}
        self._wanted = self._browser_state.highlighted
        """What stays highlighted while more is found. If None, the first file does."""
        self._timer: Timer | None = None
        self._keys_ahead: list[events.Key] = []
        """Those that were typed while the chosen file was loading."""
        self._is_loading = self._nothing_matches = False
        self._is_open = self._browser_state.is_open = True
        self._browser_state.folder = listing.folder or self._browser_state.folder
        self._browser_state.listing = None if listing.folder else listing
        self._arrange()
        self._list()

    def compose(self) -> ComposeResult:
        yield from (self._heading, self._entry, self._rows, self._details)

    def on_mount(self) -> None:
        self._preview_soon()
        if not self._listing.is_explored:
            timer = self.set_interval(RELIST_SECONDS, self._relist)
            self.lab.in_background(self._listing.explore, lambda _: self._relist(), always=timer.stop)

    def _arrange(self) -> None:
        width = WIDE if self.lab.app.size.width >= 2.3 * WIDE else Panel.WIDTH
        self.WIDTH = 0 if self._browser_state.is_grid else width  # Above the grid, it takes no columns from the board.
        self.styles.width = self.WIDTH or "100%"
        self.set_class(self._browser_state.is_grid, "grid")

    @property
    def _chosen(self) -> Found | None:
        return self._found.get(self._rows.place)

    def _item(self, found: Found) -> FileItem:
        if found not in self._items:
            note = str(found.entry) if self._listing.is_one_file else found.note
            self._items[found] = FileItem(f"{found.name}/" if found.is_folder else found.name, "", self.choose, note)
        return self._items[found]

    def _list(self) -> None:
        listing, query = self._listing.searched(self._entry.text)
        before = self._chosen
        rows: list[Row] = []
        self._found = {}
        for title, section in listing.sections(query):
            rows += [heading(title[:30], max(self.WIDTH, Panel.WIDTH) - 2)] if title else []
            self._found.update(enumerate(section, len(rows)))
            rows += map(self._item, section)
        wanted = (place for place, found in self._found.items() if found == self._wanted) if self._wanted else ()
        files = (place for place, found in self._found.items() if query or not found.is_folder)
        self._rows.show(rows, next(chain(wanted, files), 0))
        if self._chosen != before:
            self._rows.centre()

    def _relist(self) -> None:
        """More has been found."""
        if self._is_open and not self._is_loading:
            self._list()
            self._preview_soon()

    def _moved(self) -> None:
        self._wanted = self._chosen
        self._preview_soon()

    def _preview_soon(self) -> None:
        """Files that are only passed on the way are not loaded."""
        self._show_heading()
        if self._timer:
            self._timer.stop()
        self._timer = self.lab.board.set_timer(PREVIEW_DELAY, self._want)

    def _page(self) -> tuple[list[Found], int]:
        """The files to show, and the place of the chosen one among them."""
        if not self._browser_state.is_grid or not self._chosen:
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
        if not self._is_open or (files and not preview and not self._browser_state.is_grid):
            return  # The last preview stays until the next is ready.
        self.hides_status = not (preview and preview.loaded)
        self._nothing_matches = not files and self._listing.is_explored
        self._previews.show(files, PAGE if self._browser_state.is_grid else 1, focus)
        if preview and not self._browser_state.is_grid:
            self._details.describe(preview)
        else:
            self._details.say("" if files else "Nothing matches." if self._listing.is_explored else "Still looking…")

    def _show_heading(self) -> None:
        width = (self.WIDTH or self.lab.app.size.width) - 2
        number = list(self._found).index(self._rows.place) + 1 if self._chosen else 0
        count = f"{number:,}/{len(self._found):,}{'' if self._listing.is_explored else '…'}"
        title = self._listing.searched(self._entry.text)[0].title
        room = max(2, width - len(count) - 7)
        title = title if len(title) <= room else f"…{title[1 - room :]}"
        self._heading.show(spread(styled(("Open ", KEY), (title, PLAIN)), styled((count, DIM)), width))

    @property
    def keymap(self) -> Keymap[Any]:
        return BROWSER

    @property
    def status(self) -> str:
        return "Nothing matches." if self._nothing_matches and self.is_grid else ""

    @property
    def is_grid(self) -> bool:
        return self._browser_state.is_grid

    @property
    def has_query(self) -> bool:
        return bool(self._entry.text)

    def holds_back(self, event: events.Key) -> bool:
        is_held = self._is_loading and event.key != "escape"
        self._keys_ahead += [event] if is_held else []
        return is_held

    def move(self, in_list: int, in_grid: int) -> None:
        self._rows.move(in_grid if self.is_grid else in_list)
        if self.is_grid:
            self._want()

    def toggle_grid(self) -> None:
        self._browser_state.is_grid = not self.is_grid
        self._arrange()
        self._want()
        self._show_heading()

    def types(self, key: str) -> bool:
        return self._entry.types(key)

    def take_typing(self, key: str) -> None:
        if self._entry.take(key):
            self._search()

    def take_paste(self, text: str) -> bool:
        self._entry.insert(printable(" ".join(text.split())))
        self._search()
        return True

    def take_pointer(self, event: events.MouseEvent, x: int, y: int) -> bool:
        """A click on a thumbnail chooses it, and a second opens it."""
        if not self._browser_state.is_grid:
            return False
        if isinstance(event, events.MouseDown):
            by = self.lab.experiment.focus - self._page()[1]
            if by:
                self._rows.move(by)
            else:
                self.choose()
        return True

    def _search(self) -> None:
        self._wanted = None
        self._list()
        self._preview_soon()

    def choose(self) -> None:
        lab = self.lab
        found = self._chosen
        if not found or self._is_loading:
            return
        preview = self._previews.ready.get(found)
        self._keys_ahead = []
        if found.is_folder:
            lab.close(self)
            lab.open(partial(browser, folder=Path(found.path)))
        elif preview and preview.loaded:
            lab.perform(partial(self._open, found, preview.loaded))
        else:
            self._is_loading = True
            self._details.say("Opening…")
            work = partial(load, found, self._browser_state.open_options, lab.board.world_size)
            lab.in_background(work, partial(self._open, found), always=self._end_loading)

    def _end_loading(self) -> None:
        """If the file has failed to load, the browser stays open."""
        self._is_loading = False
        self._preview_soon()

    def _open(self, found: Found, loaded: Loaded) -> None:
        if self._is_open:
            self._browser_state.opened, self._browser_state.order = found, patterns_among(self._found.values())
            self.lab.close(self)
            show_or_list(self.lab, loaded, found.name)
            self.lab.follow()
            for event in self._keys_ahead:
                self.lab.press(event)

    def dismiss(self) -> None:
        self._is_open = self._browser_state.is_open = False
        self._listing.is_abandoned = True
        self._browser_state.highlighted = self._chosen or self._browser_state.highlighted
        self._details.say("")
        self._previews.want(())
        self._previews.take_back()


# fmt: off
BROWSER = Keymap[Browser]("browser", "The browser", [
    Action("up", "up", "Choose", lambda browser: browser.move(-1, -3)),
    Action("down", "down", "Choose", lambda browser: browser.move(1, 3)),
    Action("left", "left", "Along the grid", lambda browser: browser.move(0, -1), when=lambda b: b.is_grid),
    Action("right", "right", "Along the grid", lambda browser: browser.move(0, 1), when=lambda b: b.is_grid),
    Action("pageup", "pageup", "A page at a time", lambda browser: browser.move(-10, -PAGE)),
    Action("pagedown", "pagedown", "A page at a time", lambda browser: browser.move(10, PAGE)),
    Action("home", "home", "To the first or the last", lambda b: b.move(-FAR, -FAR), when=lambda b: not b.has_query),
    Action("end", "end", "To the first or the last", lambda b: b.move(FAR, FAR), when=lambda b: not b.has_query),
    Action("open", "enter", "Open", Browser.choose),
    Action("grid", "tab", "List or grid", Browser.toggle_grid, "The grid has nine thumbnails."),
], {"up down": "choose", "open": "open", "grid": "list or grid", "back": "cancel"}, typing="to search")
# fmt: on


def browser(lab: Context, folder: Path | None = None) -> Panel:
    """Where it last was, unless a folder is given."""
    if lab.browser_state.listing and not folder:
        return Browser(lab, lab.browser_state.listing.again())
    return Browser(lab, FileList.of_folder(folder or lab.browser_state.folder, own_sections(lab.profile.path)))


def show_or_list(lab: Context, loaded: Loaded, title: str) -> None:
    """A zip or a catalogue opens as a list of its own."""
    if loaded.document.entries:
        lab.open(partial(Browser, listing=FileList.of_entries(loaded.document, title)))
    else:
        show_or_ask(lab, loaded)
