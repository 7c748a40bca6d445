"""Inline mathematics as real text: letters, Greek, signs, and one level of scripts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from reportgen.errors import ReportgenError

GREEK = {
    **{"alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "varepsilon": "ε", "zeta": "ζ"},
    **{"eta": "η", "theta": "θ", "iota": "ι", "kappa": "κ", "lambda": "λ", "mu": "μ", "nu": "ν"},
    **{"xi": "ξ", "pi": "π", "rho": "ρ", "varsigma": "ς", "sigma": "σ", "tau": "τ", "upsilon": "υ"},
    **{"varphi": "φ", "chi": "χ", "psi": "ψ", "omega": "ω", "phi": "ϕ", "epsilon": "ϵ"},
    **{"Gamma": "Γ", "Delta": "Δ", "Theta": "Θ", "Lambda": "Λ", "Xi": "Ξ", "Pi": "Π"},
    **{"Sigma": "Σ", "Upsilon": "Υ", "Phi": "Φ", "Psi": "Ψ", "Omega": "Ω"},
}
SIGNS = {
    **{"le": "≤", "ge": "≥", "ne": "≠", "approx": "≈", "pm": "±", "times": "×", "infty": "∞"},
    **{"cdot": "·", "to": "→", "in": "∈", "sim": "∼", "succ": "≻", "prec": "≺"},
}
_FUNCTIONS = ("ln", "log", "exp", "min", "max")
_TOKEN = re.compile(
    r"([_^])(?:\{((?:[^{}]|\{[^{}]*\})*)\}|(\\[a-zA-Z]+|.))|\\mathrm\{([^}]*)\}|\\[a-zA-Z]+|."
)


@dataclass(frozen=True)
class Symbol:
    text: str
    italic: bool
    script: str  # "_", "^" or ""


def symbols(tex: str, script: str = "") -> Iterator[Symbol]:
    for match in _TOKEN.finditer(tex):
        token, name = match[0], match[0][1:]
        if match[1]:
            yield from symbols(match[2] or match[3] or "", match[1])
        elif match[4]:
            yield Symbol(match[4], False, script)
        elif token[0] != "\\":
            text = {"-": "−", " ": "" if script else "\xa0"}.get(token, token)
            yield Symbol(text, token.isalpha(), script)
        elif name in _FUNCTIONS:
            yield Symbol(name, False, script)
        elif name in GREEK or name in SIGNS:
            yield Symbol((GREEK | SIGNS)[name], name in GREEK and name.islower(), script)
        else:
            raise ReportgenError(
                f"a template has {token} in ${tex}$. Display it, between $$ and $$."
            )
