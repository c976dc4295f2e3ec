"""The part of GitHub's expressions and GitLab's rules that our workflows use."""

import json
import re

TERM = re.compile(r"'[^']*'|\"[^\"]*\"|\$?[A-Za-z_][\w.-]*(?:\(\))?|&&|\|\||[=!]=|[()!]|\s+")
FUNCTIONS = {"always()": True, "cancelled()": False}


def evaluate(expression, context):
    """What `context` lacks is empty."""

    def translate(term):
        if not term[0].isalpha() and term[0] != "$":
            return {"&&": " and ", "||": " or ", "!": " not "}.get(term, term.strip())
        value = FUNCTIONS | context
        for key in term.removeprefix("$").split("."):
            value = value.get(key, "") if value else ""
        return repr(value)

    expression = expression.removeprefix("${{").removesuffix("}}")
    terms = TERM.findall(expression)
    assert "".join(terms) == expression, f"cannot read {expression}"
    return eval("".join(map(translate, terms)))


def expand(values, context):
    def text(value):
        return json.dumps(value) if isinstance(value, bool) else str(value)

    return {
        name: re.sub(r"\$\{\{(.*?)\}\}", lambda m: text(evaluate(m[1], context)), text(value))
        for name, value in values.items()
    }
