"""The example project: an outdoor shop's data, definitions and templates."""

from pathlib import Path

from ttgraph.errors import InputError
from ttgraph.example.shop import shop_database
from ttgraph.storage import write_atomically

_FILES = Path(__file__).parent
DATABASE = "shop.sqlite"


def write_example(folder: Path) -> list[Path]:
    """Write the example into `folder`, and return its files. Nothing there is replaced."""
    contents = {
        path.name: path.read_bytes()
        for path in sorted(_FILES.iterdir())
        if path.suffix in (".md", ".docx", ".pptx", ".yaml") and ".lock" not in path.suffixes
    }
    contents[DATABASE] = shop_database()
    return write_new_files(folder, contents)


def write_new_files(folder: Path, contents: dict[str, bytes]) -> list[Path]:
    """Write all the files, or none if one of them is already there with other content."""
    paths = {folder / name: content for name, content in contents.items()}
    taken = [
        path.name
        for path, content in paths.items()
        if path.exists() and (not path.is_file() or path.read_bytes() != content)
    ]
    if taken:
        raise InputError(
            f"{folder} already has its own {', '.join(taken)}, so nothing was written.",
            "Name another folder, such as `ttgraph init demo`.",
        )
    for path, content in paths.items():
        write_atomically(path, content)
    return list(paths)
