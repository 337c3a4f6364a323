"""Finds public names that lack a comment, by reading the XML that Doxygen writes."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, parse

CLASSES = ("class", "struct", "union")
# Each alias in the Doxyfile, and the heading that it makes.
SECTIONS = {"@threads": "Thread safety", "@java": "In Java"}


def comment_of(element: Element) -> str:
    parts = [*element.findall("briefdescription"), *element.findall("detaileddescription")]
    return "".join(text for part in parts for text in part.itertext()).strip()


def has_contract(element: Element) -> bool:
    """Whether the comment says more than its thread safety and its Java counterpart."""
    rest = comment_of(element)
    for section in element.iterfind("detaileddescription//simplesect[@kind='par']"):
        rest = rest.replace("".join(section.itertext()).strip(), "")
    return bool(rest.strip())


def needs_no_comment(member: Element) -> bool:
    name, arguments = member.findtext("name", ""), member.findtext("argsstring", "")
    is_hidden = member.get("prot") == "private" or member.get("kind") == "friend"
    is_specialization = member.get("kind") == "variable" and "<" in name  # Its template has one.
    is_routine = name.startswith("~") or arguments.endswith(("=delete", "=default"))
    return is_hidden or is_specialization or is_routine


def has_return_type(function: Element) -> bool:
    return any(text for part in function.findall("type") for text in part.itertext())


def faults_of(element: Element, needs_sections: bool) -> Iterator[str]:
    if not has_contract(element):
        yield "is not documented"
    headings = {title.text for title in element.iterfind("detaileddescription//simplesect/title")}
    for alias, heading in SECTIONS.items():
        if needs_sections and heading not in headings:
            yield f"has no {alias}"
    for value in element.iterfind("enumvalue"):
        name = value.findtext("name", "")
        # A table in the enum's own comment will do.
        if not comment_of(value) and not re.search(rf"\b{name}\b", comment_of(element)):
            yield f"has a value {name} that is not documented"


def problems_in(compound: Element) -> Iterator[str]:
    def report(element: Element, name: str, needs_sections: bool) -> list[str]:
        place = next(element.iterfind("location")).attrib
        start = f"{place['file']}:{place.get('line', 1)}: {name}"
        return [f"{start} {fault}" for fault in faults_of(element, needs_sections)]

    is_class = compound.get("kind") in CLASSES
    yield from report(compound, compound.findtext("compoundname", ""), is_class)
    for member in compound.iterfind("sectiondef/memberdef"):
        if not needs_no_comment(member):
            # A deduction guide looks like a function with no return type.
            is_function = member.get("kind") == "function" and has_return_type(member)
            is_free_function = is_function and not is_class
            yield from report(member, member.findtext("name", ""), is_free_function)


def undocumented_names(xml: Path) -> list[str]:
    problems: list[str] = []
    for entry in parse(xml / "index.xml").iterfind("compound"):
        name = entry.findtext("name", "")
        if entry.get("kind") in ("page", "dir") or re.fullmatch(r".*\.dox|std(::.*)?", name):
            continue
        for compound in parse(xml / f"{entry.get('refid')}.xml").iterfind("compounddef"):
            if compound.get("prot") != "private":
                problems += problems_in(compound)
    return problems
