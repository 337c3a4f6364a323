"""Turns the Markdown pages, and the files that they link to, into pages for Doxygen.

Doxygen reads Markdown in its own way: `@`, `#` and `%` are commands, and `page.md#section` leads
nowhere. So cmark-gfm, which is GitHub's parser, makes the HTML. Doxygen only frames it, and colours
the C++ and links it to the API reference.
"""

import html
import re
import shlex
import shutil
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from refresh import ROOT, PageError, run

OUTPUT = ROOT / "build/docs"
STAGED = OUTPUT / "staged"
HTML = OUTPUT / "html"

# These match what cmark-gfm writes. What a page shows as code is escaped, and cannot match.
TITLE = re.compile(r"<h1[^>]*>(.*?)</h1>")
HEADING = re.compile(r"<(?P<tag>h[1-6])>(?P<text>.*?)</(?P=tag)>")
LINK = re.compile(r'(?P<start><(?:a|img) [^>]*?(?:href|src)=")(?P<url>[^"]*)')
PLAYER = re.compile(r"<!-- player: (?P<name>[\w-]+): (?P<command>.*?) -->")
CODE = re.compile(r'<pre><code(?: class="language-([^"]*)")?>(.*?)</code></pre>', re.DOTALL)


@dataclass
class Page:
    name: str
    title: str
    body: str  # HTML
    children: list["Page"] = field(default_factory=list)


@cache
def markdown_pages() -> list[Path]:
    found = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("tutorials/**/*.md")]
    found = [page for page in found if page.name != "explanation.md"]  # Students fill that in.
    return sorted(found, key=lambda page: (page.parent, page.name != "README.md", page.name))


def name_of(path: Path) -> str:
    """The name of the site's page for a file or folder of the project."""
    if path == ROOT / "README.md":
        return "index"
    words = re.sub(r"[^A-Za-z0-9_]", "-", str(path.relative_to(ROOT)))
    return words.removesuffix("-md") if path in markdown_pages() else f"source-{words}"


def plain_text(markup: str) -> str:
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


def with_anchors(body: str) -> str:
    """Gives each heading the anchor that a git host would."""
    seen: Counter[str] = Counter()

    def anchored(heading: re.Match[str]) -> str:
        words = re.sub(r"[^\w -]", "", plain_text(heading["text"])).lower().replace(" ", "-")
        anchor = f"{words}-{seen[words]}" if seen[words] else words
        seen[words] += 1
        return f'<{heading["tag"]} id="{anchor}">{heading["text"]}</{heading["tag"]}>'

    return HEADING.sub(anchored, body)


def embedded_player(player: re.Match[str], page: Path, programs: Path) -> str:
    path = HTML / f"{name_of(page)}-player-{player['name']}.html"
    if path.exists():
        raise PageError(f"two players are named {player['name']}")
    run(f"{player['command']} --html {shlex.quote(str(path))}", programs)
    command = html.escape(player["command"])
    return (
        f'<figure class="player"><iframe src="{path.name}" title="{command}" loading="lazy">'
        f'</iframe><figcaption>Step through <code>{command}</code> here, or <a href="{path.name}">'
        "on a page of its own</a>.</figcaption></figure>"
    )


def site_url(url: str, page: Path, linked: set[Path]) -> str:
    """Where a link on `page` leads in the site. A file or folder is added to `linked`."""
    parts = urlsplit(url)
    if parts.scheme or parts.netloc or not parts.path:
        return url
    target = (page.parent / unquote(parts.path)).resolve()
    if not target.exists() or ROOT not in target.parents:
        return url  # link_check.py will report it, together with any others.
    if target.suffix in (".svg", ".png"):
        return Path(shutil.copy(target, HTML / f"{name_of(target)}{target.suffix}")).name
    linked.add(target)
    return f"{name_of(target)}.html" + (f"#{parts.fragment}" if parts.fragment else "")


def markdown_page(path: Path, programs: Path, linked: set[Path]) -> Page:
    extensions = ["-e", "table", "-e", "strikethrough", "-e", "tasklist"]
    body = subprocess.check_output(["cmark-gfm", "--unsafe", *extensions, path], encoding="utf-8")
    title = TITLE.search(body)
    try:
        if not title:
            raise PageError("a page needs a `# Title`")
        body = with_anchors(body.replace(title[0], "", 1))
        body = LINK.sub(lambda link: link["start"] + site_url(link["url"], path, linked), body)
        body = PLAYER.sub(lambda player: embedded_player(player, path, programs), body)
    except PageError as error:
        raise PageError(f"{path.relative_to(ROOT)}: {error}") from None
    body = body.replace("<table>", '<table class="prose">')
    return Page(name_of(path), plain_text(title[1]), body)


def list_page(name: str, title: str, children: list[Page]) -> Page:
    links = [f'<a href="{each.name}.html">{html.escape(each.title)}</a>' for each in children]
    return Page(name, title, f"<ul>{''.join(f'<li>{link}</li>' for link in links)}</ul>", children)


def source_page(path: Path, linked: set[Path]) -> Page | None:
    """The page for a file or folder, if a link leads to it, into it, or to a folder around it."""
    wanted = any(each.is_relative_to(path) or path.is_relative_to(each) for each in linked)
    if not wanted or path.name == "__pycache__" or path in markdown_pages():
        return None
    if path.is_dir():
        return list_page(name_of(path), f"{path.name}/", source_pages(path, linked))
    language = "cpp" if path.suffix in (".cpp", ".hpp") else "text"
    text = html.escape(path.read_text("utf-8", errors="replace"))
    body = f'<pre><code class="language-{language}">{text}</code></pre>'
    return Page(name_of(path), path.name, f"<p><code>{path.relative_to(ROOT)}</code></p>{body}")


def source_pages(folder: Path, linked: set[Path]) -> list[Page]:
    return [page for each in sorted(folder.iterdir()) if (page := source_page(each, linked))]


def book(folder: Path, pages: dict[Path, Page]) -> list[Page]:
    """The pages in a folder, under its README if it has one. Those of its subfolders come last."""
    found = [page for path, page in pages.items() if path.parent == folder]
    for subfolder in sorted(each for each in folder.iterdir() if each.is_dir()):
        found += book(subfolder, pages)
    if folder / "README.md" in pages:
        found[0].children = found[1:]
        return found[:1]
    return found


def page_tree(programs: Path) -> list[Page]:
    linked = {ROOT / "reference"}
    pages = {path: markdown_page(path, programs, linked) for path in markdown_pages()}
    front = pages.pop(ROOT / "README.md")
    manual = book(ROOT / "docs", pages) + [pages[path] for path in pages if path.parent == ROOT]
    # The front page's table of the manual has the order in which to read it.
    order = re.findall(r'href="([^"]*)\.html', front.body.partition('id="manual"')[2])
    manual.sort(key=lambda page: order.index(page.name) if page.name in order else len(order))
    return [
        front,
        *book(ROOT / "tutorials", pages),
        list_page("manual", "Manual", manual),
        list_page("source", "Source code", source_pages(ROOT, linked)),
    ]


def include(command: str, name: str, text: str) -> str:
    """Doxygen looks for no commands in an included file, so nothing needs escaping."""
    (STAGED / name).write_text(text, "utf-8")
    return f"{command} {name}"


def include_code(name: str, language: str | None, escaped: str) -> str:
    if language == "cpp":
        return include("@include", f"{name}.cpp", html.unescape(escaped))
    if language == "console":
        escaped = re.sub(r"(?m)^\$ .*", r'<span class="command">\g<0></span>', escaped)
    return include("@htmlinclude[block]", f"{name}.html", f'<pre class="fragment">{escaped}</pre>')


def doxygen_comment(page: Page) -> str:
    title = re.sub(r'[\\@&$#<>%"]', r"\\\g<0>", page.title)
    lines = [f"@mainpage {title}" if page.name == "index" else f"@page {page.name} {title}"]
    pieces = CODE.split(page.body)  # Text, language, code, text, language, code, ..., text.
    for i in range(0, len(pieces), 3):
        lines.append(include("@htmlinclude[block]", f"{page.name}.{i}.html", pieces[i]))
        if i + 1 < len(pieces):
            lines.append(include_code(f"{page.name}.{i + 1}", pieces[i + 1], pieces[i + 2]))
    if page.children:
        # This builds the navigation tree. The page has links of its own, so these are hidden.
        subpages = [f"@subpage {child.name}" for child in page.children]
        lines += ['<div style="display: none">', *subpages, "</div>"]
    comment = "".join(f"/// {line}\n" for line in lines)
    return "\n".join([comment, *map(doxygen_comment, page.children)])


def stage_pages(programs: Path) -> Path:
    """Returns the file for Doxygen to read. Figures and players go straight into the site."""
    STAGED.mkdir(parents=True)
    HTML.mkdir()
    staged = STAGED / "pages.dox"
    staged.write_text("\n".join(map(doxygen_comment, page_tree(programs))), "utf-8")
    return staged
