/* global element, findAll */
/* exported fetchTexts */

/**
 * A page links to each long text in `block`, which is put in its place once it comes into view.
 * @param {HTMLElement} block
 */
function fetchTexts(block) {
  const links = findAll(block, "[data-fetched]");
  const fill = async (/** @type {HTMLElement} */ link) => {
    const src = link.getAttribute("href") ?? "";
    // No script may read a local file, but a frame may show it.
    if (location.protocol === "file:") {
      return link.replaceWith(element("iframe", { src, title: link.textContent ?? "" }));
    }
    const response = await fetch(src, { cache: "no-cache" }).catch(() => undefined);
    if (response?.ok) link.replaceWith((await response.text()).replace(/\n$/, ""));
  };
  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((it) => it.isIntersecting)) return;
    observer.disconnect();
    links.forEach(fill);
  });
  observer.observe(block);
}
