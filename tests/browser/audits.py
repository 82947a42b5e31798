"""What is measured on an open page. Each function gives the faults that it finds."""

from pathlib import Path

from tests.browser.tools import AXE

_LAYOUT = """() => {
    const box = (node) => node.getBoundingClientRect();
    const middle = (node) => (box(node).top + box(node).bottom) / 2;
    const all = (selector, isWrong) => [...document.querySelectorAll(`article ${selector}`)].filter(isWrong);
    return [
        ...all("math", (math) => !box(math).width || /\\\\[a-z]/i.test(math.textContent)),
        ...all("merror", () => true),
        ...all("mfrac", ({ children: [above, below] }) => box(above).bottom > box(below).top + 1),
        ...all("msup", ({ children: [base, power] }) => box(power).bottom >= box(base).bottom),
        ...all("msub", ({ children: [base, index] }) => middle(index) <= middle(base)),
    ].map((node) => `${node.tagName} ${node.textContent}`);
}"""

# Gathers one of each symbol in one equation, whose fonts the browser can then be asked for.
_SYMBOLS = """() => {
    const probe = document.createElementNS("http://www.w3.org/1998/Math/MathML", "math");
    const symbols = [...document.querySelectorAll("article :is(mi, mo, mn, mtext)")];
    probe.innerHTML = [...new Set(symbols.map((each) => each.outerHTML))].join("");
    probe.id = "symbols";
    document.body.append(probe);
    probe.getBoundingClientRect();
}"""


def inaccessible(tab, scope="html", known_looks=None):
    """axe's serious findings. This thins out the page, so it comes last."""
    findings = hard_to_see(tab, scope, [] if known_looks is None else known_looks)
    return findings + tab.evaluate("(scope) => accessibility.judgeStructure(scope)", scope)


def hard_to_see(tab, scope, known_looks):
    """The findings of axe's slow rules on style. Looks that pass join `known_looks`, which are skipped."""
    if not tab.evaluate("'axe' in window"):
        for script in (AXE, Path(__file__).with_name("accessibility.js")):
            tab.evaluate(script.read_text("utf-8") + ";0")
    findings, good = tab.evaluate("(given) => accessibility.judgeLooks(...given)", [scope, known_looks])
    known_looks += good
    return findings


def out_of_the_keyboards_reach(tab):
    """Boxes that scroll and take no focus. axe cannot find these once the page is thinned out."""
    return tab.evaluate("""() => [...document.querySelectorAll("article :is(div, code, [class^=dr-])")]
        .filter((box) => /auto|scroll/.test(getComputedStyle(box).overflowX))
        .filter((box) => box.scrollWidth > box.clientWidth + 1)
        .filter((box) => !box.matches("[tabindex='0'], :has(a, label, [tabindex='0'])"))
        .map((box) => box.outerHTML.slice(0, 200))""")


def badly_typeset(tab):
    """Equations that are not laid out as mathematics, and fonts that stand in for the site's own."""
    faults = tab.evaluate(_LAYOUT)
    tab.evaluate(_SYMBOLS)
    ask = tab.context.new_cdp_session(tab).send
    root = ask("DOM.getDocument", {"depth": 0})["root"]["nodeId"]
    ask("CSS.enable")
    probe = ask("DOM.querySelector", {"nodeId": root, "selector": "#symbols"})
    fonts = ask("CSS.getPlatformFontsForNode", probe)["fonts"]
    tab.evaluate("document.querySelector('#symbols').remove()")
    missing = [font for font in fonts if not font["isCustomFont"]]
    return faults + [f"{font['glyphCount']} symbols come from {font['familyName']}" for font in missing]


def too_large_for_the_screen(tab):
    """Sentences that do not wrap, names that do, and moving figures too tall to show with their sliders."""
    tab.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return tab.evaluate("""() => [
        ...[document.documentElement, ...document.querySelectorAll(".dr-output")]
            .filter((box) => box.scrollWidth > box.clientWidth),
        ...[...document.querySelectorAll("td code")]
            .filter((name) => /^[a-z]+$/.test(name.textContent) && name.getClientRects().length > 1),
        ...[...document.querySelectorAll(".dr-moving")]
            .filter((box) => box.offsetHeight > innerHeight - document.querySelector("header").offsetHeight),
    ].map((box) => `${box.scrollWidth} x ${box.offsetHeight}: ${box.textContent.slice(-80)}`)""")
