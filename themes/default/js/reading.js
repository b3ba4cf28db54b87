/* global element, findOne, findAll */
/* exported addCopyButton, addPermalink, followHeadings, placeTree */

const COPIED_SHOWN_MS = 1500;

/**
 * The text of a block as its file has it, with marked characters made invisible again.
 * @param {HTMLElement} block
 * @returns {string}
 */
function exactText(block) {
  const copy = /** @type {HTMLElement} */ (block.cloneNode(true));
  for (const mark of findAll(copy, ".unseen")) {
    mark.replaceWith(
      String.fromCodePoint(parseInt(mark.textContent?.slice("U+".length) ?? "", 16)),
    );
  }
  return copy.textContent ?? "";
}

/**
 * Intranets are often plain HTTP, where only the older command can reach the clipboard.
 * @param {string} text
 * @returns {Promise<void>}
 */
async function copyText(text) {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  document.execCommand("copy");
}

/** @param {HTMLElement} holder An element with a `<pre>` in it. */
function addCopyButton(holder) {
  const { copy = "", copied = "" } = document.body.dataset;
  const { lang } = document.documentElement;
  const button = element(
    "button",
    { type: "button", class: "button", "aria-live": "polite", lang },
    copy,
  );
  button.addEventListener("click", async () => {
    await copyText(exactText(findOne(holder, "pre", HTMLElement)));
    button.textContent = copied;
    setTimeout(() => (button.textContent = copy), COPIED_SHOWN_MS);
  });
  holder.classList.add("copyable");
  holder.append(button);
}

/**
 * A shortcut for the mouse; the table of contents has the same links for the keyboard.
 * @param {HTMLElement} heading
 */
function addPermalink(heading) {
  heading.append(
    element("a", {
      class: "permalink",
      href: `#${heading.id}`,
      tabindex: "-1",
      "aria-hidden": "true",
    }),
  );
}

/**
 * Marks the section being read in the table of contents.
 * @param {HTMLElement} contents
 */
function followHeadings(contents) {
  const links = findAll(contents, "a");
  const headings = links.map((link) =>
    document.getElementById(link.getAttribute("href")?.slice(1) ?? ""),
  );
  const mark = () => {
    const isPassed = (/** @type {HTMLElement | null} */ heading) =>
      heading?.offsetParent && heading.getBoundingClientRect().top < innerHeight / 4;
    const current = headings.findLastIndex(isPassed);
    links.forEach((link, number) => (link.ariaCurrent = number === current ? "location" : null));
  };
  addEventListener("scroll", mark, { passive: true });
  mark();
}

/**
 * Beside the text, the tree shows the current page. Above the text, it starts folded.
 * @param {HTMLElement} tree
 */
function placeTree(tree) {
  const narrow = matchMedia("(max-width: 60rem)");
  const fit = () => tree.toggleAttribute("open", !narrow.matches);
  narrow.addEventListener("change", fit);
  fit();
  tree.scrollTop = (findAll(tree, "[aria-current]")[0]?.offsetTop ?? 0) - tree.clientHeight / 2;
}
