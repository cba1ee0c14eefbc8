"""A Word document or a deck to PDF, by LibreOffice."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from ttgraph.errors import InputError, RunError
from ttgraph.settings import DocumentSettings
from ttgraph.storage import writing

_PARTS = {".docx": "Writer", ".pptx": "Impress"}
_USUAL = (
    "soffice",
    "libreoffice",
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    r"C:\Program Files\LibreOffice\program\soffice.exe",
)


def find_libreoffice(settings: DocumentSettings) -> str:
    for name in [str(settings.libreoffice)] if settings.libreoffice else _USUAL:
        if found := shutil.which(name):
            return found
    raise InputError(
        "PDF from a Word or PowerPoint template needs LibreOffice, which was not found.",
        "Install it or set documents.libreoffice, or write .docx or .pptx and save that as PDF.",
    )


def convert_to_pdf(document: bytes, suffix: str, settings: DocumentSettings) -> bytes:
    with writing(Path(tempfile.gettempdir())), tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / f"report{suffix}").write_bytes(document)
        # With a shared profile, a LibreOffice that is already open would swallow the job.
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        options = ["--headless", "--norestore", "--convert-to", "pdf", "--outdir", name]
        command = [find_libreoffice(settings), profile, *options, str(folder / f"report{suffix}")]
        said = _run(command, settings.libreoffice_seconds)
        if not (folder / "report.pdf").is_file():
            raise RunError(
                f"LibreOffice made no PDF: {said or 'it gave no reason'}.",
                f"Check that its {_PARTS[suffix]} part is installed, or write {suffix}.",
            )
        return (folder / "report.pdf").read_bytes()


def _run(command: list[str], seconds: float) -> str:
    """The last line that the program printed."""
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        try:
            output, _ = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            raise RunError(
                f"LibreOffice took over {seconds:g} seconds to make the PDF.",
                "Raise documents.libreoffice_seconds, or write .docx or .pptx.",
            ) from None
        finally:
            if process.returncode is None:
                _stop(process)
    return output.decode(errors="replace").strip().rpartition("\n")[2]


def _stop(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        # `soffice` only starts the real program, which must stop too.
        os.killpg(process.pid, signal.SIGKILL)
