"""Write the paragraphs, then the report or the answer."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from ttgraph.context import Frame
from ttgraph.documents import (
    CHAT_ROWS,
    ROWS_FORMATS,
    Filled,
    Template,
    advice_of,
    describe,
    escape,
    kind_of,
    load_template,
    render_answer,
    write_report,
)
from ttgraph.errors import StoreError
from ttgraph.language import say
from ttgraph.nodes.journal import ReplyJournal
from ttgraph.nodes.progress import report_progress
from ttgraph.nodes.scopes import (
    closing_frame,
    descent_of,
    open_scope,
    opened,
    own_items,
    shared_context,
    so_far,
    with_frame,
)
from ttgraph.nodes.services import Services
from ttgraph.nodes.sql import failed
from ttgraph.nodes.state import Item, Job, Run, State, ending, typed, updates
from ttgraph.nodes.teaching import offer
from ttgraph.nodes.whole_table import table_file
from ttgraph.queries import LockFile
from ttgraph.reading import Request
from ttgraph.sources import Result
from ttgraph.storage import write_atomically


def document(state: State, services: Services) -> State:
    job, items = typed(Job, state["job"]), own_items(state)
    in_a_section = bool(descent_of(state).section)
    report_progress("document")
    template = None
    if job.template:
        template = load_template(Path(job.template), services.settings.documents)
    unsaved = (
        _keep_queries(state, job, items, template, services)
        if template and not in_a_section
        else ()
    )
    update, before = State(), dict(items)
    if frame := closing_frame(state, services, "document", after="chart"):
        update = opened(frame)
        _write_paragraphs(items, template, frame, state, update, services)
    if in_a_section:
        update |= ending("answered", "")
    elif template:
        update |= _report(items, job, template, unsaved, services)
    else:
        [item] = items.values()
        run = typed(Run, state["run"])
        name = f"{run.trace_id}-{state['turn']}" if run.above else run.trace_id
        update |= _answer(item, job, name, state, services)
    changed = [item for key, item in items.items() if item is not before.get(key)]
    return update | {"placeholders": updates(*changed)}


def _keep_queries(
    state: State, job: Job, items: dict[str, Item], template: Template, services: Services
) -> tuple[str, ...]:
    """Put the queries that ran in the lock file. The report matters more, so this only warns."""
    if job.locked:
        return ()
    ladder = services.ladder_of(state)
    ran = {k: i.query for k, i in items.items() if i.query and i.filled and i.filled.result}
    requests = [item.request for item in items.values()]
    try:
        ladder.keep(LockFile.beside(template.path), requests, ran, job.occasion)
    except StoreError as error:
        return (str(error),)
    return ()


def _write_paragraphs(
    items: dict[str, Item],
    template: Template | None,
    frame: Frame,
    state: State,
    update: State,
    services: Services,
) -> None:
    job = typed(Job, state["job"])
    around = {p.key: p.paragraph for p in template.placeholders} if template else {}
    # A review writes no document, and a locked run must print only what can be foreseen.
    rewords = services.settings.prose.reword and not job.locked and (job.outs or not template)

    def written(item: Item, filled: Filled, path: str) -> Filled:
        if (
            not filled.result
            or filled.text
            or kind_of(item.request, item.query, filled.result) != "text"
        ):
            return filled
        key, sql, scope = item.request.key, item.query.sql if item.query else "", None
        if rewords and services.model:
            sibling = replace(frame, id=f"{frame.id}:{key}{path}", turn=update["turn"] + 1)
            sibling = replace(sibling, label=item.request.text[:100])
            results = {item.request.text: filled.reading} if filled.reading else {}
            shared = shared_context(state, results=results)
            journal = ReplyJournal.of(job, services.home)
            scope = open_scope(sibling, so_far(state, update), services, shared, journal)
        baseline = (item.baseline or {}).get(path) if path else item.baseline
        paragraph = describe(
            "" if item.follows or sql == item.request.text else item.request.text,
            filled.result,
            filled.fields,
            services.formatter(job.language),
            context=around.get(key, ""),
            period=filled.period,
            last_day=filled.last_day,
            baseline=typed(Result, baseline) if baseline else None,
            scope=scope,
            sql=sql,
            settings=services.settings.prose,
        )
        if scope:
            update.update(with_frame(update, scope))
        return replace(filled, text=paragraph.text)

    for key, item in items.items():
        if item.filled and (new := item.filled.changed(partial(written, item))) is not item.filled:
            items[key] = replace(item, filled=new, baseline=None)


def _report(
    items: dict[str, Item],
    job: Job,
    template: Template,
    unsaved: tuple[str, ...],
    services: Services,
) -> State:
    filled = {key: item.filled for key, item in items.items() if item.filled}
    written = write_report(
        template,
        filled,
        job.occasion,
        [Path(out) for out in job.outs],
        services.formatter(job.language),
        services.settings.documents,
    )
    if journal := ReplyJournal.of(job, services.home):
        journal.clear()
    for mark in template.marks:
        if mark.tag.held and mark.key in written.gaps:
            request = Request(mark.key, f"{mark.tag.held[0]} ({mark.place})".strip())
            items[mark.key] = failed(Item(request), written.gaps[mark.key])
    for key, why in written.gaps.items():
        if key in filled and not items[key].failed:
            items[key] = replace(
                items[key], filled=replace(filled[key], status="failed", error=why)
            )
    own = (warning for each in filled.values() for warning in each.warnings)
    warnings = tuple(dict.fromkeys([*job.notes, *own, *written.warnings, *unsaved]))
    gaps = [
        say(job.language, "gap", question=item.request.text, error=item.filled.error)
        for item in items.values()
        if item.filled and item.failed
    ]
    headline = say(
        job.language,
        "report" if written.paths else "checked",
        files=", ".join(job.outs),
        filled=len(items) - len(gaps),
        total=len(items),
    )
    borrowed = [
        say(job.language, "borrowed", question=item.request.text, taken="; ".join(taken))
        for item in items.values()
        if item.query and not item.failed and (taken := item.query.borrowed)
    ]
    text = "\n".join([headline, *(f"- {line}" for line in (*gaps, *warnings, *borrowed))])
    return ending(
        "failed" if gaps else "answered",
        text,
        files=job.outs if written.paths else (),
        warnings=warnings,
    )


def _declined(item: Item, job: Job) -> State:
    """The cause, after word of a meaning that was just chosen, and before the next to choose."""
    parts = [*job.notes[:1] * bool(item.request.meanings), item.filled.error if item.filled else ""]
    if item.stage or not (item.declined and item.declined.meanings):
        return ending("failed", "\n\n".join(parts))
    question, pending = offer(item.declined.meanings, item.request, job.language)
    return ending("failed", "\n\n".join([*parts, question]), pending=pending)


def _answer(item: Item, job: Job, file_name: str, state: State, services: Services) -> State:
    filled = item.filled
    if filled is None or filled.result is None:
        return _declined(item, job)
    is_bare_text, formatter = not filled.result.columns, services.formatter(job.language)
    files, warnings = [], [*job.notes, *filled.warnings, *advice_of(filled)]
    if item.failed:
        # The rows are right though they cannot be drawn, so they are shown with the reason.
        warnings.append(filled.error)
        filled = replace(filled, status="filled")
    kind = kind_of(item.request, filled.query, filled.result)
    if item.stage in services.stages and is_bare_text:
        parts = [filled.text or ""]  # A host's stage writes its own Markdown.
    else:
        kind = "text" if filled.text else kind
        rows = services.settings.documents.max_table_rows if job.whole == "show_all" else CHAT_ROWS
        parts = [render_answer(filled, kind, formatter, item.request.text, rows)]
    if f".{job.whole}" in ROWS_FORMATS:
        table = services.home / "tables" / f"table-{file_name[:8]}.{job.whole}"
        source = services.ladder_of(state).source
        write_atomically(table, table_file(filled, table.suffix, source, formatter))
        files.append(str(table))
        parts = [say(job.language, "table_saved", path=f"`{table}`")]
    if filled.chart:
        from ttgraph.charts import missing_font, render

        picture = services.home / "charts" / f"{file_name}.png"
        write_atomically(picture, render(filled.chart, "png"))
        files.append(str(picture))
        parts.append(say(job.language, "chart_saved", path=f"`{picture}`"))
        warnings += filter(None, [missing_font(filled.chart)])
    if filled.query and filled.query.unreviewed:
        warnings.append(say(job.language, "unreviewed"))
    warnings = list(dict.fromkeys(warnings))
    parts += [escape(line, starts_line=True) for line in (filled.reading, *warnings) if line]
    question, to_keep = offer(job.offers, item.request, job.language) if job.offers else ("", None)
    text = "\n\n".join([*parts, *filter(None, [question])])
    return ending("answered", text, files=tuple(files), warnings=tuple(warnings), pending=to_keep)
