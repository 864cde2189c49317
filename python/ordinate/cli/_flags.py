"""The command's names for the options that the library's messages mention."""

_FLAGS = {
    "n_components": "-k",
    "n_threads": "--threads",
    "n_starts": "--starts",
}


def as_flag(option: str) -> str:
    name, _, value = option.partition("=")
    if value in ("True", "False"):
        name, value = ("no-" if value == "False" else "") + name, ""
    return _FLAGS.get(option) or f"--{name.replace('_', '-')} {value}".rstrip()


def worded(message: object) -> str:
    """An error or warning, which may be another library's."""
    return str(message.worded(as_flag) if hasattr(message, "worded") else message)
