"""What Word and PowerPoint ask of a file before they open it, in code apart from our writers."""

import posixpath
import zipfile
from collections import Counter
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

SCHEMAS = Path(__file__).resolve().parents[3] / "shared" / "data" / "ooxml"
BASE = "http://schemas.openxmlformats.org"
MC = f"{{{BASE}/markup-compatibility/2006}}"
NAMESPACES = {
    "w": f"{BASE}/wordprocessingml/2006/main",
    "p": f"{BASE}/presentationml/2006/main",
    "a": f"{BASE}/drawingml/2006/main",
    "c": f"{BASE}/drawingml/2006/chart",
    "wp": f"{BASE}/drawingml/2006/wordprocessingDrawing",
    "r": f"{BASE}/officeDocument/2006/relationships",
    "w14": "http://schemas.microsoft.com/office/word/2010/wordml",
    "mc": MC[1:-1],
}
SCHEMA_FILES = {
    NAMESPACES["w"]: "all.xsd",
    NAMESPACES["p"]: "pml.xsd",
    NAMESPACES["a"]: "dml-main.xsd",
    NAMESPACES["c"]: "dml-chart.xsd",
    f"{BASE}/package/2006/relationships": "opc-relationships.xsd",
}


def parts(path):
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        assert len({name.lower() for name in names}) == len(names)
        return {name: archive.read(name) for name in names if name[-1] != "/"}


def rezip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return Path(path)


def find(xml, path):
    root = etree.fromstring(xml) if isinstance(xml, bytes) else xml
    return etree._Element.xpath(root, path, namespaces=NAMESPACES)


def unique(values):
    assert not [value for value, times in Counter(values).items() if times > 1]


def relations(files, name):
    """By id: the kind of each relation of a part, and its target, or None if that is outside."""
    folder, base = posixpath.split(name)
    entries = etree.fromstring(files.get(posixpath.join(folder, "_rels", f"{base}.rels"), "<a/>"))
    unique(entry.get("Id") for entry in entries)
    return {
        entry.get("Id"): (
            entry.get("Type").rpartition("/")[2],
            None
            if entry.get("TargetMode")
            else posixpath.normpath(posixpath.join("/", folder, unquote(entry.get("Target"))))[1:],
        )
        for entry in entries
    }


def checked_parts(path):
    """The files of a package in which every part has a type, and every link leads somewhere."""
    files = parts(path)
    types = etree.fromstring(files["[Content_Types].xml"])
    named = [entry.get("PartName")[1:] for entry in types if entry.get("PartName")]
    unique(named)
    assert set(named) <= set(files)
    suffixes = {entry.get("Extension", "").lower() for entry in types}
    reached, waiting = set(), [""]
    while waiting:
        if (name := waiting.pop()) not in reached:
            reached.add(name)
            waiting += [target for _, target in relations(files, name).values() if target]
    assert reached - {""} == {name for name in files if not name.endswith((".rels", "].xml"))}
    charts = []
    for name in reached - {""}:
        assert name in named or name.rpartition(".")[2].lower() in suffixes
        if name.endswith(".xml"):
            assert "\ufdd0" not in files[name].decode() and b"ttgraph-" not in files[name]
            assert b"urn:ttgraph" not in files[name]
            links = relations(files, name)
            assert set(find(files[name], "//@r:*")) - {""} <= set(links)
            shown = find(files[name], "//c:chart/@r:id | //c:externalData/@r:id")
            charts += [links[id_][1] for id_ in shown]
    unique(charts)
    return files


@cache
def _schema(name):
    return etree.XMLSchema(etree.parse(SCHEMAS / name))


def schema_errors(files):
    """By part: where it breaks ISO/IEC 29500. Nothing is checked where the schemas are absent."""
    errors = {}
    for name, content in files.items() if SCHEMAS.is_dir() else ():
        root = etree.fromstring(content) if name.endswith((".xml", ".rels")) else None
        if root is not None and (file := SCHEMA_FILES.get(etree.QName(root).namespace)):
            _drop_extensions(root)
            if not _schema(file).validate(root):
                errors[name] = {error.message for error in _schema(file).error_log}
    return errors


def _drop_extensions(root):
    """Read a part as a program that knows only the standard would."""
    ignored = {root.nsmap.get(prefix) for prefix in root.attrib.pop(MC + "Ignorable", "").split()}
    ignored.add(NAMESPACES["w14"])
    for choice in list(root.iter(MC + "AlternateContent")):
        choice.getparent().remove(choice)
    for element in list(root.iter(etree.Element)):
        if etree.QName(element).namespace in ignored:
            element.getparent().remove(element)
        for name in [name for name in element.attrib if etree.QName(name).namespace in ignored]:
            del element.attrib[name]


def assert_valid(path, template=None):
    """The file has no breach of the schemas but those that its template had."""
    known = set().union(*schema_errors(parts(template)).values()) if template else set()
    found = {name: errors - known for name, errors in schema_errors(parts(path)).items()}
    assert not {name: errors for name, errors in found.items() if errors}
