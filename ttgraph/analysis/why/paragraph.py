"""An account in words. Each figure is noted with its query as it is written."""

from dataclasses import replace

from ttgraph.analysis.why.comparison import Names
from ttgraph.analysis.why.explanation import Account, Explanation, Piece, Split
from ttgraph.charts import inline
from ttgraph.documents import WHOLE, Driver, Facts, Narrator, Sourced, sign_of
from ttgraph.language import Formatter, capital, expression
from ttgraph.sources import Field, Result


def told(
    account: Account, field: Field, names: Names, formatter: Formatter, presumed: int
) -> Explanation:
    teller = _Teller(account, field, names, formatter)
    teller.tell(presumed)
    pieces = account.drivers or account.largest
    steps: list[list[object]] = [[capital(names.base), account.base]]
    if account.now is not None and account.base is not None:
        steps += [[piece.name, piece.change] for piece in pieces]
        if teller.has_remainder or not pieces:
            steps.append([teller.words["rest" if pieces else "change"], account.remainder])
    steps.append([field.label if names.is_target else names.now, account.now])
    fields = (Field(teller.words["step"], "dimension"), replace(field, additive=False, when=""))
    return Explanation(
        teller.facts,
        teller.phrase("title", to=teller.words["actual"] if names.is_target else names.now),
        Result([each.label for each in fields], steps),
        fields,
        tuple(Driver(each.where, each.change, each.now, each.base) for each in account.drivers),
        tuple(teller.figures),
    )


class _Teller:
    """Only the first sentences may be reworded. The checker has no way to test the others."""

    def __init__(self, account: Account, field: Field, names: Names, formatter: Formatter) -> None:
        self.facts = Facts(fixed=names.is_target)
        self.words = formatter.phrases("why")
        self.figures: list[Sourced] = []
        self._account, self._names, self._formatter = account, names, formatter
        values = [account.now, account.base, *(piece.change for piece in account.drivers)]
        self._narrator = Narrator(self.facts, field, formatter, values)
        self._aside = Narrator(Facts(), field, formatter, values)
        """For the figures that no rewording may use."""
        self.facts.labels += filter(None, (names.now, names.base, names.scope.strip()))
        size = abs(account.now or 0.0) + abs(account.base or 0.0)
        self._nothing = 1e-9 * size
        self.has_remainder = abs(account.remainder) > self._nothing

    def tell(self, presumed: int) -> None:
        account = self._account
        if account.now is None or account.base is None:
            self._tell_missing()
            return
        if presumed and presumed != sign_of(account.now, account.base):
            self.facts.fixed = True
            self._say("did_not_rise" if presumed > 0 else "did_not_fall")
        self._tell_headline(account.now, account.base)
        if account.drivers:
            self._tell_drivers()
        elif sign_of(account.now, account.base):
            self._tell_verdict()
        else:
            return
        for split in account.splits:
            self._tell_split(split)

    def _tell_missing(self) -> None:
        account, names = self._account, self._names
        self.facts.fixed = True
        for when, value in ((names.now, account.now), (names.base, account.base)):
            if value is not None:
                shown = self._level(WHOLE, when, value, account.sql)
                is_target = names.is_target and when == names.base
                self._say("target_alone" if is_target else "alone", value=shown, when=when)
        missing = names.now if account.now is None else names.base
        self._say("no_target" if names.is_target and account.now else "missing", when=missing)

    def _tell_headline(self, now: float, base: float) -> None:
        account, names, sign = self._account, self._names, sign_of(now, base)
        self.facts.about(WHOLE).directions.add(sign)
        values = {"value": self._level(WHOLE, names.now, now, account.sql)}
        if sign:
            size = self._narrator.amount(WHOLE, now - base, "change")
            size = self._noted(size, now - base, self.words["change"], account.sql)
            if base > 0 <= now and self._narrator.field.format != "percent":
                percent = (now - base) / base * 100
                shown = self._narrator.percent(WHOLE, percent, "change")
                shown = self._noted(shown, percent, self.words["change_percent"], account.sql)
                size = self.words["size"].format(amount=size, percent=shown)
            values["size"] = size
            values["previous"] = self._level(WHOLE, names.base, base, account.sql, is_base=True)
        key = ("against" if names.is_target else "headline") + ("" if sign else "_same")
        direction = self._narrator.direction(sign)
        self._say(
            key, direction=direction, side=self.words["above" if sign > 0 else "below"], **values
        )

    def _tell_drivers(self) -> None:
        account = self._account
        is_plain = True
        for place, piece in enumerate(account.drivers):
            key, values = self._about(piece)
            name = self.words["apart"].format(name=piece.name) if piece.apart else piece.name
            opening = self.words["stands_out_too" if place else "stands_out"].format(name=name)
            is_plain = is_plain and key == "moved" and not piece.apart
            sentence = opening + self.phrase(key, **values)
            (self.facts.sentences if is_plain else self.facts.caveats).append(capital(sentence))
        if self.has_remainder:
            self._add("remainder", amount=self._part(self.words["rest"], account.remainder))
        else:
            self._add("no_remainder")
        if account.overlaps:
            self._add("overlaps")

    def _about(self, piece: Piece) -> tuple[str, dict[str, str]]:
        """The phrase for one driver, and its figures."""
        names, name, sql = self._names, piece.name, piece.sql
        if piece.weights:
            now, base = (
                self._noted(self._formatter.value(share, "percent"), share, f"{name}, {when}", sql)
                for share, when in zip(piece.weights, (names.now, names.base), strict=True)
            )
            amount = self._part(name, piece.change, sql)
            return "weight", {"value": now, "previous": base, "amount": amount}
        is_ratio = self._account.is_ratio
        if piece.now is None or piece.base is None or (not is_ratio and not piece.now * piece.base):
            is_new = piece.base is None if is_ratio else not piece.base
            key = ("unplanned" if is_new else "unmet") if names.is_target else ""
            return key or ("new" if is_new else "lost"), {
                "amount": self._part(name, piece.change, sql)
            }
        values = {
            "value": self._level(name, names.now, piece.now, sql),
            "previous": self._level(name, names.base, piece.base, sql, is_base=True),
        }
        if is_ratio or names.is_target:
            values["amount"] = self._part(name, piece.change, sql)
            return "off_target" if names.is_target else "rate", values
        sign = sign_of(piece.now, piece.base)
        self.facts.about(name).directions.add(sign)
        size = self._noted(
            self._narrator.amount(name, piece.change, "change"), piece.change, name, sql
        )
        return "moved", values | {"size": size, "direction": self._narrator.direction(sign)}

    def _tell_verdict(self) -> None:
        account = self._account
        dimensions = self.words["list"].join(account.looked_at)
        self._add(account.verdict, dimensions=dimensions)
        if account.largest:
            parts = [self._named_part(p.name, p.change, p.sql) for p in account.largest]
            if self.has_remainder:
                parts.append(self._named_part(self.words["the_rest"], account.remainder))
            self._add("largest", dimension=account.looked_at[0], parts=self._narrator.join(parts))
            if account.overlaps:
                self._add("overlaps")

    def _tell_split(self, split: Split) -> None:
        if split.kind == "terms":
            parts = [self._named_part(name, v, split.sql) for name, v in split.parts.items()]
            self._add("terms", parts=self._narrator.join(parts))
            return
        values = {
            k: self._part(self.words["parts"][k], v, split.sql) for k, v in split.parts.items()
        }
        for key, count in split.counts.items():
            about = self.words["counted"].format(part=self.words["parts"][key])
            values[f"{key}_count"] = self._noted(
                self._formatter.value(count), count, about, split.sql
            )
        about_it = dict(split.about)
        if "things" in about_it:
            about_it["things"] = self._narrator.things(
                expression("key_ending", "why").sub("", about_it["things"])
            )
        self._add(split.kind, **values, **about_it)

    def _level(self, name: str, when: str, value: float, sql: str, *, is_base: bool = False) -> str:
        shown = self._narrator.amount(name, value, "previous" if is_base else "level")
        about = self.words["list"].join(filter(None, (name or self._narrator.measure, when)))
        return self._noted(shown, value, about, sql)

    def _part(self, about: str, value: float, sql: str = "") -> str:
        """A part of the change, with its sign."""
        value = float(value) if abs(value) > self._nothing else 0.0
        shown = self._aside.amount(about, value, "change")
        sign = {1: "+", 0: "", -1: "−"}[sign_of(value, 0.0)]
        return self._noted(sign + shown, value, about, sql or self._account.sql)

    def _named_part(self, name: str, value: float, sql: str = "") -> str:
        return str(self.words["part"].format(name=name, amount=self._part(name, value, sql)))

    def _noted(self, shown: str, value: float, about: str, sql: str) -> str:
        self.figures.append(Sourced(shown, value, about, sql))
        return shown

    def phrase(self, key: str, **values: str) -> str:
        names, measure = self._names, self._narrator.measure
        known = {
            "Measure": measure,
            "measure": inline(measure),
            "now": self.words["in"].format(when=names.now) if names.now else "",
            "base": names.base,
            "scope": names.scope,
            "per": self._account.weighed_by,
        }
        return str(self.words[key].format(**known | values))

    def _say(self, key: str, **values: str) -> None:
        self.facts.sentences.append(self.phrase(key, **values))

    def _add(self, key: str, **values: str) -> None:
        self.facts.caveats.append(self.phrase(key, **values))
