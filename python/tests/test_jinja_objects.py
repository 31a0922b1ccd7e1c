"""With the application's objects, a Jinja file gives Jinja2's bytes or an error."""

import enum
from collections import namedtuple
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta, timezone
from pathlib import PurePosixPath
from uuid import UUID

import jinja2
import pydantic
import pytest
from conftest import write

import promptc

Tier = enum.Enum("Tier", {"PRO": "pro", "FREE": "free"})
Mode = enum.Enum("Mode", {"FAST": "fast"}, type=str)
Level = enum.IntEnum("Level", {"LOW": 0, "HIGH": 2})
Row = namedtuple("Row", "id count tier")


@dataclass
class User:
    tier: Tier = Tier.PRO
    items: list = field(default_factory=lambda: [1, 2])
    limit = 5

    def __post_init__(self):
        self.late = 1

    @property
    def banned(self):
        pytest.fail("a property was run")


@dataclass
class Basket:
    size: int = 0

    def __len__(self):
        return self.size


class Cart(pydantic.BaseModel):
    items: list[int]
    inner: "Cart | None" = None
    hidden: int = pydantic.Field(1, exclude=True)


VARIABLES = {
    "u": User(),
    "users": [User(), User(Tier.FREE)],
    "row": Row(7, 3, Tier.PRO),
    "cart": Cart(items=[1], inner=Cart(items=[2, 3])),
    "basket": Basket(),
    "mode": Mode.FAST,
    "level": Level.LOW,
    "d": date(2026, 3, 1),
    "days": [date(2026, 3, 2), date(2025, 1, 9)],
    "t": datetime(2026, 3, 1, 15, 4, 5, 60, timezone.utc),
    "gap": timedelta(0),
    "id": UUID(int=7),
    "path": PurePosixPath("a/b.txt"),
    "by_tier": {Tier.PRO: 1},
}

SAME = [
    "{{ u.tier.value|default('free') }} {{ u.tier.name }} {{ u.tier }} {{ u['tier'].value }}",
    "{{ u.missing|default('none') }} {{ u.keys is defined }} {{ u is mapping }} {{ u == none }}",
    "{% for i in u.items + cart.items + cart.inner.items %}{{ i }}{% endfor %}",
    "{{ row.id }} {{ row.count }} {{ row[-1].name }} {{ row|length }} {{ row[:2] }}",
    "{% for a, b, c in [row] %}{{ a }} {{ c }}{% endfor %}",
    "{{ users|map(attribute='tier.value')|join(',') }}",
    "{{ users|selectattr('tier', 'eq', u.tier)|list|length }}",
    "{{ mode }} {{ mode == 'fast' }} {{ mode.upper() }} {{ mode|tojson }} {{ {'fast': 1}[mode] }}",
    "{{ level }} {{ level < 1 }} {{ 'y' if level else 'n' }} {{ 'y' if gap else 'n' }}",
    "{{ d }} {{ d.year }} {{ d.isoformat() }} {{ t.isoformat() }} {{ days|sort|join(' ') }}",
    "{{ t.strftime('%A %a %B %b %d %e %F %H %I %j %M %m %p %S %T %Y %y %% %-d %-I') }}",
    "{{ d.strftime('%Y %H') }} {{ id }} {{ path ~ '!' }} {{ basket.size }}",
    "{% set all = [] %}{% for it in users %}{{ all.append(it) }}{% endfor %}{{ all[1].tier }}",
    "{{ days.append(d) }} {{ row.id }} {{ u.tier.name }}",
]

REFUSED = {
    "{{ u.banned|default(false) }}": "`banned` of `User`",
    "{% if u.banned is defined %}a{% endif %}": "`banned` of `User`",
    "{{ users|selectattr('banned')|list|length }}": "`banned` of `User`",
    "{{ u['limit']|default(0) }}": "`limit` of `User`",
    "{{ u.late|default(0) }}": "`late` of `User`",
    "{{ cart.hidden|default(0) }}": "`hidden` of `Cart`",
    "{{ cart.model_dump() }}": "`model_dump` of `Cart`",
    "{{ path.name|default('') }}": "`name` of `PurePosixPath`",
    "{{ d.weekday() }}": "`weekday` of",
    "{{ t.strftime('%Z') }}": "`%Z`",
    "{{ u }}": "`User`",
    "{{ row }}": "`Row`",
    "{{ [d] }}": "`datetime.date`",
    "{{ u.tier == 'pro' }}": "`Tier`",
    "{{ mode|upper }}": "`Mode`",
    "{% if basket %}a{% endif %}": "`__len__`",
    "{% for tier in by_tier %}{{ tier }}{% endfor %}": "Enum",
}


def rendered(folder, template, name="a.j2"):
    write(folder, {f"personas/{name}": template})
    return promptc.Workspace(folder).render("a", vars=VARIABLES, without="base").text


@pytest.mark.parametrize("template", SAME)
def test_an_object_gives_what_jinja2_gives(folder, template):
    text = rendered(folder, template)
    theirs = jinja2.Template(template, undefined=jinja2.StrictUndefined)
    assert text == theirs.render(VARIABLES, days=list(VARIABLES["days"]))


@pytest.mark.parametrize("template", REFUSED)
def test_what_needs_the_object_itself_is_named(folder, template):
    with pytest.raises(promptc.Error) as raised:
        rendered(folder, template)
    [error] = (it for it in raised.value.diagnostics if it.severity == "error")
    assert REFUSED[template] in error.message


@pytest.mark.parametrize("start", ["", "{% import 'm.md' as m %}"])
def test_other_templates_see_data_but_never_take_a_property_for_undefined(folder, start):
    write(folder, {"personas/m.md": "{% macro a() %}{% endmacro %}"})
    start = "---\ntemplate: true\n---\n" + start
    template = "{{ u.tier }} {{ u.tier == 'pro' }} {{ u|tojson }} {{ 'banned' in u }}"
    text = rendered(folder, start + template, "a.md").replace(", ", ",").replace(": ", ":")
    assert text.lower() == 'pro true {"tier":"pro","items":[1,2]} false'
    for use in ("u.banned|default(1)", "users|selectattr('banned', 'defined')|list|length"):
        with pytest.raises(promptc.Error, match="banned"):
            rendered(folder, start + "{{ " + use + " }}", "a.md")


def test_variables_in_place_of_an_overlay_are_pointed_to_vars(folder):
    write(folder, {"personas/a.j2": "{{ q }}"})
    with pytest.raises(promptc.Error) as raised:
        promptc.Workspace(folder).render("a", {"q": "hi"})
    assert "`vars={" in str(raised.value) and "the keys here" not in str(raised.value)
