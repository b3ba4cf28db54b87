/* exported findOne, findAll, element, remember, recall, loadData, loadPage, reloadData, isBeingRead, fetchText */

/**
 * The element that a template must provide.
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function findOne(parent, selector, type) {
  const found = parent.querySelector(selector);
  if (found instanceof type) return found;
  throw new Error(`the template lacks ${selector}`);
}

/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function findAll(parent, selector) {
  return [...parent.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);
}

/**
 * Strings become text nodes, so users' text is never read as markup.
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 * @returns {HTMLElement}
 */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * @param {string} key
 * @param {string} value
 */
function remember(key, value) {
  try {
    localStorage.setItem(`katalog-${key}`, value);
  } catch {
    // The browser forbids storage: the choice lasts for this page.
  }
}

/**
 * @param {string} key
 * @returns {string | null}
 */
function recall(key) {
  try {
    return localStorage.getItem(`katalog-${key}`);
  } catch {
    // The browser forbids storage, so nothing was chosen elsewhere.
    return null;
  }
}

/** @type {Map<string, Promise<unknown>>} */
const loadedData = new Map();

/**
 * Loads `<language>/data/<name>.js` once for each page. A server is always asked whether the file
 * has changed, as a browser may otherwise keep that of an earlier build for days.
 * @param {string} name
 * @returns {Promise<unknown>}
 */
function loadData(name) {
  const address = `${document.body.dataset.home}data/${name}.js`;
  const loading =
    loadedData.get(name) ?? (location.protocol === "file:" ? runData(address) : fetchData(address));
  loadedData.set(name, loading);
  loading.catch(() => loadedData.delete(name));
  return loading;
}

/** A frame of this name holds a page only so that its parent can read it. */
const READER = "katalog-reader";

/**
 * Loads another page of this language once. Search and filters take their texts and cards from the
 * pages, so that the site need not hold those a second time.
 * @param {string} path
 * @returns {Promise<Document>}
 */
function loadPage(path) {
  const address = document.body.dataset.home + path;
  const load = async () => {
    const html = await (location.protocol === "file:" ? readFrame(address) : fetchText(address));
    return new DOMParser().parseFromString(html, "text/html");
  };
  const loading = loadedData.get(path) ?? load();
  loadedData.set(path, loading);
  loading.catch(() => loadedData.delete(path));
  return /** @type {Promise<Document>} */ (loading);
}

/**
 * A local page may not look into another, so that one hands itself over.
 * @param {string} src
 * @returns {Promise<string>}
 */
function readFrame(src) {
  const frame = /** @type {HTMLIFrameElement} */ (
    element("iframe", { src, name: READER, hidden: "" })
  );
  const done = new AbortController();
  return new Promise((resolve, reject) => {
    const take = (/** @type {MessageEvent} */ { source, data }) =>
      source === frame.contentWindow && resolve(data);
    addEventListener("message", take, done);
    // A page that is gone loads too, and then says nothing.
    frame.onload = () => setTimeout(() => reject(new Error(`cannot load ${src}`)), 2000);
    document.body.append(frame);
  }).finally(() => {
    done.abort();
    frame.remove();
  });
}

/** Hands this page to the local page that has asked for it, and says whether there is one. */
function isBeingRead() {
  const isAsked = location.protocol === "file:" && window.name === READER && parent !== window;
  if (isAsked) parent.postMessage(document.documentElement.outerHTML, "*");
  return isAsked;
}

/**
 * Loads a file again. If it has changed, the site was deployed anew, and all other data is dropped.
 * @param {string} name
 * @returns {Promise<boolean>} Whether it has changed.
 */
async function reloadData(name) {
  const before = await loadData(name);
  loadedData.delete(name);
  const hasChanged = JSON.stringify(await loadData(name)) !== JSON.stringify(before);
  if (hasChanged) loadedData.clear();
  return hasChanged;
}

/**
 * @param {string} address
 * @returns {Promise<unknown>}
 */
async function fetchData(address) {
  const script = await fetchText(address);
  return JSON.parse(script.slice(script.indexOf("=") + 1));
}

/**
 * @param {string} address
 * @returns {Promise<string>}
 */
async function fetchText(address) {
  const response = await fetch(address, { cache: "no-cache" });
  if (!response.ok) throw new Error(`cannot load ${address}`);
  return response.text();
}

/**
 * `fetch` fails on `file://`, so the file is a script that leaves its value on its own element.
 * @param {string} address
 * @returns {Promise<unknown>}
 */
function runData(address) {
  return new Promise((resolve, reject) => {
    const script = element("script", { src: address, charset: "utf-8" });
    script.addEventListener("load", () => resolve(Reflect.get(script, "data")));
    script.addEventListener("error", () => reject(new Error(`cannot load ${address}`)));
    document.head.append(script);
  });
}
