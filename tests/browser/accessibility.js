// Runs axe on an open page, and spares it what it has judged before.
window.accessibility = (() => {
  const STYLE_RULES = ["color-contrast", "link-in-text-block"];
  const TEXT_STYLES = `color webkitTextFillColor webkitTextStroke textShadow fontSize fontWeight fontStyle fontFamily
    textDecorationLine textDecorationStyle borderBottom outline display`.split(/\s+/);

  const run = (scope, options) => axe.run(scope, { selectors: false, preload: false, ...options });
  const serious = ({ violations }) =>
    violations
      .filter(({ impact }) => ["serious", "critical"].includes(impact))
      .map(({ id, nodes }) => [id, ...nodes.slice(0, 3).map(({ html }) => html.slice(0, 200))]);

  // In code and in tables of results, one part of each kind stands for the rest.
  function thinOut(scope) {
    if (scope === "article") document.querySelectorAll(".md-sidebar").forEach((box) => box.remove());
    for (const box of document.querySelectorAll(".highlight code, .dr-results tbody")) {
      const kinds = new Set();
      for (const part of [...box.children]) {
        if (kinds.has(part.className)) part.remove();
        kinds.add(part.className);
      }
      for (const text of [...box.childNodes].filter(isText).slice(2)) text.remove();
    }
    document.querySelectorAll("[role=img] svg, math").forEach((drawing) => drawing.replaceChildren());
    // axe passes over text on a gradient, such as the shadow of a box that scrolls.
    document.head.insertAdjacentHTML("beforeend", "<style>* { background-image: none !important }</style>");
  }

  const isText = (node) => node.nodeType === Node.TEXT_NODE;

  function styleOf(node) {
    const style = getComputedStyle(node);
    return [node.localName, ...TEXT_STYLES.map((name) => style[name])].join(" ");
  }

  function groundOf(node) {
    if (!node) return "";
    const { backgroundColor, opacity } = getComputedStyle(node);
    const isClear = backgroundColor === "rgba(0, 0, 0, 0)" && opacity === "1";
    return (isClear ? "" : `${backgroundColor} ${opacity} `) + groundOf(node.parentElement);
  }

  // A text's look is its style and all that lies behind it. That of a link includes the words around it.
  function lookOf(node) {
    const isLink = node.localName === "a";
    const own = [...node.childNodes].filter((part) => isLink || isText(part)).map((part) => part.textContent);
    const text = node.matches("input, textarea") ? "a field" : own.join("").trim();
    if (!text || !node.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return undefined;
    const around = isLink && `${styleOf(node.parentNode)} ${node.parentNode.textContent.length > 2 * text.length}`;
    return `${styleOf(node)} ${groundOf(node)} ${around} ${/\w\w/.test(text)}`;
  }

  // The findings on one text of each look that is not `known`, and the looks that axe found good.
  async function judgeLooks(scope, known) {
    thinOut(scope);
    const examples = new Map();
    for (const node of document.querySelectorAll(`${scope} :not(svg *)`)) {
      const look = lookOf(node);
      if (look && !known.includes(look) && !examples.has(look)) examples.set(look, node);
    }
    if (!examples.size) return [[], []];
    const results = await run([...examples.values()], { runOnly: STYLE_RULES, elementRef: true });
    const open = [...results.violations, ...results.incomplete].flatMap(({ nodes }) => nodes.map(({ element }) => element));
    return [serious(results), [...examples.keys()].filter((look) => !open.includes(examples.get(look)))];
  }

  // The slow rule `region` finds nothing that counts as serious.
  async function judgeStructure(scope) {
    const rules = Object.fromEntries([...STYLE_RULES, "region"].map((rule) => [rule, { enabled: false }]));
    return serious(await run(scope, { rules, resultTypes: ["violations"] }));
  }

  return { judgeLooks, judgeStructure };
})();
