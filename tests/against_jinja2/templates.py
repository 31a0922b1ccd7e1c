"""Draws whole templates: statements, white space and its controls."""

import re

from expressions import filled

# `@` stands for more of the template. A list stops growing, or a loop over it might never end.
STATEMENTS = r"""
{{ <any> }} ¦ {{ x }} ¦ {{ y }} ¦ {{ x }}{{ y }} ¦ {{ own }} ¦ {{ table }} ¦ {{ ns.n }} ¦ {# a note #}
{% if <any> %}@{% endif %} ¦ {% if <bool> %}@{% elif <bool> %}@{% else %}@{% endif %}
{% for x in <list> %}@{% endfor %} ¦ {% for x in <any> %}@{% else %}@{% endfor %}
{% for x in <list> if <any> %}{{ loop.index }}/{{ loop.length }}@{% endfor %}
{% for x, y in <dict>.items() %}@{{ ', ' if not loop.last }}{% endfor %}
{% for y in <ints> %}{{ loop.cycle('a', 'b') }}{{ loop.changed(y) }}{{ loop.revindex0 }}@{% endfor %}
{% for y in <texts> %}{{ loop.previtem|default('^') }}{{ loop.nextitem is defined }}{% endfor %}
{% for x, y in <rows>|groupby('n') %}@{% endfor %}
{% for x in [<list>] recursive %}{{ loop.depth }}{{ loop(x) if x is sequence and x is not string else x }}{% endfor %}
{% set x = <any> %} ¦ {% set y = <text> %} ¦ {% set x, y = <any>, <any> %} ¦ {% set x %}@{% endset %}
{% set y | upper %}@{% endset %} ¦ {% set ns.n = ns.n + 1 %} ¦ {% with x = <any> %}@{% endwith %}
{% with x = y, y = x %}@{% endwith %} ¦ {% filter indent(2) %}@{% endfilter %}
{% raw %} {{ kept }} {% endraw %} ¦ {{ show(<any>) }} ¦ {{ show(<any>, b=<any>)|trim }}
{% macro inner(x, z=<any>) %}@{{ z }}{% endmacro %}{{ inner(<any>) }}
{% call(y) around(<any>) %}@{% endcall %} ¦ {{ comma() }} ¦ {{ turn.next() }}{{ turn.current }}
{% set _ = own.append(<any>) if own|length < 9 %} ¦ {% set _ = own.extend(<list>) if own|length < 9 %} ¦ {{ own.insert(<small>, <any>) if own|length < 9 }}
{{ own.pop() if own }} ¦ {% set _ = own.reverse() %} ¦ {% set x = own %} ¦ {{ table.pop('a', none) }}
{% set _ = table.update(<dict>) %} ¦ {% set _ = table.setdefault(<text>, []).append(<any>) %}
{% set x = <ints>|select %}{{ x|first }}{{ x|list }}{{ x|list }}
{{ list1.append(<any>) if list1|length < 9 }}{{ list1 }} ¦ {{ dict1.update(<dict>) }}{{ dict1 }} ¦ {{ ints1.sort() }}{{ ints1 }}
{% for x in rows1 %}{{ x.pop('note', 0) }}{{ x.tags.append(y) }}{% endfor %}{{ rows1 }}
{% macro loose() %}{{ varargs }}{{ kwargs.pop('a', 0) }}{{ kwargs }}{% endmacro %}{{ loose(<any>, a=1, b=<any>) }}"""
STATEMENTS = re.split(" ¦ |\n", STATEMENTS.strip())

# `$` stands for the folder of the other files.
LINKS = r"""
{% include '$part.j2' %} ¦ {% include '$' ~ 'part.j2' %} ¦ {% include '$none.j2' ignore missing %}
{% include ['$none.j2', '$part.j2'] %} ¦ {% include '$kit.j2' without context %}
{% import '$kit.j2' as kit %}{{ kit.tag(<any>) }}{{ kit.word }}
{% from '$kit.j2' import tag, word as y with context %}{{ tag(<any>) }}"""
LINKS = re.split(" ¦ |\n", LINKS.strip())
KIT = "{% set word = 'w' %}{% macro tag(a) %} {{ a }}{{ x|default('-') }} {% endmacro %}"
FRAME = (
    "@{% block one %}@{% endblock %}{% for x in ints1 %}{% block two scoped %}{{ x }}"
    "{% endblock %}{% endfor %}{{ self.one() }}"
)
CHILDREN = [
    "{% extends '$frame.j2' %}{% block one %}@{% endblock %}",
    "{% extends '$frame.j2' %}{% block two %}{{ super() }}@{% endblock two %}{% set y = 2 %}",
]

OPENING = (
    "{% set x = 1 %}{% set y = 'y' %}{% set own = [] %}{% set table = {'a': [0]} %}"
    "{% set ns = namespace(n=0) %}{% set comma = joiner() %}{% set turn = cycler(1, 'b') %}"
    "{% macro show(a, b='-') %} {{ a }}{{ b }}\n{% endmacro %}"
    "{% macro around(a) %}({{ caller(a) }}){% endmacro %}"
)
GAPS = ["", "", "", " ", "\n", "\n", "  ", "\n  ", " \n\t", "\n\n", "\r\n", "word", "é\n", "} {"]


def written(draw, form, among, depth):
    """The form, with white space around its tags, and some of `among` for each `@`."""

    def opening(mark):
        return draw.choice(GAPS) + mark[1] + draw.choice(["", "", "", "", "-", "+"]) + " "

    def closing(mark):
        signs = ["", "", "", "", "-"] + ([] if mark[1] == "}" else ["+"])
        return " " + draw.choice(signs) + mark[0][1:] + draw.choice(GAPS)

    def statements():
        forms = [form for form in among if depth > 0 or "@" not in form]
        chosen = draw.choices(forms, k=draw.randint(1, 3))
        return "".join(written(draw, form, among, depth - 1) for form in chosen)

    form = re.sub(r" ([}%#])\}", closing, re.sub(r"(\{[{%#]) ", opening, form))
    # Jinja2 has no `+` in this one place, where promptc lets it pass.
    form = form.replace(" raw +%}", " raw %}")
    first, *others = (filled(draw, part, 0, ("x", "y")) for part in form.split("@"))
    return first + "".join(statements() + part for part in others)


def files(draw, name):
    """`name`.j2, and the files that it may load. Brackets keep the white space at its ends."""
    lot = draw.random()
    if lot < 0.6:
        return {f"{name}.j2": filled(draw, "[{{ <any> }}]", 3)}
    if lot < 0.85:
        return {f"{name}.j2": OPENING + written(draw, "[@]", STATEMENTS, 2)}
    among = [form.replace("$", f"{name}/") for form in STATEMENTS + LINKS * 4]
    child = draw.choice(CHILDREN).replace("$", f"{name}/") if lot < 0.93 else "[@]"
    return {
        f"{name}.j2": OPENING + written(draw, child, among, 1),
        f"{name}/frame.j2": written(draw, f"[{FRAME}]", among, 0),
        f"{name}/part.j2": written(draw, "@", STATEMENTS, 0),
        f"{name}/kit.j2": written(draw, KIT, [], 0),
    }
