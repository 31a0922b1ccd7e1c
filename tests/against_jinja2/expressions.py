"""Draws values, and expressions over them. Most fit their types, and some do not."""

import re

TEXTS = [
    *[
        "",
        " ",
        "a",
        "ab",
        "Ab",
        "b",
        "-",
        ", ",
        "\n",
        "false",
        "no",
        "0",
        "10",
        "9",
        " 42 ",
        "-3.50",
    ],
    *["1e3", "0x1F", "1_000", "nan", "it's", 'say "hi"', "'\"", "back\\slash", "a,b,,c", "a\tb\tc"],
    *["Hello, World", "hello wORLD-wide (web) x2y", "  two\n\n  lines \n", "one\r\ntwo\x0cthree"],
    *[
        "Straße ÉCOLE ΟΔΟΣ",
        "日本語 text",
        "🙂\u00a0\u200b\x7f\x1f",
        "e\u0301\u2028x",
        "a/b?c=d&e f~",
    ],
    *["<b>R&D</b> &amp; <!-- <i> --> &lt;x&gt; &#233;&hellip; <open", "%s", "{}", "snake_case"],
    "See (https://a.example/x_(y)), <www.example.org:80/?q> or me@example.com. example.net,",
    "mailto:a@b.c HTTP://127.0.0.1 http://[::1]/ a.com www.x http://a..b @a@b.c (ab.org/(c).",
    "A well-known long-winded sentence--with a dash, and state-of-the-art anticonstitutional words.",
    "The quick brown fox jumps over the lazy dog.  It does so again and again,\nuntil the day ends "
    "and the dog, which has had enough of it by then, goes home.",
]
INTS = [0, 1, 1, 2, 2, 3, 5, 7, 10, 42, 255, 1250, 1234567, -1, -2, -7, 2**53 + 1, 10**19]
FLOATS = [0.0, -0.0, 0.1, 0.5, 1.0, 1.5, 2.5, -2.5, 2.675, 3.14159, 1e-5, 1e15, 1e16, 1234567.891]
KEYS = ["a", "B", "c", "name", "items", "title"]

# `<kind>` stands for another expression. Forms are divided by `¦` and by line breaks.
FORMS = {
    "text": r"""
<any> ~ <any> ¦ <text> + <text> ¦ <text> * <small> ¦ <text>[<slice>] ¦ <text>[<small>]
<any>|<recase> ¦ <text>|<recase> ¦ <any>|string ¦ <text>|trim ¦ <text>|trim(<text>)
<any>|center(<width>) ¦ <text>|replace(<text>, <any>) ¦ <text>|replace(<text>, <text>, count=<small>)
<text>|indent ¦ <text>|indent(<small>, <bool>, <bool>) ¦ <text>|indent(width=<text>, blank=true)
<text>|truncate(<width>) ¦ <text>|truncate(<width>, <bool>, <text>, <small>)
<text>|wordwrap(<width>) ¦ <text>|wordwrap(<width>, <bool>, '|', <bool>) ¦ <text>|reverse
<any>|tojson ¦ <any>|tojson(indent=<small>) ¦ <any>|pprint ¦ <rows>|pprint ¦ <any>|e ¦ <text>|safe
<text>|urlize ¦ <any>|urlize(<width>, <bool>, <text>, <text>)
<text>|forceescape ¦ <text>|striptags ¦ <any>|urlencode ¦ <dict>|xmlattr ¦ <number>|filesizeformat
<number>|filesizeformat(true) ¦ <list>|join ¦ <list>|join(<text>) ¦ <rows>|join(', ', attribute=<field>)
<text>|first ¦ <text>|last ¦ <texts>|max ¦ <texts>|min(case_sensitive=true) ¦ <text>.<change>()
<text>.<strip>() ¦ <text>.<strip>(<text>) ¦ <text>.<pad>(<width>) ¦ <text>.<pad>(<width>, '*')
<text>.zfill(<width>) ¦ <text>.expandtabs(<small>) ¦ <text>.replace(<text>, <text>, <small>)
<text>.removeprefix(<text>) ¦ <text>.removesuffix(<text>) ¦ <text>.join(<texts>)
'%s and %r, %a%%' % (<any>, <any>, <any>) ¦ '%s' % <any> ¦ '%(a)s' % <dict> ¦ <text> % <any>
'[%<flags><size><style>]' % <number> ¦ '[%<flags><size>s]'|format(<any>) ¦ '%(n)5s'|format(n=<any>)
'{} {!r} {{}}'.format(<any>, <any>) ¦ '{1}{0}{k[a]}'.format(<any>, <any>, k=<dict>)
'[{:<align><sign><size>}]'.format(<any>) ¦ '[{:<align><sign><grouped><style>}]'.format(<number>)
'{:<sign><grouped>}'.format(<number>) ¦ '{:{}}'.format(<text>, <width>) ¦ '{a}'.format_map(<dict>)
'\a\v\/\x41\101\u00e9\U0001F642\d\é' "\"" ¦ <text> if <any> ¦ <rows>[0].name""",
    "int": r"""
<int> <arithmetic> <int> ¦ <int> ** <small> ¦ -<int> ¦ <any>|length ¦ <list>|count ¦ <any>|int
<text>|int(-1, <base>) ¦ <int>|abs ¦ <int>|round(<small>) ¦ <text>|wordcount ¦ <ints>|sum
<rows>|sum(attribute='n', start=<int>) ¦ <ints>|max ¦ <text>.<find>(<text>) ¦ <bool> + <bool>
<text>.<find>(<text>, <small>, <width>) ¦ <list>.count(<any>) ¦ <ints>.index(<int>)""",
    "float": r"""
<number> <arithmetic> <float> ¦ <number> / <number> ¦ <float> ** <small> ¦ -<float> ¦ <any>|float
<float>|round ¦ <float>|round(<small>) ¦ <number>|round(<small>, 'floor') ¦ <float>|abs
<number>|round(precision=1, method='ceil') ¦ <text>|float(default=<any>)""",
    "bool": r"""
<any> == <any> ¦ <any> != <any> ¦ <any> <order> <any> ¦ <number> <order> <number> <order> <number>
<text> <order> <text> ¦ <ints> <order> <ints> ¦ <any> in <any> ¦ <text> in <text> ¦ <any> not in <list>
<text> in <dict> ¦ not <any> ¦ <any> is <test> ¦ <any> is not <test> ¦ <int> is divisibleby(<small>)
<any> is sameas(none) ¦ <text>.<question>() ¦ <text>.startswith(<text>) ¦ <int> is in(<ints>)
<text>.endswith((<text>, <text>), <small>) ¦ <dict>.<key> is defined ¦ <any>[<any>] is defined
<dict>.keys() == <dict>.keys() ¦ <any> in <dict>.values() ¦ <any> in <list>|select""",
    "texts": r"""
<text>.<split>() ¦ <text>.<split>(<text>) ¦ <text>.<split>(none, <small>) ¦ <text>.splitlines(<bool>)
<text>.<split>(',', maxsplit=<small>) ¦ <text>.partition(<text>) ¦ <text>.rpartition(<text>)
<text>|list ¦ <dict>.keys() ¦ <dict>|list ¦ <texts>|sort ¦ <texts>|sort(<bool>, <bool>) ¦ <texts>|unique
<list>|map('string') ¦ <texts>|map('<recase>')|list ¦ <texts>|map('center', width=<width>)|list
<rows>|map(attribute='name')|list ¦ [<text>, <text>]""",
    "ints": r"""
range(<small>) ¦ range(<small>, <width>, <small>) ¦ <ints>[<slice>] ¦ <ints>|sort(reverse=<bool>)
<ints>|select('odd')|list ¦ <ints>|reject('<order>', <int>) ¦ <ints>|reverse ¦ [<int>, <int>, <int>]""",
    "rows": r"""
<rows>|sort(attribute=<field>) ¦ <rows>|sort(attribute='n,name', reverse=true) ¦ <rows>[<slice>]
<rows>|selectattr(<field>)|list ¦ <rows>|rejectattr(<field>, '<test>') ¦ <rows>|unique(attribute=<field>)|list
<rows>|selectattr('n', 'eq', <small>)|list""",
    "list": r"""
[<any>, <any>] ¦ (<any>,) ¦ (<any>, <any>) ¦ [] ¦ <list> + <list> ¦ <list> * <small> ¦ <any>|list
<list>[<slice>] ¦ <list>|select|list ¦ <list>|reject('<test>')|list ¦ <list>|unique|list ¦ <list>|sort
<list>|reverse|list ¦ <list>|batch(<small>, <any>)|list ¦ <list>|slice(<small>, fill_with=<any>)|list
<dict>.items() ¦ <dict>.values() ¦ <dict>|items|list ¦ <dict>|dictsort ¦ <list>.copy()
<dict>|dictsort(<bool>, 'value', <bool>) ¦ <rows>|groupby(<field>) ¦ <rows>|groupby('note', default='-')
<rows>|groupby('name')|map(attribute='grouper')|list ¦ <rows>|map(attribute=<field>, default=<any>)|list""",
    "dict": r"""
{'a': <any>, <text>: <any>} ¦ {<int>: <any>, <any>: 1} ¦ {} ¦ dict(a=<any>) ¦ dict(<dict>, c=<any>)
dict(<dict>.items()) ¦ <dict>.copy() ¦ <rows>|first ¦ <rows>|max(attribute=<field>)
dict.fromkeys(<texts>, <any>) ¦ <rows>|selectattr(<field>)|first""",
    "any": r"""
<any> or <any> ¦ <any> and <any> ¦ <any> if <any> else <any> ¦ <any> <arithmetic> <any> ¦ <dict>.<key>
<dict>['<key>'] ¦ <dict>.get(<text>) ¦ <dict>.get('<key>', <any>) ¦ <list>[<small>] ¦ <list>|first
<list>|last ¦ <any>|default(<any>) ¦ <any>|d(<any>, true) ¦ <dict>.<key>|default(<any>) ¦ <list>|min
<rows>|map(attribute=<field>)|map('string')|first""",
}
FORMS = {kind: re.split(" ¦ |\n", forms.strip()) for kind, forms in FORMS.items()}

WORDS = {
    "small": "0 1 1 2 2 3 4 -1 -2",
    "width": "1 3 4 7 10 15 24 41",
    "slice": ": 1: :2 1:-1 -2: :: ::-1 ::2 3:0:-2 -9:9 5:2",
    "recase": "upper lower title capitalize",
    "change": "upper lower title capitalize swapcase casefold",
    "strip": "strip lstrip rstrip",
    "pad": "center ljust rjust",
    "split": "split rsplit",
    "find": "find rfind count index",
    "question": "isalpha isalnum isdigit isspace islower isupper istitle isascii isprintable",
    "test": "defined undefined none boolean true false integer float number string mapping "
    "sequence iterable callable escaped lower upper odd even",
    "arithmetic": "+ - * // %",
    "order": "< <= > >=",
    "base": "0 2 10 16",
    "field": "'name' 'n' 'note' 'tags.0'",
    "key": " ".join(KEYS),
    "flags": "_ _ - + 0 # +0 -0",
    "size": "_ 6 12 .0 .2 9.3",
    "grouped": "_ 9 09 , 012, .0 .1 .3 ,.2",
    "style": "d d f f e g G x o % E",
    "align": "_ _ < > ^ *^ 0=",
    "sign": "_ _ _ + #",
}
KINDS_OF = {
    "number": ["int", "float"],
    "list": ["list", "list", "texts", "ints", "rows"],
    "any": [*FORMS, "text", "int"],
}
HOLE = re.compile(r"<([a-z]+)>")


def value(draw, kind, depth=2):
    def several(kind):
        return [value(draw, kind, depth - 1) for _ in range(draw.randrange(6))]

    def row():
        fields = {"name": draw.choice(TEXTS[2:6]), "n": draw.randrange(3), "tags": several("text")}
        return fields | ({"note": value(draw, "text")} if draw.random() < 0.8 else {})

    if kind == "any":
        kinds = ["text", "int", "float", "bool", "none"] + (["list", "dict"] if depth > 0 else [])
        kind = draw.choice(kinds)
    return {
        "text": lambda: draw.choice(TEXTS),
        "int": lambda: draw.choice(INTS),
        "float": lambda: draw.choice([*FLOATS, draw.uniform(-9, 9) * 10 ** draw.randint(-9, 22)]),
        "bool": lambda: draw.random() < 0.5,
        "none": lambda: None,
        "texts": lambda: several("text"),
        "ints": lambda: several("int"),
        "rows": lambda: [row() for _ in range(draw.randrange(5))],
        "list": lambda: several("any"),
        "dict": lambda: dict(zip(draw.sample(KEYS, 6), several("any"), strict=False)),
    }[kind]()


def variables(draw):
    return {f"{kind}{number}": value(draw, kind) for kind in FORMS for number in (1, 2)}


def expression(draw, kind, depth, names=()):
    """`names` are those that statements may have set, to values of any kind."""
    if kind in WORDS:
        return draw.choice(WORDS[kind].split()).replace("_", "")
    if names and draw.random() < (0.4 if kind == "any" else 0.05):
        return draw.choice(names)
    if draw.random() < 0.02:
        kind = "any"
    kind = draw.choice(KINDS_OF.get(kind, [kind]))
    if depth > 0:
        return f"({filled(draw, draw.choice(FORMS[kind]), depth - 1, names)})"
    if draw.random() < 0.005:
        return "missing"
    return f"{kind}{draw.randint(1, 2)}" if draw.random() < 0.6 else f"({value(draw, kind)!r})"


def filled(draw, form, depth, names=()):
    def fill(hole):
        text = expression(draw, hole[1], draw.randint(0, depth), names)
        # Without its brackets, an expression also tries the order of operators.
        return text[1:-1] if text.startswith("(") and draw.random() < 0.05 else text

    return HOLE.sub(fill, form)
