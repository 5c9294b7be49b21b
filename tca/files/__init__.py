"""The user's files: finding, opening, exporting and autosaving them.

`tca.formats` knows what the bytes of each format mean. This package knows where files are, and what the user asked for.

    Opening      opener (one file), options (--rule, --set, --size and so on), library (built-in patterns), soup_files
    Rules        user_resolver (any rule by name), python_rules (.py files), rule_files (.rule files)
    Browsing     discovery (walking folders and zips), file_list (what the browser lists), fuzzy (searching a list)
    Writing      export (every format), wallpaper, sheets (many patterns as one), sharing (a `tca …` line)

Three kinds of thing are stored for the user, and each has its own word. An *autosave* is an experiment that the lab
saved by itself (`autosave`). A *find* is an object that a hunt saved (`finds`). A *kept* rule is one that the user has
stored in the profile under a name (`sharing`).
"""
