/* global element, findOne, findAll */
/* exported addCopyButton, addPermalink, addZoom, followHeadings, placeTree */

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
 * The commands of a session, without their prompts and their output.
 * @param {string} session
 * @returns {string}
 */
function commandsOf(session) {
  // `#` is a prompt only where no other is, as it also starts comments and output.
  const prompts = [
    /^(?:\S*[@:]\S*\s?)?[$%❯] /,
    /^(?:>>>|\.\.\.)(?: |$)/,
    /^(?:PS [^>]*)?> /,
    /^\S*# /,
  ];
  const lines = session.split("\n");
  const prompt = prompts.find((it) => lines.some((line) => it.test(line)));
  if (!prompt) return session;
  const commands = [];
  // The line that ends a here-document.
  let end = "";
  let goesOn = false;
  for (const line of lines) {
    if (!goesOn && !end && !prompt.test(line)) continue;
    commands.push(line.replace(goesOn || end ? /^> / : prompt, ""));
    goesOn = line.endsWith("\\");
    end = end
      ? commands.at(-1) === end
        ? ""
        : end
      : (line.match(/<<-?\s*['"]?([A-Za-z_]\w*)['"]?/)?.[1] ?? "");
  }
  return commands.join("\n");
}

/**
 * A diagram is shrunk to fit its column, and a click shows it at its full size.
 * @param {HTMLElement} frame The element around its image.
 */
function addZoom(frame) {
  const image = findOne(frame, "img", HTMLImageElement);
  const button = element("button", { type: "button", "aria-label": frame.title }, image);
  button.addEventListener("click", () => {
    const label = findOne(document, ".search form button", HTMLElement).textContent ?? "";
    const close = element("button", { type: "button", class: "button" }, label);
    const large = /** @type {HTMLImageElement} */ (image.cloneNode());
    large.width = Math.max(Number(image.getAttribute("width")), image.width * 1.5);
    const dialog = element("dialog", { class: "diagram", "aria-label": image.alt }, close, large);
    if (!(dialog instanceof HTMLDialogElement)) return;
    dialog.addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => dialog.remove());
    document.body.append(dialog);
    dialog.showModal();
  });
  frame.append(button);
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
    const text = exactText(findOne(holder, "pre", HTMLElement));
    await copyText(holder.matches(".session") ? commandsOf(text) : text);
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
