"""The Open dialog, which lists files and runs the highlighted one as a preview.

    dialog.py    `Browser`, the panel: the search box, the list and the keys.
    previews.py  `Previews` loads files on other threads, and shows them in panes borrowed from the lab.
    details.py   `Details`, the text under the list: the file's rule, its comments and what its pattern is.

The browser has two layouts. The list has one preview beside it, and the grid shows a page of nine previews.

State that must outlive the dialog, such as the folder, the highlighted file and the layout, is in
`lab.browser_state`. The lists themselves are made by `tca.files.file_list`, and files are loaded by
`tca.screens.dialogs.file.loader`.
"""
