"""Who is at the keyboard, for an approval that names no one."""

import getpass


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return "unknown"
