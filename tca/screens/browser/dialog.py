"""The Open dialog: a searchable list beside one running preview, or a grid of thumbnails."""

from functools import partial
from pathlib import Path
from typing import Any

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.timer import Timer

from tca.errors import printable
from tca.files.discovery import Openable
from tca.files.file_list import FileList, stored_sections
from tca.screens.browser.details import Details
from tca.screens.browser.previews import Previews
from tca.screens.context import Context
from tca.screens.dialogs.file.loader import LoadedDocument, load_file, patterns_among, show_or_ask_to_cut
from tca.screens.keymap import ALL_ROWS, Action, Keymap
from tca.screens.panels.panel import Panel
from tca.screens.theme import CHOSEN, DIM, KEY, PLAIN
from tca.screens.widgets.entry import TextBox
from tca.screens.widgets.rows import Item, Row, Rows, heading
from tca.screens.widgets.text import Bar, spread, styled

GRID_COLUMNS = 3
FILES_PER_GRID = 9
ROWS_PER_PAGE = 10
"""How far page up and page down move in the list."""

PREVIEW_DELAY_SECONDS = 0.06
"""The wait before a highlighted file is loaded, so that files that the user only scrolls past are not."""
RELIST_SECONDS = 0.4
"""How often the list is brought up to date while folders are still being explored."""

WIDE_LIST_COLUMNS = 52
MIN_SCREEN_COLUMNS_FOR_WIDE_LIST = 120
"""On a narrower screen, the list has the usual width of a dialog, to leave room for the preview."""
PADDING_COLUMNS = 2
MAX_SECTION_TITLE_CHARACTERS = 30
MIN_SHORTENED_NOTE_COLUMNS = 7
"""A note that would have to be cut shorter than this says nothing useful, and is left out."""


class FileItem(Item):
    """A row of the list: a file's name, with a note such as its folder on the right."""

    def text(self, chosen: bool, width: int) -> Text:
        name = styled((f" {self.label} ", CHOSEN if chosen else PLAIN))
        room_for_note = width - len(self.label) - len("   ")  # A space on each side of the name, and one as a gap.
        return spread(name, styled((self._note_within(room_for_note), DIM)), width)

    def _note_within(self, columns: int) -> str:
        """Shorten the note to fit, first by dropping all of a folder's path but the last part."""
        if len(self.note) <= columns:
            return self.note
        last_part = self.note.rpartition("/")[2]
        if len(last_part) <= columns:
            return last_part
        if columns >= MIN_SHORTENED_NOTE_COLUMNS:
            return f"{last_part[: columns - 1]}…"
        return ""


class Browser(Panel):
    """The dialog that lists files, previews the highlighted one, and opens it on enter.

    In the grid layout the list is hidden, but still holds the highlight. The grid shows the page of files that the
    highlighted one is on.
    """

    DEFAULT_CSS = """
    Browser > Bar { margin-bottom: 0; }
    Browser > TextBox { margin-bottom: 1; }
    Browser.grid { dock: top; height: 2; margin: 0; }
    Browser.grid > TextBox { margin-bottom: 0; }
    Browser.grid > Rows, Browser.grid > Details { display: none; }
    """
    shows_all = True
    shows_faults = True
    may_use_dots = True

    def __init__(self, lab: Context, listing: FileList) -> None:
        super().__init__(lab, "Open")
        self._browser_state = lab.browser_state
        self._listing = listing
        self._heading = Bar()
        self._search_box = TextBox("search names, comments and rules")
        self._rows = Rows(on_pick=self.choose, on_move=self._highlight_moved)
        self._details = Details(lab)
        self._previews = Previews(lab, on_loaded=self._show_previews)
        self._file_at_row: dict[int, Openable] = {}
        """The listed files, in order, by their rows. The rows that are missing are headings."""
        self._item_cache: dict[Openable, FileItem] = {}
        self._file_to_highlight = self._browser_state.highlighted
        """The file that stays highlighted as more are found. If this is None, the first file is highlighted."""
        self._preview_timer: Timer | None = None
        self._keys_typed_while_opening: list[events.Key] = []
        self._is_opening_file = False
        self._nothing_matches = False
        self._is_open = True

        self._browser_state.is_open = True
        if listing.folder:
            self._browser_state.folder = listing.folder
            self._browser_state.listing = None
        else:
            self._browser_state.listing = listing
        self._apply_layout()
        self._fill_list()

    def compose(self) -> ComposeResult:
        yield self._heading
        yield self._search_box
        yield self._rows
        yield self._details

    def on_mount(self) -> None:
        self._preview_soon()
        if not self._listing.is_explored:
            timer = self.set_interval(RELIST_SECONDS, self._list_newly_found)
            self.lab.in_background(self._listing.explore, lambda _: self._list_newly_found(), always=timer.stop)

    def dismiss(self) -> None:
        self._is_open = False
        self._browser_state.is_open = False
        self._browser_state.highlighted = self._highlighted_file or self._browser_state.highlighted
        self._listing.is_abandoned = True
        self._details.show_message("")
        self._previews.request(())
        self._previews.give_panes_back()

    @property
    def keymap(self) -> Keymap[Any]:
        return BROWSER_KEYMAP

    @property
    def status(self) -> str:
        return "Nothing matches." if self._nothing_matches and self.is_grid else ""

    @property
    def is_grid(self) -> bool:
        return self._browser_state.is_grid

    @property
    def has_query(self) -> bool:
        return bool(self._search_box.text)

    # The list

    @property
    def _highlighted_file(self) -> Openable | None:
        return self._file_at_row.get(self._rows.place)

    @property
    def _highlighted_index(self) -> int:
        """The place of the highlighted file among the listed files, not counting headings."""
        return list(self._file_at_row).index(self._rows.place)

    def _apply_layout(self) -> None:
        if self.is_grid:
            self.WIDTH = 0  # The dialog lies above the grid, and so takes no columns from the board.
        elif self.lab.app.size.width >= MIN_SCREEN_COLUMNS_FOR_WIDE_LIST:
            self.WIDTH = WIDE_LIST_COLUMNS
        else:
            self.WIDTH = Panel.WIDTH
        self.styles.width = self.WIDTH or "100%"
        self.set_class(self.is_grid, "grid")

    def _fill_list(self) -> None:
        """List the files that match the search, in sections."""
        listing, query = self._listing.listing_and_query_for(self._search_box.text)
        highlighted_before = self._highlighted_file
        heading_width = max(self.WIDTH, Panel.WIDTH) - PADDING_COLUMNS
        rows: list[Row] = []
        self._file_at_row = {}
        for title, files in listing.sections(query):
            if title:
                rows.append(heading(title[:MAX_SECTION_TITLE_CHARACTERS], heading_width))
            self._file_at_row.update(enumerate(files, start=len(rows)))
            rows.extend(map(self._item_for, files))
        self._rows.show(rows, self._row_to_highlight(may_be_folder=bool(query)))
        if self._highlighted_file != highlighted_before:
            self._rows.centre()

    def _item_for(self, file: Openable) -> FileItem:
        if file not in self._item_cache:
            label = f"{file.name}/" if file.is_folder else file.name
            note = str(file.entry) if self._listing.is_one_file else file.note
            self._item_cache[file] = FileItem(label, "", self.choose, note)
        return self._item_cache[file]

    def _row_to_highlight(self, may_be_folder: bool) -> int:
        """Find the row of the file that was highlighted before, or else of the first file.

        A folder counts as the first only if `may_be_folder`.
        """
        if self._file_to_highlight:
            for row, file in self._file_at_row.items():
                if file == self._file_to_highlight:
                    return row
        for row, file in self._file_at_row.items():
            if may_be_folder or not file.is_folder:
                return row
        return 0

    def _list_newly_found(self) -> None:
        if self._is_open and not self._is_opening_file:
            self._fill_list()
            self._preview_soon()

    def _search(self) -> None:
        self._file_to_highlight = None
        self._fill_list()
        self._preview_soon()

    def _highlight_moved(self) -> None:
        self._file_to_highlight = self._highlighted_file
        self._preview_soon()

    def _show_heading(self) -> None:
        """Show the list's title on the left, and a count such as 3/120 on the right."""
        width = (self.WIDTH or self.lab.app.size.width) - PADDING_COLUMNS
        number = self._highlighted_index + 1 if self._highlighted_file else 0
        count = f"{number:,}/{len(self._file_at_row):,}"
        if not self._listing.is_explored:
            count += "…"
        listing, _ = self._listing.listing_and_query_for(self._search_box.text)
        title = listing.title
        prefix = "Open "
        gap = 2
        room_for_title = max(2, width - len(prefix) - gap - len(count))
        if len(title) > room_for_title:
            title = "…" + title[-(room_for_title - 1) :]
        self._heading.show(spread(styled((prefix, KEY), (title, PLAIN)), styled((count, DIM)), width))

    # Previews

    def _preview_soon(self) -> None:
        self._show_heading()
        if self._preview_timer:
            self._preview_timer.stop()
        self._preview_timer = self.lab.board.set_timer(PREVIEW_DELAY_SECONDS, self._request_previews)

    def _files_to_preview(self) -> tuple[list[Openable], int]:
        """Return the files that should be in the panes, and the index of the highlighted one among them."""
        if not self._highlighted_file:
            return [], 0
        if not self.is_grid:
            return [self._highlighted_file], 0
        page, index_in_page = divmod(self._highlighted_index, FILES_PER_GRID)
        first = page * FILES_PER_GRID
        return list(self._file_at_row.values())[first : first + FILES_PER_GRID], index_in_page

    def _request_previews(self) -> None:
        if self._is_open:
            files, _ = self._files_to_preview()
            self._previews.request(files)
            self.lab.perform(self._show_previews)

    def _show_previews(self) -> None:
        if not self._is_open:
            return
        files, focus = self._files_to_preview()
        preview = self._previews.ready.get(files[focus]) if files else None
        if files and not preview and not self.is_grid:
            return  # The last preview stays until the next is ready.
        self.hides_status = not (preview and preview.loaded)
        self._nothing_matches = not files and self._listing.is_explored
        self._previews.show(files, FILES_PER_GRID if self.is_grid else 1, focus)
        if preview and not self.is_grid:
            self._details.describe(preview)
        elif files:
            self._details.show_message("")
        else:
            self._details.show_message("Nothing matches." if self._nothing_matches else "Still looking…")

    # Keys and the mouse

    def holds_back(self, event: events.Key) -> bool:
        """Keep the keys that are typed while a file loads, to be pressed once it is open. Escape still cancels."""
        if not self._is_opening_file or event.key == "escape":
            return False
        self._keys_typed_while_opening.append(event)
        return True

    def move(self, in_list: int, in_grid: int) -> None:
        """Move the highlight by a number of files, which depends on the layout."""
        if self.is_grid:
            self._rows.move(in_grid)
            self._request_previews()
        else:
            self._rows.move(in_list)

    def toggle_grid(self) -> None:
        self._browser_state.is_grid = not self.is_grid
        self._apply_layout()
        self._request_previews()
        self._show_heading()

    def is_typing_key(self, key: str) -> bool:
        return self._search_box.is_typing_key(key)

    def take_typing(self, key: str) -> None:
        text_has_changed = self._search_box.take_key(key)
        if text_has_changed:
            self._search()

    def take_paste(self, text: str) -> bool:
        self._search_box.insert(printable(" ".join(text.split())))
        self._search()
        return True

    def take_pointer(self, event: events.MouseEvent, x: int, y: int) -> bool:
        """Highlight the thumbnail that was clicked, or open it if it was highlighted already."""
        if not self.is_grid:
            return False
        if isinstance(event, events.MouseDown):
            clicked = self.lab.experiment.focus  # The lab has already focused the pane that was clicked.
            _, highlighted = self._files_to_preview()
            if clicked == highlighted:
                self.choose()
            else:
                self._rows.move(clicked - highlighted)
        return True

    # Opening a file

    def choose(self) -> None:
        """Open the highlighted file or folder."""
        lab = self.lab
        file = self._highlighted_file
        if not file or self._is_opening_file:
            return
        preview = self._previews.ready.get(file)
        self._keys_typed_while_opening = []
        if file.is_folder:
            lab.close(self)
            lab.open(partial(open_dialog, folder=Path(file.path)))
        elif preview and preview.loaded:
            lab.perform(partial(self._close_and_show, file, preview.loaded))
        else:
            self._is_opening_file = True
            self._details.show_message("Opening…")
            load = partial(load_file, file, self._browser_state.open_options, lab.board.world_size)
            lab.in_background(load, partial(self._close_and_show, file), always=self._finish_opening)

    def _finish_opening(self) -> None:
        """Go back to previewing, since the browser stays open if the file has failed to load."""
        self._is_opening_file = False
        self._preview_soon()

    def _close_and_show(self, file: Openable, loaded: LoadedDocument) -> None:
        if not self._is_open:  # The user cancelled while the file was loading.
            return
        self._browser_state.opened = file
        self._browser_state.order = patterns_among(self._file_at_row.values())
        self.lab.close(self)
        show_or_list_entries(self.lab, loaded, file.name)
        self.lab.update_screen()
        for event in self._keys_typed_while_opening:
            self.lab.press(event)


def _is_grid(browser: Browser) -> bool:
    return browser.is_grid


def _has_no_query(browser: Browser) -> bool:
    """Say whether home and end are free for the list. While there is a query, they move within its text."""
    return not browser.has_query


BROWSER_KEYMAP = Keymap[Browser](
    "browser",
    "The browser",
    [
        Action("up", "up", "Choose", lambda browser: browser.move(-1, -GRID_COLUMNS)),
        Action("down", "down", "Choose", lambda browser: browser.move(1, GRID_COLUMNS)),
        Action("left", "left", "Along the grid", lambda browser: browser.move(0, -1), when=_is_grid),
        Action("right", "right", "Along the grid", lambda browser: browser.move(0, 1), when=_is_grid),
        Action("pageup", "pageup", "A page at a time", lambda browser: browser.move(-ROWS_PER_PAGE, -FILES_PER_GRID)),
        Action("pagedown", "pagedown", "A page at a time", lambda browser: browser.move(ROWS_PER_PAGE, FILES_PER_GRID)),
        Action(
            "home",
            "home",
            "To the first or the last",
            lambda panel: panel.move(-ALL_ROWS, -ALL_ROWS),
            when=_has_no_query,
        ),
        Action(
            "end", "end", "To the first or the last", lambda panel: panel.move(ALL_ROWS, ALL_ROWS), when=_has_no_query
        ),
        Action("open", "enter", "Open", Browser.choose),
        Action("grid", "tab", "List or grid", Browser.toggle_grid, "The grid has nine thumbnails."),
    ],
    footer={"up down": "choose", "open": "open", "grid": "list or grid", "back": "cancel"},
    typing="to search",
)


def open_dialog(lab: Context, folder: Path | None = None) -> Panel:
    """Build the Open dialog on a folder, or by default on whatever it listed last."""
    state = lab.browser_state
    if state.listing and not folder:
        return Browser(lab, state.listing.for_another_visit())
    return Browser(lab, FileList.of_folder(folder or state.folder, stored_sections(lab.profile.path)))


def show_or_list_entries(lab: Context, loaded: LoadedDocument, title: str) -> None:
    """Put a loaded file in the panes, or list its entries in a browser if it is a zip or a catalogue."""
    if loaded.document.entries:
        lab.open(partial(Browser, listing=FileList.of_entries(loaded.document, title)))
    else:
        show_or_ask_to_cut(lab, loaded)
