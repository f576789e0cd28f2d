"""Finds rule sets, and refuses one that claims a schedule whose fixed provisions it changes."""

from difflib import get_close_matches
from pathlib import Path

from msgspec.structs import asdict

import config
from controller.errors import InputError
from controller.rules.codes import CODE_OF, CODES
from controller.rules.ruleset import RuleSet
from controller.tomlfile import load_toml

SHIPPED = Path(config.__file__).parent / "rules"


def shipped_names() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.toml"))


def rule_set_path(name: str, base: Path) -> Path:
    """`name` is a shipped rule set, or the path of a TOML file relative to `base`."""
    if name.lower().endswith(".toml"):
        return base / name
    if name.lower() in shipped_names():
        return SHIPPED / f"{name.lower()}.toml"
    raise InputError(f"no rule set is called {name!r}: use {', '.join(shipped_names())} or the path of a .toml file")


def load_rule_set(name_or_path: str, base: Path) -> RuleSet:
    path = rule_set_path(name_or_path, base)
    rules = load_toml(path, RuleSet)
    _check_sections(path, rules)
    if rules.shoe.min_decks > rules.shoe.max_decks:
        raise InputError(f"{path}: shoe.min_decks is more than shoe.max_decks")
    if not rules.adaptation and path.parent != SHIPPED and (changed := _changed_provisions(rules)):
        raise InputError(
            f"{path}: Schedule {rules.schedule} fixes {', '.join(changed)}. "
            'Put that back, or set schedule = "adaptation".'
        )
    return rules


def _check_sections(path: Path, rules: RuleSet) -> None:
    """Every alert cites something, so each code needs a section, for itself or for each of its provisions."""
    for key in rules.sections.keys() - CODES.keys() - CODE_OF.keys():
        nearest = get_close_matches(key, [*CODES, *CODE_OF], n=1, cutoff=0)[0]
        raise InputError(f"{path}: sections.{key} is not a violation code or provision; the nearest is {nearest}")
    for provision, code in CODE_OF.items():
        if CODES[code].cited and not rules.cite(provision):
            raise InputError(f'{path}: [sections] gives nothing to cite for {code}: add {code} = "..."')


def _changed_provisions(rules: RuleSet) -> list[str]:
    shipped = (load_rule_set(name, SHIPPED) for name in shipped_names())
    official = next(other for other in shipped if other.schedule == rules.schedule)
    changed = [
        f"{group}.{key}"
        for group in ("payouts", "insurance", "double", "split", "dealer")
        for key, value in asdict(getattr(rules, group)).items()
        if value != getattr(getattr(official, group), key)
    ]
    if rules.shoe.min_decks < official.shoe.min_decks or rules.shoe.max_decks > official.shoe.max_decks:
        changed.append(f"the decks at {official.shoe.decks}")
    return changed
