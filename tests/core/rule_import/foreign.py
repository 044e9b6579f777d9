"""Rule files spelled as other programs spell them. A rule is (left, right, n, n_a, n_b, n_ab)."""

import csv
import io
from xml.sax.saxutils import escape, quoteattr

import pandas as pd


def figures(rule):
    _, _, n, n_a, n_b, n_ab = rule
    shares = (n_ab / n, n_ab / n_a, n_a / n, n_ab / n_a / (n_b / n))
    return dict(zip(("support", "confidence", "coverage", "lift"), shares, strict=True))


def braced(names):
    return "{" + ",".join(reversed(names)) + "}"


def arules(rules, sep=",", dec=".", quote=True, split=False, numbered=False, count=True):
    """As `write` and `write.table` do: 15 digits, and a backslash before a quote in a name."""

    def text(cell):
        return '"' + cell.replace('"', '\\"') + '"' if quote else cell

    sides = ["LHS", "RHS"] if split else ["rules"]
    lines = [map(text, [*sides, "support", "confidence", "coverage", "lift"] + ["count"] * count)]
    for number, rule in enumerate(rules, 1):
        texts = [braced(rule[0]), braced(rule[1])]
        texts = [str(number)] * numbered + (texts if split else [" => ".join(texts)])
        numbers = [*figures(rule).values()] + [rule[5]] * count
        lines.append([*map(text, texts), *(f"{x:.15g}".replace(".", dec) for x in numbers)])
    return "".join(sep.join(line) + "\n" for line in lines)


def mlxtend_frame(rules):
    return pd.DataFrame(
        {
            "antecedents": frozenset(rule[0]),
            "consequents": frozenset(rule[1]),
            "antecedent support": rule[3] / rule[2],
            "consequent support": rule[4] / rule[2],
            **{key: figures(rule)[key] for key in ("support", "confidence", "lift")},
            "conviction": float("inf"),
        }
        for rule in rules
    )


def mlxtend(rules, spell=None):
    frame = mlxtend_frame(rules)
    for side in frame.columns[:2] if spell else ():
        frame[side] = [spell(sorted(names)) for names in frame[side]]
    return frame.to_csv(quoting=csv.QUOTE_MINIMAL)


def pmml(rules, by_r=False):
    """With a prefix, ids that are no numbers, itemsets' supports and no lift.

    R's package pmml escapes a name, and then its XML library does so again.
    """
    sets = {rule[side]: rule[3 + side] / rule[2] for rule in rules for side in (0, 1)}
    ids = {names: f"s{number}" for number, names in enumerate(sets)}
    items = sorted({name for names in sets for name in names})
    out = io.StringIO()
    out.write(
        '<?xml version="1.0"?>\n<!-- a > b -->\n<p:PMML xmlns:p="http://www.dmg.org/PMML-3_2">'
    )
    program = "R PMML Generator - Package pmml" if by_r else "Another"
    out.write(f'<p:Header><p:Application name="{program}"/></p:Header>')
    out.write(f'<p:AssociationModel numberOfTransactions="{rules[0][2]}">\n')
    for number, name in enumerate(items):
        out.write(f'<p:Item id="i{number}" value={quoteattr(escape(name) if by_r else name)}/>\n')
    for names, support in sets.items():
        members = "".join(f'<p:ItemRef itemRef="i{items.index(name)}"/>' for name in names)
        out.write(f'<p:Itemset id="{ids[names]}" support="{support:.7g}">{members}</p:Itemset>\n')
    for rule in rules:
        out.write(
            f'<p:AssociationRule antecedent="{ids[rule[0]]}" consequent="{ids[rule[1]]}" '
            f'support="{rule[5] / rule[2]:.7g}" confidence="{rule[5] / rule[3]:.7g}"/>\n'
        )
    return out.getvalue() + "</p:AssociationModel></p:PMML>\n"
