"""Files and folders that operating systems, archivers and storage boxes leave among photos."""

# Besides these, every name that starts with a dot is clutter.
NAMES = {
    *("thumbs.db", "ehthumbs.db", "desktop.ini"),  # Windows
    *("$recycle.bin", "recycler", "system volume information"),
    *("__macosx", "icon\r", "network trash folder", "temporary items"),  # macOS
    "lost+found",  # Linux
    *("@eadir", "#recycle", "#snapshot", "@sharesnap", "@tmp"),  # Synology
    *("@recycle", "@recently-snapshot", "@__thumb", "@transcode"),  # QNAP
    "~snapshot",  # NetApp
}


def is_clutter(name: str) -> bool:
    """Judges the name of one file or folder, not a path."""
    return name.startswith(".") or name.casefold() in NAMES
